"""A data folder as a target, on the command line and in the window."""

import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel, QLineEdit

from studio.hosted.environment import Settings
from studio.model.agents import agent_of
from tests.support.cli import sgstudio

PROGRAM = """\
from pathlib import Path
from typing import TypedDict

from langgraph.graph import START, StateGraph

Path(__file__).with_name("imported").touch()


class State(TypedDict):
    n: int


def NAME(state):
    return {"n": state["n"] SUM}


graph = StateGraph(State).add_node(NAME).add_edge(START, "NAME").compile()
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The threads of two programs, whose files are gone."""
    folder = tmp_path_factory.mktemp("programs")
    for name, sum_ in (("add", "+ 1"), ("double", "* 2")):
        file = folder / f"{name}.py"
        file.write_text(PROGRAM.replace("NAME", name).replace("SUM", sum_))
        assert sgstudio("run", file, "--input", {"n": 5}, "--thread", name).status == 0
        file.unlink()
    (folder / "imported").unlink()
    return folder / ".sgstudio"


def test_commands_read_the_threads_of_every_graph(data, tmp_path, monkeypatch):
    monkeypatch.setenv("SGSTUDIO_DATA", str(tmp_path / "other"))
    listed = sgstudio("threads", data, "--json").json
    assert [each["graph"] for each in listed] == ["double.py:graph", "add.py:graph"]
    assert [x["id"] for x in sgstudio("threads", data, "--search", "add.py", "--json").json] == [
        "add"
    ]
    assert sgstudio("state", data, "--thread", "add", "--json").json["values"] == {"n": 6}
    assert sgstudio("history", data, "--thread", "double", "--json").json[-1]["ran"] == ["double"]
    assert "double" in sgstudio("trace", data).out
    assert sgstudio("share", data, "--thread", "add", "-o", tmp_path / "a.sgrun").status == 0
    assert sgstudio("state", tmp_path / "a.sgrun", "--thread", "add", "--json").json["values"] == {
        "n": 6
    }
    assert "only read" in sgstudio("resume", data, "--thread", "add").err
    assert "Name the graph’s file" in sgstudio("check", data).err


def test_a_database_of_the_same_name_is_left_alone(tmp_path):
    sqlite3.connect(file := tmp_path / "runs.sqlite").execute(
        "CREATE TABLE mine (x)"
    ).connection.close()
    before = file.read_bytes()
    assert sgstudio("threads", tmp_path).status == 2
    assert file.read_bytes() == before and not (tmp_path / ".gitignore").exists()


def test_the_window_draws_each_thread_from_its_stored_version(ui, data):
    editor = ui.start(data)
    graph, threads = ui.workspace.project.root, editor.recorded.threads
    ui.until(lambda: graph.node("double") and len(threads.entries.entries) == 2)
    assert "* 2}" in graph.node("double").settings["code"]
    threads.entries.setCurrentRow(1)
    ui.until(lambda: graph.node("add"))
    assert [node.name for node in graph.nodes] == ["add"]
    assert ("add",) in ui.workspace.overlay.nodes
    assert ui.workspace.document.module().lines_of(graph.name, "add") == [13, 14]
    editor.middle.show_tab("python")
    ui.until(lambda: "+ 1}" in editor.python.view.text())
    assert editor.commands["run.share"].isEnabled() and not editor.commands["run.go"].isEnabled()
    assert not (data.parent / "imported").exists() and not ui.workspace.document.modified


def test_each_recorded_agent_is_drawn_whole_wherever_it_was_made(ui, tmp_path):
    for name in ("built_agents.py", "support_agent.py"):
        shutil.copy(Path(__file__).parents[2] / "programs" / name, tmp_path)
    variables = Settings(str(tmp_path), str(tmp_path / ".sgstudio")).environment(os.environ)
    subprocess.run([sys.executable, "built_agents.py"], cwd=tmp_path, env=variables, check=True)
    entries = ui.start(tmp_path / ".sgstudio").recorded.threads.entries

    def tools(*path):
        graph = ui.workspace.project.graph_at(path)
        agent = graph and agent_of(graph)
        return agent and [tool.name for tool in agent.tools]

    ui.until(lambda: len(entries.entries) == 4 and tools("desk") == ["ask_clerk", "stock"])
    assert tools("desk", "clerk") == ["search"]
    for row, names in enumerate((["search"], ["spell"], ["ask_clerk", "stock"]), 1):
        entries.setCurrentRow(row)
        ui.until(lambda names=names: tools() == names)
    assert tools("clerk") == ["search"]


