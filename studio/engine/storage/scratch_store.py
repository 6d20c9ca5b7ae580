"""A store whose writes stay out of the one that it reads."""

from __future__ import annotations

import contextlib
import json
import sqlite3
import sys
import weakref
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text
from .held import deep_copy
from .stores import FileStore
from .vectors import best_first

T = TypeVar("T")
Address = tuple[tuple[str, ...], str]


class ScratchStore(BaseStore):
    """Reads another store and keeps its own writes in memory. Every read sees them."""

    def __init__(self, real: BaseStore, reader: BaseStore | None = None) -> None:
        """With a `reader`, the real store is read through that."""
        self.real, self._reader, self._own = real, reader or real, _blank_like(real)
        self.supports_ttl, self.ttl_config = real.supports_ttl, real.ttl_config
        self.on_put: Callable[[PutOp], None] = lambda put: None
        self._puts: list[PutOp] = []
        self._written: dict[Address, PutOp] = {}
        """The last write to each item, oldest first."""

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [
            self._result(op, [store.batch([asked])[0] for store, asked in self._questions(op)])
            for op in ops
        ]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return [
            self._result(op, [await self._aanswer(*asked) for asked in self._questions(op)])
            for op in ops
        ]

    async def _aanswer(self, store: BaseStore, op: Op) -> Result:
        # SQLite's blank store has no async half.
        return (store.batch([op]) if store is self._own else await store.abatch([op]))[0]

    def _put(self, op: PutOp) -> None:
        value: Any = None if op.value is None else dict(op.value)
        if _is_a(self.real, "BasePostgresStore"):
            value = json.loads(json.dumps(value))
        put = op._replace(value=value if self._is_like_in_memory else _copied(value))
        self._own.batch([put])  # It comes first, since it may refuse the value.
        self._puts.append(put)
        self._written.pop(op[:2], None)
        self._written[op[:2]] = put
        self.on_put(put)

    def _questions(self, op: Op) -> list[tuple[BaseStore, Op]]:
        """What to ask of which store. A search is also put to one that has only our writes."""
        if isinstance(op, PutOp):
            self._put(op)
            return []
        if isinstance(op, GetOp):
            return [(self._own if op[:2] in self._written else self._reader, op)]
        start = op.namespace_prefix if isinstance(op, SearchOp) else ()
        puts = [put for put in list(self._written.values()) if put.namespace[: len(start)] == start]
        if not puts:
            return [(self._reader, op)]
        if isinstance(op, SearchOp) and _is_a(self.real, "BasePostgresStore") and _compares(op):
            raise _inexact(Text("PostgreSQL has its own way to compare values in a filter."))
        # Each of our writes may take an item out of the real store's page.
        asked = wide = op._replace(offset=0, limit=op.offset + op.limit + len(puts))
        index = self._index(op)
        if isinstance(op, SearchOp) and self._is_like_in_memory and not index:
            asked = op._replace(offset=0, limit=sys.maxsize, filter=None)  # Their places count.
        if not index:
            return [(self._reader, asked), (self._own, wide)]
        own = InMemoryStore(index=index)
        # They go in one by one, as it fails on a batch that has the same text twice.
        filling = [(own, put) for put in puts if put.value is not None]
        return [(self._reader, asked), *filling, (own, wide)]

    def _result(self, op: Op, answers: list[Any]) -> Any:
        """It is a copy, as a program may change what it has read, and then put it or not."""
        if isinstance(op, PutOp):
            return None
        if isinstance(op, GetOp) and op[:2] in self._written and self._is_like_in_memory:
            return answers[0]  # A store in memory would hand out its own object too.
        if len(answers) == 1 or isinstance(op, GetOp):
            return _copied(answers[0])
        real, *_, own = answers
        merged = self._items(op, real, own) if isinstance(op, SearchOp) else self._names(real, own)
        return _copied(merged[op.offset : op.offset + op.limit])

    def _items(self, op: SearchOp, real: list[SearchItem], own: list[SearchItem]) -> list[Any]:
        others = {_address(item): item for item in real if _address(item) not in self._written}
        if self._index(op):
            return sorted([*others.values(), *own], key=lambda item: best_first(item.score))
        if any(item.score is not None for item in real):
            raise _inexact(Text("It is not known how this store would rank them."))
        if not self._is_like_in_memory:
            ages = {address: age for age, address in enumerate(list(self._written))}
            return [*sorted(own, key=lambda item: -ages[_address(item)]), *others.values()]
        both = InMemoryStore()
        for put in [*(PutOp(*_address(item), item.value) for item in real), *self._puts]:
            both.batch([put])
        found: Any = both.batch([op._replace(offset=0, limit=op.offset + op.limit)])[0]
        return [others.get(_address(item), item) for item in found]

    def _names(self, real: list[Any], own: list[Any]) -> list[Any]:
        if any(put.value is None for put in self._puts):
            raise _inexact(Text("A namespace may have lost its last item."))
        return sorted({*real, *own})

    @property
    def _is_like_in_memory(self) -> bool:
        """Such a store gives its own objects, oldest first. A database gives the newest first."""
        real = self.real
        return real.like_in_memory if type(real) is FileStore else isinstance(real, InMemoryStore)

    def _index(self, op: Op) -> Any:
        """How the real store ranks this search, if a store in memory can do the same."""
        if not (isinstance(op, SearchOp) and op.query):
            return None
        if isinstance(self.real, FileStore) and (index := self.real.index):
            return {"embed": index.embeddings, "fields": list(index.fields)}
        config = getattr(self.real, "index_config", None)
        if config and config.get("distance_type", "cosine") != "cosine":
            raise _inexact(Text("It is not known how this store would rank them."))
        return config


def _blank_like(real: BaseStore) -> BaseStore:
    """SQLite has its own rules for values, filters and times, and can keep them in memory."""
    if not _is_a(real, "BaseSqliteStore"):
        return InMemoryStore()
    connection = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
    blank: BaseStore = sys.modules["langgraph.store.sqlite.base"].SqliteStore(connection)
    weakref.finalize(blank, connection.close)
    return blank


def _is_a(store: BaseStore, name: str) -> bool:
    """The user's environment need not have the package of that class."""
    return any(kind.__name__ == name for kind in type(store).__mro__)


def _compares(op: SearchOp) -> bool:
    tests = (test for test in (op.filter or {}).values() if isinstance(test, dict))
    return any(test.keys() != {"$eq"} for test in tests)


def _copied(value: T) -> T:
    with contextlib.suppress(Exception):  # A store in memory may hold a client or a lock.
        return deep_copy(value)
    return value


def _address(item: Item) -> Address:
    return item.namespace, item.key


def _inexact(why: Text) -> StudioError:
    return StudioError(
        ErrorCode.UNSUPPORTED,
        "This run’s writes are kept out of the real store, and this read cannot take them into "
        "account. {why}",
        why=why,
    )
