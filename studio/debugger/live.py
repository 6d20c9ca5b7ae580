"""One run in progress, from its `Start` until its end is on disk."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Callable

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, sentences
from studio.debugger.backends.local.runner import Runner
from studio.debugger.budget import Budget
from studio.debugger.threads.history import History
from studio.debugger.threads.thread import Thread
from studio.protocol.events import Event, Failure, InputAsked, Paused, RunEnded, RunStarted
from studio.protocol.requests import Drain, Go, Start, Typed, failure_of

_GRACE = 0.4
"""Seconds that Stop gives a paused run to end by itself, which keeps its runner."""


class LiveRun:
    def __init__(
        self, runner: Runner, thread: Thread, history: History, tell: Callable[[list[Event]], None]
    ) -> None:
        self.runner = runner
        self.thread = thread
        self.paused: Paused | None = None
        self.prompt: InputAsked | None = None
        self.over = False
        self._history = history
        self._tell = tell
        self._first_event = len(thread.events)
        self._moves = 0
        self._budget: Budget | None = None
        self._at_rest = asyncio.Event()
        self._task: asyncio.Task[None]

    def start(self, start: Start, release: Callable[[], None]) -> None:
        if start.options.has_budget and not start.replay:
            self._budget = Budget(start.options, self.thread, self.runner)
        self._task = asyncio.ensure_future(self._follow(start, release))

    async def at_rest(self) -> None:
        """Wait until it pauses or ends. Raises `StudioError` if it never began."""
        await self._at_rest.wait()
        if self.over:
            await self._task

    def go(self, request: Go) -> None:
        self._moves += 1
        if request.pace != "pause":
            self.paused = None
            self._at_rest.clear()
        self.runner.send(request)

    def type(self, text: str | None) -> None:
        self.prompt = None
        self.runner.send(Typed(text))

    async def drain(self) -> None:
        """End the run after the tasks that are running."""
        self.runner.send(Drain())
        await asyncio.wait([self._task])

    async def stop(self) -> None:
        """End the run now, whatever its nodes are doing."""
        if self.paused and not self.paused.busy:
            self.runner.send(Drain())
            await asyncio.wait([self._task], timeout=_GRACE)
        if not self.over:
            self.runner.kill()
            await asyncio.wait([self._task])

    def receive(self, events: list[Event]) -> None:
        for event in events:
            self.thread.apply(event)
            if isinstance(event, Paused) and event.moves == self._moves:
                self.paused = event
                self._at_rest.set()
            elif isinstance(event, InputAsked):
                self.prompt = event
        if self._budget:
            self._budget.receive(events)
        self._tell(events)

    async def _follow(self, start: Start, release: Callable[[], None]) -> None:
        told: list[Event] = []
        try:
            ended = await self._outcome(start)
            cut_short = (t for t in self.thread.tasks.values() if t.index >= self._first_event)
            ended.unfinished = {
                task.id: "".join(task.speaking)
                for task in cut_short
                if task.speaking and not task.reply_is_whole
            }
            self.thread.apply(ended)
            told.append(ended)
            # If the disk is what failed, the run's own error says so.
            with contextlib.suppress(*[StudioError] if ended.error else []):
                self._history.close_run(self.thread, ended.status)
        finally:
            self.over, self.paused, self.prompt = True, None, None
            release()
            self._at_rest.set()
            self._tell(told)

    async def _outcome(self, start: Start) -> RunEnded:
        try:
            return await self.runner.call(start)
        except StudioError as error:
            ended = error.code == ErrorCode.RUNNER_ENDED
            stopped = ended and self.runner.killed
            failure = self._failure_at_death(error) if ended else failure_of(error)
            if not self._began and stopped:
                raise StudioError(ErrorCode.STOPPED, "Stopped.") from None
            if not self._began:
                raise StudioError(ErrorCode.LOAD, error.message) if ended else error from None
        if stopped:
            return RunEnded("paused", "stopped", time=time.time())
        return RunEnded("error", error=failure, time=time.time())

    def _failure_at_death(self, ended: StudioError) -> Failure:
        """Read what the dead runner had stored, and blame the node that it was running."""
        seen = len(self.thread.events)
        self._history.catch_up(self.thread)
        self._tell(self.thread.events[seen:])
        running = max((task.path for task in self.thread.running), key=len, default=())
        return Failure(sentences(ended.message, Text("Finished steps are saved.")), running)

    @property
    def _began(self) -> bool:
        first = self.thread.events[self._first_event : self._first_event + 1]
        return any(isinstance(event, RunStarted) for event in first)
