"""Edits that reshape edges. Each is one undo step."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from studio.core.errors import ErrorCode, StudioError
from studio.model import edits
from studio.model.graph import Graph
from studio.model.project import Project
from studio.model.records import Edge, EdgeKind, Router


def change_source(project: Project, graph: Graph, edge: Edge, old: str, new: str) -> Edge:
    """Start an edge at `new` instead of `old`. A route goes to a router like its own there."""
    if new == old:
        return edge
    sources = tuple(new if source == old else source for source in edge.sources)
    router = graph.get(edge.router) if edge.router else None
    with project.edit("Connect"):
        if not isinstance(router, Router):
            return edits.connect(project, graph, replace(edge, sources=sources))
        edits.remove(project, graph, [edge])
        there = next((r for r in graph.routers_from(new) if r.kind == router.kind), None)
        if there is None:
            copy = Router(new, router.kind, settings=router.settings)
            there = edits.add_router(project, graph, copy)
        moved = replace(edge, id=0, span=None, sources=sources, router=there.id)
        return edits.connect(project, graph, moved)


def wait_for(project: Project, graph: Graph, edge: Edge, sources: Iterable[str]) -> Edge:
    """Make an edge wait for exactly `sources`. Their own edges to its target become part of it."""
    wanted = tuple(dict.fromkeys(sources))
    if edge.kind not in (EdgeKind.NORMAL, EdgeKind.JOIN):
        raise StudioError(ErrorCode.EDIT, "Only a normal edge can wait for several nodes.")
    absorbed = [
        other
        for other in graph.edges_to(edge.target)
        if other.id != edge.id and other.kind is EdgeKind.NORMAL and other.sources[0] in wanted
    ]
    with project.edit("Connect"):
        edits.remove(project, graph, absorbed)
        return edits.connect(project, graph, replace(edge, sources=wanted))


def leave_join(project: Project, graph: Graph, edge: Edge, source: str) -> None:
    """Take one arm out of a join, and keep it as an edge of its own."""
    with project.edit("Connect"):
        wait_for(project, graph, edge, (name for name in edge.sources if name != source))
        edits.connect(project, graph, Edge((source,), edge.target))


def make_normal(project: Project, graph: Graph, edge: Edge) -> Edge:
    """Turn a route into an edge that is always taken."""
    with project.edit("Connect"):
        edits.remove(project, graph, [edge])
        return edits.connect(project, graph, Edge(edge.sources, edge.target))
