"""From a traced run to a replay, a test, a comparison and a restored prompt, in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from studio.model import edits
from studio.ui.kit.feed.rows import Caption, CardRow, Pair
from tests.evals.test_cases import CHAT
from tests.support.model_server import ModelServer

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def server(run, monkeypatch):
    """The window has run a chat node once against it."""
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    with ModelServer(lambda body: f"Heard {body['messages'][0]['content']}") as server:
        run.open_toml(CHAT.format(url=server.url))
        run.ui.until(lambda: hasattr(run.ui.editor, "evals"))
        run.ui.run(run.parts.runs.run({"messages": ["Hello"]}))
        run.rest()
        yield server


def click_row(ui, table, row, double=False):
    at = table.visualRect(table.model().index(row, 1)).center()
    QTest.mouseClick(table.viewport(), LEFT, pos=at)
    if double:
        QTest.mouseDClick(table.viewport(), LEFT, pos=at)
    ui.settle()


def said(feed):
    sides = (
        side
        for row in feed.rows
        for side in ([row.left, row.right] if isinstance(row, Pair) else [row])
    )
    return [side.text for side in sides if isinstance(side, CardRow)]


def notice(ui, words):
    return ui.until(lambda: [text for text in ui.editor.notices.texts if words in text])[0]


def choose_file(ui, file):
    dialog = ui.dialog()
    assert isinstance(dialog, QFileDialog)
    dialog.setDirectory(str(file.parent))
    ui.focused().setText(file.name)
    ui.press("Return")


def prompt(ui):
    return ui.workspace.project.root.node("agent").settings["system"]


def test_trace_playground_replay_and_versions(run, server):
    ui, evals = run.ui, run.ui.editor.evals
    ui.until(evals.totals.cost.isVisible)
    assert (evals.totals.tokens.text(), evals.totals.cost.text()) == ("6 tokens", "$0.000002")
    run.command("heat.tokens")
    assert (run.mark("agent").heat, run.mark("agent").note) == (1, "6 tokens")
    run.press("Ctrl+R")
    assert "identical" in notice(ui, "Replayed") and evals.totals.cost.text() == "replayed"
    assert len(server.requests) == 1

    run.command("show.trace")
    table = evals.trace.table
    assert [table.cell(row, 0).text for row in range(3)] == ["Run 1", "agent", "gpt-4o-mini"]
    click_row(ui, table, 2)
    assert said(evals.trace.feed)[:3] == ["Heard Be brief.", "Be brief.", "Hello"]
    ui.click("Playground")
    dialog = ui.dialog()
    ui.fill("agent.system", "Be kind.", dialog)
    ui.press("Escape")
    ui.click("Keep editing", ui.dialog())
    ui.click("Try", dialog)
    ui.until(lambda: "Heard Be kind." in said(dialog.feed))
    assert prompt(ui) == "Be brief."
    run.click("Apply to the node", dialog)
    assert prompt(ui) == "Be kind."

    run.command("run.replay")
    assert "message 1 (system)" in notice(ui, "The replay stopped")
    ui.click("Show the difference")
    run.click("Go on live", ui.dialog())
    ui.until(lambda: run.status == "Finished")
    assert run.values["messages"][-1]["content"] == "Heard Be kind."

    run.command("show.versions")
    versions = evals.versions
    click_row(ui, versions.table, 1)
    ui.until(lambda: said(versions.feed) == ["- Be brief.\n+ Be kind."])
    next(row for row in versions.feed.rows if isinstance(row, Caption)).click()
    assert prompt(ui) == "Be brief."
    ui.workspace.project.undo()
    ui.click("Name this version…")
    run.submit("Save", Name="kind")
    assert [info.name for info in versions.table.rows] == ["kind", ""]


def test_cases_are_saved_imported_run_opened_and_compared(run, server):
    ui, cases = run.ui, run.ui.editor.evals.cases
    run.command("run.save_test")
    run.submit("Save", Name="greets")
    run.command("show.cases")
    (ui.folder / "more.csv").write_text("Name;Input;Contains\nwrong;Hi;never\n")
    ui.click("Import…")
    choose_file(ui, ui.folder / "more.csv")
    ui.until(lambda: len(cases.table.rows) == 2)
    ui.click("Run all")
    ui.until(lambda: "1 of 2 passed" in cases.summary.text() and not cases.evaluating.running)
    assert [cases.table.cell(row, 0).text for row in (0, 1)] == ["Passed", "Failed"]
    assert len(server.requests) == 2

    project = ui.workspace.project
    edits.configure(project, project.root, project.root.node("agent"), {"system": "Be kind."})
    ui.until(lambda: cases.table.cell(0, 0).text == "Passed, stale")
    project.undo()
    ui.until(lambda: cases.table.cell(0, 0).text == "Passed")

    ui.click("Compare…", cases)
    dialog = ui.dialog()
    dialog.pickers[1][1].setCurrentText("gpt-4o")
    ui.click("Run both", dialog)
    ui.until(lambda: dialog.evaluating.evaluations and not dialog.evaluating.running)
    score, _, cost = (bars for _, bars in dialog.chart.measures)
    assert [bar.text for bar in score] == ["50%", "50%"] and cost[0][0] < cost[1][0] == 1
    run.click("Close", dialog)

    click_row(ui, cases.table, 1, double=True)
    ui.until(lambda: run.session.thread.name == "wrong")
    assert (ui.editor.middle.current, ui.editor.bottom.current) == ("graph", "timeline")
    assert run.lanes() == [["input", "agent"]]


def test_a_budget_is_set_and_a_saved_run_opens_with_nothing_to_run(run, server, tmp_path_factory):
    ui = run.ui
    run.command("run.budget")
    run.submit("Apply", Tokens="5")
    assert (run.session.options.max_tokens, run.session.options.record) == (5, True)
    file = tmp_path_factory.mktemp("colleague") / "run.sgrun"
    run.command("run.share")
    choose_file(ui, file)
    notice(ui, "Saved run.sgrun")
    ui.start(file)
    ui.until(lambda: hasattr(ui.editor, "evals") and run.view.step)
    run.pick("input")
    assert [m["content"] for m in run.values["messages"]] == ["Hello"]
    assert not ui.editor.commands["run.go"].isEnabled()
    for name in ("run.fork", "run.break", "thread.new", "thread.find", "thread.delete"):
        assert not ui.editor.commands[name].isEnabled()
    assert "holds no code" in ui.editor.commands["run.go"].toolTip()
    assert list(file.parent.iterdir()) == [file]
    ui.start(ui.folder)
    assert ui.editor.left.isVisible()
