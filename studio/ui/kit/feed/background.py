"""Slow things that rows need, such as a lexer or a thumbnail, made off the window's thread."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from studio.core.errors import StudioError

T = TypeVar("T")
_KEPT = 128


class Background(QObject):
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.count = 0
        """How many things have been made. What was drawn at a lower count may have lacked one."""
        self._turn = threading.Lock()
        """One thing is made at a time, since decoding an image takes much memory."""
        self._jobs: dict[Hashable, Future[Any]] = {}

    @property
    def is_busy(self) -> bool:
        return not all(job.done() for job in self._jobs.values())

    def get(self, key: Hashable, make: Callable[[], T]) -> T | None:
        """What `make` gave. It is `None` until then, and if `make` failed."""
        if (job := self._jobs.pop(key, None)) is None:
            job = Future()
            threading.Thread(target=self._run, args=(job, make)).start()
        self._jobs[key] = job
        if len(self._jobs) > _KEPT:
            self._jobs.pop(next(iter(self._jobs))).cancel()
        return job.result() if job.done() else None

    def _run(self, job: Future[Any], make: Callable[[], object]) -> None:
        with self._turn:
            if not job.set_running_or_notify_cancel():
                return
            made = None
            with contextlib.suppress(StudioError, ValueError):  # As for a damaged image.
                made = make()
            job.set_result(made)
            self.count += 1
        self.finished.emit()


background = Background()
