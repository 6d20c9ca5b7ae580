"""A fork after the program has ended stops where it lacks what the program had in memory."""

import contextlib
import json
import shutil
import sqlite3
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
    graph.invoke({"n": 0}, {"configurable": {"shop": "tea", "till": 2}}, context=Context("ada", 3))
"""
WHOLE = {"user": "ada", "rate": 3}
CONFIG = {"shop": "tea", "till": 2}


@pytest.fixture(scope="module")
def ended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ended")
    (folder / "shop.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "studio.cli", "exec", "--", RUNNER_PYTHON or sys.executable]
    subprocess.run([*command, "shop.py"], cwd=folder, check=True)
    return folder


@pytest.fixture
def command(ended, tmp_path):
    shop = shutil.copytree(ended, tmp_path / "shop")
    thread = ("--thread", sgstudio("threads", shop / ".sgstudio", "--json").json[0]["id"])

    def command(name, *more, context=WHOLE, config=CONFIG, source=SCRIPT):
        (file := shop / "shop.py").write_text(source)
        given = ("--context", context) if context else ()
        python = ("--python", RUNNER_PYTHON) if RUNNER_PYTHON else ()
        return sgstudio(name, file, *more, *thread, *given, "--config", config, *python)

    return command


@pytest.fixture
def fork(command):
    def fork(node, context, source=SCRIPT, config=CONFIG):
        more = ("--from-node", node, "--json")
        return command("fork", *more, context=context, config=config, source=source)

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


def test_a_config_given_in_part_is_refused(fork):
    refused = fork("scale", WHOLE, config={"shop": "tea"})
    assert refused.status == 2 and "config values till, which" in refused.err, refused


def test_a_saved_case_and_a_trial_stop_too_and_no_resume_is_offered(command, tmp_path):
    file = tmp_path / "shop" / "shop.py"
    thread = sgstudio("threads", file.with_name(".sgstudio"), "--json").json[0]["id"]
    saved = sgstudio("cases", file, "--from-thread", thread, "--context", WHOLE, "--config", CONFIG)
    assert saved.status == 0, saved
    tested = sgstudio("test", file)
    assert tested.status == 1 and "remove “had_store”" in tested.out, tested
    stopped = command("fork", "--from-node", "recall")
    assert "reads the store" in stopped.err and "resume" not in stopped.out, stopped
    assert "context values user" in command("try", "recall", context=None).err
    assert "reads the store" in command("try", "recall").err


AGENT = """\
from langchain.agents import create_agent
from langchain_core.language_models import FakeListChatModel
from langgraph.checkpoint.memory import InMemorySaver


def build(checkpointer=None, name="plain"):
    return create_agent(FakeListChatModel(responses=["Hi."]), name=name, checkpointer=checkpointer)


if __name__ == "__main__":
    agent = build(InMemorySaver(), "desk")
    for thread in ("whole", "begun", "updated"):
        config = {"configurable": {"thread_id": thread}}
        if thread == "begun":
            agent.update_state(config, {"messages": "An earlier turn."}, "model")
        agent.invoke({"messages": "One."}, config)
        if thread == "updated":
            agent.update_state(config, {"messages": "A correction."}, "model")
        agent.invoke({"messages": "Two."}, config)
"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The agent's file, and the ids of its threads by name."""
    file = tmp_path_factory.mktemp("desk") / "desk.py"
    file.write_text(AGENT)
    command = [sys.executable, "-m", "studio.cli", "exec", "--record", "--", sys.executable, file]
    subprocess.run(command, cwd=file.parent, check=True)
    listed = sgstudio("threads", file.with_name(".sgstudio"), "--json").json
    return file, {each["name"].rpartition(" ")[2]: each["id"] for each in listed}


def test_an_agent_goes_on_with_its_factorys_arguments_in_place_of_the_dots(desk):
    file, threads = desk
    fork = ("--from-node", "model", "--thread", threads["whole"])
    for entry in ("build", "build()", "build(...)"):
        assert "arguments are not stored" in sgstudio("fork", f"{file}:{entry}", *fork).err
    saved = sgstudio("cases", f"{file}:build(...)", "--from-thread", threads["whole"])
    assert saved.status == 0, saved
    target = f"{file}:build(name='desk')"
    assert "1 of 1 passed" in sgstudio("test", target).out
    assert (forked := sgstudio("fork", target, *fork)).status == 0, forked


@pytest.mark.parametrize("name", ["begun", "updated"])
def test_inputs_do_not_stand_for_a_run_that_began_with_other_state(desk, name):
    file, threads = desk
    for command, option in (("cases", "--from-thread"), ("replay", "--thread")):
        refused = sgstudio(command, f"{file}:build(name='desk')", option, threads[name])
        assert refused.status == 2 and "state that was not recorded" in refused.err, refused


LATE = """\
from langgraph.graph import StateGraph

def build(rate=1):
    builder = StateGraph(dict).add_node("scale", lambda state: {"n": state["n"] * rate})
    return builder.set_entry_point("scale").compile()

def start():
    global served
    served = build(3)

if __name__ == "__main__" or __name__ == "late":
    early = build(2)
if (
    __name__ == "__main__"
):
    early.invoke({"n": 1})
    start()
    served.invoke({"n": 1})
    graph = build(4)
    graph.invoke({"n": 1})
"""


