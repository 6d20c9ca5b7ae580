"""Times the window on a database of 10,000 threads: `python -m tests.benchmarks.outside [URL]`.

URL is an empty PostgreSQL database to fill; without one, a SQLite file is used. Prints JSON.
"""

import asyncio
import contextlib
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, MessagesState, StateGraph

from tests.support.outside import multiply

THREADS, LONG = 10_000, 500


class State(MessagesState):
    turns: int


def fill(saver, tables):
    builder = StateGraph(State)
    builder.add_node("reply", lambda state: {"messages": [("ai", "word " * 40)]})
    builder.add_edge(START, "reply")
    builder.add_conditional_edges(
        "reply", lambda state: "reply" if len(state["messages"]) < state["turns"] else END
    )
    graph = builder.compile(saver)
    for thread, turns in (("long", LONG), ("short", 4)):
        given = {"messages": ["Where is my order?"], "turns": turns}
        graph.invoke(given, {"configurable": {"thread_id": thread}}, durability="sync")
    multiply(saver.conn.execute, tables, "short", THREADS - 2)
    saver.conn.commit()


class Stalls:
    """The longest time for which the window's event loop could not run."""

    def __init__(self):
        self.longest = 0

    async def watch(self):
        while True:
            before = time.perf_counter()
            await asyncio.sleep(0.002)
            self.longest = max(self.longest, time.perf_counter() - before)

    async def time(self, act, is_done):
        self.longest, start = 0, time.perf_counter()
        act()
        while not is_done():
            await asyncio.sleep(0.002)
        took = time.perf_counter() - start
        await asyncio.sleep(0.1)  # what is painted afterwards counts too
        return {"ms": round(took * 1000), "longest_stall_ms": round(self.longest * 1000)}


async def measure(place):
    from studio.ui.window import Window

    window, stalls = Window(), Stalls()
    start = time.perf_counter()
    await window.start(place)
    threads, session = window.editor.production.threads, window.editor.session
    while not session.thread.events:
        await asyncio.sleep(0.005)
    result = {
        "open_ms": round((time.perf_counter() - start) * 1000),
        "listed": threads.count.text(),
    }
    await asyncio.sleep(0.5)
    watching = asyncio.ensure_future(stalls.watch())
    pages = [
        await stalls.time(
            lambda at=at: threads.read(at), lambda at=at: f"{at + 1:,}–" in threads.count.text()
        )
        for at in range(950, THREADS, 1000)
    ]
    result["page"] = {
        "median_ms": statistics.median(page["ms"] for page in pages),
        "longest_stall_ms": max(page["longest_stall_ms"] for page in pages),
    }
    result[f"thread_of_{LONG}_steps"] = await stalls.time(
        lambda: threads.chosen.emit("long"), lambda: session.thread.id == "long"
    )
    watching.cancel()
    await window.page.shut_down()
    return result


def main():
    import qasync
    from PySide6.QtWidgets import QApplication

    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as opened:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder)
        place = sys.argv[1] if sys.argv[1:] else str(Path(folder, "threads.sqlite"))
        if sys.argv[1:]:
            from langgraph.checkpoint.postgres import PostgresSaver

            saver = opened.enter_context(PostgresSaver.from_conn_string(place))
            saver.setup()
            fill(saver, ["checkpoints", "checkpoint_blobs", "checkpoint_writes"])
            saver.conn.execute("VACUUM ANALYZE")
        else:
            fill(
                opened.enter_context(SqliteSaver.from_conn_string(place)), ["checkpoints", "writes"]
            )
        opened.close()
        app = QApplication([])
        sys.setswitchinterval(0.0005)
        with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
            result = runner.run(measure(place))
    print(json.dumps({**result, "load_average": round(os.getloadavg()[0], 1)}, ensure_ascii=False))


if __name__ == "__main__":
    main()
