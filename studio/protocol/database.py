"""The run database. Its `checkpoints` and `writes` are the tables of LangGraph's SQLite saver."""

from __future__ import annotations

import contextlib
import sqlite3
import time
from pathlib import Path

from ..core.errors import ErrorCode, StudioError
from ..core.text import Text

FORMAT = 2
"""In format 1, messages are finished English, and the saver's tables may be missing or older."""
RUNS_FILE = "runs.sqlite"
STORE_FILE = "store.sqlite"
BUSY_SECONDS = 30
MAX_VALUE = 256_000_000
"""Bytes in one text or object. A list or dict may hold any number of them."""

_LONG_LOG = 4_000_000
_SCHEMA = """
CREATE TABLE IF NOT EXISTS threads (
    id TEXT PRIMARY KEY, graph TEXT NOT NULL, name TEXT NOT NULL, status TEXT NOT NULL,
    created REAL NOT NULL, updated REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS events (
    thread TEXT NOT NULL, number INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (thread, number)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS blobs (
    thread TEXT NOT NULL, hash BLOB NOT NULL, data BLOB NOT NULL, UNIQUE (thread, hash)
);
CREATE TABLE IF NOT EXISTS versions (
    hash TEXT NOT NULL, graph TEXT NOT NULL, name TEXT NOT NULL, created REAL NOT NULL,
    text TEXT NOT NULL, shape BLOB NOT NULL, files BLOB NOT NULL, PRIMARY KEY (hash, graph)
);
CREATE TABLE IF NOT EXISTS checkpoints (
    thread_id TEXT NOT NULL, checkpoint_ns TEXT NOT NULL DEFAULT '', checkpoint_id TEXT NOT NULL,
    parent_checkpoint_id TEXT, type TEXT, checkpoint BLOB, metadata BLOB,
    PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id)
);
CREATE TABLE IF NOT EXISTS writes (
    thread_id TEXT NOT NULL, checkpoint_ns TEXT NOT NULL DEFAULT '', checkpoint_id TEXT NOT NULL,
    task_id TEXT NOT NULL, task_path TEXT NOT NULL DEFAULT '', idx INTEGER NOT NULL,
    channel TEXT NOT NULL, type TEXT, value BLOB,
    PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx)
);
"""

ADD_EVENT = "INSERT INTO events VALUES (?, ?, ?)"
ADD_BLOB = "INSERT OR IGNORE INTO blobs VALUES (?, ?, ?)"
COUNT_EVENTS = "SELECT coalesce(max(number) + 1, 0) FROM events WHERE thread = ?"
VERSION_TEXT = """iif(typeof(text) = 'text', text, coalesce(
    (SELECT CAST(data AS TEXT) FROM blobs WHERE thread = '' AND blobs.hash = text), ''
))"""
"""A file of tests has many graphs, so their versions share its text as a blob of no thread."""


class TooLargeError(sqlite3.DataError):
    """A value is past `MAX_VALUE`. Like a full disk, it ends the run and loses no saved step."""


def connect(file: Path, upgrade: bool = False, patience: float | None = None) -> sqlite3.Connection:
    """A file of an older format is read as it is. Whoever adds runs to it asks for `upgrade`."""
    patience = BUSY_SECONDS if patience is None else patience
    connection = sqlite3.connect(file, timeout=patience, check_same_thread=False)
    try:
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise StudioError(
                ErrorCode.STORAGE,
                "{file} has format {found}, and this release reads format {format}. "
                "Upgrade StateGraph Studio.",
                file=file,
                found=found,
                format=FORMAT,
            )
        # With the write-ahead log, a commit survives the death of the process without a sync.
        connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA wal_autocheckpoint = 4000")  # Each one waits for the disk.
        if not found:
            connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
            use_log(connection, patience)
        if not found or (upgrade and found < FORMAT):
            _make_tables(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def make_folder(folder: Path) -> None:
    if not (ignore := folder / ".gitignore").exists():
        folder.mkdir(parents=True, exist_ok=True)
        ignore.write_text("*\n")


def identity(file: Path) -> tuple[int, int] | None:
    """It changes when an open file is deleted, as by `git clean`, which SQLite does not notice."""
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _make_tables(connection: sqlite3.Connection) -> None:
    with connection:
        connection.executescript(f"BEGIN IMMEDIATE; {_SCHEMA}")
        if "task_path" not in [row[1] for row in connection.execute("PRAGMA table_info(writes)")]:
            connection.execute("ALTER TABLE writes ADD COLUMN task_path TEXT NOT NULL DEFAULT ''")
        connection.execute(f"PRAGMA user_version = {FORMAT}")


def use_log(connection: sqlite3.Connection, patience: float = BUSY_SECONDS) -> None:
    """Turn on the write-ahead log. SQLite does not wait for a lock here, so this does."""
    deadline = time.monotonic() + patience
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def empty_long_log(connection: sqlite3.Connection, file: Path) -> None:
    """SQLite leaves this to the last connection, and that is often one of a killed runner."""
    with contextlib.suppress(OSError, sqlite3.Error):
        if Path(f"{file}-wal").stat().st_size > _LONG_LOG:
            connection.executescript("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)")


def delete_thread(connection: sqlite3.Connection, thread: str) -> None:
    """Delete a thread with all its branches."""
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    for table in tables & {"checkpoints", "writes"}:
        # A branch's id is the thread's, a tilde and twelve hexadecimal digits.
        where = "thread_id > ?1 || '~' AND thread_id < ?1 || '~g'"
        where += " AND length(thread_id) = length(?1) + 13"
        connection.execute(f"DELETE FROM {table} WHERE {where}", (thread,))
    for table, column in (("events", "thread"), ("blobs", "thread"), ("threads", "id")):
        connection.execute(f"DELETE FROM {table} WHERE {column} = ?", (thread,))


def next_event(connection: sqlite3.Connection, thread: str) -> int:
    """The number of a thread's next event, which no other process can take before the commit."""
    if not connection.in_transaction:
        connection.execute("BEGIN IMMEDIATE")
    return int(connection.execute(COUNT_EVENTS, (thread,)).fetchone()[0])


def read_blob(connection: sqlite3.Connection, thread: str, digest: bytes, size: int = -1) -> bytes:
    """A stored value's bytes, or only the first `size` of them."""
    query = "SELECT rowid FROM blobs WHERE thread = ? AND hash = ?"
    row = connection.execute(query, (thread, digest)).fetchone()
    if row is None:
        raise sqlite3.DatabaseError("a stored value is missing")
    with connection.blobopen("blobs", "data", row[0], readonly=True) as blob:
        return blob.read(size)


def explain(file: Path, error: Exception) -> StudioError:
    if isinstance(error, TooLargeError):
        return StudioError(
            ErrorCode.STORAGE,
            "A value of {args} MB cannot be saved: the limit is {max_value} MB. "
            "Keep it in a file, and its path in the state.",
            args=f"{error.args[0] / 1000000.0:,.0f}",
            max_value=f"{MAX_VALUE / 1000000.0:,.0f}",
        )
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        advice = Text(
            "The disk is full or failing. Free some space and resume; saved steps are intact."
        )
    elif code == sqlite3.SQLITE_BUSY:
        advice = Text("Another program is holding it. Close that program and try again.")
    elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) or isinstance(error, OSError):
        advice = Text("Make its folder writable, or set SGSTUDIO_DATA to another folder.")
    else:
        advice = Text("It is damaged. Move it away to start afresh; the project is not affected.")
    return StudioError(
        ErrorCode.STORAGE,
        "The run database {file} cannot be used ({error}). {advice}",
        file=file,
        error=error,
        advice=advice,
    )
