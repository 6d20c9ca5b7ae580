"""Differences between steps, and the history of one key."""

from __future__ import annotations

from dataclasses import dataclass

from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import Value


@dataclass(frozen=True)
class Difference:
    key: str
    left: Value | None
    right: Value | None


@dataclass(frozen=True)
class Comparison:
    shared: Step | None
    """The last step on the way to both, where they diverge."""
    left: list[Step]
    """The steps from the shared step to the one on the left."""
    right: list[Step]
    differences: list[Difference]
    same: list[str]


def compare(thread: Thread, left: Step, right: Step) -> Comparison:
    ways = [step.branch.path_to(step.index) for step in (left, right)]
    common = sum(a is b for a, b in zip(*ways, strict=False))
    keys = list({**left.state, **right.state})
    same = [key for key in keys if left.state.get(key) == right.state.get(key)]

    def value(step: Step, key: str) -> Value | None:
        return thread.value(step.state[key]) if key in step.state else None

    differences = [Difference(k, value(left, k), value(right, k)) for k in keys if k not in same]
    shared = ways[0][common - 1] if common else None
    return Comparison(shared, ways[0][common:], ways[1][common:], differences, same)


def key_history(step: Step, key: str) -> list[Step]:
    """The steps on the way to this one at which a key changed, newest first."""
    found: list[Step] = []
    at: Step | None = step
    while at:
        if key in at.saved.changes:
            found.append(at)
        at = at.parent
    return found
