"""`sgstudio exec`: runs any command, and records the graphs that its Python processes run."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from studio.core.errors import ErrorCode, StudioError
from studio.hosted.environment import KEPT_MEGABYTES, Settings, recorded_command

NOT_FOUND, CANNOT_RUN = 127, 126


class KeepAlive(StrEnum):
    EXIT = "exit"
    FAILURE = "failure"


def _many(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{text} It needs --window.")


def execute(
    command: Annotated[list[str], typer.Argument(help="The command and its arguments, after --.")],
    record: Annotated[
        bool, typer.Option("--record", help="Keep the replies to its calls, for a replay.")
    ] = False,
    keep_mb: Annotated[
        float, typer.Option("--keep-mb", min=0, help="Prune old recorded runs to this size.")
    ] = KEPT_MEGABYTES,
    window: Annotated[
        bool, typer.Option("--window", help="Open the window, and show its runs as they start.")
    ] = False,
    before: Annotated[list[str] | None, _many("--break", "NODE", "Pause before a node.")] = None,
    tools: Annotated[
        list[str] | None, _many("--break-tool", "NAME", "Pause before a call of a tool.")
    ] = None,
    lines: Annotated[
        list[str] | None, _many("--break-line", "FILE:LINE", "Pause before a line.")
    ] = None,
    keep_alive: Annotated[
        list[KeepAlive] | None,
        _many("--keep-alive", "exit|failure", "Wait at its exit, or at a failed test, for forks."),
    ] = None,
) -> int:
    """Run a command, and record every graph that it or its Python children run."""
    waits, address = [each.value for each in keep_alive or ()], ""
    if window:
        from studio.cli.programs.window import open_window  # It would slow any other start.

        address = open_window(command, waits, before, tools, lines)
    elif before or tools or lines or waits:
        raise StudioError(
            ErrorCode.REQUEST,
            "{option} needs --window, or nothing could let the program go on.",
            option="--keep-alive" if waits else "--break",
        )
    settings = Settings.at(
        Path.cwd(), record=record, megabytes=keep_mb, window=address, keep_alive=waits
    )
    return become(recorded_command(command), settings.environment(os.environ))


def become(command: list[str], variables: dict[str, str]) -> int:
    """The command takes this process over, so its streams, signals and status are its own."""
    try:
        if sys.platform == "win32":  # It has no such call. Its console sends Ctrl+C to both.
            signal.signal(signal.SIGINT, lambda number, frame: None)
            return subprocess.call(
                [shutil.which(command[0]) or command[0], *command[1:]], env=variables
            )
        for ignored in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these as it starts.
            signal.signal(ignored, signal.SIG_DFL)
        os.execvpe(command[0], command, variables)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        print(f"Error: “{command[0]}” cannot be run: {why}.", file=sys.stderr)
        return NOT_FOUND if isinstance(error, FileNotFoundError) else CANNOT_RUN
