"""Notebooks for tests."""

import json

TUTORIAL = (
    None,
    """%%capture --no-stderr
%pip install -U langgraph
!touch installed""",
    """import asyncio, getpass, os
from pathlib import Path
from typing import TypedDict
from IPython.display import Image, display
from langgraph.graph import START, StateGraph

def _set_env(name):
    if not os.environ.get(name):
        os.environ[name] = getpass.getpass(name)

_set_env("SOME_API_KEY")""",
    """class State(TypedDict):
    n: int

STEP = 1

def add(state):
    return {"n": state["n"] + STEP}

builder = StateGraph(State)
builder.add_node(add)
builder.add_edge(START, "add")
graph = builder.compile()
display(Image(graph.get_graph().draw_mermaid_png()))""",
    """result = graph.invoke({"n": 1})
Path("demo").write_text(str(result))""",
    """STEP = await asyncio.sleep(0, 10)

def divide(state):
    n = state["n"]
    return {"n": 110 // n}""",
    """builder.add_node(divide)
builder.add_edge("add", "divide")
graph = builder.compile()""",
    """async for chunk in graph.astream({"n": 1}):
    Path("demo").write_text(str(chunk))""",
)


def write_notebook(file, *sources):
    """A source is code, code with a tag, or `None` for a cell of text."""
    cells = []
    for source in sources:
        code, *tags = source if isinstance(source, tuple) else [source]
        cell = {"cell_type": "markdown" if code is None else "code", "metadata": {"tags": tags}}
        cells.append({**cell, "source": (code or "# Title").splitlines(True), "outputs": []})
    file.write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}))
    return file
