"""A fork after the program has ended stops where it lacks what the program had in memory."""

import shutil
import subprocess
import sys

import pytest

from tests.support.cli import sgstudio
from tests.support.interpreter import RUNNER_PYTHON

SCRIPT = """\
from dataclasses import dataclass
from typing import TypedDict

from langgraph.graph import StateGraph
from langgraph.store.memory import InMemoryStore

memory = InMemoryStore()


@dataclass
class Context:
    user: str
    rate: int = 1
    note: str | None = None


class State(TypedDict):
    n: int


def recall(state, runtime):
    try:
        found = runtime.store.get(("prices",), "tea")
    except Exception:
        found = None
    return {"n": found.value["cents"] if found else 0}


def scale(state, runtime):
    runtime.store.put(("log",), "last", {"n": state["n"]})
    return {"n": state["n"] * runtime.context.rate}


builder = StateGraph(State, Context).add_sequence([recall, scale]).set_entry_point("recall")
graph = builder.compile(store=memory)

if __name__ == "__main__":
    memory.put(("prices",), "tea", {"cents": 5})
    graph.invoke({"n": 0}, context=Context("ada", 3))
"""
WHOLE = {"user": "ada", "rate": 3}


@pytest.fixture(scope="module")
def ended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ended")
    (folder / "shop.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "studio.cli", "exec", "--", RUNNER_PYTHON or sys.executable]
    subprocess.run([*command, "shop.py"], cwd=folder, check=True)
    return folder


@pytest.fixture
def fork(ended, tmp_path):
    shop = shutil.copytree(ended, tmp_path / "shop")
    thread = ("--thread", sgstudio("threads", shop / ".sgstudio", "--json").json[0]["id"])

    def fork(node, context, source=SCRIPT):
        (file := shop / "shop.py").write_text(source)
        given = ("--context", context, "--json")
        python = ("--python", RUNNER_PYTHON) if RUNNER_PYTHON else ()
        return sgstudio("fork", file, *thread, "--from-node", node, *given, *python)

    return fork


@pytest.mark.parametrize(
    "source",
    [SCRIPT, SCRIPT.replace("runtime.store", "memory"), SCRIPT.replace("store=memory", "")],
    ids=["own", "by its name", "the debugger's"],
)
def test_a_fork_stops_where_it_reads_the_store(fork, source):
    stopped = fork("recall", WHOLE, source)
    assert stopped.status == 1, stopped
    assert "what the program had in its store" in stopped.json["error"]["message"]
    assert stopped.json["values"] == {"n": 0} and stopped.json["next"] == ["recall"]


def test_a_context_given_in_part_is_refused_and_a_whole_one_goes_on(fork):
    refused = fork("scale", {"user": "ada"})
    assert refused.status == 2 and "context values rate, which" in refused.err, refused
    # The note had its default, and a write to the store needs nothing that was in it.
    assert fork("scale", WHOLE).json["values"] == {"n": 15}
