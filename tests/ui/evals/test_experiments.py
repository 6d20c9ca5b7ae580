"""Reruns and the search for the deciding step, from the window's dialogs to its timeline."""

import json

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox

from studio.ui.experiments.rows import ShareRow
from studio.ui.kit.feed.rows import Pair
from tests.experiments.conftest import Bench
from tests.experiments.test_effects import paid
from tests.manual.pages import copy_shop
from tests.support.model_server import ModelServer
from tests.support.running import LEFT

__all__ = ["paid"]


def ask(run, button, **numbers):
    run.ui.click(button)
    dialog = run.ui.dialog()
    for name, number in numbers.items():
        run.ui.find(name, QSpinBox, dialog).setValue(number)
    run.ui.until(dialog.estimate.text)
    return dialog


def choose(run, dialog, name, text):
    box = run.ui.find(name, QComboBox, dialog)
    box.setCurrentIndex(next(n for n in range(box.count()) if text in box.itemText(n)))


def allow(run, dialog):
    run.ui.find("Repeat these for real", QCheckBox, dialog).click()


def begin(run, dialog):
    closed = []
    dialog.finished.connect(closed.append)
    run.ui.click(dialog.primary)
    run.ui.until(lambda: closed)


def results(run):
    run.ui.until(lambda: not run.ui.editor.evals.experiments.running)
    return run.ui.editor.evals.results.feed


def shares(feed):
    return [row for row in feed.rows if isinstance(row, ShareRow)]


def click(run, feed, row):
    at = feed.box_of(feed.rows.index(row)).center().toPoint()
    QTest.mouseClick(feed.viewport(), LEFT, pos=at)
    run.ui.settle()


def test_reruns_need_consent_fold_into_one_lane_and_open_as_a_branch(run, tmp_path):
    bench = Bench(tmp_path, "counting")
    run.open(bench.target)
    run.pick("count")
    dialog = ask(run, "Run many times…", Times=8)
    assert "count, send" in run.texts(dialog)
    run.ui.click(dialog.primary)
    assert "Allow" in run.ui.until(lambda: dialog.error) and not bench.effects
    allow(run, dialog)
    begin(run, dialog)
    feed = results(run)
    assert {row.text: row.title for row in shares(feed)} == {
        "a": "4 of 8",
        "b": "2 of 8",
        "In count: ValueError: no luck": "2 of 8",
    }
    assert len(bench.effects) == 6 and len(run.lanes()) == 1
    click(run, feed, next(row for row in shares(feed) if row.text == "b"))
    assert run.values["answer"] == "b" and len(run.lanes()) == 2
    click(run, feed, next(row for row in shares(feed) if "luck" in row.text))
    assert run.status == "Failed in count"

    run.open(bench.target)
    track = run.parts.timeline.track
    (box,) = run.ui.until(lambda: list(track.grid.folds.values()))
    QTest.mouseClick(track.viewport(), LEFT, pos=box.center().toPoint())
    assert len(run.lanes()) == 1 and len(shares(results(run))) == 3


def test_stop_keeps_the_results_so_far_and_frees_the_thread(run, tmp_path):
    run.open(Bench(tmp_path, "flat").target)
    dialog = ask(run, "Run many times…", Times=1000)
    allow(run, dialog)
    begin(run, dialog)
    panel = run.ui.editor.evals.results
    run.ui.until(lambda: panel.progress.value() > 1)
    run.command("run.stop")
    (outcome,) = shares(results(run))
    assert 1 < int(outcome.title.split()[0]) < 1000
    assert "Cancelled." in [row.text for row in panel.feed.rows]
    run.command("run.from_step")
    run.ui.until(lambda: len(run.lanes()) == 2 and run.status == "Finished")


def test_a_failed_case_is_traced_into_a_subagent(run, tmp_path):
    bench = Bench(tmp_path, "researching", {"messages": ["Well?"]})
    case = {"name": "asks", "input": "Well?", "expect": [{"status": "done"}, {"exact": "good"}]}
    run.open(bench.target)
    run.ui.editor.evals.cases.saved.file.write_text(json.dumps(case))
    (tmp_path / "doomed").touch()
    run.command("run.cases")
    question = run.ui.dialog()
    assert "outside the graph: research" in run.texts(question)
    run.ui.click("Allow and run", question)
    evaluating = run.ui.editor.evals.cases.evaluating
    run.ui.until(lambda: evaluating.evaluations and not evaluating.running)
    (tmp_path / "doomed").unlink()
    run.ui.run(run.parts.runs.open_thread(evaluating.evaluations[0].results[0].thread))
    dialog = ask(run, "Find the deciding step…")
    assert "300 model calls, 3,000 tokens" in dialog.estimate.text()
    allow(run, dialog)
    choose(run, dialog, "Expectation", "status")
    run.ui.click(dialog.primary)
    assert "meets the expectation" in run.ui.until(lambda: dialog.error)
    choose(run, dialog, "Expectation", "✗ asks: exact")
    begin(run, dialog)
    feed = results(run)
    assert feed.rows[0].text == "“researcher/model” decided it."
    pair = next(row for row in feed.rows if isinstance(row, Pair))
    assert (pair.left.text, pair.right.text) == ("bad", "good")
    assert run.view.step.place == ("researcher",) and len(run.lanes()) == 1
    (fold,) = run.parts.timeline.track.grid.folds
    assert {rate.passed / rate.runs for rate in fold.rates} == {0, 1}


