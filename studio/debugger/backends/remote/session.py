"""A `Session` whose threads are on a LangGraph server, or read-only in a database."""

from __future__ import annotations

import asyncio
import contextlib
import sqlite3
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.remote import limits
from studio.debugger.backends.remote.connection import RemoteConnection, RemoteThread
from studio.debugger.backends.remote.live import ServerRun
from studio.debugger.backends.remote.shapes import shape_seen
from studio.debugger.backends.remote.target import RemoteTarget
from studio.debugger.intent import Intent
from studio.debugger.program import Program
from studio.debugger.session import Session
from studio.debugger.threads.history import History, ThreadInfo
from studio.debugger.threads.naming import thread_name
from studio.debugger.threads.positions import position_of
from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.thread import Thread
from studio.protocol import remote
from studio.protocol.events import Progress, RunEnded
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import Breakpoint, Request, Start, Trial

T = TypeVar("T")

_RECENT = 8
_GRACE = 5
"""Seconds that Stop waits for the server, before it only stops listening."""


class RemoteHistory(History):
    """Keeps nothing: the source does."""

    def __init__(self, target: RemoteTarget) -> None:
        super().__init__(target)
        self.address = target.address
        self.recent: list[ThreadInfo] = []

    @contextlib.contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        raise StudioError(ErrorCode.REQUEST, limits.ELSEWHERE)
        yield

    def threads(self, search: str = "", limit: int = 200, offset: int = 0) -> list[ThreadInfo]:
        return self.recent[offset : offset + limit]

    def blank(self, thread_id: str) -> Thread:
        return RemoteThread(thread_id, self.address)

    def close_run(self, thread: Thread, status: str) -> None:
        now = time.time()
        others = [info for info in self.recent if info.id != thread.id]
        self.recent = [ThreadInfo(thread.id, thread.name, status, now, now), *others][:_RECENT]


class RemoteSession(Session):
    history: RemoteHistory

    def __init__(self, target: RemoteTarget, source: RemoteConnection | None = None) -> None:
        super().__init__(target, lambda: Program(target, ""), spare=False)
        self.source = source or RemoteConnection(target.address)
        self.history = RemoteHistory(target)
        self.thread = self.history.blank(str(uuid.uuid4()))
        self._watching: asyncio.Task[None] | None = None

    @property
    def is_server(self) -> bool:
        return self.source.address.kind == "server"

    @property
    def lost(self) -> bool:
        """The connection broke during a run, so what is shown may be behind until `refresh`."""
        ends = (branch.ended for branch in self.thread.branches)
        return any(end and isinstance(end.error, remote.Disconnected) for end in ends)

    @property
    def _is_watching(self) -> bool:
        return isinstance(self.live, ServerRun) and not self.live.is_ours

    def warm(self) -> None:
        pass

    async def open_thread(self, thread_id: str | None = None, create: bool = False) -> None:
        if thread_id is None:
            thread = self.history.blank(str(uuid.uuid4()))
        elif create:
            thread = await self.source.find(thread_id) or self.history.blank(thread_id)
        else:
            thread = await self.source.load(thread_id)
        await self._let_go()
        self.thread = thread
        self.branch = newest_branch(thread)
        if not self.is_server and thread.events:
            self.info = shape_seen(thread, self.info)
        if isinstance(thread, RemoteThread) and thread.was_running:
            heads = position_of(thread, self.moment).heads
            waiting = remote.AwaitServer(self.source.address, thread.id, heads)
            self._watching = asyncio.ensure_future(self._catch_up(self._begin(waiting)))
        self._tell([])

    async def refresh(self) -> None:
        """Read the thread again, and wait with it if it is running."""
        await self.open_thread(self.thread.id, create=True)

    async def load(self) -> GraphInfo:
        if not self.is_server:
            raise StudioError(ErrorCode.REQUEST, limits.READ_ONLY)
        await self.source.choose_graph()
        info = await self.source.call(remote.DrawGraph(self.source.address))
        if info != self.info:
            self.info = info
            self._tell([])
        return self.info

    def pause(self) -> None:
        raise StudioError(ErrorCode.REQUEST, limits.PAUSE)

    async def release(self) -> None:
        """Nothing is held between commands."""

    async def stop(self) -> None:
        if not isinstance(live := self.live, ServerRun):
            return
        with contextlib.suppress(StudioError, TimeoutError):
            async with asyncio.timeout(_GRACE):
                await self.source.call(remote.CancelOnServer(self.source.address, self.thread.id))
        if not await live.ends_within(_GRACE):
            await live.stop()

    def set_breakpoints(self, breakpoints: Sequence[Breakpoint]) -> None:
        self.breakpoints = list(breakpoints)

    async def try_node(self, step: Step, node: str) -> Trial:
        raise StudioError(ErrorCode.REQUEST, limits.ALONE if self.is_server else limits.READ_ONLY)

    async def ask(
        self,
        request: Request[T],
        load: bool = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> T:
        raise StudioError(ErrorCode.REQUEST, limits.LOCAL)

    async def close(self) -> None:
        await self._let_go()
        self.source.close()

    async def _let_go(self) -> None:
        """Stop our own run, as a local one would be. Another's is only no longer watched."""
        if self._watching and self._watching is not asyncio.current_task():
            self._watching.cancel()
        if self._is_watching and self.live:
            await self.live.stop()
        await self.stop()

    async def _catch_up(self, watch: ServerRun) -> None:
        await watch.at_rest()
        try:
            if not self.lost:
                await self.refresh()
        except StudioError as refused:
            watch.thread.apply(ended := RunEnded("error", error=remote.Disconnected(str(refused))))
            self._tell([ended])

    async def _start(self, intent: Intent) -> None:
        info = self.info if self.is_server and self.info else await self.load()
        behind = self.lost or self._is_watching
        if self.lost:
            await self.refresh()
        while self._watching and not self._watching.done():
            await asyncio.wait([self._watching])
        if behind and intent.kind != "input":
            return  # it was meant for a thread that has moved on since
        await self._leave_pause()
        _check_input(intent, info)
        start = self._plan(intent)
        self.thread.name = self.thread.name or thread_name(intent.input)
        live = self._begin(remote.RunOnServer(self.source.address, start))
        self._tell([])
        await live.at_rest()

    def _plan(self, intent: Intent) -> Start:
        # A server goes on from its newest checkpoint only; any other branch needs a fork.
        older = self.branch is not newest_branch(self.thread) and intent.kind != "fork"
        if older and (moment := self.moment):
            intent = replace(intent, step=moment.root)
        start = intent.plan(self.thread, self.branch, self.options, self.breakpoints)
        if intent.kind == "input" and not older:
            start.fork = None
        if start.fork and intent.step:
            start.fork.origin, start.fork.cut = intent.step.id, intent.step.index
        limits.check(start, bool(intent.step and intent.step.path))
        return start

    def _begin(self, request: remote.RunOnServer | remote.AwaitServer) -> ServerRun:
        live = self._live = ServerRun(self.source.runner, self.thread, self.history, self._folded)
        self.source.on_events = live.receive
        live.follow(request)
        return live


def newest_branch(thread: Thread) -> Branch | None:
    last = next(reversed(thread.steps.values()), None)
    return last.branch if last else next(reversed(thread.branches), None)


def _check_input(intent: Intent, info: GraphInfo) -> None:
    known = info.input_schema.get("properties")
    if known and isinstance(intent.input, dict):
        for key in intent.input.keys() - known.keys():
            raise StudioError(
                ErrorCode.REQUEST,
                "The input has no key “{key}”. The keys are: {known}.",
                key=key,
                known=", ".join(known),
            )
