"""Converts checkpoints that another program wrote to our own events."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ...core.paths import path_of
from ...engine.tasks import shown
from ...protocol import events as e

_EDITS = ("update", "fork")


@dataclass
class RemoteTask:
    """A task of a checkpoint."""

    id: str
    name: str
    status: e.TaskStatus | None = None
    """It is `None` if the task has not run."""
    writes: dict[str, bytes] = field(default_factory=dict)
    routes: list[tuple[str, str]] = field(default_factory=list)
    error: str = ""
    interrupts: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class RemoteCheckpoint:
    """A checkpoint, wherever it was read."""

    id: str
    parent: str
    namespace: str
    metadata: dict[str, Any]
    time: float
    state: dict[str, bytes]
    jobs: list[RemoteTask]
    input: bytes | None = None
    lossy: dict[str, str] = field(default_factory=dict)

    @property
    def source(self) -> str:
        return str(self.metadata.get("source", "loop"))

    @property
    def names(self) -> list[str]:
        return [shown(job.name) for job in self.jobs]

    @property
    def outer(self) -> str:
        """The checkpoint of the enclosing graph during which this one was made."""
        parents = self.metadata.get("parents") or {}
        above = [name for name in parents if name != self.namespace]
        return str(parents[max(above, key=len)]) if above else ""


class EventBuilder:
    def __init__(self, add: Callable[[e.Event], None]) -> None:
        self.add = add
        self.known: dict[str, RemoteCheckpoint] = {}
        self.failure: e.Failure | None = None
        """The innermost failure of the top graph's current superstep."""
        self.asked: set[str] = set()

    def step(self, saved: RemoteCheckpoint, owner: str = "") -> None:
        parent = self.known.get(saved.parent)
        before = parent.state if parent else {}
        changes: dict[str, bytes | None] = {
            key: value for key, value in saved.state.items() if before.get(key) != value
        }
        changes.update(dict.fromkeys(before.keys() - saved.state.keys()))
        ran = parent.jobs if parent and saved.source == "loop" else []
        writers = defaultdict(list)
        for job in ran:
            for key in job.writes:
                writers[key].append(shown(job.name))
        edited = parent and saved.source in _EDITS
        self.known[saved.id] = saved
        if not saved.namespace:
            self.failure, self.asked = None, set()
        self.add(
            e.StepSaved(
                id=saved.id,
                checkpoint=saved.id,
                parent=parent.id if parent else "",
                namespace=saved.namespace,
                owner=owner,
                number=saved.metadata.get("step", 0),
                source="fork" if edited else "loop" if saved.source == "loop" else "input",
                time=saved.time,
                ran=[shown(job.name) for job in ran],
                next=saved.names,
                changes=changes,
                writers=dict(writers),
                lossy=saved.lossy,
                input=saved.input,
            )
        )

    def started(self, namespace: str, job: RemoteTask, time: float) -> None:
        self.add(e.TaskStarted(job.id, namespace, (*path_of(namespace), shown(job.name)), time))

    def ended(self, namespace: str, job: RemoteTask) -> None:
        path = (*path_of(namespace), shown(job.name))
        error = e.Failure(job.error, path) if job.status == "failed" else None
        self.failure = self.failure or error
        # A question bubbles up through the subgraphs; it belongs to the first task to report it.
        questions = [
            e.Question(item["id"], path, item.get("value"), item.get("response_schema"))
            for item in (job.interrupts if job.status == "waiting" else ())
            if item["id"] not in self.asked
        ]
        self.asked.update(question.id for question in questions)
        status = job.status or "stopped"
        self.add(e.TaskEnded(job.id, status, 0, job.writes, job.routes, error, questions))

    def ending(self, head: RemoteCheckpoint, time: float, reason: e.PauseReason = "") -> e.RunEnded:
        """How a run stands whose top graph is at `head`."""
        if not head.jobs:
            return e.RunEnded("done", time=time)
        if self.failure:
            return e.RunEnded("error", error=self.failure, time=time)
        return (
            e.RunEnded("waiting", time=time)
            if self.asked
            else e.RunEnded("paused", reason, time=time)
        )


