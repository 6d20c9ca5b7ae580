"""The parts of a thread: branches, their steps, and the tasks between the steps."""

from __future__ import annotations

import bisect
import sys
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from studio.core.paths import NodePath, path_of
from studio.protocol.calls import PinUsed, RequestChanged
from studio.protocol.events import (
    Failure,
    Packed,
    Printed,
    Question,
    Retried,
    RunEnded,
    RunStarted,
    StepSaved,
    TaskEnded,
    ToolUse,
)

NOW = sys.maxsize
"""An event number later than any."""


@dataclass(eq=False, repr=False, slots=True)
class Step:
    """A checkpoint."""

    saved: StepSaved
    index: int
    """Its event's number in the thread."""
    branch: Branch
    parent: Step | None
    """The step before it in the same graph."""
    state: dict[str, Packed]
    tasks: list[TaskRun]
    """The tasks whose writes made it."""
    run: RunStarted
    owner: TaskRun | None = None
    """The task that runs its subgraph."""
    is_idle: bool = False
    """Only middleware made it, which neither asked nor jumped, and changed only its own keys."""

    @property
    def id(self) -> str:
        return self.saved.id

    @property
    def path(self) -> NodePath:
        """The subgraph nodes that it lies inside."""
        return path_of(self.saved.namespace)

    @property
    def unfolded(self) -> Step:
        """This step, or if it is idle, the last one before it that is not."""
        step = self
        while step.is_idle and step.parent:
            step = step.parent
        return step

    @property
    def subagent(self) -> str:
        """If a tool runs its graph, the name of that among the calling agent's `subagents`."""
        return self.made.saved.subagent

    @property
    def use(self) -> ToolUse | None:
        """The tool call that runs its graph."""
        uses = self.owner.uses if self.owner else ()
        return next((use for use in uses if use.id == self.made.saved.tool_call), None)

    @property
    def place(self) -> NodePath:
        """Its `path`, with each sub-agent's name in place of the node whose tool runs it."""
        outer = self.owner.place if self.owner else self.path
        return (*outer[:-1], self.subagent) if self.subagent else outer

    @property
    def next(self) -> list[NodePath]:
        return [(*self.path, name) for name in self.saved.next]

    @property
    def forks(self) -> list[Step]:
        """This step if it is a fork, and each fork that it is a fork of, newest first."""
        forks, step = [], self
        while step.saved.source == "fork" and step.parent:
            forks.append(step)
            step = step.parent
        return forks

    @property
    def made(self) -> Step:
        """The step as its nodes made it, before any fork."""
        forks = self.forks
        return (forks[-1].parent or self) if forks else self

    @property
    def input(self) -> bytes | None:
        """What its graph was last called with."""
        step = self
        while step.saved.source != "input" and step.parent:
            step = step.parent
        return step.saved.input

    def routes_of(self, task: TaskRun) -> list[tuple[str, str]]:
        """The labels and targets that one of the tasks that made it leads to, after any edits."""
        for fork in self.forks:
            if (routes := fork.saved.routes.get(task.id)) is not None:
                return list(dict.fromkeys((route.label, route.target) for route in routes))
        return task.ended.routes if task.ended else []


@dataclass(eq=False, repr=False, slots=True)
class TaskRun:
    """One execution of a node or a `@task`."""

    id: str
    namespace: str
    path: NodePath
    time: float
    index: int
    step: Step | None
    """The step that it started from; `None` if a server did not show it."""
    ended: TaskEnded | None = None
    end_index: int = NOW
    printed: list[Printed] = field(default_factory=list)
    retries: list[Retried] = field(default_factory=list)
    speaking: list[str] = field(default_factory=list)
    """The tokens of a model reply in progress. Once the task has ended, it was cut short."""
    reasoning: list[str] = field(default_factory=list)
    """The tokens of that reply's reasoning."""
    reply_is_whole: bool = False
    answered: list[Question] = field(default_factory=list)
    """What it had asked before this run of it."""
    has_code: bool = False
    uses: Sequence[ToolUse] = ()
    """The calls that it makes as a `ToolNode`. In an agent, each call is a task."""
    item: str = ""
    """If a Send made it, the first words of what tells it from the other Sends."""
    called: list[str] = field(default_factory=list)
    """The tools that its own code has called."""
    subagents: dict[str, str] = field(default_factory=dict)
    """By the id of each tool call that has run a sub-agent, its name."""
    changes: list[RequestChanged] = field(default_factory=list)
    """What middleware changed in its requests."""
    pinned: list[PinUsed] = field(default_factory=list)
    """Where pins stood in for it, or for its tools."""

    @property
    def place(self) -> NodePath:
        """Its `path`, with each sub-agent's name in place of the node whose tool runs it."""
        return (*self.step.place, *self.path[len(self.step.path) :]) if self.step else self.path

    @property
    def status(self) -> str:
        return self.ended.status if self.ended else "running"

    @property
    def error(self) -> Failure | None:
        return self.ended.error if self.ended else None

    @property
    def unfinished(self) -> str:
        """What a model had said when it was stopped or failed."""
        return "".join(self.speaking) if self.ended and not self.reply_is_whole else ""

    def is_within(self, tasks: Collection[str]) -> bool:
        """It is one of these tasks, or ran in a subgraph of one."""
        return self.id in tasks or any(task in self.namespace for task in tasks)


@dataclass(eq=False, repr=False)
class Branch:
    id: str
    number: int
    """Its place among the thread's branches, from 1, in the order of making."""
    origin: Step | None = None
    cut: int = -1
    """The last event that it shares with the origin's branch."""
    whole: bool = False
    """It left from the very end of that branch, so answers given there carry over."""
    dropped: set[str] = field(default_factory=set)
    """The tasks that had begun at its origin, and do not carry over."""
    items: list[Step | TaskRun] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    """The steps and tasks that it does not share with its origin, at every depth, in order."""
    experiment: str = ""
    """The experiment of which it is a rerun. It is empty once the user has gone on with it."""
    run: RunStarted | None = None
    ended: RunEnded | None = None
    """How its latest run ended; `None` while it runs, or if its process was killed."""
    last_index: int = -1
    marks: defaultdict[Hashable, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Event numbers by what happened, so that any moment is found by bisection."""
    seconds: defaultdict[tuple[NodePath, NodePath], list[float]] = field(
        default_factory=lambda: defaultdict(lambda: [0.0])
    )
    """The running total of each node's seconds, by path and place, in step with its marks."""

    @property
    def head(self) -> Step | None:
        return self.steps[-1] if self.steps else self.origin

    def lineage(self, index: int = NOW) -> Iterator[tuple[Branch, int]]:
        """This branch, then those it descends from, each with its last event that counts."""
        branch: Branch | None = self
        while branch:
            yield branch, index
            index = min(index, branch.cut)
            branch = branch.origin.branch if branch.origin else None

    def path_to(self, index: int = NOW) -> list[Step]:
        """Every step from the thread's start up to an event, at every depth."""
        parts = [b.steps[: upto(b.steps, last)] for b, last in self.lineage(index)]
        return [step for part in reversed(parts) for step in part]

    def latest(self, mark: Hashable, index: int = NOW) -> int:
        """The number of the last event with this mark, or -1."""
        for branch, last in self.lineage(index):
            found = branch.marks.get(mark, ())
            if count := bisect.bisect_right(found, last):
                return found[count - 1]
        return -1


def upto(items: list[Step] | list[Step | TaskRun], index: int) -> int:
    return bisect.bisect_right(items, index, key=lambda item: item.index)
