"""Long-term memory for graphs that bring no store of their own."""

from __future__ import annotations

import asyncio
import contextlib
import json
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore

from ...protocol import database
from . import store_objects, vectors
from .vectors import Index, Vectors

ItemT = TypeVar("ItemT", bound=Item)

_SCHEMA = """
CREATE TABLE IF NOT EXISTS store (
    prefix TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, created_at TIMESTAMP,
    updated_at TIMESTAMP, expires_at TIMESTAMP, ttl_minutes REAL, PRIMARY KEY (prefix, key)
)
"""
_NOW = "strftime('%Y-%m-%d %H:%M:%f', 'now')"
_EXPIRY = "strftime('%Y-%m-%d %H:%M:%f', 'now', ttl_minutes || ' minutes')"
_AT = "prefix = ? AND key = ?"
_LIVE = f"FROM store WHERE (expires_at IS NULL OR expires_at > {_NOW})"
_READ = f"SELECT prefix, key, value, created_at, updated_at, ttl_minutes {_LIVE}"
_PUT = (
    "INSERT OR REPLACE INTO store (rowid, prefix, key, value, created_at, updated_at, ttl_minutes)"
    f" VALUES ((SELECT rowid FROM store WHERE {_AT} AND ?), ?, ?, ?, {_NOW}, {_NOW}, ?)"
)
_NEWEST_FIRST = "updated_at DESC, rowid DESC"
_RENEW = f"UPDATE store SET expires_at = {_EXPIRY} WHERE {_AT}"


