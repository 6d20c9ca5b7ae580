"""Tells a runner, after each model call, whether its run has spent its budget."""

from __future__ import annotations

import asyncio
from collections import Counter, deque

from studio.core.text import Text
from studio.debugger.backends.local.runner import Runner
from studio.debugger.threads import prices
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Lineage
from studio.protocol.calls import CallEnded, CallStarted, OverBudget
from studio.protocol.events import Event, RunStarted, TaskEnded
from studio.protocol.requests import Options, Priced


class Budget:
    """It counts from the last input, and afresh after each pause that it caused.

    A node that starts again makes its calls again. They are not counted twice, or else it would
    be held at the same call each time.
    """

    def __init__(self, options: Options, thread: Thread, runner: Runner) -> None:
        self.options, self._thread, self._runner = options, thread, runner
        self._calls: Counter[str] = Counter()
        """By task, how many calls it has made since it last started."""
        self._counted: Counter[str] = Counter()
        """By task, the most calls that it had made before a pause ended it."""
        self._overrun = False
        """It is spent, and the nodes that have begun may spend it once more."""
        self._events: Lineage | None = None
        self._started: dict[str, CallStarted] = {}
        self._uncounted: deque[tuple[CallStarted, CallEnded]] = deque()
        self._tokens, self._cost = 0, 0.0
        self._unknown: set[str] = set()
        self._judging: set[asyncio.Task[None]] = set()

    def receive(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, RunStarted):
                branch = next(b for b in self._thread.branches if b.id == event.branch)
                self._events = Lineage(self._thread, branch)
        for _, event in self._events or ():
            self._fold(event)
        for event in events:
            if isinstance(event, CallEnded) and event.id in self._started:
                task = asyncio.ensure_future(self._judge(event.id))
                self._judging.add(task)
                task.add_done_callback(self._judging.discard)

    def _fold(self, event: Event) -> None:
        if isinstance(event, CallStarted) and event.asks_model:
            self._started[event.id] = event
        elif isinstance(event, CallEnded) and event.id in self._started:
            started = self._started[event.id]
            answered = event.output is not None if started.kind == "model" else event.model
            if answered and not event.replayed:
                self._calls[started.task] += 1
                if self._calls[started.task] > self._counted[started.task]:
                    self._uncounted.append((started, event))
        elif isinstance(event, TaskEnded):
            calls = self._calls.pop(event.id, 0)
            if event.repeats:
                self._counted[event.id] = max(calls, self._counted[event.id])
        elif isinstance(event, OverBudget) and event.unknown:
            self._unknown.add(event.unknown)
        elif isinstance(event, OverBudget) and self.options.exits:
            self._overrun = True
        elif isinstance(event, OverBudget) or (
            isinstance(event, RunStarted) and (event.kind == "input" or self._overrun)
        ):
            self._uncounted.clear()
            self._tokens, self._cost, self._overrun = 0, 0.0, False

    async def _judge(self, call: str) -> None:
        over = None
        try:
            if self.options.max_cost:
                await asyncio.to_thread(prices.warm)
            if over := self._over():
                self._fold(over)
        finally:
            self._runner.send(Priced(call, over, not self.options.exits or bool(self._spent(2))))

    def _over(self) -> OverBudget | None:
        max_cost = self.options.max_cost
        while self._uncounted:
            started, ended = self._uncounted.popleft()
            price = prices.cost_of(started, ended) if max_cost else 0
            name = started.name if started.kind == "model" else ended.model
            self._tokens += ended.usage.input + ended.usage.output if ended.usage else 0
            self._cost += price or 0
            if (ended.usage is None or price is None) and name not in self._unknown:
                return OverBudget(_cannot_count(name, has_tokens=bool(ended.usage)), name)
        return self._spent(2 if self._overrun else 1)

    def _spent(self, times: int) -> OverBudget | None:
        max_tokens, max_cost = self.options.max_tokens, self.options.max_cost
        if max_tokens and self._tokens >= max_tokens * times:
            spent, allowed = f"{self._tokens:,}", f"{max_tokens:,}"
            return OverBudget(
                Text("Paused at {n} tokens, with a budget of {budget}", n=spent, budget=allowed)
            )
        if max_cost and self._cost >= max_cost * times:
            spent, allowed = prices.dollars(self._cost), prices.dollars(max_cost)
            return OverBudget(
                Text("Paused at {cost}, with a budget of {budget}", cost=spent, budget=allowed)
            )
        return None


def _cannot_count(model: str, has_tokens: bool) -> Text:
    if has_tokens:
        return Text(
            "Paused: {model} has no known price, so the budget cannot count it", model=model
        )
    return Text(
        "Paused: {model} reports no token counts, so the budget cannot count it", model=model
    )
