"""Plays one rerun: a fork that runs beside others, in a runner of the experiment's own."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, map_values
from studio.debugger.backends.local.runners import Lease
from studio.debugger.intent import Intent
from studio.debugger.program import Program
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.script import Script, Turn
from studio.debugger.threads.history import History
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.versions import mark_described
from studio.evals.cases import Case, Expectation
from studio.evals.effects import refusal
from studio.evals.outcome import RunOutcome
from studio.evals.runner_pool import RunnerPool
from studio.evals.scoring import Scorer, why_unfinished
from studio.protocol.evals import RerunEnded
from studio.protocol.events import Event, MemoryReplaced
from studio.protocol.requests import Breakpoint, Consent, Options, Rerun

Judging = Callable[[RunOutcome, RerunEnded], Awaitable[None]]
"""Fills in what came of a rerun."""


@dataclass
class Rerunner:
    history: History
    thread: Thread
    branch: Branch
    program: Program
    options: Options
    consent: Consent
    pool: RunnerPool
    scorer: Scorer
    timeout: float
    on_events: Callable[[list[Event]], None]
    _turn: asyncio.Lock | None = field(default=None, init=False)
    _has_kept_version: bool = field(default=False, init=False)

    async def rerun(
        self,
        result: RerunEnded,
        fork: Intent,
        judge: Judging,
        turns: Sequence[Turn],
        stops: Sequence[Breakpoint],
    ) -> None:
        """Fork, go on with these turns, and have `result` filled in."""
        options = self.options

        async def attempt() -> None:
            script = Script(turns, begun=True) if turns else None
            async with self.pool.lease(self.program, options.config, 0, options.context) as lease:
                lease.on_events = self.on_events
                try:
                    async with asyncio.timeout(self.timeout):
                        branch = await self._play(lease, fork, script, list(stops), result)
                        await _judged(judge(RunOutcome(self.thread, branch), result), result)
                except TimeoutError:
                    self.pool.retire(lease)
                    limit = f"{self.timeout:g}"
                    result.error = Text("It had not finished after {n} seconds.", n=limit)

        # Once a runner has died, the reruns take turns, so that only the cause counts as an error.
        while True:
            turn = self._turn
            try:
                async with turn or contextlib.nullcontext():
                    await attempt()
            except StudioError as error:
                if error.code != ErrorCode.RUNNER_ENDED:
                    raise
                self._turn = self._turn or asyncio.Lock()
                if turn is None:
                    continue
                result.error = error.message
            return

    async def passes(self, expected: Expectation, outcome: RunOutcome) -> bool:
        turns = Recording(self.thread, outcome.branch).turns if expected.kind == "judge" else ()
        given = turns[-1].input if turns else None
        case = Case("", given, context=self.options.context, config=self.options.config)
        return (await self.scorer.check(expected, case, outcome, self.program)).passed

    async def _play(
        self,
        lease: Lease,
        fork: Intent,
        script: Script | None,
        stops: list[Breakpoint],
        result: RerunEnded,
    ) -> Branch:
        thread, history = self.thread, self.history
        assert fork.step
        if not self._has_kept_version:
            history.keep_version(lease.version)
            self._has_kept_version = True
        since = (e for e in thread.events[fork.step.index :] if isinstance(e, MemoryReplaced))
        rerun = Rerun(result.experiment, fork.step.saved.time, list(since))
        options = replace(self.options, max_tokens=0, max_cost=0)
        branch, intent = self.branch, fork
        while True:
            start = intent.plan(thread, branch, options, stops)
            mark_described(start.position, thread, history.version)
            start.version, start.unattended, start.replay = lease.version.hash, True, None
            start.rerun, start.consent = rerun, self.consent
            ended = await lease.runner.call(start)
            if ended.unallowed:
                raise refusal([ended.unallowed])
            history.catch_up(thread)
            result.branch = start.fork.branch if start.fork else branch.id
            branch = next(each for each in reversed(thread.branches) if each.id == result.branch)
            if not (script and (then := script.next(Moment.at(branch), ended))):
                return branch
            intent = then


def error_of(outcome: RunOutcome, wanted: str | Expectation) -> str:
    """Why a run cannot be judged. One that waits at a question is judged as it stands."""
    ended = outcome.branch.ended
    asks_status = isinstance(wanted, Expectation) and wanted.kind == "status"
    if asks_status or not ended or ended.status in ("done", "waiting") or ended.reason == "static":
        return ""
    return map_values(why_unfinished(outcome), outcome.secrets.hide)


async def _judged(judging: Awaitable[None], result: RerunEnded) -> None:
    try:
        await judging
    except StudioError as error:
        if error.code not in (ErrorCode.REQUEST, ErrorCode.EXPRESSION):
            raise
        result.error = error.message
