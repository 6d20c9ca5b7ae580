"""Edits by choice, and waiting for an IDE."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtWidgets import QComboBox, QSpinBox

from studio.ui.kit.feed.rows import KeyRow
from tests.runner.test_ide import stop_on_line
from tests.support.remote import free_port

PROGRAM = """
    from typing import Literal

    class State(TypedDict, total=False):
        done: bool
        mood: Literal["calm", "cross"] | None

    def work(state):
        return {"done": True}

    builder = StateGraph(State)
    builder.add_node(work)
    builder.add_node("ask", lambda state: interrupt("Well?"))
    builder.add_edge(START, "work")
    builder.add_edge("work", "ask")
    graph = builder.compile()
"""


def test_a_waiting_run_is_summed_up_and_edited_by_choice(ui, run):
    run.open_python(PROGRAM)
    run.start()
    run.command("show.trace")
    names = {row.name for row in ui.editor.evals.trace.feed.rows if isinstance(row, KeyRow)}
    assert names == {"work", "ask"}
    run.command("run.edit")
    dialog = ui.dialog()
    done, mood = (ui.find(name, QComboBox, dialog) for name in ("done", "mood"))
    assert (done.currentText(), mood.currentText()) == ("true", "not set")
    done.setCurrentText("false")
    mood.setCurrentText("cross")
    run.submit("Fork and pause")
    assert run.values == {"done": False, "mood": "cross"}


@pytest.mark.skipif("SGSTUDIO_TEST_PYTHON" in os.environ, reason="that one has no debugpy")
def test_waiting_for_an_ide_is_stopped_and_then_met(ui, run):
    def wait():
        ui.press("F5")
        ui.until(lambda: any("Waiting for an IDE" in text for text in printed))
        assert run.status.endswith(f"127.0.0.1:{port}")
        printed.clear()

    run.open_python(PROGRAM)
    port, printed = free_port(), []
    run.view.heard.connect(lambda events: printed.extend(getattr(e, "text", "") for e in events))
    run.command("run.ide")
    ui.find("Port", QSpinBox, ui.dialog()).setValue(port)
    run.submit("Turn on")
    wait()
    run.press("Shift+F5")
    assert run.view.obstacle is None

    wait()
    line = run.file.read_text().splitlines().index('    return {"done": True}') + 1
    with ThreadPoolExecutor() as pool:
        stopped = pool.submit(stop_on_line, port, run.file, line)
        ui.click("Run", ui.dialog())
        ui.until(stopped.done)
    assert stopped.result() == ("work", line)
    ui.until(lambda: run.status == "Waiting for an answer")
