"""Where a run's nodes are in the picture, and the other way round.

The two differ in three ways. A sub-agent runs inside the node `tools`, but has a card of its own.
A `@task` runs inside its caller, but stands beside it. A middleware's node is a row of the model's
card. A run gives each node a `path`, as LangGraph has it, and a `place`, in which a sub-agent's
name stands for the node whose tool runs it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

import networkx as nx

from studio.core.paths import RESET, NodePath, is_middleware
from studio.model.agents import TOOLS, Role, agent_of, card_name
from studio.model.graph import Graph
from studio.model.project import Project
from studio.model.records import START

_MOST_CALLERS = 50


def locate(project: Project, path: NodePath, place: NodePath) -> NodePath:
    """The picture's path for a node, or for the graph in it. A middleware's node keeps its name."""
    found: NodePath = ()
    holder: Graph | None = None
    for name, alias in zip(path, place, strict=True):
        graph = project.graph_at(found)
        if holder and _role(holder, name) == Role.TASK and not (graph and graph.has(name)):
            found, graph = found[:-1], holder
        elif graph and alias != name:
            name = _subagent_cards(graph).get(alias, name)
        found, holder = (*found, name), graph
    return found


def card_at(project: Project, located: NodePath) -> NodePath:
    """The card that shows a node which `locate` has found."""
    graph = project.graph_at(located[:-1]) if is_middleware(located[-1]) else None
    if graph and not graph.has(located[-1]):
        if located[-1] == RESET:
            return (*located[:-1], START)
        if agent := agent_of(graph):
            return (*located[:-1], agent.model_node)
    return located


def graph_of(project: Project, path: NodePath, place: NodePath) -> Graph | None:
    """The picture of the graph that a step belongs to."""
    return project.graph_at(locate(project, path, place))


def places_of(project: Project, card: NodePath) -> list[NodePath]:
    """What a run calls a card, for a breakpoint. A task has one place for each way to call it."""
    places: list[NodePath] = [()]
    for depth, name in enumerate(card):
        graph = project.graph_at(card[:depth])
        ways = _ways_to(graph, name) if graph else [(name,)]
        places = [(*place, *way) for place in places for way in ways][:_MOST_CALLERS]
    return places


def place_that_ran(project: Project, card: NodePath, ran: Iterable[NodePath]) -> NodePath:
    """The first of the places that `ran` which is this card's. A task may have several callers."""
    places = places_of(project, card)
    return next((place for place in ran if place in places), places[0])


def cards_of(project: Project, point: NodePath) -> list[NodePath]:
    """The cards that a breakpoint is on. One inside `tools` is in each of the sub-agents."""
    cards = [card_at(project, locate(project, point, point))]
    for depth in (depth for depth, name in enumerate(point[:-1]) if name == TOOLS):
        graph = graph_of(project, point[:depth], point[:depth])
        for name in _subagent_cards(graph) if graph else ():
            place = (*point[:depth], name, *point[depth + 1 :])
            cards.append(card_at(project, locate(project, point, place)))
    return cards


def graphs_within(
    project: Project, graph: Graph, at: NodePath = ()
) -> Iterator[tuple[NodePath, Graph]]:
    """A graph and each one inside it, with its path in the picture."""
    yield at, graph
    outer = [project.graph_at(at[:depth]) for depth in range(len(at) + 1)]
    for node in graph.nodes:
        if (inner := project.inner(graph, node.name)) and inner not in outer:
            yield from graphs_within(project, inner, (*at, node.name))


def _role(graph: Graph, name: str) -> object:
    return node.settings.get("role") if (node := graph.node(name)) else None


def _subagent_cards(graph: Graph) -> dict[str, str]:
    agent = agent_of(graph)
    return {each.name: card_name(agent, each.name) for each in agent.subagents} if agent else {}


def _ways_to(graph: Graph, name: str) -> list[NodePath]:
    role = _role(graph, name)
    if role == Role.SUBAGENT:
        return [(own,) for own, card in _subagent_cards(graph).items() if card == name]
    if role == Role.TASK:
        ways = islice(nx.all_simple_paths(graph.nx, START, name), _MOST_CALLERS)
        return [tuple(way[1:]) for way in ways]
    return [(name,)]
