"""Runs cases against one version of a graph, several at a time."""

from __future__ import annotations

import asyncio
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import name_in
from studio.core.text import Text, sentences
from studio.debugger.program import Program
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import recording_in
from studio.debugger.session import Session
from studio.debugger.threads.history import History
from studio.debugger.threads.thread import Thread
from studio.documents.document import Document
from studio.evals.cases import Case
from studio.evals.effects import consent_for, guarded_tools, known_effects
from studio.evals.outcome import RunOutcome
from studio.evals.playing import Play
from studio.evals.results import Evaluation, Evaluations, Result, thread_prefix
from studio.evals.runner_pool import RunnerPool
from studio.evals.scoring import Scorer
from studio.evals.staleness import digest_of
from studio.evals.versions import CURRENT, Versions
from studio.protocol.events import Event, Notice
from studio.protocol.pins import LIVE_MODELS, merged, pin_at
from studio.protocol.requests import Consent, Options

Job = tuple[Case, Result]


@dataclass(frozen=True)
class CasePlan:
    version: str = CURRENT
    model: str = ""
    """A model that takes the place of every model of the graph."""
    concurrency: int = 8
    repeat: int = 1
    timeout: float = 300
    """How many seconds one case may take."""
    live: bool = False
    """Whether real calls are made, also for cases that have a recording."""
    record: bool = False

    def asks_models(self, case: Case, options: Options) -> bool:
        is_live = self.live or self.record or self.model or LIVE_MODELS in options.pins
        return bool(is_live or not case.recording)


class Budget:
    """Decides whether a case that asks models may begin. This one has no limit."""

    async def admit(self) -> bool:
        return True

    def finish(self, events: Sequence[Event]) -> None:
        """A case that was admitted has stopped, after these events."""

    def receive(self, events: Sequence[Event]) -> None:
        """These hold the calls of a judge."""


