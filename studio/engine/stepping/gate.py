"""Holds tasks before they run, and lets them go as the user steps.

Tasks arrive on any thread and any event loop, so they wait on a `concurrent.futures.Future`.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from langgraph.errors import GraphInterrupt

from ...core.paths import is_middleware
from ...protocol.events import Frame, Held, Paused, PauseReason
from ...protocol.requests import Pace
from ..clock import Clock
from ..compat import is_call
from ..tasks import Task, Unwind

_STALL_SECONDS = 0.5
"""Seconds to wait for a task that may be queued behind held ones in a full thread pool."""


def _always(task: Task) -> bool:
    return True


def _never(task: Task) -> bool:
    return False


@dataclass
class LinePause:
    task: Task | None
    """There is none between tasks, as in a reducer."""
    frames: list[Frame]
    blocks_loop: bool
    permit: Future[None] = field(default_factory=Future)


class Gate:
    """Every task of a run comes here before its body starts, and again when it has ended.

    A task goes through these states, and is in at most one of `_held` and `_running`:

        upcoming   its superstep has begun (`expect`), but LangGraph has not started it yet
        held       it has arrived, `_may_run` said no, and it waits on its `permit`
        running    it was admitted; `hold` can take it back to held, before a retry or a model call
        gone       it has ended (`leave`), or was rejected

    `_upcoming` has the upcoming and the held tasks: these are what the user may step next.

    The gate itself is in one of four states:

        open       `_may_run` is `_always`, and nothing is held
        moving     a step is under way: `_may_run` admits the chosen task and those inside it,
                   and the middleware on the way to its agent's next model or tool call
        paused     a task is held, and every task in `_awaited` has ended or has one held inside it
        draining   every held or arriving task is rejected, so the run ends; this state is final

    `go` leads to open or moving, `halt` to moving with nothing admitted, and `drain` to draining.
    `halt_between_nodes` leads to moving, with only what is inside a begun node admitted.
    Paused is never set, only noticed, by `_announce_if_paused` after each change.
    The exception is `pause_at_line`. Its task stays running, and the next move or `drain` frees it.

    Invariants:

    - `_lock` guards every field. It is re-entrant because `announce` is called with it held, and
      may drain the gate. No task's code runs under it.
    - `task.held_inside` counts the held tasks below a task. Only `_set_held` changes it or `_held`.
    - A permit is resolved once: with a result by `_admit`, or with an exception by `drain`.
    - The clock is frozen only at a line, or while the gate is paused and no task is busy.
    - A pause is announced once for each change that the user could see. It carries `_moves`, so
      that the editor can tell a pause that was overtaken by its next move.
    """

    def __init__(self, pace: Pace, announce: Callable[[Paused], None], clock: Clock) -> None:
        self.reason: PauseReason = "" if pace == "continue" else "step"
        self.drained = False
        """A task was rejected, so the run stops short."""
        self.shows_middleware = False
        self._announce, self._clock = announce, clock
        self._lock = threading.RLock()
        self._may_run: Callable[[Task], bool] = _always if pace == "continue" else _never
        self._finishing: Callable[[Task], bool] | None = None
        """The rule that `halt_between_nodes` made last."""
        self._first_move = pace if pace not in ("continue", "pause") else None
        """A run that starts with a step makes it once its first tasks are known."""
        self._detail = ""
        self._focus: Task | None = None
        """The task that was stepped last or hit a breakpoint. Step stays with it and its graph."""
        self._draining = False
        self._unannounced = False
        self._moves = 0
        self._upcoming: dict[str, Task] = {}
        self._held: dict[str, Task] = {}
        self._running: set[Task] = set()
        self._awaited: set[Task] = set()
        """Tasks that must finish, or be held inside, before the run counts as paused."""
        self._stall_timer: threading.Timer | None = None
        self._line: LinePause | None = None
        self._end: Future[bool] | None = None
        """What a run waits on that is paused after its last task."""

    @property
    def is_busy(self) -> bool:
        """A task is running, and does not just wait for one that is held inside it."""
        with self._lock:
            return any(not task.held_inside for task in self._running)

    def pass_middleware(self) -> None:
        """Let a run that starts paused go on to its first model or tool call."""
        if self._may_run is _never:
            self._may_run = self._is_folded

    def expect(self, tasks: list[Task]) -> None:
        """Note the tasks of a superstep that begins."""
        with self._lock:
            for task in tasks:
                self._upcoming[task.id] = task
                if self._may_run is not _always and self._passes(task):
                    self._awaited.add(task)
                    if task.entered:
                        self._start_stall_timer()
            self._unannounced = True

    def arrive(self, task: Task) -> None:
        """Let the task pass, or give it a permit to wait on."""
        with self._lock:
            if self._draining and not task.hidden:
                raise self._rejection(task)
            if self._passes(task):
                self._admit(task)
                return
            if task.id not in self._upcoming:
                self._upcoming[task.id], self._unannounced = task, True
            task.permit = Future()
            self._set_held(task, True)
            self._announce_if_paused()

    def hold(self, task: Task) -> Future[None] | None:
        """Hold a task that is running, unless the run has gone on. Returns its permit."""
        with self._lock:
            if self._draining:
                raise self._rejection(task)
            if self._may_run(task):
                return None
            if task.id not in self._held:  # Calls that it makes at once share a permit.
                self._running.discard(task)
                self._awaited.discard(task)
                self._upcoming[task.id], self._unannounced, task.permit = task, True, Future()
                self._set_held(task, True)
            self._announce_if_paused()
            return task.permit

    def pause_at_line(self, line: LinePause, reason: PauseReason, detail: str) -> None:
        """Report the pause at once, as the other tasks may be unable to come to rest."""
        with self._lock:
            self._line, self._first_move = line, None
            if self._draining:
                self._release_line()
            else:
                self.halt(reason, detail, line.task)

    def chosen(self, task_id: str) -> Task | None:
        """The task that a step would move."""
        with self._lock:
            return self._upcoming.get(task_id) or next(iter(self._waiting()), None)

    def hold_end(self) -> Future[bool]:
        """Pause with no task left to hold. The result says whether the user then went on."""
        with self._lock:
            end: Future[bool] = Future()
            if self._draining:
                end.set_result(False)
            else:
                self._end = end
                self._announce(Paused(self.reason, self._detail, [], False, self._moves))
            return end

    def leave(self, task: Task) -> None:
        with self._lock:
            self._set_held(task, False)
            self._upcoming.pop(task.id, None)
            self._running.discard(task)
            self._awaited.discard(task)
            self._unannounced = True
            self._announce_if_paused()

    def halt(self, reason: PauseReason, detail: str = "", cause: Task | None = None) -> None:
        """Start no more tasks, and report the pause as soon as one is held."""
        with self._lock:
            self._focus = cause or self._focus
            self.reason, self._detail, self._unannounced = reason, detail, True
            self._may_run = _never
            self._awaited.clear()
            self._announce_if_paused()

    def halt_between_nodes(self, reason: PauseReason, detail: str) -> None:
        """Like `halt`, but the nodes that have begun go on to their end."""
        with self._lock:
            self.reason, self._detail, self._unannounced = reason, detail, True
            if (before := self._may_run) not in (_never, self._finishing):
                self._may_run = self._finishing = lambda task: task.is_under_way and before(task)
            self._awaited = set(filter(self._may_run, self._running))
            self._announce_if_paused()

    def go(self, pace: Pace, task_id: str) -> None:
        with self._lock:
            self._moves += 1
            chosen = self.chosen(task_id)
            if pace != "pause":
                self._release_end(True)
                self._release_line()
            self._move(pace, chosen)

    def drain(self) -> None:
        with self._lock:
            self._draining = True
            self._release_end(False)
            self._release_line()
            self._clock.thaw()
            if self._stall_timer:
                self._stall_timer.cancel()
            for task in list(self._held.values()):
                self._set_held(task, False)
                if task.permit and task.permit.set_running_or_notify_cancel():
                    task.permit.set_exception(self._rejection(task))

    def abort(self) -> None:
        """Drain, for a run whose tasks are about to be cancelled in the middle of their code."""
        with self._lock:
            for task in self._running:
                task.cut_short = self.drained = True
            self.drain()

    def _release_end(self, goes_on: bool) -> None:
        end, self._end = self._end, None
        if end and end.set_running_or_notify_cancel():
            end.set_result(goes_on)

    def _release_line(self) -> None:
        line, self._line = self._line, None
        if line is None:
            return
        self._clock.thaw()
        if self._draining and line.task:
            line.permit.set_exception(self._rejection(line.task))
        else:
            line.permit.set_result(None)

    def _thaw(self) -> None:
        if self._line is None:
            self._clock.thaw()

    def _rejection(self, task: Task) -> BaseException:
        self.drained = True
        for ancestor in task.ancestors():
            ancestor.cut_short = True
        task.cut_short = task.started is not None
        # A bare interrupt records nothing, and lets the task's siblings finish.
        return Unwind() if is_call(task.raw) or task.cut_short else GraphInterrupt()

    def _move(self, pace: Pace, chosen: Task | None) -> None:
        if pace == "pause" or (pace != "continue" and chosen is None):
            self.halt("step")
            return
        self._may_run = _always if chosen is None else _rule(pace, chosen, self._is_folded)
        self.reason, self._detail = ("" if self._may_run is _always else "step"), ""
        self._awaited = set(filter(self._may_run, (*self._waiting(), *self._running)))
        self._focus = chosen if self.reason else None
        if self._focus:  # While another lane is held, this one has yet to come to its next task.
            self._awaited |= self._running.intersection(self._focus.ancestors())
        self._unannounced = True
        self._thaw()
        for task in [task for task in self._held.values() if self._may_run(task)]:
            self._admit(task)
        if chosen and chosen.id in self._upcoming and self._held:
            self._start_stall_timer()

    def _is_folded(self, task: Task) -> bool:
        return not self.shows_middleware and is_middleware(task.raw.name)

    def _passes(self, task: Task) -> bool:
        # A step includes the node's error handler, which a checkpoint would give only text.
        return task.hidden or task.entered or self._may_run(task.handles or task)

    def _admit(self, task: Task) -> None:
        self._set_held(task, False)
        self._upcoming.pop(task.id, None)
        self._running.add(task)
        self._thaw()
        if self._may_run is not _always:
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
        """The deepest come first, so that stepping stays inside a subgraph."""
        shown = (t for t in self._upcoming.values() if not t.hidden or t.id in self._held)
        at_line = self._line.task if self._line else None
        tasks = (task for task in shown if not task.cached and task is not at_line)
        focus = self._focus
        lane = {focus, focus.parent} - {None} if focus else set()
        ordered = sorted(
            tasks, key=lambda t: (t is not focus, t.parent not in lane, -len(t.path), t.path)
        )
        return [at_line, *ordered] if at_line else ordered

    def _announce_if_paused(self) -> None:
        if line := self._line:
            self._clock.freeze()
            own = {line.task, *line.task.ancestors()} if line.task else set()
            self._announce_once(any(not task.held_inside for task in self._running - own))
            return
        if not self._held or self._draining:
            return
        if any(not task.held_inside and not task.cached for task in self._awaited):
            return
        if pace := self._first_move:
            self._first_move = None
            if self.reason == "step":
                self._move(pace, self.chosen(""))
                return
        if not (busy := self.is_busy):
            self._clock.freeze()
        self._announce_once(busy)

    def _announce_once(self, busy: bool) -> None:
        if not self._unannounced:
            return
        self._unannounced = False
        tasks = [
            Held(t.id, t.path, t.nested, t.uses, t.item, t.loop.namespace) for t in self._waiting()
        ]
        paused = Paused(self.reason, self._detail, tasks, busy, self._moves)
        if self._line:
            paused.frames, paused.blocks_loop = self._line.frames, self._line.blocks_loop
        self._announce(paused)

    def _start_stall_timer(self) -> None:
        if self._stall_timer:
            self._stall_timer.cancel()
        self._stall_timer = threading.Timer(_STALL_SECONDS, self._release_stalled)
        self._stall_timer.daemon = True
        self._stall_timer.start()

    def _release_stalled(self) -> None:
        """An awaited task has not arrived. If held ones fill the thread pool, let one go."""
        with self._lock:
            if self._draining or not self._held:
                return
            queued = {t for t in self._awaited if t.id in self._upcoming and not t.cached}
            self._awaited -= queued | {task for task in self._awaited if task.entered}
            if any(not task.entered for task in queued):
                self._move("step", next(iter(self._held.values())))
            self._announce_if_paused()


def _rule(pace: Pace, chosen: Task, is_folded: Callable[[Task], bool]) -> Callable[[Task], bool]:
    """Which tasks a move lets run."""
    line = {None, chosen, *chosen.ancestors()}

    def follows(task: Task) -> bool:
        return task.parent in line and is_folded(task)

    if pace == "into":
        return lambda task: task is chosen or follows(task)
    whole = chosen if pace == "step" else chosen.parent
    if pace == "continue" or whole is None or (pace == "out" and whole.hidden):
        return _always
    return lambda task: task is whole or whole in task.ancestors() or follows(task)
