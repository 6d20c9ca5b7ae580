"""The data folder, or the project's, goes away under an open session."""

import shutil

import pytest

from studio.core.errors import StudioError
from studio.debugger.threads.history import History
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger, write_program

PROGRAM = """
    from langgraph.config import get_store

    def remember(state):
        known = len(get_store().search(("runs",)))
        get_store().put(("runs",), str(known), {})
        return {"log": [known], "value": "x" * 5000}

    graph = chain("a", "b", remember).compile()
"""


@pytest.fixture
def debugger(tmp_path):
    (tmp_path / "project").mkdir()
    debugger = Debugger(write_program(tmp_path / "project", PROGRAM))
    yield debugger
    debugger.close()
    debugger.loop.close()


def kept(debugger):
    """The open thread's log, as another program reads it."""
    result = sgstudio("state", debugger.target.file, "--thread", debugger.thread.id, "--json")
    assert result.json["values"] == debugger.values
    return debugger.values["log"]


def test_runs_are_kept_after_the_data_folder_is_deleted(debugger):
    def clean():
        shutil.rmtree(debugger.target.data_folder)

    debugger.run({"log": ["first"]})
    clean()
    debugger.run({"log": ["same thread"]})
    assert kept(debugger) == ["first", "a", "b", 0, "same thread", "a", "b", 0]

    clean()
    debugger.fresh().run({"log": ["new thread"]})
    assert kept(debugger) == ["new thread", "a", "b", 0]

    debugger.fresh().run({"log": ["paused"]}, "pause")
    debugger.go("step")
    clean()
    debugger.go()
    assert kept(debugger) == ["paused", "a", "b", 0]
    assert (debugger.target.data_folder / ".gitignore").exists()
    other = History(debugger.target)
    assert other.threads()[0].status == "done"
    other.close()


def test_a_run_does_not_make_a_renamed_project_again(debugger, tmp_path):
    debugger.run({})
    old = debugger.target.folder
    old.rename(tmp_path / "renamed")
    for command in (lambda: debugger.run({}), debugger.load):
        with pytest.raises(StudioError, match="renamed or deleted"):
            command()
    assert debugger.values["log"] == ["a", "b", 0] and not old.exists()
    (tmp_path / "renamed").rename(old)
    debugger.run({})
    assert kept(debugger) == ["a", "b", 0, "a", "b", 1]
