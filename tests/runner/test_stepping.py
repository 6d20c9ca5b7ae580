"""Moves, breakpoints, questions and failures."""

import time

import pytest

from studio.core.errors import StudioError
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.picture import picture_of
from studio.protocol.requests import Breakpoint, Options


def before(node, condition=""):
    return Breakpoint("before", tuple(node.split("/")), condition)


def test_step_goes_over_a_subgraph_and_into_enters_it(shapes):
    shapes.fresh(shape="subgraph").run({}, "step")
    assert shapes.held == ["sub"] and shapes.paused.tasks[0].nested
    shapes.go("step")
    assert shapes.held == ["z"]
    shapes.fresh(shape="subgraph").run({}, "step")
    shapes.go("into")
    assert shapes.held == shapes.next == ["sub/x"]
    shapes.go("out")
    assert shapes.held == ["z"] and shapes.printed.split() == ["a", "x", "y"]


@pytest.mark.parametrize("shape", ["uneven_join", "one_at_a_time"])
def test_the_user_chooses_which_parallel_task_goes_next(shapes, shape):
    shapes.fresh(shape=shape).run({}, "step")
    assert shapes.held[:2] == ["b", "c"]
    shapes.go("step", task=shapes.paused.tasks[1].id)
    assert shapes.printed.split() == ["a", "c"]
    assert shapes.held[0] == shapes.next[0] == "b" and "c" not in shapes.next


def test_an_entrypoint_is_stepped_task_by_task(shapes):
    shapes.fresh(shape="functional").run({}, "pause")
    assert set(shapes.held) == {"main/double"} and not shapes.printed
    shapes.go("step")
    assert shapes.printed == "double\n"


def test_step_back_pauses_before_what_ran_last_and_keeps_the_old_branch(shapes):
    shapes.fresh(shape="subgraph").run({}, until=("sub", "y"))
    for expected in ("sub/x", "a"):
        shapes.step_back()
        assert shapes.held == [expected]
    with pytest.raises(StudioError, match="Nothing has run"):
        shapes.step_back()
    assert len(shapes.thread.branches) == 3


@pytest.mark.parametrize(
    ("shape", "point", "stops"),
    [
        ("subgraph", before("sub/y"), [["sub/y"]]),
        ("subgraph", Breakpoint("after", ("sub", "y")), [["z"]]),
        ("subgraph_in_sync_function", before("a/y"), [["a/w", "a/y"]] * 2),
        ("subgraph_without_checkpoints", before("sub/y"), [["sub/y"]]),
        ("send_loop", before("a"), [["a"]] * 3),
        ("send_loop", before("a", "state['n'] == 2"), [["a"]]),
        ("send_loop", Breakpoint("condition", condition="state['n'] >= 1"), [["work"] * 2]),
        ("send_loop", Breakpoint("change", key="n"), [["work"] * 2] * 2),
        ("send_loop", Breakpoint("before", ("a",), enabled=False), []),
        ("error_handler", Breakpoint("error"), [["b (on error)"]]),
        ("retry", Breakpoint("error"), [["a"]] * 2),
        ("async_retry", Breakpoint("error"), [["a"]] * 2),
    ],
)
def test_breakpoints(shapes, shape, point, stops):
    shapes.fresh(point, shape=shape).run({})
    for held in stops:
        assert (shapes.paused.reason, shapes.held) == ("breakpoint", held)
        shapes.go()
    assert shapes.status == "done"


@pytest.mark.parametrize("shape", ["retry", "async_retry"])
def test_a_run_that_is_let_go_before_a_retry_resumes_past_it(shapes, shape):
    shapes.fresh(Breakpoint("error"), shape=shape, again=True).run({})
    assert (shapes.paused.detail, shapes.printed) == ("a raised ConnectionError", "a\n")
    shapes.release()
    assert (shapes.ended.reason, shapes.next) == ("breakpoint", ["a"])
    shapes.session.may_restart_node = True
    shapes.go()
    assert (shapes.status, shapes.printed.split()) == ("done", ["a", "a", "a", "b"])


def test_an_entrypoint_that_is_held_before_a_retry_can_be_stepped(debug):
    debugger = debug("""
        from langgraph.func import entrypoint
        failures = [ConnectionError()]
        @entrypoint(retry_policy=RetryPolicy(initial_interval=0, jitter=False))
        def graph(given):
            if failures: raise failures.pop()
            return "through"
    """)
    debugger.fresh(Breakpoint("error")).run({})
    assert debugger.held == ["graph"]
    debugger.go("step")
    assert debugger.values == "through"


def test_a_broken_condition_pauses_and_says_why(shapes):
    shapes.fresh(before("b", "state['log'] > 1"), shape="uneven_join").run({})
    assert "TypeError" in shapes.paused.detail


def test_a_resume_does_not_break_where_it_was_paused(shapes):
    shapes.fresh(before("sub/y"), before("sub"), shape="subgraph").run({})
    for stop in ("sub", "sub/y"):
        assert shapes.held == [stop]
        shapes.stop()
        assert shapes.next == [stop]
        shapes.go()
    assert shapes.printed.split() == ["a", "x", "y", "z"]


