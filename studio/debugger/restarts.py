"""What going on after a pause or a kill would run again, and what it must leave alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import path_text
from studio.core.text import Text, lines, listed
from studio.debugger.step_names import call_name
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import TaskRun
from studio.debugger.threads.thread import Thread
from studio.protocol.calls import CallEnded, CallStarted
from studio.protocol.events import Question

_NAMED = 8


def refuse_restart(thread: Thread, moment: Moment, answered: Collection[str]) -> None:
    if repeats := repeated(thread, moment, answered):
        raise StudioError(
            ErrorCode.RESTART_NODE,
            "The run stopped inside a node, and cannot go on from that line. {repeats}",
            repeats=repeats,
        )


def repeated(thread: Thread, moment: Moment, answered: Collection[str] = ()) -> str:
    """Names each function that would start again only because it was paused or killed inside."""
    ended = moment.branch.ended
    if ended and (ended.status == "error" or ended.reason == "diverged"):
        return ""  # Running the node again is what the user is asking for.
    # After an answer, LangGraph itself starts the nodes around the question again.
    asking = [task.path for task, question in moment.waiting if question.id in answered]
    tasks = [
        task
        for task in reversed(moment.tasks.values())
        if (task.ended.repeats if task.ended else task.has_code)
        if not any(path[: len(task.path)] == task.path for path in asking)
    ]
    return lines(_repeats(thread, task) for task in tasks)


def staying(moment: Moment) -> dict[str, list[Question]]:
    """The tasks that only wait for an answer, if it was we who paused the run beside them."""
    ended = moment.branch.ended
    waiting = [task for task in moment.tasks.values() if moment.status[task.id] == "waiting"]
    asked = [question for task in waiting if task.ended for question in task.ended.questions]
    if (ended and ended.status != "paused") or len(asked) != len(moment.waiting):
        return {}  # An answer that has been given is yet to be taken.
    return {task.id: asked for task in waiting if task.ended and not task.ended.inside}


def _repeats(thread: Thread, task: TaskRun) -> Text:
    events = thread.events[task.index : task.end_index]
    answered = {e.id for e in events if isinstance(e, CallEnded) and (e.output or e.error)}
    # A model call that the budget held has begun, but was never sent.
    calls = Counter(
        (e.kind, e.name)
        for e in events
        if isinstance(e, CallStarted) and e.task == task.id and not e.parent
        if e.kind != "model" or e.id in answered
    )
    done = [_calls_text(kind, name, count) for (kind, name), count in calls.most_common(_NAMED)]
    if len(calls) > _NAMED:
        done.append(Text("{count} other calls", count=len(calls) - _NAMED))
    if task.retries:
        done.append(Text("its failed attempts ({count})", count=len(task.retries)))
    node = path_text(task.path)
    if not done:
        return Text("“{node}” would start again, and repeat its code up to there.", node=node)
    return Text(
        "“{node}” would start again, and repeat its code up to there, with {calls}.",
        node=node,
        calls=listed(done),
    )


def _calls_text(kind: str, name: str, count: int) -> Text:
    call = call_name(kind, name)
    return call if count == 1 else Text("{call} ({count} times)", call=call, count=count)
