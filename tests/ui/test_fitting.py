"""The graph gets the room that there is, in either direction, and its names can be read."""

from itertools import pairwise

import pytest

from studio.model.cards import Flow
from studio.ui.canvas.drawing.card_art import fitted_name, name_size
from tests.support.canvas import Pointer, arcs, project

NAMES = [f"worker_{index}" for index in range(19)]
CHAIN = list(pairwise(["START", *NAMES[:12], "END"]))
FAN = [arc for name in NAMES for arc in (("START", name), (name, "END"))]
ACROSS = project({"a": (210, 0), "b": (490, 0)}, pairwise(["START", "a", "b", "END"])).replace(
    "[0, 520]", "[700, 0]"
)


def unplaced(edges):
    names = {name: (0, 0) for _, name in edges if name != "END"}
    return project(names, edges).partition("[layout]")[0]


@pytest.mark.parametrize("edges", [CHAIN, FAN], ids=["chain", "fan"])
def test_a_long_or_wide_graph_opens_whole_and_legible(ui, edges):
    canvas = ui.open(unplaced(edges)).canvas
    assert canvas.shows_all and canvas.zoom > 0.55
    ui.editor.commands.run("show.trace")
    ui.settle()
    size, lines = fitted_name("worker_11", 220, name_size(canvas.zoom))
    assert canvas.shows_all and size * canvas.zoom >= 11 and lines == ("worker_11",)


def test_stored_positions_stay_and_the_view_begins_at_start_if_all_would_be_too_small(ui):
    places = {name: (0, 300 * index + 200) for index, name in enumerate(NAMES[:12])}
    canvas = ui.open(project(places, CHAIN).replace("[0, 520]", "[0, 4000]")).canvas
    assert places.items() <= ui.workspace.graph.positions.items()
    assert canvas.zoom > 0.3 and canvas.area().holds((0, 0)) and not canvas.shows_all
    ui.editor.commands.run("fit")
    assert canvas.shows_all


def test_the_direction_is_chosen_by_a_command_and_undone_with_it(ui):
    canvas = ui.open(ACROSS).canvas
    assert canvas.scene.flow is Flow.ACROSS
    ui.editor.commands.run("layout-down")
    ui.until(lambda: canvas.scene.flow is Flow.DOWN)
    assert {x for x, _ in ui.workspace.graph.positions.values()} == {0}
    ui.editor.commands.run("undo")
    assert canvas.scene.flow is Flow.ACROSS


def test_a_note_goes_above_a_graph_that_is_laid_out_across(ui):
    canvas = ui.open(ACROSS).canvas
    ui.editor.commands.run("note")
    ui.press("Escape")
    ui.editor.commands.run("layout-across")
    (note,) = canvas.scene.notes
    cards = canvas.scene.cards.values()
    ui.until(lambda: canvas.scene.notes[note].bottom < min(card.box.top for card in cards) - 50)
    assert canvas.scene.notes[note].left <= canvas.scene.cards["START"].box.left


def test_the_plus_at_a_nodes_right_adds_the_next_in_its_row(ui):
    canvas, pointer = ui.open(ACROSS).canvas, Pointer(ui)
    assert pointer.handle("b") == (600, 0)
    pointer.click(pointer.handle("b"))
    ui.type("python\n")
    (new,), at = pointer.selected(), ui.workspace.graph.positions
    assert {f"b>{new}", f"{new}>END"} < set(arcs(ui.workspace.graph))
    assert at["b"][0] + 250 < at[new][0] < at["END"][0] - 200
    assert {y for _, y in at.values()} == {0} and canvas.scene.flow is Flow.ACROSS


def test_the_bottom_panels_take_room_only_once_they_are_asked_for(ui):
    editor = ui.open(ACROSS)
    tall = editor.canvas.height()
    assert editor.bottom.height() < 50
    editor = ui.start(ui.folder)  # Folded sizes are not the ones that are remembered.
    editor.commands.run("show.timeline")
    ui.settle()
    assert editor.bottom.height() > 150 and editor.canvas.height() < tall - 100
