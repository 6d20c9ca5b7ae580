"""A database or a server behind the blocking interface of a project's own history."""

from __future__ import annotations

import asyncio

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.session import RemoteHistory
from studio.debugger.backends.remote.target import RemoteTarget
from studio.debugger.threads.history import ThreadInfo
from studio.debugger.threads.thread import Thread
from studio.protocol.graphs import GraphInfo
from studio.protocol.remote import DrawGraph


class BlockingRemoteHistory(RemoteHistory):
    def __init__(self, target: RemoteTarget) -> None:
        super().__init__(target)
        self._source = RemoteConnection(target.address)

    def threads(self, search: str = "", limit: int = 200, offset: int = 0) -> list[ThreadInfo]:
        return asyncio.run(self._source.threads(search, limit, offset)).threads

    def load(self, thread_id: str) -> Thread:
        thread = asyncio.run(self._source.load(thread_id))
        if not thread.steps:
            raise StudioError(
                ErrorCode.REQUEST,
                "Nothing has been saved on the thread “{thread_id}” yet.",
                thread_id=thread_id,
            )
        return thread

    def drawing(self) -> GraphInfo:
        if self.address.kind != "server":
            raise StudioError(
                ErrorCode.REQUEST,
                "A database holds threads, and no graph. Name the project or a server.",
            )
        asyncio.run(self._source.choose_graph())
        return asyncio.run(self._source.call(DrawGraph(self._source.address)))

    def close(self) -> None:
        self._source.close()
