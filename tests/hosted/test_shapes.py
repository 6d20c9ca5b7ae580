"""A recorded run has the steps of an ordinary one, and the ordinary engine goes on from each."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from studio.core.errors import StudioError
from studio.hosted.environment import Settings
from studio.protocol.requests import Options
from tests.programs.shapes import SHAPES, SINCE
from tests.runner.plain import finish
from tests.support.debugger import Debugger
from tests.support.interpreter import RUNNER_PYTHON, needs

PROGRAMS = Path(__file__).parents[1] / "programs"
WHOLE_TABLE = os.environ.get("SGSTUDIO_ORACLE") == "all"
FAILING = ("runaway_loop", "node_timeout", "write_conflict")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    for name in ("oracle.py", "shapes.py"):
        shutil.copy(PROGRAMS / name, folder)
    return folder


@pytest.fixture(scope="module")
def record(folder):
    """It runs a shape in a program, and gives the thread's id and the program's own result."""
    variables = Settings(str(folder), str(folder / ".sgstudio")).environment(os.environ)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [RUNNER_PYTHON or sys.executable, "oracle.py"]
    with subprocess.Popen(command, cwd=folder, env=variables, **pipes) as program:

        def run(shape):
            print(json.dumps(["shapes", {"shape": shape}, "async"]), file=program.stdin, flush=True)
            result = json.loads(program.stdout.readline())
            with closing(sqlite3.connect(folder / ".sgstudio" / "runs.sqlite")) as db, db:
                db.execute("UPDATE threads SET graph = 'shapes.py:make'")  # It is one factory.
                return db.execute("SELECT max(thread) FROM hosted").fetchone()[0], result

        yield run


@pytest.fixture(scope="module")
def debugger(folder):
    debugger = Debugger(f"{folder / 'shapes.py'}:make", RUNNER_PYTHON)
    yield debugger
    debugger.shut()


def outline(thread):
    def line(step):
        ran = sorted((task.path, task.status) for task in step.tasks)
        saved = step.saved
        return repr([step.path, saved.source, ran, sorted(saved.next), thread.plain(step)])

    return Counter(map(line, thread.steps.values()))


@pytest.mark.parametrize("shape", SHAPES if WHOLE_TABLE else [*SHAPES][::3])
def test_a_shape_is_stored_as_by_the_ordinary_engine_and_forks_to_its_result(
    record, debugger, shape
):
    needs(*SINCE.get(shape, ()))
    thread, result = record(shape)
    debugger.fresh(shape=shape).run({})
    finish(debugger)
    ordinary, status, values = outline(debugger.thread), debugger.status, debugger.values
    debugger.open_thread(thread)
    debugger.session.options = Options(config={"shape": shape})
    assert (debugger.status, debugger.values) == (status, values)
    assert (status == "error") == bool(result["error"])
    assert outline(debugger.thread) == ordinary
    steps = [step for step in debugger.thread.steps.values() if step.saved.next]
    if shape == "untracked_value":
        with pytest.raises(StudioError, match="“scratch” is untracked"):
            debugger.fork(steps[-1])
        return
    for step in steps if WHOLE_TABLE and shape not in FAILING else [steps[len(steps) // 2]]:
        debugger.fork(step)
        finish(debugger)
        assert (debugger.status, debugger.values) == (status, values), step.next
