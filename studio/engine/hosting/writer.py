"""Writes a program's runs to the run database, without ever making the program wait for long."""

from __future__ import annotations

import _thread
import contextlib
import json
import os
import sqlite3
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic, time
from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...protocol import database
from . import tables
from .sources import Source
from .threads import RecordedThread

Statement = tuple[str, Sequence[Any]]

PATIENCE = 2.0
"""Seconds for which a program waits for a locked database. It does so once, and at its exit."""
_DELAY = 0.05
"""Seconds for which the steps of concurrent runs are gathered into one commit."""
_BACKLOG = 256_000_000
"""Bytes that may wait for a locked database."""
_ROWS = 100
_PRUNINGS = 16
"""How often old runs are pruned in the time that it takes to fill the database."""


@dataclass
class Batch:
    """What one transaction of a run's journal would have written."""

    thread: RecordedThread
    statements: list[Statement] = field(default_factory=list)
    written: Sequence[tuple[bytes | int, bytes]] = ()
    """Its blobs and events, which may hold a secret."""
    size: int = 0
    summary: tuple[str, int, bool] | None = None
    """With it, the thread's status, its number of events, and whether its run goes on."""
    source: Source | None = None
    """It comes with a run's first batch."""
    then: Callable[[], None] | None = None
    """It is called once this batch and all before it are committed."""


