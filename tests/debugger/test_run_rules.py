"""The rules for Run, on real sessions and with no window."""

import subprocess
import sys

import pytest

from studio.debugger.run_rules import Move, RunAction, RunRules
from tests.support.debugger import Debugger, write_program

PROGRAM = """
    def ask(state):
        return {"log": [interrupt("Go on?")]}

    def fail(state):
        raise ValueError("no")

    def wait(state):
        print("waiting", flush=True)
        time.sleep(60)

    def make(config):
        return {
            "line": chain("a", "b", "c"),
            "question": chain("a", ask, "c"),
            "beside": chain(ask).add_node("b", logs("b")).add_edge(START, "b"),
            "failing": chain("a", fail),
            "slow": chain(wait),
            "nested": chain("a").add_node("in", chain("x", "y").compile()).add_edge("a", "in"),
        }[config["configurable"]["shape"]].compile()
"""


@pytest.fixture(scope="module")
def debugger(tmp_path_factory):
    debugger = Debugger(f"{write_program(tmp_path_factory.mktemp('rules'), PROGRAM)}:make")
    yield debugger
    debugger.shut()


@pytest.fixture
def rules(debugger):
    rules = RunRules(debugger.fresh().session)
    yield rules
    rules.close()


def start(debugger, shape, pace="continue"):
    debugger.fresh(shape=shape).run({}, pace)


def test_the_rules_import_no_qt():
    code = "import sys, studio.debugger.run_rules; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_new_thread_and_a_finished_run_ask_for_input(debugger, rules):
    assert rules.for_run() == Move(RunAction.ASK_INPUT)
    assert rules.for_run("step") == Move(RunAction.ASK_INPUT, "pause")
    assert rules.for_run(until=("b",)) == Move(RunAction.ASK_INPUT, until=("b",))
    assert rules.for_step_back() == rules.for_run_again() == Move(RunAction.NOTHING)
    assert not (rules.can_stop or rules.can_use_step or rules.can_use_branch)

    start(debugger, "line")
    assert (rules.for_run(), rules.primary_label) == (Move(RunAction.ASK_INPUT), "Run")
    assert rules.can_use_step and rules.can_use_branch and not rules.can_stop
    rules.last_input = [None]
    assert rules.for_run_again() == Move(RunAction.RUN_AGAIN, input=None)


def test_a_paused_run_resumes_until_it_is_stopped(debugger, rules):
    start(debugger, "line", "pause")
    assert rules.for_run("step") == Move(RunAction.RESUME, "step")
    assert rules.for_run(until=("c",)) == Move(RunAction.RESUME, until=("c",))
    assert (rules.primary_label, rules.can_stop, rules.can_pause) == ("Continue", True, False)

    rules.stopped = True
    debugger.stop()
    assert (rules.for_run(), rules.primary_label) == (Move(RunAction.ASK_INPUT), "Run")
    assert not rules.can_stop
    debugger.go("step")
    assert rules.for_run() == Move(RunAction.RESUME)


def test_an_earlier_step_forks_and_stepping_back_from_it_only_looks(debugger, rules):
    start(debugger, "line")
    before_b, before_c = debugger.before("b"), debugger.before("c")
    assert rules.for_step_back() == Move(RunAction.STEP_BACK, "pause", step=before_c)

    rules.select(before_c)
    assert rules.for_run("step") == Move(RunAction.FORK, "step", step=before_c)
    assert rules.for_step_back() == Move(RunAction.SELECT, "pause", step=before_b)
    assert (rules.primary_label, rules.can_stop) == ("Run on", False)
    rules.select(debugger.branch.head)
    assert rules.selected is None

    rules.select(before_b)
    debugger.fork(before_b, pace="pause")
    assert (rules.selected, rules.for_run()) == (None, Move(RunAction.RESUME))
    rules.select(before_b)
    debugger.open_thread()
    assert (rules.selected, rules.step) == (None, None)


def test_the_end_of_another_branch_is_resumed_on_that_branch(debugger, rules):
    start(debugger, "line", "pause")
    debugger.go("step")
    first = debugger.branch
    debugger.fork(debugger.before("a"))
    rules.select(first.head)
    assert rules.for_run() == Move(RunAction.RESUME)
    debugger.loop.run_until_complete(rules.enter_shown_branch())
    assert (debugger.branch, rules.selected) == (first, None)


def test_run_waits_for_an_answer_only_when_nothing_else_can_run(debugger, rules):
    start(debugger, "question")
    assert rules.for_run() == rules.for_run("step") == Move(RunAction.WAIT_FOR_ANSWER)

    start(debugger, "beside", "pause")
    debugger.go("step", task=next(t.id for t in debugger.paused.tasks if t.path == ("ask",)))
    assert rules.moment.questions
    assert rules.for_run() == Move(RunAction.RESUME)


def test_an_answer_pauses_only_for_a_user_who_is_stepping(rules):
    rules.note_pace("into")
    assert rules.answer_pace == "pause"
    rules.note_pace("continue")
    assert rules.answer_pace == "continue"


def test_a_failed_run_is_retried(debugger, rules):
    start(debugger, "failing")
    assert (rules.for_run(), rules.primary_label) == (Move(RunAction.RESUME), "Retry")
    rules.select(debugger.before("a"))
    assert (rules.failure, rules.primary_label) == (None, "Run on")


def test_step_out_is_offered_only_inside_a_subgraph(debugger, rules):
    start(debugger, "nested", "pause")
    debugger.go("step")
    assert not rules.can_step_out
    debugger.go("into")
    assert rules.can_step_out


def test_a_run_in_progress_can_only_be_paused_or_stopped(debugger, rules):
    running = debugger.begin(debugger.fresh(shape="slow").session.run({}))
    debugger.until(lambda: "waiting" in debugger.printed)
    rules.last_input = [{}]
    assert (
        rules.for_run() == rules.for_step_back() == rules.for_run_again() == Move(RunAction.NOTHING)
    )
    assert (rules.primary_label, rules.can_stop, rules.can_start) == ("Pause", True, False)
    debugger.stop()
    debugger.until(running.done)
