"""Whether one evaluation did better than another by more than noise would explain.

Both ran the same cases, so each case is set against itself. Its repeats count as their mean: more
of them steady its figure, and only more cases tell how far that holds for others.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from statistics import fmean, pvariance
from typing import Literal

from studio.core.text import Text
from studio.evals.results import Evaluation, Summary
from studio.experiments.statistics import Z, wilson


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Gain:
    measure: Literal["passed", "score"]
    cases: int
    """Those that have a result on both sides. No other counts."""
    before: Estimate
    after: Estimate
    difference: Estimate

    @property
    def verdict(self) -> Literal["better", "worse", "unclear"]:
        change = self.difference
        return "better" if change.low > 0 else "worse" if change.high < 0 else "unclear"

    @property
    def title(self) -> Text:
        return Text("Passed") if self.measure == "passed" else Text("Mean score")

    @property
    def sentence(self) -> Text:
        change, cases = self.text(self.difference, "+"), f"{self.cases:,}"
        return {
            "better": Text("Better: {change}. Cases: {n}.", change=change, n=cases),
            "worse": Text("Worse: {change}. Cases: {n}.", change=change, n=cases),
            "unclear": Text("Within the noise: {change}. Cases: {n}.", change=change, n=cases),
        }[self.verdict]

    def number(self, value: float, sign: str = "") -> str:
        return format(value, sign + ("z.0%" if self.measure == "passed" else "z.2f"))

    def text(self, estimate: Estimate, sign: str = "") -> Text:
        mean, low, high = (self.number(each, sign) for each in astuple(estimate))
        return Text("{mean} ({low} to {high})", mean=mean, low=low, high=high)


_MEASURES: dict[Literal["passed", "score"], Callable[[Summary], float | None]] = {
    "passed": lambda total: total.score,
    "score": lambda total: total.mean_score,
}


def gains(before: Evaluation, after: Evaluation) -> list[Gain]:
    """The gain in the share that passed, and in the score if the cases give one."""
    old, new = ({n: own.summary() for n, own in e.by_case().items()} for e in (before, after))
    found = []
    for measure, read in _MEASURES.items():
        both = ((read(old[name]), read(new[name])) for name in old if name in new)
        if pairs := [(a, b) for a, b in both if a is not None and b is not None]:
            was, now = (_share(side) for side in zip(*pairs, strict=True))
            found.append(Gain(measure, len(pairs), was, now, paired([b - a for a, b in pairs])))
    return found


def _share(values: Sequence[float]) -> Estimate:
    """Scores from 0 to 1 vary no more than passes and fails do, so Wilson's interval holds."""
    return Estimate(fmean(values), *wilson(sum(values), len(values)))


def paired(differences: Sequence[float]) -> Estimate:
    """For passes and fails, this is Bonett and Price's interval for paired proportions.

    It adds one case that got better and one that got worse, each by the most that any changed.
    Without them, a few cases that happened to change alike would seem certain.
    """
    most = max(map(abs, differences))
    most = most if most > 1e-9 else 1.0
    padded = [*differences, most, -most]
    middle, half = fmean(padded), Z * math.sqrt(pvariance(padded) / len(padded))
    return Estimate(fmean(differences), max(middle - half, -1.0), min(middle + half, 1.0))
