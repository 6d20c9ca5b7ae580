"""A run in progress in a runner on this machine."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Callable

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, sentences
from studio.debugger.backends.live import RunnerRun
from studio.debugger.backends.local.budget import Budget
from studio.debugger.backends.local.runner import Runner
from studio.debugger.threads.history import History
from studio.debugger.threads.lost_values import with_remedy
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.versions import suggest_repairs
from studio.protocol.events import Event, Failure, RunEnded
from studio.protocol.requests import Drain, Options, Start, failure_of

_GRACE = 0.4
"""Seconds that Stop gives a paused run to end by itself, which keeps its runner."""


class LocalRun(RunnerRun):
    def __init__(
        self,
        runner: Runner,
        thread: Thread,
        on_events: Callable[[list[Event]], None],
        history: History,
        start: Start,
        claim: contextlib.ExitStack,
    ) -> None:
        """`claim` holds the thread's lock, and is closed when the run is over."""
        super().__init__(runner, thread, on_events)
        self._history, self._start, self._claim = history, start, claim
        counts = start.options.has_budget and not start.replay
        self._budget = Budget(start.options, thread, runner) if counts else None

    async def stop(self) -> None:
        if self.paused and not self.paused.busy:
            self.runner.send(Drain())
            await asyncio.wait([self._task], timeout=_GRACE)
        await self.kill()

    def set_budget(self, options: Options) -> bool:
        if self._budget:
            self._budget.options = options
        return self._budget is not None or not options.has_budget

    def _fold(self, events: list[Event]) -> None:
        super()._fold(events)
        if self._budget:
            self._budget.receive(events)

    async def _outcome(self) -> RunEnded:
        try:
            return await self.runner.call(self._start)
        except StudioError as error:
            died = error.code == ErrorCode.RUNNER_ENDED
            stopped = died and self.runner.killed
            failure = self._failure_at_death(error) if died else failure_of(error)
            if not self._began and stopped:
                raise StudioError(ErrorCode.STOPPED, "Stopped.") from None
            if mismatches := error.values.get("mismatches"):
                version = self.thread.steps[self._start.position.heads[0].step].run.version
                suggest_repairs(mismatches, self._history.version(version))
            if not self._began and error.code == ErrorCode.LOST_VALUE:
                raise with_remedy(error, self.thread, self._start.position) from None
            if not self._began:
                raise StudioError(ErrorCode.LOAD, error.message) if died else error from None
        if stopped:
            return RunEnded("paused", "stopped", time=time.time())
        return RunEnded("error", error=failure, time=time.time())

    def _keep(self, ended: RunEnded) -> None:
        try:
            self._history.close_run(self.thread, ended.status)
        except StudioError:
            if not ended.error:  # If the disk is what failed, the run's own error says so.
                raise

    def _release(self) -> None:
        self._claim.close()

    def _failure_at_death(self, ended: StudioError) -> Failure:
        """Read what the dead runner had stored, and blame the node that it was running."""
        seen = len(self.thread.events)
        self._history.catch_up(self.thread)
        self._on_events(self.thread.events[seen:])
        running = max((task.path for task in self.thread.running), key=len, default=())
        return Failure(sentences(ended.message, Text("Finished steps are saved.")), running)
