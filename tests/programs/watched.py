"""Programs that would notice being watched: by their requests, context, seed or step count."""

import contextvars
import decimal
import operator
import random
from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.managed import RemainingSteps
from langgraph.types import interrupt
from typing_extensions import TypedDict

decimal.setcontext(decimal.Context(rounding=decimal.ROUND_HALF_UP))
TENANT = contextvars.ContextVar("tenant", default="unset")
TENANT.set("acme")
random.seed(7)


class State(TypedDict, total=False):
    value: Any
    log: Annotated[list, operator.add]


def chain(*works, **options):
    builder, last = StateGraph(State), START
    for name, work in zip("abcd", works, strict=False):
        builder.add_node(name, work).add_edge(last, name)
        last = name
    return builder.compile(**options)


def price(state):
    return {"log": [decimal.Decimal("2.665").quantize(decimal.Decimal("0.01")), TENANT.get()]}


async def price_async(state):
    return price(state)


def draw(state):
    return {"log": [random.random(), random.gauss(0, 1)]}


def reseed(state):
    random.seed(len(state["log"]))


def ask(state):
    return {"log": [random.random(), interrupt("more")]}


class Counted(State):
    remaining: RemainingSteps


def beside_a_question():
    def count(state):
        return {"log": [state["remaining"]]}

    builder = StateGraph(Counted).add_node("a", count).add_node("q", ask).add_node("w", count)
    builder.add_edge(START, "a").add_edge("a", "q").add_edge("a", "w")
    return builder.compile(checkpointer=InMemorySaver()).with_config(recursion_limit=9)


def make(config: RunnableConfig):
    given = config["configurable"]

    def model(**settings):
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(model="m", base_url=given["url"], api_key="none", **settings)

    def usage(state):
        reply = model().invoke("Hello there")
        return {
            "log": [reply.usage_metadata["total_tokens"], reply.response_metadata["token_usage"]]
        }

    def streams(state):
        whole = model(streaming=True).invoke("Hello there")
        return {"log": [whole.content, *(part.content for part in model().stream("And again"))]}

    graphs = {
        "beside_a_question": beside_a_question,
        "usage": lambda: chain(usage),
        "streams": lambda: chain(streams),
        "context": lambda: chain(price, price_async, chain(price)),
        "seeded": lambda: chain(draw, chain(draw, draw), draw),
        "seeded_in_a_node": lambda: chain(draw, reseed, draw, draw),
        "seeded_with_a_saver": lambda: chain(
            *(draw, ask, chain(draw), chain(draw, checkpointer=False)), checkpointer=InMemorySaver()
        ),
    }
    return graphs[given["graph"]]()
