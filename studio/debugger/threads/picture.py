"""What the canvas shows at one moment: the run since the top graph last took input."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import cast

from studio.core.paths import NodePath
from studio.core.text import Text
from studio.debugger.threads.moment import FINISHED, Moment
from studio.debugger.threads.rerouting import UNDONE
from studio.debugger.threads.steps import Step, TaskRun
from studio.debugger.threads.thread import INPUT
from studio.protocol.events import Event, Failure, TaskEnded

Hop = tuple[NodePath, str, str]
"""Source, target and label of a route, goto, Send or plain edge that was taken. The label is
empty for all but routes. Joins and plain edges to END leave no hop: they are taken when their
source finishes."""


@dataclass
class NodeRun:
    status: str = "done"
    """`done`, `cached`, `running`, `next`, `waiting`, `failed` or `stopped`."""
    count: int = 0
    seconds: float = 0
    error: Failure | None = None
    retries: int = 0
    handled: list[int] = field(default_factory=list)
    """The numbers of the events that report errors of tools, in it or inside it."""


@dataclass
class Picture:
    nodes: dict[NodePath, NodeRun] = field(default_factory=dict)
    hops: set[Hop] = field(default_factory=set)
    latest: list[TaskRun] = field(default_factory=list)
    """The finished tasks whose edges lead to this moment."""


def handled_errors(events: Iterable[Event | None]) -> list[Text]:
    """A sentence for each error of a tool that these tasks finished in spite of."""
    return [
        Text("Handled error of {tool}: {error}", tool=each.tool, error=each.failure.message)
        for event in events
        if isinstance(event, TaskEnded)
        for each in event.handled
    ]


def _as_routed(task: TaskRun, step: Step) -> TaskRun:
    if task.ended is None or (routes := step.routes_of(task)) is task.ended.routes:
        return task
    return replace(task, ended=replace(task.ended, routes=routes))


def picture_of(moment: Moment) -> Picture:
    """Its time grows with the size of the graph, not with the length of the run."""
    picture = Picture()
    hops, undone = Counter[Hop](), Counter[NodePath]()
    since = moment.branch.latest(INPUT, moment.index)
    for branch, last in moment.branch.lineage(moment.index):
        for mark, indexes in branch.marks.items():
            start, stop = bisect_right(indexes, since), bisect_right(indexes, last)
            if start >= stop or not isinstance(mark, tuple):
                continue
            if mark[0] == "hop":
                hops[cast(Hop, mark[1:])] += stop - start
            elif mark[:2] == (UNDONE, "hop"):
                hops[cast(Hop, mark[2:])] -= stop - start
            elif mark[:2] == (UNDONE, "node"):
                undone[mark[2]] += stop - start
            elif mark[0] == "node":
                node, totals = picture.nodes.setdefault(mark[1], NodeRun()), branch.seconds[mark[1]]
                node.count += stop - start
                node.seconds += totals[stop] - totals[start]
            elif mark[0] == "handled":
                picture.nodes.setdefault(mark[1], NodeRun()).handled += indexes[start:stop]
    picture.hops = set(+hops)
    for path, count in undone.items():
        picture.nodes[path].count -= count
        if not picture.nodes[path].count:
            del picture.nodes[path]
    live = moment.live
    for step in live or moment.heads.values():
        picture.latest += [_as_routed(task, step) for task in step.made.tasks]
    picture.latest += [task for task in moment.finished_tasks if task.step in live]
    for task in picture.latest:
        node = picture.nodes.setdefault(task.path, NodeRun())
        node.status, node.retries = task.status, len(task.retries)
    for path in moment.next:
        for depth in range(len(path)):
            picture.nodes.setdefault(path[: depth + 1], NodeRun()).status = "next"
    owners = {step.saved.owner for step in moment.heads.values()}
    for task in reversed(moment.tasks.values()):
        status = moment.status[task.id]
        if status not in FINISHED and (status != "stopped" or task.id not in owners):
            node = picture.nodes.setdefault(task.path, NodeRun())
            node.status, node.retries = status, len(task.retries)
            node.error = task.error if status != "running" else None
    return picture
