"""Counts the model calls of an experiment's reruns against its budget."""

from __future__ import annotations

from studio.core.text import Text
from studio.debugger.threads import prices
from studio.experiments.planning import Plan
from studio.protocol.calls import CallEnded, CallStarted
from studio.protocol.events import Event
from studio.protocol.requests import Options


class Spending:
    def __init__(self, plan: Plan, options: Options) -> None:
        self.calls = self.tokens = 0
        self.cost: float | None = 0
        """It is `None` once a model without a known price has answered."""
        self._plan, self._options = plan, options
        self._open: dict[str, CallStarted] = {}
        self._uncountable = ""

    def receive(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, CallStarted) and event.asks_model:
                self._open[event.id] = event
                self.calls += 1
            elif isinstance(event, CallEnded) and (started := self._open.pop(event.id, None)):
                self._count(started, event)

    def has_room(self, begun: int, finished: int, counted: int | None = None) -> bool:
        """Whether one more rerun is likely to fit, beside those that are under way.

        `counted` is how many have had their calls received, if that is not all that have begun.
        """
        plan, options = self._plan, self._options
        is_cautious = options.has_budget or counted is not None
        counted = begun if counted is None else counted
        for spent, planned, most in (
            (self.calls, plan.calls + plan.judge_calls, plan.max_calls),
            (self.tokens, plan.tokens, options.max_tokens),
            (self.cost or 0, plan.cost, options.max_cost),
        ):
            each = max((planned or 0) / plan.runs, spent / counted if counted else 0)
            if most and not (each or finished) and begun and is_cautious:
                return False  # The first rerun shows what one costs.
            if most and (begun + 1) * each > most * (1 + 1e-9):
                return False
        return True

    def overrun(self) -> str:
        """Why the reruns that are under way must stop at once, if they must."""
        options = self._options
        if self._uncountable:
            return Text(
                "Stopped: the budget cannot count {model}, whose tokens or price are not known.",
                model=self._uncountable,
            )
        over = 0 < self._plan.max_calls < self.calls or 0 < options.max_tokens < self.tokens
        return self.spent() if over or 0 < options.max_cost < (self.cost or 0) else ""

    def spent(self) -> str:
        return Text(
            "Stopped to keep to the budget, after {calls} model calls and {tokens} tokens.",
            calls=f"{self.calls:,}",
            tokens=f"{self.tokens:,}",
        )

    def _count(self, started: CallStarted, ended: CallEnded) -> None:
        if ended.usage is None and (ended.error or ended.output is None):
            return
        price = prices.cost_of(started, ended)
        self.tokens += ended.usage.input + ended.usage.output if ended.usage else 0
        self.cost = None if price is None or self.cost is None else self.cost + price
        options = self._options
        if (options.max_tokens and not ended.usage) or (options.max_cost and price is None):
            self._uncountable = ended.model or started.name
