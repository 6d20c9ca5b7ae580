"""Records what a program's nodes print. Its streams stay the same objects, and get every word."""

from __future__ import annotations

import contextlib
import functools
import io
import sys
import weakref
from collections.abc import Callable
from typing import Any

from ..batches import Lines, printed
from ..evaluation.evaluator import Output
from ..stepping.run import Run
from ..tasks import Task, current

RunFinder = Callable[[], Run | None]


def tap_streams(find_run: RunFinder) -> None:
    """Call it for each run, as a test runner gives each test other streams."""
    for stream, stderr in ((sys.stdout, False), (sys.stderr, True)):
        # A `StringIO` is the program's data, which it may copy or pickle.
        if isinstance(stream, io.TextIOBase) and not isinstance(stream, io.StringIO):
            vars(stream).setdefault("write", _tap(weakref.ref(stream), stderr, find_run))


def _tap(ref: Callable[[], Any], stderr: bool, find_run: RunFinder) -> Callable[[str], Any]:
    """The reference is weak, since a stream that is dropped must be flushed at once."""
    find_task = current.get  # A stream is still written to when the globals of modules are gone.

    def write(text: str, /) -> Any:
        stream = ref()
        count = type(stream).write(stream, text)
        if task := find_task():
            with contextlib.suppress(Exception):  # Printing must not fail for our sake.
                if (run := find_run()) and not Output.here.get():
                    _note(run, task, text, stderr)
        return count

    return write


def _note(run: Run, task: Task, text: str, stderr: bool) -> None:
    if stderr:
        _add(run, task.id, text, stderr)
    else:
        task.output = task.output or Lines(functools.partial(_add, run, task.id))
        task.output.add(text)


def _add(run: Run, task_id: str, text: str, stderr: bool = False) -> None:
    if text:
        run.printed += len(text)
        run.journal.add(printed(task_id, text, stderr, run.printed))
