"""The client of the runner, shared by the window and the command line. Start at `Session`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from studio.debugger.session import Session

__all__ = ["Session"]


def __getattr__(name: str) -> Any:
    # The command line starts a runner before it pays for importing the rest.
    if name != "Session":
        raise AttributeError(name)
    from studio.debugger.session import Session

    return Session
