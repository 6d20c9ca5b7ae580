"""Lays a graph out in ranks: down or across, wrapped or not, whichever shows it largest."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx

from studio.model.cards import CARD, FAN, TERMINAL, Flow, flow_among
from studio.model.records import END, START, TERMINALS, Point

QUICK_SIZE = 400
"""Up to this many nodes and arcs together, Graphviz answers before anyone notices."""
_COMPARED_SIZE = 150
"""Up to this many, there is time to compare several layouts."""
_ROOM = (740, 420)
"""What a small screen has for the graph during a run. A large screen has the same proportions."""
_LARGE_ENOUGH = 0.8
_ACROSS_WORTH, _WRAPPED_WORTH, _TANGLED_WORTH = 0.9, 0.8, 0.55
"""A plain layout downwards is the easiest to follow, so another must be clearly larger."""
_GUTTER = 84
"""The room between the lines of a wrapped fan, in which its edges run."""
_POINTS_PER_INCH = 72

Points = dict[str, Point]


class Shape(NamedTuple):
    """What a layout depends on, as plain data."""

    names: list[str]
    arcs: list[tuple[str, str, str]]
    """The source, target and label of each arc."""

    @property
    def size(self) -> int:
        return len(self.names) + len(self.arcs)

    @property
    def is_big(self) -> bool:
        return self.size > QUICK_SIZE


class _Block(NamedTuple):
    """What Graphviz places as one node: a card, or the cards of a wrapped fan."""

    size: Point
    offsets: Points


def best_layout(shape: Shape, flow: Flow | None = None) -> Points:
    if shape.size > _COMPARED_SIZE:
        return _with_graphviz(shape, flow or Flow.DOWN, wraps_fans=not shape.is_big)

    def merit(choice: tuple[Flow, float, Points]) -> tuple[bool, float]:
        way, worth, points = choice
        zoom = min(_LARGE_ENOUGH, _zoom([(at, _size(name)) for name, at in points.items()]))
        worth *= _ACROSS_WORTH if way is Flow.ACROSS else 1
        return flow_among(points, (arc[:2] for arc in shape.arcs)) is way, zoom * worth

    return max(_choices(shape, [flow] if flow else list(Flow)), key=merit)[2]


def ranks_of(shape: Shape) -> dict[str, int]:
    """How far on each name stands: the longest way to it, leaving out the ways back."""
    flow: nx.DiGraph[str] = nx.DiGraph()
    flow.add_nodes_from(shape.names)
    flow.add_edges_from(arc[:2] for arc in shape.arcs)
    ranks = dict.fromkeys(shape.names, 1) | {START: 0}
    passed = set()
    for name in reversed(list(nx.dfs_postorder_nodes(flow))):
        passed.add(name)
        for target in flow[name].keys() - passed:
            ranks[target] = max(ranks[target], ranks[name] + 1)
    ranks[END] = max(rank for name, rank in ranks.items() if name != END) + 1
    return ranks


def _choices(shape: Shape, flows: list[Flow]) -> Iterator[tuple[Flow, float, Points]]:
    """Each layout, with its direction and what it is worth beside one that is not wrapped."""
    for flow in flows:
        yield flow, 1, (plain := _with_graphviz(shape, flow, wraps_fans=False))
        if any(_fans(shape, flow)):
            yield flow, _WRAPPED_WORTH, _with_graphviz(shape, flow, wraps_fans=True)
        if flow is Flow.ACROSS:
            for worth, most in ((_WRAPPED_WORTH, 1), (_TANGLED_WORTH, 3)):
                yield from ((flow, worth, points) for points in _in_lines(shape, plain, most))


def _size(name: str) -> Point:
    return TERMINAL if name in TERMINALS else CARD


def _span(boxes: list[tuple[Point, Point]], axis: int) -> Point:
    """From where to where some boxes reach, given their centres and sizes."""
    return (
        min(at[axis] - size[axis] / 2 for at, size in boxes),
        max(at[axis] + size[axis] / 2 for at, size in boxes),
    )


def _zoom(boxes: list[tuple[Point, Point]]) -> float:
    (left, right), (top, bottom) = _span(boxes, 0), _span(boxes, 1)
    return min(_ROOM[0] / (right - left), _ROOM[1] / (bottom - top))


def _with_graphviz(shape: Shape, flow: Flow, wraps_fans: bool) -> Points:
    import pygraphviz  # It is slow to load, and a graph that has positions never needs it.

    ranks, is_down = ranks_of(shape), flow is Flow.DOWN
    blocks = list(_fans(shape, flow)) if wraps_fans else []
    fanned = {name for block in blocks for name in block.offsets}
    alone = sorted((name for name in shape.names if name not in fanned), key=ranks.__getitem__)
    blocks += (_Block(_size(name), {name: (0, 0)}) for name in alone)
    # Numbers and filler stand in for names and labels, which Graphviz would interpret.
    number = {name: str(index) for index, block in enumerate(blocks) for name in block.offsets}
    drawing = pygraphviz.AGraph(directed=True, strict=False, splines="none")
    drawing.graph_attr.update(
        {"nodesep": 0.6, "ranksep": 0.62} if is_down else {"nodesep": 0.4, "ranksep": 0.75},
        rankdir="TB" if is_down else "LR",
    )
    if shape.is_big:
        drawing.graph_attr.update(nslimit=2, nslimit1=2, mclimit=0.3)
    for index, block in enumerate(blocks):
        width, height = (side / _POINTS_PER_INCH for side in block.size)
        drawing.add_node(index, label="", shape="box", fixedsize=True, width=width, height=height)
    for source, target, label in shape.arcs:
        # A loop's way back is turned round, so that the flow from START runs one way.
        back = ranks[target] < ranks[source]
        ends = (number[target], number[source]) if back else (number[source], number[target])
        if source != target and not ({source, target} & fanned and drawing.has_edge(*ends)):
            text = {"label": _filler(label)} if label else {}
            drawing.add_edge(*ends, weight=1 if back else 4, **text)
    drawing.add_subgraph([number[START]], rank="source")
    drawing.add_subgraph([number[END]], rank="sink")
    drawing.layout("dot")
    found: Points = {}
    for index, block in enumerate(blocks):
        x, y = map(float, drawing.get_node(index).attr["pos"].split(","))
        found |= {name: (x + dx, dy - y) for name, (dx, dy) in block.offsets.items()}
    left, top = found[START]
    return {name: (round(x - left), round(y - top)) for name, (x, y) in found.items()}


def _filler(label: str) -> str:
    return "n" * min(sum(1 if letter.isascii() else 2 for letter in label) + 3, 40)


def _fans(shape: Shape, flow: Flow) -> Iterator[_Block]:
    """A grid for each large set of nodes that have the same neighbours."""
    neighbours = defaultdict(set)
    for source, target, _ in shape.arcs:
        neighbours[source].add(("to", target))
        neighbours[target].add(("from", source))
    alike = defaultdict(list)
    for name in shape.names:
        if name not in TERMINALS:
            alike[frozenset(neighbours[name])].append(name)
    labelled = {target for _, target, label in shape.arcs if label}
    for names in alike.values():
        has_labels = not labelled.isdisjoint(names)
        # A label stands above its card, where only the edges of a downward fan pass.
        if len(names) >= FAN and not (has_labels and flow is Flow.ACROSS):
            yield _grid(names, flow, gap=56 if has_labels else 22)


def _grid(names: list[str], flow: Flow, gap: int) -> _Block:
    along, across = CARD[flow.axis] + gap, CARD[1 - flow.axis] + _GUTTER

    def size(lines: int, more: float) -> Point:
        depth = math.ceil(len(names) / lines)
        return flow.point(depth * along + more, lines * across)

    # The rest of the graph is taken to need four ranks.
    lines = max(range(2, len(names)), key=lambda n: _zoom([((0, 0), size(n, 3 * flow.pitch))]))
    middle = (math.ceil(len(names) / lines) - 1) / 2, (lines - 1) / 2
    offsets = {
        name: flow.point((index // lines - middle[0]) * along, (index % lines - middle[1]) * across)
        for index, name in enumerate(names)
    }
    return _Block(size(lines, 30), offsets)


def _in_lines(shape: Shape, points: Points, most: int) -> Iterator[Points]:
    """A layout across, broken like text into lines, where at `most` so many arcs pass."""
    columns = sorted({x for x, _ in points.values()})
    spans = [sorted((points[source][0], points[target][0])) for source, target, _ in shape.arcs]
    runs: list[list[str]] = []
    for x in columns:
        # START and END stay with their neighbours.
        may_break = sum(left < x <= right for left, right in spans) <= most
        if not runs or (may_break and x not in (columns[1], columns[-1])):
            runs.append([])
        runs[-1] += (name for name, at in points.items() if at[0] == x)

    def span(names: list[str], axis: int) -> Point:
        return _span([(points[name], _size(name)) for name in names], axis)

    for width in range(900, min(int(columns[-1] - columns[0]), 3000), 140):
        lines = [runs[0]]
        for run in runs[1:]:
            if span(run, 0)[1] - span(lines[-1], 0)[0] > width:
                lines.append([])
            lines[-1] = lines[-1] + run
        # The lines begin under the first node, so that cards stand in columns.
        margin = min(at[0] for name, at in points.items() if name != START) - CARD[0] / 2
        wrapped: Points = {}
        y = span(lines[0], 1)[0]
        for line in lines:
            top, bottom = span(line, 1)
            dx = 0 if START in line else margin - span(line, 0)[0]
            wrapped |= {n: (round(points[n][0] + dx), round(points[n][1] + y - top)) for n in line}
            y += bottom - top + 60 + 20 * most
        yield wrapped
