"""Work is never lost."""

import errno
import os
import shutil

import pytest
from PySide6.QtWidgets import QAbstractButton, QDialog, QFileDialog

from studio.debugger.user_folder import state_folder
from tests.support.canvas import arcs, project
from tests.support.window import Driver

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
    ui.until(lambda: arcs(ui.workspace.graph) == ["START>a", "a>END", "a>a"])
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
    (ui.folder / "graph.toml").write_text(project({"c": (0, 130)}))
    ui.click("Save mine")
    ui.until(lambda: 'to = "END"' in saved(ui))
    mine, theirs = sorted(set_aside(), key=lambda text: 'to = "END"' not in text)
    assert 'to = "END"' in mine and theirs == project({"c": (0, 130)})


def set_aside():
    return [file.read_text() for file in state_folder("replaced").glob("*/graph.toml")]


def copies():
    return list(state_folder("recovery").glob("*.json"))


def test_a_change_to_other_lines_is_merged_and_both_can_be_undone(ui, mouse):
    ui.open(ONE)
    mouse.connect("a", "END")
    theirs = ONE.replace('name = "Test"', 'name = "Pulled"')
    (ui.folder / "graph.toml").write_text(theirs)
    ui.until(lambda: ui.workspace.project.name == "Pulled")
    assert arcs(ui.workspace.graph) == ["START>a", "a>END"] and saved(ui) == theirs
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert (ui.workspace.project.name, arcs(ui.workspace.graph)) == ("Test", ["START>a"])
    ui.press("Ctrl+Y", "Ctrl+Y", "Ctrl+S")
    ui.until(lambda: not ui.workspace.document.modified)
    assert "Pulled" in saved(ui) and 'to = "END"' in saved(ui)


def test_every_unanswered_copy_outlives_edits_saves_and_quitting(ui, mouse):
    ui.open(ONE)
    for target in ("END", "a"):
        mouse.connect("a", target)
        ui.start(ui.folder)
        for key in list(ui.editor.notices._shown):
            ui.editor.notices.dismiss(key)
    mouse.connect("START", "END")
    ui.press("Ctrl+S")
    ui.until(lambda: saved(ui) != ONE and not ui.editor.saving.unsaved)
    ui.window.close()
    ui.until(ui.window.closed.is_set)
    ui.start(ui.folder)
    for left in (1, 0):
        ui.click("Restore them")
        ui.until(lambda left=left: len(ui.find_all("Restore them", QAbstractButton)) == left)
    assert sorted(arcs(ui.workspace.graph)) == ["START>END", "START>a", "a>END", "a>a"]
    ui.until(lambda: not ui.editor.saving.is_busy and len(copies()) == 1)
    ui.press("Ctrl+S")
    ui.until(lambda: not copies())


def test_a_copy_that_conflicts_with_a_newer_file_asks_first(ui, mouse):
    ui.open(ONE)
    mouse.connect("a", "END")
    newer = project({"b": (0, 130)})
    ui.finish()
    ui.open(newer)
    ui.click("Restore them")
    ui.dialog()
    ui.press("Return")
    assert not ui.workspace.document.modified and len(copies()) == 1
    ui.click("Restore them")
    ui.click("Use the old edits", ui.dialog())
    ui.until(lambda: arcs(ui.workspace.graph) == ["START>a", "a>END"])
    assert set_aside() == [newer] and saved(ui) == newer


def test_a_second_window_leaves_the_first_ones_edits_alone(ui, mouse):
    ui.open(ONE)
    mouse.connect("a", "END")
    (copy,) = ui.until(copies)
    second = Driver(ui.loop, ui.folder)
    assert second.start(ui.folder).notices.texts == []
    assert second.run(second.editor.saving.save())
    second.run(second.window.quit())
    second.finish()
    assert copies() == [copy]


@pytest.mark.parametrize("fate", ["renamed", "deleted"])
def test_a_project_whose_folder_has_gone_is_saved_in_another(ui, mouse, fate):
    old, new = ui.folder / "old", ui.folder / "new"
    old.mkdir()
    (old / "graph.toml").write_text(ONE)
    ui.start(old)
    mouse.connect("a", "END")
    if fate == "renamed":
        old.rename(new)
    else:
        shutil.rmtree(old)
        new.mkdir()
    ui.click("Save as…")
    dialog = ui.dialog()
    assert isinstance(dialog, QFileDialog)
    dialog.setDirectory(str(new))
    dialog.accept()
    ui.until(lambda: ui.workspace.document.target.folder == new)
    assert arcs(ui.workspace.graph) == ["START>a", "a>END"]
    assert not old.exists() and not copies() and not ui.workspace.document.modified


def test_a_file_that_cannot_be_read_is_explained_on_the_welcome_screen(ui):
    assert ui.open("format = 99\n") is None
    assert "graph.toml" in ui.window.page.notices.texts[0]
    assert not ui.window.findChildren(QDialog)
