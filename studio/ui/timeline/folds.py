"""An experiment as the timeline shows it: one lane for all of its reruns."""

from __future__ import annotations

from dataclasses import dataclass

from studio.debugger.threads.steps import Branch
from studio.experiments.results import Outcome, PassRate, Results
from studio.ui.kit.i18n import tr


@dataclass(frozen=True, eq=False)
class Fold:
    results: Results
    branch: Branch
    outcomes: list[Outcome]
    rates: list[PassRate]
    """A search has these in place of outcomes."""

    @classmethod
    def of(cls, results: Results) -> Fold:
        branch = next(each for each in results.thread.branches if each.id == results.began.branch)
        if results.began.kind == "blame":
            return cls(results, branch, [], results.rates())
        return cls(results, branch, results.outcomes(), [])

    @property
    def title(self) -> str:
        if self.rates:
            return tr("Passes when run again")
        return tr("Reruns: {n}", n=len(self.results.reruns))
