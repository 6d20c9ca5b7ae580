"""Adds to a graph's shape the agents that its nodes and tools made as they ran."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from studio.core.paths import NodePath
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.protocol.graphs import AgentPart, GraphInfo, NodeInfo


def with_built_agents(shape: GraphInfo, version: str, thread: Thread) -> GraphInfo:
    """Each place gets the agent of its latest task, unless that task ran different ones there."""
    by_place: defaultdict[NodePath, list[tuple[Step, GraphInfo]]] = defaultdict(list)
    for step, agent in thread.built:
        if step.run.version == version:
            by_place[step.place].append((step, agent))
    for place, built in by_place.items():
        step, agent = built[-1]
        if all(each == agent for other, each in built if other.owner is step.owner):
            shape = _put(shape, place, agent, step)
    return shape


def _put(shape: GraphInfo, place: NodePath, agent: GraphInfo, step: Step) -> GraphInfo:
    name, rest = place[0], place[1:]
    if not rest and step.subagent:
        return _with_subagent(shape, name, agent, step.use.tool if step.use else "")
    if shape.functional and rest and not step.subagent:  # A task's card stands beside its caller.
        task = NodeInfo(place[-1], "", 0, False, agent)
        return replace(shape, subagents=[*shape.subagents, task])

    def filled(node: NodeInfo) -> NodeInfo:
        if node.name != name:
            return node
        if rest:
            return replace(node, graph=node.graph and _put(node.graph, rest, agent, step))
        return replace(node, graph=node.graph or agent)

    nodes, subagents = (list(map(filled, each)) for each in (shape.nodes, shape.subagents))
    return replace(shape, nodes=nodes, subagents=subagents)


def _with_subagent(shape: GraphInfo, name: str, inner: GraphInfo, tool: str) -> GraphInfo:
    if shape.agent is None or any(node.name == name for node in shape.subagents):
        return shape
    tools = [replace(x, calls=(*x.calls, name)) if x.name == tool else x for x in shape.agent.tools]
    agent = replace(shape.agent, tools=tools, subagents=[*shape.agent.subagents, AgentPart(name)])
    card = NodeInfo(name, "", 0, False, inner)
    return replace(shape, agent=agent, subagents=[*shape.subagents, card])