SCRIPT = """\
from dataclasses import dataclass
from typing import TypedDict

from langgraph.graph import START, StateGraph


@dataclass
class Price:
    cents: int


class State(TypedDict):
    price: Price


def build(factor=1):
    def scale(state):
        return {"price": Price(state["price"].cents * factor)}

    return StateGraph(State).add_node(scale).add_edge(START, "scale").compile()


if __name__ == "__main__":
    build().invoke({"price": Price(5)})
    build(3).invoke({"price": Price(5)})
"""


@pytest.fixture(scope="module")
def ended(tmp_path_factory):
    """The folder of a script that has run under `exec`."""
    folder = tmp_path_factory.mktemp("ended")
    (folder / "shop.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "studio.cli", "exec", "--", sys.executable, "shop.py"]
    subprocess.run(command, cwd=folder, check=True)
    return folder


@pytest.fixture
def shop(ended, tmp_path):
    return shutil.copytree(ended, tmp_path / "shop")


def test_a_recorded_thread_is_forked_and_saved_as_a_case_on_any_target(shop, tmp_path):
    data, other = shop / ".sgstudio", tmp_path / "other.py"
    thread = ("--thread", sgstudio("threads", data, "--json").json[-1]["id"])
    fork = ("--from-node", "scale", *thread, "--json")
    other.write_text(SCRIPT.replace("* factor", "+ 1"))
    assert sgstudio("copy", data, other, *thread).status == 0
    assert sgstudio("fork", other, *fork).json["values"] == {"price": {"cents": 6}}
    assert "already" in sgstudio("copy", data, other, *thread).err
    assert sgstudio("fork", shop / "shop.py", *fork).json["values"] == {"price": {"cents": 5}}
    saved = sgstudio("cases", shop / "shop.py", "--from-thread", thread[1], "--branch", 1)
    assert saved.status == 0, saved
    assert (tested := sgstudio("test", shop / "shop.py")).status == 0, tested


def test_a_factory_is_never_called_with_its_defaults_in_place_of_lost_arguments(shop):
    data, file = shop / ".sgstudio", shop / "shop.py"
    listed = sgstudio("threads", data, "--json").json[0]
    assert listed["graph"] == "shop.py:build(...)"
    fork = ("--from-node", "scale", "--thread", listed["id"], "--json")
    assert "arguments are not stored" in sgstudio("fork", file, *fork).err
    assert "arguments are not stored" in sgstudio("copy", data, file, *fork[2:]).err
    assert sgstudio("fork", f"{file}:build(3)", *fork).json["values"] == {"price": {"cents": 15}}


def test_the_window_opens_a_recorded_thread_on_its_code(ui, shop):
    editor = ui.start(shop / ".sgstudio")
    thread = ui.until(
        lambda: editor.debugger.session.thread.events and editor.debugger.session.thread
    )
    ui.click("Open on its code…")
    dialog = ui.dialog()
    assert ui.find("Target", QLineEdit, dialog).text() == f"{shop / 'shop.py'}:build(...)"
    ui.click("Open", dialog)
    ui.until(lambda: any("needs arguments" in x.text() for x in dialog.findChildren(QLabel)))
    ui.fill("Target", f"{shop / 'shop.py'}:build(3)", dialog)
    ui.click("Open", dialog)
    ui.until(lambda: ui.editor is not editor and ui.editor.debugger.session.thread.id == thread.id)
    assert ui.editor.commands["run.go"].isEnabled()


PROMPTED = """
import os
from langchain.agents import create_agent
from langchain_core.language_models import FakeListChatModel

for day in ("Monday", "Tuesday"):
    prompt = f"It is {day}. {os.environ['SHOP_API_KEY']}"
    agent = create_agent(FakeListChatModel(responses=["Hi."]), system_prompt=prompt)
    agent.invoke({"messages": "Hi."})
"""


def test_recorded_runs_of_one_version_each_show_their_own_prompt(ui, tmp_path):
    (tmp_path / "agent.py").write_text(PROMPTED)
    variables = Settings(str(tmp_path), str(tmp_path / ".sgstudio")).environment(os.environ)
    variables["SHOP_API_KEY"] = "k3Jx9QmZ7pLw2Vt8Rb5N"
    subprocess.run([sys.executable, "agent.py"], cwd=tmp_path, env=variables, check=True)
    entries = ui.start(tmp_path / ".sgstudio").recorded.threads.entries

    def shows(day):
        agent = agent_of(ui.workspace.project.root)
        return agent and agent.prompt == f"It is {day}. [hidden:SHOP_API_KEY]"

    ui.until(lambda: len(entries.entries) == 2 and shows("Tuesday"))
    version = ui.workspace.document.version.hash
    entries.setCurrentRow(1)
    ui.until(lambda: shows("Monday"))
    assert ui.workspace.document.version.hash == version
