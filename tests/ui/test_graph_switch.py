"""Switching between the graphs of a folder."""

from PySide6.QtWidgets import QComboBox

from studio.model import edits
from tests.support.debugger import write_program


def test_the_top_bar_switches_graphs_and_keeps_unsaved_edits_safe(ui):
    for name in ("listed", "other"):
        wiring = f"builder = StateGraph(State)\nbuilder.add_node('{name}', logs('x'))\n"
        write_program(ui.folder, f"{wiring}graph = builder.compile()", f"{name}.py")
    (ui.folder / "langgraph.json").write_text('{"graphs": {"main": "./listed.py:graph"}}')
    first = ui.start(ui.folder)
    switch = ui.find("Open graph", QComboBox)
    assert [switch.itemText(index) for index in range(switch.count())] == ["main", "other.py:graph"]

    project = ui.workspace.project
    with project.edit("Rename"):
        edits.rename_node(project, project.root, project.root.node("listed"), "renamed")
    switch.setFocus()
    ui.press("Down")
    ui.dialog()
    ui.press("Escape")
    assert ui.editor is first and switch.currentText() == "main"

    ui.activate(ui.window)
    switch.setFocus()
    ui.press("Down")
    ui.click("Save", ui.dialog())
    ui.until(lambda: ui.editor is not first)
    assert "renamed" in (ui.folder / "listed.py").read_text()
    assert ui.workspace.graph.node("other")
    switch = ui.find("Open graph", QComboBox)
    assert (switch.count(), switch.currentText()) == (2, "other.py:graph")
