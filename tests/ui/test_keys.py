"""State keys as they come, change and go under the user's gestures."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox

from studio.documents.opening import open_document
from studio.documents.starters import new_project
from studio.model import edits
from tests.support.graphs import graph_of

NESTED = """\
format = 1
[state]
topic = { type = "str" }
log = { type = "list[str]", reducer = "add" }
extra = { type = "int" }
[nodes.a]
kind = "set_state"
values = [{ key = "log", value = "{topic}" }]
[[edges]]
from = "START"
to = "a"
[[edges]]
from = "a"
to = "END"
"""
PROGRAM = """\
from typing import TypedDict
from langgraph.graph import START, StateGraph

class State(TypedDict):
    topic: str

def write(state):
    return {"topic": chain.invoke(state)}

def show(run):
    return run()["topic"]

def subject(mail):
    return mail["topic"]

graph = StateGraph(State).add_node(write).add_edge(START, "write").compile()
"""


def keys(graph):
    return {key.name: f"{key.type} {key.reducer}".strip() for key in graph.state.values()}


def add(ui, mouse, title, at):
    mouse.drag(mouse.in_palette(title), at)
    mouse.click(name := ui.workspace.selected_names()[0])
    return name


def open_key(ui, name):
    ui.editor.right.show_tab("keys")
    ui.click(name)


@pytest.fixture
def fresh(ui):
    ui.start(new_project(ui.folder / "new").folder)
    return ui.workspace.project.root


@pytest.fixture
def nested(ui, mouse):
    ui.open(NESTED)
    mouse.click("a")
    ui.press("Ctrl+Shift+G")
    return ui.workspace.project.graphs["subgraph"]


def test_a_reply_is_text_and_the_starter_key_goes_with_its_last_use(ui, mouse, fresh):
    add(ui, mouse, "Chain", (0, 120))
    assert list(fresh.state) == ["messages", "result"]
    ui.fill("Result goes to", "summary\n")
    assert list(fresh.state) == ["messages", "summary"]
    ui.workspace.project.undo()
    assert list(fresh.state) == ["messages", "result"]
    chat = add(ui, mouse, "Chat model", (0, 260))
    ui.fill("Reply goes to", "draft\n")
    assert keys(fresh)["draft"] == "str"
    mouse.click(chat)
    ui.press("Delete")
    assert list(fresh.state) == ["messages", "result", "draft"]


def test_the_first_conversation_goes_with_its_last_use_unless_a_file_says_otherwise(
    ui, mouse, fresh
):
    document = ui.workspace.document
    empty = document.target.file.read_text()
    add(ui, mouse, "Chat model", (0, 120))
    ui.press("Delete")
    assert not fresh.state
    ui.workspace.project.undo()
    document.save()
    document.target.file.write_text(empty)
    document.reload()
    assert (fresh.nodes, list(fresh.state)) == ([], ["messages"])


def test_a_starter_key_that_the_user_changed_stays(ui, mouse, fresh):
    name = add(ui, mouse, "Set state", (0, 120))
    open_key(ui, "status")
    ui.fill("Description", "How far it is")
    mouse.click(name)
    ui.press("Delete")
    assert (fresh.nodes, list(fresh.state)) == ([], ["messages", "status"])


def test_a_subgraph_takes_the_keys_that_it_uses_and_keeps_in_step(ui, mouse, nested):
    project = ui.workspace.project
    assert keys(nested) == {"topic": "str", "log": "list[str] add"}
    assert graph_of(project).invoke({"topic": "new", "log": ["old"]})["log"] == ["old", "new"]
    mouse.double_click("subgraph")
    mouse.click("a")
    ui.fill("Value", "{extra}")
    ui.workspace.flush()
    assert keys(nested) == {"log": "list[str] add", "extra": "int"}
    ui.workspace.open_path([])
    open_key(ui, "log")
    ui.activate(ui.window)  # Off screen, a list of completions leaves it inactive.
    ui.find("A new value", QComboBox).setFocus()
    ui.press("Up")
    ui.fill("Key name", "notes\n")
    assert keys(nested) == {"notes": "list[str]", "extra": "int"}
    assert list(project.root.state) == ["topic", "notes", "extra"]


def test_an_empty_subgraph_has_no_keys_and_its_parent_takes_what_it_makes(ui, mouse):
    ui.open(NESTED)
    project, name = ui.workspace.project, add(ui, mouse, "Subgraph", (260, 120))
    mouse.connect("START", name)
    assert keys(inner := project.graphs[name]) == {}
    assert graph_of(project).invoke({"topic": "new"})["log"] == ["new"]
    mouse.double_click(name)
    add(ui, mouse, "Set state", (200, 120))
    ui.fill("Key", "extra\n")
    assert keys(inner) == {"extra": "int"}
    ui.fill("Key", "mood\n")
    ui.workspace.open_path([])
    mouse.click("a")
    ui.fill("Value", "{mood}")
    ui.workspace.flush()
    assert keys(project.root)["mood"] == "str"


def test_the_user_decides_each_doubtful_line_of_a_renaming(ui, tmp_path):
    (file := tmp_path / "agent.py").write_text(PROGRAM)
    ui.start(file)
    open_key(ui, "topic")
    ui.fill("Key name", "theme\n")
    dialog = ui.dialog()
    ui.click("Leave all", dialog)
    ui.click(ui.find_all("Rename", QAbstractButton, dialog)[0])
    assert not ui.find("Rename the key", QAbstractButton, dialog).isEnabled()
    ui.click("Not affected", dialog)
    ui.click("Rename the key", dialog)
    ui.until(lambda: "theme" in ui.workspace.graph.state)
    ui.workspace.document.save()
    assert file.read_text() == PROGRAM.replace("topic", "theme", 3)


def test_a_starter_key_is_still_one_after_the_project_was_closed(ui, mouse, fresh):
    name, document = add(ui, mouse, "Set state", (0, 120)), ui.workspace.document
    document.save()
    again = open_document(document.target, document.kinds)
    assert not again.modified and "status" in again.project.root.state
    edits.remove(again.project, again.project.root, [again.project.root.node(name)])
    assert list(again.project.root.state) == ["messages"]
