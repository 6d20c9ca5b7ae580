"""A folder or a file with several graphs: which one is meant, and whose threads are whose."""

import contextlib
import json
import os
import shlex
import sqlite3
import sys

import pytest

from studio.debugger import breakpoints
from studio.debugger.threads.history import History
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.protocol.requests import Breakpoint
from tests.support.cli import sgstudio
from tests.support.debugger import write_program
from tests.support.graphs import kinds

TWO = """
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import FakeListChatModel

agent = create_agent(FakeListChatModel(responses=["hello"]))
builder = StateGraph(MessagesState).add_node("model", logs("a")).add_node("tools", logs("b"))
graph = builder.add_edge(START, "model").add_edge("model", "tools").compile()
"""
UNREAD = TWO[: TWO.index("builder =")] + "graph = chain('model', 'tools', schema=MessagesState)"


def listing(folder, **graphs):
    (folder / "langgraph.json").write_text(json.dumps({"dependencies": ["."], "graphs": graphs}))


def offered(target):
    return {each["name"]: each["chosen"] for each in sgstudio("graphs", target, "--json").json}


def stored(target):
    with contextlib.closing(History(locate(target))) as history:
        return [thread.id for thread in history.threads()], len(history.versions())


def test_a_folder_offers_its_listed_graphs_first(tmp_path):
    write_program(tmp_path, "builder = chain('a')\ngraph = builder.compile()", "zebra.py")
    write_program(tmp_path, "graph = chain('b').compile()", "other.py")
    assert offered(tmp_path) == {"other.py:graph": False, "zebra.py:graph": False}

    listing(tmp_path, listed="./zebra.py:builder")
    assert list(offered(tmp_path).items()) == [("listed", True), ("other.py:graph", False)]
    assert "other.py:graph" in sgstudio("check", tmp_path).err
    for name in ("other.py:graph", "other"):
        assert locate(tmp_path, name).file.name == "other.py"
    assert "listed, other.py:graph" in sgstudio("check", tmp_path, "--graph", "none").err


def test_the_window_and_run_choose_alike(tmp_path):
    file = write_program(tmp_path, "one = chain('a').compile()\ntwo = chain('b').compile()")
    refused = sgstudio("run", file, "--json")
    assert refused.status == 2 and "ambiguous-target" in refused.out

    listing(tmp_path, second="./agent.py:two")
    assert open_document(locate(file), kinds()).target.entry == "two"
    assert sgstudio("run", file, "--input", {}, "--json").json["values"]["log"] == ["b"]


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """The file lies below the folder of its `langgraph.json`, in no package."""
    folder = tmp_path_factory.mktemp("graphs")
    (folder / "app").mkdir()
    listing(folder, desk="./app/agent.py:graph")
    file = write_program(folder / "app", TWO)
    for target, thread in ((f"{file}:agent", "of-agent"), (folder, "of-graph")):
        given = {"messages": ["hi"]}
        assert sgstudio("run", target, "--thread", thread, "--input", given).status == 0
    return folder


@pytest.fixture
def file(ran, tmp_path):
    (tmp_path / ".sgstudio").mkdir()
    (tmp_path / "app").mkdir()
    listing(tmp_path, desk="./app/agent.py:graph")
    runs = ".sgstudio/runs.sqlite"
    with (
        contextlib.closing(sqlite3.connect(ran / runs)) as old,
        contextlib.closing(sqlite3.connect(tmp_path / runs)) as new,
    ):
        old.backup(new)
    return write_program(tmp_path / "app", TWO)


def test_every_spelling_of_a_graph_has_its_threads_and_no_others(file, tmp_path):
    for spelling in (file, f"{file}:graph", f"{file}:builder", tmp_path):
        assert stored(spelling) == (["of-graph"], 1)
    assert stored(f"{file}:agent") == (["of-agent"], 1)

    refused = sgstudio("resume", f"{file}:agent", "--thread", "of-graph")
    assert refused.status == 2 and "belongs to app/agent.py:graph" in refused.err


def test_spaces_and_quotes_in_a_factorys_call_make_no_other_graph(tmp_path):
    made = "create_agent(FakeListChatModel(responses=['hi']), name=name)"
    file = write_program(tmp_path, f"{TWO}\ndef build(name):\n    return {made}")
    given = "--thread", "t", "--input", {"messages": ["hi"]}
    assert sgstudio("run", f"{file}:build(name='a')", *given).status == 0
    assert stored(f'{file}:build( name = "a" )') == (["t"], 1)
    assert stored(f"{file}:build(name='b')") == ([], 0)


@pytest.mark.parametrize("text", [TWO, UNREAD], ids=["read", "unread"])
def test_threads_that_name_only_their_file_go_to_the_graph_that_they_fit(text, file, tmp_path):
    write_program(file.parent, text)
    with contextlib.closing(sqlite3.connect(tmp_path / ".sgstudio/runs.sqlite")) as db, db:
        for table in ("threads", "versions"):
            db.execute(f"UPDATE {table} SET graph = 'app/agent.py'")
    assert stored(f"{file}:graph") == (["of-graph"], 1)
    assert stored(f"{file}:agent") == (["of-agent"], 1)


def test_renamed_variables_keep_their_threads_and_breakpoints(file):
    point = Breakpoint("before", ("tools",))
    breakpoints.save(locate(f"{file}:graph"), [point])
    breakpoints.save(locate(f"{file}:agent"), [])
    assert breakpoints.load(locate(f"{file}:builder")) == [point]

    write_program(file.parent, TWO.replace("graph =", "app =").replace("agent =", "helper ="))
    assert stored(f"{file}:app") == (["of-graph"], 1)
    assert stored(f"{file}:helper") == (["of-agent"], 1)
    assert breakpoints.load(locate(f"{file}:app")) == [point]
    assert breakpoints.load(locate(f"{file}:helper")) == []


def test_a_file_stays_with_the_threads_in_its_own_folder(file, tmp_path):
    own = (tmp_path / ".sgstudio").rename(file.parent / ".sgstudio")
    with contextlib.closing(sqlite3.connect(own / "runs.sqlite")) as db, db:
        db.execute("UPDATE threads SET graph = 'agent.py'")
    assert stored(file)[0] == ["of-graph"]


def test_the_command_that_a_pause_prints_comes_to_the_same_graph(tmp_path):
    file = write_program(tmp_path, "one = chain('a').compile()\ntwo = chain('b').compile()")
    options = "--graph", "two", "--python", sys.executable
    paused = sgstudio("run", "--break", "b", file, "--input", {"n": 1}, *options).out
    program, *words = shlex.split(paused.partition("Go on with: ")[2], posix=os.name != "nt")
    assert (program, words[:6]) == ("sgstudio", ["resume", str(file), *options])
    assert sgstudio(*words, "--json").json["values"]["log"] == ["b"]


@pytest.mark.parametrize("options", [["--name", "a"], ["--remove", "a", "--from-thread", "t"]])
def test_cases_refuses_an_option_that_it_would_ignore(tmp_path, options):
    refused = sgstudio("cases", write_program(tmp_path, "graph = chain('a').compile()"), *options)
    assert refused.status == 2 and "--from-thread" in refused.err
