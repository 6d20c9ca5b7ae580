"""What came of an experiment. It is a fold of events that are stored with the thread."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from studio.core.paths import NodePath, path_text
from studio.core.text import Text
from studio.debugger.step_names import task_names
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.debugger.threads.thread import Thread
from studio.experiments.statistics import wilson
from studio.protocol.evals import ExperimentBegan, ExperimentEnded, Point, RerunEnded
from studio.protocol.pins import Pin

OUTPUT, ROUTE, TOOLS = "output", "route", "tools"
"""The ways to group that have a name. Any other text is a Python expression over `state`."""


@dataclass
class Outcome:
    """The reruns that came to the same."""

    value: Any
    error: str
    """If they failed, the error; `value` is then `None`."""
    count: int
    interval: tuple[float, float]
    """The chance of this outcome lies in here, with 95% confidence."""
    branches: list[Branch]
    """A rerun that was cut off has none."""


@dataclass
class PassRate:
    point: Point
    step: Step
    passed: int
    runs: int
    errors: int
    """How many of those that did not pass ended with an error."""

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.passed, self.runs)


@dataclass
class DecidingStep:
    point: Point
    step: Step
    """The checkpoint from which to run it again."""
    failed: TaskRun
    passed: TaskRun | None
    """The same node in a rerun that passed, if that came to it."""
    passed_branch: Branch

    def other_route(self, task: TaskRun | None) -> str:
        """Where one of the two went, unless both went the same way."""
        return _route(task) if _route(self.failed) != _route(self.passed) else ""


def _route(task: TaskRun | None) -> str:
    return ", ".join(target for _, target in task.ended.routes) if task and task.ended else ""


@dataclass
class Results:
    thread: Thread
    began: ExperimentBegan
    reruns: list[RerunEnded] = field(default_factory=list)
    ended: ExperimentEnded | None = None
    """`None` while it runs, or if its process was killed."""

    def outcomes(self) -> list[Outcome]:
        """The most frequent comes first."""
        branches = {branch.id: branch for branch in self.thread.branches}
        groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for rerun in self.reruns:
            groups[rerun.value, rerun.error].append(rerun.branch)
        found = [
            Outcome(
                *(json.loads(value), error, len(own), wilson(len(own), len(self.reruns))),
                sorted((branches[id] for id in own if id in branches), key=lambda b: b.number),
            )
            for (value, error), own in sorted(groups.items())
        ]
        return sorted(found, key=lambda outcome: -outcome.count)

    def rates(self) -> list[PassRate]:
        """One for each point that was run from, in the order of the run."""
        rates = [PassRate(p, self.thread.steps[p.step], 0, 0, 0) for p in self.began.points]
        for rerun in self.reruns:
            rate = rates[rerun.point]
            rate.runs += 1
            rate.passed += rerun.passed
            rate.errors += bool(rerun.error)
        return [rate for rate in rates if rate.runs]

    def pins(self) -> list[Pin]:
        """Those that held in the reruns."""
        starts = (step.run for step in self.thread.steps.values())
        run = next((each for each in starts if each.experiment == self.began.id), None)
        return list(run.pins if run else ())

    def commonest_error(self) -> str:
        errors = Counter(rerun.error for rerun in self.reruns if rerun.error)
        return errors.most_common(1)[0][0] if errors else ""

    def deciding(self) -> DecidingStep | None:
        if not self.ended or (number := self.ended.point) is None:
            return None
        point, branches = self.began.points[number], {b.id: b for b in self.thread.branches}
        step = self.thread.steps[point.step]
        failed = self.thread.executions[point.task]
        branch = next(branches[r.branch] for r in self.reruns if r.point == number and r.passed)
        tasks = (task for task in reversed(branch.items) if isinstance(task, TaskRun))
        twin = next((task for task in tasks if task.id == failed.id), None)
        return DecidingStep(point, step, failed, twin, branch)

    def step_after(self, point: Point) -> tuple[int, NodePath, str]:
        """The number, graph and name that the timeline has for the step of a point's node."""
        task = self.thread.executions[point.task]
        start = task.step or self.thread.steps[point.step]
        return max(start.saved.number + 1, 0), start.place, ", ".join(task_names(task))

    def output_of(self, task: TaskRun) -> Any:
        """What a task wrote, as plain data without secrets."""
        writes = self.thread.values(task.ended.writes if task.ended else {})
        return self.thread.secrets().hide_data({key: v.plain() for key, v in writes.items()})

    def verdict(self) -> str:
        """What a search found, or why it blames nothing."""
        if found := self.deciding():
            number, _, name = self.step_after(found.point)
            node = path_text((*found.point.place[:-1], name))
            if len({p.task for p in self.began.points if p.place == found.point.place}) > 1:
                return Text("“{node}” decided it, at step {n}.", node=node, n=number)
            return Text("“{node}” decided it.", node=node)
        return {
            "start": Text("It fails from the start, so no step is to blame."),
            "gradual": Text("No one step decides it: the chance of passing falls over several."),
            "errors": Text(
                "Most reruns ended with an error, so nothing can be told from them. {error}",
                error=self.commonest_error(),
            ),
            "pinned": Text(
                "A pin that the run did not have may decide the reruns, so nothing is blamed. "
                "Expect what the pin does not change, such as a tool’s arguments."
            ),
            "unsure": Text("The reruns were too few to tell which step decides it, if one does."),
        }.get(self.ended.verdict if self.ended else "unsure", "")


def experiments_of(thread: Thread) -> list[Results]:
    """A thread's experiments, oldest first."""
    found: dict[str, Results] = {}
    for event in thread.experiment_events:
        if isinstance(event, ExperimentBegan):
            found[event.id] = Results(thread, event)
        elif isinstance(event, RerunEnded):
            found[event.experiment].reruns.append(event)
        elif isinstance(event, ExperimentEnded):
            found[event.experiment].ended = event
    return list(found.values())
