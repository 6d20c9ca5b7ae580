"""Times the window on a database of 10,000 threads: `python -m tests.benchmarks.remote [URL]`.

URL is an empty PostgreSQL database to fill; without one, a SQLite file is used.
"""

import asyncio
import statistics
import sys
from functools import partial

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, MessagesState, StateGraph

from tests.benchmarks.stopwatch import Stopwatch, program
from tests.support.remote import multiply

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


def timed(ui, act, is_done):
    with Stopwatch() as watch:
        act()
        ui.until(is_done)
        watch.stop()
        ui.run(asyncio.sleep(0.1))  # what is painted afterwards counts too
    return round(watch.ms), round(watch.longest)


def measure(ui, place):
    editor = ui.start(place)
    threads, session = editor.remote.threads, editor.debugger.session
    ui.until(lambda: session.thread.events)
    ui.run(asyncio.sleep(0.5))
    pages = [
        timed(ui, partial(threads.read, at), lambda at=at: f"{at + 1:,}–" in threads.count.text())
        for at in range(950, THREADS, 1000)
    ]
    times, stalls = zip(*pages, strict=True)
    print(f"A page of threads: {statistics.median(times):.0f} ms, longest stall {max(stalls)} ms")
    ms, stall = timed(ui, lambda: threads.chosen.emit("long"), lambda: session.thread.id == "long")
    print(f"A thread of {LONG} steps: {ms} ms, longest stall {stall} ms")


def main():
    with program() as ui:
        place = sys.argv[1] if sys.argv[1:] else str(ui.folder / "threads.sqlite")
        if sys.argv[1:]:
            from langgraph.checkpoint.postgres import PostgresSaver

            with PostgresSaver.from_conn_string(place) as saver:
                saver.setup()
                fill(saver, ["checkpoints", "checkpoint_blobs", "checkpoint_writes"])
                saver.conn.execute("VACUUM ANALYZE")
        else:
            with SqliteSaver.from_conn_string(place) as saver:
                fill(saver, ["checkpoints", "writes"])
        measure(ui, place)


if __name__ == "__main__":
    main()
