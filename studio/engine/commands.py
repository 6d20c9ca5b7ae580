"""What the editor's requests do to a run in progress, in a runner and in a program alike."""

from __future__ import annotations

import threading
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


class Commands:
    """Hands commands to a run, also those that overtook its start."""

    def __init__(self) -> None:
        self.run: Run | None = None
        self.early: list[Callable[[Run], None]] = []
        self._lock = threading.Lock()

    def give(self, command: Callable[[Run], None]) -> None:
        with self._lock:
            if run := self.run:
                command(run)
            else:
                self.early.append(command)

    def started(self, run: Run) -> None:
        with self._lock:
            self.run = run
            for command in self.early:
                command(run)
