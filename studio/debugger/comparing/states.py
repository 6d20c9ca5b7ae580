"""The differences between the states at two steps, of one thread or of two."""

from __future__ import annotations

from dataclasses import dataclass

from studio.debugger.comparing.texts import is_alike
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import NOW, Branch, Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import Value


@dataclass(frozen=True)
class Side:
    """A run as far as a step."""

    thread: Thread
    branch: Branch
    step: Step
    until: int
    """The number of its last event. At the end of a branch, that takes in a node that failed."""

    @classmethod
    def at(cls, thread: Thread, step: Step) -> Side:
        return cls(thread, step.branch, step, NOW if step is step.branch.head else step.index)

    @classmethod
    def end_of(cls, thread: Thread, branch: Branch) -> Side | None:
        """`None` if the branch has saved nothing."""
        step = Moment.at(branch).root
        return cls(thread, branch, step, NOW) if step else None

    def value(self, key: str) -> Value | None:
        return self.thread.value(self.step.state[key]) if key in self.step.state else None


@dataclass(frozen=True)
class Difference:
    key: str
    left: Value | None
    right: Value | None


@dataclass(frozen=True)
class Comparison:
    shared: Step | None
    """The last step on the way to both, where they diverge. Two threads have none."""
    left: list[Step]
    """The steps from the shared step to the one on the left."""
    right: list[Step]
    differences: list[Difference]
    same: list[str]


def compare(left: Side, right: Side) -> Comparison:
    ways = [side.branch.path_to(side.step.index) for side in (left, right)]
    common = sum(a is b for a, b in zip(*ways, strict=False))
    mine, theirs = left.step.state, right.step.state
    keys = list({**mine, **theirs})
    changed = (key for key in keys if mine.get(key) != theirs.get(key))
    found = (Difference(key, left.value(key), right.value(key)) for key in changed)
    # Values that are stored differently and yet read as equal differ in a type, or in an array.
    differences = [d for d in found if d.left == d.right or not is_alike(d.left, d.right)]
    same = [key for key in keys if all(key != each.key for each in differences)]
    shared = ways[0][common - 1] if common else None
    return Comparison(shared, ways[0][common:], ways[1][common:], differences, same)
