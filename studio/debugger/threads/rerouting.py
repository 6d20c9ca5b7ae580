"""What the routers of an edited step need to know, and what their new routes undo."""

from __future__ import annotations

from collections.abc import Sequence

from studio.debugger.threads.moment import FINISHED, Moment
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.protocol.requests import EditedStep, StateEdit

UNDONE = "undone"
"""A mark that begins with this takes back one of the mark that follows it."""


def edited_step(step: Step, moment: Moment, edits: Sequence[StateEdit]) -> EditedStep:
    made, forks = step.made, [fork.saved for fork in reversed(step.forks)]
    nodes = {task.id: task for task in made.tasks if task.path[:-1] == made.path}
    whole = (str(edit.path[0]) for edit in edits if len(edit.path) == 1)
    return EditedStep(
        tasks=[(task.path[-1], task.ended) for task in nodes.values() if task.ended],
        state=made.state,
        routes={task: routes for fork in forks for task, routes in fork.routes.items()},
        replaced=sorted({*whole, *(key for fork in forks for key in fork.replaced)}),
        finished=[task.ended for task in moment.finished_tasks if task.ended],
    )


def begun_tasks(step: Step, moment: Moment) -> list[str]:
    """The unfinished tasks that a fork starts afresh, without their answers and subgraphs.

    One that has done nothing but put its first question goes on waiting.
    """
    owners = {head.saved.owner for head in moment.heads.values()}
    lasting = {head.saved.owner for name, head in moment.heads.items() if ":" not in name}
    asking = {task.id for task, question in moment.waiting if not question.earlier} - owners
    return [
        task.id
        for task in moment.tasks.values()
        if task.namespace == step.saved.namespace and moment.status[task.id] not in FINISHED
        if task.id not in asking and task.id not in lasting
    ]


def mark_dropped(branch: Branch, dropped: Sequence[str], index: int) -> None:
    before = Moment.at(branch)
    branch.dropped |= set(dropped)
    for task in before.tasks.values():
        if task.ended and before.status[task.id] in FINISHED and task.is_within(dropped):
            branch.marks[UNDONE, "node", task.path, task.place].append(index)
            _mark_hops(branch, task, task.ended.routes, index, UNDONE)


def mark_rerouted(step: Step) -> None:
    assert step.parent
    for task in step.made.tasks:
        if (new := step.routes_of(task)) != (old := step.parent.routes_of(task)):
            _mark_hops(step.branch, task, old, step.index, UNDONE)
            _mark_hops(step.branch, task, new, step.index)


def _mark_hops(
    branch: Branch, task: TaskRun, routes: list[tuple[str, str]], index: int, *prefix: str
) -> None:
    for label, target in routes:
        branch.marks[*prefix, "hop", task.path, task.place, target, label].append(index)
