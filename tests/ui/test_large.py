"""Large projects, and work that takes a while."""

import os
import threading

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QImage

from studio.documents.opening import open_document
from studio.model import edits
from studio.ui.canvas.drawing.geometry import Box, Grid
from studio.ui.export.picture import picture_of
from studio.ui.inspector.key_card import KeyCard
from tests.support.canvas import project

SMALL = project({"a": (0, 130)}, [("START", "a")])


def fan(count):
    names = [f"n{n}" for n in range(count)]
    arcs = [arc for name in names for arc in (("START", name), (name, "END"))]
    return project({name: (n * 260, 260) for n, name in enumerate(names)}, arcs)


@pytest.fixture
def slow_disk(ui, monkeypatch):
    """Another project is being opened, and is not read until the result is set."""
    ui.open(SMALL)
    (ui.folder / "other").mkdir()
    (ui.folder / "other" / "graph.toml").write_text(fan(2))
    arrived = threading.Event()
    monkeypatch.setattr(
        "studio.ui.app.window.open_document",
        lambda *given: arrived.wait(30) and open_document(*given),
    )
    ui.editor.spawn(ui.window.open(ui.folder / "other"))
    ui.until(lambda: ui.editor.notices.texts == ["Opening…"])
    yield arrived
    arrived.set()


def test_opening_can_be_cancelled(ui, slow_disk):
    ui.click("Cancel")
    slow_disk.set()
    ui.settle()
    assert ui.workspace.graph.node("a") and not ui.editor.notices.texts


def test_an_edit_made_while_another_project_is_read_is_not_lost(ui, slow_disk):
    workspace = ui.workspace
    edits.rename_node(workspace.project, workspace.graph, workspace.graph.node("a"), "kept")
    slow_disk.set()
    ui.click("Save", ui.dialog())
    ui.until(lambda: ui.workspace.graph.node("n1"))
    assert "kept" in (ui.folder / "graph.toml").read_text()


def test_a_cancelled_layout_leaves_no_process_and_no_edit(ui):
    def layouts():
        ours = (
            p for p in psutil.process_iter(["ppid", "cmdline"]) if p.info["ppid"] == os.getpid()
        )
        return [p for p in ours if "studio.documents.layout" in (p.info["cmdline"] or ())]

    ui.open(fan(3000))
    ui.press("Ctrl+L")
    (child,) = ui.until(layouts)
    child.suspend()
    ui.click("Cancel")
    ui.until(lambda: not child.is_running())
    assert not ui.workspace.project.done


def test_every_edge_of_a_crowded_node_is_drawn(ui):
    ui.open(fan(200))
    canvas, workspace = ui.editor.canvas, ui.workspace
    canvas.scene.route(None)
    for wire in canvas.scene.wiring.wires.boxes:
        assert wire.source.box.holds(wire.line[0]) and wire.target.box.holds(wire.line[-1])
    data = picture_of(workspace.project, workspace.kinds, workspace.graph, "png")
    assert QImage.fromData(data).width() == 30_000


def test_many_keys_all_get_their_cards_and_a_new_one_opens_at_once(ui):
    keys = "".join(f'\nk{n} = {{ type = "int" }}' for n in range(70))
    ui.open(SMALL.replace("[state]", f"[state]{keys}"))
    ui.editor.commands.run("add-key")
    assert ui.focused().accessibleName() == "Key name"
    ui.until(lambda: len(ui.editor.keys.findChildren(KeyCard)) == 73)
    ui.settle()
    cards = sorted(ui.editor.keys.findChildren(KeyCard), key=KeyCard.y)
    assert [card.key.name for card in cards] == list(ui.workspace.graph.state)


def test_a_project_is_compiled_once_until_its_meaning_changes(ui):
    workspace = ui.open(SMALL).workspace
    document, graph = workspace.document, workspace.graph
    ui.run(ui.editor.compile_ahead())
    first = document.module()
    edits.move(workspace.project, graph, {"a": (50, 50)})
    assert document.module() is first
    edits.rename_node(workspace.project, graph, graph.node("a"), "second")
    assert '"second"' in document.program().source


coordinates = st.integers(-40, 40).map(lambda n: n**3 / 2)
boxes = st.builds(
    Box.through, st.lists(st.tuples(coordinates, coordinates), min_size=2, max_size=2)
)


@given(st.lists(st.tuples(st.integers(0, 9), st.none() | boxes)), boxes)
def test_a_grid_finds_exactly_what_meets_a_box(moves, area):
    grid, placed = Grid(), {}
    for item, box in moves:
        placed[item] = box
        grid.put(item, box) if box else grid.drop(item)
    assert set(grid.meeting(area)) == {i for i, box in placed.items() if box and box.meets(area)}


def test_a_paste_that_could_not_be_saved_is_refused(ui, monkeypatch):
    monkeypatch.setattr("studio.documents.drawn.MAX_NODES", 5)
    ui.open(fan(3))
    ui.press("Ctrl+A", "Ctrl+D")
    assert len(ui.workspace.graph.nodes) == 3 and "at most 5 nodes" in ui.editor.notices.texts[0]
