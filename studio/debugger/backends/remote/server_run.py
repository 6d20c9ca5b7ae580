"""A run in progress on a server. A pause there ends the run, so no task is ever held."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Callable

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, sentences
from studio.debugger.backends.live import RunnerRun
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.threads.history import ThreadInfo
from studio.debugger.threads.thread import Thread
from studio.protocol.events import Event, RunEnded
from studio.protocol.remote import AwaitServer, CancelOnServer, Disconnected, RunOnServer

_GRACE = 5
"""Seconds that Stop waits for the server, before it only stops listening."""


class ServerRun(RunnerRun):
    def __init__(
        self,
        connection: RemoteConnection,
        thread: Thread,
        on_events: Callable[[list[Event]], None],
        request: RunOnServer | AwaitServer,
    ) -> None:
        super().__init__(connection.runner, thread, on_events)
        self.is_ours = isinstance(request, RunOnServer)
        self._connection, self._request = connection, request
        connection.on_events = self.receive

    async def stop(self) -> None:
        with contextlib.suppress(StudioError, TimeoutError):
            async with asyncio.timeout(_GRACE):
                cancel = CancelOnServer(self._connection.address, self.thread.id)
                await self._connection.call(cancel)
        await asyncio.wait([self._task], timeout=_GRACE)
        await self.kill()

    async def _outcome(self) -> RunEnded:
        try:
            return await self.runner.call(self._request)
        except StudioError as error:
            if self.is_ours and not self._began:
                if self.runner.killed:
                    raise StudioError(ErrorCode.STOPPED, "Stopped.") from None
                raise
            if self.runner.killed and not self.is_ours:
                return RunEnded("paused", time=time.time())
            cause = Text("The server did not answer.") if self.runner.killed else error.message
            failure = Disconnected(sentences(cause, Text("The run may be going on there.")))
            return RunEnded("error", error=failure, time=time.time())

    def _keep(self, ended: RunEnded) -> None:
        thread, now = self.thread, time.time()
        others = [info for info in self._connection.recent if info.id != thread.id]
        latest = ThreadInfo(thread.id, thread.name, ended.status, now, now)
        self._connection.recent = [latest, *others]
