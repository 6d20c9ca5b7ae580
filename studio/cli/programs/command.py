"""`sgstudio exec`: runs any command, and records the graphs that its Python processes run."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from studio.hosted.environment import KEPT_MEGABYTES, Settings

NOT_FOUND, CANNOT_RUN = 127, 126


def execute(
    command: Annotated[list[str], typer.Argument(help="The command and its arguments, after --.")],
    record: Annotated[
        bool, typer.Option("--record", help="Keep the replies to its calls, for a replay.")
    ] = False,
    keep_mb: Annotated[
        float, typer.Option("--keep-mb", min=0, help="Prune old recorded runs to this size.")
    ] = KEPT_MEGABYTES,
) -> int:
    """Run a command, and record every graph that it or its Python children run."""
    settings = Settings.at(Path.cwd(), record=record, megabytes=keep_mb)
    return become(command, settings.environment(os.environ))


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
