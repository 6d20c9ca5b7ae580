"""A loop of parallel nodes and a subgraph. Every body logs to a file that a kill cannot lose."""

import operator
import os
import subprocess
import sys
from typing import Annotated

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

ROUNDS = 40
BODIES = os.open("bodies", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
CHILD = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(300)"])
os.write(BODIES, f"pids {os.getpid()} {CHILD.pid}\n".encode())


class Round(TypedDict):
    n: int


class State(Round):
    log: Annotated[list, operator.add]


def body(name, update):
    def run(state):
        os.write(BODIES, f"{name} {state['n']}\n".encode())
        return update(state["n"])

    return run


inner = StateGraph(Round)
inner.add_node("x", body("x", lambda n: {})).add_node("y", body("y", lambda n: {"n": n + 1}))
inner.add_edge(START, "x").add_edge("x", "y")

builder = StateGraph(State)
for name in "abc":
    builder.add_node(name, body(name, lambda n, name=name: {"log": [f"{name}{n}" * 100]}))
builder.add_node("sub", inner.compile())
builder.add_edge(START, "a").add_edge("a", "b").add_edge("a", "c").add_edge(["b", "c"], "sub")
builder.add_conditional_edges("sub", lambda state: "a" if state["n"] < ROUNDS else END)
graph = builder.compile()
