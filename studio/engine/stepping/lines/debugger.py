"""Pauses one run at lines: at its breakpoints, at `breakpoint()`, and at the end of a step."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import linecache
import os
import queue
import sys
import threading
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar, Token
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any, ClassVar, TypeVar

from ....core.errors import ErrorCode, StudioError
from ....core.statements import Statements
from ....core.text import Text
from ....protocol.events import Event, Frame, LineReached, Notice
from ....protocol.requests import Breakpoint, Go, Start
from ...compat.patches import Patches
from ...failures import MAX_FRAMES, is_users
from ...host_process import HostProcess, MainThread
from ...secrets import redact
from ...tasks import Task, current
from ...variables import locals_of
from ..breakpoints import tested
from ..gate import Gate, LinePause
from .steps import Step
from .tracer import Place, Tracer, real_path, statements_of

T = TypeVar("T")

_debugger: ContextVar[LineDebugger | None] = ContextVar("lines", default=None)
never_pauses: ContextVar[bool] = ContextVar("never_pauses", default=False)
"""It is set for code that is not the run's, such as an expression that the user evaluates."""


@dataclass
class Stop:
    task: Task | None
    frames: list[FrameType]
    thread: int = field(default_factory=threading.get_ident)
    jobs: queue.SimpleQueue[Callable[[], None] | None] = field(default_factory=queue.SimpleQueue)
    """What the paused thread is to do. `None` ends the pause."""


class LineDebugger:
    """A thread pauses by waiting inside the trace function, while the gate holds the other tasks.

    One line is paused at a time, and the others wait for their turn. They also wait for a step
    to end, so that it is not taken over by a task beside it, unless the step may depend on them:
    they are inside its task, or would block an event loop.

    `_turn` guards `_stop` and `_step`. The gate is never called with it held.
    """

    of_process: ClassVar[LineDebugger | None] = None
    """In a runner, the one for threads that a node starts without passing its context on."""

    def __init__(
        self, start: Start, gate: Gate, process: HostProcess, add: Callable[[Event], None]
    ) -> None:
        self._gate, self._process, self._add = gate, process, add
        self._given = start.breakpoints
        self._points: dict[Place, list[Breakpoint]] = {}
        self._passes = Counter(
            (each.task, each.file, each.line) for each in start.position.repeated_lines
        )
        self._is_attached = False
        self._pid = os.getpid()
        self._refused: set[tuple[str, int]] = set()
        self._turn = threading.Condition()
        self._stop: Stop | None = None
        self._step: Step | None = None
        self._tasks: dict[Task, None] = {}
        """The tasks that have not ended, in the order in which they arrived."""

    def attach(self) -> None:
        """Someone is there to let the run go on, so it may pause at lines."""
        if self._is_attached:
            return
        self._is_attached = True
        _breakpoint_hook.__enter__()
        if self._process.is_runner:
            LineDebugger.of_process = self
        self.set_breakpoints(self._given)

    def detach(self) -> None:
        if not self._is_attached:
            return
        self._is_attached = False
        _breakpoint_hook.__exit__()
        if LineDebugger.of_process is self:
            LineDebugger.of_process = None
        self._take(None)

    @contextlib.contextmanager
    def attached(self) -> Iterator[None]:
        """The code that runs inside belongs to the run even between tasks, as a reducer does."""
        token = _debugger.set(self)
        self.attach()
        try:
            yield
        finally:
            self.detach()
            _debugger.reset(token)

    def enter(self, task: Task) -> Token[LineDebugger | None]:
        """A task has arrived. The caller resets the token when the task ends."""
        self._tasks[task] = None
        return _debugger.set(self)

    def leave(self, task: Task) -> None:
        self._tasks.pop(task, None)
        if (step := self._step) and step.task is task:
            self._take(Step(task.parent, "out", None) if task.parent else None)

    def set_breakpoints(self, points: Iterable[Breakpoint]) -> None:
        self._given = list(points)
        placed: defaultdict[Place, list[Breakpoint]] = defaultdict(list)
        for point in self._given if self._is_attached else ():
            if point.kind == "line" and point.enabled:
                try:
                    placed[_place_of(point)].append(point)
                except StudioError as error:
                    if (point.file, point.line) not in self._refused:
                        self._refused.add((point.file, point.line))
                        self._add(Notice("line", (), error.message))
        self._points = dict(placed)
        self._watch()

    def go(self, request: Go) -> None:
        """Call it before the gate moves, so that no line slips past the step."""
        stop, task = self._stop, self._gate.chosen(request.task)
        if stop and (stop.task is task or not request.task):
            task, frame = stop.task, stop.frames[-1]
        else:
            frame = None
        if request.lines or self._step:
            self._take(Step(task, request.lines, frame) if request.lines else None)

    def call(self, function: Callable[[Stop], T]) -> Future[T]:
        """Give the pause to a function, on its thread, where it meets no breakpoint."""
        future: Future[T] = Future()

        def job(stop: Stop) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function(stop))
                except BaseException as error:
                    future.set_exception(error)

        with self._turn:
            if (stop := self._stop) is None:
                raise StudioError(ErrorCode.REQUEST, "The run is not paused at a line.")
            stop.jobs.put(functools.partial(job, stop))
        return future

    def at_statement(self, frame: FrameType, place: Place) -> None:
        step, points = self._step, self._points.get(place, ())
        if not (step or points) or self._is_paused_here():
            return
        task = self._task()
        hit = _hit(points, frame)
        hit = hit if hit and self._is_new(task, place) else ""
        ends = step is not None and step.ends_at(frame, task)

        def still_holds() -> bool:
            return (ends and self._step is step) or (bool(hit) and place in self._points)

        if hit or ends:
            self._pause(frame, place, task, hit, still_holds)

    def at_end(self, frame: FrameType) -> None:
        if step := self._step:
            step.frame_ended(frame)

    def at_breakpoint_call(self, frame: FrameType) -> None:
        task, place = self._task(), (real_path(frame.f_code.co_filename), frame.f_lineno)
        if not self._is_paused_here() and self._is_new(task, place):
            detail = Text("breakpoint() in {function}", function=frame.f_code.co_name)
            self._pause(frame, place, task, detail, lambda: True)

    def _is_paused_here(self) -> bool:
        return (stop := self._stop) is not None and stop.thread == threading.get_ident()

    def _task(self) -> Task | None:
        """A thread with no context is taken to work for the task that began last."""
        if _debugger.get():
            return task if (task := current.get()) in self._tasks else None
        return next((task for task in list(self._tasks)[::-1] if task.started is not None), None)

    def _is_new(self, task: Task | None, place: Place) -> bool:
        """A node that starts again passes the breakpoints that it had come to."""
        if task is None or not self._passes[task.id, *place]:
            return True
        self._passes[task.id, *place] -= 1
        self._add(LineReached(task.id, *place))
        return False

    def _pause(
        self,
        frame: FrameType,
        place: Place,
        task: Task | None,
        hit: str,
        still_holds: Callable[[], bool],
    ) -> None:
        """`hit` names the breakpoint. It is empty at the end of a step."""
        if os.getpid() != self._pid:  # Nobody could let a forked child go on.
            return
        on_loop = asyncio._get_running_loop() is not None
        stop = Stop(task, _stack(frame))
        with self._turn:
            while self._stop or (self._step and not (on_loop or self._step.waits_for(task))):
                self._turn.wait()
            if not (self._is_attached and still_holds()) or (task and task.cut_short):
                return
            self._stop, self._step = stop, None
        try:
            self._process.flush_output()
            if task and task.output:
                task.output.end_line()
            pause = LinePause(task, _described(stop.frames, place[1]), on_loop)
            self._gate.pause_at_line(pause, "breakpoint" if hit else "step", hit)
            if task and hit:
                self._add(LineReached(task.id, *place))
            pause.permit.add_done_callback(lambda _: stop.jobs.put(None))
            while job := stop.jobs.get():
                job()
            pause.permit.result()
        finally:
            self._leave(stop)

    def _leave(self, stop: Stop) -> None:
        with self._turn:
            self._stop = None
            self._turn.notify_all()
        while not stop.jobs.empty():  # These crossed the move that ended the pause.
            if job := stop.jobs.get():
                job()
        _refresh(stop.frames[-1])

    def _take(self, step: Step | None) -> None:
        with self._turn:
            self._step = step
            self._turn.notify_all()
        self._watch()

    def _watch(self) -> None:
        with self._turn:
            places = None if self._step else set(self._points)
            _tracer.watch(self, places if self._is_attached else ())


