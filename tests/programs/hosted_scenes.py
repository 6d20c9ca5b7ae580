"""A program that starts its own runs, and prints all that it can see of them.

Each argument names a scene. With none, it plays those whose output must not depend on `exec`.
"""

import asyncio
import contextlib
import contextvars
import dataclasses
import gc
import importlib.util
import multiprocessing
import operator
import os
import pickle
import random
import sqlite3
import subprocess
import sys
import threading
import time
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any, TypedDict
from unittest import mock

from langchain_core.language_models import FakeListChatModel
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, RetryPolicy, Send, interrupt

HTTP = importlib.import_module(next(filter(importlib.util.find_spec, ["httpx", "httpx2"])))
"""Each release of LangGraph brings one of these."""
KEY = "k3y-0f-The-Tenant-9z8y7x6w"


class State(TypedDict, total=False):
    log: Annotated[list, operator.add]
    thing: Any


def first(state):
    return {"log": ["first"]}


def second(state):
    return {"log": [f"second after {len(state['log'])}"]}


def ask(state):
    return {"log": [interrupt("Which? " * 60)]}


def line(*nodes, **options):
    builder = StateGraph(State).add_sequence(nodes)
    return builder.add_edge(START, next(iter(builder.nodes))).compile(**options)


def on(thread):
    return {"configurable": {"thread_id": thread}}


graph = line(first, second)
asking = line(first, ("inner", line(ask, second)), checkpointer=InMemorySaver())
SCENES = []


def scene(function):
    SCENES.append(function.__name__)
    return function


@scene
def turns():
    for _ in range(2):  # The second checkpointer knows nothing of the first one's thread.
        chat = line(first, second, checkpointer=InMemorySaver())
        print(chat.invoke({"log": ["a"]}, on("turns")))
        print(asyncio.run(chat.ainvoke({"log": ["b"]}, on("turns"), durability="exit")))
        print([each.metadata for each in chat.get_state_history(on("turns"))])


@scene
def no_checkpointer():
    def look(state, config):
        print(sorted(config["configurable"]), config["callbacks"].handlers)

    print(list(line(look).stream({"log": []}, stream_mode=["values", "updates"])))
    print(graph.invoke({"log": ["a"]}, on("bare")))


@scene
def questions():
    asking.invoke({"log": []}, on("answered"))
    print(asking.invoke(Command(resume="tea"), on("answered")))
    asking.invoke({"log": []}, on("waiting"))
    for chunk in asking.stream({"log": []}, on("in the stream"), durability="sync"):
        if "__interrupt__" in chunk:
            print(asking.invoke(Command(resume="milk"), on("in the stream")))
    asking.invoke({"log": []}, on("updated"))
    print(asking.invoke(Command(resume="tea", update={"log": ["more"]}), on("updated")))


@scene
def travel():
    chat = line(first, second, checkpointer=InMemorySaver())
    chat.invoke({"log": []}, on("travel"))
    before = next(x for x in chat.get_state_history(on("travel")) if x.next == ("second",))
    print(chat.invoke(None, before.config))
    print("edited", chat.invoke(None, chat.update_state(before.config, {"log": ["edit"]}))["log"])
    held = line(first, second, checkpointer=InMemorySaver(), interrupt_before=["second"])
    print(held.invoke({"log": []}, on("static")), held.invoke(None, on("static")))


@scene
def crowd():
    all_here = threading.Barrier(4)

    def meet(state):
        all_here.wait(60)

    async def gather():
        here = asyncio.Barrier(4)

        async def ameet(state):
            await here.wait()

        both = line(first, ("inner", line(ameet, second)))
        runs = (both.ainvoke({"log": ["x"] * n}, on(f"task {n}")) for n in range(4))
        return await asyncio.gather(*runs)

    both = line(first, ("inner", line(meet, second)))
    with ThreadPoolExecutor(4) as pool:
        print(*pool.map(lambda n: both.invoke({"log": ["x"] * n}, on(f"thread {n}")), range(4)))
    print(asyncio.run(gather()))


@scene
def functional():
    @task
    def double(number):
        return 2 * number

    @entrypoint(InMemorySaver())
    def flow(number):
        return [double(number).result(), interrupt("More?"), double(number + 1).result()]

    flow.invoke(1, on("functional"))
    print(flow.invoke(Command(resume=0), on("functional")))


@scene
def routes():
    attempts = []

    def flaky(item):
        attempts.append(item)
        if len(attempts) == 1:
            raise ConnectionError("once")
        return {"log": [item]}

    builder = StateGraph(State).add_node(first).add_edge(START, "first")
    builder.add_node(flaky, retry_policy=RetryPolicy(initial_interval=0, jitter=False))
    builder.add_conditional_edges("first", lambda state: [Send("flaky", "a"), Send("flaky", "b")])
    builder.add_conditional_edges("flaky", lambda state: "stop", {"stop": END, "again": "first"})
    print(builder.compile().invoke({}, on("routes")))