class Evaluator:
    def __init__(
        self,
        document: Document,
        session: Session,
        cases: Sequence[Case],
        plan: CasePlan,
        on_result: Callable[[Result], None] = lambda result: None,
    ) -> None:
        self._plan, self._on_result = plan, on_result
        self._history: History = session.history
        self._options = replace(session.options, record=plan.record, max_tokens=0, max_cost=0)
        versions = Versions(document, self._history)
        label, self._program = _label(versions, plan), versions.program(plan.version, plan.model)
        self._document = document if plan.version == CURRENT else versions.open(plan.version)
        self.allowed: set[str] = set()
        """The tools, and the nodes with a known effect, that a live case may run, or `all`."""
        self.unallowed: set[str] = set()
        """Those at which a case was stopped."""
        self.budget = Budget()
        self._pool = RunnerPool(session.runners)
        self._scorer = Scorer(document, self._pool, plan.concurrency)
        now = time.time()
        self.evaluation = Evaluation(f"{int(now * 1000):011x}{uuid.uuid4().hex[:3]}", label, now)
        self.evaluation.graph = self._history.owner
        self._jobs: list[Job] = [
            (case, Result(case.name, n + 1, f"{thread_prefix(self.evaluation.id)}{at}.{n + 1}"))
            for at, case in enumerate(cases, 1)
            for n in range(plan.repeat)
        ]
        self.evaluation.results = [result for _, result in self._jobs]
        self._recordings: dict[Path, Recording | StudioError] = {}
        self._replay_program = self._program
        self._versioned: list[str] = []
        self._ended: dict[str, str] = {}
        self._interrupted_plays: dict[str, Play] = {}
        self._work: asyncio.Future[None] | None = None
        self._cancelled = False

    def effects(self, met: Iterable[str] = ()) -> dict[str, str]:
        """What a live case could come to that is not allowed yet, with its effect if that is known.

        `met` are tools that only an earlier run has shown.
        """
        tools = dict.fromkeys([*guarded_tools(self._document), *met], "")
        live = (case for case, _ in self._jobs if self._is_live or not case.recording)
        pins = {id(case): merged(case.pins, self._options.pins) for case in live}.values()
        consent = Consent(list(self.allowed))
        return {
            name: does
            for name, does in (tools | known_effects(self._document)).items()
            if not consent.allows((name,))
            if not all((pin := pin_at(own, (name,))) and pin.replaces for own in pins)
        }

    @property
    def _is_live(self) -> bool:
        plan = self._plan
        return bool(plan.live or plan.record or plan.model) and (
            LIVE_MODELS not in self._options.pins
        )

    async def run(self) -> Evaluation:
        """Raises if the graph does not load. Whatever else goes wrong is one case's failure."""
        names = [(result.thread, case.name) for case, result in self._jobs]
        await asyncio.to_thread(self._history.open_threads, names)
        self._work = asyncio.ensure_future(self._run_all())
        if self._cancelled:
            self._work.cancel()
        try:
            await self._work
        except asyncio.CancelledError:
            if not self._cancelled:
                raise
        finally:
            self._pool.close()
            self.evaluation.watched = self._watched()
            for result in self.evaluation.results:
                result.status = "cancelled" if result.status == "pending" else result.status
            await asyncio.to_thread(self._keep)
        return self.evaluation

    def _watched(self) -> list[list[str]]:
        """Paths in the folder are relative, so that it can be moved."""
        target = self._program.target
        known = {target.file, *(target.folder / name for name in self._versioned)}
        files = {(Path(file), digest) for file, digest in self._pool.watched()}
        # Data is taken as the cases left it, since they may write it too.
        data = set(map(Path, self._pool.data())) - {file for file, _ in files}
        files |= {(f, digest_of(f)) for f in data if not f.is_relative_to(self._history.folder)}
        return sorted(
            [name_in(target.folder, file), digest] for file, digest in files if file not in known
        )

    def _keep(self) -> None:
        self._history.close_threads(
            {r.thread: self._ended.get(r.thread, "paused") for _, r in self._jobs}
        )
        if self.evaluation.version:
            Evaluations(self._history).keep(self.evaluation)

    def cancel(self) -> None:
        """Stop at once. The results so far are kept."""
        self._cancelled = True
        if self._work:
            self._work.cancel()

    async def _run_all(self) -> None:
        self._scorer.on_events = self.budget.receive
        await self._read_recordings()
        self._consent = consent_for(self._document, self.allowed, own_nodes=False)
        jobs = iter(self._jobs)
        interrupted: list[Job] = []
        try:
            async with asyncio.TaskGroup() as scoring:
                async with asyncio.TaskGroup() as workers:
                    for worker in range(min(self._plan.concurrency, len(self._jobs))):
                        workers.create_task(self._work_on(jobs, scoring, interrupted, worker))
                # A runner died. Each of its cases goes on alone, so that only the cause fails.
                await self._work_on(iter(interrupted), scoring, None)
        except ExceptionGroup as group:
            error: BaseException = group
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            raise error from None

    async def _read_recordings(self) -> None:
        for case, _ in () if self._is_live else self._jobs:
            if case.recording and case.recording not in self._recordings:
                try:
                    recording = self._recordings[case.recording] = recording_in(case.recording)
                    recording.pins = []  # Those of the case count, which the user can see.
                except StudioError as error:
                    self._recordings[case.recording] = error
                await asyncio.sleep(0)
        found = (each for each in self._recordings.values() if isinstance(each, Recording))
        self._replay_program = self._program.replaying(*found)

    async def _work_on(
        self,
        jobs: Iterator[Job],
        scoring: asyncio.TaskGroup,
        interrupted: list[Job] | None,
        worker: int = 0,
    ) -> None:
        for case, result in jobs:
            budget = self.budget if self._plan.asks_models(case, self._options) else Budget()
            if not await budget.admit():
                continue
            recording = self._recordings.get(case.recording) if case.recording else None
            program = self._replay_program if recording else self._program
            play = self._interrupted_plays.pop(result.thread, None) or Play(
                case, self._history.blank(result.thread), self._history, self._options
            )
            seen = len(play.thread.events)
            async with self._pool.lease(
                program, play.options.config, worker, play.options.context
            ) as lease:
                if not self.evaluation.version:
                    self._history.keep_version(lease.version)
                    self.evaluation.version = lease.version.hash
                    self._versioned = list(lease.version.files)
                try:
                    if isinstance(recording, StudioError):
                        raise recording
                    if recording:
                        recording.require_options(play.options)
                    elif LIVE_MODELS in self._options.pins:
                        raise StudioError(
                            ErrorCode.CASE,
                            "It has no recording, so its tools would run for real. "
                            "Record it first.",
                        )
                    play.thread.replaying, result.replayed = recording, bool(recording)
                    play.consent = None if recording else self._consent
                    async with asyncio.timeout(self._plan.timeout):
                        await play.finish(lease)
                except StudioError as error:
                    if error.code == ErrorCode.EFFECTS:
                        self.unallowed.update(error.values["names"])
                    alone = min(self._plan.concurrency, len(self._jobs)) == 1
                    if interrupted is None or alone or error.code != ErrorCode.RUNNER_ENDED:
                        self._fail(case, result, str(error))
                    else:
                        interrupted.append((case, result))
                        self._interrupted_plays[result.thread] = play
                except TimeoutError:
                    self._pool.retire(lease)
                    self._history.catch_up(play.thread)  # The budget counts what it has spent.
                    limit = f"{self._plan.timeout:g}"
                    self._fail(
                        case, result, Text("It had not finished after {n} seconds.", n=limit)
                    )
                else:
                    result.seconds = play.seconds
                    scoring.create_task(self._score(case, result, play.thread, program))
            budget.finish(play.thread.events[seen:])

    async def _score(self, case: Case, result: Result, thread: Thread, program: Program) -> None:
        branch = thread.branches[-1]
        self._ended[thread.id] = branch.ended.status if branch.ended else "paused"
        await self._scorer.score(case, RunOutcome(thread, branch), program, result)
        if result.status != "passed" and case.had_store:
            notices = (e for e in thread.events if isinstance(e, Notice) and e.code == "store")
            result.message = sentences(*(each.message for each in notices), result.message)
        self._on_result(result)

    def _fail(self, case: Case, result: Result, message: str) -> None:
        result.end_unchecked("error", message, case)
        self._on_result(result)


def _label(versions: Versions, plan: CasePlan) -> str:
    if plan.version == CURRENT:
        return plan.model or CURRENT
    return ", ".join(filter(None, (versions.find(plan.version).title, plan.model)))
