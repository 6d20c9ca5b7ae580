"""A journal whose transactions are handed to the writer, and not committed on the spot."""

from __future__ import annotations

import functools
import sqlite3
import threading
from collections.abc import Callable, Sequence
from time import time
from typing import Any, Self, cast

from ...protocol import database
from ...protocol.events import Event, PauseReason, RunEnded, RunStarted, TaskEnded, TaskStarted
from ..host_process import Listener
from ..storage.journal import Journal
from .sources import Source
from .threads import RecordedThread
from .writer import Batch, Statement, Writer

_ROW = 150
"""About the bytes that a row takes beside its data, with its index."""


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
        source: Source,
        is_alone: Callable[[], bool],
    ) -> None:
        self.statements = Statements()
        connection = cast(sqlite3.Connection, self.statements)
        self._listener = listener
        super().__init__(connection, listener and self.tell, thread.id, thread.events)
        if listener is None:  # No fork can add to its thread, so it need wait for no other run.
            self.lock = threading.RLock()
        self.status = "paused"
        self._started: RunStarted
        self._running: dict[str, TaskStarted] = {}
        self._kept_back: list[Event] | None = None
        self._source: Source | None = source
        self._thread, self._writer, self._is_alone = thread, writer, is_alone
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
                if event.has_code and self._is_alone():  # Its code may end the process.
                    self._writer.flush(0)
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
            self._writer.add(Batch(self._thread, then=then), at_once=self._is_alone())

    @property
    def count(self) -> int:
        return self._count

    def abandon(self) -> None:
        """Take no more events, and store none that are left."""
        self._closed = True

    def _commit(self) -> None:
        thread, statements = self._thread, self.statements.noted
        if thread.fault:
            raise thread.fault
        # A finalizer that prints may add an event at any moment, so these are taken first.
        blobs, events, self._blobs, self._events = self._blobs, self._events, {}, []
        written: list[Any] = [*blobs.items(), *[event[1:] for event in events]]
        size = sum([_ROW + len(row[-1]) + len(row[-2] or "") for _, row in statements])
        size += sum([_ROW + len(data) for _, data in written])
        statements += [(database.ADD_BLOB, (thread.id, *blob)) for blob in blobs.items()]
        statements += [(database.ADD_EVENT, event) for event in events]
        self.statements.rollback()
        summary = self.status, thread.events, thread.is_open
        batch = Batch(thread, statements, written, size, summary, self._source)
        self._source = None
        self._writer.add(batch, at_once=False)
