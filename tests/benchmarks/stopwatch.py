"""The real window, set up as the program does it, and how long it takes and stalls.

On a busy machine, set CPU_TIME=1 to count a stall only while the window's thread was running.
"""

import asyncio
import contextlib
import gc
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import qasync
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.support.canvas import Pointer
from tests.support.home import FOLDER_VARIABLES
from tests.support.window import Driver

clock = time.thread_time if os.environ.get("CPU_TIME") else time.perf_counter


@contextlib.contextmanager
def program():
    sys.setswitchinterval(0.0005)
    gc.freeze()
    with tempfile.TemporaryDirectory() as home, qasync.QEventLoop(QApplication([])) as loop:
        os.environ.update(dict.fromkeys(FOLDER_VARIABLES, home), LANGSMITH_TRACING="false")
        asyncio.set_event_loop(loop)
        loop.set_default_executor(ThreadPoolExecutor())
        ui = Driver(loop, Path(home))
        try:
            yield ui
        finally:
            ui.finish()


class Stopwatch:
    """Inside it, `longest` follows the longest time for which no event could be handled."""

    def __enter__(self):
        self.longest, self._start, self._beat = 0, time.perf_counter(), clock()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        return self

    def stop(self):
        """The result is there. What follows from it still counts for `longest`."""
        self.ms = (time.perf_counter() - self._start) * 1000

    def __exit__(self, *error):
        self._timer.stop()
        self._tick()

    def _tick(self):
        before, self._beat = self._beat, clock()
        self.longest = max(self.longest, (self._beat - before) * 1000)


class Timing:
    """Times actions in the editor. A stall includes the checks, copies and painting that follow."""

    def __init__(self, ui):
        self.ui, self.mouse, self.figures = ui, Pointer(ui), {}

    def timed(self, name, act, done=lambda: True):
        with Stopwatch() as watch:
            act()
            self.ui.until(done, timeout=40)
            QApplication.processEvents()
            watch.stop()
            self.rest()
        self.figures[name] = watch.ms, watch.longest

    def rest(self):
        editor = self.ui.editor
        self.ui.run(asyncio.sleep(0.1))
        self.ui.until(lambda: editor.problems.checker.is_current, timeout=40)
        self.ui.until(lambda: not editor.saving.is_busy, timeout=40)

    def keys(self, name, *keys, done=lambda: True):
        self.ui.editor.canvas.setFocus()
        self.timed(name, lambda: self.ui.press(*keys), done)


def print_table(titles, columns):
    print("| Time (longest stall), ms |", *(f"{title} |" for title in titles))
    print("|---" * (len(titles) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", *("{:,.0f} ({:,.0f}) |".format(*column[name]) for column in columns))