class FileStore(BaseStore):
    """Memories in the table of LangGraph's SQLite store, which a user's environment need not have.

    The file is opened on first use. Filters and listings are left to LangGraph's in-memory store,
    so that they mean what they mean in the installed release.
    """

    supports_ttl = True

    def __init__(self, file: Path) -> None:
        self.index: Index | None = None
        """With one, a search ranks memories by their likeness to its query."""
        self.like_in_memory = False
        """It then gives back objects, and the oldest first, where a database gives the newest."""
        self._embeds_on_put = True
        self._file = file
        self._identity: object = None
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._one(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        if self.index is None:
            return self.batch(ops)
        return await asyncio.to_thread(self.batch, ops)

    def blank(self, replaying: bool) -> BaseStore:
        """An empty store in memory, with the same index and time to live."""
        if not (self.index or self.ttl_config):
            return InMemoryStore()
        store = FileStore(Path(":memory:"))
        store._open_like(self)
        store._embeds_on_put = not replaying  # A replay's searches come from its recording.
        return store

    def _open_like(self, other: FileStore) -> sqlite3.Connection:
        """Take another store's settings, and a connection that lasts as long as this one."""
        self.index, self.ttl_config = other.index, other.ttl_config
        self.like_in_memory = other.like_in_memory
        self._connection = connection = self._connect()
        weakref.finalize(self, connection.close)
        return connection

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _one(self, op: Op) -> Result:
        """A model is never called while the file is locked."""
        if self.index and isinstance(op, SearchOp) and op.query:
            return self._rank(self.index, op, op.query)
        made: Vectors = {}
        if self.index and self._embeds_on_put and isinstance(op, PutOp) and op.value is not None:
            value = json.loads(store_objects.as_json(op.value))
            made = self.index.embed(self.index.texts(value, op.index))
        with self._transaction() as connection:
            result = _perform(connection, op, self.like_in_memory)
            if isinstance(op, PutOp):
                address = ".".join(op.namespace), op.key
                vectors.reset(connection, address, None if op.value is None else op.index)
                if self.index:
                    self.index.keep(connection, address, made)
            return result

    def _rank(self, index: Index, op: SearchOp, query: str) -> list[SearchItem]:
        """Memories that were saved without this index are embedded now, once."""
        with self._transaction() as connection:
            rows = _matching(connection, op, self.like_in_memory)
            rows = rows if self.like_in_memory else rows[::-1]
            found = [index.read(connection, row[:2], json.loads(row[2])) for row in rows]
        wanted = index.embeddings.embed_query(query)
        made = index.embed([text for _, missing in found for text in missing])
        with self._transaction() as connection:
            scored = []
            for row, (known, missing) in zip(rows, found, strict=True):
                index.keep(connection, row[:2], new := {text: made[text] for text in missing})
                scored.append((vectors.likeness(wanted, (known | new).values()), row))
            scored.sort(key=lambda pair: vectors.best_first(pair[0]))
            return [
                _item(SearchItem, connection, row, op.refresh_ttl, self.like_in_memory, score=score)
                for score, row in scored[op.offset : op.offset + op.limit]
            ]

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            deleted = database.identity(self._file) != self._identity
            if self._connection and deleted and self._file.parent.is_dir():
                self._connection.close()  # What is put in it now would be lost.
                self._connection = None
            connection = self._connection = self._connection or self._connect()
            with connection:
                yield connection

    def _connect(self) -> sqlite3.Connection:
        timeout = database.BUSY_SECONDS
        connection = sqlite3.connect(self._file, timeout=timeout, check_same_thread=False)
        database.use_log(connection)
        connection.executescript(f"{_SCHEMA}; {vectors.SCHEMA}; {store_objects.SCHEMA}")
        self._identity = database.identity(self._file)
        return connection


def _perform(connection: sqlite3.Connection, op: Op, like_in_memory: bool) -> Result:
    if isinstance(op, ListNamespacesOp):
        prefixes = connection.execute(f"SELECT DISTINCT prefix {_LIVE}")
        markers = [PutOp(tuple(prefix.split(".")), "key", {}) for (prefix,) in prefixes]
        return list(_in_memory(markers, op))
    if isinstance(op, SearchOp):
        page = _matching(connection, op, like_in_memory)[op.offset : op.offset + op.limit]
        return [_item(SearchItem, connection, row, op.refresh_ttl, like_in_memory) for row in page]
    address = ".".join(op.namespace), op.key
    if isinstance(op, GetOp):
        row = connection.execute(f"{_READ} AND {_AT}", address).fetchone()
        return _item(Item, connection, row, op.refresh_ttl, like_in_memory) if row else None
    text = store_objects.keep(connection, address, op.value)
    if op.value is None:
        connection.execute(f"DELETE FROM store WHERE {_AT}", address)
    else:
        connection.execute(_PUT, (*address, like_in_memory, *address, text, op.ttl))
        connection.execute(_RENEW, address)
    return None


def _matching(connection: sqlite3.Connection, op: SearchOp, like_in_memory: bool) -> list[Any]:
    """The rows in a namespace that pass a filter."""
    # A namespace's parts are joined by dots, and the slash is the character after the dot.
    inside = "(:at = '' OR prefix = :at OR (prefix > :at || '.' AND prefix < :at || '/'))"
    by_age = "min(rowid) OVER (PARTITION BY prefix), rowid"
    query = f"{_READ} AND {inside} ORDER BY {by_age if like_in_memory else _NEWEST_FIRST}"
    rows = connection.execute(query, {"at": ".".join(op.namespace_prefix)}).fetchall()
    if op.filter:
        values = (_value(connection, row, like_in_memory) for row in rows)
        puts = [PutOp(("rows",), str(n), value) for n, value in enumerate(values)]
        matching = _in_memory(puts, SearchOp((), op.filter, limit=len(rows)))
        rows = [rows[int(item.key)] for item in matching]
    return rows


def _value(connection: sqlite3.Connection, row: Any, objects: bool) -> Any:
    return store_objects.read(connection, row[:2], row[2]) if objects else json.loads(row[2])


def _in_memory(puts: list[PutOp], op: Op) -> Any:
    store = InMemoryStore()
    store.batch(puts)
    return store.batch([op])[0]


def _item(
    kind: type[ItemT],
    connection: sqlite3.Connection,
    row: Any,
    renew: bool,
    objects: bool,
    **more: Any,
) -> ItemT:
    prefix, key, _, created, updated, minutes = row
    if renew and minutes is not None:
        connection.execute(_RENEW, (prefix, key))
    return kind(
        namespace=tuple(prefix.split(".")),
        key=key,
        value=_value(connection, row, objects),
        created_at=datetime.fromisoformat(created).replace(tzinfo=UTC),
        updated_at=datetime.fromisoformat(updated).replace(tzinfo=UTC),
        **more,
    )
