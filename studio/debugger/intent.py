"""What the user asked for, checked against the thread and made into a `Start`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.core.text import Text
from studio.debugger import restarts
from studio.debugger.approvals import checked_answer
from studio.debugger.threads import positions
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.rerouting import begun_tasks
from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.thread import Thread
from studio.protocol.calls import RecordingBegan
from studio.protocol.events import RunStarted
from studio.protocol.pins import Pin, merged
from studio.protocol.requests import (
    Asker,
    Breakpoint,
    Options,
    Pace,
    Start,
    StateEdit,
    names_given,
    require_given,
)


@dataclass(frozen=True)
class Intent:
    kind: Literal["input", "resume", "fork"]
    pace: Pace
    until: NodePath | None = None
    input: Any = None
    answers: Mapping[str, Any] = field(default_factory=dict)
    step: Step | None = None
    edits: Sequence[StateEdit] = ()
    repairs: Mapping[str, str] | None = None
    redo_finished: bool = False
    """Whether, at the end of a branch, the parallel tasks that have finished run again."""
    keep_routes: bool = False
    index: int | None = None
    """An event after the step. The parallel tasks that had finished by then do not run again."""

    def plan(
        self, thread: Thread, branch: Branch | None, options: Options, points: list[Breakpoint]
    ) -> Start:
        moment = self._moment(branch)
        if self.kind != "input" and (moment is None or moment.root is None):
            raise StudioError(ErrorCode.REQUEST, "Nothing was saved on this thread. Run it again.")
        if moment:
            check_options(self.step.run.given if self.step else _given(moment), options)
        if not options.record and any(isinstance(e, RecordingBegan) for e in thread.events[1:3]):
            options = replace(options, record=True)  # Half a recording could not be replayed.
        run = self.step.run if self.step else moment and moment.branch.run
        options = replace(options, pins=pins_for(thread, run or None, options))
        goes_on = self.kind == "resume" and not self.answers and self.repairs is None
        waiting = restarts.staying(moment) if moment and goes_on else {}
        position = positions.position_of(thread, moment, waiting)
        start = Start(self.kind, position, "", options, self.pace, points, waiting=waiting)
        start.until, start.input = self.until, self.input
        if moment:
            start.askers, start.answers = self._askers(moment), self._answers(moment)
        start.replay = thread.replaying.rest(thread, moment) if thread.replaying else None
        # New input would drop the pending tasks of the branch that it is given to.
        leaves = self.repairs is not None or (self.kind == "input" and moment and moment.live)
        if moment and (step := self.step or (moment.step if leaves else None)):
            start.fork = positions.fork_of(thread, step, moment, self.edits, self.repairs or {})
            start.fork.keep_routes = self.keep_routes
            if self.kind == "fork":
                start.fork.dropped = begun_tasks(step, moment)
        return start

    def _moment(self, branch: Branch | None) -> Moment | None:
        if self.step is None:
            return Moment.at(branch) if branch else None
        if self.index is not None:
            return Moment.at(self.step.branch, self.index)
        # A step that is still open may be one that the current branch shares with an older one.
        for candidate in () if self.redo_finished else filter(None, (branch, self.step.branch)):
            if (now := Moment.at(candidate)).is_in_progress(self.step):
                return now
        return Moment.of(self.step)

    def _askers(self, moment: Moment) -> dict[str, Asker]:
        askers = {
            question.id: Asker(moment.tasks[task].namespace, task, question.earlier)
            for task, question in moment.answered.items()
        }
        askers |= {q.id: Asker(task.namespace, task.id, None) for task, q in moment.waiting}
        for question in self.answers.keys() - askers.keys():
            waiting = Text("These are: {questions}.", questions=", ".join(askers))
            raise StudioError(
                ErrorCode.REQUEST,
                "No question with the id “{question}” is waiting. {waiting}",
                question=question,
                waiting=waiting if askers else Text("None is."),
            )
        return {question: askers[question] for question in self.answers}

    def _answers(self, moment: Moment) -> dict[str, Any]:
        asked = {q.id: q for q in (*moment.answered.values(), *moment.questions)}
        return {key: checked_answer(asked[key], value) for key, value in self.answers.items()}


def pins_for(thread: Thread, run: RunStarted | None, options: Options) -> list[Pin]:
    """A run keeps the pins of the one that it goes on from, or else real code would run unasked."""
    recording = thread.replaying
    kept = run.pins if run else recording.pins if recording else ()
    return [pin for pin in merged(kept, options.pins) if recording or pin.replaces]


def _given(moment: Moment) -> list[str]:
    return moment.branch.run.given if moment.branch.run else []


def check_options(given: list[str], options: Options) -> None:
    """Context and config are never stored, and a run without them would differ in silence."""
    for kind, values in (("context", options.context), ("config", options.config)):
        if values is None:
            require_given(kind, names_given(kind, given), values)
