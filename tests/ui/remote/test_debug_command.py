"""File > Debug a command, in the real window and on a real program."""

import sys
from decimal import Decimal
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from studio.cli.finding import find_step
from studio.cli.text import command_line
from studio.debugger import breakpoints
from studio.protocol.requests import Breakpoint
from studio.target import DataFolder
from studio.ui.kit.preferences import recall
from tests.support.running import Running

APP = command_line([sys.executable, "app.py"])

PROGRAM = """\
import asyncio
from pathlib import Path
from typing import TypedDict

from langgraph.graph import START, StateGraph


class State(TypedDict):
    n: int


def add(state):
    return {"n": state["n"] + 1}


def double(state):
    return {"n": state["n"] * 2}


graph = StateGraph(State).add_sequence([add, double]).add_edge(START, "add").compile()


async def ask(name, n):
    result = await graph.ainvoke({"n": n}, {"configurable": {"thread_id": name}})
    print(name, "gave", result["n"])


async def main():
    await asyncio.gather(ask("large", 20), ask("small", 1))
    await ask("last", 30)
    Path("finished").touch()


asyncio.run(main())
"""


def debug(ui, line, folder):
    ui.window.page.commands["debug-command"].trigger()
    dialog = ui.dialog()
    ui.find("Command", QLineEdit, dialog).setText(line)
    ui.find("Folder", QLineEdit, dialog).setText(str(folder))
    ui.click("Debug", dialog)
    return dialog


def test_a_command_is_paused_stepped_forked_and_left_to_run_on(ui, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    (tmp_path / "app.py").write_text(PROGRAM)
    point = Breakpoint("before", ("add",), "state['n'] > 10")
    breakpoints.save(DataFolder.at(tmp_path / ".sgstudio"), [point])
    ui.start()
    debug(ui, APP, tmp_path)
    run = Running(ui)
    editor = ui.until(lambda: ui.editor)
    ui.until(lambda: run.session.paused, timeout=60)
    assert run.session.thread.name == "large" and run.marks()["add"] == "paused"
    assert "* 2" in ui.workspace.graph.node("double").settings["code"]
    ui.until(lambda: "small gave 4" in run.parts.console.text.toPlainText())
    ui.until(lambda: len(editor.recorded.threads.entries.entries) == 2)
    assert not editor.commands["run.stop"].isEnabled()
    assert not editor.commands["run.new"].isEnabled()

    ui.activate(ui.window)
    run.press("F10")
    assert run.values == {"n": 21}
    editor.commands["run.fork"].trigger()
    dialog = ui.dialog()
    assert "are the real ones" in run.texts(dialog)
    ui.click("Fork in the program", dialog)
    ui.until(lambda: len(run.session.thread.branches) == 2 and run.session.paused)
    run.rest()
    run.press("F5")
    assert run.values == {"n": 42} and "own run is still paused" in run.texts()
    assert "large gave" not in run.parts.console.text.toPlainText()

    run.click("Go back to it")
    ui.until(lambda: run.session.paused)
    ui.press("F5")
    ui.until(lambda: run.session.thread.name == "last" and run.session.paused)
    ui.until(lambda: "large gave 42" in run.parts.console.text.toPlainText())
    command = ui.workspace.document.command
    ui.window.page.spawn(ui.window.close_document())
    ui.click("Leave it running", ui.dialog())
    ui.until(lambda: command.status is not None)
    assert command.status == 0 and (tmp_path / "finished").exists()
    assert (recall("command/line", ""), Path(recall("command/folder", ""))) == (APP, tmp_path)


TILL = """\
from decimal import Decimal
from typing import TypedDict

from langgraph.graph import StateGraph


class State(TypedDict, total=False):
    prices: dict
    seen: str


def load(state):
    return {"prices": {1: Decimal("2.50"), 2: {"tea"}}}


def bill(state):
    return {"seen": repr(state["prices"])}


builder = StateGraph(State).add_node(load).add_node(bill).set_entry_point("load")
graph = builder.add_conditional_edges("load", lambda s: "bill" if s["prices"] else [], ["bill"])
graph.compile().invoke({}, {"configurable": {"thread_id": "till"}})
"""


def test_an_edited_fork_is_kept_beside_the_programs_own_run(ui, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    (tmp_path / "app.py").write_text(TILL)
    folder = DataFolder.at(tmp_path / ".sgstudio")
    breakpoints.save(folder, [Breakpoint("before", ("bill",))])
    ui.start()
    sets_path = "set PYTHONPATH=.&&" if sys.platform == "win32" else "PYTHONPATH=."
    debug(ui, f"{sets_path} {APP}", tmp_path)
    run = Running(ui)
    ui.until(lambda: ui.editor and run.session.paused, timeout=60)
    ui.activate(ui.window)
    run.rest()
    ui.editor.commands["run.edit"].trigger()
    dialog = ui.dialog()
    field = ui.find("prices", QPlainTextEdit, dialog)
    field.setPlainText(field.toPlainText().replace("2.50", "3.75").replace("tea", "pot"))
    ui.click("Fork and run", dialog)
    ui.click("Fork in the program")
    ui.until(lambda: len(run.session.thread.branches) == 2 and run.session.paused)
    ui.activate(ui.window)
    ui.press("F5")  # The breakpoint holds the fork too.
    ui.until(lambda: run.session.ended)
    edited = repr({1: Decimal("3.75"), 2: {"pot"}})
    assert run.values["seen"] == edited

    run.click("Go back to it")
    ui.until(lambda: run.session.paused)
    ui.press("F5")
    command = ui.workspace.document.command
    ui.until(lambda: command.status is not None)
    ui.run(ui.window.close_document())
    ui.run(ui.window.open(folder))
    ui.until(lambda: run.session.thread.branches)
    session = run.session
    assert [each.name for each in session.recent_threads(9)] == ["till"]
    assert "2.50" in run.values["seen"]
    assert "2.50" in session.thread.plain(find_step(session.thread, None))["seen"]
    ui.run(session.switch_branch(session.thread.branches[1]))
    ui.until(lambda: run.values["seen"] == edited)
    ui.settle()
    assert "repr(" in ui.workspace.graph.node("bill").settings["code"]
    assert ("load", "bill") in run.taken()


def test_a_command_can_be_stopped_and_a_key_in_it_is_not_remembered(ui, tmp_path):
    (tmp_path / "app.py").write_text("import time\nprint('started')\ntime.sleep(100)")
    ui.start()
    dialog = debug(ui, APP, tmp_path / "nowhere")
    assert "There is no folder" in ui.until(lambda: dialog.error)
    dialog.reject()
    ui.settle()
    debug(ui, f"{APP} MY_API_KEY=k7Qx91mZp40vTb83 && echo ended", tmp_path)
    run = Running(ui)
    ui.until(lambda: ui.editor and "\nstarted" in run.parts.console.text.toPlainText())
    assert recall("command/line", "") == ""
    ui.click("Stop the command")
    ui.until(lambda: "Exited with status" in run.texts())
    ui.run(ui.window.close_document())
