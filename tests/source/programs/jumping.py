import operator
from typing import Annotated, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send
from pydantic import BaseModel


class State(BaseModel):
    items: list[str] = []
    done: Annotated[list[str], operator.add] = []


def pick(state) -> Command[Literal["pack"]]:
    return Command(goto="pack")


def pack(state):
    return {}


def make_child():
    child = StateGraph(State)
    child.add_node("pick", pick)
    child.add_node("pack", pack)
    child.add_edge(START, "pick")
    return child.compile()


def triage(state) -> "Command[Literal['split', 'ship', '__end__']]":
    goto = END
    if state.items:
        goto = "split"
    return Command(goto=goto)


def each(state):
    return [Send("work", {"item": item}) for item in state.items]


def work(state):
    return {"done": [state["item"]]}


def make_graph():
    graph = StateGraph(State)
    graph.add_node("triage", triage)
    graph.add_node("split", lambda state: {})
    graph.add_node("work", work)
    graph.add_node("ship", make_child())
    graph.add_edge(START, "triage")
    graph.add_conditional_edges("split", each, ["work"])
    graph.add_edge("work", "ship")
    return graph.compile()
