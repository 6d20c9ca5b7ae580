"""LangGraph's SQLite saver, seen through one branch of a thread.

Each branch is a thread of the saver's tables and holds only its own rows. What it shares with
the branch that it left is read from there, so old branches are never written to.
"""

from __future__ import annotations

import contextlib
import itertools
import sqlite3
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from typing import Any, Protocol, Self, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.sqlite import SqliteSaver

from ...protocol.requests import Asker, Position
from ..compat import ERROR, OBSERVER, RESUME
from .journal import Journal
from .serde import Serde


class EventWriter(Protocol):
    """Adds its events to the transaction that saves what they tell of."""

    def saving_step(
        self, note: Any, checkpoint: Checkpoint, new_versions: ChannelVersions
    ) -> contextlib.AbstractContextManager[Checkpoint]: ...

    def save_writes(self, task_id: str, write: Callable[[], None]) -> None: ...


class Saver(SqliteSaver):
    serde: Serde
    recorder: EventWriter
    _has_tables = False

    def __init__(self, journal: Journal, position: Position) -> None:
        super().__init__(journal.connection, serde=Serde(journal))
        self.journal = journal
        self.lineage = position.lineage
        self.latest = {head.namespace: head.checkpoint for head in position.heads}
        self.stateless: set[str] = set()
        """Namespaces that LangGraph itself would not save, so their state may well hold keys."""
        with journal.lock:
            self.is_setup = Saver._has_tables
            self.setup()
            Saver._has_tables = True

    @contextlib.contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        with self.journal.lock, contextlib.closing(self.conn.cursor()) as cursor:
            yield cursor

    def within(self, namespace: str) -> contextlib.AbstractContextManager[None]:
        return self.serde.concealing(namespace in self.stateless)

    def read(self, namespace: str, checkpoint_id: str | None = None) -> CheckpointTuple | None:
        if not (checkpoint_id := checkpoint_id or self.latest.get(namespace)):
            return None
        for branch in self.lineage:
            if found := super().get_tuple(_address(branch, namespace, checkpoint_id)):
                return found
        raise sqlite3.DatabaseError("a checkpoint is missing")

    def write(self, saved: CheckpointTuple, kept: Collection[str]) -> None:
        """Put a checkpoint of an older branch into this one, with the writes of some tasks."""
        source = saved.config["configurable"]
        namespace, checkpoint_id = source["checkpoint_ns"], source["checkpoint_id"]
        parent = (
            saved.parent_config["configurable"]["checkpoint_id"] if saved.parent_config else None
        )
        address = _address(self.lineage[0], namespace, parent)
        super().put(address, saved.checkpoint, saved.metadata, {})
        with self.cursor() as cursor:
            cursor.execute(
                "SELECT * FROM writes WHERE thread_id = ? AND checkpoint_ns = ?"
                " AND checkpoint_id = ? AND channel != ?",
                (source["thread_id"], namespace, checkpoint_id, ERROR),
            )
            rows = [(self.lineage[0], *row[1:]) for row in cursor.fetchall() if row[3] in kept]
            if rows:
                marks = ", ".join("?" * len(rows[0]))
                cursor.executemany(f"INSERT INTO writes VALUES ({marks})", rows)

    def answer(self, asker: Asker, value: Any) -> None:
        """Add an answer to those from which a task's `interrupt()` calls return."""
        address = self.lineage[0], asker.namespace, self.latest[asker.namespace]
        with self.cursor() as cursor:
            row = cursor.execute(
                "SELECT value FROM writes WHERE thread_id = ? AND checkpoint_ns = ?"
                " AND checkpoint_id = ? AND task_id = ? AND channel = ?",
                (*address, asker.task, RESUME),
            ).fetchone()
        earlier = self.serde.unpack(row[0])[: asker.kept] if row else []
        super().put_writes(_address(*address), [(RESUME, [*earlier, value])], asker.task)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        given = config["configurable"]
        with self.within(namespace := given.get("checkpoint_ns", "")):
            found = self.read(namespace, given.get("checkpoint_id"))
        if found is None:
            return None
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
        clean: Any = dict(metadata)
        address = self._inward(config)
        note, namespace = clean.pop(OBSERVER, None), address["configurable"]["checkpoint_ns"]
        with (
            self.recorder.saving_step(note, checkpoint, new_versions) as packed,
            self.within(namespace),
        ):
            saved = super().put(address, packed, clean, new_versions)
        self.latest[namespace] = checkpoint["id"]
        return self._outward(saved)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        address, stock = self._inward(config), super().put_writes

        def write() -> None:
            with self.within(address["configurable"]["checkpoint_ns"]):
                stock(address, writes, task_id, task_path)

        self.recorder.save_writes(task_id, write)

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
            for saved in self._ancestry(config or _address("", "", None))
            if saved.checkpoint["id"] < bound and (filter or {}).items() <= saved.metadata.items()
        )
        return itertools.islice(wanted, limit)

    def get_delta_channel_history(self, *, config: RunnableConfig, channels: Sequence[str]) -> Any:
        # The SQLite saver's own query would not look into older branches.
        return BaseCheckpointSaver.get_delta_channel_history(self, config=config, channels=channels)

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

    def _inward(self, config: RunnableConfig) -> RunnableConfig:
        # Only the address goes on: the stock saver would store every config value as metadata.
        given = config["configurable"]
        return _address(self.lineage[0], given.get("checkpoint_ns", ""), given.get("checkpoint_id"))

    def _outward(self, config: RunnableConfig) -> RunnableConfig:
        return {"configurable": {**config["configurable"], "thread_id": self.journal.thread}}


def _address(thread: str, namespace: str, checkpoint_id: str | None) -> RunnableConfig:
    address = {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}
    return cast(RunnableConfig, {"configurable": address})
