"""What a run needs to know of the stored thread that it goes on with."""

from __future__ import annotations

import os
import random
import sqlite3
import sys
from dataclasses import dataclass, field
from time import time_ns
from typing import Any, NamedTuple

from ...protocol import database, wire
from ...protocol.events import Event, RunEnded, RunStarted, StepSaved, TaskEnded
from ...protocol.privacy.secret_places import PlaceFinder, stored_secrets
from ..secrets import known
from . import tables

_random = random.Random()
"""To ask the system for each id would hand the interpreter to another thread."""
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_random.seed)


class StoredStep(NamedTuple):
    saved: StepSaved
    branch: str
    index: int  # type: ignore[assignment]


def new_id() -> str:
    """A program may have replaced `uuid4` or seeded `random`, and counts on what they give."""
    return _random.randbytes(6).hex()


def _thread_id() -> str:
    """It begins with the time, so that new rows lie together and a commit writes few pages."""
    return f"{time_ns() // 1_000_000:x}{new_id()[:7]}"


@dataclass(eq=False)
class RecordedThread:
    own_id: str
    """The `thread_id` that the program gave it."""
    name: str
    graph: str
    id: str = field(default_factory=_thread_id)
    events: int = 0
    is_open: bool = False
    """Its last run has not ended."""
    is_stored: bool = False
    is_kept: bool = False
    """Someone has added to it who is not a program, so it is never pruned."""
    user: Any = None
    """The run that is adding to it now."""
    checkpointer: Any = None
    """A weak reference to the checkpointer that its last run had."""
    fault: Exception | None = None
    """Some of its events could not be stored, so no more can be."""
    steps: dict[str, StoredStep] = field(default_factory=dict)
    by_checkpoint: dict[tuple[str, str], StoredStep] = field(default_factory=dict)
    """The newest step that a program made of each namespace and checkpoint."""
    heads: dict[tuple[str, str], StoredStep] = field(default_factory=dict)
    """The newest step of each branch and namespace."""
    ends: dict[str, int] = field(default_factory=dict)
    """The number of each branch's last event."""
    questions: list[str] = field(default_factory=list)
    """Those that its last run put."""
    last_step: StoredStep | None = None
    """The newest step of the top graph that a program made."""
    _branch: str = ""

    def __post_init__(self) -> None:
        self.places = PlaceFinder(known, self.id)

    def apply(self, event: Event) -> None:
        if isinstance(event, RunStarted):
            self._branch, self.is_open = event.branch, True
            self.questions = []
        elif isinstance(event, TaskEnded):
            self.questions += [question.id for question in event.questions]
        elif isinstance(event, RunEnded):
            self.is_open = False
        elif isinstance(event, StepSaved):
            step = StoredStep(event, self._branch, self.events)
            self.steps[event.id] = self.heads[self._branch, event.namespace] = step
            # A user's fork keeps the id of a checkpoint, and the program knows nothing of it.
            if event.id == event.checkpoint or event.id.startswith(f"{event.checkpoint}~"):
                self.by_checkpoint[event.namespace, event.checkpoint] = step
                self.last_step = self.last_step if event.namespace else step
        self.ends[self._branch] = self.events
        self.events += 1

    def state(self, step: StoredStep | None) -> dict[str, bytes]:
        found: dict[str, bytes | None] = {}
        while step:
            found = {**step.saved.changes, **found}
            step = self.steps.get(step.saved.parent)
        return {key: value for key, value in found.items() if value is not None}

    def catch_up(self, db: sqlite3.Connection) -> bool:
        """Read what others have added. Returns whether the thread is still there, and is free."""
        (count,) = db.execute(database.COUNT_EVENTS, (self.id,)).fetchone()
        if count <= self.events:
            return 0 < count == self.events and not self._is_taken(db)
        query = "SELECT data FROM events WHERE thread = ? AND number >= ? ORDER BY number"
        for (data,) in db.execute(query, (self.id, self.events)).fetchall():
            self.apply(wire.decode(data))
        for name, secret in stored_secrets(db, self.id):
            known.recall(name, secret)
        self.is_stored = True
        return not self._is_taken(db)

    def _is_taken(self, db: sqlite3.Connection) -> bool:
        """A run that has no end is another process's, unless that process was killed."""
        query = "SELECT events, process FROM hosted WHERE thread = ?"
        events, process = db.execute(query, (self.id,)).fetchone() or (0, 0)
        self.is_kept |= events != self.events
        return self.is_open and (events != self.events or tables.is_alive(process))


def stored_thread(
    db: sqlite3.Connection, own_id: str, checkpoints: list[str]
) -> tuple[RecordedThread | None, bool]:
    """The thread of this `thread_id` that has one of two checkpoints, or else the newest.

    It also says whether that thread has one. Its events are not read yet.
    """
    query = """
        SELECT hosted.name, graph, id, EXISTS (
            SELECT 1 FROM checkpoints WHERE thread_id > id || '~' AND thread_id < id || '~g'
            AND checkpoint_ns = '' AND checkpoint_id IN (?, ?)
        ) AS has FROM hosted JOIN threads ON id = thread WHERE own_id = ?
        ORDER BY has DESC, updated DESC LIMIT 1
    """
    row = db.execute(query, (*checkpoints, own_id)).fetchone()
    return (RecordedThread(own_id, *row[:3]), bool(row[3])) if row else (None, False)
