"""Records and replays the calls that a program makes while it is loaded, before any run."""

from __future__ import annotations

import sqlite3
from typing import NoReturn

from ...protocol.calls import IMPORT, Replay
from ..storage.journal import Journal
from ..storage.serde import Serde
from .http_tap import LARGEST
from .recorder import CallRequest, Halted, Outcome, Recorder


class ImportRecorder(Recorder):
    """One load serves many runs, so it keeps its calls in memory."""

    def __init__(self, recorded: dict[str, list[bytes]] | None) -> None:
        serde = Serde(Journal(sqlite3.connect(":memory:"), None, "", 0))
        replay = None if recorded is None else Replay("", [])
        super().__init__(lambda make: None, serde, replay, lambda: None)
        self._recorded = {digest: list(calls) for digest, calls in (recorded or {}).items()}
        self._calls: list[tuple[CallRequest, Outcome]] = []
        self._size = 0

    def copy_to(self, tape: Recorder) -> None:
        for asked, outcome in list(self._calls):
            tape.keep(asked, outcome, IMPORT)

    def keep(self, asked: CallRequest, outcome: Outcome, owner: str = "") -> None:
        self._size += len(outcome.get("body", b""))
        if self._size > LARGEST:
            lost = f"Replies past the first {LARGEST >> 20} MB of an import are not recorded."
            asked, outcome = CallRequest(asked.kind, asked.name, None, asked.digest), {"lost": lost}
        self._calls.append((asked, outcome))
        super().keep(asked, outcome)

    def find(self, asked: CallRequest) -> Outcome | None:
        """Equal calls get their replies in order, and the last one from then on."""
        if not (left := self._recorded.get(asked.digest)):
            return None
        return self._play(asked, left.pop(0) if len(left) > 1 else left[0])

    def diverge(self, asked: CallRequest, why: str = "") -> NoReturn:
        raise Halted(
            f"While it was loaded, the program made a call ({asked.name}). "
            f"{why or 'The recording does not have it.'} Record the run again."
        )

    def block(self, address: str) -> NoReturn:
        raise Halted(
            f"While it was loaded, the program tried to connect to {address}. "
            "A replay makes only recorded calls."
        )
