"""Finds the run-time notices of a moment without reading the whole thread each time."""

from __future__ import annotations

from studio.debugger.threads.moment import Moment
from studio.debugger.threads.thread import INPUT, Thread
from studio.protocol.events import Notice, RunStarted


class NoticeIndex:
    def __init__(self) -> None:
        self._found: list[tuple[str, int, Notice]] = []
        """Each notice, with its branch and the number of the event that it follows."""
        self._read, self._branch, self._cause = 0, "", 0

    def at(self, thread: Thread, moment: Moment) -> list[Notice]:
        for index, event in enumerate(thread.events[self._read :], self._read):
            if isinstance(event, Notice):
                self._found.append((self._branch, self._cause, event))
                continue
            self._cause = index
            if isinstance(event, RunStarted):
                self._branch = event.branch
        self._read = len(thread.events)
        since = moment.branch.latest(INPUT, moment.index)
        reach = {branch.id: last for branch, last in moment.branch.lineage(moment.index)}
        return [n for branch, index, n in self._found if since <= index <= reach.get(branch, -1)]
