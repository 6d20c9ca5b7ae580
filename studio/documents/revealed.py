"""Adds to a picture what only the really loaded graph can show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from studio.core.text import Text
from studio.documents.layout import place_missing
from studio.model.adopt import redraw
from studio.model.agents import (
    MADE_BY_LIBRARY,
    Role,
    agent_by_nodes,
    agent_of,
    card_name,
    draw_agent,
    filled_in,
    form_of,
    is_called,
    recalled,
    with_loaded,
    with_named,
)
from studio.model.chains import step_node
from studio.model.graph import Graph
from studio.model.kinds import Problem
from studio.model.project import Project, revealed_name
from studio.model.records import (
    SOURCE_KIND,
    START,
    Edge,
    EdgeKind,
    Node,
    Record,
    Router,
    SourceSpan,
    StateKey,
)
from studio.protocol.graphs import AgentInfo, EdgeInfo, GraphInfo, NodeInfo

REVEALED = Text("Only a run shows this part, so it cannot be edited here.")


def reveal_insides(project: Project, graph: Graph, info: GraphInfo, complete: bool) -> None:
    """Give each node that holds a graph its picture. `complete` also fills in known graphs."""
    if complete:
        _complete(project, graph, info)
    for real in _cards(project, graph, info):
        node = graph.node(real.name)
        if node is None or real.graph is None:
            continue
        inner = project.inner(graph, node.name)
        if inner and form_of(inner):
            if (drawn := agent_of(inner)) and real.graph.agent:
                draw_agent(project, inner, with_loaded(drawn, real.graph.agent), None, REVEALED)
        elif not node.inside:
            name, fresh = revealed_name(graph, node), Project()
            _complete(fresh, fresh.root, real.graph)
            redraw(project, project.revealed.setdefault(name, Graph(name)), fresh.root)
        if inner := project.inner(graph, node.name):
            reveal_insides(project, inner, real.graph, complete)


def recall_agents(project: Project, graph: Graph, before: Project, info: GraphInfo) -> None:
    """Fill in the agents from a run of the code that `before` was read from."""
    read, old = agent_of(graph), before.graphs.get(graph.name)
    agent: AgentInfo | None
    if info.agent and read and old and (was := agent_of(old)):
        agent = recalled(read, was, info.agent)
    else:  # The code may show nothing of an agent that a run does.
        agent = info.agent if old and not (old.nodes or graph.nodes) else None
    if agent and agent != read:
        draw_agent(project, graph, agent, None, MADE_BY_LIBRARY)
        model = graph.node(agent.model_node)
        assert model
        project.put(graph, replace(model, settings={**model.settings, "is_recalled": True}))
    for real in _cards(project, graph, info):
        if real.graph and (inner := project.inner(graph, real.name)):
            recall_agents(project, inner, before, real.graph)


def reveal_named(project: Project, graph: Graph, model: str, tools: list[str]) -> None:
    if (agent := agent_of(graph)) and (named := with_named(agent, model, tools)) != agent:
        with project.aside():
            draw_agent(project, graph, named, None, REVEALED)
            place_missing(project, [graph])


def drawn_names(info: GraphInfo) -> set[str]:
    """The cards that its picture has."""
    project = Project()
    _complete(project, project.root, info)
    return {node.name for node in project.root.nodes}


def _cards(project: Project, graph: Graph, info: GraphInfo) -> list[NodeInfo]:
    """The parts that are drawn, and may hold a graph."""
    if _is_several(info) and not all(map(is_revealed, graph.nodes)):
        return list(_matched(project, graph, info.subagents))
    if (agent := info.agent) is None:
        return info.parts
    return [replace(each, name=card_name(agent, each.name)) for each in info.subagents]


def _is_several(info: GraphInfo) -> bool:
    """Whether it stands for the agents that one call ran."""
    return bool(info.subagents) and not info.nodes


def _matched(project: Project, graph: Graph, agents: Sequence[NodeInfo]) -> Iterator[NodeInfo]:
    """The agents under the names of their cards. A run does not know the code's variables."""
    inner = {node.name: project.inner(graph, node.name) for node in graph.nodes}
    pairs = [
        (name, real)
        for name, picture in inner.items()
        for real in agents
        if picture and (read := agent_of(picture)) and real.graph and real.graph.agent
        if _may_be(read, real.graph.agent)
    ]
    for name, real in pairs:
        if sum(other == name or each is real for other, each in pairs) == 1:
            yield replace(real, name=name)


def _may_be(read: AgentInfo, loaded: AgentInfo) -> bool:
    written = {tool.name for tool in read.tools if tool.is_sure and not tool.is_added}
    real = {tool.name for tool in loaded.tools if not tool.is_added}
    has_tools = written <= real if "tools" in read.unknown else written == real
    has_prompt = "prompt" in read.unknown or read.prompt in loaded.prompt
    return has_tools and has_prompt and read.name in ("", loaded.name)


