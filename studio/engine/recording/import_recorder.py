"""Records and replays the calls that a program makes while it is loaded, before any run."""

from __future__ import annotations

import copy
import sqlite3
from typing import NoReturn

from ...core.text import Text
from ...protocol.calls import IMPORT, Blocked, Replay, blocked_text
from ..storage.journal import Journal
from ..storage.serde import Serde
from .http_tap import LARGEST
from .recorder import CallRequest, Fits, Halted, Outcome, Recorder, lost
from .tool_calls import running_tool


class ImportRecorder(Recorder):
    """One load serves many runs, so it keeps its calls in memory."""

    def __init__(self, recorded: dict[str, list[bytes]] | None) -> None:
        serde = Serde(Journal(sqlite3.connect(":memory:"), None, "", 0))
        replay = None if recorded is None else Replay("", [])
        super().__init__(lambda make: None, serde, replay, lambda: None)
        self._recorded = {digest: list(calls) for digest, calls in (recorded or {}).items()}
        self._calls: list[tuple[CallRequest, Outcome]] = []
        self._size = 0

    def for_run(self) -> ImportRecorder:
        """A copy for a factory that is called for one run, whose calls belong to no other."""
        copied = copy.copy(self)
        copied._recorded = {digest: list(calls) for digest, calls in self._recorded.items()}
        copied._calls = list(self._calls)
        return copied

    def copy_to(self, recorder: Recorder) -> None:
        for asked, outcome in list(self._calls):
            recorder.keep(asked, outcome, IMPORT)

    def keep(self, asked: CallRequest, outcome: Outcome, owner: str = "") -> None:
        if (tool := running_tool.get()) and tool.held is not None:
            tool.held.append(lambda: self.keep(asked, outcome))
            return
        self._size += len(outcome.get("body", b""))
        if self._size > LARGEST:
            why = Text(
                "Replies past the first {size} MB of an import are not recorded.",
                size=LARGEST >> 20,
            )
            asked, outcome = CallRequest(asked.kind, asked.name, None, asked.digest), lost(why)
        self._calls.append((asked, outcome))
        super().keep(asked, outcome)

    def find(self, asked: CallRequest, fits: Fits | None = None) -> Outcome | None:
        """Equal calls get their replies in order, and the last one from then on."""
        if not (left := self._recorded.get(asked.digest)):
            return None
        return self._play(asked, left.pop(0) if len(left) > 1 else left[0])

    def diverge(self, asked: CallRequest, why: str = "") -> NoReturn:
        raise Halted(
            Text(
                "While it was loaded, the program made a call ({call}). "
                "{why} Record the run again.",
                call=asked.name,
                why=why or Text("The recording does not have it."),
            )
        )

    def block(self, kind: Blocked, what: str) -> NoReturn:
        raise Halted(blocked_text(Text("While it was loaded, the program"), kind, what))
