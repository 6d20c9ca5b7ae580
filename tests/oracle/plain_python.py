"""Runs graphs with no debugger. Each line of input is a run, and each line of output its result."""

import asyncio
import contextlib
import io
import json
import sys

sys.path.insert(0, "")

import probe
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command


async def play(config, moves, saved, streamed, sync):
    """With `saved`, a graph that has no checkpointer gets one, as it needs to take an answer."""
    graph = probe.make({"configurable": config})
    options = {"config": {"configurable": {**config, "thread_id": "plain"}}}
    if saved and not graph.checkpointer:
        graph, options["durability"] = graph.copy({"checkpointer": InMemorySaver()}), saved
    modes = ["updates", "messages"] if streamed else ["updates"]
    asked = []
    while moves or asked:
        if asked and not graph.checkpointer:
            return "needs a checkpointer"
        if not asked:
            given = moves.pop(0)["input"]
        elif moves and "answer" in moves[0]:
            given = Command(resume={asked[0].id: moves.pop(0)["answer"]})
        else:
            given = Command(resume={question.id: f"<{question.value}>" for question in asked})
        asked = []
        if sync:
            parts = list(graph.stream(given, stream_mode=modes, **options))
        else:
            parts = [part async for part in graph.astream(given, stream_mode=modes, **options)]
        for mode, update in parts:
            if mode == "updates" and not update.get("__metadata__"):
                asked += update.get("__interrupt__", ())
    return None


loop = asyncio.new_event_loop()
for line in sys.stdin:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            error = loop.run_until_complete(play(**json.loads(line)))
        except Exception as raised:
            error = type(raised).__name__
    print(json.dumps([error, printed.getvalue()]), flush=True)
