"""A target's stored threads. Reading them needs no runner and executes nothing."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import shutil
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.secrets import Secrets
from studio.core.text import Text
from studio.debugger.api_keys import read_env_file
from studio.debugger.threads.carrying import carry
from studio.debugger.threads.ownership import Ownership, file_of, require_arguments_if_same
from studio.debugger.threads.thread import DAMAGE, Thread
from studio.debugger.threads.versions import Version
from studio.protocol import database, wire
from studio.protocol.privacy.secret_places import stored_secrets
from studio.target import DataFolder, Target

CASE_THREADS = "test:"
"""How the ids of the threads that cases make begin. Only a search lists them."""
ADD_THREAD = "INSERT OR REPLACE INTO threads VALUES (?, ?, ?, ?, ?, ?)"
_OWN_VERSIONS = "(graph = :graph OR graph || hash IN (SELECT value FROM json_each(:others)))"
_LISTED = """
    FROM threads WHERE (:any OR graph = :graph OR id IN (SELECT value FROM json_each(:others)))
    AND (:text != '' OR instr(id, :cases) != 1)
    AND EXISTS (SELECT 1 FROM events WHERE thread = id) AND (
        instr(lower(name || ' ' || id || iif(:any, ' ' || graph, '')), lower(:text))
        OR EXISTS (SELECT 1 FROM events WHERE thread = id AND instr(data, :bytes))
        OR EXISTS (SELECT 1 FROM blobs WHERE thread = id AND instr(data, :bytes))
    )
