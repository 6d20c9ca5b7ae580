"""Reads a database or a server through a runner of its own, which loads no project."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.local.process import RunnerProcess
from studio.debugger.backends.local.runner import Runner
from studio.debugger.threads.history import ThreadInfo
from studio.debugger.threads.naming import thread_name
from studio.debugger.threads.thread import Thread
from studio.protocol import remote
from studio.protocol.addresses import Address
from studio.protocol.events import Event
from studio.protocol.requests import Request
from studio.target import ambiguous

T = TypeVar("T")


class RemoteThread(Thread):
    """A thread whose large values are held in memory, so that nothing of it reaches the disk."""

    def __init__(self, thread_id: str) -> None:
        super().__init__(thread_id, "", self._blob)
        self.blobs: remote.Blobs = {}
        self.was_running = False

    def apply(self, event: Event) -> None:
        if isinstance(event, remote.Contents):
            self.blobs.update(event.blobs)
        super().apply(event)

    def _blob(self, digest: bytes, size: int) -> bytes:
        return self.blobs[digest] if size < 0 else self.blobs[digest][:size]


@dataclass(frozen=True)
class ThreadPage:
    threads: list[ThreadInfo]
    total: int


class RemoteConnection:
    def __init__(self, address: Address) -> None:
        self.address = address
        self.on_events: Callable[[list[Event]], None] = lambda events: None
        self.recent: list[ThreadInfo] = []
        """The newest threads, as they were last listed or run."""
        self._runner: Runner | None = None

    @property
    def runner(self) -> Runner:
        if not (self._runner and self._runner.alive):
            self._runner = Runner(RunnerProcess(sys.executable))
            self._runner.on_events = lambda events: self.on_events(events)
        return self._runner

    async def call(self, request: Request[T]) -> T:
        try:
            return await self.runner.call(request)
        except StudioError as error:
            if error.code != ErrorCode.RUNNER_ENDED:
                raise
            raise StudioError(
                ErrorCode.REQUEST,
                "{place} could not be read. {error}",
                place=self.address.title,
                error=error,
            ) from None

    async def choose_graph(self) -> None:
        """On a server, settle which graph is meant. With only one, it need not be named."""
        if self.address.kind != "server" or self.address.graph:
            return
        names = await self.call(remote.ListGraphs(self.address))
        if not names:
            raise StudioError(
                ErrorCode.REQUEST, "{place} serves no graph.", place=self.address.place
            )
        if len(names) > 1:
            raise ambiguous(self.address.place, names, None)
        self.address = replace(self.address, graph=names[0])

    async def threads(self, search: str = "", limit: int = 50, offset: int = 0) -> ThreadPage:
        await self.choose_graph()
        found = await self.call(remote.ListThreads(self.address, search, limit, offset))
        threads = [
            ThreadInfo(one.id, thread_name(one.opening), one.status, one.created, one.updated)
            for one in found.threads
        ]
        if not (search or offset):
            self.recent = threads
        return ThreadPage(threads, found.total)

    async def find(self, thread_id: str) -> RemoteThread | None:
        await self.choose_graph()
        fetched = await self.call(remote.FetchThread(self.address, thread_id))
        if fetched is None:
            return None
        thread = RemoteThread(thread_id)
        thread.name, thread.blobs = thread_name(fetched.opening), fetched.blobs
        thread.was_running = fetched.running
        for event in fetched.events:
            thread.apply(event)
        return thread

    async def load(self, thread_id: str) -> RemoteThread:
        if thread := await self.find(thread_id):
            return thread
        raise StudioError(
            ErrorCode.REQUEST,
            "There is no thread “{thread}” in {place}.",
            thread=thread_id,
            place=self.address.place,
        )

    def close(self) -> None:
        if self._runner:
            self._runner.kill()
