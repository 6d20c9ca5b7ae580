"""What the run database notes of the threads that programs ran, and how old ones are pruned."""

from __future__ import annotations

import os
import sqlite3
import sys

from ...protocol import database

if sys.platform == "win32":
    import _winapi

SCHEMA = """
CREATE TABLE IF NOT EXISTS hosted (
    thread TEXT PRIMARY KEY, own_id TEXT NOT NULL, name TEXT NOT NULL, folder TEXT NOT NULL,
    python TEXT NOT NULL, events INTEGER NOT NULL, size INTEGER NOT NULL, kept INTEGER NOT NULL,
    process INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS hosted_by_own_id ON hosted (own_id);
CREATE TABLE IF NOT EXISTS hosted_versions (
    thread TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (thread, hash)
) WITHOUT ROWID;
CREATE TRIGGER IF NOT EXISTS hosted_go AFTER DELETE ON threads BEGIN
    DELETE FROM hosted WHERE thread = old.id;
    DELETE FROM hosted_versions WHERE thread = old.id;
END;
"""
"""`name` and `events` are as the program left them. A thread that differs has been used since.

`process` is the id of the one that is running the thread, or 0.
"""

PUT_THREAD = (
    "INSERT INTO threads VALUES (?, ?, ?, ?, ?, ?)"
    " ON CONFLICT (id) DO UPDATE SET status = excluded.status, updated = excluded.updated"
)
PUT_HOSTED = (
    "INSERT INTO hosted VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (thread) DO UPDATE"
    " SET events = excluded.events, size = size + excluded.size, kept = max(kept, excluded.kept),"
    " process = excluded.process"
)
ADD_VERSION = "INSERT OR IGNORE INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)"
USE_VERSION = "INSERT OR IGNORE INTO hosted_versions VALUES (?, ?)"
COUNT_THREADS = "SELECT count(*) FROM threads WHERE id IN (SELECT value FROM json_each(?))"
_PRUNABLE = """
    SELECT id, size, process FROM hosted JOIN threads ON id = thread
    WHERE NOT kept AND hosted.name = threads.name
    AND NOT EXISTS (SELECT 1 FROM events WHERE thread = id AND number >= hosted.events)
    ORDER BY updated DESC
"""


def is_alive(process: int) -> bool:
    if not process:
        return False
    try:
        if sys.platform == "win32":  # There, `kill` would end it.
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process)
            state = _winapi.WaitForSingleObject(handle, 0)
            _winapi.CloseHandle(handle)
            return state == _winapi.WAIT_TIMEOUT
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def prune(db: sqlite3.Connection, limit: int) -> None:
    """Delete the oldest threads that only programs have touched, down to `limit` bytes."""
    if db.execute("SELECT total(size) FROM hosted WHERE NOT kept").fetchone()[0] <= limit:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        total, versions = 0, set()
        for place, (thread, size, process) in enumerate(db.execute(_PRUNABLE).fetchall()):
            total += size
            if total > limit and place and not is_alive(process):
                used = db.execute("SELECT hash FROM hosted_versions WHERE thread = ?", (thread,))
                versions.update(used.fetchall())
                database.delete_thread(db, thread)
        versions.difference_update(db.execute("SELECT DISTINCT hash FROM hosted_versions"))
        db.executemany("DELETE FROM versions WHERE hash = ? AND name = ''", versions)
        db.execute(
            "DELETE FROM blobs WHERE thread = '' AND hash NOT IN (SELECT text FROM versions)"
        )
    db.executescript("PRAGMA incremental_vacuum")
