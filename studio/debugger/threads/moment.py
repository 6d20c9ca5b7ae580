"""Where a branch stood at one point: what had finished, what came next and what was asked."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from studio.core.paths import NodePath
from studio.debugger.threads.steps import NOW, Branch, Step, TaskRun, upto
from studio.protocol.events import Question

FINISHED = ("done", "cached")
_CUT_SHORT = ("failed", "stopped")


@dataclass
class Moment:
    """It covers the top graph's current superstep, with all that happened inside it."""

    branch: Branch
    index: int
    heads: dict[str, Step] = field(default_factory=dict)
    """The latest step of each namespace, newest first."""
    tasks: dict[str, TaskRun] = field(default_factory=dict)
    status: dict[str, str] = field(default_factory=dict)
    """Each task's status as it was then."""

    @classmethod
    def at(cls, branch: Branch, index: int = NOW) -> Moment:
        moment, carried = cls(branch, index), True
        dropped: set[str] = set()
        for part, last in branch.lineage(index):
            for at in reversed(range(upto(part.items, last))):
                item = part.items[at]
                if isinstance(item, Step):
                    if not any(task in item.saved.namespace for task in dropped):
                        moment.heads.setdefault(item.saved.namespace, item)
                    if not item.saved.namespace and item.saved.source != "fork":
                        return moment
                elif item.id not in moment.tasks and not (dropped and item.is_within(dropped)):
                    status = item.status if item.end_index <= last else "running"
                    if part is branch or status in FINISHED or (carried and status == "waiting"):
                        moment.tasks[item.id], moment.status[item.id] = item, status
            carried = carried and part.whole
            dropped |= part.dropped
        return moment

    @classmethod
    def of(cls, step: Step) -> Moment:
        """The moment at which a step was saved."""
        return cls.at(step.branch, step.index)

    @property
    def root(self) -> Step | None:
        return self.heads.get("")

    @property
    def step(self) -> Step | None:
        """The step that failed, else the newest that is still going on, else the top graph's."""
        return self.failed_step or next(iter(self.live), self.root)

    @property
    def failed_step(self) -> Step | None:
        """Where the node began that ended the run. A subgraph beside it may have a newer step."""
        error = self.branch.ended.error if self.branch.ended and self.index == NOW else None
        if error is None:
            return None
        failed = (task for task in self.tasks.values() if self.status[task.id] == "failed")
        namespaces = {task.namespace for task in failed if task.path == error.path}
        return next((step for step in self.live if step.saved.namespace in namespaces), None)

    @property
    def finished(self) -> bool:
        return self.root is not None and not self.root.saved.next

    @property
    def live(self) -> list[Step]:
        """The steps whose superstep is not over, newest first."""
        return [
            step
            for step in self.heads.values()
            if step.saved.next and self.status.get(step.saved.owner) not in FINISHED
        ]

    @property
    def finished_tasks(self) -> list[TaskRun]:
        """The tasks whose writes wait for the rest of their superstep, oldest first."""
        checkpoints = {step.saved.checkpoint for step in self.heads.values()}
        return [
            task
            for task in reversed(self.tasks.values())
            if self.status[task.id] in FINISHED and task.step
            if task.step.saved.checkpoint in checkpoints
        ]

    @property
    def next(self) -> list[NodePath]:
        """The nodes that have yet to finish. A subgraph in progress gives its own."""
        return [path for path, _ in self.next_places]

    @property
    def next_places(self) -> list[tuple[NodePath, NodePath]]:
        """The path and the place of each of those."""
        live = self.live
        covered = Counter((task.namespace, task.path) for task in self.finished_tasks)
        for step in live:
            if step.saved.namespace:
                outer = self.tasks.get(step.saved.owner)
                namespace = outer.namespace if outer else _outer(step.saved.namespace)
                covered[namespace, step.path] += 1
        pending = Counter((step.saved.namespace, path) for step in live for path in step.next)
        left = (pending - covered).elements()
        return sorted((path, (*self.heads[at].place, path[-1])) for at, path in left)

    @property
    def waiting(self) -> list[tuple[TaskRun, Question]]:
        """The questions that have no answer yet, each with the task that put it."""
        return [
            (task, question)
            for task in self.tasks.values()
            if task.ended and self.status[task.id] == "waiting"
            for question in task.ended.questions
            if self.branch.latest(("answer", question.id), self.index) < task.end_index
        ]

    @property
    def questions(self) -> list[Question]:
        asked = {question.id: question for _, question in self.waiting}
        return sorted(asked.values(), key=lambda question: question.path)

    @property
    def answered(self) -> dict[str, Question]:
        """The last question of each task that then failed or was stopped, by task."""
        cut = (task for task in self.tasks.values() if self.status[task.id] in _CUT_SHORT)
        return {task.id: task.answered[-1] for task in cut if task.answered}

    def place_of(self, path: NodePath) -> NodePath:
        """Sub-agents share their paths, so it is the one that failed, or else the newest."""
        tasks = [task for task in self.tasks.values() if task.path == path]
        failed = [task for task in tasks if self.status[task.id] == "failed"]
        return next((task.place for task in (*failed, *tasks)), path)

    def place_of_question(self, question: Question) -> NodePath:
        asking = (task for task, asked in self.waiting if asked.id == question.id)
        return next((task.place for task in asking if task.path == question.path), question.path)

    def is_in_progress(self, step: Step) -> bool:
        """Whether the run stands at this step, with its superstep open and no subgraph."""
        live, outer = self.live, step.saved.namespace
        inside = (s for s in live if s is not step and s.saved.namespace.startswith(outer))
        return step in live and not any(inside)


def _outer(namespace: str) -> str:
    parts = namespace.split("|")
    return "|".join(parts[: -2 if parts[-1].isdigit() else -1])
