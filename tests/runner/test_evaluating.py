"""Expressions over a step's state, in a real runner."""

import asyncio

import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.debugger import evaluating
from studio.debugger.evaluating import Evaluation, PausedFrame, keys_read
from studio.debugger.lines import in_file
from studio.protocol.events import Notice
from studio.protocol.requests import Breakpoint
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger, write_program
from tests.support.interpreter import RUNNER_PYTHON

KEY = "q7Lm2Xv9Rt4Zb8Nc3Kd6"
PROGRAM = f"""
    import sqlite3, threading
    from langgraph.config import get_config
    from langgraph.types import interrupt

    FREED = []

    @dataclass
    class Order:
        items: list
        api_key: str

    class Basket:
        def __init__(self):
            self.items, self.fill, self.password = ["tea"], lambda: None, "hunter"

        def __del__(self):
            FREED.append(self.items)

    def first(state):
        order = Order(list(range(100)), "{KEY}")
        value = {{"order": order, "basket": Basket(), "lock": threading.Lock(), "text": "a" * 9999}}
        return {{"n": 3, "value": value}}

    def first(state, fill=first):
        db = sqlite3.connect(":memory:")
        return fill(state)

    async def second(state):
        value = state["value"]
        log = [len(value["order"].items), value["basket"].items, len(FREED)]
        return {{"log": log, "n": double(state["n"])}}

    def double(number):
        print("doubling")
        return 2 * number

    def other(state):
        return {{"n": 9}}

    async def later(number):
        await asyncio.sleep(0)
        return number

    graph = chain(first, second).compile()
"""
UNTOUCHED = [100, ["tea"], 0]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    file = write_program(tmp_path_factory.mktemp("program"), PROGRAM)
    debugger = Debugger(f"{file}:graph", RUNNER_PYTHON)
    yield debugger
    debugger.shut()


@pytest.fixture
def paused(program):
    program.fresh(Breakpoint("before", ("second",))).run({})
    return program


def evaluate(debugger, code, step=None):
    evaluation = Evaluation(debugger.session, code, step or debugger.moment.root)
    return debugger.loop.run_until_complete(evaluation.result(plain=True))


def test_it_has_the_real_objects_of_any_step_and_the_names_of_the_program(paused):
    assert evaluate(paused, "isinstance(state['value']['order'], Order)").plain is True
    assert evaluate(paused, "[state['n'] + k for k in range(2)]").text == "[3, 4]"
    assert evaluate(paused, "len(state['value']['text'])").plain == 9999
    assert evaluate(paused, "import math; math.factorial(await later(state['n']))").plain == 6
    assert evaluate(paused, "'n' in state", paused.before("first")).plain is False
    odd = evaluate(paused, "a = [{3, 10}, 2**70, {(1, 2): b'x'}]; a.append(a); a")
    assert odd.plain == [[3, 10], str(2**70), {"(1, 2)": "b'x'"}, "…"]


def test_it_changes_neither_the_stored_step_nor_the_paused_run(paused):
    events = len(paused.thread.events)
    result = evaluate(
        paused,
        "import gc; v = state.pop('value'); v['order'].items.clear(); v['basket'].items.clear()\n"
        "lock = v['lock']; del v; gc.collect(); second = None; double(2), lock",
    )
    assert (result.text, result.printed) == ("(4, <lock>)", "doubling\n")
    assert evaluate(paused, "state['value']['basket'].items").plain == ["tea"]
    assert len(paused.thread.events) == events and not paused.printed
    paused.go()
    assert paused.values["log"] == UNTOUCHED


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("state[", "That is not a Python expression"),
        ("", "End with an expression"),
        ("state['n'] = 1", "End with an expression"),
        ("state['count']", "KeyError: 'count'\nThe state has: "),
        ("n", 'write state["n"]'),
        ("state.n", 'write state["n"]'),
        ("sys.exit(3)", "SystemExit: 3"),
        ("input()", "cannot ask for input"),
        ("int(state['value']['order'].api_key)", "[hidden:api_key]"),
    ],
)
def test_an_error_names_its_cause(paused, code, said):
    assert said in evaluate(paused, code).error.message
    assert paused.paused


