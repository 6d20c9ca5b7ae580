"""What a run needs when it goes on in another process than the one that it began in."""

import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from studio.protocol.pins import Pin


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


@pytest.mark.parametrize("first", ["try", "replay"])
def test_a_worker_that_a_try_or_a_replay_has_started_goes_on_to_serve_real_runs(
    debug, tmp_path, first
):
    debugger = debug(f"""
        import queue, sqlite3, threading
        from langgraph.store.sqlite import SqliteStore
        notes = SqliteStore(sqlite3.connect({str(tmp_path / "notes.db")!r}, 9, 0, None, False))
        notes.setup()
        jobs, workers = queue.Queue(), []
        def work():
            while True:
                notes.put(("notes",), str(jobs.get()), {{}})
                jobs.task_done()
        def note(state):
            if os.path.exists({str(tmp_path / "on")!r}):
                if not workers:
                    workers.append(threading.Thread(target=work, daemon=True))
                    workers[0].start()
                jobs.put(state["n"])
                jobs.join()
            return {{"value": [item.key for item in notes.search(("notes",))]}}
        graph = chain(note).compile()
    """)
    debugger.options.record = True
    debugger.run({"n": 1})
    (tmp_path / "on").touch()
    if first == "try":
        assert debugger.try_node(debugger.before("note"), "note").writes == {"value": ["1"]}
    else:
        replayer = Replayer(debugger.session, Recording(debugger.thread, debugger.branch))
        debugger.loop.run_until_complete(replayer.start())
        assert debugger.values["value"] == ["1"]
    debugger.fresh().run({"n": 2})
    assert debugger.values["value"] == ["2"]


@pytest.mark.parametrize("kind", ["thread", "task"])
@pytest.mark.parametrize("first", ["try", "run"])
def test_a_worker_keeps_neither_the_pins_nor_the_store_of_what_has_started_it(debug, first, kind):
    debugger = debug(f"""
        import queue, threading
        from langchain_core.tools import tool
        jobs, workers = queue.SimpleQueue(), []
        @tool
        def mail() -> str:
            "Send a mail."
            return "sent"
        def do(store, done):
            store.put(("notes",), "last", {{"mail": mail.invoke({{}})}})
            done.get_loop().call_soon_threadsafe(done.set_result, None)
        def work(store):
            while True:
                do(store, jobs.get())
        async def awork(store):
            while True:
                await asyncio.sleep(0.001) if jobs.empty() else do(store, jobs.get())
        async def note(state, runtime):
            if not os.path.exists("on"):
                return
            if not workers and {kind == "task"}:
                workers.append(asyncio.create_task(awork(runtime.store)))
            elif not workers:
                thread = threading.Thread(target=work, args=[runtime.store], daemon=True)
                workers.append(thread.start())
            jobs.put(done := asyncio.Future())
            await done
            return {{"value": runtime.store.get(("notes",), "last").value["mail"]}}
        graph = chain(note).compile()
    """)
    debugger.run({})
    (debugger.target.folder / "on").touch()
    debugger.options.pins = [Pin("mail", "value", "pinned")]
    if first == "try":
        assert debugger.try_node(debugger.before("note"), "note").writes == {"value": "pinned"}
    else:
        debugger.run({})
        assert debugger.values["value"] == "pinned"
    debugger.fresh().run({})
    assert debugger.values["value"] == "sent"
