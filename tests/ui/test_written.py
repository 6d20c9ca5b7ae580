"""Hand-written Python on the canvas."""

import pytest
from PySide6.QtWidgets import QLabel

from studio.ui.kit.code.editor import CodeEditor
from tests.support.canvas import arcs

PROGRAM = """\
from typing import TypedDict

from langgraph.graph import END, START, StateGraph


class State(TypedDict):
    count: int


def first(state: State):
    return {"count": 1}  # a comment that stays


def second(state: State):
    return {"count": 2}


def choose(state: State):
    return state["where"].lower()


builder = StateGraph(State)
builder.add_node("first", first)
builder.add_node("second", second)
builder.add_edge(START, "first")
builder.add_edge("first", "second")
graph = builder.compile()
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "agent.py").write_text(PROGRAM)
    return tmp_path / "agent.py"


def test_an_edge_is_drawn_reviewed_and_saved(ui, mouse, file):
    ui.start(file)
    mouse.connect("second", "END")
    ui.press("Ctrl+Shift+S")
    dialog = ui.dialog()
    assert '+builder.add_edge("second", END)' in ui.find("Difference", within=dialog).text()
    ui.click("Save", dialog)
    ui.until(
        lambda: (
            file.read_text().replace('builder.add_edge("second", END)\n', "")
            == PROGRAM
            != file.read_text()
        )
    )


def test_broken_code_is_kept_as_a_draft_until_it_is_put_right(ui, mouse, file):
    ui.start(file)
    mouse.click("second")
    ui.fill("Code", "def second(state):\nreturn {")
    mouse.click("first")
    mouse.click("second")
    field = ui.find("Code")
    assert field.text().endswith("return {") and not ui.workspace.document.modified
    ui.window.close()
    ui.click("Cancel", ui.dialog())
    ui.activate(ui.window)
    field.setFocus()
    ui.press("Ctrl+End")
    ui.type("}")
    ui.until(lambda: "    return {}\n" in ui.workspace.document.python())
    assert field.hasFocus() and field.text().endswith("return {}")


def test_a_library_node_is_filled_in_before_it_becomes_code(ui, mouse, file):
    ui.start(file)
    mouse.click("second")
    mouse.click(mouse.in_palette("Chat model"))
    dialog = ui.dialog()
    ui.fill("Instructions", "Answer in rhyme.", dialog)
    ui.click("Add", dialog)
    assert "second>chat model" in arcs(ui.workspace.graph)
    assert "Answer in rhyme." in ui.workspace.document.python()


def test_a_route_is_drawn_and_labelled(ui, mouse, file):
    ui.start(file)
    mouse.connect("second", "first", route=True)
    mouse.connect("second", "END")
    ui.fill("Label", "enough\n")
    assert "second>END:enough" in arcs(ui.workspace.graph)
    assert '"enough": END' in ui.workspace.document.python()


def test_one_of_several_graphs_is_chosen(ui, file):
    file.write_text(
        PROGRAM + "other = StateGraph(State)\nother.add_node(second)\nsmall = other.compile()\n"
    )
    ui.start()
    ui.window.page.spawn(ui.window.open(file))
    ui.dialog()
    ui.press("Down", "Return")
    assert [node.name for node in ui.until(lambda: ui.editor).workspace.graph.nodes] == ["second"]


def test_an_outside_edit_appears_and_unknown_targets_are_marked(ui, file):
    canvas = ui.start(file).canvas
    file.write_text(
        PROGRAM.replace("graph = ", 'builder.add_conditional_edges("second", choose)\ngraph = ')
    )
    ui.until(lambda: canvas.artist.look(canvas.scene.cards["second"]).unknown_targets)


def test_a_locked_part_says_why_and_stays(ui, mouse, file):
    loop = 'if input():\n    builder.add_node("x", first)\ngraph = '
    file.write_text(PROGRAM.replace("graph = ", loop))
    ui.start(file)
    mouse.click("x")
    reason = ui.workspace.graph.node("x").locked
    ui.until(lambda: reason in [label.text() for label in ui.editor.inspector.findChildren(QLabel)])
    ui.press("Del")
    assert ui.workspace.graph.node("x") and ui.editor.notices.texts == [reason]


def test_code_that_does_not_parse_yet_outlives_a_crash(ui, mouse, file):
    broken = "def first(state):\n    return {'draft': ("
    ui.start(file)
    mouse.click("first")
    ui.find("Code", CodeEditor).setPlainText(broken)
    ui.press("Ctrl+S")
    ui.until(lambda: ui.workspace.drafts.texts and not ui.editor.saving.is_busy)
    assert ui.editor.saving.unsaved and ui.editor.commands["undo"].isEnabled()
    ui.start(file)
    ui.click("Restore them")
    assert ui.find("Code", CodeEditor).text() == broken and file.read_text() == PROGRAM
    ui.window.close()
    ui.click("Close", ui.dialog())
    ui.until(ui.window.closed.is_set)
    assert ui.start(file).notices.texts == []


def test_only_kinds_that_a_program_can_take_are_offered(ui, file):
    offered = {entry.title for entry in ui.start(file).node_palette.entries}
    assert offered & {"Chat model", "Loop", "Subgraph"} == {"Chat model"}
