"""The runner's life: its pipes, its threads and its end."""

from __future__ import annotations

import faulthandler
import gc
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from ..protocol import wire
from ..protocol.requests import Call


class Pipe:
    """The protocol's own descriptors. Nothing that user code prints or reads can reach them."""

    def __init__(self) -> None:
        self._in, self._out = os.dup(0), os.dup(1)
        self._lock = threading.Lock()
        self._pid = os.getpid()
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

    @property
    def forked(self) -> bool:
        """This is a child that user code forked, which must stay off the pipe."""
        return os.getpid() != self._pid

    def listen(self, receive: Callable[[bytes], None]) -> NoReturn:
        frames = wire.Frames()
        try:
            while data := os.read(self._in, 1 << 20):
                for frame in frames.feed(data):
                    receive(frame)
        finally:
            die()


def die() -> NoReturn:
    """End this process and all that it started. The editor is gone, or the load must end now."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(os.getpid())], check=False)
    elif os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main() -> None:
    faulthandler.enable()
    gc.disable()  # importing makes many objects and no garbage
    pipe = Pipe()
    from .server import Server

    gc.freeze()
    gc.enable()

    # User modules are imported on the main thread and outside any event loop, as in a script.
    jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
    server = Server(pipe, jobs.put)

    def receive(frame: bytes) -> None:
        call = wire.decode(frame)
        if isinstance(call, Call):
            server.receive(call)

    threading.Thread(target=pipe.listen, args=[receive], daemon=True).start()
    while True:
        jobs.get()()
