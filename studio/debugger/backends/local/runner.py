"""One runner process, as its client sees it."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import json
import queue
import signal
import threading
import time
from collections.abc import Callable
from io import BufferedIOBase
from typing import TypeVar, cast

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.local.process import RunnerProcess
from studio.debugger.backends.peer import Peer
from studio.protocol import wire
from studio.protocol.events import Event, Printed
from studio.protocol.requests import Envelope, Reply, Request

T = TypeVar("T")

_STDERR_KEPT = 2000
_BURST = 16
_BURST_PAUSE = 0.004


class Runner(Peer):
    """Plain threads serve its pipes, so it works under any event loop, and before there is one."""

    def __init__(self, process: RunnerProcess) -> None:
        super().__init__()
        self.python = process.python
        self.on_events: Callable[[list[Event]], None] = lambda events: None
        self.killed = False
        self._loop: asyncio.AbstractEventLoop | None = None
        self._inbox: collections.deque[wire.Message | None] = collections.deque()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._burst = 0
        self._woken = False
        self._unusable: StudioError | None = None
        self._stderr = ""
        self._process = process
        self._readers = [_spawn(self._read_messages), _spawn(self._read_output)]
        _spawn(self._write)
        _spawn(self._wait)

    @property
    def pid(self) -> int:
        return self._process.popen.pid

    @property
    def alive(self) -> bool:
        return not self.killed and self._process.popen.returncode is None

    async def call(self, request: Request[T]) -> T:
        self._loop = asyncio.get_running_loop()
        self._wake()
        return await super().call(request)

    def _post(self, call: Envelope) -> None:
        self._burst = 0
        self._outbox.put(wire.frame(wire.encode(call)))

    def kill(self) -> None:
        """End the process, with all that it started."""
        if self.alive:
            self.killed = True
            self._process.end()

    def _write(self) -> None:
        with contextlib.suppress(OSError), cast(BufferedIOBase, self._process.popen.stdin) as pipe:
            while (data := self._outbox.get()) is not None:
                pipe.write(data)
                pipe.flush()

    def _read_messages(self) -> None:
        frames, last = wire.Frames(), 0.0
        with cast(BufferedIOBase, self._process.popen.stdout) as pipe:
            self._unusable = _unusable(self.python, pipe.readline())
            try:
                while data := pipe.read1(1 << 20):
                    self._inbox.extend(map(wire.decode, frames.feed(data)))
                    self._wake()
                    self._burst = (
                        self._burst + 1 if time.monotonic() - last < 2 * _BURST_PAUSE else 0
                    )
                    last = time.monotonic()
                    if self._burst > _BURST and len(data) < 4096:
                        time.sleep(
                            _BURST_PAUSE
                        )  # Waking for each message would slow both processes.
            except wire.WireError as error:
                self._stderr = f"It sent something that is not a message ({error})."
                self._process.end()

    def _read_output(self) -> None:
        """What child processes and C libraries print, and why the interpreter died."""
        with cast(BufferedIOBase, self._process.popen.stderr) as pipe:
            while data := pipe.read1(1 << 16):
                text = data.decode(errors="replace")
                self._stderr = (self._stderr + text)[-_STDERR_KEPT:]
                self._inbox.append(Printed("", text, stderr=True, kept=False))
                self._wake()

    def _wait(self) -> None:
        self._process.wait()
        for reader in self._readers:
            reader.join(0.3)  # A child that left the group may hold the pipe open.
        self._outbox.put(None)
        self._inbox.append(None)
        self._wake()

    def _wake(self) -> None:
        if self._loop and not self._woken:
            self._woken = True
            with contextlib.suppress(RuntimeError):  # The loop may have closed.
                self._loop.call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._woken = False
        events: list[Event] = []
        returns: list[Reply] = []
        for _ in range(len(self._inbox)):
            message = self._inbox.popleft()
            if isinstance(message, Event):
                events.append(message)
            elif isinstance(message, Reply):
                returns.append(message)
            elif message is None:
                self._gone = True
        try:
            if events:
                self.on_events(events)
        finally:
            for reply in returns:
                self.answer(reply)
            if self._gone:
                self.ended()

    def _end_error(self) -> StudioError:
        if self._unusable:
            return self._unusable
        if (status := self._process.popen.returncode) >= 0:
            cause = Text("The process exited with status {status}.", status=status)
        else:
            cause = Text(
                "The process was ended by a signal: {name}.", name=signal.strsignal(-status)
            )
        return StudioError(ErrorCode.RUNNER_ENDED, cause)

    @property
    def stderr_tail(self) -> str:
        return self._stderr.strip()


def _unusable(python: str, greeting: bytes) -> StudioError | None:
    """Why an interpreter cannot run graphs, if the first line from `boot.py` says so."""
    try:
        problem, found = json.loads(greeting)
    except ValueError:
        return None
    messages = {
        "old-python": Text(
            "{python} is Python {found}, and debugging needs 3.11 or newer.",
            python=python,
            found=found,
        ),
        "no-langgraph": Text(
            "{python} does not have LangGraph. The debugger needs it, also for a chain: "
            "install the package langgraph there.",
            python=python,
        ),
        "old-langgraph": Text(
            "{python} has LangGraph {found}, and debugging needs 1.0 or newer.",
            python=python,
            found=found,
        ),
        "unusable": Text(
            "The debugger cannot be loaded in {python}, which has LangGraph {found}.",
            python=python,
            found=found,
        ),
    }
    return StudioError(ErrorCode.INTERPRETER, messages[problem], python=python)


def _spawn(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
