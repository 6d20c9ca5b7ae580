import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.programs.shapes import SINCE
from tests.support.debugger import Debugger, write_program
from tests.support.interpreter import RUNNER_PYTHON, needs

PROGRAMS = Path(__file__).parent.parent / "programs"


@pytest.fixture(autouse=True)
def shape_exists(request):
    if "shape" in request.fixturenames:
        needs(*SINCE.get(request.getfixturevalue("shape"), ()))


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


@pytest.fixture(scope="module")
def plain():
    """What LangGraph itself does with a program's graph, in the runner's own interpreter."""
    command = [RUNNER_PYTHON or sys.executable, PROGRAMS / "oracle.py"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as oracle:

        def run(program, durability="sync", **config):
            print(json.dumps([program, config, durability]), file=oracle.stdin, flush=True)
            found = json.loads(oracle.stdout.readline())
            return found | {"ran": Counter(found["ran"])}

        yield run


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
