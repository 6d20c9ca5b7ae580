"""The window takes up the first release's settings, layout file and recovery copies."""

import hashlib
import json
import shutil

import pytest
from platformdirs import user_config_path, user_state_path

from studio.model.records import Note
from studio.ui.kit.preferences import recall
from studio.ui.run.consent import is_trusted
from studio.ui.workspace import recent
from studio.ui.workspace.project_settings import setting_key
from tests.ui.conftest import loop, no_spare_runner, ui, usual_garbage_collection

__all__ = ["loop", "no_spare_runner", "ui", "usual_garbage_collection"]

ORIGIN = "/tmp/fixture"
ENTRIES = {"desk/graph.toml": "", "written/agent.py": "graph"}


def keys_of(file, entry):
    """The names under which the first release kept a project's settings and its recovery copy."""
    return [hashlib.sha256(text.encode()).hexdigest()[:24] for text in (file, ascii((file, entry)))]


@pytest.fixture(autouse=True)
def user_folders(release):
    """Install the user's files as they would be if the projects had always been in `release`."""
    config = user_config_path("stategraph-studio", appauthor=False)
    state = user_state_path("stategraph-studio", appauthor=False)
    shutil.copytree(release / "user/config", config, dirs_exist_ok=True)
    shutil.copytree(release / "user/state", state, dirs_exist_ok=True)
    settings = (config / "window.ini").read_text("utf-8")
    for name, entry in ENTRIES.items():
        old, new = f"{ORIGIN}/{name}", release / name
        settings = settings.replace(old, new.as_posix())
        for before, after in zip(keys_of(old, entry), keys_of(str(new), entry), strict=True):
            settings = settings.replace(before, after)
            for file in list(state.glob(f"*/{before}.json")):
                text = file.read_text("utf-8").replace(json.dumps(old), json.dumps(str(new)))
                file.rename(file.with_stem(after)).write_text(text, "utf-8")
    (config / "window.ini").write_text(settings, "utf-8")


def test_preferences_are_taken_up(ui, release):
    assert [(entry.title, entry.entry) for entry in recent.listed()] == [
        ("Order desk", ""),
        ("agent.py:graph", "graph"),
    ]
    editor = ui.start(release / "desk")
    target = ui.workspace.document.target
    assert is_trusted(target)
    assert recall(setting_key(target, "package"), "") == f"{ORIGIN}/package"
    assert recent.projects_folder().as_posix() == ORIGIN
    assert editor.debugger.session.options.record is False
    ticked = {"theme.dark": True, "language.en": True, "minimap": False, "run.follow": False}
    editor.commands.refresh()
    assert {name: editor.commands[name].isChecked() for name in ticked} == ticked
    assert recall("ide-port", 0) == 5700
    assert recall("server", "") == "http://127.0.0.1:2024"
    assert recall("database", "") == f"{ORIGIN}/production.sqlite"


def test_the_arrangement_of_the_panels_is_read(ui):
    assert [recall(f"{side}-hidden", False) for side in ("left", "right", "bottom")] == [
        False,
        False,
        True,
    ]
    editor = ui.open("format = 1\n")
    assert editor.left.width() == 240


def test_a_program_opens_with_its_layout_breakpoints_and_interpreter(ui, release):
    session = ui.start(release / "written/agent.py").debugger.session
    assert session.runners.python == f"{ORIGIN}/venv/bin/python"
    assert [(x.kind, x.path, x.condition, x.key, x.enabled) for x in session.breakpoints] == [
        ("before", ("desk", "stamp"), "", "", True),
        ("after", ("agent",), "len(state['messages']) > 2", "", True),
        ("condition", (), "state.get('verdict') == '是'", "", True),
        ("change", (), "", "parcel", False),
        ("error", (), "", "", True),
    ]
    project = ui.workspace.project
    assert dict(project.root.positions) == {
        "START": (0, 0),
        "prepare": (40.5, 120),
        "agent": (0, 240),
        "tools": (40.5, 360),
        "desk": (0, 480),
        "END": (40.5, 600),
    }
    assert project.graphs["desk"].positions["approve"] == (40.5, 120)
    assert [(note.text, note.box, note.group) for note in project.root.all(Note)] == [
        ("Ask first 先问", (-400, 20, 240, 80), False),
        ("The model", (-200, 180, 500, 260), True),
    ]


def test_unsaved_edits_of_a_drawn_project_are_restored(ui, release):
    file = release / "desk/graph.toml"
    saved = file.read_bytes()
    ui.start(file)
    ui.click("Restore them")
    ui.until(lambda: ui.workspace.document.modified)
    assert file.read_bytes() == saved
    ui.workspace.document.save()
    assert file.read_bytes() == saved.replace(b"refund = [40.5, 600]", b"refund = [300, 610]")


def test_unsaved_edits_and_unfinished_code_of_a_program_are_restored(ui, release):
    file = release / "written/agent.py"
    saved = file.read_bytes()
    ui.start(file)
    ui.click("Restore them")
    ui.until(lambda: ui.workspace.document.modified)
    assert list(ui.workspace.drafts.texts.values()) == [
        "def agent(state):\n    return {'messages': ("
    ]
    ui.workspace.document.save()
    assert file.read_bytes() == saved.replace(b"a price.", "a fair price 价.".encode())
