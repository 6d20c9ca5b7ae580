"""Where the `sgstudio` command begins."""

from __future__ import annotations

import io
import os
import sys
from pathlib import Path

from studio.cli import early_runner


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
    with early_runner.started_for(arguments):
        # The runner imports LangGraph while this process imports the commands.
        from studio.cli.app import invoke

        sys.exit(invoke(arguments))


def _is_one_path(arguments: list[str]) -> bool:
    """Whether the arguments name a project or a program, and cannot be a command."""
    first = arguments[0]
    plain = len(arguments) == 1 and not first.isalpha() and not first.startswith("-")
    return plain and os.path.exists(first) and Path(first).suffix in ("", ".toml", ".py", ".ipynb")  # noqa: PTH110
