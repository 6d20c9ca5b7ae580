import os
import shutil
from pathlib import Path

import pytest

from tests.support.debugger import Debugger, write_program

PROGRAMS = Path(__file__).parent.parent / "programs"
# Set by CI to try the runner on another interpreter and LangGraph release.
RUNNER_PYTHON = os.environ.get("SGSTUDIO_TEST_PYTHON")


def shared_debugger(tmp_path_factory, name):
    file = shutil.copy(PROGRAMS / name, tmp_path_factory.mktemp("program"))
    debugger = Debugger(f"{file}:make", RUNNER_PYTHON)
    yield debugger
    debugger.shut()


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    yield from shared_debugger(tmp_path_factory, "shapes.py")


@pytest.fixture(scope="module")
def random_graphs(tmp_path_factory):
    yield from shared_debugger(tmp_path_factory, "random_graphs.py")


@pytest.fixture
def debug(tmp_path):
    """Write `agent.py` if a body is given, and open it."""
    opened = []

    def open_program(body=None, entry="graph"):
        if body:
            write_program(tmp_path, body)
        opened.append(Debugger(f"{tmp_path / 'agent.py'}:{entry}", RUNNER_PYTHON))
        return opened[-1]

    yield open_program
    for debugger in opened:
        debugger.shut()
