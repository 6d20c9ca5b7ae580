"""Copies a thread out of a LangGraph database, so that local code can step and fork it."""

from __future__ import annotations

import contextlib
import json
import sqlite3
from pathlib import Path
from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...engine.storage.serde import Packed
from ...protocol import database, packing, wire
from ...protocol.remote import CopyThread
from ..host import Host
from .conversion import ThreadEvents
from .database_threads import events_of
from .databases import CheckpointRow, Tables, reading
from .packer import Packer

_METADATA = ("source", "step", "parents", "counters_since_delta_snapshot")
"""The rest is the run's config, in which LangGraph also keeps API keys."""


def copy_thread(request: CopyThread, host: Host) -> None:
    packer = Packer(request.classes)

    def read(tables: Tables) -> tuple[list[CheckpointRow], ThreadEvents]:
        if not (rows := tables.rows(request.thread, packer)):
            raise StudioError(
                ErrorCode.REQUEST,
                "There is no thread “{thread}” in {place}.",
                thread=request.thread,
                place=request.address.place,
            )
        return rows, events_of(rows, packer, request.copy)

    rows, converted = reading(request.address, read)
    file = Path(request.runs_file)
    try:
        with contextlib.closing(database.connect(file, upgrade=True)) as db, db:
            _store(db, request.copy, rows, converted, packer)
    except sqlite3.Error as error:
        raise database.explain(file, error) from None


def _store(
    db: sqlite3.Connection,
    thread: str,
    rows: list[CheckpointRow],
    converted: ThreadEvents,
    packer: Packer,
) -> None:
    columns = [column[1] for column in db.execute("PRAGMA table_info(writes)")]
    add_write = f"INSERT INTO writes VALUES ({', '.join(f':{name}' for name in columns)})"
    for row in rows:
        if not (branch := converted.branch_of.get(row.id)):
            continue
        values = {key: Packed(value) for key, value in row.checkpoint["channel_values"].items()}
        checkpoint = packer.pack({**row.checkpoint, "channel_values": values})
        metadata = json.dumps({key: row.metadata[key] for key in _METADATA if key in row.metadata})
        db.execute(
            "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?)",
            (branch, row.namespace, row.id, row.parent or None, packing.TYPE, checkpoint, metadata),
        )
        for write in row.writes:
            given: dict[str, Any] = {"thread_id": branch, "checkpoint_ns": row.namespace}
            given |= {"checkpoint_id": row.id, "task_id": write.task, "task_path": write.path}
            given |= {"idx": write.index, "channel": write.channel, "type": packing.TYPE}
            db.execute(add_write, {**given, "value": write.value})
    blobs = ((thread, *blob) for blob in packer.blobs.items())
    db.executemany(database.ADD_BLOB, blobs)
    events = ((thread, number, wire.encode(event)) for number, event in enumerate(converted.events))
    db.executemany(database.ADD_EVENT, events)