def disagreements(project: Project, graph: Graph, info: GraphInfo) -> Iterator[Problem]:
    """The nodes and plain edges that were read from the code, and that the run did not build."""
    if info.agent or info.functional or agent_of(graph):
        return
    built = {_arc(edge) for edge in info.edges}
    real = {node.name: node for node in info.nodes}
    absent: list[tuple[Record, str]] = [
        (node, Text("“{node}”", node=node.name)) for node in graph.nodes if node.name not in real
    ]
    for edge in graph.edges:
        if edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN) and _arc(edge) not in built:
            source, target = edge.sources[0], edge.target
            absent.append(
                (edge, Text("the edge from “{source}” to “{target}”", source=source, target=target))
            )
    for record, what in absent:
        message = Text(
            "The graph that ran lacks {what}. Check the entry and its arguments.", what=what
        )
        yield Problem(
            "not-in-run", "warning", message, graph.name, record=record.id, span=record.span
        )
    for name, node in real.items():
        if node.graph and (inner := project.inner(graph, name)):
            yield from disagreements(project, inner, node.graph)


def is_revealed(record: Record) -> bool:
    return record.locked is REVEALED


def _complete(project: Project, graph: Graph, info: GraphInfo) -> None:
    if info.steps:
        _complete_chain(project, graph, info)
    for key in info.keys:
        if key.name not in graph.state:
            project.put(graph, StateKey(key.name, key.type, key.reducer, locked=REVEALED))
    if _is_several(info):
        for real in () if graph.nodes else info.subagents:
            project.put(graph, replace(_node(real), settings={"role": Role.SUBAGENT}))
        return
    if info.agent and not agent_of(graph) and any(map(is_called, graph.nodes)):
        return  # Its function runs several agents, and this is only one of them.
    if info.agent:
        draw_agent(project, graph, filled_in(agent_of(graph), info.agent), None, REVEALED)
        return
    # One that the code shows needs no guess, and one that the user has built is no agent.
    read, names = agent_of(graph), [node.name for node in info.nodes]
    if read and read.maker and read.model_node in names:
        return
    if agent := agent_by_nodes(info.name, names) if read or not graph.nodes else None:
        draw_agent(project, graph, agent, None, REVEALED)
        return
    for real in info.nodes:
        if graph.node(real.name) is None:
            role = {"role": Role.ENTRYPOINT} if info.functional else {}
            project.put(graph, replace(_node(real), settings=role))
    for node in graph.nodes:
        absent = all(real.name != node.name for real in info.nodes)
        if node.locked and absent and not graph.edges_at(node.name):
            project.drop(graph, node)
    drawn = Counter(_arc(edge) for edge in graph.edges)
    for edge in info.edges:
        if drawn[_arc(edge)]:
            drawn[_arc(edge)] -= 1
        else:
            project.put(graph, _edge(project, graph, edge))
    unknown = {node.name for node in info.nodes if node.unknown_targets}
    unknown |= {START} if info.unknown_entry else set()
    for source in unknown:
        if not graph.routers_from(source):
            project.put(graph, Router(source, SOURCE_KIND, True, locked=REVEALED))
    for router in graph.routers:
        if router.unknown_targets and router.source not in unknown and graph.routes(router):
            project.put(graph, replace(router, unknown_targets=False))


def _complete_chain(project: Project, graph: Graph, info: GraphInfo) -> None:
    """A step that only a run can tell may have another name, or may turn out to be several."""
    read = sorted(graph.nodes, key=lambda node: node.id)
    if not all("step" in node.settings for node in read):
        return
    if [node.name for node in read] != [node.name for node in info.nodes]:
        for record in (*graph.edges, *graph.routers, *read, *graph.state.values()):
            project.drop(graph, record)
        graph.positions.clear()
    for n, (real, (form, text)) in enumerate(zip(info.nodes, info.steps, strict=True)):
        node = step_node(real.name, form, text, _node(real).span)
        if len(read) == len(info.nodes):
            text, span = read[n].settings["action"], node.span or read[n].span
            node = step_node(real.name, form, text, span)
        if old := graph.node(real.name):
            project.put(graph, replace(node, id=old.id))
        else:
            project.put(graph, replace(node, locked=REVEALED))


def _arc(edge: Edge | EdgeInfo) -> tuple[frozenset[str], str, bool]:
    # A builder cannot tell a Send from a route or a goto; the code can.
    return frozenset(edge.sources), edge.target, edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN)


def _node(real: NodeInfo) -> Node:
    span = SourceSpan(real.file, real.line, real.line) if real.file else None
    return Node(real.name, SOURCE_KIND, span=span, locked=REVEALED)


def _edge(project: Project, graph: Graph, real: EdgeInfo) -> Edge:
    edge = Edge(tuple(real.sources), real.target, EdgeKind(real.kind), real.label, locked=REVEALED)
    if edge.kind is not EdgeKind.CONDITIONAL:
        return edge
    routers = graph.routers_from(edge.sources[0])
    named = [router for router in routers if router.settings.get("action") == real.router]
    if found := named or [router for router in routers if router.unknown_targets]:
        return replace(edge, router=found[0].id)
    router = Router(edge.sources[0], SOURCE_KIND, settings={"action": real.router}, locked=REVEALED)
    return replace(edge, router=project.put(graph, router).id)
