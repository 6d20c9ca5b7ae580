"""What live cases are likely to spend, and the budget that they keep to together."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from statistics import fmean

from studio.debugger.threads import prices
from studio.evals.cases import Case
from studio.evals.results import Evaluation
from studio.evals.running import Budget, CasePlan
from studio.experiments.planning import Plan
from studio.experiments.spending import Spending
from studio.protocol.calls import CallEnded
from studio.protocol.events import Event
from studio.protocol.requests import Options


def estimate(
    cases: Sequence[Case],
    plans: Sequence[CasePlan],
    options: Options,
    latest: Mapping[str, Evaluation],
    max_calls: int = 0,
) -> Plan:
    """It goes by the latest results. A case that has none counts as the mean of the others."""
    runs = sum(p.repeat for p in plans for case in cases if p.asks_models(case, options))
    live = [case for case in cases if any(p.asks_models(case, options) for p in plans)]
    known = [r for c in live if c.name in latest for r in latest[c.name].results]
    known = [result for result in known if result.calls is not None]

    def total(figures: list[float | None]) -> float | None:
        counted = [each for each in figures if each is not None]
        return fmean(counted) * runs if counted and len(counted) == len(figures) else None

    calls, tokens = total([r.calls for r in known]), total([r.tokens for r in known])
    cost = None if any(p.model for p in plans) else total([r.cost for r in known])
    judges = sum(each.kind == "judge" for case in cases for each in case.expect)
    return Plan(
        *(runs, round(calls or 0), None if tokens is None else round(tokens), cost, max_calls),
        *({}, {}, judges * sum(plan.repeat for plan in plans)),
    )


class CaseBudget(Budget):
    """A case begins only if it is likely to fit, and then runs to its end."""

    def __init__(self, plan: Plan, options: Options) -> None:
        self.why_stopped = ""
        self._spending = Spending(plan, options)
        self._begun = self._finished = 0
        self._changed, self._queue = asyncio.Event(), asyncio.Lock()
        self._is_limited = bool(plan.max_calls or options.has_budget)

    async def admit(self) -> bool:
        async with self._queue:
            return await self._admit_next()

    async def _admit_next(self) -> bool:
        if self._is_limited and not self._begun:
            await asyncio.to_thread(prices.warm)
        while not self._has_room() and self._begun > self._finished:
            self._changed.clear()
            await self._changed.wait()
        if not self._has_room():
            self.why_stopped = self._spending.overrun() or self._spending.spent()
            return False
        self._begun += 1
        return True

    def finish(self, events: Sequence[Event]) -> None:
        self.receive(events)
        self._finished += 1
        self._changed.set()

    def receive(self, events: Sequence[Event]) -> None:
        if self._is_limited:
            free = {each.id for each in events if isinstance(each, CallEnded) and each.replayed}
            self._spending.receive([e for e in events if getattr(e, "id", None) not in free])

    def _has_room(self) -> bool:
        spending, begun, finished = self._spending, self._begun, self._finished
        return not spending.overrun() and spending.has_room(begun, finished, counted=finished)
