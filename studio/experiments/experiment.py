"""What all experiments share: a plan, consent, a budget, and the record of what came of it."""

from __future__ import annotations

import asyncio
import contextlib
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import ClassVar, Literal, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.intent import Intent, pins_for
from studio.debugger.replay.script import Turn
from studio.debugger.session import Session
from studio.debugger.threads import prices
from studio.debugger.threads.built_agents import with_built_agents
from studio.debugger.threads.steps import Branch, TaskRun
from studio.debugger.threads.trace import Trace
from studio.documents.document import Document
from studio.evals import effects
from studio.evals.cases import Expectation
from studio.evals.runner_pool import RunnerPool
from studio.evals.scoring import Scorer
from studio.evals.versions import CURRENT, Versions
from studio.experiments.planning import Plan, Settings, unallowed
from studio.experiments.rerunning import Judging, Rerunner
from studio.experiments.results import Results
from studio.experiments.spending import Spending
from studio.protocol import database, wire
from studio.protocol.evals import ExperimentBegan, ExperimentEnded, Point, RerunEnded, Stop
from studio.protocol.events import Event, Notice, RunStarted
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import Breakpoint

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
        subject: str | Expectation,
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
        self.options = session.options
        """Their budget of tokens and of cost is for all reruns together."""
        self.is_under_way = False
        """A rerun has started, so the graph has loaded and fits the run."""
        label = subject if isinstance(subject, str) else subject.label
        began = ExperimentBegan(uuid.uuid4().hex[:12], self.kind, 0, branch.id, label, runs, points)
        began.is_expectation = not isinstance(subject, str)
        began.changes = ", ".join(filter(None, (settings.model, *settings.prompts)))
        self.results = Results(session.thread, began)
        self._is_judged = isinstance(subject, Expectation) and subject.kind == "judge"
        self._document, self._session, self._settings = document, session, settings
        self._thread, self._branch, self._runs = session.thread, branch, runs
        self._pool = RunnerPool(session.runners)
        self._end = ExperimentEnded(self.results.began.id)
        self._begun = 0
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

    def known_names(self) -> set[str]:
        """What `allowed` can name, as far as the document and the thread's runs tell."""
        thread, names = self._thread, effects.names_in(self._document)
        for task in thread.tasks.values():
            names.update(task.path, task.place, task.called, (use.tool for use in task.uses))
        for digest in {step.run.version for step in thread.steps.values()}:
            if version := self._session.history.version(digest):
                names.update(_names_in(with_built_agents(version.shape, digest, thread)))
        return names

    async def plan(self) -> Plan:
        """It runs nothing."""
        thread, tasks = self._thread, self._repeated()
        begun = {task.index for task in tasks}
        calls = [call for call in Trace(thread, self._branch).calls if call.task_index in begun]
        if self._is_judged or any(call.usage for call in calls):
            await asyncio.to_thread(prices.warm)
        consent = effects.consent_for(self._document, self.allowed)
        pins = pins_for(thread, self._branch.run, self.options)
        known = effects.known_effects(self._document)
        names = unallowed(tasks, consent, pins, thread, self._session.history)
        needed = {name: known.get(name, "") for name in names}
        possible = {n: does for n, does in known.items() if not consent.allows((n,))}
        possible = {name: does for name, does in possible.items() if name not in needed}
        judged = self._runs + (self.kind == "blame")  # A search judges the run itself first.
        return Plan.of(
            self._runs, calls, self._settings, needed, possible, judged * self._is_judged
        )

    async def run(self, on_change: Callable[[], None] = lambda: None) -> Results:
        """`on_change` is called once it is under way, and after each rerun has been kept.

        It raises `StudioError` if no rerun could be made, with the code `EFFECTS` for want of
        consent. A later stop is told in `results.ended`, and what came before it is kept.
        """
        document, session, settings = self._document, self._session, self._settings
        versions = Versions(document, session.history)
        program = versions.program(CURRENT, settings.model, settings.prompts)
        plan = await self.plan()
        if plan.effects:
            raise effects.refusal(list(plan.effects))
        await session.switch_branch(session.branch or self._branch)  # It lets go of a paused run.
        self._on_change, self._spending = on_change, Spending(plan, self.options)
        self._rerunner = Rerunner(
            *(session.history, self._thread, self._branch, program, self.options),
            effects.consent_for(document, self.allowed),
            *(self._pool, Scorer(document, self._pool, settings.concurrency)),
            *(settings.timeout, self._receive),
        )
        self._rerunner.scorer.on_events = self._receive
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
        judge: Judging,
        turns: Sequence[Turn] = (),
        stops: Sequence[Breakpoint] = (),
    ) -> None:
        """Fork, go on with these turns, and let `judge` fill in what came of it."""
        result = RerunEnded(self.results.began.id, point)
        await self._rerunner.rerun(result, fork, judge, turns, stops)
        self._keep(result)

    def _tasks_after(self, index: int) -> list[TaskRun]:
        return [
            item
            for part, last in reversed(list(self._branch.lineage()))
            for item in part.items
            if isinstance(item, TaskRun) and item.index <= last and item.end_index > index
        ]

    def _receive(self, events: list[Event]) -> None:
        self._spending.receive(events)
        for event in events:
            if isinstance(event, Notice) and event.message not in self._end.notes:
                self._end.notes.append(event.message)
        if why := self._spending.overrun():
            self._stop("budget", why)
        if not self.is_under_way and any(isinstance(event, RunStarted) for event in events):
            self.is_under_way = True
            self._on_change()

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


def _names_in(shape: GraphInfo) -> Iterator[str]:
    for node in shape.parts:
        yield node.name
        yield from _names_in(node.graph) if node.graph else ()
    if agent := shape.agent:
        yield from (tool.name for tool in agent.tools)
        yield from (f"{part.node}.{hook}" for part in agent.middleware for hook in part.own_hooks)
