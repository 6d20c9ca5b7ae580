"""Garbage collection on the window's thread only.

Python collects on whichever thread happens to allocate, and a Qt object that is destroyed on a
background thread crashes the program.
"""

from __future__ import annotations

import gc
import sys
import time
from collections import deque

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_EVERY_MS = 250
_IDLE_SECONDS = 0.02
_NEW_OBJECTS = 700


class Collector(QTimer):
    """Collects garbage on its own thread, at moments when the user will not notice."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner, interval=_EVERY_MS)
        gc.set_threshold(0)  # `gc.disable` would not last, since jedi's parser undoes it.
        self._blocks = 0
        self._cpu_times = deque([0.0], maxlen=4)
        """This thread's processor time at the latest ticks."""
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        self._cpu_times.append(time.thread_time())
        if (
            QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        ):  # It would make a drag stutter.
            return
        new, _, since_full = gc.get_count()
        # A full collection can take many frames. It waits for an idle window and, as in Python's
        # own rule, for a heap that has grown by a quarter.
        idle = self._cpu_times[-1] - self._cpu_times[0] < _IDLE_SECONDS
        if idle and since_full > 10 and sys.getallocatedblocks() > self._blocks * 1.25:
            gc.collect()
            self._blocks = sys.getallocatedblocks()
        elif new > _NEW_OBJECTS:
            gc.collect(1)  # Both young generations go, so that neither piles up.
