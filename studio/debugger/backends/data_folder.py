"""The backend of a data folder, which holds the threads of any number of graphs."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from typing import ClassVar

from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.base import Backend
from studio.debugger.backends.live import LiveRun
from studio.debugger.backends.remote.connection import ThreadPage
from studio.debugger.threads.thread import Thread

_NO_CODE = Text("A data folder is only read. Copy the thread to a target to run it.")
_ABLE = (Ability.OTHER_THREADS, Ability.MANAGE_THREADS)


class DataFolderBackend(Backend):
    missing: ClassVar[Mapping[Ability, Text]] = {
        **{ability: _NO_CODE for ability in Ability if ability not in _ABLE},
        Ability.GRAPH: Text("A data folder holds threads of any graph. Name the graph’s file."),
    }

    async def page(self, search: str, limit: int, offset: int) -> ThreadPage:
        def read() -> ThreadPage:
            return ThreadPage(history.threads(search, limit, offset), history.count(search))

        history = self.history
        return await asyncio.to_thread(read)

    def opened(self, thread: Thread) -> LiveRun | None:
        branch = self.newest_branch(thread)
        if version := branch and branch.run and self.history.version(branch.run.version):
            self.info = version.shape
        return super().opened(thread)
