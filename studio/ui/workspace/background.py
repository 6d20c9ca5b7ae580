"""Work that follows the document on another thread, so that typing never waits for it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer

from studio.model.project import Change
from studio.model.records import Note
from studio.ui.workspace.shell import Shell

T = TypeVar("T")
_PAUSE_MS = 200


class Refresher(QObject, Generic[T]):
    """Redoes work after edits. `prepare` returns it on a snapshot; `deliver` gets its result."""

    def __init__(
        self,
        shell: Shell,
        prepare: Callable[[], Callable[[], T]],
        deliver: Callable[[T], object],
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        super().__init__(shell)
        self._shell, self._prepare, self._deliver, self._wanted = shell, prepare, deliver, wanted
        self._stale = self._busy = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.catch_up)
        shell.workspace.changed.connect(self._edited)
        shell.close_hooks.append(self._close)

    @property
    def is_current(self) -> bool:
        return not (self._stale or self._busy)

    def request(self) -> None:
        self._stale = True
        self._pause.start()

    def catch_up(self) -> None:
        if self._stale and not self._busy and self._wanted():
            self._busy = True
            self._shell.spawn(self._work())

    def _edited(self, changes: Sequence[Change]) -> None:
        if not changes or not all(map(_is_cosmetic, changes)):
            self.request()

    async def _work(self) -> None:
        self._stale = False
        try:
            result = await asyncio.to_thread(self._prepare())
        finally:
            self._busy = False
        if not self._stale:
            self._deliver(result)
        elif not self._pause.isActive():
            self.catch_up()

    async def _close(self) -> None:
        self._wanted = lambda: False


def _is_cosmetic(change: Change) -> bool:
    return change.part == "position" or isinstance(change.old or change.new, Note)
