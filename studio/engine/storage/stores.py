"""Long-term memory for graphs that bring no store of their own."""

from __future__ import annotations

import json
import sqlite3
import threading
from collections.abc import Iterable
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
from pydantic_core import to_json

from ...protocol import database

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
_PUT = f"INSERT OR REPLACE INTO store VALUES (?, ?, ?, {_NOW}, {_NOW}, NULL, ?)"
_RENEW = f"UPDATE store SET expires_at = {_EXPIRY} WHERE {_AT}"


class FileStore(BaseStore):
    """Memories in the table of LangGraph's SQLite store, which a user's environment need not have.

    The file is opened on first use. Filters and listings are left to LangGraph's in-memory store,
    so that they mean what they mean in the installed release.
    """

    supports_ttl = True

    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with self._lock:
            connection = self._connection = self._connection or self._connect()
            with connection:
                return [_perform(connection, op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return self.batch(ops)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _connect(self) -> sqlite3.Connection:
        timeout = database.BUSY_SECONDS
        connection = sqlite3.connect(self._file, timeout=timeout, check_same_thread=False)
        database.use_log(connection)
        connection.execute(_SCHEMA)
        return connection


def _perform(connection: sqlite3.Connection, op: Op) -> Result:
    if isinstance(op, ListNamespacesOp):
        prefixes = connection.execute(f"SELECT DISTINCT prefix {_LIVE}")
        markers = [PutOp(tuple(prefix.split(".")), "key", {}) for (prefix,) in prefixes]
        return list(_in_memory(markers, op))
    if isinstance(op, SearchOp):
        return _search(connection, op)
    address = ".".join(op.namespace), op.key
    if isinstance(op, GetOp):
        row = connection.execute(f"{_READ} AND {_AT}", address).fetchone()
        return _item(Item, connection, row, op.refresh_ttl) if row else None
    if op.value is None:
        connection.execute(f"DELETE FROM store WHERE {_AT}", address)
    else:
        connection.execute(_PUT, (*address, to_json(op.value), op.ttl))
        connection.execute(_RENEW, address)
    return None


def _search(connection: sqlite3.Connection, op: SearchOp) -> list[SearchItem]:
    """The newest come first. With no index a query is ignored, as it is in LangGraph's stores."""
    # A namespace's parts are joined by dots, and the slash is the character after the dot.
    inside = "(:at = '' OR prefix = :at OR (prefix > :at || '.' AND prefix < :at || '/'))"
    query = f"{_READ} AND {inside} ORDER BY updated_at DESC, rowid DESC"
    rows = connection.execute(query, {"at": ".".join(op.namespace_prefix)}).fetchall()
    if op.filter:
        puts = [PutOp(("rows",), str(n), json.loads(row[2])) for n, row in enumerate(rows)]
        matching = _in_memory(puts, SearchOp((), op.filter, limit=len(rows)))
        rows = [rows[int(item.key)] for item in matching]
    page = rows[op.offset : op.offset + op.limit]
    return [_item(SearchItem, connection, row, op.refresh_ttl) for row in page]


def _in_memory(puts: list[PutOp], op: Op) -> Any:
    store = InMemoryStore()
    store.batch(puts)
    return store.batch([op])[0]


def _item(kind: type[ItemT], connection: sqlite3.Connection, row: Any, renew: bool) -> ItemT:
    prefix, key, value, created, updated, minutes = row
    if renew and minutes is not None:
        connection.execute(_RENEW, (prefix, key))
    return kind(
        namespace=tuple(prefix.split(".")),
        key=key,
        value=json.loads(value),
        created_at=datetime.fromisoformat(created).replace(tzinfo=UTC),
        updated_at=datetime.fromisoformat(updated).replace(tzinfo=UTC),
    )


class ScratchStore(BaseStore):
    """Reads another store and keeps its own writes in memory."""

    def __init__(self, real: BaseStore) -> None:
        self._real, self._own = real, InMemoryStore()
        self.supports_ttl = real.supports_ttl
        self._written: set[tuple[tuple[str, ...], str]] = set()

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._store_for(op).batch([op])[0] for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return [(await self._store_for(op).abatch([op]))[0] for op in ops]

    def _store_for(self, op: Op) -> BaseStore:
        if isinstance(op, PutOp):
            self._written.add((op.namespace, op.key))
        own = isinstance(op, PutOp | GetOp) and (op.namespace, op.key) in self._written
        return self._own if own else self._real