def _stack(innermost: FrameType) -> list[FrameType]:
    """The user's frames, outermost first. What started a runner is not among them."""
    frames = []
    for frame, _ in traceback.walk_stack(innermost):
        if frame.f_code is MainThread.serve.__code__:
            break
        if is_users(frame.f_code.co_filename):
            frames.append(frame)
    return frames[:MAX_FRAMES][::-1]


def _refresh(frame: FrameType) -> None:
    """Before Python 3.13, the copy of its locals that was last read is written back to a frame.

    A stale one would undo what other threads have done to the variables that they share.
    """
    frame.f_locals  # noqa: B018


def _place_of(point: Breakpoint) -> Place:
    file = real_path(point.file)
    statements = statements_of(point.file) if is_users(file) else Statements("")
    return file, statements.place(point.line, Path(file).name)


def _hit(points: Iterable[Breakpoint], frame: FrameType) -> str:
    for point in points:
        at = Text("Breakpoint in {function}", function=frame.f_code.co_name)
        if not point.condition:
            return at
        why = tested(point.condition, {**frame.f_globals, **frame.f_locals})
        _refresh(frame)
        if why:
            return Text("{breakpoint}: {why}", breakpoint=at, why=why)
    return ""


def _described(frames: list[FrameType], last_line: int) -> list[Frame]:
    described = []
    for frame, variables in zip(frames, locals_of(frames, None), strict=True):
        file = frame.f_code.co_filename
        line = last_line if frame is frames[-1] else frame.f_lineno or 0
        text = redact(linecache.getline(file, line).strip())
        described.append(Frame(file, line, frame.f_code.co_name, text, variables))
    return described


def _listener() -> LineDebugger | None:
    debugger = None if never_pauses.get() else _debugger.get() or LineDebugger.of_process
    return debugger if debugger and debugger._is_attached else None


def _install(patches: Patches) -> None:
    stock = sys.breakpointhook

    def hook(*args: Any, **options: Any) -> Any:
        caller, debugger = sys._getframe(1), _listener()
        if never_pauses.get():
            return None
        if debugger is None or os.environ.get("PYTHONBREAKPOINT") == "0":
            return stock(*args, **options)
        if is_users(caller.f_code.co_filename):
            debugger.at_breakpoint_call(caller)
        return None

    patches.replace(sys, "breakpointhook", hook)


_breakpoint_hook = Patches(_install)
_tracer = Tracer(_listener)
