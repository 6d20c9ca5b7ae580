"""The backend of a LangGraph database, which is only read."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.remote.backend import NO_LOCAL_CODE, RemoteBackend
from studio.debugger.backends.remote.shapes import shape_seen
from studio.debugger.threads.thread import Thread

_READ_ONLY = Text("A database is only read. Copy the thread into a project to run it.")
_ABLE = (Ability.OTHER_THREADS, Ability.COPY_THREADS)


class DatabaseBackend(RemoteBackend):
    missing: ClassVar[Mapping[Ability, Text]] = {
        **{ability: _READ_ONLY for ability in Ability if ability not in _ABLE},
        Ability.LOCAL_CODE: NO_LOCAL_CODE,
        Ability.GRAPH: Text(
            "A database holds threads, and no graph. Name the project or a server."
        ),
    }

    def opened(self, thread: Thread) -> None:
        if thread.events:
            self.info = shape_seen(thread, self.info)
