"""A thread of the program that, while it waits for the user, runs the sync nodes of a fork."""

from __future__ import annotations

import functools
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from ..compat.threads import as_job
from ..host_process import MainThread, work_on

_local = threading.local()


class OwnThread(MainThread):
    """What a program made on one thread, such as a SQLite connection, may work only there."""

    is_runner = False

    def __init__(self) -> None:
        self.busy = True
        """It is false only while the thread waits here with nothing to do."""
        self._lock = threading.Lock()
        self._inbox: queue.SimpleQueue[Callable[[], None] | None] | None = None

    @staticmethod
    def current() -> OwnThread:
        if not hasattr(_local, "own"):
            _local.own = OwnThread()
        own: OwnThread = _local.own
        return own

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        job = functools.partial(self._work, future, functools.partial(as_job(fn), *args, **kwargs))
        with self._lock:
            if self._inbox:
                self.busy = True
                self._inbox.put(job)
                return future
        threading.Thread(target=job, daemon=True).start()  # It has gone on since it was asked.
        return future

    def wait(self, until: Future[None]) -> None:
        if until.done() or self._inbox:
            return until.result()
        inbox: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._inbox, self.busy = inbox, False
        try:
            until.add_done_callback(lambda _: inbox.put(None))
            while job := inbox.get():
                job()
        finally:
            with self._lock:
                self._inbox, self.busy = None, True
            while not inbox.empty():
                if job := inbox.get():
                    job()
        return until.result()

    def _work(self, future: Future[Any], work: Callable[[], Any]) -> None:
        report = work_on(future, work)
        with self._lock:
            self.busy = self._inbox is None
        report()
