"""Edits to nodes and edges. Each is one undo step and leaves no edge dangling."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.model.graph import Graph, R
from studio.model.names import name_problem
from studio.model.project import Project
from studio.model.records import (
    END,
    START,
    Edge,
    EdgeKind,
    Node,
    Point,
    Record,
    Router,
    Settings,
)


def add_node(project: Project, graph: Graph, node: Node, at: Point | None = None) -> Node:
    _check_name(graph, node.name)
    with project.edit("Add node"):
        project.place(graph, node.name, at)
        return project.put(graph, node)


def rename_node(project: Project, graph: Graph, node: Node, name: str) -> Node:
    old = node.name
    if name == old:
        return node
    _check_name(graph, name)

    def renamed(end: str) -> str:
        return name if end == old else end

    with project.edit("Rename node"):
        node = update(project, graph, node, name=name)
        for edge in graph.edges_at(old):
            sources = tuple(map(renamed, edge.sources))
            project.put(graph, replace(edge, sources=sources, target=renamed(edge.target)))
        for router in graph.routers_from(old):
            project.put(graph, replace(router, source=name))
        for inner in _only_inside(project, graph):
            for jumper in (each for each in inner.nodes if each.parent_target == old):
                configure(project, inner, jumper, {"parent": name})
        project.place(graph, name, graph.positions.get(old))
        project.place(graph, old, None)
        return node


def _only_inside(project: Project, graph: Graph) -> list[Graph]:
    """The subgraphs that `graph` runs and no other graph does."""
    own = {node.subgraph for node in graph.nodes}
    shared = {n.subgraph for g in project.graphs.values() if g is not graph for n in g.nodes}
    return [inner for name, inner in project.graphs.items() if name in own - shared]


def move(
    project: Project, graph: Graph, points: Mapping[str, Point], merge: Hashable = None
) -> None:
    with project.edit("Move", merge):
        for name, point in points.items():
            project.place(graph, name, point)


def update(project: Project, graph: Graph, record: R, merge: Hashable = None, **fields: Any) -> R:
    """Change fields of a record that nothing else refers to, such as a route's label."""
    with project.edit("Edit", merge):
        return project.put(graph, replace(_editable(graph, record), **fields))


def configure(
    project: Project, graph: Graph, record: R, changed: Settings, merge: Hashable = None
) -> R:
    """Change some of a record's settings. `None` removes one."""
    settings = {**_editable(graph, record).settings, **changed}
    kept = {key: value for key, value in settings.items() if value is not None}
    return update(project, graph, record, merge, settings=kept)


def connect(project: Project, graph: Graph, edge: Edge) -> Edge:
    """Add an edge, or replace the one with its id. A route names its router in `router`."""
    if edge.id:
        _editable(graph, edge)
    if edge.router and edge.kind is not EdgeKind.SEND:
        edge = replace(edge, kind=EdgeKind.CONDITIONAL)
    elif edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN):
        sources = tuple(dict.fromkeys(edge.sources))
        kind = EdgeKind.JOIN if len(sources) > 1 else EdgeKind.NORMAL
        edge = replace(edge, sources=sources, kind=kind)
    _check_edge(graph, edge)
    with project.edit("Connect"):
        return project.put(graph, edge)


def add_router(project: Project, graph: Graph, router: Router) -> Router:
    if router.source == END or not graph.has(router.source):
        raise StudioError(
            ErrorCode.EDIT, "Routes cannot start at “{source}”.", source=router.source
        )
    with project.edit("Add router"):
        return project.put(graph, router)


def reorder_routes(project: Project, graph: Graph, routes: Sequence[Edge]) -> None:
    """Put a router's routes in this order, which decides which rule is tried first."""
    with project.edit("Reorder routes"):
        for slot, route in zip(sorted(route.id for route in routes), routes, strict=True):
            project.put(graph, replace(_unlocked(route), id=slot))


def remove(project: Project, graph: Graph, records: Iterable[Record]) -> None:
    """Remove records, with whatever cannot stand without them."""
    with project.edit("Delete"):
        for record in records:
            if current := graph.get(record.id):
                _remove(project, graph, _unlocked(current))


def _remove(project: Project, graph: Graph, record: Record) -> None:
    if isinstance(record, Node):
        remove(project, graph, graph.routers_from(record.name))
        for edge in graph.edges_at(record.name):
            _detach(project, graph, edge, record.name)
        project.place(graph, record.name, None)
    elif isinstance(record, Router):
        remove(project, graph, graph.routes(record))
    project.drop(graph, record)
    if isinstance(record, Edge) and record.router:
        router = graph.get(record.router)
        if isinstance(router, Router) and not graph.routes(router) and not router.unknown_targets:
            project.drop(graph, router)


def _detach(project: Project, graph: Graph, edge: Edge, name: str) -> None:
    """Take one node out of an edge. A join goes on waiting for its other sources."""
    rest = replace(edge, sources=tuple(source for source in edge.sources if source != name))
    if edge.target == name or not rest.sources or _twin(graph, rest):
        remove(project, graph, [edge])
    else:
        connect(project, graph, rest)


def _editable(graph: Graph, record: R) -> R:
    """The record as it now stands, since the caller's copy may be older."""
    current = graph.get(record.id)
    if not isinstance(current, type(record)):
        raise StudioError(ErrorCode.EDIT, "That part is no longer in the graph.")
    return _unlocked(current)


def _unlocked(record: R) -> R:
    if record.locked:
        raise StudioError(ErrorCode.EDIT, record.locked)
    return record


def _check_name(graph: Graph, name: str) -> None:
    if problem := name_problem(name):
        raise StudioError(ErrorCode.EDIT, problem)
    if graph.has(name):
        raise StudioError(ErrorCode.EDIT, "There is already a node called “{name}”.", name=name)


def _check_edge(graph: Graph, edge: Edge) -> None:
    for name in (*edge.sources, edge.target):
        if not graph.has(name):
            raise StudioError(ErrorCode.EDIT, "There is no node called “{name}”.", name=name)
    if END in edge.sources:
        raise StudioError(ErrorCode.EDIT, "Nothing comes after END.")
    if edge.target == START:
        raise StudioError(ErrorCode.EDIT, "Nothing leads to START.")
    if len(edge.sources) != 1 and edge.kind is not EdgeKind.JOIN:
        raise StudioError(ErrorCode.EDIT, "Only a join can start at several nodes.")
    if edge.kind is EdgeKind.CONDITIONAL and not edge.router:
        raise StudioError(ErrorCode.EDIT, "A route needs a router.")
    if edge.kind is EdgeKind.JOIN and START in edge.sources:
        raise StudioError(ErrorCode.EDIT, "A join waits for nodes, and START is not one.")
    if edge.router:
        router = graph.get(edge.router)
        if not isinstance(router, Router) or edge.sources != (router.source,):
            raise StudioError(ErrorCode.EDIT, "A route starts at its router's node.")
    elif _twin(graph, edge):
        raise StudioError(ErrorCode.EDIT, "That edge is already there.")


def _twin(graph: Graph, edge: Edge) -> bool:
    def identity(edge: Edge) -> object:
        return set(edge.sources), edge.kind is EdgeKind.GOTO, edge.router, edge.label

    others = (other for other in graph.edges_to(edge.target) if other.id != edge.id)
    return any(identity(other) == identity(edge) for other in others)
