"""Fills in a result from its run and its case's expectations."""

from __future__ import annotations

import asyncio
import copy
import statistics
from collections.abc import Callable
from functools import cache

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import path_text
from studio.core.text import Text, lines, sentences
from studio.debugger.program import Program
from studio.debugger.replay.differences import divergence
from studio.debugger.replay.replayer import replayed_by
from studio.debugger.threads import positions, prices
from studio.debugger.threads.trace import Totals
from studio.documents.document import Document
from studio.evals.cases import Case, Expectation
from studio.evals.outcome import RunOutcome
from studio.evals.results import Check, Result
from studio.evals.runner_pool import RunnerPool
from studio.protocol.evals import CheckState, Judge, Score
from studio.protocol.events import Event
from studio.protocol.packing import to_json

_OUTPUT = 4000


class Scorer:
    def __init__(self, judges: Document, pool: RunnerPool, concurrency: int) -> None:
        """Judges come from one document, so that all versions are measured alike."""
        self.on_events: Callable[[list[Event]], None] = lambda events: None
        """It is told of the judge's model calls, and of all else in the runners that it uses."""
        self._pool = pool
        self._slots = asyncio.Semaphore(concurrency)
        self._alone, self._apart = asyncio.Lock(), dict[int, Program]()
        self._judge = cache(judges.model_source)
        self._prices: asyncio.Future[None] | None = None

    async def score(
        self, case: Case, outcome: RunOutcome, program: Program, result: Result
    ) -> None:
        await self._measure(outcome, result)
        if (recording := replayed_by(outcome.thread)) and (
            differs := divergence(outcome.thread, recording)
        ):
            result.end_unchecked("failed", lines(differs.lines()), case)
            return
        ended = outcome.branch.ended
        if ended and ended.status != "done" and all(e.kind != "status" for e in case.expect):
            result.end_unchecked("error", why_unfinished(outcome), case)
            return
        broken = False
        for expected in case.expect:
            try:
                check = await self.check(expected, case, outcome, program)
            except StudioError as error:
                check, broken = Check(expected.label, False, str(error)), True
            result.checks.append(check)
        if scores := [check.score for check in result.checks if check.score is not None]:
            result.score = statistics.fmean(scores)
        if broken:
            result.score = None  # A judge that fails says nothing of the run.
        missed = [check for check in result.checks if not check.passed]
        result.message = lines(
            sentences(Text("Expected {outcome}.", outcome=c.label), c.detail) for c in missed
        )
        result.status = "error" if broken else "failed" if missed else "passed"

    async def check(
        self, expected: Expectation, case: Case, outcome: RunOutcome, program: Program
    ) -> Check:
        """It raises `StudioError` if the expectation cannot be checked."""
        score = await self._check(expected, case, outcome, program)
        value = 1 - score.value if expected.negated and score.value is not None else score.value
        return Check(expected.label, score.passed != expected.negated, score.detail, value)

    async def _measure(self, outcome: RunOutcome, result: Result) -> None:
        if any(call.usage for call in outcome.trace.calls):
            self._prices = self._prices or asyncio.ensure_future(asyncio.to_thread(prices.warm))
            await asyncio.shield(self._prices)
        totals = Totals.of(outcome.trace.calls)
        result.calls, result.tokens, result.cost = totals.calls, totals.tokens, totals.cost
        outcome.secrets.learn_fields([outcome.state])
        result.output = outcome.public(outcome.text())[:_OUTPUT]

    async def _check(
        self, expected: Expectation, case: Case, outcome: RunOutcome, program: Program
    ) -> Score:
        if expected.kind == "python":
            position = positions.position_of(outcome.thread, outcome.moment)
            request: CheckState | Judge = CheckState(position, expected.value, expected.at_least)
        elif expected.kind == "judge":
            program, source = self._judge(expected.model)
            given = case.input if isinstance(case.input, str) else to_json(case.input)
            output = outcome.text(expected.key)
            request = Judge(source, expected.value, given, output, expected.at_least)
        else:
            return outcome.check(expected)
        try:
            return await self._ask(request, case, program)
        except StudioError as error:
            if error.code != ErrorCode.LOAD:
                raise
        # Another case may have ended the process. A copy of the program gets a new one.
        async with self._alone:
            apart = self._apart.setdefault(id(program), copy.copy(program))
            return await self._ask(request, case, apart)

    async def _ask(self, request: CheckState | Judge, case: Case, program: Program) -> Score:
        async with (
            self._slots,
            self._pool.lease(program, case.config, context=case.context) as lease,
        ):
            lease.on_events = self.on_events
            try:
                return await asyncio.wait_for(lease.call(request), 300)
            except TimeoutError:
                self._pool.retire(lease)
                raise StudioError(ErrorCode.REQUEST, "It gave no answer in five minutes.") from None


def why_unfinished(outcome: RunOutcome) -> str:
    ended = outcome.branch.ended
    assert ended
    if ended.error:
        message, node = ended.error.message, path_text(ended.error.path)
        return Text("In {node}: {error}", node=node, error=message) if node else message
    for question in outcome.moment.questions:
        return Text(
            "{node} asks {question}, and the case has no answer for it.",
            node=path_text(question.path),
            question=to_json(outcome.public(question.value))[:300],
        )
    if ended.reason == "limit":
        return Text("It reached the step limit.")
    return Text("It stopped before its end.")
