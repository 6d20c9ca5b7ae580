"""Runs on from one step many times, and groups what comes of it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import START, is_middleware, path_text
from studio.debugger.breakpoints import condition_problem
from studio.debugger.evaluating import Evaluation
from studio.debugger.intent import Intent
from studio.debugger.repeats import branches_through
from studio.debugger.session import Session
from studio.debugger.threads.steps import Step, TaskRun
from studio.debugger.threads.values import is_message
from studio.documents.document import Document
from studio.evals.cases import Expectation
from studio.evals.outcome import RunOutcome
from studio.experiments.experiment import Experiment
from studio.experiments.planning import Settings
from studio.experiments.rerunning import error_of
from studio.experiments.results import OUTPUT, ROUTE, TOOLS
from studio.protocol.evals import Point, RerunEnded
from studio.protocol.packing import to_json
from studio.protocol.requests import Breakpoint


class Repeat(Experiment):
    kind = "times"

    def __init__(
        self,
        document: Document,
        session: Session,
        fork: Intent,
        times: int,
        by: str | Expectation = OUTPUT,
        alone: bool = False,
        settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    ) -> None:
        """`fork` says where, and with which edits. With `alone`, only the next step runs."""
        step = fork.step
        assert step
        if not (step.saved.next or step.path or fork.edits):
            raise StudioError(
                ErrorCode.REQUEST, "Nothing runs after that step. Choose an earlier one."
            )
        if isinstance(by, str) and (problem := condition_problem(by)):
            raise StudioError(ErrorCode.EXPRESSION, "{code}: {problem}", code=by, problem=problem)
        through = [each for each in branches_through(session.thread, step) if not each.experiment]
        branch = session.branch if session.branch in through else (through or [step.branch])[-1]
        assert branch
        # Idle middleware is folded away, so the next node is the one that comes after it.
        folded = (s for s in branch.path_to() if s.is_idle and s.unfolded is step.unfolded)
        self._lead = [step, *(s for s in folded if s.index > step.index and s.saved.next)]
        name = next(iter(self._lead[-1].saved.next), "")
        point = Point(step.id, (*step.path, name), (*step.place, name))
        super().__init__(document, session, branch, times, settings, by, [point])
        self._fork = replace(fork, pace="continue", redo_finished=True)
        self._step, self._by, self._alone = step, by, alone

    def _repeated(self) -> list[TaskRun]:
        step = self._step
        later = self._tasks_after(step.index)
        if self._alone:
            starts = {each.saved.checkpoint for each in self._lead}
            own = {t.id for t in later if t.step and t.step.saved.checkpoint in starts}
            return [t for t in later if t.is_within(own) or t.id in step.saved.namespace]
        return later

    async def _conduct(self) -> None:
        if isinstance(self._by, str) and self._by not in (OUTPUT, ROUTE, TOOLS):
            await self._session.load()  # Expressions are evaluated there.
        stops = [Breakpoint("after", path) for path in self._lead[-1].next] if self._alone else []

        async def once(number: int) -> None:
            await self._rerun(0, self._fork, self._judge, stops=stops)

        await self._each(range(self._runs), once)

    async def _judge(self, outcome: RunOutcome, result: RerunEnded) -> None:
        by, ended = self._by, outcome.branch.ended
        if self._alone:
            outcome.step = self._made(outcome) or outcome.step
        stopped_there = self._alone and ended and ended.reason in ("breakpoint", "static")
        if not stopped_there and (error := error_of(outcome, by)):
            result.error = error
            return
        if isinstance(by, Expectation):
            value = result.passed = await self._rerunner.passes(by, outcome)
        else:
            value = await self._value(by, outcome)
        result.value = to_json(outcome.public(value))

    def _made(self, outcome: RunOutcome) -> Step | None:
        """The step that the rerun's node made, in the graph where it began."""
        own = (s for s in outcome.branch.steps if s.saved.namespace == self._step.saved.namespace)
        made = [step for step in own if step.saved.source == "loop"]
        return next(iter(made[len(self._lead) - 1 :]), None)

    async def _value(self, by: str, outcome: RunOutcome) -> Any:
        if by == OUTPUT:
            return outcome.state if outcome.output_key is None else outcome.value()
        steps = [step for step in outcome.branch.steps if step.saved.source == "loop"]
        if by == ROUTE:
            ran = [(*step.path, name) for step in steps for name in sorted(step.saved.ran)]
            last = outcome.step
            paths = [*ran, *sorted(last.next if last else ())]
            return [path_text(p) for p in paths if p[-1] != START and not is_middleware(p[-1])]
        if by == TOOLS:
            return _tool_calls(outcome)
        found = await Evaluation(self._session, by, outcome.step).result(load=False, plain=True)
        if found.error:
            raise StudioError(ErrorCode.EXPRESSION, found.error.message)
        return found.plain


def _tool_calls(outcome: RunOutcome) -> list[Any]:
    """The calls that models asked for, and those that nodes made by themselves."""
    calls: list[Any] = []
    asked: set[str] = set()
    begun = outcome.branch.items[0].index
    for span in outcome.trace.calls:
        if span.index < begun or not span.started:
            continue
        if span.kind == "tool":
            if not (span.ended and span.ended.subject in asked):
                given = outcome.thread.value(span.started.input).plain()
                calls.append({"name": span.name, "args": given})
        elif span.kind == "model" and span.ended and span.ended.output:
            reply = outcome.thread.value(span.ended.output).plain()
            for call in reply.get("tool_calls") or () if is_message(reply) else ():
                asked.add(call["id"])
                calls.append({"name": call["name"], "args": call["args"]})
    return calls
