"""Keeps the picture inside each drawn agent as its form describes it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from studio.model.adopt import redraw
from studio.model.agents import MADE_BY_LIBRARY, card_name, draw_agent
from studio.model.graph import Graph
from studio.model.kinds import Kinds, Part
from studio.model.kinds.part import node_of
from studio.model.project import Change, Project, revealed_name
from studio.model.records import Node, Resource
from studio.protocol.graphs import AgentInfo, AgentPart


class AgentPictures:
    """An agent that is a tool has one picture, however many others call it."""

    def __init__(
        self, project: Project, kinds: Kinds, lay_out: Callable[[Project, list[Graph]], None]
    ) -> None:
        self._project, self._kinds, self._lay_out = project, kinds, lay_out
        self._drawn: dict[str, tuple[AgentInfo | None, dict[str, str]]] = {}
        self._draw(self._all())
        project.listeners.append(self._follow)

    def _follow(self, changes: Sequence[Change]) -> None:
        graphs = self._project.graphs
        own = [x for x in changes if x.part == "record" and x.graph in graphs]
        records = [(graphs[x.graph], x.new or x.old) for x in own]
        has_resource = any(isinstance(record, Resource) for _, record in records)
        if has_resource or any(change.part == "graph" for change in changes):
            self._draw(self._all())
        else:
            nodes = ((graph, graph.node(node_of(record) or "")) for graph, record in records)
            self._draw((graph, node) for graph, node in nodes if node)

    def _all(self) -> Iterator[tuple[Graph, Node | Resource]]:
        project = self._project
        yield from ((project.root, tool) for tool in project.resources("tools").values())
        yield from ((graph, node) for graph in project.graphs.values() for node in graph.nodes)

    def _draw(self, records: Iterable[tuple[Graph, Node | Resource]]) -> None:
        project = self._project
        with project.aside():
            for graph, record in records:
                name = revealed_name(graph, record)
                described = self._describe(Part(project, self._kinds, graph, record))
                if described != self._drawn.get(name, (None, {})):
                    self._drawn[name] = described
                    picture = project.revealed.setdefault(name, Graph(name))
                    redraw(project, picture, _picture(*described, record.id))
                    self._lay_out(project, [picture])

    def _describe(self, part: Part) -> tuple[AgentInfo | None, dict[str, str]]:
        """The agent, and the graph that each of its sub-agents opens to."""
        if (agent := _agent(part)) is None:
            return None, {}
        insides = {}
        for tool in agent.tools:
            if (called := part.resource("tools", tool.name)) is None:
                continue
            if isinstance(called.record, Resource) and _agent(called):
                tool.calls = (tool.name,)
                insides[tool.name] = revealed_name(called.graph, called.record)
            for *_, (_, graph) in called.references("graph"):
                tool.calls, insides[graph] = (graph,), graph
        return replace(agent, subagents=list(map(AgentPart, insides))), insides


def _agent(part: Part) -> AgentInfo | None:
    return part.kind.agent(part) if part.kind else None


def _picture(agent: AgentInfo | None, insides: dict[str, str], form: int) -> Graph:
    """The setting `form` of its cards is the id of the record in which the agent is edited."""
    fresh = Project()
    if agent:
        draw_agent(fresh, fresh.root, agent, None, MADE_BY_LIBRARY)
        opens = {card_name(agent, name): {"inside": inside} for name, inside in insides.items()}
        for card in fresh.root.nodes:
            more = opens.get(card.name, {"form": form})
            fresh.put(fresh.root, replace(card, settings={**card.settings, **more}))
    return fresh.root
