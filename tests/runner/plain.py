"""What LangGraph itself does with a graph, and the same facts of a debugged run."""

import asyncio
import contextlib
import io
import itertools
import json
from collections import Counter

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command


def reply(question):
    return f"<{question.value}>"


def plain_run(graph, durability="sync"):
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
            given = Command(resume={q.id: reply(q) for q in asked}) if asked else None
    values = next(iter(graph.get_state_history(config, limit=1))).values if error else result
    values.pop("scratch", None)  # untracked, so never stored
    return {
        "values": json.loads(json.dumps(values)),
        "error": error,
        "ran": Counter(printed.getvalue().split()),
        "checkpoints": len(list(saver.list(None))),
    }


def finish(debugger, moves=None):
    """Go on to the end, answering every question. `moves` gives each pace and task."""
    for _ in range(2000):
        if debugger.status in ("done", "error"):
            return
        pace, task = moves(debugger) if moves else ("continue", "")
        if debugger.status == "waiting":
            answers = {question.id: reply(question) for question in debugger.moment.questions}
            debugger.go("pause" if moves else pace, answers=answers)
        else:
            debugger.go(pace, task=task)
    raise AssertionError("the run never ended")


def always(pace):
    return lambda debugger: (pace, "")


def at_random(rng):
    def move(debugger):
        tasks = debugger.paused.tasks if debugger.paused else []
        paces = list(itertools.chain(["step", "into"] * 3, ["out"]))
        return rng.choice(paces), rng.choice(tasks).id if tasks else ""

    return move


def facts(debugger):
    error = debugger.ended.error
    return {
        "values": debugger.values,
        "error": error and error.message.split(":")[0],
        "ran": Counter(debugger.printed.split()),
        "checkpoints": len(debugger.thread.steps),
    }
