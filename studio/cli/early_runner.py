"""Starts a command's runner before the commands are imported, so that both load at once."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from studio.core.errors import StudioError
from studio.debugger.backends.local.process import RunnerProcess, find_python
from studio.target import find_target

_RUN_A_GRAPH = ("run", "resume", "fork", "try", "eval", "replay", "test", "playground", "blame")
_started: list[RunnerProcess] = []


@contextlib.contextmanager
def started_for(arguments: list[str]) -> Iterator[None]:
    """The arguments are not parsed yet, so this acts only on a plain `COMMAND TARGET …`."""
    other_python = any(word.startswith(("--python", "--help")) for word in arguments)
    if len(arguments) > 1 and arguments[0] in _RUN_A_GRAPH and not other_python:
        with contextlib.suppress(StudioError, OSError):  # The command itself says what is wrong.
            _started.append(RunnerProcess(find_python(find_target(arguments[1]))))
    try:
        yield
    finally:
        while _started:
            _started.pop().end()


def take(python: str) -> RunnerProcess:
    """The early runner if it has this interpreter, and otherwise a new one."""
    return _started.pop() if _started and _started[-1].python == python else RunnerProcess(python)
