"""Edges keep clear of nodes, of each other and of each other's labels."""

from itertools import combinations, pairwise
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.documents.layout import place_missing, shape_of
from studio.documents.ranking import best_layout
from studio.documents.starters import examples
from studio.model import edits
from studio.model.cards import Flow
from studio.model.project import Project
from studio.model.project_file import read_project
from studio.model.records import Edge, EdgeKind, Node
from studio.ui.canvas.drawing.geometry import distance_to
from studio.ui.canvas.drawing.scene import Scene
from studio.ui.canvas.drawing.wiring import along

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(places, pairs, flow=Flow.DOWN):
    project = Project()
    for name, at in {"START": (-2000, 0), "END": (-2000, 100), **places}.items():
        project.place(project.root, name, at)
        if name in places:
            project.put(project.root, Node(name, "python"))
    for source, target, *label in pairs:
        kind = EdgeKind.GOTO if label else EdgeKind.NORMAL
        project.put(project.root, Edge((source,), target, kind, *label))
    with patch("studio.ui.canvas.drawing.scene.flow_of", return_value=flow):
        scene = Scene(project.root)
    project.listeners.append(scene.follow)
    return project, scene


def wires_of(scene):
    scene.route(None)
    return list(scene.wiring.wires.boxes)


def samples(wire):
    return [along(wire.line, step / 60) for step in range(61)]


def covered_cards(scene):
    return [
        (wire.edge, card.name)
        for wire in wires_of(scene)
        for card in scene.cards.values()
        if any(map(card.box.grown(-3).holds, samples(wire)))
    ]


def covered_labels(scene):
    labels = list({wire.edge.id: wire.label for wire in wires_of(scene) if wire.label}.values())
    boxes = [*labels, *(card.box for card in scene.cards.values())]
    return [(a, b) for a, b in combinations(boxes, 2) if a in labels and a.meets(b)]


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.folder.name)
@pytest.mark.parametrize("flow", [None, *Flow])
def test_every_example_is_drawn_cleanly(example, flow):
    project = read_project(example.folder / "graph.toml")
    place_missing(project)
    for graph in project.graphs.values():
        if flow:
            edits.move(project, graph, best_layout(shape_of(graph), flow))
        scene = Scene(graph)
        assert flow in (None, scene.flow)
        assert covered_cards(scene) == [] and covered_labels(scene) == []


@pytest.mark.parametrize("flow", Flow)
@pytest.mark.parametrize("count", [3, 7, 12, 19, 23])
@pytest.mark.parametrize("kind", ["chain", "fan", "routes", "supervisor"])
def test_long_and_wide_graphs_are_drawn_cleanly(kind, count, flow):
    names = [f"n{index}" for index in range(count)]
    label = ["case"] if kind in ("routes", "supervisor") else []
    out = [("START", "a"), *(("a", name, *label) for name in names)]
    pairs = {
        "chain": list(pairwise(["START", "a", *names, "END"])),
        "supervisor": [*out, *((name, "a") for name in names), ("a", "END")],
    }.get(kind, [*out, *((name, "END") for name in names)])
    project, scene = drawn(dict.fromkeys(["a", *names], (0, 0)), pairs)
    edits.move(project, project.root, best_layout(shape_of(project.root), flow))
    assert scene.flow is flow
    assert covered_cards(scene) == [] and covered_labels(scene) == []


CELLS = st.lists(
    st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=2, max_size=9, unique=True
)


@settings(max_examples=150)
@given(CELLS, st.sampled_from(Flow), st.data())
def test_no_edge_runs_through_a_node(cells, flow, data):
    places = {f"n{index}": (x * 300, y * 140) for index, (x, y) in enumerate(cells)}
    name = st.sampled_from(sorted(places))
    pairs = data.draw(st.lists(st.tuples(name, name), min_size=1, max_size=8, unique=True))
    assert covered_cards(drawn(places, pairs, flow)[1]) == []


@pytest.mark.parametrize("x", [-400, -240, -120, 0, 60, 180, 270, 500])
@pytest.mark.parametrize("y", [0, 100, 260])
@pytest.mark.parametrize("flow", Flow)
def test_the_two_directions_of_a_loop_never_overlap(x, y, flow):
    if y == 0 and abs(x) < 260:
        x += 600
    pairs = [("a", "b", "there"), ("b", "a", "and back")]
    _, scene = drawn({"a": (0, 0), "b": (x, y)}, pairs, flow)
    there, back = wires_of(scene)
    assert sum(distance_to(there.line, point) < 4 for point in samples(back)) <= 3  # a crossing
    assert covered_cards(scene) == [] and covered_labels(scene) == []


def test_an_edge_goes_around_a_node_that_is_moved_onto_it():
    project, scene = drawn({"a": (0, 0), "b": (0, 400), "c": (500, 0)}, [("a", "b"), ("b", "a")])
    wires_of(scene)
    for at in [(0, 200), (150, 200), (-150, 200)]:
        edits.move(project, project.root, {"c": at})
        assert covered_cards(scene) == []


def test_the_labels_of_a_wide_router_stay_apart():
    places = {"a": (0, 0), **{f"b{n}": (n * 250 - 500, 170) for n in range(5)}}
    pairs = [("a", f"b{n}", f"a long label number {n}") for n in range(5)]
    assert covered_labels(drawn(places, [*pairs, ("a", "b2", "the second way")])[1]) == []
