"""Passes pieces of text on at once, unless they come in a flood."""

from __future__ import annotations

import contextvars
import threading
import time
from collections.abc import Callable

from ..protocol.events import Printed
from .secrets import redact

_SECONDS = 0.03
_FLOOD = 100
"""Pieces in that time, after which the next ones are joined."""
_SHORT = 1000
_LONGEST_LINE = 1 << 16
_STORED = 1 << 20
"""How many characters of one run's output are kept with its thread."""


def printed(task_id: str, text: str, stderr: bool, total: float) -> Printed:
    """`total` counts the characters that the run has printed, with these."""
    return Printed(task_id, redact(text), stderr, kept=total <= _STORED)


class Batches:
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._pieces: list[str] = []
        self._lock = threading.RLock()
        self._since, self._count = 0.0, 0
        self._flush_due = False

    def add(self, text: str) -> None:
        self._pieces.append(text)
        if self._flush_due and len(text) < _SHORT:
            return
        self.flush()
        if (now := time.monotonic()) - self._since > _SECONDS:
            self._since, self._count = now, 0
        self._count += 1
        if self._count > _FLOOD and not self._flush_due:
            self._flush_due = True
            timer = threading.Timer(_SECONDS, contextvars.copy_context().run, [self._flush_late])
            timer.daemon = True
            timer.start()

    def flush(self) -> None:
        with self._lock:
            count = len(self._pieces)  # More may come meanwhile, as `add` takes no lock.
            text = "".join(self._pieces[:count])
            del self._pieces[:count]
            if text:
                self._send(text)

    def _flush_late(self) -> None:
        self._flush_due = False
        self.flush()


class Lines(Batches):
    """Sends whole lines, so that parallel nodes do not mix theirs."""

    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__(self._cut)
        self._send_lines, self._rest = send, ""

    def end_line(self) -> None:
        with self._lock:
            self.flush()
            rest, self._rest = self._rest, ""
            self._send_lines(rest)

    def _cut(self, text: str) -> None:
        text = self._rest + text
        end = len(text) if len(text) - text.rfind("\n") > _LONGEST_LINE else text.rfind("\n") + 1
        self._rest = text[end:]
        self._send_lines(text[:end])
