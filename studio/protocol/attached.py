"""The channel between a program and the window, and what they say beside a runner's messages.

It carries code to evaluate, so only the user can open it: it is a Unix socket in a private folder,
or a named pipe that only its owner may use. Messages are those of `wire`, and never a pickle.
A runner has one run that takes commands, and a program has any number. So requests and events
travel with the id of their thread.
"""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from . import wire
from .requests import Breakpoint, Options, Request
from .wire import Message

if sys.platform != "win32":
    import fcntl

    def lock_folder(folder: Path) -> int:
        """The window does this before it makes its socket. Raises `OSError` if it is locked."""
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(descriptor)
            raise
        return descriptor

    def clear_abandoned(socket: Path) -> None:
        """Remove a socket with its folder, if its window was killed and so has lost its lock."""
        with contextlib.suppress(OSError):
            if socket.is_socket() and socket.stat().st_uid == os.getuid():
                os.close(lock_folder(socket.parent))
                socket.unlink()
                socket.parent.rmdir()


class Connection(Protocol):
    """The part of a connection of `multiprocessing` that does not pickle."""

    def send_bytes(self, buf: bytes) -> None: ...
    def recv_bytes(self) -> bytes: ...
    def close(self) -> None: ...


class Channel:
    """One end. Threads of its own read and write, so neither end ever waits for the other."""

    def __init__(self, connection: Connection, receive: Callable[[Any], None]) -> None:
        """`receive` is called on the reading thread with each message, and last with `None`."""
        self._connection, self._receive = connection, receive
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="sgstudio-write", daemon=True)
        self._reader = threading.Thread(target=self._read, name="sgstudio-read", daemon=True)
        self._is_open = True

    def start(self) -> None:
        self._writer.start()
        self._reader.start()

    def send(self, message: Message) -> None:
        if self._is_open:
            self._outbox.put(wire.frame(wire.encode(message)))

    def close(self) -> None:
        """Say goodbye with an empty message, after all that has been sent."""
        self._is_open = False
        self._outbox.put(b"")

    def wait(self, seconds: float) -> None:
        """Wait until the goodbye has been written."""
        self._writer.join(seconds)

    def _write(self) -> None:
        if sys.platform != "win32":  # A program may have set this signal to end it.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        with contextlib.suppress(OSError):
            while True:
                # All that waits goes in one write, as each takes the interpreter from the program.
                waiting = [self._outbox.get() for _ in range(self._outbox.qsize() or 1)]
                if data := b"".join(waiting):
                    self._connection.send_bytes(data)
                if not all(waiting):
                    self._connection.send_bytes(b"")
                    return

    def _read(self) -> None:
        try:
            with contextlib.suppress(OSError, EOFError, wire.WireError):
                while data := self._connection.recv_bytes():
                    for frame in wire.Frames().feed(data):
                        self._receive(wire.decode(frame))
        finally:
            self.close()
            self._receive(None)
            self._writer.join()
            with contextlib.suppress(OSError):  # The program may have closed its descriptors.
                self._connection.close()


class Launch(Message):
    """A command to debug."""

    line: str
    folder: str
    keep_alive: list[str]
    """Where its processes wait to be let go: at their `exit`, at a `failure`, or both."""
    breakpoints: list[Breakpoint]
    """They are added to those that the window remembers."""
    by_window: bool
    """If this is false, `sgstudio exec` starts the command, in its own terminal."""


class Attend(Request[None]):
    """How the program's runs are to be debugged. A process starts no run before the first."""

    breakpoints: list[Breakpoint]
    options: Options


class OnThread(Request[Any]):
    """A request for one thread. A `Start` is answered as soon as its run has begun."""

    thread: str
    request: Request[Any]


class Cancel(Request[None]):
    """End a fork now, as far as that can be done without ending the program."""


class LetGo(Request[None]):
    """The process that is kept alive may go on. On a thread, the program's own run may."""


class RunBegan(Message):
    """Events of this thread follow, up to a `RunOver`."""

    thread: str
    first: int
    """The number of the first of them that is stored."""
    is_fork: bool = False
    """The window started it, and not the program."""
    moves: int = 0
    """How many moves its gate has had. A run that was set aside has had some."""
    blocks_loop: bool = False
    """It is a sync run inside a coroutine, so each of its pauses holds up the event loop."""


class Relayed(Message):
    thread: str
    events: list[bytes]


class RunOver(Message):
    """All that the run has told is on disk."""

    thread: str
    aside: str = ""
    """The branch on which the program's own run is still held, so that it can be forked."""


class Forgotten(Message):
    """The process no longer keeps the graph and the context of this thread."""

    thread: str


class KeptAlive(Message):
    """The process waits for `LetGo`. With an empty `reason`, it has gone on."""

    reason: str
