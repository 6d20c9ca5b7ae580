"""Tells a runner where in a thread to begin."""

from __future__ import annotations

import uuid
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import cast

from studio.core.paths import START, is_middleware
from studio.debugger.threads.moment import FINISHED, Moment
from studio.debugger.threads.rerouting import edited_step
from studio.debugger.threads.steps import Step, TaskRun, upto
from studio.debugger.threads.thread import INPUT, MEMORY, PROGRAM, RANDOM, RENEWAL, TOOL, Thread
from studio.protocol.events import LineReached, MemoryWritten, RandomSaved, RunStarted
from studio.protocol.requests import Fork, Head, Position, StateEdit, names_given


def new_branch_id(thread: Thread) -> str:
    return f"{thread.id}~{uuid.uuid4().hex[:12]}"


def position_of(thread: Thread, moment: Moment | None, staying: Collection[str] = ()) -> Position:
    """LangGraph has not stopped yet for the questions of the `staying` tasks."""
    if moment is None:
        return Position(thread.id, [new_branch_id(thread)], [], len(thread.events))
    steps, live = dict(moment.heads), moment.live
    for namespace in thread.lasting - steps.keys():
        if (index := moment.branch.latest(("step", namespace), moment.index)) >= 0:
            steps[namespace] = thread.steps[thread.events[index].id]  # type: ignore[attr-defined]
    before = min((moment.tasks[task].end_index - 1 for task in staying), default=moment.index)
    renewal = moment.branch.latest(RENEWAL, before)
    heads = [
        _head(step, step in live, namespace in moment.heads, renewal)
        for namespace, step in steps.items()
    ]
    lineage = [branch.id for branch, _ in moment.branch.lineage()]
    entered = [task.id for task in moment.tasks.values() if task.ended and task.ended.inside]
    position = Position(thread.id, lineage, heads, len(thread.events), entered)
    if (index := moment.branch.latest(RANDOM, moment.index)) >= 0:
        position.random = cast(RandomSaved, thread.events[index])
    if (index := moment.branch.latest(PROGRAM, moment.index)) >= 0:
        run = cast(RunStarted, thread.events[index])
        position.chosen_context, position.had_store = run.chosen_context or [], run.had_store
        position.chosen_config = names_given("config", run.given)
    # Only a run that was read from a database or a server has no version.
    is_copy = isinstance(first := thread.events[0], RunStarted) and not first.version
    position.is_from_outside = index >= 0 or is_copy
    parts = moment.branch.lineage(moment.index)
    written = (at for part, last in parts for at in part.marks.get(MEMORY, ()) if at <= last)
    position.memories = [cast(MemoryWritten, thread.events[at]) for at in sorted(written)]
    position.tool_calls = _tool_calls(moment)
    # A task that was stopped with no subgraph open stood before one more call.
    held = set(entered) - {step.saved.owner for step in live}
    position.repeated_calls = {
        key: len(task.called) + (key in held)
        for key, task in moment.tasks.items()
        if moment.status[key] not in FINISHED
    }
    position.repeated_lines = [
        event
        for task in moment.tasks.values()
        if task.ended and task.ended.repeats
        for event in thread.events[task.index : task.end_index]
        if isinstance(event, LineReached) and event.task == task.id
    ]
    return position


def _tool_calls(moment: Moment) -> dict[str, int]:
    since, counts = moment.branch.latest(INPUT, moment.index), Counter[str]()
    for branch, last in moment.branch.lineage(moment.index):
        for mark, indexes in branch.marks.items():
            if isinstance(mark, tuple) and mark[0] == TOOL:
                counts[mark[1]] += sum(since < index <= last for index in indexes)
    return counts


def step_before(moment: Moment, shows_middleware: bool) -> Step | None:
    """The step from which the task that finished last had started."""
    for branch, last in moment.branch.lineage(moment.index):
        for item in reversed(branch.items[: upto(branch.items, last)]):
            if isinstance(item, TaskRun) and item.status in FINISHED and item.end_index <= last:
                if is_middleware(item.path[-1]) and not (shows_middleware or item.answered):
                    continue
                if item.step and item.path[-1] != START:
                    return item.step
                if not item.namespace:
                    return None
    return None


def fork_of(
    thread: Thread,
    step: Step,
    moment: Moment,
    edits: Sequence[StateEdit],
    repairs: Mapping[str, str],
) -> Fork:
    at_end = moment.index >= moment.branch.last_index
    kept = [task for task, status in moment.status.items() if at_end or status in FINISHED]
    origin = moment.branch.head if at_end else step
    return Fork(
        branch=new_branch_id(thread),
        origin=(origin or step).id,
        cut=min(moment.index, moment.branch.last_index),
        namespace=step.saved.namespace,
        kept=kept,
        edits=list(edits),
        repairs=dict(repairs),
        edited=edited_step(step, moment, edits) if edits else None,
    )


def _head(step: Step, live: bool, current: bool, renewal: int) -> Head:
    saved = step.saved
    return Head(
        namespace=saved.namespace,
        checkpoint=saved.checkpoint,
        step=step.id,
        owner=saved.owner if current else "",
        state=step.state,
        next=saved.next,
        lossy=saved.lossy,
        live=live,
        counts_from=_counts_from(step, renewal),
        input=step.input if saved.namespace else None,
    )


def _counts_from(step: Step, renewal: int) -> int:
    while step.index > renewal and step.saved.source != "input" and step.parent:
        step = step.parent
    return step.saved.number + (step.index <= renewal)
