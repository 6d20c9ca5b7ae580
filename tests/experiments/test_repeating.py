"""Running a step many times: what is counted, what is kept, and what is never repeated."""

import asyncio

import pytest

from studio.debugger.backends.opening import open_backend
from studio.debugger.intent import Intent
from studio.debugger.session import Session
from studio.documents.opening import open_document
from studio.experiments.planning import Settings
from studio.experiments.repeating import Repeat
from studio.experiments.results import experiments_of
from studio.model.kinds import load_kinds
from studio.target import find_target
from tests.support.cli import sgstudio

ALL = "--allow-effects", "all"


def counts(result):
    return [(each["error"] or each["value"], each["count"]) for each in result.json["outcomes"]]


def test_outcomes_are_counted_and_kept_as_branches_beside_the_run(bench):
    run = bench("counting")
    before = run("state").json
    result = run.times("count", 12, "--by", "state['answer']", *ALL)
    assert counts(result) == [("a", 6), ("b", 3), ("In count: ValueError: no luck", 3)]
    first = result.json["outcomes"][0]
    assert first["interval"] == pytest.approx([0.2538, 0.7462], abs=1e-4)
    assert run.effects == ["send"] * 9
    assert run("experiments").json == [result.json]
    assert run("state").json == before
    numbers = sorted(n for each in result.json["outcomes"] for n in each["branches"])
    assert numbers == list(range(2, 14))
    short, whole = (
        sgstudio("history", run.target, "--thread", "t", *more).out for more in ([], ["--reruns"])
    )
    assert (short.count("Branch "), whole.count("Branch ")) == (1, 13)
    assert "Reruns of experiments: 12." in short
    last = [s for s in run("history").json if s["branch"] == first["branches"][0]][-1]
    assert run("state", "--at", last["id"]).json["values"] == {"log": ["first"], "answer": "a"}
    run("run", "--input", {"log": ["again"]})
    assert run("history").json[-1]["branch"] == 1


def test_one_node_runs_alone_with_the_consent_of_that_node(bench):
    run = bench("counting")
    refused = run.times("count", 3, "--allow-effects", "count")
    assert (refused.status, refused.json["error"]["code"]) == (2, "effects")
    assert "--allow-effects send" in refused.err
    alone = "--alone", "--allow-effects", "count"
    assert counts(run.times("count", 3, *alone)) == [("a", 2), ("b", 1)]
    assert counts(run.times("count", 2, *alone, "--by", "route")) == [(["count", "send"], 2)]
    expected = "--expect", {"exact": "b"}, "--pin", "send={}", "--allow-effects", "count"
    assert counts(run.times("count", 3, *expected)) == [(False, 2), (True, 1)]
    assert run.effects == []


def test_a_tool_that_the_run_never_called_is_stopped_inside_a_subagent(bench):
    run = bench("delegating", chat=True)
    step = run("history").json[0]["id"]
    times = "fork", "--at", step, "--times", 3, "--allow-effects", "delegate", "--by", "tools"
    refused = run(*times)
    assert refused.status == 2
    assert "--allow-effects refund" in refused.err
    assert run.effects == []
    calls = [{"name": name, "args": {}} for name in ("delegate", "refund")]
    assert counts(run(*times, "--pin", 'refund="no"')) == [(calls, 3)]
    assert run.effects == []
    assert run(*times, "--allow-effects", "clerk/refund").json["calls"] == 12
    assert run.effects == ["refund"] * 3


def test_hand_written_middleware_needs_consent(bench):
    run = bench("audited", chat=True)
    assert "--allow-effects audit.before_model" in run.times("audit.before_model", 2).err
    assert counts(run.times("model", 2)) == [("good", 2)]
    assert run.effects == []


def test_all_hand_written_parts_of_an_agent_are_named_first_and_none_runs_unallowed(bench):
    run = bench("wrapped", chat=True)
    times = "fork", "--at", run("history").json[0]["id"], "--times", 2
    needed = ["audit.before_model", "Meter.wrap_model_call", "page.wrap_tool_call", "task"]
    assert list(run(*times, "--plan").json["effects"]) == needed
    assert (run(*times).status, run.effects) == (2, [])
    assert counts(run(*times, *(f"--allow-effects={name}" for name in needed))) == [("open", 2)]


def test_a_wrapping_hook_that_the_run_did_not_have_is_stopped(bench):
    run = bench("researching", chat=True)
    file = run.folder / "chancy.py"
    file.write_text(file.read_text().replace("boss(research)", "boss(research, page)"))
    refused = run.times("tools", 2, "--allow-effects", "research")
    assert "--allow-effects page.wrap_tool_call" in refused.err and run.effects == []


