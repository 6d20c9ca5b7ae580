"""A thread with all its branches, folded from its events."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol

from studio.core.paths import is_middleware
from studio.core.secrets import Secrets
from studio.debugger.threads import rerouting
from studio.debugger.threads.moment import FINISHED, Moment
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.debugger.threads.values import Read, Value
from studio.protocol import events as e
from studio.protocol import packing, wire
from studio.protocol.calls import (
    AgentBuilt,
    CallStarted,
    InputGiven,
    MiddlewareKeys,
    PinUsed,
    Replay,
    RequestChanged,
)
from studio.protocol.evals import ExperimentBegan, ExperimentEnded, RerunEnded
from studio.protocol.graphs import GraphInfo
from studio.protocol.pins import Pin

INPUT = "input"
"""The mark of a step at which the top graph took input."""
RENEWAL = "renewal"
"""The mark of a point at which LangGraph itself stopped, and so renews the recursion limit."""

MEMORY = "memory"
"""The mark of a write to the graph's own store."""

PROGRAM = "program"
"""The mark of the start of a run that a program made by itself."""

TOOL = "tool"
"""With a tool's name, the mark of a finished call of it."""

RANDOM = "random"
"""The mark of a point at which the state of a seeded `random` was stored."""

DAMAGE = (wire.WireError, LookupError, AttributeError, TypeError, AssertionError)
"""What reading and applying a damaged event raises."""

WHOLE_STATE = ("__root__", "__end__")
"""The keys under which a state that is one value is kept."""

_NO_JUMP = (None, wire.encode(None))


class ReplaySource(Protocol):
    """What a run needs of the recording that it replays."""

    keys: set[str]
    """The names of the API keys that the recorded run had."""
    pins: list[Pin]

    @property
    def imported(self) -> dict[str, list[bytes]]: ...

    def rest(self, thread: Thread, moment: Moment | None) -> Replay: ...


