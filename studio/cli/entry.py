"""Where the `sgstudio` command begins."""

from __future__ import annotations

import io
import sys

from studio.cli import early_runner


def main() -> None:
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows would take only Latin text.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    with early_runner.started_for(arguments):
        # The runner imports LangGraph while this process imports the commands.
        from studio.cli.app import invoke

        sys.exit(invoke(arguments or ["open"]))
