"""Times what is done in the window, and the longest that its thread was kept from its events."""

import asyncio
import contextlib
import time
from collections import defaultdict
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

_AFTERMATH = 0.3
"""Seconds that are watched after a result, in which what it put off is done."""


class Sample(NamedTuple):
    ms: float
    stall_ms: float
    """By the thread's processor time, which other programs do not change."""
    waited_ms: float
    """By the clock, so with the waits for other threads."""


class Stopwatch:
    def __init__(self, ui):
        self.samples = defaultdict(dict)
        """By feature and shape, then by size."""
        self._ui, self._last, self._longest = ui, (0, 0), (0, 0)
        self._pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(self.beat)

    def beat(self):
        now = time.thread_time(), time.perf_counter()
        gaps = (new - old for new, old in zip(now, self._last, strict=True))
        self._last, self._longest = now, tuple(map(max, gaps, self._longest))

    @contextlib.contextmanager
    def timing(self, feature, shape, size, aftermath=_AFTERMATH):
        self.beat()
        self._longest, began = (0, 0), time.perf_counter()
        self._pulse.start()
        yield
        QApplication.processEvents()  # paints the result
        seconds = time.perf_counter() - began
        self._ui.run(asyncio.sleep(aftermath))
        self._pulse.stop()
        figures = (value * 1000 for value in (seconds, *self._longest))
        self.samples[feature, shape][size] = Sample(*figures)

    def table(self, in_full):
        """In Markdown. Unless `in_full`, a feature is shown on the shape that stalls it most."""

        def longest(row, field="stall_ms"):
            return max(getattr(sample, field) for sample in self.samples[row].values())

        features = defaultdict(list)
        for row in self.samples:
            features[row[0]].append(row)
        yield "| Feature | Input | Usual, ms | Large, ms | Longest stall, ms | By the clock, ms |"
        yield "|---|---|---|---|---|---|"
        for feature, rows in features.items():
            for row in rows if feature in in_full else [max(rows, key=longest)]:
                sizes = " and ".join(f"{size:,}" for size in self.samples[row])
                times = [sample.ms for sample in self.samples[row].values()]
                figures = (times[0], times[-1], longest(row), longest(row, "waited_ms"))
                cells = [feature, row[1].format(sizes), *(f"{ms:,.0f}" for ms in figures)]
                yield f"| {' | '.join(cells)} |"
