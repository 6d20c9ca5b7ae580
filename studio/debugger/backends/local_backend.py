"""The backend of a graph whose code is on this machine."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from typing import ClassVar, TypeVar

from studio.core.errors import StudioError
from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.base import RunningBackend
from studio.debugger.backends.live import LiveRun
from studio.debugger.backends.local.runner import Runner
from studio.debugger.backends.local.runners import Lease, Runners
from studio.debugger.backends.local_run import LocalRun
from studio.debugger.intent import Intent
from studio.debugger.lines import located
from studio.debugger.program import Program
from studio.debugger.threads.naming import thread_name
from studio.debugger.threads.ownership import graph_of, require_arguments
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.versions import mark_described
from studio.protocol.events import Event
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import Options, Request, Start
from studio.protocol.services import MemoryRequest
from studio.target import Target

T = TypeVar("T")


class LocalBackend(RunningBackend):
    missing: ClassVar[Mapping[Ability, Text]] = {}

    def __init__(
        self,
        target: Target,
        program: Callable[[], Program],
        *,
        python: str | None = None,
        spare: Runner | bool = True,
    ) -> None:
        """`program` gives the latest code, and is asked before every command."""
        super().__init__(target)
        self.runners = Runners(python, spare)
        self._program = program

    def warm(self, thread: Thread) -> None:
        self.runners.warm(self._latest_program(thread), trusted=self.program is not None)

    def is_fresh(self, thread: Thread) -> bool:
        return not self.history.is_deleted and self.runners.is_fresh(self._latest_program(thread))

    async def load(self, thread: Thread, options: Options) -> GraphInfo:
        await self._lease(thread, options)
        assert self.info
        return self.info

    async def begin(
        self, thread: Thread, intent: Intent, options: Options, plan: Callable[[], Start]
    ) -> LiveRun:
        with contextlib.ExitStack() as claim:
            claim.callback(self.history.claim(thread.id).close)
            self.history.catch_up(thread)
            with self.history.database() as db:
                require_arguments(graph_of(db, thread.id), self.target.entry)
            start = plan()
            mark_described(start.position, thread, self.history.version)
            lease = await self._lease(thread, options)
            start.breakpoints = located(start.breakpoints, self.program)
            start.version = lease.version.hash
            self.history.open_run(thread, thread_name(intent.input), lease.version)
            run = LocalRun(
                lease.runner, thread, self.on_events, self.history, start, claim.pop_all()
            )
        lease.on_events = run.receive
        return run

    def rest(self) -> None:
        if self.program:
            self.runners.refill(self.program)

    async def ask(
        self,
        request: Request[T],
        thread: Thread,
        options: Options | None,
        idle: bool,
        on_events: Callable[[list[Event]], None],
    ) -> T:
        """Send a request that is not a run. With `options`, the code is loaded first."""
        self.history.require_project()
        program = self._latest_program(thread) if options else self._program_for_keys(thread)
        current = self.runners.current
        about_memory = isinstance(request, MemoryRequest)
        if about_memory:
            self.history.make_folder()
        if about_memory and current and self.report:
            return await current.call(
                request
            )  # The graph's own store may live only in this process.
        with self.runners.borrow(program, idle) as lease:
            lease.on_events = on_events
            if options:
                await lease.load(program, options.config or {}, options.context)
                self.program = program if idle else self.program
            return await lease.call(request)

    def _latest_program(self, thread: Thread) -> Program:
        program = self._program()
        return program.replaying(thread.replaying) if thread.replaying else program

    def _program_for_keys(self, thread: Thread) -> Program:
        try:
            return self._latest_program(thread)
        except Exception:  # A request that loads no code works on a project that does not compile.
            return Program(self.target, source="")

    async def _lease(self, thread: Thread, options: Options) -> Lease:
        self.history.require_project()
        program = self._latest_program(thread)
        lease = self.runners.lease(program)
        lease.on_events = self.on_events
        self.program, self.loading = program, True
        self.on_events([])
        try:
            self.info = await lease.load(program, options.config or {}, options.context)
        except StudioError:
            self.runners.refill(program)
            raise
        finally:
            self.loading = False
            self.on_events([])
        return lease
