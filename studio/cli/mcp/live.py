"""One session that outlives its commands: the code stays loaded, and a paused run stays held."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from studio.cli.arguments import RunArguments
from studio.cli.driving import Driver
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.local.runners import Runners
from studio.debugger.backends.opening import open_backend
from studio.debugger.program import Program
from studio.debugger.session import Session
from studio.protocol.requests import Options
from studio.target import Target

_LASTING = ("context", "config", "max_steps", "max_tokens", "max_cost")
"""A thread goes on with these options of its last run, unless a command gives others."""


class KeptSession(Session):
    async def open_thread(self, thread_id: str | None = None, create: bool = False) -> None:
        asked, unset = self.options, Options()
        if not (self.live and self.live.is_ours and thread_id == self.thread.id):
            await super().open_thread(thread_id, create)
        before = self.given.get(self.thread.id, asked)
        left_out = [name for name in _LASTING if getattr(asked, name) == getattr(unset, name)]
        self.options = replace(asked, **{name: getattr(before, name) for name in left_out})
        if asked.pins or any(getattr(self.options, x) != getattr(before, x) for x in _LASTING):
            await self.release()  # A held run cannot take other options.


class Live:
    """Commands run on a thread of their own, one at a time, and drive the session on this loop."""

    def __init__(self, python: str | None) -> None:
        self.python, self.loop = python, asyncio.get_running_loop()
        self.session: Session | None = None
        self.task: asyncio.Task[int] | None = None
        """The part of the latest command that drives the session."""
        self._latest: KeptDriver

    def driver(self, target: Target, how: RunArguments, options: Options) -> Driver:
        how.python = self.python
        return KeptDriver(self, target, how, replace(options, exits=False))

    def session_for(self, driver: KeptDriver, target: Target) -> Session:
        self._latest = driver
        if self.session is None or self.session.target != target:
            asyncio.run_coroutine_threadsafe(self.close(), self.loop).result()
            self.session = KeptSession(open_backend(target, self._program))
        return self.session

    def cancel(self) -> None:
        if self.task and not self.task.cancelling():
            self.task.cancel()

    async def close(self) -> None:
        session, self.session = self.session, None
        if session:
            await session.close()

    def _program(self) -> Program:
        """Each command reads the code afresh."""
        return self._latest.program()


class KeptDriver(Driver):
    def __init__(self, live: Live, target: Target, how: RunArguments, options: Options) -> None:
        self._live = live
        super().__init__(target, how, options)
        self.report.names_commands = False

    def run(self, act: Callable[[Driver], Awaitable[int]], needs: Ability) -> int:
        async def driven() -> int:
            self._live.task = asyncio.current_task()
            return await self._run(act, needs)

        return asyncio.run_coroutine_threadsafe(driven(), self._live.loop).result()

    def _open_session(self) -> Session:
        return self._live.session_for(self, self._target)

    def _start_runner(self) -> None:
        if not self.session.runners.keeps_spare:
            self.session.backend.runners = Runners(self._python(), spare=True)

    async def _let_go(self) -> None:
        """The run stays where it is, so that no node has to start again."""

    async def _close(self) -> None:
        self.session.listeners.clear()
