"""Opens the window for `exec`, in a process that neither holds up the command nor ends with it."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from studio.cli.arguments import RunArguments
from studio.cli.pauses.checking import check_condition
from studio.cli.pauses.lines import line_breakpoint
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.program import Program
from studio.protocol import wire
from studio.protocol.attached import Launch
from studio.target import Target

_WINDOW = "import sys; from studio.ui.app.launch import attend; sys.exit(attend())"
_DETACH = "import subprocess, sys; subprocess.Popen(sys.argv[1:], creationflags={flags})"
"""The command takes our process over, and must not find that it has a child already."""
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
    launch = Launch(shlex.join(command), str(Path.cwd()), keep_alive, points, by_window=False)
    python: Sequence[str] = sys.executable, "-P", "-c"
    with subprocess.Popen(
        [*python, _DETACH.format(flags=_NO_WINDOW), *python, _WINDOW],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=_NO_WINDOW,
    ) as starter:
        said = os.fsdecode(starter.communicate(wire.encode(launch))[0])
    # The window closes its streams when it is ready, and its last words are the address.
    problem, _, address = said.partition("\0")
    if not address:
        raise StudioError(ErrorCode.REQUEST, "The window did not open. {why}", why=problem.strip())
    return address
