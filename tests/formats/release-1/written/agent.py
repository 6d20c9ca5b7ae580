import datetime
import sys
import threading
import uuid
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import RetryPolicy, interrupt
from parcels import Address, Parcel, Size, Speed


class State(MessagesState):
    parcel: Parcel
    address: Address
    size: Size
    extras: dict[str, Any]
    lock: Any
    verdict: str
    label: str


@dataclass
class Context:
    clerk: str = "nobody"


@tool
def rate(city: str) -> str:
    """The price of a parcel to a city."""
    return f"{len(city)} euros"


model = ChatOpenAI(model="gpt-4o-mini", stream_usage=True, max_retries=0).bind_tools([rate])
attempts = []


def prepare(state):
    attempts.append(1)
    if len(attempts) == 1:
        raise ConnectionError("the scales are busy")
    print("weighing 包裹")
    print("the scales drift", file=sys.stderr)
    return {
        "parcel": Parcel(2, Speed.FAST),
        "address": Address(city="Lyon", floor=3),
        "size": Size(20, 30),
        "extras": {
            "day": datetime.date(2026, 3, 1),
            "id": uuid.UUID(int=7),
            "price": Decimal("1.50"),
            "serial": 2**70,
            "tags": {"fragile"},
        },
        "lock": threading.Lock(),
        "lable": "a slip of the pen",
    }


def agent(state):
    return {"messages": [model.invoke([("system", "Quote a price."), *state["messages"]])]}


def approve(state):
    ship = interrupt({"ship": state["parcel"].weight})
    return {"verdict": f"{ship} by {interrupt('Which carrier?')}"}


def stamp(state):
    parcel, address, extras = state["parcel"], state["address"], state["extras"]
    parts = [
        state["verdict"],
        f"{per_kilo(12, parcel)} {parcel.speed.name}",
        f"{address.city} {address.floor} {state['size'].height}",
        f"{extras['day']:%d.%m.} {extras['id'].int} {extras['price'] * 2} {extras['serial'] >> 69}",
        *(extras["tags"] | set()),
    ]
    return {"label": ", ".join(parts)}


def per_kilo(price, parcel):
    return price // parcel.weight


desk = StateGraph(State)
desk.add_node("approve", approve)
desk.add_node("stamp", stamp)
desk.add_edge(START, "approve")
desk.add_edge("approve", "stamp")

builder = StateGraph(State, context_schema=Context)
builder.add_node("prepare", prepare, retry_policy=RetryPolicy(initial_interval=0.01, jitter=False))
builder.add_node("agent", agent)
builder.add_node("tools", ToolNode([rate]))
builder.add_node("desk", desk.compile())
builder.add_edge(START, "prepare")
builder.add_edge("prepare", "agent")
builder.add_conditional_edges("agent", tools_condition, {"tools": "tools", END: "desk"})
builder.add_edge("tools", "agent")
builder.add_edge("desk", END)
graph = builder.compile()