def test_a_rerun_that_comes_to_a_new_tool_stops_and_asks(run, tmp_path):
    bench = Bench(tmp_path, "clerk", {"messages": ["Well?"]})
    run.open(bench.target)
    begin(run, ask(run, "Run many times…", Times=2))
    question = run.ui.dialog()
    assert "refund" in run.texts(question) and not bench.effects
    run.ui.click("Allow and run", question)
    run.ui.until(
        lambda: [row.title for row in shares(run.ui.editor.evals.results.feed)] == ["2 of 2"]
    )
    assert bench.effects == ["refund"] * 2


def test_a_live_case_posts_only_after_the_user_agrees(run, tmp_path, paid):
    run.open(tmp_path)
    cases = run.ui.editor.evals.cases
    cases.saved.file.write_text(json.dumps({"input": {}}))
    for answer, payments in (("Cancel", 0), ("Allow and run", 1)):
        run.command("run.cases")
        question = run.ui.dialog()
        assert "pay: POST" in run.texts(question)
        run.ui.click(answer, question)
        run.ui.until(lambda: not cases.evaluating.running)
        assert paid() == payments


DRAWN = """
format = 1
edges = [{ from = "START", to = "agent" }]
[state]
messages = { type = "list[AnyMessage]", reducer = "add_messages" }
[models.main]
kind = "openai"
model = "gpt-4o-mini"
base_url = "URL"
key_env = "SHOP_KEY"
[nodes.agent]
kind = "chat"
model = "main"
system = "Be brief."
history = "messages"
"""


def test_a_node_runs_with_another_model_and_prompt_before_a_judge(run, monkeypatch):
    def reply(body):
        asked = json.dumps(body)
        if "It is kind" in asked:
            return json.dumps({"passed": "Dear you" in asked, "reason": "So."})
        return "Dear you" if "Be warm." in asked and '"gpt-4o"' in asked else "No."

    monkeypatch.setenv("SHOP_KEY", "sk-shop-1234567890")
    with ModelServer(reply) as server:
        run.open_toml(DRAWN.replace("URL", server.url))
        run.ui.run(run.parts.runs.run({"messages": ["Hi"]}))
        run.rest()
        run.select("agent")
        run.command("run.node_times")
        dialog = run.ui.dialog()
        assert "20 model calls" in run.ui.until(dialog.estimate.text)
        assert "$" in dialog.estimate.text()
        run.ui.find("Most model calls", QSpinBox, dialog).setValue(6)
        run.ui.find("Model", QComboBox, dialog).setCurrentText("gpt-4o")
        choose(run, dialog, "Prompt", "agent.system")
        run.ui.fill("The prompt for the reruns", "Be warm.", dialog)
        choose(run, dialog, "Group by", "expectation")
        choose(run, dialog, "Kind", "judges")
        run.ui.fill("Expected", "It is kind", dialog)
        run.ui.until(lambda: "judge adds up to 20 calls" in dialog.estimate.text())
        begin(run, dialog)
        feed = results(run)
    assert [(row.title, row.text) for row in shares(feed)] == [("3 of 3", "Passed")]
    assert "budget" in feed.rows[0].text and len(server.requests) == 1 + 3 + 3
    assert "after 6 model calls" in feed.rows[0].text
    assert run.ui.workspace.graph.node("agent").settings["system"] == "Be brief."


def test_reruns_start_at_the_model_and_not_at_its_idle_middleware(run, tmp_path):
    run.open(copy_shop(tmp_path / "shop", "why-it-went-wrong") / "agent.py")
    run.ui.run(run.parts.runs.run({"messages": ["Hello"]}))
    run.rest()
    dialog = ask(run, "Run many times…")
    assert run.ui.find("From", QComboBox, dialog).currentText().startswith("model ")
    dialog.reject()
