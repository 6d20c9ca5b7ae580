"""Seeded random graphs with joins, loops, Sends, gotos, deferred nodes and nested subgraphs."""

import operator
import random
import zlib
from typing import Annotated

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send, interrupt
from typing_extensions import TypedDict


class Given(TypedDict, total=False):
    seed: int


class Result(TypedDict, total=False):
    log: Annotated[list, operator.add]


class State(Given, Result):
    pass


def make(config: RunnableConfig):
    given = config["configurable"]
    questions, sync = given.get("questions", True), given.get("sync", False)
    return build(random.Random(given["seed"]), "n", 0, questions, sync)


def worker(name, is_async, asks, goto):
    def work(state):
        print(name + "\n", end="")
        # Depends on all that came before, so that any difference in order or content shows.
        entry = f"{name}:{zlib.crc32(repr(state.get('log')).encode()):x}"
        update = {"log": [entry + (interrupt(name) if asks else "")]}
        return Command(update=update, goto=goto) if goto else update

    async def async_work(state):
        return work(state)

    return async_work if is_async else work


def caller(inner):
    return lambda state: inner.invoke({"seed": 1})


def loop_back(name, target):
    return lambda state: target if sum(e.startswith(name) for e in state["log"]) < 2 else END


def build(rng, prefix, depth, questions, sync=False):
    names = [f"{prefix}{n}" for n in range(rng.randint(2, 5 - depth))]
    builder = StateGraph(State, input_schema=Given, output_schema=Result)
    builder.add_edge(START, names[0])
    for index, name in enumerate(names):
        earlier, later = names[:index], names[index + 1 :]
        if depth < 2 and rng.random() < 0.25:
            called = rng.random() < 0.4
            inner = build(rng, f"{name}_", depth + 1, questions, sync or called)
            action = caller(inner) if called else inner
        else:
            goto = rng.choice(later) if later and rng.random() < 0.15 else None
            asks = rng.random() < 0.15 and questions
            action = worker(name, rng.random() < 0.5 and not sync, asks, goto)
        builder.add_node(name, action, defer=rng.random() < 0.1)
        if len(earlier) > 1 and rng.random() < 0.3:
            builder.add_edge(rng.sample(earlier, 2), name)
        elif earlier and rng.random() < 0.2:
            sends = [Send(name, {"log": [n]}) for n in "ab"]
            builder.add_conditional_edges(rng.choice(earlier), named(lambda s, to=sends: to, name))
        elif earlier:
            builder.add_edge(rng.choice(earlier), name)
        if earlier and rng.random() < 0.15:
            builder.add_conditional_edges(name, named(loop_back(name, rng.choice(earlier)), "back"))
    return builder.compile()


def named(function, name):
    function.__name__ = f"route_{name}"
    return function
