"""The program that made `runs.sqlite` beside it."""

from dataclasses import dataclass

from langchain_core.language_models import FakeListChatModel
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt


@dataclass
class Parcel:
    weight: int


class State(MessagesState):
    parcel: Parcel
    stops: list[str]
    verdict: str


def prepare(state):
    print("preparing")
    reply = FakeListChatModel(responses=["On its way"]).invoke(state["messages"])
    return {"messages": [reply], "parcel": Parcel(2), "stops": [f"{n} 站" * 99 for n in range(40)]}


def approve(state):
    return {"verdict": f"{interrupt('Ship it?')} at {state['parcel'].weight} kg"}


desk = StateGraph(State).add_node(approve).add_edge(START, "approve").compile()
builder = StateGraph(State).add_node(prepare).add_node("desk", desk)
graph = builder.add_edge(START, "prepare").add_edge("prepare", "desk").compile()
