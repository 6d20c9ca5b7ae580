"""What all experiments share: a plan, consent, a budget, and forks that run side by side."""

from __future__ import annotations

import asyncio
import contextlib
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import ClassVar, Literal, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, map_values
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.local.runners import Lease
from studio.debugger.intent import Intent, pins_for
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.script import Script, Turn
from studio.debugger.session import Session
from studio.debugger.threads import prices
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch, TaskRun
from studio.debugger.threads.trace import Trace
from studio.debugger.threads.versions import mark_described
from studio.documents import Document
from studio.evals import effects
from studio.evals.cases import Case, Expectation
from studio.evals.outcome import RunOutcome
from studio.evals.runner_pool import RunnerPool
from studio.evals.scoring import Scorer, why_unfinished
from studio.evals.versions import CURRENT, Versions
from studio.experiments.planning import Plan, Settings, unallowed
from studio.experiments.results import Results
from studio.experiments.spending import Spending
from studio.protocol import database, wire
from studio.protocol.evals import ExperimentBegan, ExperimentEnded, Point, RerunEnded, Stop
from studio.protocol.events import Event, MemoryReplaced, Notice
from studio.protocol.requests import Breakpoint, Rerun

T = TypeVar("T")

MOST_RUNS = 1000


class _Stopped(Exception):
    """No further rerun may begin. `Experiment._end` has the reason."""


