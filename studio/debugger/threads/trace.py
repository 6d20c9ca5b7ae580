"""A branch as a tree of runs, nodes and calls, with what each took and cost."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from studio.core.paths import START, NodePath
from studio.debugger.threads import prices
from studio.debugger.threads.steps import NOW, Branch, TaskRun
from studio.debugger.threads.thread import Thread
from studio.protocol import events as e
from studio.protocol.calls import CallEnded, CallStarted, RequestChanged, Usage

_IDLE = 0.02
"""Seconds with nothing running, from which a run counts as paused."""


@dataclass(eq=False)
class Span:
    kind: str
    """`run`, `node`, `middleware`, `model`, `tool`, `retrieval` or `http`."""
    name: str
    time: float
    index: int
    """The number of the event that began it."""
    path: NodePath = ()
    parent: Span | None = None
    children: list[Span] = field(default_factory=list)
    status: str = "running"
    seconds: float = 0
    error: str = ""
    frames: list[e.Frame] = field(default_factory=list)
    """The user's own lines that the error came through, outermost first."""
    handled: list[e.ToolError] = field(default_factory=list)
    """The errors of tools that a node finished in spite of."""
    started: CallStarted | None = None
    ended: CallEnded | None = None
    changed: RequestChanged | None = None
    task: TaskRun | None = None
    """A node's latest execution on this branch, by which it is named."""
    is_idle: bool = False
    """It is a middleware's node that changed nothing, and made no call."""
    task_index: int = -1
    start: float = 0
    """Seconds into its run, without pauses. `Trace.lay_out` sets it."""

    @property
    def node(self) -> Span:
        """Itself if it is a node, or else the node that it happened in."""
        return self.parent.node if self.parent and self.kind != "node" else self

    @property
    def place(self) -> NodePath:
        """Its `path`, with each sub-agent's name in place of the node whose tool runs it."""
        return task.place if (task := self.node.task) else self.path

    @property
    def is_pinned(self) -> bool:
        task, call = self.node.task, self.started.id if self.started else ""
        return bool(task and not self.changed and any(use.call == call for use in task.pinned))

    @property
    def usage(self) -> Usage | None:
        return self.ended.usage if self.ended else None

    @property
    def is_reply(self) -> bool:
        """A model answered it, through LangChain or through a vendor's own SDK."""
        if self.kind == "http":
            return bool(self.ended and self.ended.model)
        return self.kind == "model" and (self.status == "done" or self.usage is not None)

    @cached_property
    def cost(self) -> float | None:
        return prices.cost_of(self.started, self.ended) if self.started and self.ended else None

    def walk(self) -> Iterator[Span]:
        yield self
        for child in self.children:
            yield from child.walk()

    def totals(self) -> Totals:
        return Totals.of(self.walk())


@dataclass
class Totals:
    """The totals of the model calls that gave a reply."""

    calls: int = 0
    input: int = 0
    output: int = 0
    reasoning: int = 0
    """The part of `output` that was spent on reasoning."""
    known_cost: float = 0
    uncounted: int = 0
    """The number of calls that reported no tokens."""
    unpriced: int = 0

    @classmethod
    def of(cls, spans: Iterable[Span]) -> Totals:
        totals = cls()
        for span in spans:
            if span.is_reply:
                usage = span.usage or Usage(0, 0)
                totals.calls += 1
                totals.input += usage.input
                totals.output += usage.output
                totals.reasoning += usage.reasoning
                totals.known_cost += span.cost or 0
                totals.uncounted += span.usage is None
                totals.unpriced += span.cost is None
        return totals

    @property
    def tokens(self) -> int | None:
        return None if self.uncounted else self.input + self.output

    @property
    def cost(self) -> float | None:
        return None if self.unpriced else self.known_cost

    def tokens_text(self, unknown: str = "unknown") -> str:
        return self._text(f"{self.input + self.output:,}", self.uncounted, unknown)

    def cost_text(self, unknown: str = "unknown") -> str:
        return self._text(prices.dollars(self.known_cost), self.unpriced, unknown)

    def _text(self, known: str, missing: int, unknown: str) -> str:
        if not self.calls:
            return ""
        return unknown if missing == self.calls else f"≥ {known}" if missing else known


@dataclass
class NodeTotals:
    path: NodePath
    count: int = 0
    seconds: float = 0
    calls: list[Span] = field(default_factory=list)


class Lineage:
    """Hands out the events that lead to the end of one branch, each once."""

    def __init__(self, thread: Thread, branch: Branch, index: int = NOW) -> None:
        self._events = thread.events
        self._limits = {part.id: last for part, last in branch.lineage(index)}
        self._seen, self._last = 0, -1

    def __iter__(self) -> Iterator[tuple[int, e.Event]]:
        while (index := self._seen) < len(self._events):
            event, self._seen = self._events[index], index + 1
            if isinstance(event, e.RunStarted):
                self._last = self._limits.get(event.branch, -1)
            if index <= self._last:
                yield index, event


