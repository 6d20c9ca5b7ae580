"""The runner's pipe to the editor. When it closes, the process ends."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import NoReturn

from ..protocol import wire


class Pipe:
    """The protocol's own descriptors. Nothing that user code prints or reads can reach them."""

    def __init__(self, out: int) -> None:
        self._in, self._out = os.dup(0), out
        self._lock = threading.Lock()
        self.forked = False
        """This is a child that user code forked, which must stay off the pipe."""
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=lambda: setattr(self, "forked", True))
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)

    def write(self, messages: Sequence[bytes]) -> None:
        if self.forked:
            return
        with self._lock:
            view = memoryview(b"".join(map(wire.frame, messages)))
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


def die() -> NoReturn:
    """End this process and all that it started. The editor is gone, or the load must end now."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():  # Else a job or the reaper does.
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
