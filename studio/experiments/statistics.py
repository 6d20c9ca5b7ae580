"""Intervals, and the search for the step at which the chance of passing collapses.

A run has points 0 to n - 1, one before each of its steps. A rerun from a point passes with some
chance, and after the last step that chance is 0. The search weighs many shapes that those chances
may have, each of which stands for one answer, and asks for the reruns that best tell the answers
apart.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Answer = int | Literal["start", "gradual"]
"""The deciding step, or that the run fails from its start, or that no one step decides it."""

Z = 1.96
_SURE, _ENOUGH = 0.995, 0.9
"""The probability of an answer at which the search ends early, and at which it may be given."""
_LEAST_RUNS = 4
"""A step is blamed only with this many reruns from each side of it."""
_SAMPLED = 150
_PRIORS = {"step": 0.6, "start": 0.15, "gradual": 0.25}
_BEFORE = (0.18, 0.3, 0.45, 0.6, 0.75, 0.9, 0.97)
_AFTER = {0.01: 0.6, 0.08: 0.25, 0.2: 0.15}
"""The chances that are left after a collapse, each with its weight."""
_NEVER = (0.005, 0.04, 0.1)


def wilson(count: float, runs: int) -> tuple[float, float]:
    """The 95% interval for the chance of something that came `count` times in `runs`."""
    if not runs:
        return 0.0, 1.0
    middle = (count + Z**2 / 2) / (runs + Z**2)
    half = Z * math.sqrt(count * (runs - count) / runs + Z**2 / 4) / (runs + Z**2)
    return (middle - half if count else 0.0), (middle + half if count < runs else 1.0)


@dataclass(frozen=True, slots=True)
class _Shape:
    """The chance goes from `first` to `high` at point `top`, and falls to `low` at `bottom`."""

    answer: Answer
    first: float
    high: float
    low: float
    top: int
    bottom: int

    def at(self, point: int) -> float:
        if point >= self.bottom:
            return self.low
        if point >= self.top:
            return self.high + (self.low - self.high) * (point - self.top) / (
                self.bottom - self.top
            )
        return self.first + (self.high - self.first) * point / self.top


def _shapes(points: int) -> Iterator[tuple[_Shape, float]]:
    for low in _NEVER:
        yield _Shape("start", low, low, low, 0, 0), 1
    falls = [(h, low, w) for h in _BEFORE for low, w in _AFTER.items() if low <= h / 3]
    for step, (high, low, weight) in itertools.product(range(points), falls):
        # Each risk that the run got past has raised its chance, and small slips have lowered it.
        for first, share in ((high, 2), (high * 0.55, 1.5), (min(high * 1.4, 0.97), 0.5)):
            yield _Shape(step, first, high, low, step, step + 1), weight * share
    for width in {3, 4, 6, 9, 13, points // 2, points * 3 // 4, points}:
        tops = range(0, points - width + 1, max(width // 4, 1)) if width > 2 else ()
        for top, (high, low, weight) in itertools.product(tops, falls):
            if low < 0.1:
                yield _Shape("gradual", high, high, low, top, top + width), weight / len(tops)


class Search:
    def __init__(self, points: int) -> None:
        self.runs, self.passed = Counter[int](), Counter[int]()
        self._points = points
        weighed = list(_shapes(points))
        totals: defaultdict[str, float] = defaultdict(float)
        for shape, weight in weighed:
            totals[_kind(shape)] += weight
        self._shapes = [shape for shape, _ in weighed]
        self._weights = _normal([w * _PRIORS[_kind(s)] / totals[_kind(s)] for s, w in weighed])

    def add(self, point: int, passed: bool) -> None:
        self.runs[point] += 1
        self.passed[point] += passed
        self._weights = self._after(self._weights, point, passed)

    def likeliest(self) -> tuple[Answer, float]:
        chances: defaultdict[Answer, float] = defaultdict(float)
        for shape, weight in zip(self._shapes, self._weights, strict=True):
            chances[shape.answer] += weight
        return max(chances.items(), key=lambda pair: pair[1])

    def answer(self, early: bool = False) -> Answer | None:
        """`None` if the reruns do not tell. To stop `early` takes more certainty."""
        answer, chance = self.likeliest()
        if chance < (_SURE if early else _ENOUGH) or self._unseen(answer):
            return None
        return answer

    def next(self, count: int) -> list[int]:
        """The points to run from, all at once."""
        answer, chance = self.likeliest()
        chosen = self._unseen(answer)[:count] if chance >= _ENOUGH else []
        weights = self._weights
        while len(chosen) < count:
            point, expected = self._most_telling(weights)
            chosen.append(point)
            weights = self._after(weights, point, expected)  # So the next choice adds to this one.
        return chosen

    def _unseen(self, answer: Answer) -> list[int]:
        """The reruns that must still be made, so that the counts alone show an answer."""
        if isinstance(answer, int):
            sides = [point for point in (answer, answer + 1) if point < self._points]
        else:
            sides = [0]
        lacking = [point for point in sides for _ in range(_LEAST_RUNS - self.runs[point])]
        return lacking or ([answer] if isinstance(answer, int) and not self.passed[answer] else [])

    def _after(self, weights: list[float], point: int, passed: float) -> list[float]:
        chances = (shape.at(point) for shape in self._shapes)
        pairs = zip(weights, chances, strict=True)
        return _normal([w * p**passed * (1 - p) ** (1 - passed) for w, p in pairs])

    def _most_telling(self, weights: list[float]) -> tuple[int, float]:
        """The point whose result says most about the answer, and its chance of passing."""
        groups: defaultdict[Answer, list[tuple[_Shape, float]]] = defaultdict(list)
        for shape, weight in self._sample(weights):
            groups[shape.answer].append((shape, weight))
        edges = {p for group in groups.values() for s, _ in group for p in (s.top, s.bottom)}
        totals = [sum(weight for _, weight in group) for group in groups.values()]
        whole, best = sum(totals), (-1.0, 0, 0.0)
        for point in sorted({0, *edges} - {self._points}):
            parts = [sum(w * shape.at(point) for shape, w in group) for group in groups.values()]
            within = sum(t * _entropy(part / t) for part, t in zip(parts, totals, strict=True))
            chance = sum(parts) / whole
            best = max(best, (_entropy(chance) - within / whole, point, chance))
        return best[1:]

    def _sample(self, weights: list[float]) -> Iterator[tuple[_Shape, float]]:
        """Some shapes that stand for all. Going by the root of the weight keeps the rivals in."""
        roots = list(map(math.sqrt, weights))
        stride = sum(roots) / _SAMPLED
        due = stride / 2
        for shape, root in zip(self._shapes, roots, strict=True):
            due -= root
            if due < 0:
                times = math.ceil(-due / stride)
                due += times * stride
                yield shape, times * root


def _kind(shape: _Shape) -> str:
    return "step" if isinstance(shape.answer, int) else shape.answer


def _normal(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]


def _entropy(chance: float) -> float:
    return -chance * math.log(chance) - (1 - chance) * math.log(1 - chance)
