"""Two threads side by side, the playground's tries, and a comparison's verdict, in the window."""

import json

import pytest
from PySide6.QtWidgets import QDialog

from studio.model import edits
from studio.ui.kit.feed.rows import CardRow, Pair
from studio.ui.run.comparing.dialog import CompareDialog
from tests.evals.test_comparing import VARIED
from tests.evals.test_playground import PROGRAM
from tests.support.debugger import MANY_CALLS
from tests.ui.evals.test_evals_journey import click_row, prompt, said, server

__all__ = ["server"]


def marked(feed):
    """The words that are marked as changed, on the left and on the right."""
    pairs = ((row.left, row.right) for row in feed.rows if isinstance(row, Pair))
    cards = (side for pair in pairs for side in pair if isinstance(side, CardRow))
    return [b.text[start:end] for card in cards for b in card.blocks for start, end in b.marks]


def compared_with_another_thread(run):
    ui = run.ui
    run.command("run.compare")
    dialog = ui.dialog()
    dialog.sides[0].threads.setFocus()
    ui.press("Down")
    ui.until(lambda: dialog.summary.text() == "They have no step in common.")
    return dialog


def test_a_run_is_compared_with_another_thread(run, server):
    ui, project, first = run.ui, run.ui.workspace.project, run.session.thread.id
    edits.configure(project, project.root, project.root.node("agent"), {"system": "Be kind."})
    ui.run(run.parts.runs.run({"messages": ["Hello"]}, fresh=True))
    run.rest()
    run.command("run.compare")
    dialog = ui.dialog()
    threads = dialog.sides[0].threads
    threads.setFocus()
    ui.press("Down")
    ui.until(lambda: dialog.summary.text() == "They have no step in common.")
    assert threads.currentData() == first and marked(dialog.feed) == ["brief", "kind"] * 2
    assert dialog.feed.rows[0].left.title == "Model calls: 1 · 6 tokens · $0.000002"


def test_a_message_with_many_tool_calls_is_compared(run):
    run.open_python(MANY_CALLS)
    ui = run.ui
    for page in ("index", "cover"):
        ui.run(run.parts.runs.run({"messages": [page]}, fresh=True))
        run.rest()
    dialog = compared_with_another_thread(run)
    assert marked(dialog.feed)[-2:] == ["index", "cover"]
    dialog.tabs.setCurrentIndex(0)
    assert marked(dialog.feed)[:2] == ["index", "cover"]


@pytest.mark.parametrize(
    ("fields", "words"), [({}, set()), ({"status": "error"}, {"success", "error"})]
)
def test_the_states_differ_by_the_status_of_a_message_but_not_by_ids(run, fields, words):
    run.open_python(VARIED)
    ui = run.ui
    for asked in ("plain", repr(fields)):
        ui.run(run.parts.runs.run({"messages": [asked]}, fresh=True))
        run.rest()
    dialog = compared_with_another_thread(run)
    dialog.tabs.setCurrentIndex(0)
    texts = [row.text for row in dialog.feed.rows]
    assert texts[0] == ("DIFFERENT" if fields else "THE STATES ARE EQUAL")
    assert ("The first 2 are the same" in texts) == bool(fields)
    assert sorted(marked(dialog.feed)) == sorted([*words] * 3)


def test_tries_are_there_again_and_one_is_applied(run, server):
    ui = run.ui
    run.command("show.trace")
    click_row(ui, ui.editor.evals.trace.table, 2)
    ui.click("Playground")
    dialog = ui.dialog()
    for count, (text, option) in enumerate([("Be warm.", "0.9"), ("Be cold.", "0")], 1):
        ui.fill("agent.system", text, dialog)
        ui.fill("Options", f"temperature = {option}", dialog)
        ui.click("Try", dialog)
        ui.until(lambda count=count: dialog.right.count() == count)
    assert [each.body.get("temperature") for each in server.requests] == [None, 0.9, 0]
    run.click("Close", dialog)

    ui.click("Playground")
    dialog = ui.dialog()
    dialog.right.setFocus()
    ui.press("Up")
    assert "Heard Be warm." in said(dialog.feed) and marked(dialog.feed)[:2] == ["brief", "warm"]
    ui.click("Edit from this try", dialog)
    run.click("Apply to the node", dialog)
    project = ui.workspace.project
    profile = project.resources("models")[project.root.node("agent").settings["model"]]
    assert (prompt(ui), profile.settings["temperature"]) == ("Be warm.", 0.9)
    project.undo()
    assert (prompt(ui), list(project.resources("models"))) == ("Be brief.", ["main"])


