"""Automatic layout. Positions are centres, in whole numbers."""

from __future__ import annotations

import asyncio
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from subprocess import PIPE

from studio.documents.ranking import Shape, best_layout, ranks_of
from studio.model.cards import CARD, Flow, agent_layout, flow_of, is_crowded
from studio.model.graph import Graph
from studio.model.project import Project
from studio.model.records import END, START, TERMINALS, Edge, EdgeKind, Point

_USUAL_LABEL = "wait for all"
"""The canvas has words of about this length for a special edge that has none."""


def shape_of(graph: Graph, text_of: Callable[[Edge], str] = attrgetter("label")) -> Shape:
    arcs = [
        (source, edge.target, text_of(edge) or _USUAL_LABEL * (edge.kind is not EdgeKind.NORMAL))
        for edge in graph.edges
        for source in edge.sources
        if graph.has(source) and graph.has(edge.target)
    ]
    return Shape([START, *(node.name for node in graph.nodes), END], arcs)


async def arrange(shape: Shape, patience: float = 20, flow: Flow | None = None) -> dict[str, Point]:
    """A position for every name, in the direction that fits best unless `flow` gives one.

    Graphviz holds the interpreter while it works, so a big graph goes to another process. After
    `patience` seconds, plain ranks are the answer.
    """
    if not shape.is_big:
        return await asyncio.to_thread(best_layout, shape, flow)
    flow = flow or Flow.DOWN
    command = [sys.executable, "-P", "-m", __name__, flow.name]
    child = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    try:
        answer, _ = await asyncio.to_thread(child.communicate, json.dumps(shape).encode(), patience)
        return {name: (x, y) for name, (x, y) in json.loads(answer).items()}
    except (subprocess.TimeoutExpired, ValueError):
        return await asyncio.to_thread(_in_ranks, shape, flow)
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
            points = _in_ranks(shape, Flow.DOWN) if shape.is_big else best_layout(shape)
        for name, point in points.items():
            project.place(graph, name, point)


def _in_ranks(shape: Shape, flow: Flow) -> dict[str, Point]:
    members = defaultdict(list)
    for name, rank in ranks_of(shape).items():
        members[rank].append(name)
    return {
        name: flow.point(rank * flow.pitch, round((place - (len(names) - 1) / 2) * flow.spacing))
        for rank, names in members.items()
        for place, name in enumerate(names)
    }


def _beside_neighbours(graph: Graph, shape: Shape) -> dict[str, Point]:
    points, flow = dict(graph.positions), flow_of(graph)
    taken = {cell for point in points.values() for cell in _cells(point)}
    for name in sorted(shape.names, key=ranks_of(shape).__getitem__):
        if name in points:
            continue
        before = [points[other] for other in graph.nx.predecessors(name) if other in points]
        after = [points[other] for other in graph.nx.successors(name) if other in points]
        if after and not before:
            ahead = min(at[flow.axis] for at in after) - flow.pitch
        else:
            ahead = max(at[flow.axis] for at in before or points.values()) + flow.pitch
        sides = [at[1 - flow.axis] for at in before or after] or [0]
        x, y = flow.point(ahead, sum(sides) / len(sides))
        while not taken.isdisjoint(_cells((x, y))):
            x, y = flow.moved((x, y), 0, flow.spacing)
        points[name] = (round(x), round(y))
        taken.update(_cells(points[name]))
    return points


def _cells(point: Point, size: int = 40) -> Iterator[tuple[int, int]]:
    """The squares of a coarse grid that a card at `point` touches."""
    columns, rows = (
        range(int((centre - extent / 2) // size), int((centre + extent / 2) // size) + 1)
        for centre, extent in zip(point, CARD, strict=True)
    )
    return ((column, row) for column in columns for row in rows)


if __name__ == "__main__":
    json.dump(best_layout(Shape(*json.load(sys.stdin)), Flow[sys.argv[1]]), sys.stdout)
