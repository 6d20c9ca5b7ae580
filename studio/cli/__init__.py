"""The `sgstudio` command."""

from studio.cli.entry import main

__all__ = ["main"]
