"""A run in progress on a server. A pause there ends the run, so no task is ever held."""

from __future__ import annotations

import asyncio
import time

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.live import LiveRun
from studio.protocol.events import RunEnded
from studio.protocol.remote import AwaitServer, Disconnected, RunOnServer


class ServerRun(LiveRun):
    request: RunOnServer | AwaitServer

    @property
    def is_ours(self) -> bool:
        """False for a run that was going already when its thread was opened."""
        return isinstance(self.request, RunOnServer)

    def follow(self, request: RunOnServer | AwaitServer) -> None:
        self.request = request
        self._task = asyncio.ensure_future(self._follow(request, lambda: None))  # type: ignore[arg-type]

    async def ends_within(self, seconds: float) -> bool:
        await asyncio.wait([self._task], timeout=seconds)
        return self.over

    async def _outcome(self, start: object) -> RunEnded:
        try:
            return await self.runner.call(self.request)
        except StudioError as error:
            if self.is_ours and not self._began:
                if self.runner.killed:
                    raise StudioError(ErrorCode.STOPPED, "Stopped.") from None
                raise
            if self.runner.killed and not self.is_ours:
                return RunEnded("paused", time=time.time())
            cause = "The server did not answer." if self.runner.killed else error
            failure = Disconnected(f"{cause} The run may be going on there.")
            return RunEnded("error", error=failure, time=time.time())