def test_a_branch_shows_its_own_results_whatever_ran_since(bench):
    run = bench("flat")
    run.times("pick", 2, *ALL)
    rerun = run.times("pick", 1, "--pin", 'pick={"log": ["fixed"]}', *ALL).json
    assert rerun["pinned"] == ["pick"]
    traces = [sgstudio("trace", run.target, "--thread", "t", "--branch", n).out for n in (1, 2, 4)]
    assert ["pinned" in each for each in traces] == [False, False, True]
    path = run("compare", "--branch", 1, "--other-branch", 2).json["path"]
    assert [(c["name"], c["old"], c["new"]) for c in path[0]["changes"]] == [
        ("log", '["bad"]', '["good"]')
    ]


def test_a_tool_that_a_fork_started_again_is_one_line_of_a_comparison(bench):
    run = bench("researching", chat=True)
    run.times("researcher/model", 1, *ALL)
    path = run("compare", "--branch", 1, "--other-branch", 2).json["path"]
    assert path and all(line["left"] and line["right"] for line in path)


def test_no_cache_answers_for_a_node_or_a_model(bench):
    run = bench("cached")
    for at in (0, -1):
        result = run.times("sub", 3, "--by", f"state['log'][{at}]", "--concurrency", 1, *ALL)
        assert len(result.json["outcomes"]) == 3


@pytest.mark.parametrize("entry", ["in_project", "in_memory", "in_database"])
def test_each_rerun_has_its_own_store(bench, entry):
    run = bench(entry)
    result = run.times("two", 4, "--by", "state['log']", *ALL)
    is_known = entry != "in_database"
    assert counts(result) == [([[1, 1], *([[2, 2], [3, 3]] if is_known else [[4, 3], [5, 3]])], 4)]
    assert bool(result.json["notes"]) != is_known
    if entry != "in_memory":
        other = sgstudio("run", run.target, "--input", {"log": []}, "--json")
        assert other.json["values"]["log"][0] == [4, 3]
    if entry == "in_project":
        assert "something else" in run.times("three", 1, *ALL).json["notes"][0]


def test_no_store_is_written_to_by_a_rerun_or_a_try_from_any_thread(bench):
    run = bench("in_two_databases")
    assert counts(run.times("note", 4, "--by", "state['log']", *ALL)) == [([10, 10], 4)]
    assert run("try", "note").json["writes"] == {"log": [10, 10]}
    other = sgstudio("run", run.target, "--input", {"log": []}, "--json")
    assert other.json["values"]["log"] == [10, 10]


def test_the_plan_says_what_is_called_and_the_budget_is_kept(bench):
    run = bench("researching", chat=True)
    times = "fork", "--at", run("history").json[0]["id"], "--times", 20
    plan = run(*times, "--plan").json
    assert (plan["calls"], plan["tokens"], plan["cost"]) == (60, 600, None)
    assert plan["effects"] == {"research": ""}
    for option, most in (("--max-calls", 10), ("--max-tokens", 100)):
        result = run(*times, option, most, *ALL).json
        assert (result["runs"], result["calls"], result["stopped"]) == (3, 9, "budget")
    unpriced = run(*times, "--max-cost", 5, *ALL)
    assert unpriced.status == 2
    assert "cannot count" in unpriced.err


def test_the_death_of_a_runner_loses_no_rerun(bench):
    result = bench("crashing").times("crash", 4, *ALL)
    assert counts(result) == [("good", 4)]


def test_cancelling_keeps_the_results_so_far(bench):
    document = open_document(find_target(bench("flat").target), load_kinds())
    session = Session(open_backend(document.target, document.program))

    async def cancelled():
        await session.open_thread("t")
        fork = Intent("fork", "continue", step=session.branch.steps[1])
        experiment = Repeat(document, session, fork, 50, settings=Settings(concurrency=2))
        experiment.allowed.add("all")
        results = experiment.results
        await experiment.run(lambda: len(results.reruns) == 3 and experiment.cancel())
        (stored,) = experiments_of(session.history.load("t"))
        await session.close()
        return results, stored

    results, stored = asyncio.run(cancelled())
    assert (stored.reruns, stored.ended) == (results.reruns, results.ended)
    assert len(stored.reruns) in (3, 4)
    assert stored.ended.stopped == "cancelled"
    assert session.branch is session.thread.newest_branch is session.thread.branches[0]
