"""Stores which functions a pause has caught in the middle, in case the process is killed there."""

from __future__ import annotations

import contextlib
import sqlite3

from ...protocol.events import PausedInside
from ..storage.journal import Journal
from ..tasks import Task


def note_held(journal: Journal, held: Task) -> None:
    line = (held, *held.ancestors())
    begun = [task.id for task in line if task.started is not None and not task.is_graph]
    # The journal keeps an error, and ends the run with it.
    with journal.lock, contextlib.suppress(sqlite3.Error):
        if begun and journal.is_open:
            with journal.transaction():
                journal.add(PausedInside(begun))
