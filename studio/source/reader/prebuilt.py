"""Draws the graphs that a library builds: an agent, a team of agents, or an `@entrypoint`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from studio.core.text import Text
from studio.model.agents import MADE_BY_LIBRARY, Role, card_name, draw_agent
from studio.model.graph import Graph
from studio.model.names import unique_name
from studio.model.project import Project
from studio.model.records import END, SOURCE_KIND, START, Edge, EdgeKind, Node, Router
from studio.protocol.graphs import AgentPart
from studio.source.reader.agent_parts.calls import called_graphs, called_tasks
from studio.source.reader.agent_parts.names import function_of
from studio.source.reader.agents import AgentCode, read_agent, supervisor_of, team_members
from studio.source.reader.discovery import PREBUILT, FoundGraph, as_graph
from studio.source.reader.externals import AGENTS
from studio.source.reader.naming import handoff_name, name_of, text_of, variable_of
from studio.source.reader.outcomes import node_outcomes
from studio.source.reader.scope import Function, Reader
from studio.source.reader.values import (
    Compiled,
    ExternalResult,
    StaticValue,
    either,
    made_by,
    options,
)

_DEPTH = 8


class PrebuiltDrawer:
    def __init__(
        self, reader: Reader, project: Project, add_graph: Callable[[Compiled], str]
    ) -> None:
        """`add_graph` reads a hand-written graph into the project, and gives its name."""
        self.agents: dict[str, AgentCode] = {}
        """The code of each agent, by the name of its graph."""
        self.calls: dict[str, Sequence[ExternalResult]] = {}
        """The calls that may make each agent, team and entrypoint, likewise."""
        self._reader, self._project, self._add_graph = reader, project, add_graph
        self._open: dict[object, str] = {}

    def inside(self, value: StaticValue, title: str) -> dict[str, str]:
        """Draws the agent that a node is, or the one that it runs. It gives the node's settings."""
        if not _makers(value):
            called = called_graphs(value)[0].values()
            agents = [each for each in called if _makers(each)]
            if len(agents) > 1:
                self._side_by_side(graph := self._new_graph(title), agents)
                return {"inside": graph.name}
            value = either(agents)
        return self._inside(value, title)

    def draw_found(self, found: FoundGraph) -> None:
        if found.returned or len(found.prebuilt) == 1:
            self._draw(self._project.root, found.prebuilt)
        else:
            self._side_by_side(self._project.root, found.prebuilt)

    def _side_by_side(self, graph: Graph, agents: Sequence[StaticValue]) -> None:
        """Draws the agents of one function as cards. No edge shows how it uses them."""
        for agent in agents:
            call = _makers(agent)[0]
            name = unique_name(name_of(call) or variable_of(call) or call.by.name, graph.has)
            settings = {"role": Role.SUBAGENT, **self._inside(agent, name)}
            self._put(graph, Node(name, SOURCE_KIND, settings=settings, span=call.place.span))

    def _draw(self, graph: Graph, calls: Sequence[ExternalResult]) -> None:
        """One of the calls makes the graph. Only agents can be drawn without knowing which."""
        call, self.calls[graph.name] = calls[-1], calls
        graph.options["partial_state"] = True
        if made_by(call, *AGENTS) and all(each.by.name == call.by.name for each in calls):
            self._agent(graph, read_agent(self._reader, calls))
        elif len(calls) > 1:
            self._side_by_side(graph, calls)
        elif made_by(call, "create_supervisor"):
            self._supervisor(graph, call)
        elif made_by(call, "create_swarm"):
            self._swarm(graph, call)
        elif isinstance(function := call.arguments.value(0), Function):
            span, role = function.place.span, {"role": Role.ENTRYPOINT}
            self._put(graph, Node(function.name, SOURCE_KIND, settings=role, span=span))
            self._put(graph, Edge((START,), function.name), Edge((function.name,), END))
            self._tasks(graph, function.name, function)
            for name, inner in called_graphs(function)[0].items():
                if not graph.has(name):
                    settings = {"role": Role.SUBAGENT, **self._inside(inner, name)}
                    self._put(graph, Node(name, SOURCE_KIND, settings=settings, span=span))
                    self._put(graph, Edge((function.name,), name, EdgeKind.GOTO))

    def _inside(self, value: StaticValue, title: str) -> dict[str, str]:
        calls = _makers(value)
        if compiled := as_graph(value):
            return {} if calls else {"inside": self._add_graph(compiled)}
        if not calls or len(self._open) > _DEPTH:
            return {}
        call = calls[-1]
        if (name := self._open.get(id(call.arguments))) is None:  # Agents may call each other.
            graph = self._new_graph(name_of(call) or title)
            name = self._open[id(call.arguments)] = graph.name
            self._draw(graph, calls)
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
        members = team_members(self._reader, call)
        agents = {part.name: value for part, value in members.found if part.is_sure}
        for name, value in agents.items():
            span = (value if isinstance(value, ExternalResult) else call).place.span
            self._put(graph, Node(name, SOURCE_KIND, settings=self._inside(value, name), span=span))
        return agents, members.is_whole

    def _supervisor(self, graph: Graph, call: ExternalResult) -> None:
        name = text_of(call.arguments.get(None, "supervisor_name")) or "supervisor"
        inner, code = self._new_graph(name), read_agent(self._reader, [supervisor_of(call)])
        node = Node(name, SOURCE_KIND, settings={"inside": inner.name}, span=call.place.span)
        self._put(
            graph, replace(node, unknown_targets=not team_members(self._reader, call).is_whole)
        )
        agents, is_whole = self._members(graph, call)
        written, is_sure = _handoffs(code, by_library=True)
        if not written:  # The library adds tools that hand over, unless the program gives its own.
            prefix = text_of(call.arguments.get(None, "handoff_tool_prefix")) or "transfer_to_"
            names = (handoff_name(agent, prefix) for agent in agents)
            code.info.tools += [AgentPart(x, is_added=True, is_sure=is_sure) for x in names]
        if not is_whole and "tools" not in code.info.unknown:
            code.info.unknown += ("tools",)
        self._agent(inner, code)
        self._put(graph, Edge((START,), name), _answer(name))
        for agent in agents:
            self._put(graph, Edge((name,), agent, EdgeKind.GOTO), Edge((agent,), name))

    def _swarm(self, graph: Graph, call: ExternalResult) -> None:
        agents, is_whole = self._members(graph, call)
        router = Router(START, SOURCE_KIND, not is_whole, locked=MADE_BY_LIBRARY)
        first = self._project.put(graph, router).id
        for node in list(graph.nodes):
            name, code = node.name, self.agents.get(node.inside or "")
            targets, is_sure = _handoffs(code) if code else ([], False)
            self._put(graph, replace(node, unknown_targets=not is_sure))
            self._put(graph, Edge((START,), name, EdgeKind.CONDITIONAL, name, first))
            self._put(graph, *(Edge((name,), x, EdgeKind.GOTO) for x in targets if x in agents))
            self._put(graph, _answer(name))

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


def _makers(value: StaticValue) -> list[ExternalResult]:
    return [call for each in options(value) if (call := made_by(each, *PREBUILT))]


def _answer(agent: str) -> Edge:
    """A team's run ends when this agent hands over to no one."""
    return Edge((agent,), END, EdgeKind.GOTO, Text("answered"))


def _handoffs(agent: AgentCode, by_library: bool = False) -> tuple[list[str], bool]:
    """The agents to which its tools, or only the libraries' own, hand over, and if that is all."""
    names, is_whole = [], "tools" not in agent.info.unknown
    for value in (x for _, each in agent.parts["tools"].found for x in options(each)):
        if tool := made_by(value, "create_handoff_tool"):
            names.append(text_of(tool.arguments.get(None, "agent_name")))
        elif (function := function_of(value)) and "goto" in function.place.text:
            jumps = node_outcomes(function, jumps=True)
            is_whole &= not (by_library or jumps.unknown)
            names += [x.name.value for x in jumps.returned if x.parent and not by_library]
    return list(dict.fromkeys(filter(None, names))), is_whole and None not in names
