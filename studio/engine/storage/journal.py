"""Sends a run's events to the editor and stores them, in one order."""

from __future__ import annotations

import contextlib
import sqlite3
import threading
from collections.abc import Iterator

from ...protocol import database, wire
from ...protocol.events import Event
from ...protocol.privacy.secret_places import PlaceFinder
from ..host_process import Listener
from ..secrets import known


class Journal:
    """Events of a transaction are sent once it is committed. Others are sent at once, and
    stored with the next commit; if that never comes, the editor stores them.
    """

    lock = threading.RLock()
    """One for all journals, as concurrent runs share the connection."""

    def __init__(
        self, connection: sqlite3.Connection, listener: Listener | None, thread: str, count: int
    ) -> None:
        self.connection = connection
        self.thread = thread
        self.broken: sqlite3.Error | None = None
        self._send = listener or (lambda events: None)
        self._heard = listener is not None
        self._count = count
        self._closed = False
        self._events: list[tuple[str, int, bytes]] = []
        self._blobs: dict[bytes, bytes] = {}
        self._unsent: list[bytes] | None = None
        self._places = PlaceFinder(known, thread)

    @property
    def is_open(self) -> bool:
        return not (self._closed or self.broken)

    @property
    def is_ahead(self) -> bool:
        """It holds values that are not on disk yet, and the editor is listening."""
        return self._heard and bool(self._blobs)

    def add(self, event: Event) -> None:
        data = wire.encode(event)
        with self.lock:
            if self._closed:
                return
            if event.stored:
                self._events.append((self.thread, self._count, data))
                self._count += 1
            if self._unsent is None:
                self._send([data])
            else:
                self._unsent.append(data)

    def keep(self, digest: bytes, data: bytes) -> None:
        if len(data) > database.MAX_VALUE:
            raise database.TooLargeError(len(data))
        self._blobs[digest] = data

    def fetch(self, digest: bytes) -> bytes:
        return self._blobs.get(digest) or database.read_blob(self.connection, self.thread, digest)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        with self.lock:
            if self._unsent is not None:
                yield
                return
            if self.broken or self._closed:
                # A sync node that was cancelled runs on in its thread; it must not save now.
                raise self.broken or RuntimeError("The run is over.")
            self._unsent, before = [], len(self._events)
            try:
                yield
                self._commit()
                self._send(self._unsent)
            except BaseException as error:
                self._count -= len(self._events) - before
                del self._events[before:]
                if isinstance(error, sqlite3.Error):
                    self.broken = error
                self.connection.rollback()
                raise
            finally:
                self._unsent = None

    def close(self) -> None:
        with self.lock:
            if self._events:
                with contextlib.suppress(sqlite3.Error), self.transaction():
                    pass
            self._closed = True

    def _commit(self) -> None:
        if self._blobs:
            rows = ((self.thread, *blob) for blob in self._blobs.items())
            self.connection.executemany(database.ADD_BLOB, rows)
        self.connection.executemany(database.ADD_EVENT, self._events)
        self._places.note(self.connection, [*self._blobs.items(), *(e[1:] for e in self._events)])
        self.connection.commit()
        self._blobs.clear()
        self._events.clear()