def test_continue_never_answers_and_a_second_question_still_waits(shapes):
    shapes.fresh(shape="two_questions").run({})
    shapes.answer("Ada")
    for _ in range(2):
        assert shapes.status == "waiting"
        assert [question.value for question in shapes.moment.questions] == ["address"]
        shapes.go()
    shapes.answer("1 Main St")
    assert shapes.values["log"] == ["Ada", "1 Main St", "b"]


def test_parallel_questions_are_answered_each_on_its_own(shapes):
    shapes.fresh(shape="parallel_questions").run({})
    assert [question.value for question in shapes.moment.questions] == ["first", "second"]
    shapes.answer("two", index=1)
    assert [question.path for question in shapes.moment.questions] == [("b",)]
    shapes.answer("one")
    assert shapes.values["log"] == ["a", "one", "two", "d"]


@pytest.mark.parametrize("answer", ["a sentence", False, 0, "", {"a": [1]}, {}, None])
def test_an_answer_keeps_its_type(shapes, answer):
    shapes.fresh(shape="question_in_subgraph").run({})
    assert [question.path for question in shapes.moment.questions] == [("sub", "y")]
    shapes.answer(answer)
    assert repr(shapes.values["log"][-3]) == repr(answer)


def test_an_answer_to_no_pending_question_is_refused(shapes):
    shapes.fresh(shape="two_questions").run({})
    with pytest.raises(StudioError, match="No question with the id"):
        shapes.go(answers={"0" * 32: "x"})


def test_new_input_leaves_a_waiting_run_resumable(shapes):
    shapes.fresh(shape="two_questions").run({})
    shapes.run({"n": 1})
    shapes.switch_branch(shapes.thread.branches[0])
    shapes.answer("x")
    shapes.answer("y")
    assert shapes.values == {"log": ["x", "y", "b"]}


def test_retries_and_cache_hits_are_visible(shapes):
    shapes.fresh(shape="retry", again="seen").run({})
    (flaky,) = (task for task in shapes.thread.tasks.values() if task.path == ("a",))
    assert [(r.attempt, r.message) for r in flaky.retries] == [
        (2, "ConnectionError: down"),
        (3, "ConnectionError: down"),
    ]
    assert [line.text for line in flaky.printed] == ["a\n"] * 3
    shapes.fresh(shape="cache_hit").run({})
    assert [t.status for t in shapes.thread.tasks.values() if t.path == ("b",)] == [
        "done",
        "cached",
    ]


def test_a_parent_jump_lights_the_child_and_the_edge(shapes):
    shapes.fresh(shape="command_to_parent").run({})
    picture = picture_of(shapes.moment)
    assert picture.nodes["sub", "y"].status == "done"
    assert (("sub",), "z", "") in picture.hops


def test_the_picture_of_an_earlier_step_is_as_it_was_then(shapes):
    shapes.fresh(shape="send_loop").run({})
    assert picture_of(shapes.moment).nodes["work",].count == 4
    then = picture_of(Moment.of(shapes.before("work")))
    assert (then.nodes["a",].count, then.nodes["work",].status) == (1, "next")
    assert (("a",), "END", "END") not in then.hops


def test_one_node_runs_alone_and_saves_nothing(shapes):
    shapes.fresh(shape="mutation_in_place").run({})
    events = len(shapes.thread.events)
    trial = shapes.try_node(shapes.before("b"), "c")
    assert (trial.writes, trial.error) == ({"log": [1]}, None)
    assert "KeyError" in shapes.try_node(shapes.before("a"), "c").error.message
    assert len(shapes.history.load(shapes.thread.id).events) == events


def test_a_write_conflict_is_an_error_and_the_state_is_still_readable(shapes):
    shapes.fresh(shape="write_conflict").run({})
    assert "Can receive only one value" in shapes.ended.error.message
    assert shapes.values == {"log": ["a"]}


def test_only_the_route_taken_lights_up(debug):
    debugger = debug("""
        builder = chain("a").add_node("b", logs("b"))
        routes = {"odd": "b", "even": "b"}
        builder.add_conditional_edges("a", lambda s: ["even", "odd"][s["n"] % 2], routes)
        graph = builder.compile()
    """)
    for n, label in enumerate(["even", "odd"]):
        debugger.fresh().run({"n": n})
        assert debugger.values["log"] == ["a", "b"]
        assert picture_of(debugger.moment).hops == {(("START",), "a", ""), (("a",), "b", label)}


def test_a_runaway_loop_pauses_at_the_limit_and_can_be_continued(debug):
    debugger = debug("""
        def tick(state): return {"n": state["n"] + 1}
        graph = chain(chain(tick).add_edge("tick", "tick").compile(name="sub")).compile()
    """)
    debugger.session.options = Options(max_steps=7)
    debugger.run({"n": 0})
    for n in (7, 14):
        assert (debugger.paused.reason, debugger.held) == ("limit", ["sub/tick"])
        assert debugger.thread.plain(debugger.moment.step)["n"] == n
        debugger.go()
    debugger.release()
    assert (debugger.ended.status, debugger.ended.reason) == ("paused", "limit")


