"""A checkpointer that sees the run database through one branch of a thread.

The tables are those of LangGraph's SQLite saver, which a user's environment need not have.
Each branch is a thread of the saver's tables and holds only its own rows. What it shares with
the branch that it left is read from there, so old branches are never written to.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import random
import sqlite3
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Protocol, Self, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)

from ...protocol import packing
from ...protocol.requests import Asker, Position
from ..compat import ERROR, OBSERVER, RESUME
from ..secrets import redact
from . import restoring
from .journal import Journal
from .restoring import Restored
from .serde import Serde

_AT = "WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ?"
_WRITE = "checkpoint_ns, checkpoint_id, task_id, task_path, idx, channel, type, value"
_READ_CHECKPOINT = f"SELECT parent_checkpoint_id, checkpoint, metadata FROM checkpoints {_AT}"
_READ_WRITES = f"SELECT task_id, channel, value FROM writes {_AT} ORDER BY task_path, task_id, idx"
_ADD_CHECKPOINT = "INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?)"
_ADD_WRITE = f"INSERT OR {{}} INTO writes (thread_id, {_WRITE}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
_CLEAR_WRITES = f"DELETE FROM writes {_AT}"
_DROP_WRITES = f"{_CLEAR_WRITES} AND task_id = ? AND idx >= 0"
_COPY_WRITES = (
    f"INSERT INTO writes (thread_id, {_WRITE}) SELECT ?, {_WRITE} FROM writes {_AT}"
    " AND task_id = ? AND channel != ?"
)
_RENAME_WRITES = (
    f"INSERT INTO writes (thread_id, {_WRITE}) SELECT ?, checkpoint_ns, checkpoint_id, ?, ?, idx,"
    f" channel, type, value FROM writes {_AT} AND task_id = ? AND idx >= 0"
)
_random = random.Random()
"""Drawing from the shared generator would change what a program that seeds it gets."""

Writes = Sequence[tuple[str, Any]]


class EventWriter(Protocol):
    """Adds its events to the transaction that saves what they tell of."""

    def saving_step(
        self, note: Any, checkpoint: Checkpoint, new_versions: ChannelVersions
    ) -> contextlib.AbstractContextManager[Checkpoint]: ...

    def save_writes(
        self, task_id: str, writes: Writes, write: Callable[[Writes], None]
    ) -> None: ...


class Saver(BaseCheckpointSaver[str]):
    serde: Serde
    writer: EventWriter

    def __init__(self, journal: Journal, position: Position, serde: Serde | None = None) -> None:
        # The base class would wrap the serializer, in a way that differs between releases.
        self.serde = serde or Serde(journal)
        self.journal = journal
        self.lineage = position.lineage
        self.latest = {head.namespace: head.checkpoint for head in position.heads}
        self.stateless: set[str] = set()
        """Namespaces that LangGraph itself would not save, so their state may well hold keys."""
        self.paused: set[tuple[str, str]] = set()
        """The namespaces and checkpoints at which we stopped the run, and LangGraph did not."""
        self.changed: defaultdict[str, set[str]] = defaultdict(set)
        """By namespace, the channels whose values have come back other than they were stored."""
        self.on_missing: Callable[[str, Restored], None] = lambda namespace, restored: None
        """It is called before a graph would be given a checkpoint that lacks a value."""

    def within(self, namespace: str) -> contextlib.AbstractContextManager[object]:
        return self.serde.concealing(namespace in self.stateless)

    def read(self, namespace: str, checkpoint_id: str | None = None) -> CheckpointTuple | None:
        """The latest checkpoint by default. Its config names the branch that holds it."""
        restored = self.restore(namespace, checkpoint_id)
        return restored.saved if restored else None

    def restore(
        self, namespace: str, checkpoint_id: str | None = None, round_trip: bool = False
    ) -> Restored | None:
        if not (checkpoint_id := checkpoint_id or self.latest.get(namespace)):
            return None
        for branch in self.lineage:
            address = branch, namespace, checkpoint_id
            for parent, checkpoint, metadata in self._query(_READ_CHECKPOINT, address):
                packed = CheckpointTuple(
                    _config(*address),
                    checkpoint,
                    json.loads(metadata),
                    _config(branch, namespace, parent) if parent else None,
                    list(self._query(_READ_WRITES, address)),
                )
                with self.journal.lock:
                    restored = restoring.restore(packed, self.serde, round_trip)
                if checkpoint_id == self.latest.get(namespace):
                    self.changed[namespace] |= restored.changed
                return restored
        raise sqlite3.DatabaseError("a checkpoint is missing")

    def is_paused(self, namespace: str) -> bool:
        return (namespace, self.latest.get(namespace)) in self.paused

    def write(self, saved: CheckpointTuple, kept: Collection[str]) -> None:
        """Put a checkpoint of an older branch into this one, with the writes of some tasks."""
        source, older = saved.config["configurable"], saved.parent_config
        namespace = source["checkpoint_ns"]
        parent = older["configurable"]["checkpoint_id"] if older else None
        self._insert(namespace, parent, saved.checkpoint, saved.metadata)
        address = source["thread_id"], namespace, source["checkpoint_id"]
        self._query(_CLEAR_WRITES, (self.lineage[0], *address[1:]))
        for task in {task for task, *_ in saved.pending_writes or () if task in kept}:
            self._query(_COPY_WRITES, (self.lineage[0], *address, task, ERROR))

    def copy_writes(self, saved: CheckpointTuple, task: str, new_id: str, new_path: str) -> None:
        """Give this branch the result of a task of an older one, as that of another task."""
        source = saved.config["configurable"]
        address = source["thread_id"], source["checkpoint_ns"], source["checkpoint_id"]
        self._query(_RENAME_WRITES, (self.lineage[0], new_id, new_path, *address, task))

    def forget(self, namespace: str, tasks: Collection[str]) -> None:
        """Drop the results of tasks that run again, so that a pause does not bring them back."""
        for task in tasks:
            with self.journal.transaction():
                self._query(
                    _DROP_WRITES, (self.lineage[0], namespace, self.latest[namespace], task)
                )

    def answer(self, asker: Asker, value: Any) -> None:
        """Add an answer to those from which a task's `interrupt()` calls return."""
        address = self.lineage[0], asker.namespace, self.latest[asker.namespace]
        rows = self._query(_READ_WRITES, address)
        given = (data for task, channel, data in rows if (task, channel) == (asker.task, RESUME))
        earlier = [answer for data in given for answer in self.serde.unpack(data)][: asker.kept]
        self._insert_writes(address, [(RESUME, [*earlier, value])], asker.task, "")

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        given = config["configurable"]
        namespace, wanted = given.get("checkpoint_ns", ""), given.get("checkpoint_id")
        is_latest = wanted in (None, self.latest.get(namespace))
        with self.within(namespace):
            restored = self.restore(
                namespace, wanted, not (is_latest and self.is_paused(namespace))
            )
        if restored is None:
            return None
        if restored.missing and is_latest:
            self.on_missing(namespace, restored)
        found = restored.saved
        return found._replace(
            config=self._outward(found.config),
            parent_config=found.parent_config and self._outward(found.parent_config),
        )

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        given, stored = config["configurable"], dict(metadata)
        note, namespace = stored.pop(OBSERVER, None), given.get("checkpoint_ns", "")
        with (
            self.writer.saving_step(note, checkpoint, new_versions) as packed,
            self.within(namespace),
        ):
            self._insert(namespace, given.get("checkpoint_id"), packed, stored)
        self.latest[namespace] = checkpoint["id"]
        return _config(self.journal.thread, namespace, checkpoint["id"])

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        given = config["configurable"]
        address = self.lineage[0], given.get("checkpoint_ns", ""), given["checkpoint_id"]

        def write(whole: Writes) -> None:
            with self.within(address[1]):
                self._insert_writes(address, whole, task_id, task_path)

        self.writer.save_writes(task_id, writes, write)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        bound = before["configurable"]["checkpoint_id"] if before else "~"
        wanted = (
            saved
            for saved in self._ancestry(config or _config("", "", None))
            if saved.checkpoint["id"] < bound and (filter or {}).items() <= saved.metadata.items()
        )
        return itertools.islice(wanted, limit)

    def get_next_version(self, current: str | int | None, channel: None) -> str:
        """Versions are spelt as the SQLite saver spells them, so that it can go on from a copy."""
        number = int(str(current or 0).partition(".")[0]) + 1
        return f"{number:032}.{_random.random():016}"

    def with_allowlist(self, extra_allowlist: Collection[tuple[str, ...]]) -> Self:
        return self

    # A local commit takes less time than a hop to another thread.

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self.get_tuple(config)

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return self.put(*args, **kwargs)

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        self.put_writes(config, writes, task_id, task_path)

    async def alist(self, *args: Any, **kwargs: Any) -> AsyncIterator[CheckpointTuple]:
        for saved in self.list(*args, **kwargs):
            yield saved

    def _ancestry(self, config: RunnableConfig | None) -> Iterator[CheckpointTuple]:
        while config and (saved := self.get_tuple(config)):
            yield saved
            config = saved.parent_config

    def _insert(
        self, namespace: str, parent: str | None, checkpoint: Checkpoint, about: Mapping[str, Any]
    ) -> None:
        data = self.serde.pack_checkpoint(restoring.without_untracked(checkpoint))
        metadata = json.dumps(about).encode()
        row = self.lineage[0], namespace, checkpoint["id"], parent, packing.TYPE, data, metadata
        self._query(_ADD_CHECKPOINT, row)

    def _insert_writes(
        self, address: tuple[str, ...], writes: Sequence[tuple[str, Any]], task: str, path: str
    ) -> None:
        # A task's result stands once it is saved, but its error, question or answers may change.
        special = all(channel in WRITES_IDX_MAP for channel, _ in writes)
        query = _ADD_WRITE.format("REPLACE" if special else "IGNORE")
        for place, (channel, value) in enumerate(writes):
            is_error = channel == ERROR and isinstance(value, BaseException)
            data = self.serde.pack(redact(repr(value)) if is_error else value)
            index = WRITES_IDX_MAP.get(channel, place)
            self._query(query, (*address, task, path, index, channel, packing.TYPE, data))

    def _query(self, query: str, values: Sequence[Any]) -> Sequence[Any]:
        with self.journal.lock:
            return self.journal.connection.execute(query, values).fetchall()

    def _outward(self, config: RunnableConfig) -> RunnableConfig:
        return {"configurable": {**config["configurable"], "thread_id": self.journal.thread}}


def _config(thread: str, namespace: str, checkpoint_id: str | None) -> RunnableConfig:
    address = {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}
    return cast(RunnableConfig, {"configurable": address})
