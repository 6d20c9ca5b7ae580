"""Pausing and stepping at the lines of a node."""

import random
import time
from pathlib import Path

import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.debugger import lines
from studio.engine.failures import is_users
from studio.protocol.events import LineReached
from studio.protocol.requests import Breakpoint
from tests.runner.conftest import PROGRAMS, shared_debugger
from tests.support.interpreter import needs

SOURCE = (PROGRAMS / "lines.py").read_text("utf-8").splitlines()
MARKS = {text.rpartition("  # ")[2]: n for n, text in enumerate(SOURCE, 1) if "  # " in text}


@pytest.fixture(scope="module")
def d(tmp_path_factory):
    yield from shared_debugger(tmp_path_factory, "lines.py")


def at(d, mark, condition=""):
    return Breakpoint("line", condition=condition, file=str(d.target.file), line=MARKS[mark])


def start(d, shape, *marks, **config):
    d.fresh(*(at(d, mark) for mark in marks), shape=shape, **config).run({})


def where(d):
    if not (d.paused and d.paused.frames):
        return f"before {d.held[0]}" if d.paused else d.status
    return SOURCE[d.paused.frames[-1].line - 1].rpartition("  # ")[2].strip()


def walk(d, *steps):
    return [d.step_line(how) or where(d) for how in steps]


def local(d, name):
    return d.paused.frames[-1].locals[name]


def test_a_breakpoint_shows_the_stack_and_its_locals(d):
    d.fresh(at(d, "doubled", "number == 2")).run({})
    assert [(f.function, f.line, f.locals) for f in d.paused.frames] == [
        (
            "add_up",
            MARKS["call"],
            {"state": "{'log': [], 'parts': []}", "total": "2", "number": "2"},
        ),
        ("double", MARKS["doubled"], {"number": "2", "twice": "4"}),
    ]
    assert (d.held, d.paused.blocks_loop, d.paused.busy) == (["add_up"], False, False)
    d.go()
    assert d.values["n"] == 10


def test_steps_go_over_into_and_out_and_on_to_the_router_and_the_next_node(d):
    start(d, "plain", "def")
    assert where(d) == "first"
    assert walk(d, "over", "over", "into", "over", "over", "over", "into", "out") == [
        *("loop", "call", "double", "doubled", "loop", "call", "double", "loop")
    ]
    assert walk(d, *["over"] * 7, "into") == [
        *("call", "loop", "with", "long", "last", "router", "before after", "after")
    ]
    d.go()
    assert d.values["n"] == 10


@pytest.mark.parametrize(("mark", "stops"), [("middle", "long"), ("with", "with")])
def test_a_statement_pauses_once_however_many_lines_it_has(d, mark, stops):
    start(d, "plain", mark)
    assert where(d) == stops
    d.go()
    assert d.status == "done"


def test_stepping_a_task_from_a_line_finishes_its_node(d):
    start(d, "plain", "first")
    d.go("step")
    assert where(d) == "before after"


@pytest.mark.parametrize(
    ("shape", "mark", "held"),
    [
        ("plain", "router", ["add_up"]),
        ("tools", "tool", ["tools"]),
        ("pools", "double", ["pools"]),
        ("calls_graph", "works", ["calls_graph/works"]),
    ],
)
def test_it_pauses_wherever_a_node_leads(d, shape, mark, held):
    d.fresh(at(d, mark), shape=shape).run({"messages": []} if shape == "tools" else {})
    assert (where(d), d.held) == (mark, held)
    d.go()
    assert d.status == "done"


def test_it_steps_in_middleware_past_the_library(d):
    needs(1, 2)
    d.fresh(at(d, "middleware"), shape="agent").run({"messages": ["Hi"]})
    assert (where(d), d.held) == ("middleware", ["model"])
    assert walk(d, "into") == ["replied"] and "content='Hello'" in local(d, "reply")


def test_it_steps_through_an_entrypoint_and_its_tasks(d):
    start(d, "functional", "task")
    assert walk(d, "into", "out", "over") == ["halve", "halved", "done"]


def test_nothing_is_traced_without_a_line_breakpoint(d):
    start(d, "is_traced", "traced")
    d.go()
    assert d.values["n"] == 1
    start(d, "is_traced")
    assert d.values["n"] == 0


def test_it_pauses_in_a_reducer(d):
    start(d, "plain", "reducer")
    assert (where(d), local(d, "new"), d.held) == ("reducer", "[1]", [])
    d.go()
    assert d.values["parts"] == [1]


def test_a_step_finds_its_way_back_from_a_thread_and_a_subgraph(d):
    start(d, "calls_tool", "tool")
    assert walk(d, "out") == ["priced"]
    start(d, "calls_graph", "invoke")
    assert walk(d, "into", "out") == ["works", "invoked"]
    start(d, "calls_graph", "invoke")
    assert walk(d, "over") == ["invoked"]


