"""What the engine needs from the process that it lives in."""

from __future__ import annotations

import functools
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any, NoReturn

from ..protocol import wire
from .clock import Clock

Listener = Callable[[Sequence[bytes]], None]
"""A function that is told of events. They are encoded by `wire`, so nothing can change them."""


class MainThread(Executor):
    """Where the user's modules are imported and lone sync nodes run, as in a script."""

    is_runner = True

    def __init__(self) -> None:
        self.busy = False
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = queue.SimpleQueue()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self.busy = True
        future: Future[Any] = Future()
        self._jobs.put((future, functools.partial(fn, *args, **kwargs)))
        return future

    def serve(self) -> NoReturn:
        while True:
            report = work_on(*self._jobs.get())
            self.busy = False
            report()


def work_on(future: Future[Any], job: Callable[[], Any]) -> Callable[[], None]:
    """Do the job. The result resolves its future, which waits until the thread counts as free."""
    if not future.set_running_or_notify_cancel():
        return lambda: None
    try:
        return functools.partial(future.set_result, job())
    except BaseException as error:
        return functools.partial(future.set_exception, error)


@dataclass(frozen=True)
class HostProcess:
    listener: Listener
    """It may be called on any thread."""
    clock: Clock = field(default_factory=Clock)
    """An event loop that takes its time from this clock counts no pause against a timeout."""
    main_thread: MainThread | None = None
    """Without one, every sync node runs in the event loop's thread pool."""
    flush_output: Callable[[], None] = lambda: None
    """It is called as each task ends, so that what the task printed is still its own."""

    @property
    def is_runner(self) -> bool:
        """The process is ours, and not a program of the user's with other work to do."""
        return self.main_thread is not None and self.main_thread.is_runner

    def send(self, message: wire.Message) -> None:
        self.listener([wire.encode(message)])
