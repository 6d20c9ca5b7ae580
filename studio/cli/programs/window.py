"""Opens the window for `exec`, in a process that neither holds up the command nor ends with it."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from studio.cli.arguments import RunArguments
from studio.cli.pauses.checking import check_condition
from studio.cli.pauses.lines import line_breakpoint
from studio.cli.text import command_line
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.program import Program
from studio.protocol import wire
from studio.protocol.attached import Launch
from studio.target import Target

_WINDOW = "import sys; from studio.ui.app.launch import attend; sys.exit(attend())"
_DETACH = (
    "import subprocess, sys;"
    "subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2, creationflags={flags})"
)
"""The command takes our process over, and must not find that it has a child already.

Windows hands on only the streams that are named.
"""
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def open_window(
    command: list[str],
    keep_alive: list[str],
    before: list[str] | None,
    tools: list[str] | None,
    lines: list[str] | None,
) -> str:
    """Returns the address at which it listens, once it has its breakpoints."""
    points = RunArguments(before=before, tools=tools).breakpoints()
    here = Program(Target(Path.cwd(), Path.cwd()))
    points += [line_breakpoint(each, here) for each in lines or ()]
    for point in points:
        check_condition(point)
    launch = Launch(command_line(command), str(Path.cwd()), keep_alive, points, by_window=False)
    python: Sequence[str] = sys.executable, "-P", "-c"
    with subprocess.Popen(
        [*python, _DETACH.format(flags=_NO_WINDOW), *python, _WINDOW],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=_NO_WINDOW,
    ) as starter:
        assert starter.stdin and starter.stdout
        with contextlib.suppress(OSError), starter.stdin:  # If it has ended, it has said why.
            starter.stdin.write(wire.encode(launch))
        # Its last write is the address. The stream need not end then: on Windows, the launcher of
        # a virtual environment holds it too.
        said = b""
        while b"\0" not in said and (more := os.read(starter.stdout.fileno(), 1 << 20)):
            said += more
    problem, _, address = said.partition(b"\0")
    if not address:
        why = problem.decode(errors="replace").strip()
        raise StudioError(ErrorCode.REQUEST, "The window did not open. {why}", why=why)
    return os.fsdecode(address)
