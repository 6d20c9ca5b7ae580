"""The backend of a data folder, which holds the threads of any number of graphs."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.base import Backend
from studio.debugger.backends.live import LiveRun
from studio.debugger.backends.remote.connection import ThreadPage
from studio.debugger.threads.carrying import carry
from studio.debugger.threads.ownership import file_of, graph_of, require_arguments_if_same
from studio.debugger.threads.thread import Thread
from studio.protocol import database

_NO_CODE = Text("A data folder is only read. Open the thread on its code to run it.")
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

    def target_of(self, thread: Thread) -> str:
        """The `file:entry` that the thread ran on, with the file's whole path."""
        with self.history.database() as db:
            graph, folder = graph_of(db, thread.id), self.target.folder
            if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'hosted'").fetchone():
                row = db.execute(
                    "SELECT folder FROM hosted WHERE thread = ?", (thread.id,)
                ).fetchone()
                # The folder may have been moved, or copied from another machine.
                folder = Path(row[0]) if row and not (folder / file_of(graph)).exists() else folder
        return f"{folder / file_of(graph)}{graph.removeprefix(file_of(graph))}"

    def hand_over(self, thread: Thread, local: Backend) -> None:
        """Make the thread a target's own. It is copied if that keeps its threads elsewhere."""
        local.require(Ability.LOCAL_CODE)
        source, history = self.history, local.history
        with source.database() as db:
            graph = graph_of(db, thread.id)
        require_arguments_if_same(graph, local.target.entry)
        with contextlib.closing(history.claim(thread.id)), history.database() as db:
            if database.identity(history.file) != database.identity(source.file):
                if graph_of(db, thread.id):
                    raise StudioError(
                        ErrorCode.REQUEST,
                        "{folder} has the thread “{thread}” already. Use it there, or delete it.",
                        folder=history.folder,
                        thread=thread.id,
                    )
                with source.database() as old:
                    carry(thread, old, db)
            query = "UPDATE threads SET graph = ?, updated = ? WHERE id = ?"
            db.execute(query, (history.owner, time.time(), thread.id))

    def opened(self, thread: Thread) -> LiveRun | None:
        branch = self.newest_branch(thread)
        if version := branch and branch.run and self.history.version(branch.run.version):
            self.info = version.shape
        return super().opened(thread)
