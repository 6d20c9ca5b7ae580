"""Carries what a thread has put in the graph's own `InMemoryStore` over into a new process.

Under plain Python the process would not have ended at a pause, and the memories would be there.
"""

from __future__ import annotations

import contextlib
import sqlite3
import uuid
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

from langgraph.store.base import BaseStore, Op, PutOp
from langgraph.store.memory import InMemoryStore

from ..core.errors import ErrorCode, StudioError
from ..protocol.events import MemoryWritten
from ..protocol.requests import Start
from .compat.patches import Patches
from .storage.saver import Saver

_written: WeakKeyDictionary[BaseStore, set[str]] = WeakKeyDictionary()
"""By store, the ids of the writes that it has had."""


async def restore(store: BaseStore | None, start: Start, saver: Saver) -> None:
    if not isinstance(store, InMemoryStore) or start.replay:  # A replay recalls what was recorded.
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

    def note(target: BaseStore, ops: list[Op]) -> None:
        puts = [[op.namespace, op.key, op.value, op.index] for op in ops if isinstance(op, PutOp)]
        if target is not store or not puts:
            return
        journal = saver.journal
        # The journal keeps an error, and ends the run with it.
        with journal.lock, contextlib.suppress(sqlite3.Error):
            if journal.is_open:
                with journal.transaction():
                    journal.add(event := MemoryWritten(uuid.uuid4().hex, saver.serde.pack(puts)))
                _written[target].add(event.id)

    def install(patches: Patches) -> None:
        if not isinstance(store, InMemoryStore) or start.replay or start.unattended:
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
