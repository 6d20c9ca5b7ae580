"""Lets several runs add to one thread at once."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

from ...protocol import database
from ...protocol.calls import CallEnded, CallStarted
from ...protocol.events import Event
from .journal import Journal


class RerunJournal(Journal):
    """A thread's events are one run after another, so these are stored together, at the end.

    The editor hears only of the calls, which count against its budget.
    """

    def __init__(
        self, connection: sqlite3.Connection, send: Callable[[Event], None], thread: str
    ) -> None:
        super().__init__(connection, None, thread, 0)
        self._tell = send
        self._held: list[bytes] = []
        self._is_over = False

    def add(self, event: Event) -> None:
        super().add(event)
        if isinstance(event, CallStarted | CallEnded):
            self._tell(event)

    def close(self) -> None:
        with self.lock:
            self._is_over = True
            super().close()

    def _commit(self) -> None:
        self._held += [data for *_, data in self._events]
        self._events.clear()
        if self._is_over:
            first = database.next_event(self.connection, self.thread)
            self._events += [(self.thread, n, data) for n, data in enumerate(self._held, first)]
        super()._commit()