class Writer:
    """Batches are committed in order: by the caller if it asks and can, or else by a thread.

    That thread lives only while batches wait, and `threading` does not list it, as a program may
    count its threads. `_lock` guards the connection. No one waits for it without a limit.
    """

    def __init__(
        self, file: Path, folder: Path, limit: int, failed: Callable[[Exception], None]
    ) -> None:
        self.file, self._folder = file, str(folder)
        self._counted: set[object] = set()
        """The versions and texts whose size a thread has been charged with."""
        self._limit, self._failed = limit, failed
        self._connection: sqlite3.Connection | None = None
        self._identity: object = None
        self._batches: deque[Batch] = deque()
        self._lock = threading.Lock()
        self._working = threading.Lock()
        self._hurry = threading.Event()
        self._locked: Exception | None = None
        """The database has kept the program waiting, and nothing has been committed since."""
        self._added = self._removed = 0
        self._pruned_at = -limit

    def add(self, batch: Batch, at_once: bool) -> None:
        if self._added - self._removed > _BACKLOG:
            self.flush()
            if self._locked:
                raise self._locked
        self._added += batch.size
        self._batches.append(batch)
        if at_once:
            self.flush(0)
        if self._batches and self._working.acquire(blocking=False):
            try:
                _thread.start_new_thread(self._work, ())
            except RuntimeError:  # The interpreter is shutting down.
                self._working.release()
                self.flush()

    def has_waiting(self, thread: RecordedThread) -> bool:
        return any(batch.thread is thread for batch in list(self._batches))

    def flush(self, seconds: float | None = None) -> None:
        """What cannot be committed in that time stays queued."""
        if not self._batches:
            return
        try:
            with self.connected(seconds) as db:
                self._commit(db)
        except TimeoutError:
            pass
        except Exception as error:
            self._drop(list(self._batches), error)

    def close(self) -> None:
        """Commit what is left, and give up the connection. The next batch opens it again."""
        self.flush(PATIENCE)
        if self._batches:
            self._drop(list(self._batches), self._locked or TimeoutError())
        with self.forking():
            pass

    @contextlib.contextmanager
    def forking(self) -> Iterator[None]:
        """A child must inherit neither the connection nor the thread."""
        self.flush()
        self._hurry.set()
        with contextlib.ExitStack() as held:
            for lock in (self._working, self._lock):
                if lock.acquire(timeout=PATIENCE):
                    held.callback(lock.release)
                    if lock is self._lock:
                        self._disconnect()
            self._hurry.clear()
            yield

    @contextlib.contextmanager
    def connected(self, seconds: float | None = None) -> Iterator[sqlite3.Connection]:
        """Raises `TimeoutError` if the database stays locked."""
        if seconds is None:
            seconds = 0 if self._locked else PATIENCE
        deadline = monotonic() + seconds
        # Our own thread may be committing older batches, and would leave the newest behind.
        if not self._lock.acquire(timeout=seconds if self._locked else PATIENCE):
            raise TimeoutError
        try:
            yield self._connect(max(deadline - monotonic(), 0))
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            if seconds >= PATIENCE:
                self._locked = error.with_traceback(None)
            raise TimeoutError from None
        finally:
            self._lock.release()

    def _connect(self, seconds: float) -> sqlite3.Connection:
        if self._connection and database.identity(self.file) != self._identity:
            self._disconnect()
        if self._connection is None:
            database.make_folder(self.file.parent)
            with contextlib.ExitStack() as closing:
                db = database.connect(self.file, upgrade=True, patience=seconds)
                closing.callback(db.close)
                db.executescript(tables.SCHEMA)
                closing.pop_all()
            self._connection, self._identity = db, database.identity(self.file)
        self._connection.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
        return self._connection

    def _disconnect(self) -> None:
        db, self._connection = self._connection, None
        if db:
            db.close()

    def _work(self) -> None:
        while True:
            hurries = self._hurry.wait(_DELAY)
            self.flush(0 if hurries else _DELAY)
            self._working.release()
            if hurries or not (self._batches and self._working.acquire(blocking=False)):
                return

    def _commit(self, db: sqlite3.Connection) -> None:
        batches = list(self._batches)
        try:
            self._store(db, batches)
        except sqlite3.IntegrityError:
            # What has befallen one of these threads is no loss to the others.
            for batch in batches:
                try:
                    self._store(db, [batch])
                except sqlite3.IntegrityError:
                    error = StudioError(
                        ErrorCode.STORAGE,
                        "Something else added to a thread, or deleted it, while it was running.",
                    )
                    self._drop([batch], error)
        self._locked = None
        if self._removed - self._pruned_at >= self._limit / _PRUNINGS:
            tables.prune(db, self._limit)
            self._pruned_at = self._removed

    def _store(self, db: sqlite3.Connection, batches: list[Batch]) -> None:
        sound = [batch for batch in batches if batch.summary and not batch.thread.fault]
        if sound:
            self._write(db, sound)
        self._remove(batches)

    def _write(self, db: sqlite3.Connection, sound: list[Batch]) -> None:
        older = {batch.thread.id for batch in sound if batch.thread.is_stored}
        with db:
            db.execute("BEGIN IMMEDIATE")
            if db.execute(tables.COUNT_THREADS, (json.dumps([*older]),)).fetchone()[0] < len(older):
                raise sqlite3.IntegrityError
            statements = [each for batch in sound for each in batch.statements]
            for query, values in _joined([*statements, *self._summaries(sound)]):
                db.execute(query, values)
            for batch in sound:
                batch.thread.places.note(db, batch.written)
        for batch in sound:
            batch.thread.is_stored = True

    def _summaries(self, batches: list[Batch]) -> Iterator[Statement]:
        """The rows of the threads and the versions. Pruning may have deleted those of a version."""
        now, sizes = time(), Counter[RecordedThread]()
        sources = {}
        for batch in batches:
            sizes[batch.thread] += batch.size
            if source := batch.source:
                sources[source.hash, source.graph] = source
                yield tables.USE_VERSION, (batch.thread.id, source.hash)
                parts = {source.hash: source.shape + source.files, source.text: source.content}
                sizes[batch.thread] += sum(len(parts[key]) for key in parts.keys() - self._counted)
                self._counted.update(parts)
        for each in sources.values():
            row = each.hash, each.graph, "", now, each.text, each.shape, each.files
            yield tables.ADD_VERSION, row
            yield database.ADD_BLOB, ("", each.text, each.content)
        latest = {batch.thread: batch.summary for batch in batches if batch.summary}
        for thread, (status, events, is_open) in latest.items():
            yield tables.PUT_THREAD, (thread.id, thread.graph, thread.name, status, now, now)
            about = thread.id, thread.own_id, thread.name, self._folder, sys.executable
            process = os.getpid() if is_open else 0
            yield tables.PUT_HOSTED, (*about, events, sizes[thread], thread.is_kept, process)

    def _drop(self, batches: list[Batch], error: Exception) -> None:
        """The rest of their threads would have a gap before it, so it is dropped too."""
        for batch in batches:
            batch.thread.fault = error
        self._remove(batches)
        self._failed(error)

    def _remove(self, batches: list[Batch]) -> None:
        for batch in batches:
            if self._batches and self._batches[0] is batch:
                if batch.then:
                    with contextlib.suppress(Exception):  # A listener's fault is no run's.
                        batch.then()
                self._batches.popleft()
                self._removed += batch.size


def _joined(statements: list[Statement]) -> Iterator[Statement]:
    """One statement for many rows, as each makes this thread wait its turn for the interpreter."""
    inserts: dict[str, list[Sequence[Any]]] = {}
    for query, values in statements:
        if query.startswith("INSERT"):
            inserts.setdefault(query, []).append(values)
        else:
            yield from _many(inserts)
            inserts = {}
            yield query, values
    yield from _many(inserts)


def _many(inserts: dict[str, list[Sequence[Any]]]) -> Iterator[Statement]:
    for query, rows in inserts.items():
        row = f"({', '.join('?' * len(rows[0]))})"
        for start in range(0, len(rows), _ROWS):
            some = rows[start : start + _ROWS]
            yield query.replace(row, ",".join([row] * len(some))), [v for x in some for v in x]
