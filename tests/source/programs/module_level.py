"""A review step that loops back or goes on to publish."""

import operator
from typing import Annotated, Literal

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

PUBLISH = "publish"


class State(TypedDict, total=False):
    draft: str  # the text so far
    notes: Annotated[list[str], operator.add]


def write(state: State):
    return {"draft": state.get("draft", "") + "x"}


def review(state: State):
    return {"notes": ["reviewed"]}


def publish(state: State):
    return {"notes": ["published"]}


def archive(state: State):
    return {}


def verdict(state: State):
    if len(state["draft"]) < 3:
        return "again"
    return "good"


def afterwards(state: State) -> Literal["archive", "__end__"]:
    return "archive" if state["notes"] else END


builder = StateGraph(State)
# The steps
builder.add_node(write)
builder.add_node("review", review)  # a person could do this
builder.add_node(PUBLISH, publish)
builder.add_node("archive", archive)

# 连线
builder.add_edge(START, "write")
builder.add_edge("write", "review")
builder.add_conditional_edges(
    "review",
    verdict,
    {
        "again": "write",  # too short
        "good": PUBLISH,
    },
)
builder.add_conditional_edges(PUBLISH, afterwards)
builder.add_edge("archive", END)
graph = builder.compile(interrupt_after=["archive"])
