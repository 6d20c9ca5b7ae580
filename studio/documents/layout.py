"""Automatic layout, top to bottom. Positions are centres, in whole numbers."""

from __future__ import annotations

import asyncio
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from subprocess import PIPE
from typing import NamedTuple

import networkx as nx

from studio.model.cards import CARD, agent_layout, is_crowded
from studio.model.graph import Graph
from studio.model.project import Project
from studio.model.records import END, START, TERMINALS, Point

TERMINAL = (90, 36)
COLUMN, ROW = 270, 130
QUICK_SIZE = 400
"""Up to this many nodes and arcs together, Graphviz answers before anyone notices."""
_POINTS_PER_INCH = 72


class Shape(NamedTuple):
    """What a layout depends on, as plain data."""

    names: list[str]
    arcs: list[tuple[str, str, str]]
    """The source, target and label of each arc."""

    @property
    def is_big(self) -> bool:
        return len(self.names) + len(self.arcs) > QUICK_SIZE


def shape_of(graph: Graph) -> Shape:
    arcs = [
        (source, edge.target, edge.label)
        for edge in graph.edges
        for source in edge.sources
        if graph.has(source) and graph.has(edge.target)
    ]
    return Shape([START, *(node.name for node in graph.nodes), END], arcs)


async def arrange(shape: Shape, patience: float = 20) -> dict[str, Point]:
    """A position for every name.

    Graphviz holds the interpreter while it works, so a big graph goes to another process. After
    `patience` seconds, plain rows are the answer.
    """
    if not shape.is_big:
        return await asyncio.to_thread(_with_graphviz, shape)
    command = [sys.executable, "-P", "-m", __name__]
    child = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    try:
        answer, _ = await asyncio.to_thread(child.communicate, json.dumps(shape).encode(), patience)
        return {name: (x, y) for name, (x, y) in json.loads(answer).items()}
    except (subprocess.TimeoutExpired, ValueError):
        return await asyncio.to_thread(_in_rows, shape)
    finally:
        child.kill()  # It is still running if the user cancelled.
        child.wait()


def place_missing(project: Project, graphs: Iterable[Graph] | None = None) -> None:
    """Give a position to whatever has none, and move nothing that has one.

    An agent's cards differ in size, so one that gains a card or lacks room is laid out as a whole.
    """
    for graph in project.graphs.values() if graphs is None else graphs:
        names = (*TERMINALS, *(node.name for node in graph.nodes))
        is_placed = all(name in graph.positions for name in names)
        if points := agent_layout(graph):
            if is_placed and not is_crowded(graph):
                continue
        elif is_placed:
            continue
        elif graph.positions:
            points = _beside_neighbours(graph, shape_of(graph))
        else:
            shape = shape_of(graph)
            points = _in_rows(shape) if shape.is_big else _with_graphviz(shape)
        for name, point in points.items():
            project.place(graph, name, point)


def _with_graphviz(shape: Shape) -> dict[str, Point]:
    import pygraphviz  # It is slow to load, and a graph that has positions never needs it.

    # Numbers and filler stand in for names and labels, which Graphviz would interpret.
    number = {name: str(index) for index, name in enumerate(shape.names)}
    drawing = pygraphviz.AGraph(directed=True, strict=False, nodesep=0.6, ranksep=0.55)
    drawing.graph_attr.update(splines="none")
    if shape.is_big:
        drawing.graph_attr.update(nslimit=2, nslimit1=2, mclimit=0.3)
    rows = _rows(shape)
    for name in sorted(shape.names, key=rows.__getitem__):
        width, height = (n / _POINTS_PER_INCH for n in (TERMINAL if name in TERMINALS else CARD))
        drawing.add_node(
            number[name], label="", shape="box", fixedsize=True, width=width, height=height
        )
    for source, target, label in shape.arcs:
        if source != target:
            # A loop's way back is turned round, so that the flow from START runs downwards.
            back = rows[target] < rows[source]
            ends = (number[target], number[source]) if back else (number[source], number[target])
            text = {"label": _filler(label)} if label else {}
            drawing.add_edge(*ends, weight=1 if back else 4, **text)
    drawing.add_subgraph([number[START]], rank="source")
    drawing.add_subgraph([number[END]], rank="sink")
    drawing.layout("dot")
    found = {
        name: [float(part) for part in drawing.get_node(index).attr["pos"].split(",")]
        for name, index in number.items()
    }
    left, top = found[START]
    return {name: (round(x - left), round((top - y) * 1.2)) for name, (x, y) in found.items()}


def _filler(label: str) -> str:
    return "n" * min(sum(1 if letter.isascii() else 2 for letter in label) + 3, 30)


def _rows(shape: Shape) -> dict[str, int]:
    """How far down each name stands: the longest way to it, leaving out the ways back."""
    flow: nx.DiGraph[str] = nx.DiGraph()
    flow.add_nodes_from(shape.names)
    flow.add_edges_from(arc[:2] for arc in shape.arcs)
    rows = dict.fromkeys(shape.names, 1) | {START: 0}
    passed = set()
    for name in reversed(list(nx.dfs_postorder_nodes(flow))):
        passed.add(name)
        for target in flow[name].keys() - passed:
            rows[target] = max(rows[target], rows[name] + 1)
    rows[END] = max(row for name, row in rows.items() if name != END) + 1
    return rows


def _in_rows(shape: Shape) -> dict[str, Point]:
    members = defaultdict(list)
    for name, row in _rows(shape).items():
        members[row].append(name)
    return {
        name: (round((column - (len(names) - 1) / 2) * COLUMN), row * ROW)
        for row, names in members.items()
        for column, name in enumerate(names)
    }


def _beside_neighbours(graph: Graph, shape: Shape) -> dict[str, Point]:
    points = dict(graph.positions)
    taken = {cell for point in points.values() for cell in _cells(point)}
    rows = _rows(shape)
    for name in sorted(shape.names, key=rows.__getitem__):
        if name in points:
            continue
        above = [points[other] for other in graph.nx.predecessors(name) if other in points]
        below = [points[other] for other in graph.nx.successors(name) if other in points]
        if above:
            x, y = _middle(above), max(y for _, y in above) + ROW
        elif below:
            x, y = _middle(below), min(y for _, y in below) - ROW
        else:
            x, y = 0, max((y for _, y in points.values()), default=-ROW) + ROW
        while not taken.isdisjoint(_cells((x, y))):
            x += COLUMN
        points[name] = (round(x), round(y))
        taken.update(_cells(points[name]))
    return points


def _middle(points: Iterable[Point]) -> float:
    columns = [x for x, _ in points]
    return sum(columns) / len(columns)


def _cells(point: Point, size: int = 40) -> Iterator[tuple[int, int]]:
    """The squares of a coarse grid that a card at `point` touches."""
    columns, rows = (
        range(int((centre - extent / 2) // size), int((centre + extent / 2) // size) + 1)
        for centre, extent in zip(point, CARD, strict=True)
    )
    return ((column, row) for column in columns for row in rows)


if __name__ == "__main__":
    json.dump(_with_graphviz(Shape(*json.load(sys.stdin))), sys.stdout)
