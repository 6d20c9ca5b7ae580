"""The terminal that user code thinks it has: printing becomes events, `input()` a question."""

from __future__ import annotations

import builtins
import codecs
import functools
import getpass
import io
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

from ..engine.batches import Batches
from ..engine.failures import is_users
from ..engine.secrets import redact
from ..engine.storage.journal import Journal
from ..engine.tasks import Task, current, current_run
from ..protocol.events import Failure, Frame, InputAsked, Printed
from .process import Pipe

_STORED = 1 << 20
"""How many characters of one run's output are kept with its thread."""
_LONGEST_LINE = 1 << 16


class Console:
    def __init__(self, pipe: Pipe) -> None:
        self.pipe = pipe
        self.on_import: Callable[[Failure], None] | None = None
        """Ends the load. Set while the user's module is being imported."""
        self._journal: Journal | None = None
        self._printed = 0
        self._typed: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._asking = threading.Lock()
        self._opening = threading.Lock()
        # Kept here too: a program that wraps `sys.stdout.buffer` drops the only other reference.
        self._streams = [_Stream(self, fd) for fd in (1, 2)]

    def install(self) -> None:
        sys.stdout, sys.stderr = self._streams
        builtins.input = lambda prompt="": self._ask(str(prompt), secret=False)
        getpass.getpass = lambda prompt="Password: ", stream=None: self._ask(prompt, secret=True)

    def follow(self, journal: Journal | None) -> None:
        self._journal, self._printed = journal, 0

    def typed(self, text: str | None) -> None:
        self._typed.put(text)

    def write(self, text: str, fd: int) -> None:
        task = current.get()
        if self.pipe.forked:
            os.write(fd, text.encode(errors="backslashreplace"))
        elif task is None or fd == 2:
            self._emit(task, text, stderr=fd == 2)
        else:
            (task.output or self._open(task)).add(text)

    def end_line(self, task: Task) -> None:
        if sys.stdout is not self._streams[0] and not getattr(sys.stdout, "closed", True):
            sys.stdout.flush()
        if task.output:
            task.output.end_line()

    def _open(self, task: Task) -> Lines:
        with self._opening:
            task.output = task.output or Lines(functools.partial(self._emit, task))
        return task.output

    def _emit(self, task: Task | None, text: str, stderr: bool = False) -> None:
        if not text:
            return
        self._printed += len(text)
        journal = run.journal if (run := current_run.get()) else self._journal
        kept = journal is not None and self._printed <= _STORED
        event = Printed(task.id if task else "", redact(text), stderr, kept)
        (journal.add if journal else self.pipe.send)(event)

    def _ask(self, prompt: str, secret: bool) -> str:
        if self.on_import:
            # Raising would not do: chat loops in tutorials catch everything and carry on.
            self.on_import(_asked_on_import("getpass()" if secret else "input()"))
        if (run := current_run.get()) and run.unattended:
            raise EOFError("a case has nobody to type for it")
        task = current.get()
        if task:
            self.end_line(task)
        with self._asking:
            self.pipe.send(InputAsked(task.id if task else "", prompt, secret))
            text = self._typed.get()
        if text is None:
            raise EOFError("nothing was typed")
        return text


def _asked_on_import(call: str) -> Failure:
    frames = [
        Frame(entry.filename, entry.lineno or 0, entry.name, entry.line or "")
        for entry in traceback.extract_stack()
        if is_users(entry.filename)
    ]
    remedy = (
        "Set the variable that it asks for in .env."
        if call == "getpass()"
        else 'Put that part under `if __name__ == "__main__":`.'
    )
    return Failure(f"The program calls {call} while it is being imported. {remedy}", (), frames)


class Lines(Batches):
    """Sends whole lines, so that parallel nodes do not mix theirs."""

    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__(self._cut)
        self._send_lines, self._rest = send, ""

    def end_line(self) -> None:
        with self._lock:
            self.flush()
            rest, self._rest = self._rest, ""
            self._send_lines(rest)

    def _cut(self, text: str) -> None:
        text = self._rest + text
        end = len(text) if len(text) - text.rfind("\n") > _LONGEST_LINE else text.rfind("\n") + 1
        self._rest = text[end:]
        self._send_lines(text[:end])


class _Stream(io.TextIOWrapper):
    def __init__(self, console: Console, fd: int) -> None:
        super().__init__(_Sink(console, fd), "utf-8", "backslashreplace", "\n", write_through=True)
        self._console, self._fd = console, fd

    def write(self, text: str) -> int:
        if type(text) is not str:
            return super().write(text)
        self._console.write(text, self._fd)
        return len(text)


class _Sink(io.BufferedIOBase):
    name = "<console>"

    def __init__(self, console: Console, fd: int) -> None:
        self._console, self._fd = console, fd
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._fd

    def write(self, data: Any) -> int:
        self._console.write(self._decode(bytes(data)), self._fd)
        return len(data)

    def close(self) -> None:
        """Stay open, whatever wrapper of ours a program closes."""
