"""One graph as JSON and as Mermaid."""

from __future__ import annotations

import re
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from studio.model.agents import agent_of, is_called
from studio.model.graph import Graph
from studio.model.records import TERMINALS, Edge, EdgeKind
from studio.protocol.graphs import AgentInfo

_ARROWS = {EdgeKind.NORMAL: "-->", EdgeKind.JOIN: "==>"}


def as_json(graph: Graph) -> dict[str, Any]:
    """A sub-agent is no node of the graph, so only `agent` lists it."""
    agent = agent_of(graph)
    nodes = [node.name for node in graph.nodes if not (agent and is_called(node))]
    return {
        "nodes": nodes,
        "edges": [
            {
                "from": source,
                "to": edge.target,
                "kind": edge.kind.value,
                "label": edge.label or None,
            }
            for edge in graph.edges
            if edge.target in (*TERMINALS, *nodes) or not agent
            for source in edge.sources
        ],
        "unknown_targets": unknown_targets(graph),
        **({"agent": _agent_data(agent)} if agent else {}),
    }


def _agent_data(agent: AgentInfo) -> dict[str, Any]:
    """What is not sure is left out, and `unknown` names the fields that a run may add to."""
    texts = {"model": agent.model, "prompt": agent.prompt}
    lists = {"tools": agent.tools, "middleware": agent.middleware, "subagents": agent.subagents}
    return {
        **{field: None if field in agent.unknown else text for field, text in texts.items()},
        **{
            field: [part.name for part in parts if part.is_sure and not part.is_added]
            for field, parts in lists.items()
        },
        "unknown": list(agent.unknown),
    }


def unknown_targets(graph: Graph) -> list[str]:
    """The nodes after which a run may go where no edge shows."""
    names = [node.name for node in graph.nodes if node.unknown_targets]
    names += [router.source for router in graph.routers if router.unknown_targets]
    return list(dict.fromkeys(names))


def as_mermaid(graph: Graph, words: Callable[[Edge], str] = attrgetter("label")) -> str:
    """`words` gives the text on an edge, such as a rule's condition."""
    names = dict.fromkeys([TERMINALS[0], *(node.name for node in graph.nodes), *graph.nx])
    ids = {name: f"n{index}" for index, name in enumerate(names)}
    lines = []
    for name in names:
        node = graph.node(name)
        shape = "([{}])" if name in TERMINALS else "[[{}]]" if node and node.inside else "[{}]"
        lines.append(ids[name] + shape.format(_quoted(name)))
    for edge in graph.edges:
        label = f"|{_quoted(text)}|" if (text := words(edge)) else ""
        arrow = _ARROWS.get(edge.kind, "-.->") + label
        lines += [f"{ids[source]} {arrow} {ids[edge.target]}" for source in edge.sources]
    for name in unknown_targets(graph):
        if name in ids:
            lines.append(f'{ids[name]} -.-> {ids[name]}_unknown{{{{"targets unknown"}}}}')
    return "flowchart TD\n" + "".join(f"    {line}\n" for line in lines)


def _quoted(text: str) -> str:
    """Mermaid reads HTML, Markdown and entities in labels, so their marks become codes."""
    return '"' + re.sub(r'["#&<>`*|\\$%\x00-\x1f]', lambda mark: f"#{ord(mark[0])};", text) + '"'