class ThreadEvents:
    """A whole thread. An edit, or a second child of a checkpoint, starts a branch."""

    def __init__(self, checkpoints: list[RemoteCheckpoint], new_branch: Callable[[], str]) -> None:
        self.events: list[e.Event] = []
        self.branch_of: dict[str, str] = {}
        """The steps by checkpoint. Those that no branch shows are missing."""
        self._builder = EventBuilder(self.events.append)
        self._new_branch = new_branch
        self._numbers: dict[str, int] = {}
        self._heads: dict[str, RemoteCheckpoint] = {}
        self._branch = ""
        self._inside: defaultdict[str, dict[str, list[RemoteCheckpoint]]] = defaultdict(dict)
        ordered = sorted(checkpoints, key=lambda saved: saved.id)
        for saved in ordered:
            if saved.namespace:
                self._inside[saved.outer].setdefault(saved.namespace, []).append(saved)
        for saved in ordered:
            if not saved.namespace:
                self._top(saved)
        self._end_run()

    def _top(self, saved: RemoteCheckpoint) -> None:
        parent = self._builder.known.get(saved.parent)
        branch = self.branch_of.get(saved.parent, "")
        if parent is None or saved.source in _EDITS or self._heads[branch] is not parent:
            self._begin_run(self._new_branch(), "fork" if parent else "input", saved, parent)
        elif saved.source == "input" or branch != self._branch:
            self._begin_run(branch, "input" if saved.source == "input" else "resume", saved, None)
        self._heads[self._branch], self._numbers[saved.id] = saved, len(self.events)
        self._tell(saved, "")

    def _begin_run(
        self,
        branch: str,
        kind: Literal["input", "resume", "fork"],
        first: RemoteCheckpoint,
        origin: RemoteCheckpoint | None,
    ) -> None:
        self._end_run()
        started = e.RunStarted(branch, kind, first.time, "", [])
        if origin:
            started.origin, started.cut = origin.id, self._numbers[origin.id]
        self._branch = branch
        self.events.append(started)

    def _end_run(self) -> None:
        if head := self._heads.get(self._branch):
            self.events.append(self._builder.ending(head, head.time))

    def _tell(self, saved: RemoteCheckpoint, owner: str, superseded: bool = False) -> None:
        builder = self._builder
        builder.step(saved, owner)
        self.branch_of[saved.id] = self._branch
        for job in saved.jobs:
            inner = self._graphs_of(saved, job)
            if not (job.status or inner) or (superseded and job.status != "done"):
                continue
            builder.started(saved.namespace, job, saved.time)
            for line in inner:
                for last in line[-1].jobs if job.status == "done" else ():
                    last.status = "done"  # A jump to the parent graph leaves no trace.
                for step in line:
                    self._tell(step, job.id, superseded=step is not line[-1])
            builder.ended(saved.namespace, job)

    def _graphs_of(self, saved: RemoteCheckpoint, job: RemoteTask) -> list[list[RemoteCheckpoint]]:
        """The steps of each subgraph that a task ran, along the line that leads to the newest."""
        lines = []
        for namespace, steps in self._inside.get(saved.id, {}).items():
            if (
                f"{job.name}:{job.id}" in namespace.split("|")
                or lasting_node(namespace) == job.name
            ):
                by_id, line = {step.id: step for step in steps}, [steps[-1]]
                while earlier := by_id.pop(line[-1].parent, None):
                    line.append(earlier)
                lines.append(line[::-1])
        return lines


def lasting_node(namespace: str) -> str:
    """A subgraph that keeps its own history has no task ids in its namespace."""
    return "" if ":" in namespace else namespace.rpartition("|")[2]


def find_originals(checkpoints: list[RemoteCheckpoint]) -> None:
    """A replay hangs its copy under the original, but `__copy__` puts it beside the original."""
    children: defaultdict[tuple[str, str], list[RemoteCheckpoint]] = defaultdict(list)
    for saved in sorted(checkpoints, key=lambda saved: saved.id):
        siblings = children[saved.namespace, saved.parent]
        if saved.source == "fork":
            step = saved.metadata.get("step", 0) - 1
            alike = [
                s for s in siblings if (s.metadata.get("step"), s.names) == (step, saved.names)
            ]
            if alike:
                saved.parent = max(
                    alike, key=lambda s: len(s.state.items() & saved.state.items())
                ).id
        siblings.append(saved)


def settle(checkpoints: list[RemoteCheckpoint]) -> None:
    """A task that left no trace has finished all the same, if the graph went on after it."""
    continued = {saved.parent for saved in checkpoints if saved.source == "loop"}
    for saved in checkpoints:
        for job in saved.jobs if saved.id in continued else ():
            handled = job.status == "failed" and not job.error.startswith("ParentCommand")
            job.status = "failed" if handled else "done"


def status_of(finished: bool, error: str, interrupts: list[Any]) -> e.TaskStatus | None:
    if finished:
        return "done"
    if error:
        return "stopped" if "Cancel" in error.partition("(")[0] else "failed"
    return "waiting" if interrupts else None
