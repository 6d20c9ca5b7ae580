"""What the backends of a database and of a server share: their threads are read from there."""

from __future__ import annotations

import uuid

from studio.core.text import Text
from studio.debugger.backends.base import Backend
from studio.debugger.backends.remote.connection import RemoteConnection, RemoteThread
from studio.debugger.backends.remote.target import RemoteTarget
from studio.debugger.threads.history import ThreadInfo
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.protocol.addresses import Address

NO_LOCAL_CODE = Text("That needs the graph’s code, which is not open here.")


class RemoteBackend(Backend):
    def __init__(self, connection: RemoteConnection) -> None:
        super().__init__(RemoteTarget.at(connection.address))
        self.connection = connection

    @property
    def address(self) -> Address:
        return self.connection.address

    def blank(self, thread_id: str | None = None) -> Thread:
        return RemoteThread(thread_id or str(uuid.uuid4()))

    async def find(self, thread_id: str) -> Thread | None:
        return await self.connection.find(thread_id)

    async def read(self, thread_id: str) -> Thread:
        return await self.connection.load(thread_id)

    async def threads(self, search: str = "", limit: int = 50, offset: int = 0) -> list[ThreadInfo]:
        return (await self.connection.threads(search, limit, offset)).threads

    def recent(self, limit: int) -> list[ThreadInfo]:
        return self.connection.recent[:limit]

    def newest_branch(self, thread: Thread) -> Branch | None:
        """LangGraph goes on from the newest checkpoint, whichever branch was made last."""
        last = next(reversed(thread.steps.values()), None)
        return last.branch if last else super().newest_branch(thread)

    def close(self) -> None:
        super().close()
        self.connection.close()
