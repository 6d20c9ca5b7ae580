"""What a drawn edge means, and edits that keep a route's label with its outcome."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace

from studio.core.errors import ErrorCode, StudioError
from studio.model import edits
from studio.model.graph import Graph
from studio.model.kinds.base import NodeKind
from studio.model.kinds.declarations import Route
from studio.model.kinds.part import KindLookup, Part
from studio.model.names import unique_name
from studio.model.project import Change, Project
from studio.model.records import END, OUTCOME, Edge, Router, outcome_label, outcome_named


def chooser(project: Project, kinds: KindLookup, graph: Graph, source: str) -> Part | None:
    """The router or the jumping node that an edge from `source` would belong to, if any.

    A router that the first edge would bring has no id yet.
    """
    node = graph.node(source)
    kind = kinds.of(node) if node else None
    if router := next(filter(kinds.of, graph.routers_from(source)), None):
        return Part(project, kinds, graph, router)
    if node and isinstance(kind, NodeKind) and (kind.router or kind.always_jumps):
        return Part(project, kinds, graph, Router(source, kind.router) if kind.router else node)
    return None


def meanings(part: Part | None, target: str) -> Sequence[Route]:
    """The routes that an edge to `target` could be. With several, only the user can tell."""
    return part.kind.routes_to(part, target) if part and part.kind else ()


def likeliest(part: Part, target: str) -> Route | None:
    """The meaning of an edge that nobody is asked about: a route not yet drawn comes first."""
    return min(meanings(part, target), key=lambda route: bool(part.drawn(route)), default=None)


def default_label(target: str) -> str:
    return "done" if target == END else target


def keep_labels(project: Project, kinds: KindLookup, changes: Sequence[Change]) -> None:
    """A route that was only named after its target is named after its new one."""
    for change in changes:
        graph, old = project.graphs.get(change.graph), change.old
        edge = graph.get(change.key) if graph and isinstance(old, Edge) else None
        if not (graph and isinstance(edge, Edge) and edge.target != old.target):
            continue
        owner = graph.owner(edge)
        kind = kinds.of(owner) if owner else None
        if owner and kind and not kind.reads_labels and edge.label == default_label(old.target):
            taken = {route.label for route in Part(project, kinds, graph, owner).routes}
            label = unique_name(default_label(edge.target), taken.__contains__)
            project.put(graph, replace(edge, label=label))


def route_text(project: Project, kinds: KindLookup, graph: Graph, edge: Edge) -> str:
    """The words on an edge: its label, and when it is taken."""
    owner = graph.owner(edge)
    if owner is None or (kind := kinds.of(owner)) is None:
        return edge.label
    part = Part(project, kinds, graph, owner)
    route = part.other(edge)
    return (kind.route_text(part, route) if route.fields or edge.router else "") or edge.label


def set_label(route: Part, label: str, merge: Hashable = None) -> None:
    """Rename a route. It keeps its outcome, and cannot take the name of another."""
    edge, known = route.record, _outcomes(route)
    assert isinstance(edge, Edge)
    settings = edge.settings
    if edge.outcome in known:
        if outcome_named(label) in known - {edge.outcome}:
            raise StudioError(
                ErrorCode.EDIT,
                "“{label}” names another outcome. To change when the route is taken, "
                "choose it under “Take when”.",
                label=label,
            )
        settings = {**settings, OUTCOME: edge.outcome}
    edits.update(route.project, route.graph, edge, merge, label=label, settings=settings)


def set_outcome(route: Part, outcome: str) -> None:
    """Give a route an outcome and its label. A route that had them gets this one's instead."""
    project, graph, edge = route.project, route.graph, route.record
    assert isinstance(edge, Edge)
    if outcome == edge.outcome or outcome not in _outcomes(route):
        return
    rivals = (e for e in graph.edges_from(route.name) if e.router == edge.router)
    rival = next((e for e in rivals if e.kind is edge.kind and e.outcome == outcome), None)
    changes = [(edge, outcome, rival.label if rival else outcome_label(outcome))]
    if rival and edge.outcome in _outcomes(route):
        changes.append((rival, edge.outcome, edge.label))
    with project.edit("Edit"):
        for each, new, label in changes:
            project.put(graph, replace(each, label=label, settings={**each.settings, OUTCOME: new}))


def _outcomes(route: Part) -> set[str]:
    field = route.by_key.get(OUTCOME)
    return {value for value, _ in field.choices if value} if field else set()