class Thread:
    def __init__(
        self, thread_id: str, name: str, read: Read, secrets: Callable[[], Secrets] = Secrets
    ) -> None:
        self.secrets = secrets
        """It gives what to hide when a value of this thread is written out or compared."""
        self.id = thread_id
        self.name = name
        self.events: list[e.Event] = []
        """These are the stored events. An event's number is its place here."""
        self.branches: list[Branch] = []
        self.steps: dict[str, Step] = {}
        """The steps by id, oldest first."""
        self.tasks: dict[str, TaskRun] = {}
        """The latest run of each task, on any branch. A fork keeps the ids of tasks."""
        self.executions: dict[int, TaskRun] = {}
        """Every run of a task, by the number of the event that began it."""
        self.lasting: set[str] = set()
        """Namespaces of subgraphs that keep their own history from call to call."""
        self.built: list[tuple[Step, GraphInfo]] = []
        """Each agent that a node or a tool made as it ran, with its first step."""
        self.experiment_events: list[e.Event] = []
        """The records of its experiments, so that they are found without reading all events."""
        self.replaying: ReplaySource | None = None
        """While this is set, its runs make no calls and take their results from here."""
        self._read = read
        self._branch = self._newest = Branch("", 0)
        self._heads: dict[str, Step] = {}
        self._finished: dict[str, list[TaskRun]] = {}
        self._resumed: dict[str, TaskRun] = {}
        self._running: dict[str, TaskRun] = {}
        self._private: dict[str, list[str]] = {}
        self._built: dict[str, GraphInfo] = {}
        self._folds: dict[type, Callable[[Any, int], None]] = {
            e.RunStarted: self._run_started,
            e.TasksDropped: self._tasks_dropped,
            e.StepSaved: self._step_saved,
            e.TaskStarted: self._task_started,
            e.TaskEnded: self._task_ended,
            InputGiven: self._given,
            CallStarted: self._call_started,
            MiddlewareKeys: lambda event, _: self._private.update({event.namespace: event.keys}),
            AgentBuilt: lambda event, _: self._built.update({event.namespace: event.shape}),
            RequestChanged: self._request_changed,
            PinUsed: self._pin_used,
            e.Printed: self._printed,
            e.Retried: self._retried,
            e.RandomSaved: lambda event, index: self._branch.marks[RANDOM].append(index),
            e.MemoryWritten: lambda event, index: self._branch.marks[MEMORY].append(index),
            e.Tokens: self._tokens,
            e.RunEnded: self._run_ended,
            **dict.fromkeys(
                (ExperimentBegan, RerunEnded, ExperimentEnded),
                lambda event, _: self.experiment_events.append(event),
            ),
        }

    @property
    def running(self) -> list[TaskRun]:
        return list(self._running.values())

    @property
    def newest_branch(self) -> Branch:
        """The one that ran last, reruns aside. A program goes on with its own after any fork."""
        return self._newest

    def value(self, packed: bytes) -> Value:
        return Value.of(packed, self._read)

    def stock(self, packed: bytes) -> bytes:
        """A value with no references, which another thread's runner can read."""
        return packing.as_stock(packed, lambda digest: self._read(digest, -1))

    def whole(self, packed: bytes) -> bytes:
        """Like `stock`, with each object exactly as it was stored."""
        return packing.whole(packed, lambda digest: self._read(digest, -1))

    def values(self, state: Mapping[str, bytes]) -> dict[str, Value]:
        return {key: self.value(packed) for key, packed in state.items()}

    def plain(self, step: Step | None) -> Any:
        """A step's whole state as plain data, shaped as LangGraph's `get_state` gives it."""
        state = {
            key: value.plain() for key, value in self.values(step.state if step else {}).items()
        }
        return next((state[key] for key in WHOLE_STATE if key in state), state)

    def apply(self, event: e.Event) -> None:
        if fold := self._folds.get(type(event)):
            fold(event, len(self.events))
        if event.stored:
            self.events.append(event)

    def abandon(self, unfinished: Mapping[str, str], error: e.Failure | None = None) -> None:
        """The run's process is gone, so the tasks that had not reported never will."""
        for task in self._running.values():
            failed = error is not None and error.path == task.path
            task.ended = e.TaskEnded(task.id, "failed" if failed else "stopped", 0, {}, [])
            task.ended.repeats = task.has_code
            task.ended.error, task.end_index = error if failed else None, len(self.events)
        self._running.clear()
        for task_id, text in unfinished.items():
            if task_id in self.tasks:
                self.tasks[task_id].speaking = [text]

    def _run_started(self, event: e.RunStarted, index: int) -> None:
        self.abandon({})
        branch = next((branch for branch in self.branches if branch.id == event.branch), None)
        if branch is None:
            origin = self.steps[event.origin] if event.origin else None
            whole = origin is not None and event.cut >= origin.branch.last_index
            branch = Branch(event.branch, len(self.branches) + 1, origin, event.cut, whole)
            self.branches.append(branch)
            rerouting.mark_dropped(branch, event.dropped, index)
        if event.chosen_context is not None:
            branch.marks[PROGRAM].append(index)
        branch.run, branch.ended, branch.experiment = event, None, event.experiment
        self._branch, self._newest = branch, self._newest if event.experiment else branch
        self._resumed = dict(self._take_up().tasks)

    def _tasks_dropped(self, event: e.TasksDropped, index: int) -> None:
        rerouting.mark_dropped(self._branch, event.tasks, index)
        standing = self._take_up().tasks
        self._resumed = {key: task for key, task in self._resumed.items() if key in standing}

    def _take_up(self) -> Moment:
        """Go on from where the branch stands."""
        moment = Moment.at(self._branch)
        self._heads, self._finished = dict(moment.heads), {}
        for task in moment.finished_tasks:
            self._finished.setdefault(task.namespace, []).append(task)
        return moment

    def _step_saved(self, event: e.StepSaved, index: int) -> None:
        branch, namespace = self._branch, event.namespace
        parent = self.steps[event.parent] if event.parent else None
        state = parent.state if parent else {}
        if event.changes:
            state = {k: v for k, v in {**state, **event.changes}.items() if v is not None}
        tasks = [] if event.source == "fork" else self._finished.pop(namespace, [])
        assert branch.run
        step = Step(event, index, branch, parent, state, tasks, branch.run)
        step.owner = self.tasks.get(event.owner)
        step.is_idle = _is_idle(step, self._private.get(namespace, ()))
        if shape := self._built.pop(namespace, None):
            self.built.append((step, shape))
        if step.owner and event.subagent:
            step.owner.subagents[event.tool_call] = event.subagent
        self.steps[event.id] = self._heads[namespace] = step
        branch.items.append(step)
        branch.steps.append(step)
        if event.routes:
            rerouting.mark_rerouted(step)
        branch.last_index = index
        if not namespace:
            if event.source == "input":
                branch.marks[INPUT].append(index)
        elif ":" not in namespace:
            self.lasting.add(namespace)
            branch.marks["step", namespace].append(index)

    def _task_started(self, event: e.TaskStarted, index: int) -> None:
        step = self._heads.get(event.namespace)
        task = TaskRun(event.id, event.namespace, event.path, event.time, index, step)
        task.has_code, task.uses, task.item = event.has_code, event.uses, event.item
        if before := self._resumed.pop(event.id, None):
            task.answered = (before.ended and before.ended.questions) or before.answered
            task.subagents = dict(before.subagents)
        self.tasks[event.id] = self._running[event.id] = self.executions[index] = task
        self._branch.items.append(task)
        self._branch.last_index = index

    def _task_ended(self, event: e.TaskEnded, index: int) -> None:
        task, branch = self.tasks[event.id], self._branch
        self._running.pop(event.id, None)
        task.ended, task.end_index, branch.last_index = event, index, index
        if event.status in FINISHED:
            task.speaking, task.reasoning = [], []
            self._finished.setdefault(task.namespace, []).append(task)
            path, place = task.path, task.place
            branch.marks["node", path, place].append(index)
            for tool in (*(use.tool for use in task.uses), *task.called):
                branch.marks[TOOL, tool].append(index)
            for depth in range(1, len(path) + 1) if event.handled else ():
                branch.marks["handled", path[:depth], place[:depth]].append(index)
            totals = branch.seconds[path, place]
            totals.append(totals[-1] + event.seconds)
            for label, target in event.routes:
                branch.marks["hop", path, place, target, label].append(index)
        elif event.status == "waiting":
            branch.marks[RENEWAL].append(index)

    def _call_started(self, event: CallStarted, index: int) -> None:
        task = self._running.get(event.task)
        if task and event.kind == "tool" and (event.parent or not task.uses):
            task.called.append(event.name)

    def _request_changed(self, event: RequestChanged, index: int) -> None:
        if task := self._running.get(event.task):
            task.changes.append(event)

    def _pin_used(self, event: PinUsed, index: int) -> None:
        if task := self._running.get(event.task):
            task.pinned.append(event)

    def _given(self, event: InputGiven, index: int) -> None:
        if event.question:
            self._branch.marks["answer", event.question].append(index)
            self._branch.last_index = index

    def _printed(self, event: e.Printed, index: int) -> None:
        if event.kept and (task := self.tasks.get(event.task)):
            task.printed.append(event)

    def _retried(self, event: e.Retried, index: int) -> None:
        task = self.tasks[event.task]
        task.retries.append(event)
        task.speaking, task.reasoning = [], []

    def _tokens(self, event: e.Tokens, index: int) -> None:
        if task := self._running.get(event.task):
            if task.reply_is_whole and not event.done:
                task.speaking, task.reasoning = [], []
            if event.text:
                task.speaking.append(event.text)
            if event.reasoning:
                task.reasoning.append(event.reasoning)
            task.reply_is_whole = event.done

    def _run_ended(self, event: e.RunEnded, index: int) -> None:
        self.abandon(event.unfinished, event.error)
        self._branch.ended = event
        if event.reason == "static" or (event.status, event.reason) == ("error", "limit"):
            self._branch.marks[RENEWAL].append(self._branch.last_index)


def _is_idle(step: Step, private: Collection[str]) -> bool:
    saved = step.saved
    if saved.source != "loop" or not (saved.ran and all(map(is_middleware, saved.ran))):
        return False
    if any(task.answered for task in step.tasks) or step.state.get("jump_to") not in _NO_JUMP:
        return False
    return all(key in private for key in saved.changes)
