"""A journal whose transactions are handed to the writer, and not committed on the spot."""

from __future__ import annotations

import functools
import sqlite3
import sys
from collections.abc import Callable, Iterable, Sequence
from time import time
from typing import Any, Self, cast

from ...protocol import database
from ...protocol.events import Event, PauseReason, RunEnded, RunStarted, TaskEnded, TaskStarted
from ..host_process import Listener
from ..storage.journal import Journal
from . import tables
from .sources import Source
from .threads import RecordedThread
from .writer import Batch, Statement, Writer

_ROW = 64
"""About the bytes that a row takes beside its values."""


class Statements:
    """Stands in for a connection that is only written to."""

    def __init__(self) -> None:
        self.noted: list[Statement] = []

    def execute(self, query: str, values: Sequence[Any]) -> Self:
        if not query.startswith("SELECT"):
            self.noted.append((query, values))
        return self

    def fetchall(self) -> list[Any]:
        return []

    def __iter__(self) -> Any:
        return iter(())

    def rollback(self) -> None:
        self.noted = []


class HostedJournal(Journal):
    def __init__(
        self,
        thread: RecordedThread,
        writer: Writer,
        listener: Listener | None,
        folder: str,
        is_alone: Callable[[], bool],
    ) -> None:
        self.statements = Statements()
        connection = cast(sqlite3.Connection, self.statements)
        self._listener = listener
        super().__init__(connection, listener and self.tell, thread.id, thread.events)
        self.status = "paused"
        self._started: RunStarted
        self._running: dict[str, TaskStarted] = {}
        self._kept_back: list[Event] | None = None
        self._version: list[Statement] = []
        self._thread, self._writer, self._folder, self._is_alone = thread, writer, folder, is_alone
        if not thread.events:  # There is nothing older to search for the secrets known so far.
            thread.places.note(connection, ())

    def add(self, event: Event) -> None:
        with self.lock:
            if self._kept_back is not None:
                self._kept_back.append(event)
                return
            super().add(event)
            if event.stored and not self._closed:
                self._thread.apply(event)
            if isinstance(event, TaskStarted):
                self._running[event.id] = event
            elif isinstance(event, TaskEnded):
                self._running.pop(event.id, None)
            elif isinstance(event, RunStarted):
                self._started = event

    def set_aside(self, reason: PauseReason) -> None:
        """Store the run as paused, and keep back what follows, while a fork adds to the thread."""
        with self.transaction():
            self.add(RunEnded("paused", reason, time=time()))
        first = self._started
        resumed = RunStarted(first.branch, "resume", time(), first.version, first.given)
        self._kept_back = [resumed, *self._running.values()]

    def take_up(self) -> None:
        """Go on after the events that the thread has by now, even if the run has ended since."""
        with self.lock:
            kept, self._kept_back = self._kept_back or [], None
            self._count, was_closed, self._closed = self._thread.events, self._closed, False
            try:
                with self.transaction():
                    for event in kept:
                        self.add(event)
            finally:
                self._closed = was_closed

    def tell(self, events: Sequence[bytes]) -> None:
        """The listener hears nothing before the values that it may ask for are on disk."""
        if self._listener and events and self._kept_back is None:
            then = functools.partial(self._listener, events)
            self._writer.add(Batch(self._thread, then=then), at_once=True)

    @property
    def count(self) -> int:
        return self._count

    def use_version(self, source: Source) -> None:
        packed = source.shape, source.files
        row = source.hash, source.graph, "", time(), source.text, *packed
        self._version = [
            (tables.ADD_VERSION, row),
            (tables.USE_VERSION, (self.thread, source.hash)),
        ]

    def abandon(self) -> None:
        """Take no more events, and store none that are left."""
        self._closed = True

    def _commit(self) -> None:
        thread, statements, now = self._thread, self.statements.noted, time()
        if thread.fault:
            raise thread.fault
        statements += [(database.ADD_BLOB, (thread.id, *blob)) for blob in self._blobs.items()]
        statements += [(database.ADD_EVENT, event) for event in self._events]
        size = _size(statements)
        statements += self._version
        self._version = []
        about = thread.own_id, thread.name, self._folder, sys.executable
        statements += [
            (tables.PUT_THREAD, (thread.id, thread.graph, thread.name, self.status, now, now)),
            (tables.PUT_HOSTED, (thread.id, *about, thread.events, size, thread.is_kept)),
        ]
        written = [*self._blobs.items(), *(event[1:] for event in self._events)]
        self.statements.rollback()
        self._blobs, self._events = {}, []
        self._writer.add(Batch(thread, statements, written, size), self._is_alone())


def _size(statements: Iterable[Statement]) -> int:
    return sum(
        _ROW + sum(len(value) for value in values if type(value) is bytes)
        for _, values in statements
    )
