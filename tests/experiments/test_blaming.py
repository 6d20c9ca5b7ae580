"""Finding the deciding step, through the command line and the real runner."""

import re

import pytest

from tests.support.cli import sgstudio

GOOD = "--expect", {"exact": "good"}, "--allow-effects", "all"


@pytest.mark.parametrize(
    ("entry", "node"),
    [
        ("flat", "pick"),
        ("nested", "sub/pick"),
        ("called", "calls_inner/pick"),
        ("before_call", "picks_first"),
        ("after_call", "picks_last"),
        ("parallel", "pick"),
        ("raising", "raises"),
    ],
)
def test_the_node_that_went_wrong_is_blamed(bench, entry, node):
    run = bench(entry)
    found = run("blame", *GOOD).json
    assert found["node"] == node
    assert "good" in str(found["passed"]["output"]) or found["failed"]["error"]
    assert "bad" in str(found["failed"]["output"]) or found["failed"]["error"]
    assert sum(step["runs"] for step in found["steps"]) == found["runs"] < 60
    assert run("experiments").json == [found]


def test_a_subagents_model_is_blamed_and_a_fork_from_there_passes(bench):
    run = bench("researching", chat=True)
    found = run("blame", "--expect", {"exact": "good"}, "--allow-effects", "research").json
    assert (found["node"], found["place"]) == ("tools/model", "researcher/model")
    forked = run("fork", "--at", found["checkpoint"]).json
    assert forked["values"]["messages"][-1]["content"] == "good"


def test_the_report_shows_messages_and_names_checkpoints_that_history_lists(bench):
    run = bench("audited", chat=True)
    found = run("blame", *GOOD).json
    report, listed = (
        sgstudio(command, run.target, "--thread", "t").out for command in ("experiments", "history")
    )
    assert "In this run\n  messages:\n    ai: bad\n" in report
    assert f"branch {found['passed']['branch']}\n  messages:\n    ai: good\n" in report
    (at,) = re.findall(r"(\w+)  before step \d+: model  ← decided here", report)
    assert found["checkpoint"].endswith(at) and re.search(f"{at} .* → model", listed)
    assert run("fork", "--at", at).json["values"]["messages"][-1]["content"] == "good"
    whole = sgstudio("history", run.target, "--thread", "t", "--reruns").out
    origins = re.findall(r", from (\w+)", whole)
    assert origins and all(f"  {origin}  " in whole for origin in origins)


def test_reruns_get_the_answers_and_the_later_turns_of_the_run(bench):
    run = bench("asking")
    run("resume", "--answer", '"yes"')
    run("run", "--input", {"log": ["more"]})
    run("resume", "--answer", '"sure"')
    check = "lambda state: 'bad' not in state['log'] and state['log'][2::4] == ['yes', 'sure']"
    found = run("blame", "--expect", {"python": check}, "--allow-effects", "all").json
    first = next(step for step in run("history").json if step["next"] == ["pick"])
    assert (found["node"], found["checkpoint"]) == ("pick", first["id"])


def test_nothing_is_blamed_without_evidence(bench):
    run = bench("hopeless")
    for options, verdict in (
        (GOOD, "start"),
        ((*GOOD, "--runs", 3), "unsure"),
        ((*GOOD, "--fail", "tell"), "errors"),
    ):
        found = run("blame", *options).json
        assert (found["node"], found["checkpoint"], found["verdict"]) == (None, None, verdict)
    assert "meets the expectation" in run("blame", "--expect", {"exact": "bad"}, *GOOD[2:]).err
    assert run("blame", *GOOD[:2]).json["error"]["code"] == "effects"


def test_what_a_new_pin_decides_is_not_blamed_on_the_run(bench):
    run = bench("flat")
    for pin in ('tell={"answer": "good"}', 'tell={"answer": "bad"}'):
        found = run("blame", *GOOD, "--pin", pin).json
        assert (found["node"], found["verdict"], found["pinned"]) == (None, "pinned", ["tell"])
    assert run("blame", *GOOD, "--pin", "c={}").json["node"] == "pick"


def test_a_pinned_tool_is_no_excuse_for_being_called(bench):
    run, pin = bench("paying", chat=True), ("--pin", 'refund="no"')
    never = run("blame", "--expect", {"tool": "refund", "not": True}, *pin).json
    assert never["verdict"] == "start"
    assert run("blame", "--expect", {"exact": "no"}, *pin).json["verdict"] == "pinned"
    assert run.effects == []


def test_a_run_that_no_longer_fits_the_graph_is_not_searched(bench):
    run = bench("flat")
    file = run.folder / "chancy.py"
    file.write_text(file.read_text().replace('pick, logs("c")', 'pick, logs("renamed")'))
    result = run("blame", *GOOD)
    assert result.status and "no longer fits" in result.out and not result.json.get("node")
