"""A thread as a tree on a grid: a lane for each branch, a column for each step along it."""

from __future__ import annotations

from dataclasses import dataclass, field

from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.thread import Thread


@dataclass(eq=False)
class Lane:
    branch: Branch
    parent: Lane | None
    start: int
    """The column of the lane's first step."""
    row: int
    steps: list[Step] = field(default_factory=list)
    read: int = 0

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


class Lanes:
    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        self.lanes: dict[Branch, Lane] = {}
        self.columns: dict[Step, int] = {}

    @property
    def width(self) -> int:
        """The number of columns, with one for what comes next on an unfinished branch."""
        lanes = (lane for lane in self.lanes.values() if lane.steps)
        return max((lane.end + bool(lane.steps[-1].saved.next) for lane in lanes), default=0)

    def catch_up(self) -> None:
        """Add the steps that are new since the last call, without reading the others again."""
        for branch in self.thread.branches:
            lane = self.lanes.get(branch) or self._add(branch)
            for step in branch.steps[lane.read :]:
                # LangGraph saves one checkpoint before it applies the input and one after.
                last = lane.steps[-1] if lane.steps else None
                if last and last is step.parent and last.saved.source == "input":
                    lane.steps.pop()
                self.columns[step] = lane.end
                lane.steps.append(step)
            lane.read = len(branch.steps)

    def _add(self, branch: Branch) -> Lane:
        origin = branch.origin
        parent = self.lanes[origin.branch] if origin else None
        start = self.columns[origin] + 1 if origin else 0
        lane = self.lanes[branch] = Lane(branch, parent, start, len(self.lanes))
        return lane
