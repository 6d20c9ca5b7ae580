"""Takes a debugged run to its end, and gives the facts that the oracle gives of a plain one."""

import itertools
from collections import Counter


def reply(question):
    return f"<{question.value}>"


def finish(debugger, moves=None):
    """Go on to the end, answering every question. `moves` gives each pace and task."""
    for _ in range(2000):
        if debugger.status in ("done", "error"):
            return
        debugger.session.may_restart_node = True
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
