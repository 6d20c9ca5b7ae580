"""Programs as people write them for `invoke()` keep their meaning under the debugger."""

from collections import Counter

import pytest

from studio.core.errors import StudioError
from studio.protocol.requests import Breakpoint, Options, StateEdit


def test_a_stop_inside_the_users_try_block_takes_no_fallback(debug):
    debugger = debug("""
        inner = chain("x", "y").compile()
        def careful(state):
            try: return inner.invoke({})
            except Exception: print("fallback")
        async def blunt(state):
            try: return await inner.ainvoke({})
            except BaseException: return {"log": ["fallback"]}
        graph = chain(careful, blunt).compile()
    """)
    debugger.fresh(*(Breakpoint("before", (node, "y")) for node in ("careful", "blunt"))).run({})
    for node in ("careful", "blunt"):
        debugger.release()
        assert debugger.next == [f"{node}/y"]
        debugger.session.may_restart_node = True
        debugger.go()
    assert (debugger.values["log"], debugger.printed) == (["x", "y"] * 2, "")


def test_task_calls_are_stepped_across_commands_and_count_towards_the_limit(debug):
    debugger = debug("""
        from langgraph.func import task
        @task
        def double(n): return 2 * n
        def safely(n):
            try: return double(n).result()
            except Exception: return "failed"
        def call(state): return {"log": [safely(n) for n in range(state["n"])]}
        graph = chain(call).compile()
    """)
    debugger.run({"n": 3}, "into")
    for _ in range(3):
        debugger.release()
        debugger.session.may_restart_node = True
        debugger.go("into")
    assert debugger.values["log"] == [0, 2, 4]
    debugger.fresh().options.max_steps = 10
    debugger.run({"n": 500})
    assert debugger.paused.reason == "limit" and len(debugger.thread.tasks) == 12


def test_a_node_may_call_any_of_several_subgraphs(debug, tmp_path):
    debugger = debug("""
        def ask(state): return {"log": [interrupt("ok?")]}
        first = chain("x").compile()
        def call(state): return {"log": first.invoke({})["log"] + second().invoke({})["log"]}
        def second(): return chain(ask, "y").compile()
        graph = chain(call).compile()
    """)
    debugger.run({})
    debugger.answer("yes", pace="step")
    debugger.release()
    assert debugger.next == ["call/y"]
    file = tmp_path / "agent.py"
    file.write_text(file.read_text().replace('"y"', '"z"'))
    debugger.session.may_restart_node = True
    debugger.go()
    assert "has no “y” now. Fork before “call”" in debugger.ended.error.message
    file.write_text(file.read_text().replace('"z"', '"y"'))
    debugger.session.may_restart_node = True
    debugger.go()
    assert debugger.values["log"] == ["x", "yes", "y"]


def test_sync_only_middleware_and_a_connection_made_on_import_work(debug):
    debugger = debug("""
        import sqlite3
        from langchain.agents import create_agent
        from langchain.agents.middleware import wrap_model_call
        from langchain_core.language_models import GenericFakeChatModel
        db = sqlite3.connect(":memory:")
        @wrap_model_call
        def passing(request, handler): return handler(request)
        def query(state): return {"messages": [db.execute("SELECT 'row'").fetchone()[0]]}
        agent = create_agent(GenericFakeChatModel(messages=iter(["Hi"])), middleware=[passing])
        inner = chain(query, schema=MessagesState).compile(name="inner")
        graph = chain(inner, agent, schema=MessagesState).compile()
    """)
    debugger.run({})
    assert [message["content"] for message in debugger.values["messages"]] == ["row", "Hi"]


def test_a_failure_keeps_the_work_of_a_parallel_sync_node(debug):
    debugger = debug("""
        import threading
        charging, failing = threading.Event(), threading.Event()
        def charge(state):
            charging.set(); failing.wait(); time.sleep(0.1)
            print("charged")
            return {"log": ["paid"]}
        def flaky(state):
            if not failing.is_set():
                charging.wait(); failing.set()
                raise ConnectionError
        graph = chain(charge).add_node(flaky).add_edge(START, "flaky").compile()
    """)
    debugger.run({})
    assert (debugger.status, debugger.next) == ("error", ["flaky"])
    debugger.go()
    assert (debugger.values["log"], debugger.printed) == (["paid"], "charged\n")


def test_an_edit_where_the_run_waits_keeps_a_finished_parallel_subgraph(debug):
    debugger = debug("""
        def pay(state): print("paying")
        def ask(state): return {"value": [interrupt("ok?"), state["n"]]}
        inner = chain(pay, schema=TypedDict("Own", {"other": int})).compile()
        graph = chain(ask).add_node("sub", inner).add_edge(START, "sub").compile()
    """)
    debugger.run({"n": 1})
    debugger.fork(debugger.moment.step, [StateEdit(("n",), 2)])
    debugger.answer("yes")
    assert (debugger.values["value"], debugger.printed) == (["yes", 2], "paying\n")


def test_an_answer_outlives_a_failure_and_can_be_replaced(debug):
    debugger = debug("""
        def ask(state): return {"value": [interrupt("name"), 10 / interrupt("number")]}
        graph = chain(ask).compile()
    """)
    debugger.run({})
    debugger.answer("Ada")
    debugger.answer(0)
    debugger.go()
    assert "ZeroDivisionError" in debugger.ended.error.message
    (question,) = debugger.moment.answered.values()
    debugger.go(answers={question.id: 5})
    assert debugger.values["value"] == ["Ada", 2]


