"""Holds a run whose budget is spent. The editor, which has the prices, says when it is."""

from __future__ import annotations

import asyncio
from typing import Any

from langchain_core.callbacks import AsyncCallbackHandler

from ...protocol.requests import Priced
from ..recording.tracer import Tracing
from .run import Run


class BudgetGuard(AsyncCallbackHandler):
    """Holds a node at its next model call while the budget is spent.

    It is asynchronous so that the event loop stays free. LangChain waits for it in sync calls too.
    """

    ignore_chain = True

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def ignore_llm(self) -> bool:
        return not self._run.over_budget

    ignore_chat_model = ignore_llm

    async def on_llm_start(self, *args: Any, **details: Any) -> None:
        if permit := self._run.spending():
            await asyncio.wrap_future(permit)

    on_chat_model_start = on_llm_start


def priced(run: Run, verdict: Priced) -> None:
    if verdict.over:
        run.journal.add(verdict.over)
        run.over_budget |= verdict.at_once and not verdict.over.unknown
        halt = run.gate.halt if verdict.at_once else run.gate.halt_between_nodes
        halt("limit", verdict.over.message)
    if (tracer := Tracing.attended) and (
        waiting := (tracer.unpriced or {}).pop(verdict.call, None)
    ):
        waiting.set()
