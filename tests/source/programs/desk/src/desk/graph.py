from langgraph.graph import END, StateGraph

from desk import steps
from desk.state import State

ANSWERS = {steps.REFUND: steps.refund, "reply": steps.reply}


def add_step(builder, name, action):
    builder.add_node(name, action, metadata={"team": "desk"})


def wire(flow):
    flow.set_entry_point("read")
    flow.add_conditional_edges("read", steps.sort)
    for name in (steps.REFUND, "reply"):
        flow.add_edge(name, END)


def make_graph(checkpointer=None):
    builder = StateGraph(State)
    add_step(builder, "read", steps.read)
    for name, action in ANSWERS.items():
        builder.add_node(name, action)
    wire(builder)
    return builder.compile(checkpointer=checkpointer)
