"""The next patches that bring a graph's code closer to the graph that the user wants."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from studio.core.text import Text
from studio.model.graph import Graph
from studio.model.records import END, START, Edge, EdgeKind, Node, Record, Router
from studio.source.patches import routes as choices
from studio.source.patches.calls import add_call, is_single, remove_call
from studio.source.patches.splices import Patch, refusal
from studio.source.patches.style import Style
from studio.source.reader.graph_code import GraphCode
from studio.source.reader.reading import Reading

_PLAIN = (EdgeKind.NORMAL, EdgeKind.JOIN)
Pairs = list[tuple[Edge | None, Edge | None]]


@dataclass
class DesiredGraph:
    """A graph as the user has just edited it."""

    edges: list[Edge]
    routers: list[Router]
    was: dict[int, Edge]
    """The changed edges as they were, under their nodes' new names."""
    deleted: set[str]
    """The nodes to delete."""

    @classmethod
    def of(cls, graph: Graph, changed: list[tuple[Record | None, Record | None]]) -> DesiredGraph:
        """Leaves out what only a run revealed, which is locked and has no span."""
        return cls(
            [edge for edge in graph.edges if edge.span or not edge.locked],
            [router for router in graph.routers if router.span or not router.locked],
            {old.id: old for old, _ in changed if isinstance(old, Edge)},
            {old.name for old, new in changed if isinstance(old, Node) and new is None},
        )


def match_routers(graph_code: GraphCode, wanted: list[Router]) -> dict[int, Router]:
    """The router in the code for each wanted one, by the wanted one's id."""
    left = [router for router in graph_code.graph.routers if router.id in graph_code.routers]
    found: dict[int, Router] = {}
    for by_action in (True, False):
        for router in (router for router in wanted if router.id not in found):
            for other in left:
                same = other.settings.get("action") == router.settings.get("action")
                if other.source == router.source and (same or not by_action):
                    found[router.id] = other
                    left.remove(other)
                    break
    return found


def router_patches(
    reading: Reading, graph_code: GraphCode, desired: DesiredGraph
) -> Iterator[Patch]:
    """Removes the routers that are no longer wanted, before any new one is written."""
    kept = match_routers(graph_code, [router for router in desired.routers if router.span]).values()
    for router in graph_code.graph.routers:
        if router.id in graph_code.routers and router not in kept:
            yield remove_call(
                reading, graph_code, graph_code.routers[router.id].call, desired.deleted
            )


def edge_patches(reading: Reading, graph_code: GraphCode, desired: DesiredGraph) -> Iterator[Patch]:
    if any(
        x.kind is EdgeKind.SEND and x.target == END and x.id in desired.was for x in desired.edges
    ):
        raise refusal(Text("A Send goes to a node, and END is not one."), [])
    edges = [edge for edge in graph_code.graph.edges if not edge.router]
    for plain in (True, False):
        now, wanted = (
            [x for x in side if not x.router and (x.kind in _PLAIN) == plain]
            for side in (edges, desired.edges)
        )
        for old, new in _differences(now, wanted, desired):
            if plain:
                yield _plain_patch(reading, graph_code, desired, old, new)
            else:
                yield _jump_patch(reading, graph_code, old, new)
    in_code = match_routers(graph_code, desired.routers)
    for router in desired.routers:
        wanted = [edge for edge in desired.edges if edge.router == router.id]
        if router.id not in in_code:
            raise refusal(
                Text("That change would also remove a router."), [graph_code.builder.place]
            )
        found = in_code[router.id]
        for old, new in _differences(graph_code.graph.routes(found), wanted, desired)[:1]:
            yield _route_patch(choices.Routes(reading, graph_code, found), old, new)


