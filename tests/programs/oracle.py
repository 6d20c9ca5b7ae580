"""Runs graphs under plain LangGraph. Each line names a program and a config to run."""

import asyncio
import contextlib
import importlib
import io
import json
import sys

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command


def plain_run(graph, durability):
    saver, config = InMemorySaver(), {"configurable": {"thread_id": "plain"}}
    graph, error, given = graph.copy({"checkpointer": saver}), None, {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        while given is not None:
            try:
                result = asyncio.run(graph.ainvoke(given, config, durability=durability))
            except Exception as raised:
                error = type(raised).__name__
                break
            asked = (result or {}).get("__interrupt__")
            given = Command(resume={q.id: f"<{q.value}>" for q in asked}) if asked else None
    values = next(iter(graph.get_state_history(config, limit=1))).values if error else result
    values.pop("scratch", None)  # untracked, so never stored
    return {
        "values": values,
        "error": error,
        "ran": printed.getvalue().split(),
        "checkpoints": len(list(saver.list(None))),
    }


for line in sys.stdin:
    program, config, durability = json.loads(line)
    graph = importlib.import_module(program).make({"configurable": config})
    print(json.dumps(plain_run(graph, durability)), flush=True)