def test_a_step_over_an_await_stays_in_its_task(d):
    start(d, "async", "await")
    task = d.paused.tasks[0].id
    assert d.paused.blocks_loop
    assert walk(d, "over") == ["awaited"]
    assert (d.paused.tasks[0].id, local(d, "first")) == (task, "0")
    d.go()
    assert d.values["log"] == [1, 2, 3]


def test_parallel_tasks_pause_in_turn_and_do_not_take_over_a_step(d):
    start(d, "parallel", "works")
    seen = []
    while d.paused:
        given = local(d, "state")
        assert (walk(d, "over"), local(d, "state")) == (["worked"], given)
        seen.append(local(d, "item"))
        d.go()
    assert (sorted(seen), d.values["log"]) == (["0", "2", "3"], [0, 20, 30])


@pytest.mark.parametrize("seed", range(4))
def test_any_steps_meet_every_breakpoint_and_give_the_result_of_a_straight_run(d, seed):
    choices = random.Random(seed)
    start(d, "mixed", "works", "await")
    while d.paused:
        if choices.random() < 0.7:
            d.step_line(choices.choice(["over", "into", "out"]))
        else:
            d.go(choices.choice(["continue", "step", "into"]))
    assert d.values["log"] == [1, 0, 10, 2, 20, 10]
    assert sum(isinstance(event, LineReached) for event in d.events) == 5


def test_tasks_that_wait_for_their_turn_pass_a_breakpoint_that_was_removed(d):
    start(d, "parallel", "works")
    d.set_breakpoints([])
    d.go()
    assert d.status == "done"


def test_a_breakpoint_takes_effect_in_a_node_that_is_running(d):
    running = d.begin(d.fresh(shape="spins").session.run({}))
    d.until(lambda: "spinning" in d.printed)
    d.set_breakpoints([at(d, "spin")])
    d.until(running.done)
    assert where(d) == "spin"
    (d.target.folder / "stop").touch()
    d.set_breakpoints([])
    d.go()
    assert d.status == "done"


def test_a_breakpoint_that_is_set_at_a_pause_takes_effect_in_the_frames_above(d):
    start(d, "plain", "double")
    d.set_breakpoints([at(d, "last")])
    d.go()
    assert where(d) == "last"


@pytest.mark.parametrize(("shape", "mark"), [("hurries", "hurry"), ("idles", "idle")])
def test_no_timeout_counts_the_pause(d, shape, mark):
    needs(1, 2) if shape == "idles" else None
    start(d, shape, mark)
    time.sleep(0.7)
    d.go()
    assert (d.ended.error, d.values["n"]) == (None, 1)


def test_a_pause_undoes_nothing_that_another_thread_did_meanwhile(d):
    start(d, "shares", "join")
    (d.target.folder / "stop").touch()
    d.until(lambda: "counted" in d.printed)
    d.go()
    assert d.values["n"] == 1


def test_a_node_that_starts_again_passes_the_pauses_that_it_had(d):
    start(d, "stops")
    assert (where(d), local(d, "turn"), d.printed) == ("breakpoint", "0", "turn 0\n")
    d.stop()
    with pytest.raises(StudioError) as refused:
        d.go()
    assert refused.value.code == ErrorCode.RESTART_NODE
    d.session.may_restart_node = True
    d.go()
    assert (where(d), local(d, "turn")) == ("breakpoint", "1")
    assert walk(d, "over", "over")[-1] == "stopped"


def test_a_condition_that_fails_pauses_and_says_so(d):
    d.fresh(at(d, "first", "missing")).run({})
    assert "NameError" in d.paused.detail


def test_a_line_that_no_run_comes_to_is_refused(d):
    with pytest.raises(StudioError, match="never comes to line 3 of lines"):
        lines.in_file(d.target.file, 3)
    d.fresh(Breakpoint("line", file=str(d.target.file), line=3)).run({})
    assert d.status == "done" and "never comes to line 3" in d.notices[0][2]


def test_a_failure_keeps_its_locals_without_secrets_or_effects(d):
    start(d, "fails", customer="customer-4711")
    outer, inner = (frame.locals for frame in d.ended.error.frames)
    assert inner == {"top": "6", "bottom": "0"}
    assert (outer["hostile"], d.printed) == ("Hostile(size=3)", "")
    assert outer["login"] == "Login(user='ann', password='[hidden:password]')"
    assert outer["huge"].startswith("[0, 1, 2") and max(map(len, outer.values())) <= 1001
    stored = b"".join(file.read_bytes() for file in Path(d.history.folder).glob("runs.sqlite*"))
    assert b"Hostile(size=3)" in stored
    for secret in (b"hunter2hunter2", b"wrapped-value", b"untracked-value", b"customer-4711"):
        assert secret not in stored


def test_code_that_is_built_into_a_library_is_not_the_users():
    import PySide6.QtCore  # noqa: F401
    from shibokensupport import feature  # PySide6 runs it at every import.

    assert is_users(__file__) and not is_users(feature.feature_imported.__code__.co_filename)