def test_a_variable_that_an_import_does_not_fill_is_no_name_for_a_graph(tmp_path):
    (file := tmp_path / "late.py").write_text(LATE)
    command = [sys.executable, "-m", "studio.cli", "exec", "--", sys.executable, file]
    subprocess.run(command, cwd=tmp_path, check=True)
    listed = sgstudio("threads", tmp_path / ".sgstudio", "--json").json
    assert [x["graph"] for x in listed] == ["late.py:build(...)"] * 2 + ["late.py:early"]
    fork = ("--from-node", "scale", "--thread", listed[0]["id"], "--json")
    assert "arguments are not stored" in sgstudio("fork", f"{file}:build", *fork).err
    assert sgstudio("fork", f"{file}:build(4)", *fork).json["values"] == {"n": 4}


COUNTING = """\
import sqlite3
from langgraph.graph import StateGraph
from langgraph.store.sqlite import SqliteStore

store = SqliteStore(sqlite3.connect(f"{__file__}.db", 9, 0, None, False))

def count(state, runtime):
    runtime.store.put(("visits",), str(seen := len(runtime.store.search(("visits",)))), {})
    return {"n": seen}

graph = StateGraph(dict).add_node(count).set_entry_point("count").compile(store=store)
if __name__ == "__main__":
    graph.invoke({"n": 0})
"""


def test_a_replay_and_a_case_name_the_store_that_has_changed_since(tmp_path):
    (file := tmp_path / "counting.py").write_text(COUNTING)
    command = [sys.executable, "-m", "studio.cli", "exec", "--record", "--"]
    subprocess.run([*command, RUNNER_PYTHON or sys.executable, file], cwd=tmp_path, check=True)
    thread = sgstudio("threads", file, "--json").json[0]["id"]
    replayed = sgstudio("replay", file, "--thread", thread)
    assert replayed.status == 1 and "reads the store as it is now" in replayed.err, replayed
    assert sgstudio("cases", file, "--from-thread", thread).status == 0
    tested = sgstudio("test", file)
    assert tested.status == 1 and "reads the store as it is now" in tested.out, tested


def visits(file):
    with contextlib.closing(sqlite3.connect(f"{file}.db")) as database:
        return database.execute("SELECT count(*) FROM store").fetchone()[0]


@pytest.mark.parametrize("origin", ["program", "database"])
def test_a_thread_from_outside_keeps_its_writes_out_of_the_graphs_database(tmp_path, origin):
    (file := tmp_path / "counting.py").write_text(COUNTING)
    if origin == "program":
        command = [sys.executable, "-m", "studio.cli", "exec", "--"]
        subprocess.run([*command, RUNNER_PYTHON or sys.executable, file], cwd=tmp_path, check=True)
    else:
        sgstudio("run", file, "--thread", "t", "--input", "{}")
        sgstudio("threads", file, "--thread", "t", "--export", exported := tmp_path / "prod.sqlite")
        assert sgstudio("copy", exported, file, "--thread", "t").status == 0
    thread = next(x["id"] for x in sgstudio("threads", file, "--json").json if x["id"] != "t")
    forked = sgstudio("fork", file, "--thread", thread, "--from-node", "count")
    assert forked.status == 0 and "keeps its own writes out" in forked.out + forked.err, forked
    turn = sgstudio("run", file, "--thread", thread, "--input", "{}", "--json")
    assert (turn.json["values"], visits(file)) == ({"n": 2}, 1)
    assert sgstudio("run", file, "--input", "{}", "--json").json["values"] == {"n": 1}
    assert visits(file) == 2


@pytest.mark.parametrize("store", ["runtime.store", "store"])
def test_a_live_case_reads_the_database_and_its_own_writes_and_leaves_none(tmp_path, store):
    (file := tmp_path / "counting.py").write_text(COUNTING.replace("runtime.store", store))
    sgstudio("run", file, "--input", "{}")
    case = {"input": {"n": 0}, "then": [{"n": 0}], "expect": [{"key": "n", "exact": 2}]}
    lines = [json.dumps({"name": name, **case}) for name in "ab"]
    file.with_suffix(".cases.jsonl").write_text("\n".join(lines))
    tested = sgstudio("test", file)
    assert (tested.status, visits(file)) == (0, 1), tested


QUEUED = """\
import queue, sqlite3, threading
from langgraph.graph import MessagesState, StateGraph
from langgraph.store.sqlite import SqliteStore

database = sqlite3.connect(f"{__file__}.db", check_same_thread=False, isolation_level=None)
store = SqliteStore(database)
store.setup()
jobs = queue.Queue()

class State(MessagesState):
    who: str
    seen: list

def work():
    while True:
        store.put(("visits",), jobs.get(), {})
        jobs.task_done()

worker = threading.Thread(target=work, daemon=True)
if EAGER:
    worker.start()

def visit(state, runtime, lock=threading.Lock()):
    with lock:
        if not worker.is_alive():
            worker.start()
    jobs.put(state["who"])
    jobs.join()
    return {"seen": [item.key for item in runtime.store.search(("visits",))]}

graph = StateGraph(State).add_node(visit).set_entry_point("visit").compile(store=store)
"""


@pytest.mark.parametrize("is_eager", [True, False])
def test_a_queue_worker_writes_for_the_case_that_gave_it_the_job(tmp_path, is_eager):
    (file := tmp_path / "queued.py").write_text(QUEUED.replace("EAGER", str(is_eager)))
    cases = [
        {"name": who, "input": {"who": who}, "expect": [{"key": "seen", "exact": [who]}]}
        for who in "abc"
    ]
    file.with_suffix(".cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    tested = sgstudio("test", file)
    assert (tested.status, visits(file)) == (0, 0), tested
