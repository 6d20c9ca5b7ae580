"""Making a subgraph out of some of a graph's nodes."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model import edits
from studio.model.graph import Graph
from studio.model.kinds.key_upkeep import shared_copy
from studio.model.kinds.key_usage import keys_needed
from studio.model.kinds.part import KindLookup, Part
from studio.model.names import unique_name
from studio.model.project import Project
from studio.model.records import END, START, Edge, EdgeKind, Node, StateKey

_ROW = 120


def extract(
    project: Project,
    kinds: KindLookup,
    graph: Graph,
    names: Collection[str],
    kind: str,
    wanted: str,
) -> Node:
    """Move nodes into a new graph with their state keys, run by a node of `kind` instead."""
    inside = set(names)
    edges = [edge for edge in graph.edges if inside & {*edge.sources, edge.target}]
    arriving = [edge for edge in edges if not inside & set(edge.sources)]
    leaving = [edge for edge in edges if edge.target not in inside]
    _check_boundary(edges, arriving, leaving, inside)
    xs, ys = zip(*(graph.positions[name] for name in inside), strict=True)
    middle = round((min(xs) + max(xs)) / 2)
    with project.edit("Make subgraph"):
        inner = Graph(unique_name(wanted, project.graphs.__contains__))
        project.set_graph(inner.name, inner)
        project.set_option(inner, "state_class", graph.options.get("state_class"))
        nodes = [node for node in graph.nodes if node.name in inside]
        routers = [router for router in graph.routers if router.source in inside]
        parts = (Part(project, kinds, graph, record) for record in (*nodes, *routers))
        used = {name for part in parts for name in keys_needed(part, graph.state)}
        for key in graph.all(StateKey):
            if key.name in used:
                copy = project.put(inner, shared_copy(key))
                project.starter_keys[copy.id] = copy
        _copy_into(project, graph, inner, nodes, [edge for edge in edges if edge not in arriving])
        for target in dict.fromkeys(edge.target for edge in arriving):
            project.put(inner, Edge((START,), target))
        project.place(inner, START, (middle, min(ys) - _ROW))
        project.place(inner, END, (middle, max(ys) + _ROW))
        node = Node(unique_name(wanted, graph.has), kind, settings={"graph": inner.name})
        node = edits.add_node(project, graph, node, (middle, round((min(ys) + max(ys)) / 2)))
        fans_out = len({edge.target for edge in arriving}) > 1
        for edge in arriving[:1] if fans_out else arriving:
            edits.connect(project, graph, replace(edge, target=node.name))
        edits.remove(project, graph, nodes)
        for target in dict.fromkeys(edge.target for edge in leaving):
            edits.connect(project, graph, Edge((node.name,), target))
        return node


def _check_boundary(
    edges: list[Edge], arriving: list[Edge], leaving: list[Edge], inside: set[str]
) -> None:
    """Refuse a selection with several ways in or out, since a subgraph has one of each."""
    if any(set(edge.sources) & inside and set(edge.sources) - inside for edge in edges):
        raise StudioError(
            ErrorCode.EDIT,
            "A join waits for nodes on both sides. Select all of its sources, or none.",
        )
    for crossing in (arriving, leaving):
        targets = sorted({edge.target for edge in crossing})
        in_parallel = len({edge.sources for edge in crossing}) == 1 and all(
            edge.kind is EdgeKind.NORMAL for edge in crossing
        )
        if len(targets) > 1 and not in_parallel:
            places = ", ".join(targets)
            cause = (
                Text("The selection is entered at different places: {places}.", places=places)
                if crossing is arriving
                else Text("The selection is left for different places: {places}.", places=places)
            )
            raise StudioError(
                ErrorCode.EDIT,
                "{cause} A subgraph has one way in and one way out, so select more or fewer nodes.",
                cause=cause,
            )


def _copy_into(
    project: Project, graph: Graph, inner: Graph, nodes: list[Node], edges: list[Edge]
) -> None:
    routers: dict[int | None, int] = {}
    for node in nodes:
        edits.add_node(project, inner, replace(node, id=0), graph.positions[node.name])
        for router in graph.routers_from(node.name):
            routers[router.id] = project.put(inner, replace(router, id=0)).id
    plain = set()
    for edge in edges:
        target = edge.target if inner.node(edge.target) else END
        if edge.kind is not EdgeKind.NORMAL or (edge.sources, target) not in plain:
            project.put(inner, replace(edge, id=0, target=target, router=routers.get(edge.router)))
        if edge.kind is EdgeKind.NORMAL:
            plain.add((edge.sources, target))