def _differences(now: list[Edge], wanted: list[Edge], desired: DesiredGraph) -> Pairs:
    """What to change, add and remove. A label counts only where the user has just set it."""
    left: dict[object, list[Edge]] = {}
    for edge in now:
        left.setdefault(_ends(edge), []).append(edge)

    def take(edge: Edge, exactly: bool) -> Edge | None:
        candidates = left.get(_ends(edge), [])
        found = next((x for x in candidates if not exactly or x.label == edge.label), None)
        if found:
            candidates.remove(found)
        return found

    missing = [edge for edge in wanted if not take(edge, exactly=True)]
    pairs: Pairs = []
    for edge in missing:
        old = desired.was.get(edge.id)
        relabelled = bool(old and edge.label and old.label != edge.label)
        if relabelled or not take(edge, exactly=False):
            found = old and (take(old, exactly=True) or take(old, exactly=False))
            pairs.append((found, edge))
    # A new node's own code may bring routes with it. Those stay.
    unwanted = set(map(_ends, desired.was.values()))
    extra = (edge for edges in left.values() for edge in edges)
    return pairs + [(x, None) for x in extra if x.kind in _PLAIN or _ends(x) in unwanted]


def _ends(edge: Edge) -> object:
    return frozenset(edge.sources), edge.target, bool(edge.settings.get("on_error"))


def _route_patch(routes: choices.Routes, old: Edge | None, new: Edge | None) -> Patch:
    if old and new:
        if old.target != new.target:
            return routes.rewire(old, new.target)
        return routes.relabel(old, new.label)
    if old:
        return routes.remove(old)
    assert new is not None
    return routes.add(new)


def _jump_patch(
    reading: Reading, graph_code: GraphCode, old: Edge | None, new: Edge | None
) -> Patch:
    edge = old or new
    assert edge is not None
    if edge.sources[0] not in graph_code.nodes or (old and new and _ends(old) == _ends(new)):
        raise refusal(Text("Change this jump in the code."), [graph_code.builder.place])
    if old and new and old.sources == new.sources:
        return choices.rewire_jump(reading, graph_code, old, new.target)
    if old and new and choices.release(reading, graph_code, old):
        raise refusal(
            Text("Move this jump in the code."), [graph_code.nodes[old.sources[0]].call.place]
        )
    if old:
        return choices.remove_jump(reading, graph_code, old)
    return choices.add_jump(reading, graph_code, edge)


def _plain_patch(
    reading: Reading,
    graph_code: GraphCode,
    desired: DesiredGraph,
    old: Edge | None,
    new: Edge | None,
) -> Patch:
    if new and new.label:
        raise refusal(Text("In Python only a route has a label."), [graph_code.builder.place])
    if old is None:
        assert new is not None
        return add_call(reading, graph_code, False, lambda style: _edge_call(style, new))
    code = graph_code.edges[old.id]
    call = code.call
    if new and new.kind is old.kind is EdgeKind.NORMAL and code.target:
        ends = [
            (code.sources[0], old.sources[0], new.sources[0]),
            (code.target, old.target, new.target),
        ]
        changed = [(item.place, name) for item, was, name in ends if was != name]
        alone = is_single(reading, graph_code, call)
        if alone and all(place and place.parent is call.place.node for place, _ in changed):
            spelled = (choices.respell(reading, graph_code, at, name) for at, name in changed if at)
            return [splice for patch in spelled for splice in patch]
    return remove_call(reading, graph_code, call, desired.deleted)


def _edge_call(style: Style, edge: Edge) -> str:
    used = {call.method for call in style.graph_code.calls}
    if edge.kind is EdgeKind.NORMAL:
        (source,) = edge.sources
        starts = "set_entry_point" in used or "set_entry_point" in style.file.text
        if source == START and edge.target != END and starts and not style.has(START):
            return f"set_entry_point({style.node(edge.target)})"
        if edge.target == END and source != START and "set_finish_point" in used:
            return f"set_finish_point({style.node(source)})"
        return f"add_edge({style.node(source)}, {style.node(edge.target)})"
    return f"add_edge([{', '.join(map(style.node, edge.sources))}], {style.node(edge.target)})"