@scene
def endings():
    def fail(state):
        raise ValueError("no")

    def leave(state):
        sys.exit(5)

    try:
        line(first, fail).invoke({}, on("failed"))
    except ValueError as error:
        print(*traceback.format_tb(error.__traceback__))
    try:
        line(leave).invoke({}, on("left"))
    except SystemExit as stop:
        print(stop.code)
    with contextlib.suppress(GraphRecursionError):
        graph.invoke({}, {**on("limit"), "recursion_limit": 1})
    for chunk in graph.stream({}, on("unread")):
        print(chunk)
        break


@scene
def odd_values():
    client, db = mock.Mock(), sqlite3.connect(":memory:")
    opened = threading.Event()
    print(graph.invoke({"thing": [client, db, opened]}, on("odd"))["log"], client.mock_calls)
    gone = weakref.ref(opened)
    del opened
    gc.collect()
    print(gone())
    db.close()
    random.seed(1)
    graph.invoke({}, on("seeded"))
    print(
        random.random(), threading.active_count(), pickle.loads(pickle.dumps(random.seed)).__name__
    )


@dataclasses.dataclass
class Tenant:
    api_key: str


@scene
def calls():
    @tool
    def fetch(path: str) -> str:
        """Fetch a page."""
        return HTTP.get(f"{os.environ['SERVER']}/{path}", headers={"x-api-key": KEY}).text

    def call(state):
        said = FakeListChatModel(responses=["Hello."]).invoke(f"My key is {KEY}").content
        return {"log": [said, fetch.invoke({"path": "page"})]}

    print(line(call).invoke({}, on("calls"), context=Tenant(KEY)))


def in_child(name):
    return graph.invoke({}, on(name))


@scene
def children():
    for method in sorted({"fork", "spawn"}.intersection(multiprocessing.get_all_start_methods())):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(pool.apply(in_child, [method]))


@scene
def printing():
    def say(name):
        async def node(state):
            print(name, "begins", end="")
            await asyncio.sleep(0)
            print(" and", name, "ends")
            print(name, end="")
            sys.stderr.write(f"{name} has {KEY}\n")

        return node

    config = {"configurable": {"thread_id": "printing", "api_key": KEY}}
    builder = StateGraph(State).add_node("a", say("a")).add_node("b", say("b"))
    asyncio.run(builder.add_edge(START, "a").add_edge(START, "b").compile().ainvoke({}, config))
    print(sys.stdout is sys.__stdout__, type(sys.stderr))


def other_path():
    code = "import scenes; scenes.in_child('other path')"
    subprocess.run([sys.executable, "-c", code], env={**os.environ, "PYTHONPATH": "."}, check=True)


def lasting_turn():
    """Its checkpointer outlives the process."""
    saver, file = InMemorySaver(), Path("saver.pickle")
    for thread, spaces in pickle.loads(file.read_bytes())[0].items() if file.exists() else ():
        saver.storage[thread].update(spaces)
        saver.blobs.update(pickle.loads(file.read_bytes())[1])
    line(first, second, checkpointer=saver).invoke({"log": ["turn"]}, on("lasting"))
    file.write_bytes(
        pickle.dumps(({k: dict(v) for k, v in saver.storage.items()}, {**saver.blobs}))
    )


def large():
    for number in range(6):
        graph.invoke({"thing": os.urandom(100_000)}, on(f"large {number}"))


def killed():
    line(first, ("die", lambda state: os._exit(9))).invoke({}, on("killed"))


def locked():
    file = Path(".sgstudio", "runs.sqlite")
    graph.invoke({}, on("before"))
    with contextlib.closing(sqlite3.connect(file)) as db:
        db.execute("BEGIN IMMEDIATE")
        print([graph.invoke({}, on(f"locked {number}"))["log"][0] for number in range(3)])
        db.rollback()
        # Steps that still wait would share the fate of the next scene's.
        last = "SELECT 1 FROM threads WHERE name = 'locked 2' AND status = 'done'"
        while not db.execute(last).fetchall():
            time.sleep(0.01)


def deleted():
    def delete(state):
        with contextlib.closing(sqlite3.connect(Path(".sgstudio", "runs.sqlite"))) as db, db:
            db.execute("DELETE FROM threads WHERE name = 'deleted'")

    line(first, delete, second).invoke({}, on("deleted"))


def many_keys():
    def leak(state):
        for number in range(150):  # With no config of the node's, these are runs of their own.
            config = {"configurable": {"api_key": f"{KEY}-{number}"}}
            contextvars.Context().run(graph.invoke, {}, config)
        raise ValueError(f"{KEY}-outer")

    with contextlib.suppress(ValueError):
        line(leak).invoke({}, {"configurable": {"thread_id": "keys", "token": f"{KEY}-outer"}})
    print(len(sys.modules["_sgstudio.engine.secrets"].known.names) < 100)


def faulty():
    writer = sys.modules["_sgstudio.engine.stepping.step_writer"].StepWriter

    def spoil(state):
        spoilt.start()

    spoilt = mock.patch.object(writer, "_pack_state", side_effect=ZeroDivisionError("ours"))
    print(line(first, spoil, second).invoke({}, on("faulty")))
    spoilt.stop()


def full():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, resource.RLIM_INFINITY))
    print(graph.invoke({"thing": os.urandom(5_000_000)}, on("too large"))["log"])
    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    graph.invoke({}, on("after"))


if __name__ == "__main__":
    for name in sys.argv[1:] or SCENES:
        globals()[name]()
    sys.exit(7)
