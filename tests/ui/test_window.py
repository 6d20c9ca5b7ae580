"""The welcome screen, appearance, pictures and starting up."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit, QMenu

from studio.documents.starters import examples
from studio.model.kinds import load_kinds
from studio.ui.app import launch
from studio.ui.kit.theme import color, theme
from studio.ui.kit.theme.icons import has_glyph
from tests.support.canvas import project

ODD = project({"<b>a & b": (0, 130)}, [("START", "<b>a & b")])


def test_an_example_opens_as_a_copy_and_is_then_recent(ui):
    ui.start()
    ui.click("Order desk")
    folder = ui.until(lambda: ui.editor).workspace.document.target.folder
    assert folder not in [example.folder for example in examples()]
    ui.start()
    assert len(ui.find_all("Order desk")) == 2


def test_a_new_project_is_made_or_the_reason_is_given(ui):
    (ui.folder / "file").touch()
    ui.start()
    ui.click("New project…")
    dialog = ui.dialog()
    ui.fill("Name", "Help: desk/2", dialog)
    ui.fill("Location", f"{ui.folder / 'file'}\n", dialog)
    assert dialog.isVisible()
    ui.fill("Location", f"{ui.folder}\n", dialog)
    assert ui.until(lambda: ui.editor).workspace.project.name == "Help: desk/2"
    assert (ui.folder / "help-desk-2" / "graph.toml").is_file()


def test_the_theme_and_the_panels_are_remembered(ui):
    ui.open(ODD)
    ui.editor.commands.run("theme.light")
    ui.press("Ctrl+B", "Ctrl+J")
    theme.apply("dark")
    ui.start(ui.folder)
    assert not theme.dark and ui.editor.left.isHidden()
    assert ui.editor.bottom.isHidden() and ui.editor.bottom.current == "timeline"
    corner = ui.editor.canvas.grab().toImage()
    assert color("canvas") in (corner.pixelColor(1, 1), corner.pixelColor(2, 2))


@pytest.mark.parametrize("suffix", ["png", "svg", "mermaid"])
def test_the_graph_is_exported_as_a_picture(ui, suffix):
    ui.open(ODD)
    ui.editor.commands.run(f"export-{suffix}")
    dialog = ui.dialog()
    dialog.findChild(QLineEdit).setFocus()
    ui.press("Return")
    (file,) = ui.until(lambda: list(ui.folder.glob("test.*")))
    if suffix == "png":
        assert QImage(file).height() > 1000
    elif suffix == "svg":
        assert "<b>a & b" in [text.strip() for text in ElementTree.parse(file).getroot().itertext()]
    else:
        assert file.read_text().startswith("flowchart")


def test_a_picture_needs_no_display(tmp_path):
    (tmp_path / "graph.toml").write_text(ODD)
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    arguments = ["graph", tmp_path, "--format", "png", "-o", tmp_path / "a.png"]
    start = [sys.executable, "-c", "from studio.cli import main; main()"]
    subprocess.run([*start, *arguments], env=env, check=True)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings all that it needs")
def test_a_missing_library_or_display_is_named(monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr(launch, "_loads", lambda name: "cursor" not in name)
    assert launch.main(None) == 2 and "apt install libxcb-cursor0" in capsys.readouterr().err
    monkeypatch.setattr(launch, "_loads", lambda name: True)
    assert launch.main(None) == 2 and "no display" in capsys.readouterr().err


def test_every_kind_has_its_icon(qapp):
    kinds = load_kinds()
    tables = (kinds.nodes, kinds.routers, *kinds.resources.values())
    assert [k.icon for table in tables for k in table.values() if not has_glyph(k.icon)] == []


def test_every_menu_fits_a_small_screen(ui):
    ui.open(ODD)
    ui.settle()
    for menu in ui.window.menuBar().findChildren(QMenu):
        assert sum(menu.actionGeometry(action).height() for action in menu.actions()) < 680
