"""Graphs to pause at lines. A test finds a line by the comment at its end."""

import asyncio
import operator
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.channels import UntrackedValue
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Send
from pydantic import SecretStr
from typing_extensions import TypedDict


def joined(old, new):
    return old + new  # reducer


class State(TypedDict, total=False):
    n: int
    log: Annotated[list, operator.add]
    parts: Annotated[list, joined]
    session: Annotated[str, UntrackedValue]


def chain(*nodes, schema=State, **options):
    builder, last = StateGraph(schema), START
    for node in nodes:
        name = getattr(node, "name", None) or node.__name__
        builder.add_node(name, node, **options).add_edge(last, name)
        last = name
    return builder


def double(number):
    twice = number * 2  # double
    return int(twice)  # doubled


def add_up(state):  # def
    """Its first statement follows."""
    total = 0  # first
    for number in range(3):  # loop
        total += double(number)  # call
    with nullcontext():  # with
        squares = sorted(  # long
            [each * each for each in range(3)],  # middle
            key=lambda each: -each,
        )
    return {"n": total + squares[0]}  # last


def choose(state):
    return "after" if state["n"] else END  # router


def after(state):
    return {"log": ["after"], "parts": [1]}  # after


def plain():
    builder = chain(add_up).add_node(after)
    return builder.add_conditional_edges("add_up", choose, ["after", END])


async def fetch(item):
    await asyncio.sleep(0.01)  # fetch
    return item


async def waits(state):
    item = state["n"]
    if item == 0:
        first = await fetch(item)  # await
        second = first + 1  # awaited
        return {"log": [second]}
    for _ in range(20):
        await asyncio.sleep(0.001)
    return {"log": [item]}


def works(state):
    item = state["n"]  # works
    item *= 10  # worked
    return {"log": [item]}


def fanned(node):
    builder = StateGraph(State).add_node("each", node)
    return builder.add_conditional_edges(
        START, lambda _: [Send("each", {"n": n}) for n in (0, 2, 3)]
    )


def mixed():
    builder = StateGraph(State).add_node(waits).add_node(works).add_node(calls_graph)
    sends = [Send(node, {"n": n}) for n in (0, 2) for node in builder.nodes]
    return builder.add_conditional_edges(START, lambda _: sends)


@tool
def price(item: str) -> int:
    """The price of an item."""
    return len(item)  # tool


def asks(state):
    return {
        "messages": [
            AIMessage("", tool_calls=[{"id": "1", "name": "price", "args": {"item": "tea"}}])
        ]
    }


async def calls_tool(state):
    cost = await price.ainvoke({"item": "tea"})
    return {"n": cost}  # priced


def pools(state):
    with ThreadPoolExecutor(1) as pool:
        return {"n": pool.submit(double, 4).result()}


def calls_graph(state):
    inner = chain(works).compile()
    result = inner.invoke({"n": 1})  # invoke
    return {"log": result["log"]}  # invoked


def spins(state):
    print("spinning")
    while not Path("stop").exists():
        time.sleep(0.005)  # spin
    Path("stop").unlink()
    return {"n": 1}


def stops(state):
    for turn in range(2):
        print("turn", turn)
        breakpoint()  # breakpoint
    return {"n": turn}  # stopped


async def hurries(state):
    async with asyncio.timeout(0.5):
        await asyncio.sleep(0)  # hurry
        await asyncio.sleep(0.01)
    return {"n": 1}


async def idles(state, runtime):
    await asyncio.sleep(0.3)
    runtime.heartbeat()
    await asyncio.sleep(0.4)  # idle
    return {"n": 1}


def shares(state):
    count = 0

    def count_up():
        nonlocal count
        while not Path("stop").exists():
            time.sleep(0.005)
        Path("stop").unlink()
        count += 1
        print("counted")

    thread = threading.Thread(target=count_up)
    thread.start()
    thread.join()  # join
    return {"n": count}


class Hostile:
    def __init__(self):
        self.size = 3

    def __repr__(self):
        print("repr ran")
        raise RuntimeError

    def __getattribute__(self, name):
        print("attribute read")
        return object.__getattribute__(self, name)


@dataclass
class Login:
    user: str
    password: str


def opens(state):
    return {"session": "untracked-" + "value"}


def fails(state, config):
    hostile, huge, cycle = Hostile(), list(range(100_000)), []  # noqa: F841
    cycle.append(cycle)
    login, wrapped = Login("ann", "hunter2" + "hunter2"), SecretStr("wrapped-" + "value")  # noqa: F841
    copy, customer = login.password, config["configurable"]["customer"]  # noqa: F841
    return divide(6, 0)


def divide(top, bottom):
    return top / bottom


def is_traced(state):
    return {"n": int(sys.gettrace() is not None)}  # traced


@task
def halve(number):
    return number // 2  # halve


@entrypoint()
def functional(state):
    half = halve(8).result()  # task
    return {"n": half}  # halved


def agent():
    from langchain.agents import create_agent
    from langchain.agents.middleware import wrap_model_call

    @wrap_model_call
    def polite(request, handler):
        reply = handler(request)  # middleware
        return reply or None  # replied

    return create_agent(GenericFakeChatModel(messages=iter(["Hello"])), middleware=[polite])


def make(config):
    shapes = {
        "plain": plain,
        "mixed": mixed,
        "async": lambda: fanned(waits),
        "parallel": lambda: fanned(works),
        "tools": lambda: chain(asks, ToolNode([price]), schema=MessagesState),
        "idles": lambda: chain(idles, timeout=_idle_for(0.6)),
        "fails": lambda: chain(opens, fails),
    }
    shape = config["configurable"].get("shape", "plain")
    if shape in ("agent", "functional"):
        return agent() if shape == "agent" else functional
    return (shapes[shape]() if shape in shapes else chain(globals()[shape])).compile()


def _idle_for(seconds):
    from langgraph.types import TimeoutPolicy

    return TimeoutPolicy(idle_timeout=seconds)
