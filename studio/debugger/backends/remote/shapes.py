"""A graph as far as its threads show it, for a database that is opened without its code."""

from __future__ import annotations

import copy

from studio.core.paths import END, START, NodePath
from studio.debugger.threads.thread import Thread
from studio.protocol.graphs import EdgeInfo, GraphInfo, KeyInfo, NodeInfo


def shape_seen(thread: Thread, known: GraphInfo | None = None) -> GraphInfo:
    """What is `known`, with the nodes that this thread reached and the edges that it took."""
    top = copy.deepcopy(known) if known else GraphInfo.empty()
    for step in thread.steps.values():
        graph = _graph_at(top, step.path)
        named = {key.name for key in graph.keys}
        graph.keys += [KeyInfo(key, "Any", "") for key in step.state if key not in named]
        for name in step.saved.next:
            if name != START:
                _node(graph, name)
        for task in step.tasks:
            targets = [target for _, target in task.ended.routes] if task.ended else []
            for target in targets or ([] if step.saved.next else [END]):
                _edge(graph, task.path[-1], target)
        # A join leaves no route: its node follows those that chose none.
        routed = {to for task in step.tasks if task.ended for _, to in task.ended.routes}
        for task in step.tasks:
            for name in () if task.ended and task.ended.routes else step.saved.next:
                if name not in routed:
                    _edge(graph, task.path[-1], name)
    return top


def _graph_at(graph: GraphInfo, path: NodePath) -> GraphInfo:
    for name in path:
        node = _node(graph, name)
        graph = node.graph = node.graph or GraphInfo.empty(name)
    return graph


def _node(graph: GraphInfo, name: str) -> NodeInfo:
    if not (found := next((node for node in graph.nodes if node.name == name), None)):
        graph.nodes.append(found := NodeInfo(name, "", 0, False, None))
    return found


def _edge(graph: GraphInfo, source: str, target: str) -> None:
    for name in {source, target} - {START, END}:
        _node(graph, name)
    if (edge := EdgeInfo((source,), target, "normal")) not in graph.edges:
        graph.edges.append(edge)
