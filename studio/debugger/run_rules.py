"""What Run, Step, Run to here and Step back mean, given where the user is in a session.

The rules only decide. Whoever asks carries the move out, and puts any questions to the user.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from studio.core.paths import NodePath
from studio.core.text import Text
from studio.debugger.session import Session
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.positions import step_before
from studio.debugger.threads.steps import Branch, Step
from studio.protocol.events import Event, Failure, InputAsked, Paused, RunEnded, RunStarted
from studio.protocol.requests import Pace


class RunAction(Enum):
    NOTHING = auto()
    """A run is in progress, or there is no step to go back to."""
    ASK_INPUT = auto()
    """There is nothing to go on with, so a new run needs its input."""
    RESUME = auto()
    """Go on from the end of the shown branch."""
    STEP_LINE = auto()
    """Go to another line, since the run is paused at one."""
    FORK = auto()
    """Run on from `step` as a new branch."""
    WAIT_FOR_ANSWER = auto()
    """Every node that is left waits for an answer."""
    RUN_AGAIN = auto()
    """Give `input` to a new thread."""
    SELECT = auto()
    """Show `step`, and run nothing."""
    STEP_BACK = auto()
    """Pause at `step` on a new branch, before what ran last."""


@dataclass(frozen=True)
class Move:
    action: RunAction
    pace: Pace = "continue"
    until: NodePath | None = None
    step: Step | None = None
    input: Any = None


def comes_to_rest(events: list[Event]) -> bool:
    """Whether the run has paused, ended or begun to wait for typed input."""
    return any(isinstance(event, Paused | RunEnded | InputAsked) for event in events)


class RunRules:
    """Follows a session, and keeps what the user last chose, which the session does not know."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.selected: Step | None = None
        """The step that the user went to. With `None`, the latest step is shown."""
        self.moment: Moment | None = None
        """The shown moment. While a run goes on, it is as old as the last `update`."""
        self.stopped = False
        """The user pressed Stop, so Run starts afresh."""
        self.stepping = False
        """The last move was a step, so the run pauses again after an answer."""
        self.compiling = False
        """A command waits for the project to compile, and Stop would cancel it."""
        self.starting = False
        """A command is on its way, so a second press must not send another."""
        self.cancel_reruns: Callable[[], None] | None = None
        """It is set while an experiment adds to the thread, and is what Stop does then."""
        self.last_input: list[Any] = []
        """The input that was given last, in a list because `None` is an input too."""
        self._thread = session.thread
        session.listeners.append(self._on_events)
        self.update()

    def update(self) -> None:
        if self.session.thread is not self._thread:
            self._thread, self.selected, self.stopped = self.session.thread, None, False
        if self.selected and self.in_past:
            self.moment = Moment.of(self.selected)
        else:
            self.moment = Moment.at(self.branch) if self.branch else None

    def select(self, step: Step | None) -> None:
        """Show a step. Going to the end of the session's branch follows the run again."""
        self.selected = None if step is self.followed else step
        self.update()

    async def enter_shown_branch(self) -> None:
        """Call this before a command, so that it acts on the branch whose end is shown."""
        if self.branch and self.branch is not self.session.branch and not self.in_past:
            await self.session.switch_branch(self.branch)
        if not self.in_past:
            self.selected = None
        self.stopped = False

    def close(self) -> None:
        self.session.listeners.remove(self._on_events)
        self.selected = self.moment = None

    @property
    def branch(self) -> Branch | None:
        return self.selected.branch if self.selected else self.session.branch

    @property
    def step(self) -> Step | None:
        return self.selected or self._held_at or (self.moment.step if self.moment else None)

    @property
    def followed(self) -> Step | None:
        """The step at which the session's branch stands."""
        if (branch := self.session.branch) is None:
            return None
        failed = Moment.at(branch).failed_step if branch.ended and branch.ended.error else None
        return self._held_at or failed or branch.head

    @property
    def _held_at(self) -> Step | None:
        """Of several subgraphs that are paused, the step of the one that Step would move."""
        paused = self.session.paused
        namespace = paused.tasks[0].namespace if paused and paused.tasks else ""
        moment = self.session.moment if namespace else None
        return moment.heads.get(namespace) if moment else None

    @property
    def in_past(self) -> bool:
        """More has happened on the shown branch since the shown step."""
        return self.selected is not None and self.selected is not self.selected.branch.head

    @property
    def at_line(self) -> bool:
        """The run is paused inside a node, and no other step has been chosen."""
        return bool(self.session.paused and self.session.paused.frames and not self.selected)

    @property
    def busy(self) -> bool:
        is_taken = self.starting or self.compiling or self.cancel_reruns is not None
        return is_taken or self.session.phase in ("loading", "running")

    @property
    def failure(self) -> Failure | None:
        """The error with which the shown branch ended."""
        ended = self.branch.ended if self.branch and not self.in_past else None
        return ended.error if ended else None

    def for_run(self, pace: Pace = "continue", until: NodePath | None = None) -> Move:
        """Decide on Run, on a step (by `pace`), or on Run to here (with `until`)."""
        if self.busy:
            return Move(RunAction.NOTHING)
        if not self.can_continue:
            return Move(RunAction.ASK_INPUT, pace if pace == "continue" else "pause", until)
        if self.in_past:
            return Move(RunAction.FORK, pace, until, self.selected)
        if self.at_line and pace != "continue" and until is None:
            return Move(RunAction.STEP_LINE, pace)
        if not self.at_line and self._only_questions_remain():
            return Move(RunAction.WAIT_FOR_ANSWER)
        return Move(RunAction.RESUME, pace, until)

    def for_step_back(self) -> Move:
        shown = self.session.options.shows_middleware
        step = step_before(self.moment, shown) if self.moment and not self.busy else None
        if step is None:
            return Move(RunAction.NOTHING)
        return Move(RunAction.SELECT if self.in_past else RunAction.STEP_BACK, "pause", step=step)

    def for_run_again(self) -> Move:
        if not self.can_run_again:
            return Move(RunAction.NOTHING)
        return Move(RunAction.RUN_AGAIN, input=self.last_input[0])

    def note_pace(self, pace: Pace) -> None:
        """Remember how the user last moved the run, for `answer_pace`."""
        self.stepping = pace != "continue"

    @property
    def answer_pace(self) -> Pace:
        return "pause" if self.stepping else "continue"

    @property
    def primary_label(self) -> Text:
        """What the main button says."""
        if self.can_pause:
            return Text("Pause")
        if not self.can_continue:
            return Text("Run")
        if self.in_past:
            return Text("Run on")
        if self.failure and not (self.moment and self.moment.questions):
            return Text("Retry")
        return Text("Continue")

    @property
    def can_continue(self) -> bool:
        """Something is left to run from the shown step, and Stop has not put it aside."""
        is_left = (self.moment and self.moment.live) or (self.session.paused and not self.in_past)
        return bool(is_left and (self.selected or not self.stopped))

    @property
    def can_start(self) -> bool:
        return not self.busy

    @property
    def can_pause(self) -> bool:
        return self.session.phase == "running"

    @property
    def can_stop(self) -> bool:
        if self.compiling or self.cancel_reruns or self.session.phase != "idle":
            return True
        return self.can_continue and not self.selected

    @property
    def can_use_step(self) -> bool:
        """The shown step can be forked, edited, stepped back from or given to one node."""
        return not self.busy and self.step is not None

    @property
    def can_use_branch(self) -> bool:
        """The shown branch can be replayed, shared or saved as a case."""
        return not self.busy and self.branch is not None

    @property
    def can_step_out(self) -> bool:
        if not self.can_use_step:
            return self.at_line
        step, paused = self.step, self.session.paused
        held_inside = paused and any(len(task.path) > 1 for task in paused.tasks)
        return bool((step and step.path) or held_inside or self.at_line)

    @property
    def can_run_again(self) -> bool:
        return not self.busy and bool(self.last_input)

    def _only_questions_remain(self) -> bool:
        if not (self.moment and (asking := [one.path for one in self.moment.questions])):
            return False
        return all(any(path[: len(node)] == node for path in asking) for node in self.moment.next)

    def _on_events(self, events: list[Event]) -> None:
        if any(isinstance(event, RunStarted) for event in events):
            self.selected, self.stopped = None, False
        if not events or comes_to_rest(events):
            self.update()
