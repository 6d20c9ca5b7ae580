"""A run in progress inside a program: one of its own, or a fork that the window has started."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.attached.processes import HostedThread
from studio.debugger.backends.live import LiveRun
from studio.debugger.threads.lost_values import with_remedy
from studio.debugger.threads.thread import Thread
from studio.protocol.attached import Cancel
from studio.protocol.events import Event, Failure, RunEnded, Tokens
from studio.protocol.requests import Breakpoint, Drain, Start

LOOP_IS_BLOCKED = Text(
    "A paused line blocks the event loop, on which a fork would run. Step out of its node first."
)
_GRACE = 3
"""Seconds that Stop waits for a fork, which cannot be killed without its program."""


class ProgramRun(LiveRun):
    """The program stores all that it tells, so the run can be left and followed again."""

    runner: HostedThread

    def __init__(
        self,
        hosted: HostedThread,
        thread: Thread,
        on_events: Callable[[list[Event]], None],
        start: Start | None = None,
    ) -> None:
        """Without a `start`, it follows the run that is in progress."""
        super().__init__(hosted, thread, on_events)
        self._start = start
        self._followed, self._seen = hosted.began, 0
        self._told_end: RunEnded | None = None
        self._ended: asyncio.Future[RunEnded] = asyncio.get_running_loop().create_future()
        hosted.follower = self._catch_up
        if self._followed:
            self._fold(self._unseen())

    def set_breakpoints(self, breakpoints: list[Breakpoint]) -> None:
        """They apply to all runs of the program, so the backend sends them."""

    async def drain(self) -> None:
        """The program's own run is only set aside, and stays held."""
        if self._followed and not self._followed.is_fork and self.runner.blocks_forks:
            raise StudioError(ErrorCode.REQUEST, LOOP_IS_BLOCKED)
        await self.runner.call(Drain())
        await asyncio.wait([self._task])

    async def stop(self) -> None:
        await self.runner.call(Cancel())
        await asyncio.wait([self._task], timeout=_GRACE)
        if not self.over:
            raise StudioError(
                ErrorCode.REQUEST,
                "The fork’s event loop is blocked, so it stops only when that goes on.",
            )

    async def leave(self) -> None:
        self._end(RunEnded("paused", time=time.time()))
        await asyncio.wait([self._task])

    def _catch_up(self) -> None:
        self._followed = self._followed or self.runner.began
        if self._ended.done() or self._followed is None:
            return
        if self.runner.began is self._followed:
            if events := self._unseen():
                self.receive(events)
            return
        # It ends only now, when the program is ready for the next command.
        lost = Failure(Text("The program ended, or stopped recording. Finished steps are saved."))
        self._end(self._told_end or RunEnded("error", error=lost, time=time.time()))

    def _unseen(self) -> list[Event]:
        """The thread was read from disk, and may have the first of the events already."""
        told, known, fresh = self.runner.events, len(self.thread.events), []
        self._moves = self.runner.moves
        for number, event in told[self._seen :]:
            if isinstance(event, RunEnded):
                self._told_end = event
            elif number >= known or not (event.stored or isinstance(event, Tokens)):
                fresh.append(event)
        self._seen = len(told)
        return fresh

    def _end(self, ended: RunEnded) -> None:
        if not self._ended.done():
            self._ended.set_result(ended)

    async def _outcome(self) -> RunEnded:
        try:
            if self._start:
                await self.runner.call(self._start)
        except StudioError as error:
            if self._start and error.code == ErrorCode.LOST_VALUE:
                raise with_remedy(error, self.thread, self._start.position) from None
            if not self._began:
                raise
        return await self._ended

    def _keep(self, ended: RunEnded) -> None:
        """The program has stored it."""

    def _release(self) -> None:
        self._ended.cancel()
