"""The terminal that user code thinks it has: printing becomes events, `input()` a question."""

from __future__ import annotations

import builtins
import contextvars
import getpass
import io
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

from ..protocol.events import Failure, Frame, InputAsked, Printed
from .failures import is_users
from .journal import Journal
from .process import Pipe
from .secrecy import redact
from .tasks import Task, current, current_run

_STORED_BYTES = 1 << 20
"""How much of one run's output is kept with its thread."""
_LONGEST_LINE = 1 << 16
_FLOOD = 200
"""Lines after which a task's output is sent in batches."""
_BATCH, _BATCH_SECONDS = 1 << 13, 0.03


class Console:
    def __init__(self, pipe: Pipe) -> None:
        self.pipe = pipe
        self.on_import: Callable[[Failure], None] | None = None
        """Ends the load. Set while the user's module is being imported."""
        self._journal: Journal | None = None
        self._printed = 0
        self._typed: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._lines = threading.RLock()
        self._asking = threading.Lock()
        # Kept here too: a program that wraps `sys.stdout.buffer` drops the only other reference.
        self._streams = [
            io.TextIOWrapper(_Sink(self, fd), "utf-8", "backslashreplace", "\n", write_through=True)
            for fd in (1, 2)
        ]

    def install(self) -> None:
        sys.stdout, sys.stderr = self._streams
        builtins.input = lambda prompt="": self._ask(str(prompt), secret=False)
        getpass.getpass = lambda prompt="Password: ", stream=None: self._ask(prompt, secret=True)

    def follow(self, journal: Journal | None) -> None:
        self._journal, self._printed = journal, 0

    def typed(self, text: str | None) -> None:
        self._typed.put(text)

    def write(self, data: bytes, stderr: bool) -> None:
        task = current.get()
        if task is None or stderr:
            self._emit(task, data, stderr)
            return
        with self._lines:
            task.output += data
            if task.emitted < _FLOOD or len(task.output) >= _BATCH:
                self._emit_lines(task)
            elif not task.flush_due:
                self._flush_soon(task)

    def end_line(self, task: Task) -> None:
        if sys.stdout is not self._streams[0] and not getattr(sys.stdout, "closed", True):
            sys.stdout.flush()
        if task.output:
            self._emit_lines(task, partial=True)

    def _flush_soon(self, task: Task) -> None:
        def flush() -> None:
            task.flush_due = False
            self._emit_lines(task)

        task.flush_due = True
        timer = threading.Timer(_BATCH_SECONDS, contextvars.copy_context().run, [flush])
        timer.daemon = True
        timer.start()

    def _emit_lines(self, task: Task, partial: bool = False) -> None:
        """Whole lines, so that parallel nodes do not mix theirs."""
        with self._lines:
            output = task.output
            end = len(output) if partial or len(output) > _LONGEST_LINE else output.rfind(b"\n") + 1
            if end:
                task.emitted += 1
                self._emit(task, bytes(output[:end]), stderr=False)
                del output[:end]

    def _emit(self, task: Task | None, data: bytes, stderr: bool) -> None:
        if not data:
            return
        self._printed += len(data)
        journal = run.journal if (run := current_run.get()) else self._journal
        kept = journal is not None and self._printed <= _STORED_BYTES
        event = Printed(
            task.id if task else "", redact(data.decode(errors="replace")), stderr, kept
        )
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


class _Sink(io.BufferedIOBase):
    name = "<console>"

    def __init__(self, console: Console, fd: int) -> None:
        self._console, self._fd = console, fd

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._fd

    def write(self, data: Any) -> int:
        if self._console.pipe.forked:
            return os.write(self._fd, data)
        self._console.write(bytes(data), stderr=self._fd == 2)
        return len(data)

    def close(self) -> None:
        """Stay open, whatever wrapper of ours a program closes."""
