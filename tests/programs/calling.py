"""Graphs that call models, tools and servers. `make` picks one by its config."""

import asyncio
import importlib.util
import os
import socket
import threading
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
import requests
from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import RetryPolicy, interrupt

# An older OpenAI client brings httpx alone.
httpx2 = importlib.import_module("httpx2" if importlib.util.find_spec("httpx2") else "httpx")
MARK = "marker"
HERE = Path(__file__).parent


class State(MessagesState, total=False):
    value: Any


def knob(name, default=""):
    """What a test changes between a recording and its replay."""
    file = HERE / f"{name}.knob"
    return file.read_text() if file.exists() else default


def did(what):
    with (HERE / "effects").open("a") as effects:
        effects.write(f"{what}\n")


@tool
def add(a: int, b: int) -> int:
    """Add two numbers."""
    did("add")
    if a < 0:
        raise ValueError("no negative numbers")
    return a + b


@tool
def pay(amount: int) -> str:
    """Pay, if a person agrees."""
    did("pay")
    return "paid" if interrupt(f"Pay {amount}?") else "refused"


class Shelf(BaseRetriever):
    def _get_relevant_documents(self, query):
        return [Document(f"About {query}")]


def chain(*nodes, **options):
    builder, last = StateGraph(State), START
    for node in nodes:
        builder.add_node(node.__name__, node, **options).add_edge(last, node.__name__)
        last = node.__name__
    return builder


def make(config: RunnableConfig):
    given = config["configurable"]
    url = given["url"]
    key = os.environ.get("SHOP_API_KEY", "none")
    name = given.get("model", "gpt-4o-mini")
    model = ChatOpenAI(model=name, base_url=url, api_key=key, stream_usage=True, max_retries=0)

    def prompt(state):
        return [("system", knob("prompt", "Be brief.")), *state["messages"]]

    def ask(state):
        return {"messages": [model.invoke(prompt(state))]}

    async def ask_async(state):
        return {"messages": [await model.ainvoke(prompt(state))]}

    def ask_often(state):
        return {"messages": [model.invoke(prompt(state)) for _ in range(4)]}

    async def stream_often(state):
        for _ in range(4):
            async for _ in model.astream(prompt(state)):
                pass

    def stubborn(state):
        try:
            return ask(state)
        except:  # noqa: E722
            return {"value": "swallowed"}

    def local(state):
        did("local")
        fake = GenericFakeChatModel(messages=iter([f"At {time.time()}"]))
        return {"messages": [fake.invoke(prompt(state))]}

    def late(state):
        return {"value": knob("late", "old")}

    def approve(state):
        return {"value": interrupt("Go on?")}

    def divide(state):
        return {"value": 10 / interrupt("By what?")}

    def look_up(state):
        return {"value": Shelf().invoke("tea")[0].page_content}

    def fetch(state):
        body = {"say": knob("body", "hi"), "api_key": f"body-{MARK}-4"}
        sent = {"headers": {"X-Api-Key": f"header-{MARK}-1"}, "json": body}
        address = f"{url}/echo?api_key=query-{MARK}-2&page=1"
        replies = [client.post(address, **sent).text for client in (httpx, httpx2, requests)]
        thread = threading.Thread(target=lambda: replies.append(httpx.get(f"{url}/side").text))
        thread.start()
        thread.join()
        return {"value": [reply[:5] for reply in replies]}

    def fetch_lines(state):
        body = {"model": "m", "messages": [{"role": "user", "content": "Hi"}], "stream": True}
        with requests.post(f"{url}/chat/completions", json=body, stream=True) as reply:
            first = next(reply.iter_lines(chunk_size=1)).decode()
        whole = requests.post(f"{url}/chat/completions", json=body, stream=True)
        return {"value": [first, *map(bytes.decode, whole.iter_lines())]}

    def refused(state):
        try:
            httpx.get(f"{url}/gone")
        except httpx.ConnectError as error:
            return {"value": str(error)}
        return {"value": "reached"}

    def dial(state):
        if knob("dial"):
            socket.create_connection(("127.0.0.1", urlsplit(url).port)).close()
        return {}

    async def dial_async(state):
        if knob("dial"):
            await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        return {}

    def fallible(state):
        try:
            return {"value": add.invoke({"a": -1, "b": 1})}
        except ValueError as error:
            return {"value": repr(error)}

    def remember(state, runtime: Runtime):
        known = [item.value["n"] for item in runtime.store.search(("notes",))]
        runtime.store.put(("notes",), str(len(known)), {"n": len(known)})
        return {"value": [known, bool(runtime.store.get(("notes",), "0"))]}

    graphs = {
        "agent": lambda: create_agent(model, [add, pay], system_prompt="Use the tools."),
        "ask": lambda: chain(ask, late),
        "ask_async": lambda: chain(ask_async, late),
        "stubborn": lambda: chain(stubborn, late, retry_policy=RetryPolicy()),
        "ask_often": lambda: chain(ask_often),
        "stream_often": lambda: chain(stream_often),
        "local": lambda: chain(local),
        "approve": lambda: chain(ask, approve, ask_async),
        "divide": lambda: chain(divide),
        "look_up": lambda: chain(look_up),
        "fetch": lambda: chain(fetch),
        "fetch_lines": lambda: chain(fetch_lines),
        "refused": lambda: chain(refused),
        "dial": lambda: chain(dial),
        "dial_async": lambda: chain(dial_async),
        "fallible": lambda: chain(fallible),
        "remember": lambda: chain(remember),
        "loop": lambda: chain(ask).add_edge("ask", "ask"),
    }
    return graphs[given["graph"]]()
