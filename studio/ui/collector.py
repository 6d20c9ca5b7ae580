"""Garbage collection on the window's thread only.

Python collects on whichever thread happens to allocate, and a Qt object that is destroyed on a
background thread crashes the program.
"""

from __future__ import annotations

import gc
import sys
import time

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_EVERY_MS = 500
_IDLE_SECONDS = 0.02
_OLDEST = 2
_THRESHOLDS = gc.get_threshold()


class Collector(QTimer):
    def __init__(self, owner: QObject) -> None:
        super().__init__(owner, interval=_EVERY_MS)
        gc.set_threshold(0)  # `gc.disable` would not last: jedi's parser enables collection again
        self._blocks, self._worked = 0, 0.0
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        counts = zip(gc.get_count(), _THRESHOLDS, strict=True)
        due = [generation for generation, (count, limit) in enumerate(counts) if count > limit]
        before, self._worked = self._worked, time.thread_time()
        # A full collection can take many frames. It waits for an idle window and, as in Python's
        # own rule, for a heap that has grown by a quarter.
        busy = self._worked - before > _IDLE_SECONDS
        if _OLDEST in due and (busy or sys.getallocatedblocks() < self._blocks * 1.25):
            due.pop()
        if due and QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:  # not in mid-drag
            gc.collect(due[-1])
            if due[-1] == _OLDEST:
                self._blocks = sys.getallocatedblocks()