@pytest.mark.parametrize("code", ["state", "state['value']['order'].api_key", "print(state)"])
def test_secrets_are_hidden(paused, code):
    result = repr(evaluate(paused, code))
    assert KEY not in result and "[hidden:api_key]" in result


def test_a_result_that_is_cut_shows_no_half_of_a_secret(paused):
    """Hiding shortens the text so much that the place of the cut would come into view."""
    code = "x = {'api_key': 'zq' + str(7**1200)}; x, x['api_key'] * 1000"
    text = evaluate(paused, code).text
    assert text.endswith("…") and "zq" not in text


def test_a_short_password_in_any_object_is_hidden(paused):
    assert evaluate(paused, "state['value']['basket'].password").plain == "[hidden:password]"


def test_a_paused_frame_has_its_own_variables_even_while_it_blocks_the_loop(program):
    pause_at(program, "return 2 * number")
    assert program.paused.blocks_loop
    assert evaluate(program, "[number + k for k in range(2)]", PausedFrame(0)).plain == [3, 4]
    assert evaluate(program, "five = 5; breakpoint(); double(five)", PausedFrame(0)).plain == 10
    assert evaluate(program, "len(value), number", PausedFrame(1)).error.message.startswith("Name")
    assert evaluate(program, "len(value)", PausedFrame(1)).plain == 4
    assert "no longer paused" in evaluate(program, "0", PausedFrame(2)).error.message
    assert evaluate(program, "state['n']").plain == 3
    program.go()
    assert program.values["n"] == 6


def test_an_assignment_sets_the_variable_that_the_frame_goes_on_with(program):
    pause_at(program, "return 2 * number")
    here = PausedFrame(0)
    assert evaluate(program, "number = 5", here).plain == 5
    assert evaluate(program, "number += await later(1); 0", here).plain == 0
    assert "ZeroDivision" in evaluate(program, "number = 0; 1 / 0", here).error.message
    assert "no variable “numbr”" in evaluate(program, "numbr = 1", here).error.message
    assert evaluate(program, "value = [7]", PausedFrame(1)).plain == [7]
    outer, inner = program.paused.frames[-2:]
    assert (outer.locals["value"], inner.locals["number"]) == ("[7]", "6")
    program.go()
    assert program.values["n"] == 12


def pause_at(program, text):
    file = program.target.file
    program.fresh(in_file(file, file.read_text().split("\n").index(f"    {text}") + 1)).run({})


def test_a_frame_is_evaluated_on_its_thread_and_in_its_context_but_outside_the_run(program):
    pause_at(program, "return fill(state)")
    here, events = PausedFrame(0), len(program.thread.events)
    assert evaluate(program, "db.execute('select 7').fetchone()", here).plain == [7]
    node = "get_config()['metadata']['langgraph_node']"
    assert evaluate(program, node, here).plain == "first"
    assert evaluate(program, f"await later({node})", here).plain == "first"
    assert "no part of the run" in evaluate(program, "interrupt('?')", here).error.message
    assert evaluate(program, "chain(other).compile().invoke({})['n']", here).plain == 9
    program.go()
    added = len(program.thread.events) - events
    pause_at(program, "return fill(state)")
    program.go()
    assert len(program.thread.events) - events == added


def test_what_an_expression_changes_is_shown_and_is_not_blamed_on_the_node(program):
    pause_at(program, "return 2 * number")
    evaluate(program, "state['n'] = 8; value['text'] = 'b'; log.append(7)", PausedFrame(1))
    assert program.paused.frames[0].locals["log"].endswith("7]")
    program.go()
    said = {(e.code, str(e.message)) for e in program.thread.events if isinstance(e, Notice)}
    assert "mutated-state" not in dict(said)
    assert {text for code, text in said if code == "expression"} == {
        f"Your expression changed “{key}”." for key in ("n", "value")
    }


