"""The terminal that user code thinks it has: printing becomes events, `input()` a question."""

from __future__ import annotations

import builtins
import codecs
import functools
import getpass
import io
import math
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

from ..core.text import Text, sentences
from ..engine.batches import Lines, printed
from ..engine.evaluation.evaluator import Output
from ..engine.failures import users_frames
from ..engine.stepping.run import Run, current_run
from ..engine.tasks import Task, current
from ..protocol.events import Event, Failure, InputAsked
from .pipe import Pipe


class Console:
    def __init__(
        self, pipe: Pipe, send: Callable[[Event], None], attended: Callable[[], Run | None]
    ) -> None:
        """`attended` gives the run that owns what is printed by threads with no context."""
        self._pipe, self._send, self._attended = pipe, send, attended
        self.on_import: Callable[[Failure], None] | None = None
        """It ends the load, and is set while the user's module is being imported."""
        self.before_input: Callable[[], None] = lambda: None
        """It may stop the import of the module that calls `input()`, and then does not return."""
        self._typed: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._asking = threading.Lock()
        self._opening = threading.Lock()
        # A program that wraps `sys.stdout.buffer` drops the only other reference to these.
        self._streams = [_Stream(self, fd) for fd in (1, 2)]

    def install(self) -> None:
        sys.stdout, sys.stderr = self._streams
        builtins.input = lambda prompt="": self._ask(str(prompt), secret=False)
        getpass.getpass = lambda prompt="Password: ", stream=None: self._ask(prompt, secret=True)

    def typed(self, text: str | None) -> None:
        self._typed.put(text)

    def write(self, text: str, fd: int) -> None:
        task = current.get()
        if self._pipe.forked:
            os.write(fd, text.encode(errors="backslashreplace"))
        elif output := Output.here.get():
            output.write(text)
        elif task is None or fd == 2:
            self._emit(task, text, stderr=fd == 2)
        else:
            (task.output or self._open(task)).add(text)

    def _open(self, task: Task) -> Lines:
        with self._opening:
            task.output = task.output or Lines(functools.partial(self._emit, task))
        return task.output

    def _emit(self, task: Task | None, text: str, stderr: bool = False) -> None:
        if not text:
            return
        if run := current_run.get() or self._attended():
            run.printed += len(text)
        event = printed(task.id if task else "", text, stderr, run.printed if run else math.inf)
        (run.journal.add if run else self._send)(event)

    def _ask(self, prompt: str, secret: bool) -> str:
        if self.on_import:
            if not secret:
                self.before_input()
            # Raising would not do: chat loops in tutorials catch everything and carry on.
            self.on_import(_asked_on_import(secret))
        if (run := current_run.get()) and run.unattended:
            raise EOFError("a case has nobody to type for it")
        if Output.here.get():
            raise EOFError("an expression cannot ask for input")
        task = current.get()
        flush_output()
        if task and task.output:
            task.output.end_line()
        with self._asking:
            self._send(InputAsked(task.id if task else "", prompt, secret))
            text = self._typed.get()
        if text is None:
            raise EOFError("nothing was typed")
        return text


def flush_output() -> None:
    """A program may have put a buffer of its own around our standard output."""
    if not isinstance(sys.stdout, _Stream) and not getattr(sys.stdout, "closed", True):
        sys.stdout.flush()


def _asked_on_import(secret: bool) -> Failure:
    frames = users_frames(traceback.extract_stack())
    remedy = (
        Text("Set the variable that it asks for in .env.")
        if secret
        else Text('Put that part under `if __name__ == "__main__":`.')
    )
    call = "getpass()" if secret else "input()"
    cause = Text("The program calls {call} while it is being imported.", call=call)
    return Failure(sentences(cause, remedy), (), frames)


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