@pytest.mark.parametrize("place", ["outer", "before", "after"])
def test_an_answer_outlives_a_kill_wherever_it_strikes(debug, tmp_path, place):
    debugger = debug("""
        def strike(place):
            if os.path.exists(place):
                os.remove(place)
                os._exit(9)
        def ask(state):
            name = interrupt("name")
            strike("before")
            town = interrupt("town")
            strike("after")
            return {"value": [name, town]}
        inner = chain(ask).compile()
        def outer(state):
            strike("outer")
            return inner.invoke({})
        graph = chain(outer).compile()
    """)
    debugger.run({})
    debugger.answer("Ada")
    (tmp_path / place).touch()
    debugger.answer("London")
    debugger.open_thread(debugger.thread.id)
    assert (debugger.status, debugger.moment.questions) == ("error", [])
    debugger.go()
    assert debugger.values["value"] == ["Ada", "London"]


def test_an_answer_outlives_a_pause_inside_its_node(debug):
    debugger = debug("""
        inner = chain("x", "y").compile()
        def ask(state): return {"value": interrupt("name"), **inner.invoke({})}
        graph = chain(ask).compile()
    """)
    debugger.run({})
    debugger.answer("Ada", pace="into")
    assert debugger.held == ["ask/x"]
    debugger.release()
    debugger.session.may_restart_node = True
    debugger.go()
    assert debugger.values == {"value": "Ada", "log": ["x", "y"]}


def test_a_retry_starts_a_stateless_subgraph_over_as_langgraph_does(debug):
    debugger = debug("""
        failures = [ConnectionError()]
        def first(state): print("first")
        def flaky(state):
            if failures: raise failures.pop()
        inner = chain(first, flaky).compile(checkpointer=False)
        policy = RetryPolicy(initial_interval=0, jitter=False)
        builder = StateGraph(State).add_node("sub", inner, retry_policy=policy)
        graph = builder.add_edge(START, "sub").compile()
    """)
    debugger.run({})
    assert (debugger.status, debugger.printed.split()) == ("done", ["first", "first"])


def test_a_question_in_a_stateless_subgraph_is_reported_and_can_be_answered(debug):
    debugger = debug("""
        def ask(state): return {"value": interrupt("name")}
        graph = chain(chain(ask).compile(checkpointer=False, name="sub")).compile()
    """)
    debugger.run({})
    assert [notice[:2] for notice in debugger.notices] == [("stateless-question", "sub")]
    debugger.answer("Ada")
    assert debugger.values["value"] == "Ada"


def test_a_run_past_its_recursion_limit_resumes_with_a_new_one(shapes):
    shapes.fresh(shape="runaway_loop").run({})
    shapes.go("step")
    shapes.release()
    shapes.go()
    assert "GraphRecursionError" in shapes.ended.error.message and shapes.values["n"] == 12


def test_values_come_back_whole_in_a_new_runner(debug, tmp_path):
    (tmp_path / "later.py").write_text("import enum\nclass Colour(str, enum.Enum): RED = 'red'")
    debugger = debug("""
        from collections import Counter
        def make(state):
            from later import Colour
            return {"value": Counter("aa"), "n": 2**70, "log": [Colour.RED]}
        def look(state): return {"value": repr([state["n"], state["log"], state["value"]])}
        graph = chain(make, look).compile()
    """)
    debugger.run({}, "step")
    assert debugger.values == {"value": {"a": 2}, "n": 2**70, "log": ["red"]}
    debugger.stop()
    debugger.runners.drop_current()
    debugger.go()
    assert debugger.values["value"] == f"[{2**70}, [<Colour.RED: 'red'>], {Counter('aa')!r}]"
    assert debugger.notices == []


def test_input_is_as_free_as_langgraph_lets_it_be_but_an_edit_keeps_its_type(debug):
    debugger = debug("""
        from langchain_core.messages import AIMessage, AnyMessage
        class Entry(TypedDict): id: int; note: str
        class Mine(State):
            by_agent: dict[str, list[AnyMessage]]
            last: AIMessage | None
            entries: list[Entry]
        graph = chain("a", schema=Mine).compile()
    """)
    given = {"by_agent": {"a": []}, "last": None, "entries": [{"id": 1}], "n": None}
    debugger.run(given)
    assert debugger.values == {**given, "log": ["a"]}
    with pytest.raises(StudioError, match="“n” must be int"):
        debugger.fork(debugger.before("a"), [StateEdit(("n",), None)])


def test_a_condition_that_still_holds_does_not_pause_a_resumed_run(shapes):
    shapes.fresh(Breakpoint("condition", condition="state['n'] >= 1"), shape="send_loop").run({})
    shapes.release()
    shapes.go()
    assert shapes.status == "done"


def test_a_step_includes_the_error_handler(shapes):
    shapes.fresh(shape="error_handler").run({}, until=("b",))
    shapes.go("step")
    assert shapes.held == ["z"]


def test_secrets_in_lists_and_headers_are_hidden_in_errors(debug):
    debugger = debug("""
        def leak(state, config):
            raise ValueError([config["configurable"][key] for key in ("keys", "h")])
        graph = chain(leak).compile()
    """)
    headers = {"Cookie": "marker-cookie", "auth": "Bearer marker-auth"}
    debugger.session.options = Options(config={"keys": ["marker-list"], "h": headers})
    debugger.run({})
    assert "marker" not in debugger.ended.error.message
