"""Tells a runner, after each model call, whether its run has spent its budget."""

from __future__ import annotations

import asyncio
from collections import deque

from studio.core.text import Text
from studio.debugger.backends.local.runner import Runner
from studio.debugger.threads import prices
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Lineage
from studio.protocol.calls import CallEnded, CallStarted, OverBudget
from studio.protocol.events import Event, RunStarted
from studio.protocol.requests import Options, Priced


class Budget:
    """It counts from the last input, and afresh after each pause that it caused."""

    def __init__(self, options: Options, thread: Thread, runner: Runner) -> None:
        self._options, self._thread, self._runner = options, thread, runner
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
        if isinstance(event, CallStarted) and event.kind == "model":
            self._started[event.id] = event
        elif isinstance(event, CallEnded) and event.id in self._started:
            if event.output is not None and not event.replayed:
                self._uncounted.append((self._started[event.id], event))
        elif isinstance(event, OverBudget) and event.unknown:
            self._unknown.add(event.unknown)
        elif isinstance(event, OverBudget) or getattr(event, "kind", "") == "input":
            self._uncounted.clear()
            self._tokens, self._cost = 0, 0.0

    async def _judge(self, call: str) -> None:
        over = None
        try:
            if self._options.max_cost:
                await asyncio.to_thread(prices.warm)
            if over := self._over():
                self._fold(over)
        finally:
            self._runner.send(Priced(call, over))

    def _over(self) -> OverBudget | None:
        max_tokens, max_cost = self._options.max_tokens, self._options.max_cost
        while self._uncounted:
            started, ended = self._uncounted.popleft()
            price, name = prices.cost_of(started, ended) if max_cost else 0, started.name
            self._tokens += ended.usage.input + ended.usage.output if ended.usage else 0
            self._cost += price or 0
            if (ended.usage is None or price is None) and name not in self._unknown:
                return OverBudget(_cannot_count(name, has_tokens=bool(ended.usage)), name)
        if max_tokens and self._tokens >= max_tokens:
            spent, allowed = f"{self._tokens:,}", f"{max_tokens:,}"
            return OverBudget(
                Text("Paused at {n} tokens, with a budget of {budget}", n=spent, budget=allowed)
            )
        if max_cost and self._cost >= max_cost:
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
