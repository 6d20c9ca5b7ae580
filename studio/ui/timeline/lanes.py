"""A thread as a tree on a grid: a lane for each branch, with a strand for each parallel task.

A step's `column` is its place in time on its branch, by which it is scrubbed. Its `slot` is its
place across the timeline, which the steps of parallel strands share.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from studio.core.paths import RESET, is_middleware
from studio.debugger.step_names import graph_title, task_title
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.debugger.threads.thread import Thread
from studio.experiments.results import experiments_of
from studio.ui.timeline.folds import Fold

_MOST_SENDS = 50
"""How many Sends of one step get a strand, unless they run subgraphs."""


class Dot(NamedTuple):
    slot: int
    step: Step
    task: TaskRun | None = None
    """A Send to a plain node has no step of its own, so this stands for its part of `step`."""


@dataclass(eq=False)
class Strand:
    """A line of steps: a branch's own, or those of one sub-agent, Send or parallel subgraph."""

    start: int
    """The slot at which it leaves its parent."""
    title: str = ""
    parent: Strand | None = None
    row: int = 0
    caller: str = ""
    """The namespace whose next step it ends at."""
    depth: int = 0
    """How many subgraphs its own steps lie in."""
    joins: Dot | None = None
    dots: list[Dot] = field(default_factory=list)
    open: list[Strand] = field(default_factory=list)
    """The strands that have left it, and have not joined it again."""

    @property
    def last(self) -> int:
        return self.dots[-1].slot if self.dots else self.start

    @property
    def frontier(self) -> int:
        """The slot of what comes next on it, which is after all that is still going on."""
        return max((self.last, *(strand.frontier for strand in self.open))) + 1

    def between(self, slots: range) -> list[Dot]:
        first, stop = (bisect_left(self.dots, (end,)) for end in (slots.start, slots.stop))
        return self.dots[first:stop]

    def nearest(self, slot: int) -> Dot:
        at = bisect_left(self.dots, (slot,))
        return min(self.dots[max(at - 1, 0) : at + 1], key=lambda dot: abs(dot.slot - slot))

    def distance(self, slot: int) -> int:
        return max(self.start + 1 - slot, slot - self.last, 0)


@dataclass(eq=False)
class Lane:
    branch: Branch
    parent: Lane | None
    start: int
    """The column of the lane's first step."""
    main: Strand
    rows: list[list[Strand]]
    """The strands of each row, from left to right. The first row has only `main`."""
    steps: list[Step] = field(default_factory=list)
    read: int = 0
    graphs: dict[tuple[str, str], Strand] = field(default_factory=dict)
    """The strand of each run of a subgraph, by namespace and calling task."""

    @property
    def end(self) -> int:
        return self.start + len(self.steps)

    def at(self, column: int) -> Step:
        """The step in a column on the way to this lane's end."""
        lane = self
        while column < lane.start and lane.parent:
            lane = lane.parent
        return lane.steps[column - lane.start]

    def reach(self) -> dict[Lane, int]:
        """This lane and those it grows from, each with the first column that is not on its way."""
        found, lane, end = {self: self.end}, self, self.end
        while lane.parent:
            end = min(end, lane.start)
            lane = lane.parent
            found[lane] = end
        return found

    def strand_of(self, step: Step | None) -> Strand:
        if step is None or step.owner is None:
            return self.main
        key = step.saved.namespace, step.owner.id
        if key not in self.graphs:
            outer, beside = self.strand_of(step.owner.step), step.owner.step
            # No step tells which `@task`s run side by side, so each gets a strand.
            is_task = beside and step.owner.path[len(beside.path) :][1:]
            is_parallel = is_task or (beside and len(beside.saved.next) > 1)
            if step.subagent or step.owner.item or is_parallel:
                caller = beside.saved.namespace if beside else step.owner.namespace
                outer = self.branch_off(outer, graph_title(step), caller)
                outer.depth = len(step.path)
            self.graphs[key] = outer
        return self.graphs[key]

    def branch_off(self, parent: Strand, title: str, caller: str) -> Strand:
        """Start a strand in the first free row below its parent."""
        start = parent.last + (not parent.dots)

        def is_free(row: int) -> bool:
            joined = self.rows[row][-1].joins if row < len(self.rows) else None
            return row == len(self.rows) or bool(joined and joined.slot <= start)

        above = parent.open[-1] if parent.open else parent
        row = next(filter(is_free, count(above.row + 1)))
        strand = Strand(start, title, parent, row, caller)
        if row == len(self.rows):
            self.rows.append([])
        self.rows[row].append(strand)
        parent.open.append(strand)
        return strand


