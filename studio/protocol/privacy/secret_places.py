"""Where in the stored threads a secret lies, so that any process can hide what one runner met.

State is stored as it is, since a run must resume with it. When it holds a secret, the runner notes
the secret's name and one place. Neither the value nor a hash of it is stored for this purpose.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence

from ...core.secrets import Secrets

_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS secret_places"
    " (thread, name, place, start, size, PRIMARY KEY (thread, place, start, size))",
    "CREATE TRIGGER IF NOT EXISTS secret_places_go AFTER DELETE ON threads"
    " BEGIN DELETE FROM secret_places WHERE thread = old.id; END",
)
_TABLES = {"blobs": "hash", "events": "number"}


class PlaceFinder:
    """Follows what one run stores. It reads the thread's older data once for each secret."""

    def __init__(self, secrets: Secrets, thread: str) -> None:
        self._secrets, self._thread = secrets, thread
        self._seen: list[tuple[str, str]] = []
        self._missing: dict[bytes, str] = {}

    def note(self, db: sqlite3.Connection, written: Sequence[tuple[bytes | int, bytes]]) -> None:
        """Call it in the transaction that wrote these blobs and events."""
        if (forms := self._secrets.forms()) is not self._seen:
            seen = set(self._seen)
            new = {f.encode(errors="replace"): name for f, name in forms if (f, name) not in seen}
            self._seen = forms
            self._missing.update(new)
            for place, data in self._stored(db) if new else ():
                self._search(db, list(new), place, data)
        if self._missing:
            whole = b"".join(data for _, data in written)
            if held := [form for form in self._missing if form in whole]:
                for place, data in written:
                    self._search(db, held, place, data)

    def _stored(self, db: sqlite3.Connection) -> Iterator[tuple[bytes | int, bytes]]:
        for table, key in _TABLES.items():
            yield from db.execute(
                f"SELECT {key}, data FROM {table} WHERE thread = ?", (self._thread,)
            )

    def _search(
        self, db: sqlite3.Connection, forms: list[bytes], place: bytes | int, data: bytes
    ) -> None:
        for form in forms:
            if (start := data.find(form)) >= 0 and (name := self._missing.pop(form, None)):
                for statement in _SCHEMA:
                    db.execute(statement)
                row = (self._thread, name, place, start + 1, len(form))
                db.execute("INSERT OR IGNORE INTO secret_places VALUES (?, ?, ?, ?, ?)", row)


def stored_secrets(db: sqlite3.Connection, thread: str | None = None) -> Iterator[tuple[str, str]]:
    """The name and value of each secret that this stored thread, or any, is known to hold."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'secret_places'").fetchone():
        return
    for table, key in _TABLES.items():
        query = f"""
            SELECT DISTINCT name, substr(data, start, size) FROM secret_places AS p
            CROSS JOIN {table} AS t ON t.thread = p.thread AND t.{key} = p.place
        """
        rows = db.execute(f"{query} WHERE p.thread = ?", (thread,)) if thread else db.execute(query)
        for name, value in rows.fetchall():
            yield name, value.decode(errors="replace")
