"""Carries open threads from a run database that was deleted into the one that follows it."""

from __future__ import annotations

import sqlite3

from studio.debugger.threads.thread import Thread


def carry(thread: Thread, old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """A thread that `new` has already, because another program carried it, is left as it is."""
    if new.execute("SELECT 1 FROM threads WHERE id = ?", (thread.id,)).fetchone():
        return
    wanted = [("threads", "id", thread.id)]
    wanted += [(table, "thread", thread.id) for table in ("events", "blobs")]
    for branch in thread.branches:
        wanted += [(table, "thread_id", branch.id) for table in ("checkpoints", "writes")]
    versions = {step.run.version for step in thread.steps.values()}
    wanted += [("versions", "hash", version) for version in versions]
    wanted.append(("blobs", "thread", ""))  # These are the texts that versions share.
    tables = {name for (name,) in old.execute("SELECT name FROM sqlite_master")}
    for table, column, key in wanted:
        if table in tables:
            rows = old.execute(f"SELECT * FROM {table} WHERE {column} = ?", (key,))
            names = [described[0] for described in rows.description]
            columns = ", ".join('"{}"'.format(name.replace('"', '""')) for name in names)
            marks = ", ".join("?" * len(names))
            new.executemany(f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({marks})", rows)
