"""Draws the graphs that a library builds: an agent, a team of agents, or an `@entrypoint`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from studio.model.agents import MADE_BY_LIBRARY, Role, card_name, draw_agent
from studio.model.graph import Graph
from studio.model.names import unique_name
from studio.model.project import Project
from studio.model.records import END, SOURCE_KIND, START, Edge, EdgeKind, Node, Router
from studio.protocol.graphs import AgentPart
from studio.source.reader.agent_parts import (
    called_graphs,
    called_tasks,
    graph_name,
    handoff_name,
    listed_items,
    text_of,
)
from studio.source.reader.agents import AgentCode, read_agent, supervisor_of, team_members
from studio.source.reader.discovery import PREBUILT, as_graph
from studio.source.reader.objects import AGENTS
from studio.source.reader.scope import Function
from studio.source.reader.values import Compiled, ExternalResult, StaticValue, made_by, options

_DEPTH = 8


class PrebuiltDrawer:
    def __init__(self, project: Project, add_graph: Callable[[Compiled], str]) -> None:
        """`add_graph` reads a hand-written graph into the project, and gives its name."""
        self.agents: dict[str, AgentCode] = {}
        """The code of each agent, by the name of its graph."""
        self._project, self._add_graph = project, add_graph
        self._open: dict[object, str] = {}

    def inside(self, value: StaticValue, title: str) -> dict[str, str]:
        """Draws the agent that a node is, or the one that it runs. It gives the node's settings."""
        possible = options(value)
        if not any(made_by(each, *PREBUILT) for each in possible):
            possible = [x for x in called_graphs(value).values() if made_by(x, *PREBUILT)]
        made = only([x for x in possible if isinstance(x, ExternalResult)])
        return self._inside(made, title) if made else {}

    def draw(self, graph: Graph, call: ExternalResult) -> None:
        graph.options["partial_state"] = True
        if made_by(call, *AGENTS):
            self._agent(graph, read_agent(call))
        elif made_by(call, "create_supervisor"):
            self._supervisor(graph, call)
        elif made_by(call, "create_swarm"):
            self._swarm(graph, call)
        elif isinstance(function := call.arguments.value(0), Function):
            self._put(graph, Node(function.name, SOURCE_KIND, span=function.place.span))
            self._put(graph, Edge((START,), function.name), Edge((function.name,), END))
            self._tasks(graph, function.name, function)

    def _inside(self, value: StaticValue, title: str) -> dict[str, str]:
        if compiled := as_graph(value):
            return {"inside": self._add_graph(compiled)}
        call = made_by(value, *PREBUILT)
        if call is None or len(self._open) > _DEPTH:
            return {}
        if (name := self._open.get(id(call.arguments))) is None:  # Agents may call each other.
            graph = self._new_graph(graph_name(call) or title)
            name = self._open[id(call.arguments)] = graph.name
            self.draw(graph, call)
            del self._open[id(call.arguments)]
        return {"inside": name}

    def _new_graph(self, title: str) -> Graph:
        name = unique_name(f"agent {title}", self._project.graphs.__contains__)
        self._project.set_graph(name, Graph(name))
        return self._project.graphs[name]

    def _agent(self, graph: Graph, code: AgentCode) -> None:
        self.agents[graph.name] = code
        draw_agent(self._project, graph, code.info, code.call.place.span, MADE_BY_LIBRARY)
        for name, value in code.subagents.items():
            card = graph.node(card_name(code.info, name))
            assert card
            self._put(graph, replace(card, settings={**card.settings, **self._inside(value, name)}))

    def _members(self, graph: Graph, call: ExternalResult) -> tuple[dict[str, StaticValue], bool]:
        agents, is_whole = team_members(call)
        for name, value in agents.items():
            span = (value if isinstance(value, ExternalResult) else call).place.span
            self._put(graph, Node(name, SOURCE_KIND, settings=self._inside(value, name), span=span))
        return agents, is_whole

    def _supervisor(self, graph: Graph, call: ExternalResult) -> None:
        name = text_of(call.arguments.get(None, "supervisor_name")) or "supervisor"
        inner, code = self._new_graph(name), read_agent(supervisor_of(call))
        node = Node(name, SOURCE_KIND, settings={"inside": inner.name}, span=call.place.span)
        self._put(graph, replace(node, unknown_targets=not team_members(call)[1]))
        agents, _ = self._members(graph, call)
        if not _handoffs(call):
            prefix = text_of(call.arguments.get(None, "handoff_tool_prefix")) or "transfer_to_"
            code.info.tools += [AgentPart(handoff_name(x, prefix), is_added=True) for x in agents]
        self._agent(inner, code)
        self._put(graph, Edge((START,), name), Edge((name,), END, EdgeKind.GOTO))
        for agent in agents:
            self._put(graph, Edge((name,), agent, EdgeKind.GOTO), Edge((agent,), name))

    def _swarm(self, graph: Graph, call: ExternalResult) -> None:
        agents, is_whole = self._members(graph, call)
        router = Router(START, SOURCE_KIND, not is_whole, locked=MADE_BY_LIBRARY)
        first = self._project.put(graph, router).id
        for name, value in agents.items():
            self._put(graph, Edge((START,), name, EdgeKind.CONDITIONAL, name, first))
            targets = _handoffs(value) if isinstance(value, ExternalResult) else []
            self._put(graph, *(Edge((name,), x, EdgeKind.GOTO) for x in targets if x in agents))

    def _tasks(self, graph: Graph, caller: str, function: Function) -> None:
        for name, task in called_tasks(function).items():
            if not graph.has(name):
                settings = {"role": Role.TASK, **self.inside(task, name)}
                self._put(graph, Node(name, SOURCE_KIND, settings=settings, span=task.place.span))
                self._tasks(graph, name, task)
            self._put(graph, Edge((caller,), name, EdgeKind.GOTO))

    def _put(self, graph: Graph, *records: Node | Edge) -> None:
        for record in records:
            self._project.put(graph, replace(record, locked=MADE_BY_LIBRARY))


def only(calls: Sequence[ExternalResult]) -> ExternalResult | None:
    """The one call that makes the graph. Where it is one of several, only a run can tell."""
    return calls[0] if len({each.place for each in calls}) == 1 else None


def _handoffs(agent: ExternalResult) -> list[str]:
    """The agents to which the libraries' own tools hand over."""
    position = 1 if made_by(agent, *AGENTS) else None
    items, _ = listed_items(agent.arguments.get(position, "tools"))
    tools = (made_by(item.value, "create_handoff_tool") for item, is_sure in items if is_sure)
    names = (text_of(tool.arguments.get(None, "agent_name")) for tool in tools if tool)
    return list(dict.fromkeys(filter(None, names)))
