"""The `sgstudio` command."""

from __future__ import annotations

import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments:
        from studio.cli.app import invoke

        sys.exit(invoke(arguments))
    from studio.ui import app

    sys.exit(app.main(None))