class Trace:
    """A run here is all that follows one input, across pauses and questions."""

    def __init__(self, thread: Thread, branch: Branch) -> None:
        self.thread, self.branch = thread, branch
        self.runs: list[Span] = []
        self.calls: list[Span] = []
        self._events = Lineage(thread, branch)
        self._open: dict[str, Span] = {}
        self._latest: dict[NodePath, Span] = {}
        self._nodes: dict[int, Span] = {}
        self._starts: dict[str, list[Span]] = {}
        self.update()

    def update(self) -> bool:
        """Fold in what is new. Returns whether anything was."""
        changed = False
        for index, event in self._events:
            changed = True
            if isinstance(event, e.RunStarted | e.RunEnded):
                self._run(event, index)
            elif isinstance(event, e.TaskStarted) and event.path[-1] != START:
                self._task_started(event, index)
            elif isinstance(event, CallStarted):
                self._call_started(event, index)
            elif isinstance(event, RequestChanged):
                self._request_changed(event, index)
            elif isinstance(event, e.StepSaved) and (step := self.thread.steps[event.id]).is_idle:
                for span in filter(None, (self._nodes.get(task.index) for task in step.tasks)):
                    span.is_idle = not span.children
            elif isinstance(event, e.TaskEnded | CallEnded):
                self._ended(event)
        return changed

    def run_at(self, index: int = NOW) -> Span | None:
        return next((run for run in reversed(self.runs) if run.index <= index), None)

    def task_of(self, span: Span) -> TaskRun | None:
        return self.thread.executions.get(span.task_index)

    def by_node(self, runs: Iterable[Span], index: int = NOW) -> dict[NodePath, NodeTotals]:
        """By place. A subgraph's node counts the calls inside it too, and so does a sub-agent."""
        nodes: dict[NodePath, NodeTotals] = {}

        def totals(path: NodePath, place: NodePath) -> NodeTotals:
            return nodes.setdefault(place, NodeTotals(path))

        for span in (span for run in runs for span in run.walk() if span.index <= index):
            if span.kind == "node":
                called = span.task.subagents.values() if span.task else ()
                # The time of a task that makes several calls is not that of any one of them.
                is_alone = span.task and len(span.task.uses) == 1
                for name in (span.name, *called):
                    node = totals(span.path, (*span.place[:-1], name))
                    node.count += span.status in ("done", "cached")
                    node.seconds += span.seconds if is_alone or name == span.name else 0
            elif span.started and span.started.asks_model:
                path, place = span.path, span.place
                for depth, names in enumerate(zip(path, place, strict=True)):
                    for name in dict.fromkeys(names):
                        totals(path[: depth + 1], (*place[:depth], name)).calls.append(span)
        return nodes

    def lay_out(self, run: Span, now: float = 0) -> None:
        """Place a run's spans in time, leaving out the stretches in which nothing ran."""
        spans = list(run.walk())[1:]
        for span in spans:
            if span.status == "running":
                span.seconds = max(now - span.time, 0)
        place = _without_pauses([span for span in spans if not _holds_nodes(span)], run.time)
        for span in spans:
            span.start = place(span.time)
        run.seconds = max((span.start + span.seconds for span in spans), default=0)

    def _run(self, event: e.RunStarted | e.RunEnded, index: int) -> None:
        for span in self._open.values():
            span.status = "stopped"
        self._open.clear()
        if isinstance(event, e.RunStarted):
            if event.kind == "input" or not self.runs:
                self.runs.append(Span("run", str(len(self.runs) + 1), event.time, index))
            self.runs[-1].status, self.runs[-1].error = "running", ""
        else:
            self.runs[-1].status = "failed" if event.status == "error" else event.status
            self.runs[-1].error = event.error.message if event.error else ""

    def _task_started(self, event: e.TaskStarted, index: int) -> None:
        owners = [part.partition(":")[2] for part in event.namespace.split("|") if ":" in part]
        parent = self._open.get(owners[-1]) if owners else None
        if parent is None or parent.path != event.path[:-1]:
            parent = self._latest.get(event.path[:-1])
        span = Span("node", event.path[-1], event.time, index, event.path, task_index=index)
        self._starts.setdefault(event.id, []).append(span)
        for start in self._starts[event.id]:
            start.task = self.thread.executions[index]
        self._nodes[index] = self._latest[event.path] = self._add(event.id, span, parent)

    def _request_changed(self, event: RequestChanged, index: int) -> None:
        if node := self._open.get(event.task):
            span = Span("middleware", event.middleware, event.time, index, node.path, node)
            span.status, span.changed, span.task_index = "done", event, node.task_index
            node.children.append(span)

    def _call_started(self, event: CallStarted, index: int) -> None:
        parent = self._open.get(event.parent) or self._open.get(event.task)
        span = Span(event.kind, event.name, event.time, index, started=event)
        if parent:
            span.path, span.task_index = parent.path, parent.task_index
        self.calls.append(self._add(event.id, span, parent))

    def _add(self, key: str, span: Span, parent: Span | None) -> Span:
        span.parent = parent or self.runs[-1]
        span.parent.children.append(span)
        self._open[key] = span
        return span

    def _ended(self, event: e.TaskEnded | CallEnded) -> None:
        if (span := self._open.pop(event.id, None)) is None:
            return
        span.seconds = event.seconds
        if isinstance(event, e.TaskEnded):
            span.status, span.error = event.status, event.error.message if event.error else ""
            span.frames, span.handled = event.error.frames if event.error else [], event.handled
        else:
            span.ended, span.error, span.frames = event, event.error, event.frames
            stopped = event.output is None and span.kind != "tool"
            span.status = "failed" if event.error else "stopped" if stopped else "done"


def _holds_nodes(span: Span) -> bool:
    return any(child.kind == "node" for child in span.children)


def _without_pauses(spans: list[Span], begin: float) -> Callable[[float], float]:
    gaps: list[tuple[float, float]] = []
    busy_until = begin
    for span in sorted(spans, key=lambda span: span.time):
        if span.time - busy_until > _IDLE:
            gaps.append((busy_until, span.time))
        busy_until = max(busy_until, span.time + span.seconds)
    starts = [start for start, _ in gaps]
    skipped = [0, *itertools.accumulate(end - start for start, end in gaps)]

    def place(time: float) -> float:
        passed = bisect.bisect_right(starts, time)
        inside = max(gaps[passed - 1][1] - time, 0) if passed else 0
        return max(time - begin - skipped[passed] + inside, 0)

    return place
