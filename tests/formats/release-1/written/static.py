import os
import threading
from typing import TypedDict

import httpx
from langchain_core.tools import tool
from langgraph.cache.memory import InMemoryCache
from langgraph.graph import START, StateGraph
from langgraph.types import CachePolicy


class State(TypedDict):
    n: int


@tool
def connect() -> object:
    """Gives something that no recording can hold."""
    httpx.get(f"{os.environ['OPENAI_BASE_URL']}/greeting")
    return threading.Lock()


def dial(state):
    connect.invoke({})


def same(state):
    return {"n": state["n"]}


def double(state):
    return {"n": state["n"] * 2}


builder = StateGraph(State).add_node(dial).add_node(double)
builder.add_node("first", same, cache_policy=CachePolicy(key_func=str))
builder.add_edge(START, "first").add_edge("first", "dial").add_edge("dial", "double")
graph = builder.compile(interrupt_before=["double"], cache=InMemoryCache())
