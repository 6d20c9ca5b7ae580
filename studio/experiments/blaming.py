"""Finds the step that decided a failure, by running on from before and after it."""

from __future__ import annotations

import asyncio
import bisect
from dataclasses import dataclass

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import START
from studio.core.text import Text
from studio.debugger.intent import Intent
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.script import Turn
from studio.debugger.session import Session
from studio.debugger.threads.moment import FINISHED, Moment
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.documents.document import Document
from studio.evals.cases import Expectation
from studio.evals.outcome import RunOutcome
from studio.experiments.experiment import Experiment
from studio.experiments.planning import Settings
from studio.experiments.rerunning import error_of
from studio.experiments.statistics import Search
from studio.protocol.evals import Point, RerunEnded
from studio.protocol.pins import Pin, pin_at, tool_paths

RUNS = 100
MOST_POINTS = 1000
_ROUND = 4
"""Reruns that are chosen together. With more, fewer choices could learn from earlier results."""


@dataclass(frozen=True)
class _ForkPoint:
    """Just before a task did a part of its work."""

    task: TaskRun
    step: Step
    index: int


class Blame(Experiment):
    kind = "blame"

    def __init__(
        self,
        document: Document,
        session: Session,
        branch: Branch,
        expected: Expectation,
        runs: int = RUNS,
        settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    ) -> None:
        recording = Recording(session.thread, branch)
        self._fork_points = _fork_points(branch, recording.edit.index if recording.edit else -1)
        if not self._fork_points:
            raise StudioError(ErrorCode.REQUEST, "No node has finished on this branch.")
        if len(self._fork_points) > MOST_POINTS:
            raise StudioError(
                ErrorCode.TOO_LARGE, "The run has over {most} steps to search.", most=MOST_POINTS
            )
        points = list(map(_point, self._fork_points))
        super().__init__(document, session, branch, runs, settings, expected, points)
        self._expected, self._turns = expected, recording.turns
        self._search: Search | None = None
        self._own_error = ""
        if recording.edit:
            self._end.notes.append(Text("The search begins at the last edit of the state."))

    def _repeated(self) -> list[TaskRun]:
        return self._tasks_after(self._fork_points[0].index)

    async def _conduct(self) -> None:
        original = RunOutcome(self._thread, self._branch)
        self._own_error = error_of(original, self._expected)
        if not self._own_error and await self._rerunner.passes(self._expected, original):
            raise StudioError(
                ErrorCode.REQUEST, "This run meets the expectation, so there is nothing to blame."
            )
        search = self._search = await asyncio.to_thread(Search, len(self._fork_points))
        while (left := self._runs - self._begun) and search.answer(early=True) is None:
            seen = len(self.results.reruns)
            try:
                await self._each(await asyncio.to_thread(search.next, min(_ROUND, left)), self._try)
            finally:
                for rerun in self.results.reruns[seen:]:
                    search.add(rerun.point, rerun.passed)

    async def _try(self, point: int) -> None:
        start = self._fork_points[point]
        fork = Intent("fork", "continue", step=start.step, redo_finished=True, index=start.index)
        try:
            await self._rerun(point, fork, self._judge, self._turns_after(start.step))
        except StudioError as error:
            if error.code != ErrorCode.MISMATCH:
                raise
            # A repair would change the chances from some steps only, and so mislead the search.
            raise StudioError(
                ErrorCode.REQUEST,
                "The graph has changed, and this run no longer fits it. Search a new run.",
            ) from error

    def _turns_after(self, step: Step) -> list[Turn]:
        """The answers and inputs that the run was given later."""
        before = Recording(self._thread, self._branch, step.index).turns
        current, *later = self._turns[max(len(before) - 1, 0) :] or [Turn(None)]
        answers = current.answers[len(before[-1].answers) if before else 0 :]
        return [Turn(None, answers, current.resumes, current.abandoned), *later]

    async def _judge(self, outcome: RunOutcome, result: RerunEnded) -> None:
        result.error = error_of(outcome, self._expected)
        result.passed = not result.error and await self._rerunner.passes(self._expected, outcome)

    def _conclude(self) -> None:
        answer, reruns = self._search.answer() if self._search else None, self.results.reruns
        errors = sum(rerun.error not in ("", self._own_error) for rerun in reruns)
        if isinstance(answer, int):
            self._end.verdict, self._end.point = "step", answer
        else:
            self._end.verdict = "errors" if errors * 2 > len(reruns) else answer or "unsure"
        if self._rests_on_new_pin():
            self._end.verdict, self._end.point = "pinned", None

    def _rests_on_new_pin(self) -> bool:
        """A pin that the run did not have can make every rerun pass up to its step, or fail."""
        verdict, point = self._end.verdict, self._end.point
        if point is not None:
            blamed = self._fork_points[point].task
            reruns = {each.branch for each in self.results.reruns if each.point == point}
        elif verdict == "start":
            blamed, reruns = None, {each.branch for each in self.results.reruns}
        else:
            return False
        had, expected = self._fork_points[point or 0].step.run.pins, self._expected
        new = [pin for pin in self.results.pins() if pin not in had]
        if expected.kind == "tool" and expected.negated and not expected.arguments:
            # Once that tool is called the rerun has failed, whatever it gives.
            new = [pin for pin in new if pin.path[-1] != expected.value]
        return any(
            isinstance(task, TaskRun)
            and (blamed is None or task.id == blamed.id)
            and _used(task, new)
            for branch in self._thread.branches
            if branch.id in reruns
            for task in branch.items
        )


def _used(task: TaskRun, pins: list[Pin]) -> bool:
    paths = task.path, task.place
    return any(
        pin_at(pins, *(tool_paths(use.tool, *paths) if use.tool else paths)) for use in task.pinned
    )


def _fork_points(branch: Branch, since: int) -> list[_ForkPoint]:
    """One before each task ended, and one before a node's own code called a graph.

    They follow the order in which that happened, so each has all the results of those before it.
    """
    failed = [task for task in Moment.at(branch).tasks.values() if task.status == "failed"]
    causes = {t for t in failed if not any(len(o.path) > len(t.path) for o in failed)}
    steps, work = branch.path_to(), list[tuple[int, TaskRun]]()
    for part, last in branch.lineage():
        for item in part.items:
            if isinstance(item, TaskRun):
                if item.end_index <= last and (item.status in FINISHED or item in causes):
                    work.append((item.end_index, item))
            elif item.index <= last and item.saved.source == "input" and item.owner:
                work.append((item.index, item.owner))
    points, previous = [], -1
    for index, task in sorted(work, key=lambda pair: pair[0]):
        at = bisect.bisect_left(steps, index, key=lambda step: step.index)
        does_work = task.has_code or task.status == "cached"
        if (
            does_work
            and at
            and index > since
            and task.path[-1] != START
            and not _is_idle(task, steps[at:])
        ):
            points.append(_ForkPoint(task, steps[at - 1], max(steps[at - 1].index, previous)))
        previous = index
    return points


def _is_idle(task: TaskRun, later: list[Step]) -> bool:
    return next((step.is_idle for step in later if task in step.tasks), False)


def _point(start: _ForkPoint) -> Point:
    task, step = start.task, start.step
    is_inside = task.id in step.saved.namespace
    return Point((step if is_inside else task.step or step).id, task.path, task.place, task.index)