def test_live_cases_show_an_estimate_and_keep_to_the_budget(run, server):
    ui, cases = run.ui, run.ui.editor.evals.cases
    cases.saved.file.write_text("\n".join(json.dumps({"name": n, "input": "Hi"}) for n in "abcd"))
    run.command("run.budget")
    run.submit("Apply", Tokens="15")
    run.command("run.cases")
    assert "budget" in ui.until(lambda: not cases.evaluating.running and cases.evaluating.problem)
    assert "2 of 2 passed" in cases.summary.text() and len(server.requests) == 1 + 2
    ui.find("Repeat", within=cases).setValue(5)
    assert "about 20 model calls and $0.0000" in cases.estimate.text()
    ui.click("Compare…", cases)
    assert "about 40 model calls" in ui.dialog().estimate.text()


def test_a_small_gain_is_called_noise_and_a_cases_runs_are_compared(run, server):
    ui, cases = run.ui, run.ui.editor.evals.cases
    large = "lambda s: 0.5 if 'mini' in s['messages'][-1].response_metadata['model_name'] else 0.9"
    case = {"input": "Hi", "expect": [{"python": large, "at_least": 0.7}]}
    cases.saved.file.write_text("\n".join(json.dumps(case | {"name": name}) for name in "ab"))
    run.command("show.cases")
    ui.until(lambda: cases.table.rows)
    ui.click("Compare…", cases)
    dialog = ui.dialog()
    dialog.pickers[1][1].setCurrentText("gpt-4o")
    ui.click("Run both", dialog)
    verdict = ui.until(dialog.verdict.text)
    assert "Mean score, B against A. Within the noise: +0.40" in verdict
    assert [bar.text for bar in dict(dialog.chart.measures)["Mean score"]] == ["0.50", "0.90"]
    ui.click("Compare this case’s runs", dialog)
    runs = ui.until(lambda: ui.window.findChild(CompareDialog))
    assert {"gpt-4o-mini", "gpt-4o"} <= set(said(runs.feed))


def test_a_hand_written_tool_runs_in_a_try_or_a_case_only_once_it_is_allowed(run):
    ui, paid = run.ui, run.ui.folder / "paid"
    (file := ui.folder / "desk.py").write_text(PROGRAM)
    run.open(f"{file}:paying")
    ui.run(run.parts.runs.run({"messages": ["Well?"]}, fresh=True))
    run.rest()
    paid.unlink()
    run.command("show.trace")
    click_row(ui, ui.editor.evals.trace.table, 3)
    ui.click("Playground")
    ui.click("Try", playground := ui.dialog())
    ui.until(lambda: playground.findChildren(QDialog))
    assert not paid.exists()
    ui.click("Allow and run", ui.dialog())
    ui.until(lambda: playground.right.count() == 1)
    run.click("Close", playground)
    paid.unlink()

    cases = ui.editor.evals.cases
    cases.saved.file.write_text(json.dumps({"input": "Well?"}))
    run.command("run.cases")
    ui.until(lambda: "these tools: pay" in cases.evaluating.problem)
    assert not paid.exists()
    run.command("run.cases")
    ui.click("Allow and run", ui.dialog())
    ui.until(lambda: "1 of 1 passed" in cases.summary.text())
    assert paid.read_text() == "x"
