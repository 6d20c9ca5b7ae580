"""The client of the runner, shared by the window and the command line. Start at `Session`."""

from studio.debugger.session import Session

__all__ = ["Session"]
