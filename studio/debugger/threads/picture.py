"""What the canvas shows at one moment: the run since the top graph last took input."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from studio.core.paths import NodePath
from studio.core.text import Text
from studio.debugger.threads import rerouting
from studio.debugger.threads.moment import FINISHED, Moment
from studio.debugger.threads.steps import Step, TaskRun
from studio.debugger.threads.thread import INPUT
from studio.protocol.events import Event, Failure, TaskEnded

Hop = tuple[NodePath, str, str]
"""Source, target and label of a route, goto, Send or plain edge that was taken. The label is
empty for all but routes. Joins and plain edges to END leave no hop: they are taken when their
source finishes."""

Locate = Callable[[NodePath, NodePath], NodePath]
"""Given a node's path and its place, it tells under which path to count the node."""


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
    calls: set[tuple[NodePath, NodePath]] = field(default_factory=set)
    """Each node that ran inside another, after that other one."""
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


def picture_of(moment: Moment, locate: Locate = lambda path, place: path) -> Picture:
    """Its time grows with the size of the graph, not with the length of the run."""
    picture = Picture()

    def node_at(path: NodePath, place: NodePath) -> NodeRun:
        found = locate(path, place)
        if len(path) > 1:
            picture.calls.add((locate(path[:-1], (*place[:-2], path[-2])), found))
        return picture.nodes.setdefault(found, NodeRun())

    hops, undone = Counter[Hop](), Counter[NodePath]()
    since = moment.branch.latest(INPUT, moment.index)
    for branch, last in moment.branch.lineage(moment.index):
        for mark, indexes in branch.marks.items():
            start, stop = bisect_right(indexes, since), bisect_right(indexes, last)
            if start >= stop or not isinstance(mark, tuple):
                continue
            match mark:
                case "hop", path, place, target, label:
                    hops[locate(path, place), target, label] += stop - start
                case rerouting.UNDONE, "hop", path, place, target, label:
                    hops[locate(path, place), target, label] -= stop - start
                case rerouting.UNDONE, "node", path, place:
                    undone[locate(path, place)] += stop - start
                case "node", path, place:
                    node, totals = node_at(path, place), branch.seconds[path, place]
                    node.count += stop - start
                    node.seconds += totals[stop] - totals[start]
                case "handled", path, place:
                    node_at(path, place).handled += indexes[start:stop]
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
        node = node_at(task.path, task.place)
        node.status, node.retries = task.status, len(task.retries)
    for path, place in moment.next_places:
        for depth, name in enumerate(path):
            for own in {name, place[depth]}:  # A sub-agent goes on, and so does its tool.
                node_at(path[: depth + 1], (*place[:depth], own)).status = "next"
    owners = {step.saved.owner for step in moment.heads.values()}
    subagents = {step.saved.owner: step.place for step in reversed(live) if step.subagent}
    for task in reversed(moment.tasks.values()):
        status = moment.status[task.id]
        if status not in FINISHED and (status != "stopped" or task.id not in owners):
            for place in (task.place, subagents.get(task.id, task.place)):
                node = node_at(task.path, place)
                node.status, node.retries = status, len(task.retries)
                node.error = task.error if status != "running" else None
    return picture
