"""What a run needs when it goes on in another process than the one that it began in."""

import pytest

from studio.core.errors import ErrorCode, StudioError


def test_the_graphs_own_store_has_what_the_thread_put_there(debug):
    debugger = debug("""
        from langgraph.store.memory import InMemoryStore
        store = InMemoryStore()
        store.put(("m",), "seed", {"n": 0})
        def remember(state):
            store.put(("m",), "pair", {"n": (1, 2)})
            store.delete(("m",), "seed")
        def recall(state, runtime):
            return {"value": repr([item.value for item in runtime.store.search(("m",))])}
        graph = chain(remember, recall).compile(store=store)
    """)
    debugger.run({}, until=("recall",))
    debugger.release()
    debugger.runners.drop_current()
    debugger.go()
    assert debugger.values["value"] == "[{'n': (1, 2)}]"


def test_a_node_that_was_killed_starts_again_only_when_asked(debug):
    debugger = debug("""
        from langchain_core.tools import tool
        @tool
        def charge() -> str:
            "Charge."
            return "charged"
        def pay(state):
            print(charge.invoke({}))
            time.sleep(0 if os.path.exists("quick") else 60)
        inner = chain(pay).compile(name="inner")
        graph = chain(inner).compile()
    """)
    running = debugger.begin(debugger.session.run({}))
    debugger.until(lambda: "charged" in debugger.printed)
    debugger.stop()
    debugger.loop.run_until_complete(running)
    (debugger.target.folder / "quick").touch()
    for _ in ("as it ended", "as it is stored"):
        with pytest.raises(StudioError) as refused:
            debugger.go()
        assert refused.value.code == ErrorCode.RESTART_NODE
        assert refused.value.values["repeats"] == (
            "“inner/pay” would start again, and repeat its code up to there, "
            "with a call to the tool charge."
        )
        debugger.open_thread(debugger.thread.id)
    debugger.session.may_restart_node = True
    debugger.go()
    assert debugger.status == "done"
