"""The history of one key."""

from __future__ import annotations

from studio.debugger.threads.steps import Step


def key_history(step: Step, key: str) -> list[Step]:
    """The steps on the way to this one at which a key changed, newest first."""
    found: list[Step] = []
    at: Step | None = step
    while at:
        if key in at.saved.changes:
            found.append(at)
        at = at.parent
    return found
