"""The tries of one model call, which are kept as long as its thread is."""

from __future__ import annotations

import contextlib
import hashlib
import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from studio.debugger.threads.history import History
from studio.debugger.threads.trace import Span
from studio.evals.cases import write_file
from studio.protocol import packing, wire
from studio.protocol.calls import CallEnded, CallStarted

KEPT = 20


@dataclass(frozen=True)
class Setup:
    """What a call is tried with. What it leaves out stays as the graph has it."""

    prompts: dict[str, str] = field(default_factory=dict)
    model: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """`None` takes an option away."""


@dataclass(frozen=True)
class Attempt:
    span: Span
    sent: Any
    reply: Any
    settings: dict[str, Any]
    """What the client says that it sent beside the messages."""
    setup: Setup = field(default_factory=Setup)

    @classmethod
    def of(cls, started: CallStarted, ended: CallEnded, setup: Setup) -> Attempt:
        """The two events refer to nothing that is stored."""
        span = Span("model", started.name, started.time, 0, started=started, ended=ended)
        span.seconds, span.error = ended.seconds, ended.error
        span.status = "failed" if ended.error else "done"
        sent, reply, settings = (
            packed and packing.unpack(packed, packing.plain_object)
            for packed in (started.input, ended.output, started.settings)
        )
        return cls(span, sent, reply, settings or {}, setup)


class Tries:
    def __init__(self, history: History, thread_id: str, call: CallStarted) -> None:
        self._history, self._folder = history, history.tries_folder(thread_id)
        # The database may be someone else's, so it must not choose a file's name.
        self._name = hashlib.sha256(call.id.encode()).hexdigest()[:16]

    def read(self) -> list[Attempt]:
        """The oldest first. A file that is damaged is passed over."""
        found = []
        for file in self._files():
            with contextlib.suppress(OSError, ValueError, TypeError, wire.WireError):
                setup, started, ended = wire.decode(file.read_bytes())
                found.append(Attempt.of(started, ended, Setup(**json.loads(setup))))
        return found

    def keep(self, attempt: Attempt) -> None:
        setup = json.dumps(self._history.secrets().hide_found(asdict(attempt.setup)))
        data = wire.encode([setup, attempt.span.started, attempt.span.ended])
        self._history.require_project()
        write_file(self._folder / f"{self._name}-{time.time_ns()}", data)
        for old in self._files()[:-KEPT]:
            old.unlink(missing_ok=True)

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"{self._name}-*"))
