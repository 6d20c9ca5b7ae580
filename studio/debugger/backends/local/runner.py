"""One runner process, as its client sees it."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from io import BufferedIOBase
from pathlib import Path
from typing import TypeVar, cast

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.peer import Peer
from studio.protocol import wire
from studio.protocol.events import Event, Printed
from studio.protocol.requests import Envelope, Reply, Request

T = TypeVar("T")

_BOOT = Path(__file__).parents[3] / "runner" / "boot.py"
_STDERR_KEPT = 2000
_BURST = 16
_BURST_PAUSE = 0.004
_HIDDEN_AND_SUSPENDED = 0x08000004


class Runner(Peer):
    """Plain threads serve its pipes, so it works under any event loop, and before there is one."""

    def __init__(self, python: str, env: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.python = python
        self.on_events: Callable[[list[Event]], None] = lambda events: None
        self.killed = False
        self._loop: asyncio.AbstractEventLoop | None = None
        self._inbox: collections.deque[wire.Message | None] = collections.deque()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._burst = 0
        self._woken = False
        self._unusable: StudioError | None = None
        self._stderr = ""
        try:
            self._process = subprocess.Popen(
                [python, str(_BOOT)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, **(env or {})},
                start_new_session=True,
                creationflags=_HIDDEN_AND_SUSPENDED if sys.platform == "win32" else 0,
            )
        except OSError as error:
            raise StudioError(
                ErrorCode.INTERPRETER,
                "The interpreter {python} cannot be started: {cause}.",
                python=python,
                cause=error.strerror,
            ) from None
        if sys.platform == "win32":
            from studio.debugger.backends.local.job import WindowsJob  # It is Windows-only.

            self._job = WindowsJob(self.pid)
        self._readers = [_spawn(self._read_messages), _spawn(self._read_output)]
        _spawn(self._write)
        _spawn(self._wait)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return not self.killed and self._process.returncode is None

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
            self._end()

    def _end(self) -> None:
        if sys.platform in ("linux", "win32"):
            self._process.terminate()  # Its reaper or its job does the rest.
            return

        import psutil  # Only macOS needs it here.

        with contextlib.suppress(psutil.Error):
            runner = psutil.Process(self.pid)
            runner.suspend()  # It must start nothing while we look.
            for child in runner.children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
        self._process.kill()

    def _write(self) -> None:
        with contextlib.suppress(OSError), cast(BufferedIOBase, self._process.stdin) as pipe:
            while (data := self._outbox.get()) is not None:
                pipe.write(data)
                pipe.flush()

    def _read_messages(self) -> None:
        frames, last = wire.Frames(), 0.0
        with cast(BufferedIOBase, self._process.stdout) as pipe:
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
                self._end()

    def _read_output(self) -> None:
        """What child processes and C libraries print, and why the interpreter died."""
        with cast(BufferedIOBase, self._process.stderr) as pipe:
            while data := pipe.read1(1 << 16):
                text = data.decode(errors="replace")
                self._stderr = (self._stderr + text)[-_STDERR_KEPT:]
                self._inbox.append(Printed("", text, stderr=True, kept=False))
                self._wake()

    def _wait(self) -> None:
        self._process.wait()
        if sys.platform == "win32":
            self._job.close()
        else:
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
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
        if (status := self._process.returncode) >= 0:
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
