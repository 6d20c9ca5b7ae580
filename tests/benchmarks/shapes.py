"""Time runs of unusual shape at two sizes, to show what grows faster than its input.

python -m tests.benchmarks.shapes [SHAPE ...]

`plain` is LangGraph alone with its stock SQLite saver. `open` reads the thread back from disk.
"""

import asyncio
import contextlib
import io
import json
import operator
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated, Any

from langchain_core.language_models import FakeListChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send
from typing_extensions import TypedDict


class State(TypedDict, total=False):
    n: int
    value: Any
    log: Annotated[list, operator.add]


def count(state):
    return {"n": state.get("n", 0) + 1}


def single(work):
    return StateGraph(State).add_node("work", work).add_edge(START, "work")


def chain(size):
    return (
        StateGraph(State)
        .add_sequence([(f"n{i}", count) for i in range(size)])
        .add_edge(START, "n0")
    )


def fan_out(size):
    builder = StateGraph(State).add_node("last", count)
    for i in range(size):
        builder.add_node(f"n{i}", lambda state: {"log": [1]}).add_edge(START, f"n{i}")
    return builder.add_edge([f"n{i}" for i in range(size)], "last")


def sends(size):
    builder = StateGraph(State).add_node("work", lambda state: {"log": [state["n"]]})
    return builder.add_conditional_edges(
        START, lambda _: [Send("work", {"n": n}) for n in range(size)]
    )


def nested(size):
    return single(nested(size - 1).compile() if size else count)


def loop(size):
    return single(count).add_conditional_edges("work", lambda s: "work" if s["n"] < size else END)


def huge_value(size):
    builder = chain(20).add_node("big", lambda state: {"value": "x" * (size * 10**6)})
    return builder.add_edge(START, "big")


def long_list(size):
    builder = chain(20).add_node("big", lambda _: {"value": [{"id": n} for n in range(size)]})
    return builder.add_edge(START, "big")


def printed_lines(size):
    def work(state):
        for n in range(size):
            print("line", n)

    return single(work)


def tokens(size):
    model = FakeListChatModel(responses=["x" * size])
    return single(lambda state: {"value": sum(1 for _ in model.stream("Hi"))})


SIZES = {
    chain: (100, 1000),
    fan_out: (100, 1000),
    sends: (100, 1000),
    nested: (3, 30),
    loop: (1000, 10000),
    huge_value: (5, 50),
    long_list: (10_000, 100_000),
    printed_lines: (10_000, 100_000),
    tokens: (2000, 20_000),
}


def make(config: RunnableConfig):
    given = config["configurable"]
    return globals()[given["shape"]](given["size"]).compile().with_config(recursion_limit=10**6)


def timed(action):
    start = time.perf_counter()
    action()
    return round((time.perf_counter() - start) * 1000)


def plain(config, folder):
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

    async def run():
        async with AsyncSqliteSaver.from_conn_string(str(folder / "plain.db")) as saver:
            thread = {"configurable": {"thread_id": "t"}}
            await graph.copy({"checkpointer": saver}).ainvoke({}, thread, durability="sync")

    graph = make({"configurable": config})
    with contextlib.redirect_stdout(io.StringIO()):
        took = timed(lambda: asyncio.run(run()))
    (folder / "plain.db").unlink()
    return took


def measure(debugger, shape, size):
    config = {"shape": shape.__name__, "size": size}
    debugger.fresh(**config).options.max_steps = 10**6
    debugger.load()
    result = {"run_ms": timed(lambda: debugger.run({}))}
    assert debugger.status == "done", debugger.ended
    result["plain_ms"] = plain(config, debugger.target.folder)
    result["open_ms"] = timed(lambda: debugger.history.load(debugger.thread.id))
    last = debugger.branch.steps[-2]
    result["fork_ms"] = timed(lambda: debugger.fork(last, pace="pause"))
    debugger.stop()
    debugger.history.delete(debugger.thread.id)
    return result


def main(names):
    from tests.support.debugger import Debugger

    with tempfile.TemporaryDirectory() as folder:
        debugger = Debugger(f"{shutil.copy(__file__, Path(folder))}:make")
        try:
            for shape, sizes in SIZES.items():
                for size in sizes if shape.__name__ in names or not names else ():
                    print(
                        json.dumps(
                            {
                                "shape": shape.__name__,
                                "size": size,
                                **measure(debugger, shape, size),
                            }
                        )
                    )
        finally:
            debugger.shut()


if __name__ == "__main__":
    main(sys.argv[1:])