def test_paused_time_counts_against_no_timeout(debug):
    debugger = debug("""
        inner = chain("x", "y").compile()
        async def outer(state): return await inner.ainvoke({})
        builder = StateGraph(State).add_node(outer, timeout=1.0).add_edge(START, "outer")
        graph = builder.compile()
        graph.step_timeout = 1.0
    """)
    debugger.run({}, until=("outer", "y"))
    time.sleep(1.2)
    debugger.go()
    assert debugger.status == "done"


def test_more_sync_subgraphs_than_threads_can_be_stepped(debug):
    debugger = debug("""
        inner = chain("x").compile()
        builder = StateGraph(State).add_node("work", lambda state: inner.invoke({}))
        builder.add_conditional_edges(START, lambda state: [Send("work", {})] * 40)
        graph = builder.compile()
    """)
    debugger.fresh(before("work/x")).run({})
    assert debugger.paused.reason == "breakpoint"
    debugger.set_breakpoints([])
    debugger.go()
    while debugger.paused:
        debugger.go()
    assert debugger.values["log"] == ["x"] * 40


def test_the_graphs_own_interrupts_name_and_config_are_kept(debug):
    debugger = debug("""
        def b(state, config): return {"value": config["configurable"]["colour"]}
        graph = chain("a", b).compile(interrupt_before=["b"], name="Mine")
        graph = graph.with_config(configurable={"colour": "red"})
    """)
    debugger.run({})
    assert (debugger.status, debugger.ended.reason, debugger.next) == ("paused", "static", ["b"])
    debugger.go()
    assert (debugger.values["value"], debugger.info.name) == ("red", "Mine")


def test_a_failure_shows_the_users_frames_and_a_retry_repeats_nothing(debug, tmp_path):
    debugger = debug("""
        def helper(): return 1 / 0
        def bad(state):
            time.sleep(0.2)
            return {"n": helper()}
        def good(state): print("good")
        graph = chain("a", bad).add_node(good).add_edge("a", "good").compile()
    """)
    debugger.run({})
    error = debugger.ended.error
    assert (error.path, error.message) == (("bad",), "ZeroDivisionError: division by zero")
    assert [frame.function for frame in error.frames] == ["bad", "helper"]
    file = tmp_path / "agent.py"
    assert "1 / 0" in file.read_text().splitlines()[error.frames[-1].line - 1]
    file.write_text(file.read_text().replace("1 / 0", "1 * 5"))
    debugger.go()
    assert (debugger.values["n"], debugger.printed) == (5, "good\n")


def test_a_router_that_fails_leaves_its_node_to_run_again(debug, tmp_path):
    debugger = debug("""
        builder = chain("a").add_node("b", logs("b"))
        graph = builder.add_conditional_edges("a", lambda s: "tpyo", {"typo": "b"}).compile()
    """)
    debugger.run({})
    assert "The router returned 'tpyo', but its routes are 'typo'" in debugger.ended.error.message
    assert debugger.next == ["a"]
    file = tmp_path / "agent.py"
    file.write_text(file.read_text().replace("tpyo", "typo"))
    debugger.go()
    assert debugger.values["log"] == ["a", "b"]


def test_an_answer_that_does_not_fit_its_schema_leaves_the_question_open(debug):
    debugger = debug("""
        typed = {"response_schema": int} if interrupt.__kwdefaults__ else {}
        def ask(state): return {"n": interrupt("How many?", **typed)}
        graph = chain(ask).compile()
    """)
    debugger.run({})
    if debugger.moment.questions[0].schema is None:
        pytest.skip("this LangGraph has no answer schemas")
    debugger.answer("many")
    assert debugger.status == "waiting" and "valid integer" in debugger.ended.error.message
    debugger.go()
    assert (debugger.status, debugger.ended.error) == ("waiting", None)
    debugger.answer(3)
    assert debugger.values["n"] == 3


def test_silent_mistakes_are_reported_on_their_nodes(debug):
    debugger = debug("""
        def fine(state): return {"value": {1, 2, 3}}
        def typo(state): return {"vaule": 1}
        def mutate(state): state["log"].append(1)
        def assign(state): state["n"] = 1
        def lost(state): return Command(goto="nowhere")
        graph = chain("a", fine, typo, mutate, assign, lost).compile()
    """)
    debugger.run({})
    assert [notice[:2] for notice in debugger.notices] == [
        ("unknown-key", "typo"),
        ("mutated-state", "mutate"),
        ("mutated-state", "assign"),
        ("unknown-target", "lost"),
    ]
    assert "Did you mean “value”?" in debugger.notices[0][2]
    assert debugger.thread.plain(debugger.before("mutate"))["log"] == ["a"]