class Experiment(ABC):
    """Ask for its `plan`, add to `allowed` what the user agrees to, and `run` it once."""

    kind: ClassVar[Literal["times", "blame"]]

    def __init__(
        self,
        document: Document,
        session: Session,
        branch: Branch,
        runs: int,
        settings: Settings,
        subject: str,
        points: list[Point],
    ) -> None:
        for ability in (Ability.LOCAL_CODE, Ability.RUN):
            session.require(ability)
        if not 1 <= runs <= MOST_RUNS:
            raise StudioError(
                ErrorCode.REQUEST, "An experiment has from 1 to {most} reruns.", most=MOST_RUNS
            )
        self.allowed: set[str] = set()
        """The nodes and tools that may be repeated, or `all`."""
        self.results = Results(
            session.thread,
            ExperimentBegan(uuid.uuid4().hex[:12], self.kind, 0, branch.id, subject, runs, points),
        )
        self._document, self._session, self._settings = document, session, settings
        self._thread, self._branch, self._runs = session.thread, branch, runs
        self._options = session.options
        self._program = Versions(document, session.history).program(
            CURRENT, settings.model, settings.prompts
        )
        self._pool = RunnerPool(session.runners)
        self._scorer = Scorer(document, self._pool, settings.concurrency)
        self._end = ExperimentEnded(self.results.began.id)
        self._begun = 0
        self._alone_lock: asyncio.Lock | None = None
        self._work: asyncio.Future[None] | None = None
        self._on_change: Callable[[], None] = lambda: None

    @abstractmethod
    def _repeated(self) -> list[TaskRun]:
        """The run's tasks that a rerun is likely to do again."""

    @abstractmethod
    async def _conduct(self) -> None: ...

    def _conclude(self) -> None:
        """Fill in the verdict, also after a stop."""
        return

    async def plan(self) -> Plan:
        """It runs nothing."""
        thread, tasks = self._thread, self._repeated()
        begun = {task.index for task in tasks}
        calls = [call for call in Trace(thread, self._branch).calls if call.task_index in begun]
        if any(call.usage for call in calls):
            await asyncio.to_thread(prices.warm)
        consent = effects.consent_for(self._document, self.allowed)
        pins = pins_for(thread, self._branch.run, self._options)
        known = effects.known_effects(self._document)
        names = unallowed(tasks, consent, pins, thread, self._session.history)
        needed = {name: known.get(name, "") for name in names}
        possible = {n: does for n, does in known.items() if not consent.allows((n,))}
        possible = {name: does for name, does in possible.items() if name not in needed}
        return Plan.of(self._runs, calls, self._settings, needed, possible)

    async def run(self, on_change: Callable[[], None] = lambda: None) -> Results:
        """`on_change` is called after each rerun, with `results` and the thread up to date.

        It raises `StudioError` if no rerun could be made, with the code `EFFECTS` for want of
        consent. A later stop is told in `results.ended`, and what came before it is kept.
        """
        plan, session = await self.plan(), self._session
        if plan.effects:
            raise effects.refusal(list(plan.effects))
        await session.switch_branch(session.branch or self._branch)  # It lets go of a paused run.
        self._on_change, self._spending = on_change, Spending(plan, self._options)
        self._consent = effects.consent_for(self._document, self.allowed)
        with contextlib.closing(session.history.claim(self._thread.id)):
            session.history.catch_up(self._thread)
            self._work = asyncio.ensure_future(self._conduct())
            if self._end.stopped:
                self._work.cancel()
            try:
                await self._work
            except _Stopped:
                pass
            except asyncio.CancelledError:
                if not self._end.stopped:
                    self.cancel()
                    raise
            except StudioError as error:
                if not self.results.reruns:
                    raise
                self._end.unallowed = error.values.get("names", [])
                self._stop("effects" if self._end.unallowed else "error", error.message)
            finally:
                self._pool.close()
                self._finish()
        return self.results

    def cancel(self) -> None:
        """Stop at once. The results so far are kept."""
        self._stop("cancelled", Text("Cancelled."))

    def _stop(self, why: Stop, message: str, at_once: bool = True) -> None:
        if not self._end.stopped:
            self._end.stopped, self._end.message = why, message
        if at_once and self._work:
            self._pool.close()
            self._work.cancel()

    def _finish(self) -> None:
        end, spending = self._end, self._spending
        end.calls, end.tokens, end.cost = spending.calls, spending.tokens, spending.cost
        self._conclude()
        self.results.ended = end
        if self.results.began.time:
            self._keep(end)

    async def _each(self, jobs: Sequence[T], do: Callable[[T], Awaitable[None]]) -> None:
        """Do one rerun for each job, as many at once as the settings and the budget allow."""
        running: set[asyncio.Future[None]] = set()

        async def wait() -> None:
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for each in done:
                running.remove(each)
                each.result()

        def has_room() -> bool:
            return self._spending.has_room(self._begun, self._begun - len(running))

        try:
            for job in jobs:
                while running and (len(running) >= self._settings.concurrency or not has_room()):
                    await wait()
                if not has_room():
                    self._stop("budget", self._spending.spent(), at_once=False)
                    raise _Stopped
                self._begun += 1
                running.add(asyncio.ensure_future(do(job)))
            while running:
                await wait()
        finally:
            for each in running:
                each.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _rerun(
        self,
        point: int,
        fork: Intent,
        judge: Callable[[RunOutcome, RerunEnded], Awaitable[None]],
        turns: Sequence[Turn] = (),
        stops: Sequence[Breakpoint] = (),
    ) -> None:
        """Fork, go on with these turns, and let `judge` fill in what came of it."""
        options, result = self._options, RerunEnded(self.results.began.id, point)

        async def attempt() -> None:
            script = Script(turns, begun=True) if turns else None
            async with self._pool.lease(self._program, options.config, 0, options.context) as lease:
                lease.on_events = self._receive
                try:
                    async with asyncio.timeout(self._settings.timeout):
                        branch = await self._play(lease, fork, script, list(stops), result)
                        await self._judged(judge(RunOutcome(self._thread, branch), result), result)
                except TimeoutError:
                    self._pool.retire(lease)
                    limit = f"{self._settings.timeout:g}"
                    result.error = Text("It had not finished after {n} seconds.", n=limit)

        # Once a runner has died, the reruns take turns, so that only the cause counts as an error.
        while True:
            alone = self._alone_lock
            try:
                async with alone or contextlib.nullcontext():
                    await attempt()
            except StudioError as error:
                if error.code != ErrorCode.RUNNER_ENDED:
                    raise
                self._alone_lock = self._alone_lock or asyncio.Lock()
                if alone is None:
                    continue
                result.error = error.message
            return self._keep(result)

    async def _judged(self, judging: Awaitable[None], result: RerunEnded) -> None:
        try:
            await judging
        except StudioError as error:
            if error.code not in (ErrorCode.REQUEST, ErrorCode.EXPRESSION):
                raise
            result.error = error.message

    async def _play(
        self,
        lease: Lease,
        fork: Intent,
        script: Script | None,
        stops: list[Breakpoint],
        result: RerunEnded,
    ) -> Branch:
        thread, history = self._thread, self._session.history
        assert fork.step
        if not self.results.reruns:
            history.keep_version(lease.version)
        since = (e for e in thread.events[fork.step.index :] if isinstance(e, MemoryReplaced))
        rerun = Rerun(self.results.began.id, fork.step.saved.time, list(since))
        options = replace(self._options, max_tokens=0, max_cost=0)
        branch, intent = self._branch, fork
        while True:
            start = intent.plan(thread, branch, options, stops)
            mark_described(start.position, thread, history.version)
            start.version, start.unattended, start.replay = lease.version.hash, True, None
            start.rerun, start.consent = rerun, self._consent
            ended = await lease.runner.call(start)
            if ended.unallowed:
                raise effects.refusal([ended.unallowed])
            history.catch_up(thread)
            result.branch = start.fork.branch if start.fork else branch.id
            branch = next(each for each in reversed(thread.branches) if each.id == result.branch)
            if not (script and (then := script.next(Moment.at(branch), ended))):
                return branch
            intent = then

    def _tasks_after(self, index: int) -> list[TaskRun]:
        return [
            item
            for part, last in reversed(list(self._branch.lineage()))
            for item in part.items
            if isinstance(item, TaskRun) and item.index <= last and item.end_index > index
        ]

    def _error_of(self, outcome: RunOutcome, wanted: str | Expectation) -> str:
        """Why a run cannot be judged. One that waits at a question is judged as it stands."""
        ended = outcome.branch.ended
        asks_status = isinstance(wanted, Expectation) and wanted.kind == "status"
        if (
            asks_status
            or not ended
            or ended.status in ("done", "waiting")
            or ended.reason == "static"
        ):
            return ""
        return map_values(why_unfinished(outcome), outcome.secrets.hide)

    async def _passes(self, expected: Expectation, outcome: RunOutcome) -> bool:
        options = self._options
        turns = Recording(self._thread, outcome.branch).turns if expected.kind == "judge" else ()
        given = turns[-1].input if turns else None
        case = Case("", given, context=options.context, config=options.config)
        return (await self._scorer.check(expected, case, outcome, self._program)).passed

    def _receive(self, events: list[Event]) -> None:
        self._spending.receive(events)
        for event in events:
            if isinstance(event, Notice) and event.message not in self._end.notes:
                self._end.notes.append(event.message)
        if why := self._spending.overrun():
            self._stop("budget", why)

    def _keep(self, event: RerunEnded | ExperimentEnded) -> None:
        began, events = self.results.began, list[Event]([event])
        if not began.time:
            began.time = time.time()
            events.insert(0, began)
        with self._session.history.database() as db:
            numbered = enumerate(events, database.next_event(db, self._thread.id))
            rows = ((self._thread.id, number, wire.encode(each)) for number, each in numbered)
            db.executemany(database.ADD_EVENT, rows)
        if isinstance(event, RerunEnded):
            self.results.reruns.append(event)
        self._session.history.catch_up(self._thread)
        self._session.backend.on_events([])
        self._on_change()
