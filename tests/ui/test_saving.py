"""Work is never lost."""

import errno
import os

from PySide6.QtWidgets import QDialog

from tests.support.canvas import arcs, project

ONE = project({"a": (0, 130)}, [("START", "a")])


def saved(ui):
    return (ui.folder / "graph.toml").read_text(encoding="utf-8")


def test_closing_asks_and_each_answer_is_obeyed(ui, mouse):
    ui.open(ONE)
    mouse.connect("a", "END")
    ui.window.close()
    ui.click("Cancel", ui.dialog())
    assert ui.window.isVisible()
    ui.window.close()
    ui.click("Don’t save", ui.dialog())
    ui.until(ui.window.closed.is_set)
    ui.start(ui.folder)
    assert saved(ui) == ONE and ui.editor.notices.texts == []
    mouse.connect("a", "END")
    ui.press("Ctrl+W")
    ui.click("Save", ui.dialog())
    ui.until(lambda: ui.editor is None)
    ui.click("Test")
    assert arcs(ui.until(lambda: ui.editor).workspace.graph) == ["START>a", "a>END"]


def test_a_full_disk_leaves_the_file_and_the_edits(ui, mouse, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    ui.open(ONE)
    mouse.connect("a", "END")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        ui.window.close()
        ui.click("Save", ui.dialog())
        ui.until(lambda: any("No space left" in text for text in ui.editor.notices.texts))
    assert ui.window.isVisible() and saved(ui) == ONE
    ui.activate(ui.window)
    ui.press("Ctrl+S")
    ui.until(lambda: saved(ui) != ONE)


def test_unsaved_edits_are_offered_back(ui, mouse):
    ui.open(ONE)
    mouse.connect("a", "END")
    ui.start(ui.folder)
    assert arcs(ui.workspace.graph) == ["START>a"]
    mouse.connect("a", "a")
    ui.until(lambda: not ui.editor.saving.is_busy)
    ui.click("Restore them")
    ui.until(lambda: arcs(ui.workspace.graph) == ["START>a", "a>END"])
    assert saved(ui) == ONE


def test_a_change_on_disk_is_loaded_and_a_broken_one_keeps_the_picture(ui):
    ui.open(ONE)
    (ui.folder / "graph.toml").write_text(project({"b": (0, 130)}))
    ui.until(lambda: "b" in ui.editor.canvas.scene.cards)
    (ui.folder / "graph.toml").write_text("format = ")
    ui.until(lambda: ui.editor.notices.texts)
    assert "b" in ui.editor.canvas.scene.cards
    (ui.folder / "graph.toml").write_text(ONE)
    ui.until(lambda: "a" in ui.editor.canvas.scene.cards and not ui.editor.notices.texts)


def test_a_change_on_disk_under_unsaved_edits_is_a_choice(ui, mouse):
    ui.open(ONE)
    mouse.connect("a", "END")
    theirs = project({"b": (0, 130)})
    (ui.folder / "graph.toml").write_text(theirs)
    ui.press("Ctrl+S")
    ui.click("Load theirs")
    assert ui.workspace.graph.node("b") and saved(ui) == theirs
    ui.press("Ctrl+Z")
    (ui.folder / "graph.toml").write_text(theirs + "# again\n")
    ui.click("Save mine")
    ui.until(lambda: 'to = "END"' in saved(ui))


def test_a_file_that_cannot_be_read_is_explained_on_the_welcome_screen(ui):
    assert ui.open("format = 99\n") is None
    assert "graph.toml" in ui.window.page.notices.texts[0]
    assert not ui.window.findChildren(QDialog)
