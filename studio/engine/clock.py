"""Time that stands still while a run is paused, so that no timeout counts the pause."""

from __future__ import annotations

import time


class Clock:
    def __init__(self) -> None:
        # One attribute, so that another thread never sees half a change.
        self._state: tuple[float, float | None] = (0.0, None)

    def now(self) -> float:
        skipped, frozen = self._state
        return time.monotonic() - skipped if frozen is None else frozen

    def freeze(self) -> None:
        self._state = (self._state[0], self.now())

    def thaw(self) -> None:
        if (frozen := self._state[1]) is not None:
            self._state = (time.monotonic() - frozen, None)