"""


@dataclass(frozen=True)
class ThreadInfo:
    id: str
    name: str
    status: str
    """How its last run ended: `done`, `paused`, `waiting` or `error`."""
    created: float
    updated: float
    graph: str = ""
    """In a data folder, the `file:entry` that it ran on."""


class History:
    def __init__(
        self, target: Target, unpack: Callable[[Path, str], sqlite3.Connection] | None = None
    ) -> None:
        """With `unpack`, the threads are in the target's own file, and it makes the database."""
        self.folder = target.data_folder
        self._unpack = unpack
        self.file = target.file if unpack else self.folder / database.RUNS_FILE
        self._ownership = Ownership(target)
        self.graph = self._ownership.source
        """The target's file, as the database names it."""
        self.owner = self._ownership.graph
        """The file and the entry, under which new threads and versions are stored."""
        self._has_any_graph = isinstance(target, DataFolder)
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self._target, self._secrets = target, Secrets()
        self._variables: list[dict[str, str]] = []
        self._project = target.folder if target.folder != self.folder else None
        self._identity: object = None
        self._open: weakref.WeakSet[Thread] = weakref.WeakSet()
        self._running: set[str] = set()
        """The threads whose runners have the database open."""

    @property
    def is_deleted(self) -> bool:
        """Whether the database that is open is no longer the one on disk."""
        is_open = self._connection is not None and not self._unpack
        return is_open and database.identity(self.file) != self._identity

    @property
    def _exists(self) -> bool:
        """Reading must not make a database where there is none."""
        return self._connection is not None or self.file.exists()

    @contextlib.contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on any thread. If it fails, the error names the cause."""
        try:
            with self._lock:
                if self._connection is None and self._unpack:
                    self._connection = self._unpack(self.file, self.owner)
                if self._connection is None:
                    self.make_folder()
                    self._connection = database.connect(self.file)
                    self._identity = database.identity(self.file)
                self._renew()
                with self._connection:
                    yield self._connection
        except (sqlite3.Error, OSError) as error:
            raise database.explain(self.file, error) from None
        except UnicodeEncodeError as error:
            raise StudioError(
                ErrorCode.REQUEST, "{text} is not valid text.", text=f"{error.object[:80]!a}"
            ) from None

    def require_project(self) -> None:
        if self._project and not self._project.is_dir():
            raise StudioError(
                ErrorCode.TARGET,
                "The folder {folder} was renamed or deleted. Save the project in another one.",
                folder=self._project,
            )

    def secrets(self) -> Secrets:
        """What to hide in anything that leaves the data folder. Every output goes through it.

        It has the secrets of the environment and `.env`, and those that any runner saw in a stored
        thread, such as keys from the keyring, context, headers and replies.
        """
        variables = [dict(self._target.env), dict(os.environ)]
        with contextlib.suppress(StudioError):  # No run can use a `.env` that is unreadable.
            variables.insert(0, read_env_file(self._target))
        if variables != self._variables:
            for each in variables:
                self._secrets.learn(each)
            self._variables = variables
        if self.file.exists():
            with self.database() as db:
                for name, value in stored_secrets(db):
                    self._secrets.add(name, value)
        return self._secrets

    def make_folder(self) -> None:
        if not (self.folder / ".gitignore").exists():
            self.require_project()
            database.make_folder(self.folder)

    def threads(self, search: str = "", limit: int = 200, offset: int = 0) -> list[ThreadInfo]:
        """List the newest first. `search` looks in names and ids, and by exact case in values."""
        if not self._exists:
            return []
        query = f"""
            SELECT id, name, status, created, updated, iif(:any, graph, '') {_LISTED}
            ORDER BY updated DESC LIMIT :limit OFFSET :offset
        """
        with self.database() as db:
            rows = db.execute(query, {**self._listed(db, search), "limit": limit, "offset": offset})
            return [ThreadInfo(*row) for row in rows]

    def count(self, search: str = "") -> int:
        if not self._exists:
            return 0
        with self.database() as db:
            return int(
                db.execute(f"SELECT count(*) {_LISTED}", self._listed(db, search)).fetchone()[0]
            )

    def owner_of(self, prefix: str) -> str | None:
        """The present owner of the threads whose ids begin so, if there are any."""
        if not self._exists:
            return None
        with self.database() as db:
            query = "SELECT id, graph FROM threads WHERE id >= ?1 AND id < ?1 || '~' LIMIT 1"
            row = db.execute(query, (prefix,)).fetchone()
            return self._ownership.threads(db, row[0]).get(row[0], str(row[1])) if row else None

    def blank(self, thread_id: str) -> Thread:
        thread = Thread(thread_id, "", functools.partial(self._read, thread_id), self.secrets)
        with self._lock:
            self._open.add(thread)
        return thread

    def find(self, thread_id: str) -> Thread | None:
        thread = self.blank(thread_id)
        self.catch_up(thread)
        return thread if thread.events else None

    def load(self, thread_id: str) -> Thread:
        if thread := self.find(thread_id):
            return thread
        known = ", ".join(info.id for info in self.threads(limit=5))
        latest = Text("The latest are: {threads}.", threads=known)
        raise StudioError(
            ErrorCode.REQUEST,
            "There is no thread “{thread}” in {folder}. {latest}",
            thread=thread_id,
            folder=self.folder,
            latest=latest if known else Text("Nothing has been run yet."),
        )

    def catch_up(self, thread: Thread) -> None:
        """Fold in the events that are on disk and that the thread has not seen."""
        if not self._exists:
            return
        with self.database() as db:
            row = db.execute(
                "SELECT graph, name FROM threads WHERE id = ?", (thread.id,)
            ).fetchone()
            query = "SELECT data FROM events WHERE thread = ? AND number >= ? ORDER BY number"
            rows = db.execute(query, (thread.id, len(thread.events))).fetchall()
            owner = row and self._ownership.threads(db, thread.id).get(thread.id, row[0])
        if thread.events and row is None:
            raise StudioError(ErrorCode.REQUEST, "This thread has been deleted. Start a new one.")
        if rows and row and owner != self.owner and not self._has_any_graph:
            require_arguments_if_same(row[0], self._target.entry)
            raise StudioError(
                ErrorCode.REQUEST,
                "The thread “{thread}” belongs to {graph}. Open that graph, or choose another id.",
                thread=thread.id,
                graph=owner,
            )
        thread.name = row[1] if row else thread.name
        try:
            for (data,) in rows:
                thread.apply(wire.decode(data))
        except DAMAGE as error:
            cause = sqlite3.DatabaseError(f"an event of thread {thread.id}: {error!r}")
            raise database.explain(self.file, cause) from None

    def open_run(self, thread: Thread, name: str, version: Version) -> None:
        """Make the thread's row, and keep the version of the graph that is about to run."""
        now = time.time()
        with self.database() as db:
            if not thread.events:
                thread.name = thread.name or name
                row = (thread.id, self.owner, thread.name, "paused", now, now)
                db.execute(ADD_THREAD, row)
            elif self.owner != self.graph:  # From now on it need not be recognised.
                db.execute("UPDATE threads SET graph = ? WHERE id = ?", (self.owner, thread.id))
        self.keep_version(version)

    def versions(self) -> list[tuple[str, str, float]]:
        """The hash, name and time of each version of the graph, newest first."""
        if not self._exists:
            return []
        query = f"""
            SELECT hash, max(name), min(created) AS first FROM versions WHERE {_OWN_VERSIONS}
            GROUP BY hash ORDER BY first DESC
        """
        with self.database() as db:
            return db.execute(query, self._own_versions(db)).fetchall()

    def name_version(self, digest: str, name: str) -> None:
        query = f"UPDATE versions SET name = :name WHERE hash = :hash AND {_OWN_VERSIONS}"
        with self.database() as db:
            db.execute(query, {"name": name, "hash": digest, **self._own_versions(db)})

    def keep_version(self, version: Version) -> None:
        packed = wire.encode(version.shape), wire.encode(version.files)
        row = (version.hash, self.owner, "", time.time(), version.text, *packed)
        with self.database() as db:
            db.execute("INSERT OR IGNORE INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def open_threads(self, names: Iterable[tuple[str, str]]) -> None:
        """Make the rows of many threads, by id and name, whose runner stores all their events."""
        now, names = time.time(), list(names)
        rows = ((thread, self.owner, name, "paused", now, now) for thread, name in names)
        with self.database() as db:
            db.executemany(ADD_THREAD, rows)
        self._running.update(thread for thread, _ in names)

    def close_threads(self, statuses: Mapping[str, str]) -> None:
        self._running.difference_update(statuses)
        with self.database() as db:
            db.executemany("UPDATE threads SET status = ?2 WHERE id = ?1", statuses.items())
            unused = "NOT EXISTS (SELECT 1 FROM events WHERE thread = ?1)"
            query = f"DELETE FROM threads WHERE id = ?1 AND {unused}"
            db.executemany(query, ((thread,) for thread in statuses))

    def version(self, digest: str) -> Version | None:
        if not self._exists:
            return None
        with self.database() as db:
            parts = f"{database.VERSION_TEXT}, shape, files, graph"
            query = f"SELECT {parts} FROM versions WHERE hash = ?"
            if not (row := db.execute(query, (digest,)).fetchone()):
                return None
        text, shape, files, graph = row
        try:
            return Version(digest, text, wire.decode(shape), wire.decode(files), file_of(graph))
        except DAMAGE as error:
            cause = sqlite3.DatabaseError(f"version {digest}: {error!r}")
            raise database.explain(self.file, cause) from None

    def close_run(self, thread: Thread, status: str) -> None:
        """Store the events that the runner did not."""
        with self.database() as db:
            count = database.next_event(db, thread.id)
            rest = enumerate(thread.events[count:], count)
            db.executemany(database.ADD_EVENT, ((thread.id, n, wire.encode(e)) for n, e in rest))
            query = "UPDATE threads SET status = ?, updated = ? WHERE id = ?"
            db.execute(query, (status, time.time(), thread.id))

    def rename(self, thread_id: str, name: str) -> None:
        with self.database() as db:
            db.execute("UPDATE threads SET name = ? WHERE id = ?", (name, thread_id))

    def tries_folder(self, thread_id: str) -> Path:
        """Where the playground keeps what was tried on a thread's calls."""
        return self.folder / "tries" / hashlib.sha256(thread_id.encode()).hexdigest()[:16]

    def delete(self, thread_id: str) -> None:
        """Delete a thread with all its branches, and give its space back."""
        with contextlib.closing(self.claim(thread_id)), self.database() as db:
            database.delete_thread(db, thread_id)
            db.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.rmtree(self.tries_folder(thread_id), ignore_errors=True)

    def delete_all(self, prefix: str) -> None:
        """Delete the threads of cases whose ids begin so."""
        columns = {"checkpoints": "thread_id", "writes": "thread_id", "threads": "id"}
        columns |= {"events": "thread", "blobs": "thread"}
        with self.database() as db:
            query = "SELECT id FROM threads WHERE id BETWEEN ?1 AND ?1 || '~~'"
            for (thread_id,) in db.execute(query, (prefix,)).fetchall():
                shutil.rmtree(self.tries_folder(thread_id), ignore_errors=True)
            for (table,) in db.execute("SELECT name FROM sqlite_master").fetchall():
                if column := columns.get(table):
                    where = f"{column} BETWEEN ?1 AND ?1 || '~~'"
                    db.execute(f"DELETE FROM {table} WHERE {where}", (prefix,))
            db.executescript("PRAGMA incremental_vacuum")

    def claim(self, thread_id: str) -> Claim:
        """Keep other windows and commands from running this thread. A dead process holds none."""
        from filelock import FileLock, Timeout  # It would slow the commands that only read.

        name = hashlib.sha256(thread_id.encode(errors="replace")).hexdigest()[:24]
        lock = FileLock(self.folder / "locks" / name, thread_local=False)
        try:
            self.require_project()
            self.make_folder()
            self._renew()
            lock.acquire(timeout=0)
        except Timeout:
            raise StudioError(
                ErrorCode.REQUEST,
                "The thread “{thread}” is running in another window or command. "
                "Stop it there, or use another thread.",
                thread=thread_id,
            ) from None
        except (sqlite3.Error, OSError) as error:
            raise database.explain(self.file, error) from None
        self._running.add(thread_id)
        return Claim(lock.release, functools.partial(self._rest, thread_id))

    def close(self) -> None:
        with self._lock:
            if self._connection:
                database.empty_long_log(self._connection, self.file)
                self._connection.close()
                self._connection = None

    def _listed(self, db: sqlite3.Connection, search: str) -> dict[str, object]:
        owners = self._ownership.threads(db).items()
        return {
            "any": self._has_any_graph,
            "graph": self.owner,
            "others": json.dumps([each for each, owner in owners if owner == self.owner]),
            "cases": "\0" if self._unpack else CASE_THREADS,
            "text": search,
            "bytes": search.encode(errors="replace"),
        }

    def _own_versions(self, db: sqlite3.Connection) -> dict[str, str]:
        others = [graph + digest for graph, digest in self._ownership.versions(db)]
        return {"graph": self.owner, "others": json.dumps(others)}

    def _rest(self, thread_id: str) -> None:
        self._running.discard(thread_id)
        with contextlib.suppress(sqlite3.Error, OSError, StudioError):  # The next use reports it.
            self._renew()

    def _renew(self) -> None:
        """Follow a deleted database with a new one, which gets the threads that are still open.

        While a runner writes to the old one, that is where its values are read.
        """
        with self._lock:
            if not self.is_deleted or self._running or not (old := self._connection):
                return
            if self._project and not self._project.is_dir():
                return
            self.make_folder()
            with contextlib.ExitStack() as closing:
                new = database.connect(self.file, upgrade=True)
                closing.callback(new.close)
                with new:
                    for thread in list(self._open):
                        carry(thread, old, new)
                closing.pop_all()
            self._connection, self._identity = new, database.identity(self.file)
            old.close()

    def _read(self, thread_id: str, digest: bytes, size: int) -> bytes:
        with self.database() as db:
            return database.read_blob(db, thread_id, digest, size)


@dataclass
class Claim:
    release: Callable[[], None]
    closed: Callable[[], None]

    def close(self) -> None:
        self.release()
        self.closed()
