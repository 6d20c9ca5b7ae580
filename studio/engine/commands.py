"""What the editor's requests do to a run in progress, in a runner and in a program alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..protocol import requests
from .stepping.budget import priced
from .stepping.run import Run


def command_for(request: requests.Request[Any]) -> Callable[[Run], None] | None:
    """These get no reply. Carry them out away from the event loop, which a pause may block."""
    if isinstance(request, requests.Go):
        return lambda run: run.go(request)
    if isinstance(request, requests.Drain):
        return lambda run: run.gate.drain()
    if isinstance(request, requests.SetBreakpoints):
        return lambda run: run.set_breakpoints(request.breakpoints)
    if isinstance(request, requests.Priced):
        return lambda run: priced(run, request)
    return None
