"""A node that calls subgraphs gets each call's own result, however often it starts again."""

import pytest

from studio.protocol.requests import Breakpoint

TENFOLD = """
    def tenfold(state): return {"n": state["n"] * 10}
    inner = chain("x", tenfold).compile(checkpointer=False)
"""
AT_ONCE = """
    from pathlib import Path
    async def call(state):
        order = map(int, Path(__file__).with_name("order").read_text())
        calls = {n: asyncio.create_task(inner.ainvoke({"n": n})) for n in order}
        await asyncio.wait(calls.values())
        return {"log": [calls[n].result()["n"] for n in sorted(calls)]}
    graph = chain(call).compile()
"""


def pause_inside(debug, tmp_path, order, then):
    (tmp_path / "order").write_text(order)
    debugger = debug(TENFOLD + AT_ONCE)
    debugger.run({}, "into")
    debugger.release()
    debugger.session.may_restart_node = True
    (tmp_path / "order").write_text(then)
    debugger.go()
    return debugger


def test_calls_that_begin_in_another_order_keep_their_results(debug, tmp_path):
    assert pause_inside(debug, tmp_path, "123", "312").values["log"] == [10, 20, 30]


def test_a_call_that_took_the_steps_of_another_gives_no_result(debug, tmp_path):
    debugger = pause_inside(debug, tmp_path, "1", "21")
    assert "another order" in debugger.ended.error.message
    debugger.fork(debugger.before("call"))
    assert debugger.values["log"] == [10, 20]


def test_a_subgraph_without_checkpoints_runs_again_after_an_answer(debug):
    debugger = debug("""
        def draft(state): print("draft")
        inner = chain(draft).compile(checkpointer=False)
        def call(state): return {"log": [inner.invoke({}), interrupt("ok?")]}
        graph = chain(call).compile()
    """)
    debugger.run({})
    debugger.answer("yes")
    assert (debugger.status, debugger.printed) == ("done", "draft\n" * 2)


def test_a_new_answer_reaches_the_subgraph_that_failed_on_the_old_one(debug):
    debugger = debug("""
        def share(state): return {"n": 10 // state["n"]}
        inner = chain("x", share).compile()
        def call(state): return {"n": inner.invoke({"n": interrupt("how many?")})["n"]}
        graph = chain(call).compile()
    """)
    debugger.run({})
    debugger.answer(0)
    (question,) = debugger.moment.answered.values()
    debugger.go(answers={question.id: 2})
    assert debugger.values["n"] == 5


@pytest.mark.parametrize(
    "first",
    [
        "chain(fail).compile()",
        "chain(chain(fail).compile(name='deep')).compile()",
        "chain('x').add_edge('x', 'x').compile()",
    ],
)
def test_steps_across_commands_get_past_a_failure_that_the_node_catches(debug, first):
    debugger = debug(f"""
        def fail(state): raise ValueError
        first, second = {first}, chain("y", "z").compile()
        def call(state):
            try: first.invoke({{}}, {{"recursion_limit": 3}})
            except Exception: return second.invoke({{}})
        graph = chain(call).compile()
    """)
    debugger.run({}, "into")
    for _ in range(8):
        if debugger.status != "done":
            debugger.release()
            debugger.session.may_restart_node = True
            debugger.go("into")
    assert debugger.values["log"] == ["y", "z"]


@pytest.mark.parametrize("rotated", [False, True])
def test_keys_in_a_subgraph_without_checkpoints_are_not_stored(debug, tmp_path, rotated):
    (tmp_path / ".env").write_text("SHOP_KEY=sk-0123456789\n")
    debugger = debug("""
        def sign(state): return {"log": ["Bearer " + state["value"] + " " * 300]}
        def send(state): return {"n": (state["log"][0] + state["value"]).count("sk-")}
        inner = chain(sign, "x", send).compile(checkpointer=False)
        def call(state): return {"n": inner.invoke({"value": os.environ["SHOP_KEY"]})["n"]}
        graph = chain(call).compile()
    """)
    debugger.fresh(Breakpoint("before", ("call", "send"))).run({})
    debugger.release()
    debugger.session.may_restart_node = True
    debugger.session.breakpoints = []
    if rotated:
        (tmp_path / ".env").write_text("SHOP_KEY=sk-9876543210\n")
        debugger.go()
        assert "this run lacks it" in debugger.ended.error.message
    debugger.fork(debugger.before("call" if rotated else "call/x"))
    assert debugger.values["n"] == 2
    stored = b"".join(file.read_bytes() for file in tmp_path.glob(".sgstudio/runs.*"))
    assert b"Bearer" in stored and b"sk-0" not in stored and b"sk-9" not in stored
