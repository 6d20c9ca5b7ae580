"""Where the `sgstudio` command begins."""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
from pathlib import Path
from typing import Any, TextIO

from studio.cli import early_runner

_NEW_OBJECTS = 200_000
"""A command keeps nearly all that it makes, so garbage is collected only after so many."""


def main() -> None:
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows would take only Latin text.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if not arguments or _is_one_path(arguments):
        # Only the window needs Qt, and it opens sooner without the commands and their parser.
        from studio.ui.app import launch

        sys.exit(launch.main(arguments[0] if arguments else None))
    if arguments[:2] == ["exec", "--"] and arguments[2:]:
        from studio.cli.programs.command import execute  # It needs no other command.

        sys.exit(execute(arguments[2:]))
    sys.stdout, sys.stderr = _outlasting(sys.stdout), _outlasting(sys.stderr)
    gc.set_threshold(_NEW_OBJECTS)
    with early_runner.started_for(arguments):
        # The runner imports LangGraph while this process imports the command.
        from studio.cli.app import invoke

        status = invoke(arguments)
    gc.freeze()  # Otherwise Python would go through every object before it exits.
    sys.exit(status)


class _Pipe(io.FileIO):
    """Drops the output once its reader has gone, as `head` does, so that the command can finish."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second.
                raise
            return len(data)


def _outlasting(stream: TextIO) -> TextIO:
    if not stream or stream not in (sys.__stdout__, sys.__stderr__) or stream.isatty():
        return stream
    assert isinstance(stream, io.TextIOWrapper)
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    is_prompt = stream.line_buffering or stream.write_through
    return io.TextIOWrapper(pipe, stream.encoding, stream.errors, line_buffering=is_prompt)


def _is_one_path(arguments: list[str]) -> bool:
    """Whether the arguments name a project or a program, and cannot be a command."""
    first = arguments[0]
    plain = len(arguments) == 1 and not first.isalpha() and not first.startswith("-")
    return plain and os.path.exists(first) and Path(first).suffix in ("", ".toml", ".py", ".ipynb")  # noqa: PTH110
