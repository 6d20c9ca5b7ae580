"""Pinning from the trace and the canvas, and answering a replay that lacks a call."""

import pytest
from PySide6.QtWidgets import QComboBox, QPushButton

from tests.cli.test_pins import ASKED, FLOW, NOTE, effects, shop
from tests.experiments.conftest import Bench
from tests.ui.evals.test_evals_journey import click_row, notice

__all__ = ["shop"]


def start(run, target, given):
    run.open(target)
    run.ui.until(lambda: hasattr(run.ui.editor, "evals"))
    again(run, given)
    return run.ui.editor.evals


def again(run, given):
    run.ui.run(run.parts.runs.run(given, fresh=True))
    run.rest()


def results(run):
    return [each["content"] for each in run.values["messages"] if each["type"] == "tool"]


def test_one_click_in_the_trace_pins_a_tools_result(run, shop, tmp_path):
    ui, evals = run.ui, start(run, f"{shop.file}:graph", ASKED)
    assert effects(tmp_path) == ["lookup A", "lookup B"]
    run.command("show.trace")
    table = evals.trace.table
    click_row(ui, table, next(n for n, row in enumerate(table.rows) if row.span.kind == "tool"))
    run.click("Pin this result")
    assert ui.workspace.overlay.marks_in(())["tools"].rows[0].text == "pinned"
    again(run, ASKED)
    assert (results(run), effects(tmp_path)) == (["A is shipped"] * 2, [])
    run.command("show.timeline")
    ui.until(lambda: run.lanes()[0].count("lookup (pinned)") == 2)
    run.command("show.trace")
    click_row(ui, table, next(n for n, row in enumerate(table.rows) if row.span.kind == "tool"))
    run.click("Unpin")
    assert not ui.workspace.overlay.pins
    again(run, ASKED)
    assert effects(tmp_path) == ["lookup A", "lookup B"]


@pytest.fixture
def rerun(tmp_path):
    """A run that went wrong, with a rerun that did not."""
    bench = Bench(tmp_path, "flat")
    bench.times("pick", 1, "--allow-effects", "all")
    return bench.target


def test_the_pinned_result_is_that_of_the_shown_branch(rerun, run):
    run.open(rerun)
    run.ui.until(lambda: hasattr(run.ui.editor, "evals") and run.session.thread.id == "t")
    run.command("show.trace")
    table = run.ui.editor.evals.trace.table
    click_row(run.ui, table, next(n for n, row in enumerate(table.rows) if row.span.name == "pick"))
    run.click("Pin this result")
    assert [pin.value for pin in run.ui.editor.evals.pins.shown] == [{"log": ["bad"]}]


def test_a_pin_set_during_a_pause_holds_at_once_and_a_result_keeps_its_route(run, tmp_path):
    (tmp_path / "flow.py").write_text(NOTE + FLOW)
    ui, evals = run.ui, start(run, f"{tmp_path / 'flow.py'}:graph", {})
    run.select("triage")
    run.command("run.pin_last")
    assert [pin.value for pin in evals.pins.shown] == [{"$goto": ["cheap"]}]
    effects(tmp_path)
    run.parts.breakpoints.toggle([("pricing",)])
    again(run, {})
    assert run.session.paused
    run.select("pricing")
    run.command("run.pin")
    dialog = ui.dialog()
    ui.fill("Result", "five", dialog)
    ui.click("Pin", dialog)
    ui.until(lambda: "not valid JSON" in dialog.error)
    ui.find("Result", within=dialog).set_text('{"price": 2}')
    run.click("Pin", dialog)
    ui.until(lambda: not run.session.live)
    run.press("F5")
    assert (run.values, effects(tmp_path)) == ({"price": 2, "log": ["cheap"]}, [])
    assert ui.workspace.overlay.marks_in(())["pricing"].pin == "pinned"
    menu = ui.find("Pins", QPushButton).menu()
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    ui.until(lambda: [pin.name for pin in evals.pins.shown] == ["pricing"])


def test_a_replay_with_live_models_asks_for_a_result_that_it_lacks(run, shop, tmp_path):
    ui, _ = run.ui, start(run, f"{shop.file}:graph", ASKED)
    effects(tmp_path)
    shop.orders = ["B", "C"]
    run.command("run.live_models")
    run.command("run.replay")
    assert "lookup" in notice(ui, "The replay stopped")
    assert "Replay: partly live" in run.texts()
    ui.click("Answer…")
    dialog = ui.dialog()
    assert ui.find("Node or tool", QComboBox, dialog).currentText() == "lookup"
    ui.find("Result", within=dialog).set_text('"lost"')
    run.click("Pin", dialog)
    notice(ui, "Replayed with those pins")
    assert (results(run), effects(tmp_path)) == (["B is shipped", "lost"], [])
