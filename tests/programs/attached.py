"""A program that runs a graph for each line of its input, and prints each result as JSON."""

import asyncio
import json
import signal
import sqlite3
import sys
import threading
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.store.memory import InMemoryStore
from langgraph.types import interrupt

saver, store = InMemorySaver(), InMemoryStore()
request: ContextVar[str] = ContextVar("request")


@dataclass
class Clients:
    db: Any = None
    loop: Any = None


class State(TypedDict, total=False):
    n: int
    rate: int
    seen: list
    lock: Any


async def load(state, runtime: Runtime[Clients]):
    assert asyncio.get_running_loop() is runtime.context.loop
    return {"rate": 2}


async def price(state, runtime: Runtime[Clients], config):
    total = state["n"] * state["rate"]  # the line
    if total < 0:
        total = interrupt("How much?")
    if total == 1000:
        await asyncio.Event().wait()
    if total == 26:
        await graph.aupdate_state({"configurable": {"thread_id": "other"}}, {"n": 0}, "price")
    await runtime.store.aput(("prices",), "given", {"n": total})
    await store.aput(("prices",), "named", {"n": total})
    named = await store.aget(("prices",), "named")
    assert [x.value["n"] for x in await runtime.store.asearch(("prices",))] == [total] * 2
    is_own = asyncio.get_running_loop() is runtime.context.loop
    seen = [config["configurable"]["thread_id"], request.get(), is_own, named.value["n"]]
    return {"n": total, "seen": seen}


def query(state, runtime: Runtime[Clients]):
    with state["lock"]:  # It cannot be stored.
        return {"n": runtime.context.db.execute("select ? + 1", [state["n"]]).fetchone()[0]}


def chain(*nodes, **options):
    builder = StateGraph(State, context_schema=Clients).add_sequence(nodes)
    first = nodes[0][0] if isinstance(nodes[0], tuple) else nodes[0].__name__
    # An edit of the rate asks this router again.
    builder.add_conditional_edges(first, lambda state: END if state.get("rate") else [])
    return builder.add_edge(START, first).compile(**options)


graph = chain(load, price, checkpointer=saver, store=store)
nested = chain(("inner", chain(load, price)), checkpointer=saver, store=store)
plain = chain(query)


def run_plain(n, db=None):
    """Its connection works only on this thread."""
    given = {"n": n, "lock": threading.Lock()}
    return plain.invoke(given, context=Clients(db or sqlite3.connect(":memory:")))["n"]


async def answer(name, kind="graph", n=1):
    request.set(f"request of {name}")
    config = {"configurable": {"thread_id": name}}
    clients = Clients(loop=asyncio.get_running_loop())
    if kind == "blocking":
        return run_plain(n)
    if kind == "kept":
        items = {item.key: item.value["n"] for item in store.search(("prices",))}
        return [len(list(saver.list(config))), items]
    running = (nested if kind == "nested" else graph).ainvoke({"n": n}, config, context=clients)
    tasks[name] = asyncio.ensure_future(running)
    return (await tasks[name])["n"]


tasks = {}


async def reply(line):
    if line.get("kind") == "cancel":
        tasks[line["name"]].cancel()
        return
    try:
        result = await answer(**line)
    except (Exception, asyncio.CancelledError) as error:
        result = type(error).__name__
    print(json.dumps([line["name"], result]), flush=True)


async def main():
    async with asyncio.TaskGroup() as group:
        while line := await asyncio.to_thread(sys.stdin.readline):
            group.create_task(reply(json.loads(line)))


if __name__ == "__main__":
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # So a write to a dead window would end it.
    asyncio.run(main())