def test_a_cancellation_on_the_paused_thread_never_reaches_the_node(program, tmp_path):
    pause_at(program, "return 2 * number")
    endless = cancel(program, "while True: pass\n0", tmp_path, PausedFrame(0))
    assert endless.result().error.message == "Cancelled."

    async def race():
        for turn in range(60):
            evaluation = Evaluation(program.session, "sum(n for n in range(9999))", PausedFrame(0))
            task = asyncio.ensure_future(evaluation.result())
            await asyncio.sleep(turn / 10_000)
            await evaluation.cancel()
            await asyncio.gather(task, return_exceptions=True)

    program.loop.run_until_complete(race())
    program.go()
    assert program.values["n"] == 6


@pytest.mark.parametrize(
    ("code", "keys"),
    [
        ("state['a'][0] + state.get('b', 1)", {"a", "b"}),
        ("state['a'], len(state)", None),
        ("[state[k] for k in 'ab']", None),
        ("eval('state')", None),
    ],
)
def test_only_the_keys_that_are_read_are_copied(code, keys):
    assert keys_read(code) == keys


def cancel(debugger, code, tmp_path, scope=None):
    """Cancel an expression once it has begun, and return the task that awaits its result."""
    begun = tmp_path / "begun"
    code = f"open({str(begun)!r}, 'w').close()\n{code}"
    evaluation = Evaluation(debugger.session, code, scope or debugger.moment.root)
    task = debugger.begin(evaluation.result())
    debugger.until(begun.exists)
    debugger.loop.run_until_complete(evaluation.cancel())
    debugger.loop.run_until_complete(asyncio.wait([task]))
    return task


@pytest.mark.parametrize("code", ["while True: pass\n0", "threading.Event().wait()"])
def test_a_cancelled_expression_leaves_the_run_as_it_was(paused, code, tmp_path):
    assert cancel(paused, code, tmp_path).result().error.message == "Cancelled."
    live = paused.live
    paused.go()
    assert live.over and paused.values["log"] == UNTOUCHED


def test_a_call_that_cannot_be_interrupted_costs_the_process_only_if_no_run_is_in_it(
    paused, monkeypatch
):
    monkeypatch.setattr(evaluating, "_PATIENCE", 0.2)
    session, code = paused.session, "import itertools; sum(itertools.repeat(0))"

    async def give_up():
        evaluation = Evaluation(session, code, None)
        task = asyncio.ensure_future(evaluation.result())
        probe = Evaluation(session, "0", None)
        while (await asyncio.wait([asyncio.ensure_future(probe.result())], timeout=0.5))[0]:
            pass
        with pytest.raises(StudioError, match="cannot interrupt"):
            await evaluation.cancel()
        assert session.paused
        await session.stop()
        with pytest.raises(StudioError) as ended:
            await task
        assert ended.value.code == ErrorCode.STOPPED

    paused.loop.run_until_complete(give_up())
    assert evaluate(paused, "state['n']").plain == 3


def test_the_command(paused):
    paused.go()
    target, thread = paused.target.file, paused.thread.id
    with paused.history.database() as db:
        stored = list(db.iterdump())
    at = paused.before("second").id[-8:]
    result = sgstudio(
        "eval", target, "double(state['n'])", "--thread", thread, "--at", at, "--json"
    )
    assert (result.status, result.json, result.err) == (
        0,
        {"value": 6, "type": "int"},
        "doubling\n",
    )
    failed = sgstudio("eval", target, "1 / 0", "--thread", thread, "--json")
    assert failed.status == 1 and "ZeroDivisionError" in failed.json["error"]["message"]
    with paused.history.database() as db:
        assert list(db.iterdump()) == stored
