"""What a branch recorded: its calls, and the inputs and answers that it was given."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath, path_text
from studio.debugger.replay.script import Answer, Turn, unedited
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import NOW, Branch, Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Lineage
from studio.debugger.threads.values import Value, is_message
from studio.protocol import events as e
from studio.protocol import matching
from studio.protocol.calls import (
    IMPORT,
    Exchange,
    InputGiven,
    Recorded,
    RecordingBegan,
    Replay,
    likeness,
)
from studio.protocol.pins import Pin
from studio.protocol.requests import Options, names_given, require_given


@dataclass(frozen=True)
class RecordedCall:
    path: NodePath
    event: Recorded
    live_tokens: bool


class Recording:
    def __init__(self, thread: Thread, branch: Branch, index: int = NOW) -> None:
        self.thread, self.branch = thread, branch
        self.source = f"{thread.id}#{branch.number}"
        self.calls: list[RecordedCall] = []
        self.turns: list[Turn] = []
        self.keys: set[str] = set()
        self.is_recorded = self._live_tokens = False
        self.given: set[str] = set()
        """The context and config values that it had, as in `context.user`."""
        self.had_store = False
        """A program ran it with a store, whose contents are not recorded."""
        self.pins: list[Pin] = []
        """What stood in for nodes and tools, which a replay needs again."""
        self._loads: list[dict[str, list[bytes]]] = [{}]
        self.edit: Step | None = None
        """The last step at which the state was edited by hand."""
        self.turns_after_edit: list[Turn] = []
        self._paths: dict[str, NodePath] = {}
        self._own: dict[str, list[RecordedCall]] = {}
        self._questions: dict[str, e.Question] = {}
        self._answers: dict[tuple[str, int], Answer] = {}
        self._static = self._unfinished = self._had_other_state = False
        self._replay: Recording | None = None
        self._events = Lineage(thread, branch, index)
        self._catch_up()

    def rest(self, thread: Thread, moment: Moment | None) -> Replay:
        """What is left for a replay that has come as far as `moment`."""
        played = self._played(thread, moment).settled() if moment else []
        used, left = Counter(call.event.digest for call in played), []
        for exchange in self._exchanges:
            used[exchange.digest] -= 1
            if used[exchange.digest] < 0:
                left.append(exchange)
        tools = dict.fromkeys(call.event.name for call in self.calls if call.event.kind == "graph")
        return Replay(
            self.source,
            left,
            message_ids=self._message_ids,
            graph_tools=list(tools),
            pins=self.pins,
            tasks=len(self._paths),
            had_store=self.had_store,
        )

    def require_options(self, options: Options) -> None:
        """Context and config are never stored, and a replay without them would differ."""
        for kind, values in (("context", options.context), ("config", options.config)):
            if values != {}:
                require_given(kind, names_given(kind, sorted(self.given)), values)

    def require_whole(self) -> None:
        """Its inputs and answers must be all that it took to make the run."""
        if self._had_other_state:
            raise StudioError(
                ErrorCode.REQUEST,
                "The program began a run of this thread with state that was not recorded, such as "
                "earlier turns or an update_state, so its inputs cannot repeat it. Fork the "
                "thread, or record a conversation from its start.",
            )

    def settled(self) -> list[RecordedCall]:
        """Its calls, without those of tasks that will start again when the run goes on."""
        again = {id(call) for calls in self._own.values() for call in calls}
        return [call for call in self.calls if id(call) not in again]

    @cached_property
    def imported(self) -> dict[str, list[bytes]]:
        """The outcomes, by digest, of the calls that the program made when first loaded."""
        first = {digest: calls for load in reversed(self._loads) for digest, calls in load.items()}
        return {digest: list(map(self.thread.stock, calls)) for digest, calls in first.items()}

    @cached_property
    def end(self) -> Step | None:
        return Moment.at(self.branch).root

    @cached_property
    def _exchanges(self) -> list[Exchange]:
        stock = self.thread.stock
        return [
            Exchange(
                *(number, call.path, call.event.kind, call.event.digest),
                outcome=stock(call.event.outcome),
                live_tokens=call.live_tokens,
                name=call.event.name,
            )
            for number, call in enumerate(self.calls)
        ]

    @cached_property
    def _message_ids(self) -> list[tuple[str, str]]:
        values = self.thread.values(self.end.state if self.end else {}).values()
        messages = (item for value in filter(_is_conversation, values) for item in value.plain())
        secrets = self.thread.secrets()
        return [(likeness(m, secrets), m["id"]) for m in messages if is_message(m) and m.get("id")]

    def _played(self, thread: Thread, moment: Moment) -> Recording:
        """What a replay has done so far. Every turn asks, so it is kept and brought up to date."""
        if moment.index != NOW:
            return Recording(thread, moment.branch, moment.index)
        if not (self._replay and self._replay.branch is moment.branch):
            self._replay = Recording(thread, moment.branch)
        self._replay._catch_up()
        return self._replay

    def _catch_up(self) -> None:
        for _, event in self._events:
            self._fold(event)

    def _fold(self, event: e.Event) -> None:
        if isinstance(event, Recorded) and not matching.is_current(event.digest):
            request = self.thread.value(event.request).plain()
            event = replace(event, digest=matching.digest_of(event.kind, request))
        if isinstance(event, RecordingBegan):
            self.is_recorded, self._live_tokens = True, event.live_tokens
            self._loads.append({})
            self.keys.update(event.keys)
        elif isinstance(event, Recorded) and event.task == IMPORT:
            self._loads[-1].setdefault(event.digest, []).append(event.outcome)
        elif isinstance(event, Recorded):
            call = RecordedCall(self._paths.get(event.task, ()), event, self._live_tokens)
            self.calls.append(call)
            if event.task:
                self._own.setdefault(event.task, []).append(call)
        elif isinstance(event, e.TaskStarted):
            self._paths[event.id] = event.path
            if event.id in self._own:  # It failed or was stopped, and only its last try counts.
                dropped = set(map(id, self._own.pop(event.id)))
                self.calls = [call for call in self.calls if id(call) not in dropped]
        elif isinstance(event, e.TaskEnded):
            self._unfinished |= event.status in ("failed", "waiting")
            self._questions.update((question.id, question) for question in event.questions)
            if event.status not in ("failed", "stopped"):
                self._own.pop(event.id, None)
        elif isinstance(event, InputGiven):
            self._given(event)
        elif isinstance(event, e.RunEnded):
            self._static = event.reason == "static"
        elif isinstance(event, e.RunStarted):
            for turn in self._current() if self._static and event.kind != "input" else ():
                turn.resumes += 1
            self._static = False
            self.given.update(_needed(event))
            self.had_store |= event.had_store
            self._had_other_state |= event.had_other_state
            self.pins = [pin for pin in event.pins if pin.replaces]
        elif isinstance(event, e.StepSaved) and event.source == "loop" and not event.namespace:
            self._unfinished = False
        elif isinstance(event, e.StepSaved) and event.source == "fork":
            step = self.thread.steps[event.id]
            if (
                event.changes
                or event.replaced
                or (step.parent and event.input != step.parent.saved.input)
            ):
                self.edit, self.turns_after_edit = step, [Turn(None, resumes=0)]

    def _given(self, event: InputGiven) -> None:
        value = self.thread.value(event.value).plain()
        if not event.question:
            for turn in self._current():
                turn.abandoned = self._unfinished
            self.turns.append(Turn(value, resumes=0))
            self.turns_after_edit.append(Turn(value, resumes=0))
        elif question := self._questions.get(event.question):
            answer = Answer(
                value, path_text(question.path), question.value, unedited(value, question)
            )
            replaced = self._answers.get((question.id, question.earlier))
            self._answers[question.id, question.earlier] = answer
            for turn in self._current():
                if replaced:
                    turn.answers = [kept for kept in turn.answers if kept is not replaced]
                turn.answers.append(answer)

    def _current(self) -> list[Turn]:
        return self.turns[-1:] + self.turns_after_edit[-1:]


def _is_conversation(value: Value) -> bool:
    last = value.items(value.length - 1) if value.kind is list and value.length else []
    return any(is_message(item.plain()) for _, item in last)


def _needed(run: e.RunStarted) -> list[str]:
    """What a run was given, without the fields that a program left at their defaults."""
    if run.chosen_context is None:
        return run.given
    config = [name for name in run.given if name.startswith("config.")]
    return [*(f"context.{name}" for name in run.chosen_context), *config]
