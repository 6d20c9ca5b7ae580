"""Garbage collection on the window's thread only.

Python collects on whichever thread happens to allocate, and a Qt object that is destroyed on a
background thread crashes the program.
"""

from __future__ import annotations

import gc

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_EVERY_MS = 500
_THRESHOLDS = gc.get_threshold()


def collect_here(owner: QObject) -> None:
    gc.set_threshold(0)  # `gc.disable` would not last: jedi's parser enables collection again
    timer = QTimer(owner, interval=_EVERY_MS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    counts = zip(gc.get_count(), _THRESHOLDS, strict=True)
    due = [generation for generation, (count, limit) in enumerate(counts) if count > limit]
    if due and QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:  # not in mid-drag
        gc.collect(due[-1])
