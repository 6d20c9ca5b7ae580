"""Reads a database or a server through a runner of its own, which loads no project."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.local.runner import Runner
from studio.debugger.backends.remote.limits import READ_ONLY
from studio.debugger.threads.history import ThreadInfo
from studio.debugger.threads.naming import thread_name
from studio.debugger.threads.thread import Thread
from studio.protocol import remote
from studio.protocol.addresses import Address
from studio.protocol.events import Event
from studio.protocol.requests import Request

T = TypeVar("T")


class RemoteThread(Thread):
    """Held in memory only. Nothing of it reaches the disk unless it is copied."""

    elsewhere = READ_ONLY

    def __init__(self, thread_id: str, address: Address) -> None:
        super().__init__(thread_id, "", self._blob)
        self.address = address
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
        self._runner: Runner | None = None

    @property
    def runner(self) -> Runner:
        if not (self._runner and self._runner.alive):
            self._runner = Runner(sys.executable)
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
                "{address_title} could not be read. {error}",
                address_title=self.address.title,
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
            advice = f"Choose one with --graph: {', '.join(names)}."
            raise StudioError(
                ErrorCode.AMBIGUOUS_TARGET,
                "{place} has several graphs. {advice}",
                place=self.address.place,
                advice=advice,
                choices=names,
            )
        self.address = replace(self.address, graph=names[0])

    async def threads(self, search: str = "", limit: int = 50, offset: int = 0) -> ThreadPage:
        await self.choose_graph()
        found = await self.call(remote.ListThreads(self.address, search, limit, offset))
        threads = [
            ThreadInfo(one.id, thread_name(one.opening), one.status, one.created, one.updated)
            for one in found.threads
        ]
        return ThreadPage(threads, found.total)

    async def find(self, thread_id: str) -> RemoteThread | None:
        await self.choose_graph()
        fetched = await self.call(remote.FetchThread(self.address, thread_id))
        if fetched is None:
            return None
        thread = RemoteThread(thread_id, self.address)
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
            "There is no thread “{thread_id}” in {place}.",
            thread_id=thread_id,
            place=self.address.place,
        )

    def close(self) -> None:
        if self._runner:
            self._runner.kill()
