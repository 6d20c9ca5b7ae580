"""What a fork does over: the execution of a node to go back to, and the tools that ran since."""

from __future__ import annotations

from collections import Counter

from studio.core.errors import ErrorCode, StudioError
from studio.core.hints import did_you_mean
from studio.core.paths import START, NodePath, path_text
from studio.core.text import Text, sentences
from studio.debugger.threads.steps import NOW, Branch, Step, TaskRun
from studio.debugger.threads.thread import Thread
from studio.protocol.calls import CallEnded, CallStarted
from studio.protocol.events import RunStarted


def execution_of(branch: Branch, path: NodePath, index: int = NOW) -> TaskRun:
    """The node's last execution on a branch up to an event, or else its first one after that.

    `path` may also be its place. That of a sub-agent gives the call of the tool that ran it.
    """
    tasks = [
        item
        for part, last in branch.lineage()
        for item in reversed(part.items)
        if isinstance(item, TaskRun) and item.index <= last and item.step
    ]
    if found := [task for task in tasks if path in _names(task) and path[-1] != START]:
        return next((task for task in found if task.index <= index), found[-1])
    node = path_text(path)
    message = Text("“{node}” has not run on this branch.", node=node)
    hint = did_you_mean(node, {path_text(task.path) for task in tasks} - {node})
    raise StudioError(ErrorCode.REQUEST, sentences(message, hint))


def _names(task: TaskRun) -> list[NodePath]:
    place = task.place
    return [task.path, place, *((*place[:-1], name) for name in task.subagents.values())]


def maker_of(step: Step) -> TaskRun | None:
    """The node that made a step. Parallel ones began at the same step, so any will do."""
    tasks = (task for task in reversed(step.made.tasks) if task.step and task.path[-1] != START)
    return next(tasks, None)


def branches_through(thread: Thread, step: Step) -> list[Branch]:
    return [
        branch
        for branch in thread.branches
        if any(part is step.branch and last >= step.index for part, last in branch.lineage())
    ]


def tools_after(thread: Thread, step: Step) -> Counter[str]:
    """How often each tool was really called after a step, on the branches that pass through it."""
    branches = {branch.id for branch in branches_through(thread, step)}
    calls: dict[str, str] = {}
    counts = True
    for event in thread.events[step.index :]:
        if isinstance(event, RunStarted):
            counts = event.branch in branches
        elif counts and isinstance(event, CallStarted) and event.kind == "tool":
            calls[event.id] = event.name
        elif isinstance(event, CallEnded) and event.replayed:
            calls.pop(event.id, None)
    return Counter(calls.values())