class Spot(NamedTuple):
    strand: Strand
    slot: int


class Lanes:
    def __init__(self, thread: Thread, shows_middleware: bool = False) -> None:
        self.thread, self.shows_middleware = thread, shows_middleware
        self.lanes: dict[Branch, Lane] = {}
        self.columns: dict[Step, int] = {}
        self.spots: dict[Step, Spot] = {}
        """A folded step has the column and the spot of the step before it."""
        self.folds: list[Fold] = []
        """One for each experiment, newest first."""
        self._folded = 0
        self.has_middleware = False
        self.width = 0
        """The number of slots, with those for what comes next on an unfinished branch."""

    def catch_up(self, shown: Branch | None = None) -> None:
        """Add the steps that are new since the last call, without reading the others again.

        A rerun stays in its experiment's fold until it has been shown.
        """
        for branch in self.thread.branches:
            if branch is shown or branch in self.lanes or not branch.experiment:
                self._read(branch)
        if self._folded != len(self.thread.experiment_events):
            self._folded = len(self.thread.experiment_events)
            self.folds = [Fold.of(results) for results in reversed(experiments_of(self.thread))]
            for fold in self.folds:
                self._read(fold.branch)
        self.width = max(map(_width, self.lanes.values()), default=0)

    def _read(self, branch: Branch) -> None:
        if branch not in self.lanes and branch.origin:
            self._read(branch.origin.branch)
        lane = self.lanes.get(branch) or self._add(branch)
        for step in branch.steps[lane.read :]:
            self._place(lane, step)
        lane.read = len(branch.steps)

    def _add(self, branch: Branch) -> Lane:
        origin = branch.origin
        parent = self.lanes[origin.branch] if origin else None
        start = self.columns[origin] + 1 if origin else 0
        main = Strand(self.spots[origin].slot if origin else -1)
        lane = self.lanes[branch] = Lane(branch, parent, start, main, [[main]])
        return lane

    def _place(self, lane: Lane, step: Step) -> None:
        strand, before = lane.strand_of(step), step.parent
        self.has_middleware |= any(is_middleware(x) and x != RESET for x in step.saved.next)
        last = strand.dots[-1] if strand.dots else None
        if before and last and before.branch is step.branch:
            # LangGraph saves one checkpoint before it applies the input and one after.
            replaces = last.step is before and before.saved.source == "input"
            if not strand.open and (replaces or (step.is_idle and not self.shows_middleware)):
                self.columns[step], self.spots[step] = self.columns[before], self.spots[before]
                if replaces:
                    lane.steps[self.columns[step] - lane.start] = step
                    strand.dots[-1] = Dot(last.slot, step)
                return
        _add_sends(lane, strand, step)
        ending = [] if step.saved.source == "fork" else strand.open
        ending = [each for each in ending if each.caller == step.saved.namespace]
        dot = Dot(max((strand.last, *map(_last_slot, ending))) + 1, step)
        _join(strand, ending, dot)
        strand.dots.append(dot)
        self.columns[step], self.spots[step] = lane.end, Spot(strand, dot.slot)
        lane.steps.append(step)


def _add_sends(lane: Lane, parent: Strand, step: Step) -> None:
    sent = [task for task in step.tasks if task.item] if len(step.tasks) > 1 else []
    owners = {task for _, task in lane.graphs} if sent and parent.open else set()
    plain = sorted((task for task in sent if task.id not in owners), key=lambda task: task.index)
    for task in plain[:_MOST_SENDS]:
        strand = lane.branch_off(parent, task_title(task), step.saved.namespace)
        strand.depth = len(step.path)
        strand.dots.append(Dot(strand.start + 1, step, task))


def _join(parent: Strand, strands: list[Strand], dot: Dot) -> None:
    for strand in strands:
        strand.joins = dot
        _join(strand, strand.open, dot)
    parent.open = [strand for strand in parent.open if strand.joins is None]


def _last_slot(strand: Strand) -> int:
    return max((strand.last, *map(_last_slot, strand.open)))


def _width(lane: Lane) -> int:
    head = lane.branch.head
    goes_on = bool(lane.steps and head and (head.saved.next or head.saved.namespace))
    return lane.main.frontier + goes_on
