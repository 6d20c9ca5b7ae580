"""Long-term memory for graphs that bring no store of their own."""

from __future__ import annotations

import functools
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from langgraph.store.base import BaseStore, GetOp, Op, PutOp, Result
from langgraph.store.memory import InMemoryStore

from ...protocol import database


class FileStore(BaseStore):
    """LangGraph's SQLite store, opened on first use and usable from async nodes."""

    def __init__(self, file: Path) -> None:
        self._file = file

    @functools.cached_property
    def _store(self) -> BaseStore:
        from langgraph.store.sqlite import SqliteStore

        connection = sqlite3.connect(
            self._file, database.BUSY_SECONDS, check_same_thread=False, isolation_level=None
        )
        database.use_log(connection)
        store = SqliteStore(connection)
        store.setup()
        return store

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self._store.batch(ops)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return self.batch(ops)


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
