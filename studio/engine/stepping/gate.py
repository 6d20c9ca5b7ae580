"""Holds tasks before they run, and lets them go as the user steps.

Tasks arrive on any thread and any event loop, so they wait on a `concurrent.futures.Future`.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future

from langgraph.errors import GraphInterrupt

from ...protocol.events import Held, Paused, PauseReason
from ...protocol.requests import Pace
from ..clock import clock
from ..compat import is_call
from ..tasks import Task, Unwind

_PATIENCE = 0.5
"""Seconds to wait for a task that may be queued behind held ones in a full thread pool."""


def _always(task: Task) -> bool:
    return True


def _never(task: Task) -> bool:
    return False


class Gate:
    def __init__(self, pace: Pace, announce: Callable[[Paused], None]) -> None:
        self.reason: PauseReason = "" if pace == "continue" else "step"
        self.drained = False
        """A task was turned away, so the run stops short."""
        self._announce = announce
        self._lock = threading.RLock()
        self._free: Callable[[Task], bool] = _always if pace == "continue" else _never
        self._first_move = pace if pace not in ("continue", "pause") else None
        self._detail = ""
        self._draining = False
        self._news = False
        self._moves = 0
        self._upcoming: dict[str, Task] = {}
        self._held: dict[str, Task] = {}
        self._running: set[Task] = set()
        self._awaited: set[Task] = set()
        """Tasks that must finish, or be held inside, before the run counts as paused."""
        self._timer: threading.Timer | None = None

    def expect(self, tasks: list[Task]) -> None:
        """A superstep begins."""
        with self._lock:
            for task in tasks:
                self._upcoming[task.id] = task
                if self._free is not _always and self._passes(task):
                    self._awaited.add(task)
                    if task.entered:
                        self._be_patient()
            self._news = True

    def arrive(self, task: Task) -> None:
        """Let the task pass, or give it a permit to wait on."""
        with self._lock:
            if self._draining and not task.hidden:
                raise self._turn_away(task)
            if self._passes(task):
                self._admit(task)
                return
            if task.id not in self._upcoming:
                self._upcoming[task.id], self._news = task, True
            task.permit = Future()
            self._set_held(task, True)
            self._settle()

    def hold(self, task: Task) -> Future[None] | None:
        """Hold a task that is running, unless the run has gone on. Returns its permit."""
        with self._lock:
            if self._draining:
                raise self._turn_away(task)
            if self._free(task):
                return None
            if task.id not in self._held:  # calls that it makes at once share a permit
                self._running.discard(task)
                self._awaited.discard(task)
                self._upcoming[task.id], self._news, task.permit = task, True, Future()
                self._set_held(task, True)
                self._settle()
            return task.permit

    def leave(self, task: Task) -> None:
        with self._lock:
            self._set_held(task, False)
            self._upcoming.pop(task.id, None)
            self._running.discard(task)
            self._awaited.discard(task)
            self._news = True
            self._settle()

    def halt(self, reason: PauseReason, detail: str = "") -> None:
        """Start no more tasks, and report the pause as soon as one is held."""
        with self._lock:
            self.reason, self._detail, self._news = reason, detail, True
            self._free = _never
            self._awaited.clear()
            self._settle()

    def go(self, pace: Pace, task_id: str) -> None:
        with self._lock:
            self._moves += 1
            self._move(pace, task_id)

    def drain(self) -> None:
        with self._lock:
            self._draining = True
            clock.thaw()
            if self._timer:
                self._timer.cancel()
            for task in list(self._held.values()):
                self._set_held(task, False)
                if task.permit and task.permit.set_running_or_notify_cancel():
                    task.permit.set_exception(self._turn_away(task))

    def _turn_away(self, task: Task) -> BaseException:
        self.drained = True
        for ancestor in task.ancestors():
            ancestor.cut_short = True
        task.cut_short = task.started is not None
        # A bare interrupt records nothing, and lets the task's siblings finish.
        return Unwind() if is_call(task.raw) or task.cut_short else GraphInterrupt()

    def _move(self, pace: Pace, task_id: str = "") -> None:
        waiting = self._waiting()
        chosen = self._upcoming.get(task_id) or next(iter(waiting), None)
        if pace == "pause" or (pace != "continue" and chosen is None):
            self.halt("step")
            return
        self._free = _always if chosen is None else _rule(pace, chosen)
        self.reason, self._detail = ("" if self._free is _always else "step"), ""
        self._awaited = set(filter(self._free, (*waiting, *self._running)))
        self._news = True
        clock.thaw()
        for task in [task for task in self._held.values() if self._free(task)]:
            self._admit(task)
        if chosen and chosen.id in self._upcoming and self._held:
            self._be_patient()

    def _passes(self, task: Task) -> bool:
        # A step includes the node's error handler, which a checkpoint would give only text.
        return task.hidden or task.entered or self._free(task.handles or task)

    def _admit(self, task: Task) -> None:
        self._set_held(task, False)
        self._upcoming.pop(task.id, None)
        self._running.add(task)
        clock.thaw()
        if self._free is not _always:
            self._awaited.add(task)
        if task.permit and task.permit.set_running_or_notify_cancel():
            task.permit.set_result(None)

    def _set_held(self, task: Task, held: bool) -> None:
        if held == (task.id in self._held):
            return
        if held:
            self._held[task.id] = task
        else:
            del self._held[task.id]
        for ancestor in task.ancestors():
            ancestor.held_inside += 1 if held else -1

    def _waiting(self) -> list[Task]:
        """Deepest first, so that stepping stays inside a subgraph, then by name."""
        shown = (t for t in self._upcoming.values() if not t.hidden or t.id in self._held)
        tasks = (task for task in shown if not task.cached)
        return sorted(tasks, key=lambda task: (-len(task.path), task.path))

    def _settle(self) -> None:
        if not self._held or self._draining:
            return
        if any(not task.held_inside and not task.cached for task in self._awaited):
            return
        if pace := self._first_move:
            self._first_move = None
            if self.reason == "step":
                self._move(pace)
                return
        busy = any(not task.held_inside for task in self._running)
        if not busy:
            clock.freeze()
        if self._news:
            self._news = False
            tasks = [Held(t.id, t.path, t.nested) for t in self._waiting()]
            self._announce(Paused(self.reason, self._detail, tasks, busy, self._moves))

    def _be_patient(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(_PATIENCE, self._unstick)
        self._timer.daemon = True
        self._timer.start()

    def _unstick(self) -> None:
        with self._lock:
            if self._draining or not self._held:
                return
            queued = {t for t in self._awaited if t.id in self._upcoming and not t.cached}
            self._awaited -= queued | {task for task in self._awaited if task.entered}
            if any(not task.entered for task in queued):
                self._move("step", next(iter(self._held)))
            self._settle()


def _rule(pace: Pace, chosen: Task) -> Callable[[Task], bool]:
    """Which tasks a move lets run."""
    if pace == "into":
        return lambda task: task is chosen
    whole = chosen if pace == "step" else chosen.parent
    if pace == "continue" or whole is None or (pace == "out" and whole.hidden):
        return _always
    return lambda task: task is whole or whole in task.ancestors()
