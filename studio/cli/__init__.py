"""The `sgstudio` command."""

from __future__ import annotations

import gc
import io
import os
import sys
from pathlib import Path


def main() -> None:
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows would take only Latin text
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments and not _only_opens(arguments):
        from studio.cli.app import COMMANDS, invoke

        if arguments[0] in COMMANDS.keys() - {"open"}:
            gc.set_threshold(50_000)  # syntax trees and events are many objects, and no garbage
        sys.exit(invoke(arguments))
    from studio.ui.app import launch

    sys.exit(launch.main(arguments[0] if arguments else None))


def _only_opens(arguments: list[str]) -> bool:
    """Whether they name a project or program and cannot be a command, whose parser loads slowly."""
    path = Path(arguments[0])
    plain = len(arguments) == 1 and not arguments[0].isalpha() and not arguments[0].startswith("-")
    return plain and os.path.exists(path) and path.suffix in ("", ".toml", ".py")  # noqa: PTH110
