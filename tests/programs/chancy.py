"""Graphs whose runs go one way or another. While the file `doomed` is there, they go wrong."""

import itertools
import operator
import os
import random
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Annotated, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import (
    AgentMiddleware,
    ModelCallLimitMiddleware,
    before_model,
    wrap_tool_call,
)
from langchain_core.caches import InMemoryCache as ReplyCache
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.cache.memory import InMemoryCache
from langgraph.config import get_store
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore
from langgraph.types import CachePolicy, interrupt

HERE = Path(__file__).parent
turns = itertools.count()


class State(TypedDict, total=False):
    log: Annotated[list, operator.add]
    answer: str


def did(what):
    with (HERE / "effects").open("a") as effects:
        effects.write(f"{what}\n")


def luck():
    return "bad" if (HERE / "doomed").exists() else "good"


def chain(*nodes, **options):
    builder, last = StateGraph(State), START
    for node in nodes:
        name, action = node if isinstance(node, tuple) else (node.__name__, node)
        builder.add_node(name, action, **options).add_edge(last, name)
        last = name
    return builder


def logs(name):
    return name, lambda state: {"log": [name]}


def pick(state):
    return {"log": [luck()]}


def tell(state):
    return {"answer": "bad" if "bad" in state["log"] else "good"}


def count(state):
    if (turn := next(turns) % 4) == 3:
        raise ValueError("no luck")
    return {"answer": "ab"[turn // 2]}


def send(state):
    did("send")


def ask(state):
    return {"log": [interrupt("Go on?")]}


def crash(state):
    if luck() == "good" and not (HERE / "crashed").exists():
        (HERE / "crashed").touch()
        os._exit(1)


inner = chain(logs("x"), pick, logs("y")).compile()


def calls_inner(state):
    return {"log": inner.invoke({"log": []})["log"]}


def picks_first(state):
    return {"log": chain(logs("x"), logs("y")).compile().invoke({"log": [luck()]})["log"]}


def picks_last(state):
    chain(logs("x"), logs("y")).compile().invoke({"log": []})
    return pick(state)


def raises(state):
    if luck() == "bad":
        raise ValueError("no luck")


def side_by_side():
    builder = StateGraph(State).add_node(tell).add_node(pick)
    for name in ("p", "q"):
        builder.add_node(*logs(name)).add_edge(START, name)
    return builder.add_edge(START, "pick").add_edge(["p", "pick", "q"], "tell").compile()


counting = chain(logs("first"), count, send).compile()
crashing = chain(crash, tell).compile()
flat = chain(logs("a"), logs("b"), pick, logs("c"), tell).compile()
nested = chain(logs("a"), ("sub", inner), tell).compile()
called = chain(logs("a"), calls_inner, tell).compile()
before_call = chain(logs("a"), picks_first, tell).compile()
after_call = chain(logs("a"), picks_last, tell).compile()
parallel = side_by_side()
asking = chain(logs("a"), pick, ask, tell).compile()
raising = chain(logs("a"), raises, tell).compile()
hopeless = chain(logs("a"), logs("bad"), tell).compile()


class Model(BaseChatModel):
    """Calls a tool, if it has one to call, and then repeats what that gave."""

    calls: dict = {}  # noqa: RUF012
    is_random: bool = False

    @property
    def _llm_type(self):
        return "chancy"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        if messages[-1].type == "tool":
            reply = AIMessage(messages[-1].content)
        elif name := self.calls.get(luck()):
            reply = AIMessage("", tool_calls=[{"name": name, "args": {}, "id": "c"}])
        else:
            reply = AIMessage(luck() if not self.is_random else str(random.random()))
        reply.usage_metadata = {"input_tokens": 7, "output_tokens": 3, "total_tokens": 10}
        return ChatResult(generations=[ChatGeneration(message=reply)])


@tool
def refund() -> str:
    """Pay."""
    did("refund")
    return "paid"


researcher = create_agent(Model(), name="researcher")
clerk = create_agent(Model(calls={"good": "refund"}), [refund], name="clerk")


@tool
def research() -> str:
    """Look into it."""
    return researcher.invoke({"messages": ["Well?"]})["messages"][-1].content


@tool
def delegate() -> str:
    """Have the clerk do it."""
    return clerk.invoke({"messages": ["Well?"]})["messages"][-1].content


@before_model
def audit(state, runtime):
    did("audit")


@wrap_tool_call
async def page(request, handler):
    did("page")
    return await handler(request)


class Meter(AgentMiddleware):
    async def awrap_model_call(self, request, handler):
        did("meter")
        return await handler(request)


@tool("task")
def ticket() -> str:
    """Open a ticket."""
    did("ticket")
    return "open"


def boss(helper, *middleware):
    model = Model(calls=dict.fromkeys(("good", "bad"), helper.name))
    return create_agent(
        model, [helper], middleware=[ModelCallLimitMiddleware(run_limit=9), *middleware]
    )


researching = boss(research)
delegating = boss(delegate)
wrapped = boss(ticket, audit, page, Meter())
paying = boss(refund)
audited = create_agent(Model(), middleware=[audit])
cached_model = Model(cache=ReplyCache(), is_random=True)


def draw(state):
    return {"log": [random.random()]}


def chat(state):
    return {"log": [cached_model.invoke("Well?").content]}


drawing = chain(draw, cache_policy=CachePolicy()).compile(cache=InMemoryCache())
cached = chain(("sub", drawing), chat).compile(cache=InMemoryCache())


def remembering(store=None):
    def add(state):
        mine = store or get_store()
        item = mine.get(("counts",), "n")
        mine.put(("counts",), "n", {"n": (item.value["n"] if item else 0) + 1})
        mine.put(("seen",), f"at {len(state['log'])}", {})
        seen = len(mine.search(("seen",)))
        return {"log": [[get_store().get(("counts",), "n").value["n"], seen]]}

    return chain(("one", add), ("two", add), ("three", add)).compile(store=store)


def in_project():
    return remembering()


def in_memory():
    return remembering(InMemoryStore())


def database(name):
    store = SqliteStore(sqlite3.connect(HERE / name, 9, 0, None, False))
    store.setup()
    return store


def in_database():
    return remembering(database("own.db"))


def in_two_databases():
    stores, pool = [database("own.db"), database("other.db")], ThreadPoolExecutor(1)
    old_pool = ThreadPool(1)

    def note(state):
        for store in stores:
            store.put(("notes",), f"direct {random.random()}", {})
            pool.submit(store.put, ("notes",), f"pooled {random.random()}", {}).result()
            thread = threading.Thread(target=store.put, args=[("notes",), str(random.random()), {}])
            thread.start()
            thread.join()
            old_pool.apply(store.put, [("notes",), f"applied {random.random()}", {}])
            called, waiting = threading.Event(), threading.Event()
            job = pool.submit(waiting.wait)
            job.add_done_callback(lambda _, s=store: s.put(("notes",), str(random.random()), {}))
            job.add_done_callback(lambda _, called=called: called.set())
            waiting.set()
            called.wait()
        return {"log": [len(store.search(("notes",), limit=99)) for store in stores]}

    return chain(note).compile(store=stores[0])
