"""Time the debugger and the command line on the peer's work; print JSON.

python -m tests.benchmarks.runs [SECTION ...]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from studio.protocol.requests import Options, StateEdit
from tests.benchmarks.loop_graph import GRAPH_SOURCE
from tests.support.debugger import Debugger

CHAT_SOURCE = """\
import random
from langgraph.graph import END, START, MessagesState, StateGraph

def say(state):
    return {"messages": [("ai", random.randbytes(512).hex())]}

builder = StateGraph(MessagesState).add_node(say).add_edge(START, "say")
builder.add_conditional_edges("say", lambda s: END if len(s["messages"]) >= 2000 else "say")
graph = builder.compile()
"""
STOCK_CHAT = """
import time
from langgraph.checkpoint.sqlite import SqliteSaver

with SqliteSaver.from_conn_string("stock.db") as saver:
    start = time.perf_counter()
    builder.compile(saver).invoke({}, {"configurable": {"thread_id": "t"}}, durability="sync")
    print(time.perf_counter() - start)
"""


def timed(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def median(action, times):
    return round(statistics.median(timed(action) for _ in range(times)), 2)


@contextmanager
def project(source=GRAPH_SOURCE, spare=False):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "graph.py")
        file.write_text(source)
        debugger = Debugger(file, spare=spare)
        debugger.session.options = Options(max_steps=10**6)
        try:
            yield debugger
        finally:
            debugger.shut()


def run_loop(debugger, steps):
    debugger.open_thread()
    debugger.events.clear()
    debugger.run({"n": 0, "limit": steps})
    assert debugger.values["n"] == steps


def cold():
    """The whole command, to its first finished run."""

    def first_run():
        with project() as debugger:
            command = [Path(sys.executable).with_name("sgstudio"), "run", debugger.target.file]
            subprocess.run([*command, "--input", '{"n": 0, "limit": 1}'], check=True, stdout=-3)

    first_run()
    return {"ms": median(first_run, 5)}


def step():
    """Without the window."""
    with project() as debugger:
        debugger.run({"n": 0, "limit": 1000}, "pause")
        return {"ms": median(lambda: debugger.go("step"), 40)}


def loop():
    """Without the window."""
    with project() as debugger:
        run_loop(debugger, 1)
        return {"ms": median(lambda: run_loop(debugger, 1000), 5)}


def history():
    with project() as debugger:
        run_loop(debugger, 998)
        stored, thread = debugger.history, debugger.thread
        assert len(stored.load(thread.id).steps) == 1000
        listing = median(lambda: stored.load(thread.id), 9)
        old = list(thread.steps.values())[11]

        def fork():
            debugger.fork(old, [StateEdit(("limit",), 15)])
            assert debugger.values["n"] == 15

        return {"list_ms": listing, "fork_ms": median(fork, 7)}


def reload():
    """From saving the file to the first result of the new code."""
    with project(spare=True) as debugger:
        run_loop(debugger, 1)

        def edit(revision):
            text = GRAPH_SOURCE.replace("REVISION = 0", f"REVISION = {revision}")
            debugger.target.file.write_text(text)
            run_loop(debugger, 1)
            assert debugger.values["revision"] == revision

        samples = []
        for revision in range(1, 6):
            time.sleep(1.5)
            samples.append(timed(lambda: edit(revision)))  # noqa: B023
        return {"ms": round(statistics.median(samples), 2)}


def chat(stock=True):
    """2,000 steps of 1 KB each, beside the stock SQLite saver."""

    def megabytes(files):
        return round(sum(file.stat().st_size for file in files) / 1e6, 1)

    with project(CHAT_SOURCE) as debugger:
        debugger.load()
        result = {"ms": round(timed(lambda: debugger.run({})))}
        assert len(debugger.values["messages"]) == 2000
        result["mb"] = megabytes(debugger.history.folder.glob("runs.*"))
        if stock:
            folder = debugger.target.folder
            said = subprocess.check_output(
                [sys.executable, "-c", CHAT_SOURCE + STOCK_CHAT], cwd=folder
            )
            result |= {
                "stock_ms": round(float(said) * 1000),
                "stock_mb": megabytes(folder.glob("stock.*")),
            }
    return result


SECTIONS = {section.__name__: section for section in (cold, step, loop, history, reload, chat)}

if __name__ == "__main__":
    print(json.dumps({name: SECTIONS[name]() for name in sys.argv[1:] or SECTIONS}))
