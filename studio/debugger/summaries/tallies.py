"""What a branch's agents have done up to any moment: tool calls, sub-agents, tokens, changes."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from studio.core.paths import NodePath, is_middleware
from studio.debugger.threads.moment import FINISHED, Moment
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.debugger.threads.thread import INPUT, Thread
from studio.debugger.threads.trace import Lineage
from studio.protocol.calls import CallEnded, CallStarted, RequestChanged
from studio.protocol.events import Event, StepSaved, TaskEnded


class Counted(Enum):
    CALL = auto()
    """A tool answered. The amount is in seconds."""
    FAILURE = auto()
    """A tool raised an error."""
    SUBAGENT = auto()
    """The amount is in seconds."""
    TOKENS = auto()
    UNCOUNTED = auto()
    """A model reported no tokens."""
    REQUEST_CHANGE = auto()
    STATE_CHANGE = auto()


class Key(NamedTuple):
    what: Counted
    path: NodePath
    place: NodePath
    name: str = ""
    """The tool, or the middleware that changed a request."""


class Total(NamedTuple):
    times: int
    amount: float
    last: Event


class Tallies:
    def __init__(self, thread: Thread, branch: Branch) -> None:
        self._thread, self._events = thread, Lineage(thread, branch)
        self._calls: dict[str, CallStarted] = {}
        self._series: dict[Key, tuple[list[int], list[float]]] = {}
        """The numbers of the events, and the running total of their amounts."""

    def at(self, moment: Moment) -> Iterator[tuple[Key, Total]]:
        """The totals since the last input. Its time does not grow with the length of the run."""
        self._update()
        since = moment.branch.latest(INPUT, moment.index)
        for key, (indexes, totals) in self._series.items():
            start, stop = bisect_right(indexes, since), bisect_right(indexes, moment.index)
            if start < stop:
                last = self._thread.events[indexes[stop - 1]]
                yield key, Total(stop - start, totals[stop] - totals[start], last)

    def _update(self) -> None:
        tasks = self._thread.tasks
        for index, event in self._events:
            if isinstance(event, CallStarted):
                self._calls[event.id] = event
            elif isinstance(event, CallEnded):
                if (call := self._calls.pop(event.id, None)) and (task := tasks.get(call.task)):
                    self._call_ended(index, task, call, event)
            elif isinstance(event, RequestChanged) and (task := tasks.get(event.task)):
                self._add(
                    index, Key(Counted.REQUEST_CHANGE, task.path, task.place, event.middleware)
                )
            elif isinstance(event, StepSaved):
                self._step_saved(self._thread.steps[event.id])
            elif isinstance(event, TaskEnded) and event.status in FINISHED:
                task = tasks[event.id]
                for name in task.subagents.values():
                    key = Key(Counted.SUBAGENT, task.path, (*task.place[:-1], name))
                    self._add(index, key, event.seconds)

    def _call_ended(self, index: int, task: TaskRun, call: CallStarted, end: CallEnded) -> None:
        where = task.path, task.place
        if call.kind == "tool" and (end.output or end.error):  # One that asked runs again.
            what = Counted.FAILURE if end.error else Counted.CALL
            self._add(index, Key(what, *where, call.name), end.seconds)
        elif end.usage:
            self._add(index, Key(Counted.TOKENS, *where), end.usage.input + end.usage.output)
        elif call.kind == "model" and end.output:
            self._add(index, Key(Counted.UNCOUNTED, *where))

    def _step_saved(self, step: Step) -> None:
        for task in step.tasks:
            if is_middleware(task.path[-1]) and not step.is_idle and step.saved.changes:
                self._add(step.index, Key(Counted.STATE_CHANGE, task.path, task.place))

    def _add(self, index: int, key: Key, amount: float = 0) -> None:
        indexes, totals = self._series.setdefault(key, ([], [0]))
        indexes.append(index)
        totals.append(totals[-1] + amount)
