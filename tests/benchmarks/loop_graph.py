"""The model-free graph on which the debugger and its peer are timed."""

GRAPH_SOURCE = """\
from typing import TypedDict

from langgraph.graph import END, START, StateGraph

REVISION = 0


class State(TypedDict, total=False):
    n: int
    limit: int
    revision: int


def tick(state: State) -> State:
    return {"n": state["n"] + 1, "revision": REVISION}


def route(state: State) -> str:
    return "tick" if state["n"] < state["limit"] else END


builder = StateGraph(State)
builder.add_node(tick)
builder.add_edge(START, "tick")
builder.add_conditional_edges("tick", route, ["tick", END])
graph = builder.compile()
"""
