"""The runner's life: its pipes, its threads and its end."""

from __future__ import annotations

import faulthandler
import functools
import gc
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, NoReturn

from ..protocol import wire
from ..protocol.requests import Envelope


class Pipe:
    """The protocol's own descriptors. Nothing that user code prints or reads can reach them."""

    def __init__(self) -> None:
        self._in, self._out = os.dup(0), os.dup(1)
        self._lock = threading.Lock()
        self.forked = False
        """This is a child that user code forked, which must stay off the pipe."""
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=lambda: setattr(self, "forked", True))
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)

    def send(self, message: wire.Message) -> None:
        self.write(wire.frame(wire.encode(message)))

    def write(self, frames: bytes) -> None:
        if self.forked:
            return
        with self._lock:
            view = memoryview(frames)
            try:
                while view:
                    view = view[os.write(self._out, view) :]
            except OSError:
                die()

    def listen(self, receive: Callable[[bytes], None]) -> NoReturn:
        frames = wire.Frames()
        try:
            while data := os.read(self._in, 1 << 20):
                for frame in frames.feed(data):
                    receive(frame)
        finally:
            die()


class MainThread(Executor):
    """Where the user's modules are imported and lone sync nodes run, as in a script."""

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
            future, job = self._jobs.get()
            if not future.set_running_or_notify_cancel():
                self.busy = False
                continue
            try:
                outcome = functools.partial(future.set_result, job())
            except BaseException as error:
                outcome = functools.partial(future.set_exception, error)
            self.busy = False
            outcome()


main_thread = MainThread()


def die() -> NoReturn:
    """End this process and all that it started. The editor is gone, or the load must end now."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():  # else a job or a keeper does
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main() -> None:
    if sys.platform == "linux":
        from .reaper import start_reaper

        start_reaper()
    faulthandler.enable()
    gc.disable()  # importing makes many objects and no garbage
    pipe = Pipe()
    from .server import Server

    gc.freeze()
    gc.enable()

    server = Server(pipe)

    def receive(frame: bytes) -> None:
        call = wire.decode(frame)
        if isinstance(call, Envelope):
            server.receive(call)

    threading.Thread(target=pipe.listen, args=[receive], daemon=True).start()
    main_thread.serve()
