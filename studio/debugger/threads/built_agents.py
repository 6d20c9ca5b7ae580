"""Adds to a graph's shape the agents that its nodes and tools made as they ran."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from studio.core.paths import NodePath
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.model.names import unique_name
from studio.protocol.events import RunStarted
from studio.protocol.graphs import AgentPart, GraphInfo, NodeInfo


def with_built_agents(
    shape: GraphInfo, version: str, thread: Thread, run: RunStarted | None = None
) -> GraphInfo:
    """Each place gets the agent of its latest task, or all that this task ran there.

    A recorded run has its own prompts, which are those of `run` or else of the latest one.
    """
    by_place: defaultdict[NodePath, list[tuple[Step, GraphInfo]]] = defaultdict(list)
    for step, agent in thread.built:
        if step.run.version == version and step.place:
            by_place[step.place].append((step, agent))
        elif step.run.version == version and run in (None, step.run):
            shape = agent
    for place, built in by_place.items():
        step, agents = built[-1][0], list[GraphInfo]()
        for other, agent in built:
            if other.owner is step.owner and agent not in agents:
                agents.append(agent)
        shape = _put(shape, place, _side_by_side(agents) if agents[1:] else agents[0], step)
    return shape


def _side_by_side(agents: list[GraphInfo]) -> GraphInfo:
    """A graph with no nodes, and a card for each agent."""
    cards: dict[str, GraphInfo] = {}
    for each in agents:
        cards[unique_name((each.agent and each.agent.name) or "agent", cards.__contains__)] = each
    subagents = [NodeInfo(name, "", 0, False, each) for name, each in cards.items()]
    return replace(GraphInfo.empty(), subagents=subagents)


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
