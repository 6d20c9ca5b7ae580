"""Carries what a thread has put in the graph's own `InMemoryStore` over into a new process.

Under plain Python the process would not have ended at a pause, and the memories would be there.
The same goes for the writes that were kept out of a database.
Of the project's store it notes what a write replaced, so that a rerun can have that back.
"""

from __future__ import annotations

import contextlib
import functools
import sqlite3
import uuid
from collections.abc import Callable, Iterable
from typing import Any, TypeGuard
from weakref import WeakKeyDictionary

from langgraph.store.base import BaseStore, GetOp, Op, PutOp
from langgraph.store.memory import InMemoryStore

from ...core.errors import ErrorCode, StudioError
from ...protocol.events import Event, MemoryReplaced, MemoryWritten
from ...protocol.requests import Start
from ..compat.patches import Patches
from ..tasks import current
from .saver import Saver
from .scratch_store import ScratchStore
from .stores import FileStore

_written: WeakKeyDictionary[BaseStore, set[str]] = WeakKeyDictionary()
"""By store, the ids of the writes that it has had."""


def _spares_database(store: BaseStore | None) -> TypeGuard[ScratchStore]:
    return isinstance(store, ScratchStore) and not isinstance(store.real, InMemoryStore | FileStore)


async def restore(store: BaseStore | None, start: Start, saver: Saver) -> None:
    is_in_memory = isinstance(store, InMemoryStore) or _spares_database(store)
    if not (store and is_in_memory) or start.replay:  # A replay recalls what was recorded.
        return
    had, missing = _written.setdefault(store, set()), saver.serde.objects.missing
    for event in (event for event in start.position.memories if event.id not in had):
        puts = [PutOp(*put) for put in saver.serde.unpack(event.puts)]
        if missing:
            raise StudioError(
                ErrorCode.REQUEST,
                "The graph’s store held a {type}, which cannot come back. Run it in a new thread.",
                type=missing[0].type,
            )
        await store.abatch(puts)
        had.add(event.id)


def noting(store: BaseStore | None, start: Start, saver: Saver) -> Patches:
    """The class is patched, since nodes may use the store by its own name."""

    def keep(make: Callable[[bytes], Event], value: Any) -> bool:
        journal = saver.journal
        # The journal keeps an error, and ends the run with it.
        with journal.lock, contextlib.suppress(sqlite3.Error):
            if journal.is_open:
                with journal.transaction():
                    journal.add(make(saver.serde.pack(value)))
                return True
        return False

    def note(target: BaseStore, ops: list[Op]) -> None:
        puts = [[op.namespace, op.key, op.value, op.index] for op in ops if isinstance(op, PutOp)]
        name = uuid.uuid4().hex if target is store and puts else ""
        if name and keep(functools.partial(MemoryWritten, name), puts):
            _written[target].add(name)

    def note_replaced(patches: Patches) -> None:
        batch = FileStore.batch

        def noted(target: FileStore, ops: Iterable[Op]) -> Any:
            for op in (ops := list(ops)):
                if target is store and isinstance(op, PutOp) and current.get():
                    old: Any = batch(target, [GetOp(op.namespace, op.key, False)])[0]
                    time = old.updated_at.timestamp() if old else 0
                    make = functools.partial(MemoryReplaced, op.namespace, op.key, updated=time)
                    keep(make, old and old.value)
            return batch(target, ops)

        patches.replace(FileStore, "batch", noted)

    def install(patches: Patches) -> None:
        if _spares_database(store) and not (start.replay or start.rerun):
            patches.replace(store, "on_put", lambda put: note(store, [put]))
        if start.replay or start.unattended:
            return
        if isinstance(store, FileStore):
            note_replaced(patches)
        if not isinstance(store, InMemoryStore):
            return
        batch, abatch = InMemoryStore.batch, InMemoryStore.abatch

        def noted(target: InMemoryStore, ops: Iterable[Op]) -> Any:
            results = batch(target, ops := list(ops))
            note(target, ops)
            return results

        async def anoted(target: InMemoryStore, ops: Iterable[Op]) -> Any:
            results = await abatch(target, ops := list(ops))
            note(target, ops)
            return results

        patches.replace(InMemoryStore, "batch", noted)
        patches.replace(InMemoryStore, "abatch", anoted)

    return Patches(install)
