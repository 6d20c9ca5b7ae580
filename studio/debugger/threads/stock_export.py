"""Writes a thread as a database that LangGraph's own `SqliteSaver` reads."""

from __future__ import annotations

import contextlib
import functools
import sqlite3
import uuid
from collections.abc import Iterator
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.threads.hiding import PackedHider
from studio.debugger.threads.history import History
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.protocol import database, packing

_BODY = {"checkpoints": "checkpoint", "writes": "value"}


def export_thread(history: History, thread: Thread, file: Path) -> list[str]:
    """Returns the thread ids in the file: the thread's own for its newest branch, then the rest."""
    file = file.resolve()
    draft = file.with_name(f".{file.name}.{uuid.uuid4().hex[:8]}.tmp")
    *older, newest = sorted(thread.branches, key=lambda branch: not branch.experiment)
    names = [f"{thread.id}-branch-{branch.number}" for branch in older] + [thread.id]
    try:
        with history.database() as source, _new_database(draft, file) as out:
            for table in _BODY:
                out.execute(_create(source, table))
            for branch, name in zip((*older, newest), names, strict=True):
                _copy_branch(source, out, thread, branch, name)
        for ending in ("-wal", "-shm", "-journal"):  # SQLite would apply them to the new file.
            file.with_name(file.name + ending).unlink(missing_ok=True)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    return names[::-1]


@contextlib.contextmanager
def _new_database(draft: Path, file: Path) -> Iterator[sqlite3.Connection]:
    """Its failures are explained here, or the run database would be blamed for them."""
    try:
        with contextlib.closing(sqlite3.connect(draft)) as out, out:
            out.execute("PRAGMA journal_mode = MEMORY")  # A failure would leave a file behind.
            yield out
    except sqlite3.OperationalError as error:
        of_writing = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_CANTOPEN)
        if error.sqlite_errorcode not in of_writing:
            raise
        raise StudioError(
            ErrorCode.EXPORT, "{file} cannot be written: {cause}.", file=file, cause=error
        ) from None


def _create(source: sqlite3.Connection, table: str) -> str:
    columns = source.execute(f"PRAGMA table_info({table})").fetchall()
    parts = [f"{_quoted(column[1])} {_quoted(column[2])}" for column in columns]
    key = [_quoted(c[1]) for c in sorted(columns, key=lambda column: column[5]) if c[5]]
    return f"CREATE TABLE {table} ({', '.join(parts)}, PRIMARY KEY ({', '.join(key)}))"


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _copy_branch(
    source: sqlite3.Connection, out: sqlite3.Connection, thread: Thread, branch: Branch, name: str
) -> None:
    fetch = functools.lru_cache(4096)(functools.partial(database.read_blob, source, thread.id))
    secrets = thread.secrets()
    hider = PackedHider(secrets, [])
    lineage = [part.id for part, _ in branch.lineage()]
    where = "WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ?"
    for address in dict.fromkeys((s.saved.namespace, s.saved.checkpoint) for s in branch.path_to()):
        holder = next(
            part
            for part in lineage
            if source.execute(f"SELECT 1 FROM checkpoints {where}", (part, *address)).fetchone()
        )
        for table, body in _BODY.items():
            rows = source.execute(f"SELECT * FROM {table} {where}", (holder, *address))
            columns = [column[0] for column in rows.description]
            for values in rows:
                row = dict(zip(columns, values, strict=True))
                hider.learn([stock := packing.as_stock(row[body], fetch)])
                if isinstance(row.get("metadata"), bytes):
                    row["metadata"] = secrets.hide_data(row["metadata"])
                row |= {
                    "thread_id": name,
                    "type": "msgpack",
                    body: hider.value(stock),
                }
                marks = ", ".join("?" * len(row))
                out.execute(f"INSERT INTO {table} VALUES ({marks})", list(row.values()))
