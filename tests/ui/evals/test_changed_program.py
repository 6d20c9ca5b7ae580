"""The window says when a replay or a result no longer fits the program."""

import json
import textwrap

import pytest

from tests.support.cli import sgstudio
from tests.support.running import HEAD
from tests.ui.evals.test_evals_journey import notice

LIMITED = """
    import pathlib

    LIMIT = int((pathlib.Path(__file__).parent / "limit.txt").read_text())

    def check(state):
        if LIMIT < 50:
            interrupt("Approve?")
        return {"messages": [("ai", str(100 // (LIMIT - 50)))]}

    graph = StateGraph(MessagesState).add_node(check).add_edge(START, "check").compile()
"""


@pytest.fixture
def limit(run):
    (file := run.ui.folder / "limit.txt").write_text("100")
    run.open_python(LIMITED)
    run.ui.until(lambda: hasattr(run.ui.editor, "evals"))
    return file


def test_a_replay_that_asks_or_fails_where_the_recording_did_not_has_a_verdict(run, limit):
    if not run.ui.editor.commands["run.record"].isChecked():
        run.command("run.record")
    run.start(messages="Hi")
    limit.write_text("40")
    run.press("Ctrl+R")
    assert "no answer to this question" in notice(run.ui, "not identically")
    assert run.status == "Waiting for an answer"
    limit.write_text("50")
    run.command("run.replay")
    run.ui.until(lambda: run.status.startswith("Failed"))
    assert "no answer" not in notice(run.ui, "ended in another way")


def test_a_result_turns_stale_as_a_file_that_the_program_read_is_edited(run, limit):
    ui, cases = run.ui, run.ui.editor.evals.cases
    (ui.folder / "agent.cases.jsonl").write_text('{"input": "Hi", "exact": "2"}')
    run.command("run.cases")
    ui.until(lambda: "1 of 1 passed" in cases.summary.text() and not cases.evaluating.running)
    for text, shown in (("60", "Passed, stale"), ("100", "Passed"), ("70", "Passed, stale")):
        (new := limit.with_suffix(".new")).write_text(text)
        new.replace(limit)
        ui.until(lambda shown=shown: cases.table.cell(0, 0).text == shown)


@pytest.fixture
def tested_apart(tmp_path):
    (file := tmp_path / "agent.py").write_text(HEAD + textwrap.dedent(LIMITED))
    (tmp_path / "limit.txt").write_text("100")
    pinned = {"name": "b", "input": "Hi", "pins": [{"name": "unbuilt?", "value": 1}]}
    lines = map(json.dumps, ({"name": "a", "input": "Hi"}, pinned))
    (tmp_path / "agent.cases.jsonl").write_text("\n".join(lines))
    for name in "ab":
        assert sgstudio("test", file, "--case", name).status == 0
    return file


def test_each_case_shows_its_latest_result_and_whether_it_has_pins(tested_apart, run):
    run.open(tested_apart)
    run.ui.until(lambda: hasattr(run.ui.editor, "evals"))
    cases = run.ui.editor.evals.cases
    run.command("show.cases")
    run.ui.until(lambda: "1 of 1 passed" in cases.summary.text())
    assert [cases.table.cell(n, 0).text for n in (0, 1)] == ["Passed", "Passed"]
    assert [cases.table.cell(n, 1).glyph for n in (0, 1)] == ["", "push-pin"]
