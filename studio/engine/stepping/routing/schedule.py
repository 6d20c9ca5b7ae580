"""Changes what runs after an edited step, and finds the begun tasks that still stand."""

from __future__ import annotations

import copy
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.graph import START, StateGraph
from langgraph.types import Send

from ....core.errors import ErrorCode, StudioError
from ....core.paths import END, path_of, path_text
from ....core.text import Text
from ....protocol.events import Event, Notice, Route, TaskStarted
from ....protocol.requests import SENDS, Fork, Head, Start, StateEdit
from ... import compat
from ...compat import BRANCH, TASKS, Graph
from ...compat.routers import Pending, pending_tasks, settle_deferred, still_deferred
from ...storage.saver import Saver
from ...tasks import shown
from .. import edits
from .asking import RouterCaller
from .decisions import Decisions, had_routers


@dataclass
class Rerouted:
    """What the new branch has to be told beside its checkpoint."""

    routes: dict[str, list[Route]] = field(default_factory=dict)
    """By task, the routes that stand in place of those that it took."""
    replaced: list[str] = field(default_factory=list)
    """The keys that were replaced whole, with `SENDS` if a payload was edited."""
    dropped: list[str] = field(default_factory=list)
    """The tasks that no longer run from the step, or that do so with another payload or id."""
    moved: dict[str, Pending] = field(default_factory=dict)
    """By their old ids, the finished Sends that have another place in the queue now."""
    events: list[Event] = field(default_factory=list)
    """What the routers called, and the moved tasks under their new ids."""
    notices: list[Notice] = field(default_factory=list)
    pauses: bool = False
    """A node that is newly next has a static interrupt, which a resumed run would pass."""


async def reroute(
    graph: Graph | None,
    fork: Fork,
    head: Head,
    saved: CheckpointTuple,
    changes: Mapping[str, bytes | None],
    renamed: Mapping[str, str],
    caller: RouterCaller,
) -> Rerouted:
    """Change `saved` and `head` as the edits demand. Nothing is stored yet.

    `changes` are the state's new values, and `renamed` the repairs of pending nodes.
    """
    step, saver = fork.edited, caller.saver
    changed = _changed(fork, head, changes)
    decides = _decides(fork, saved, changed)
    sends = [edit for edit in fork.edits if edit.path[0] == SENDS]
    whole = changed.intersection(step.replaced if step else ())
    result = Rerouted(replaced=sorted(whole | ({SENDS} if sends else set())))
    if not (step and (decides or sends)):
        return result
    if graph is None or not hasattr(graph, "builder"):
        if sends:
            receivers = _receivers(saved)
            old = pending_tasks(receivers, saved)
            _edit_sends(saved, sends)
            _carry_over(result, fork, head, old, pending_tasks(receivers, saved), saver)
        return result
    old = pending_tasks(graph, saved)
    edited = _edit_sends(saved, sends)
    if decides:
        state = {key: data for key, data in {**head.state, **changes}.items() if data is not None}
        decisions = Decisions(graph, head, saved, step, renamed, caller)
        if asked := await decisions.decide(changed, state):
            result.routes |= {task.ended.id: [c.route for c in task.choices] for task in asked}
            _schedule(graph, saved, decisions, saver)
        result.events += caller.calls
        if any(ended.routes for _, ended in step.tasks):
            result.notices += decisions.notices()
    new = pending_tasks(graph, saved)
    if not {*map(id, edited)} <= {id(task.send) for task in new}:
        raise StudioError(
            ErrorCode.REQUEST,
            "A router makes that Send again from the edited state. Edit either the state or the "
            "Send, or keep the routes (--keep-routes).",
        )
    _carry_over(result, fork, head, old, new, saver)
    head.live = head.live or (bool(new) and not head.next)
    head.next = [shown(task.node) for task in new]
    static = graph.interrupt_before_nodes
    fresh = {task.node for task in new} - {task.node for task in old}
    result.pauses = any(static == "*" or node in static for node in fresh)
    return result


def drop(start: Start, tasks: Collection[str], saver: Saver) -> None:
    """Leave some tasks out of the fork, with all that their subgraphs had done."""
    assert start.fork
    position = start.position
    for head in list(position.heads):
        if any(task in head.namespace for task in tasks):
            position.heads.remove(head)
            del saver.latest[head.namespace]
        elif head.owner in tasks:
            raise StudioError(
                ErrorCode.REQUEST,
                "“{node}” keeps its own history, and has begun on the values before the edit. "
                "Edit the step before this one.",
                node=path_text(path_of(head.namespace)),
            )
    position.entered = [task for task in position.entered if task not in tasks]
    start.fork.kept = [task for task in start.fork.kept if task not in tasks]


def needs_routers(
    fork: Fork, head: Head, saved: CheckpointTuple, changes: Mapping[str, bytes | None]
) -> bool:
    """Whether the stored run shows that the edited step has routers to ask again."""
    if not (fork.edited and _decides(fork, saved, _changed(fork, head, changes))):
        return False
    sent = bool(saved.checkpoint["channel_values"].get(TASKS))
    return any(had_routers(end) or (sent and end.routers is None) for _, end in fork.edited.tasks)


def _changed(fork: Fork, head: Head, changes: Mapping[str, bytes | None]) -> set[str]:
    keys = {str(edit.path[0]) for edit in fork.edits} & changes.keys()
    return {key for key in keys if changes[key] != head.state.get(key)}


def _decides(fork: Fork, saved: CheckpointTuple, changed: set[str]) -> bool:
    return bool(changed) and not fork.keep_routes and saved.metadata["source"] != "input"


def _receivers(saved: CheckpointTuple) -> Graph:
    """A graph in which the checkpoint's Sends have the same task ids as in their own."""
    builder: Any = StateGraph(dict)
    builder.add_edge(START, "__end__")
    for node in {send.node for send in saved.checkpoint["channel_values"].get(TASKS, ())}:
        builder.add_node(node, lambda state: None)
    graph: Graph = builder.compile()
    return graph


def _edit_sends(saved: CheckpointTuple, changes: list[StateEdit]) -> list[Send]:
    """Returns the Sends that were edited."""
    values, edited = saved.checkpoint["channel_values"], {}
    sends = list(values.get(TASKS, ()))
    for edit in changes:
        place = edit.path[1] if edit.path[1:] else None
        if not (isinstance(place, int) and 0 <= place < len(sends)):
            raise StudioError(
                ErrorCode.REQUEST,
                "There is no Send {number} at this step. It has {count}, numbered from 0.",
                number=place,
                count=len(sends),
            )
        if edit.delete and not edit.path[2:]:
            raise StudioError(ErrorCode.REQUEST, "A Send’s payload can be edited, but not deleted.")
        payloads = {"Send": [send.arg for send in sends]}
        payload = edits.edited(None, payloads, replace(edit, path=("Send", *edit.path[1:])))[place]
        sends[place] = edited[place] = copy.copy(sends[place])
        sends[place].arg = payload
        values[TASKS] = sends
    return list(edited.values())


def _schedule(graph: Graph, saved: CheckpointTuple, decisions: Decisions, saver: Saver) -> None:
    """Set the triggers and the queue of Sends as the step's routes now leave them."""
    checkpoint = saved.checkpoint
    values, versions = checkpoint["channel_values"], checkpoint["channel_versions"]
    choices = [choice for task in decisions.tasks for choice in task.choices]
    targets = {choice.route.target for choice in choices if not choice.route.sent} - {END}
    touched, withdrawn = {TASKS}, decisions.withdrawn - targets
    values[TASKS] = [choice.send for choice in choices if choice.send]
    for node in graph.nodes:
        channel = BRANCH + node
        if node in targets and channel not in values:
            values[channel] = compat.trigger(graph, node)
            touched.add(channel)
        elif node in withdrawn and not still_deferred(decisions.before.checkpoint, node):
            values.pop(channel, None)
    touched |= settle_deferred(graph, checkpoint)
    versions.update(dict.fromkeys(touched, saver.get_next_version(max(versions.values()), None)))  # type: ignore[arg-type]
    checkpoint["updated_channels"] = sorted(graph.trigger_to_nodes.keys() & values.keys())


def _carry_over(
    result: Rerouted, fork: Fork, head: Head, old: list[Pending], new: list[Pending], saver: Saver
) -> None:
    """A task's id comes from its place in the queue, so a Send that moves needs its new id."""

    def work(task: Pending) -> tuple[str, bytes | None]:
        serde = saver.serde
        if task.send is None:
            return task.node, None
        # A payload that was read back may be encoded otherwise than a new one that equals it.
        return task.node, serde.pack(serde.unpack(serde.pack(task.send.arg)))

    now = {task.id: work(task) for task in new}
    gone = [task for task in old if now.get(task.id) != work(task)]
    result.dropped = [task.id for task in gone]
    standing = {task.id for task in old} - set(result.dropped)
    free = defaultdict(list)
    for task in new:
        if task.id not in standing:
            free[now[task.id]].append(task)
    finished = {ended.id: ended for ended in fork.edited.finished} if fork.edited else {}
    for task in gone:
        if task.id in finished and (places := free[work(task)]):
            place = result.moved[task.id] = places.pop(0)
            path = (*path_of(head.namespace), shown(task.node))
            result.events += [
                TaskStarted(place.id, head.namespace, path, time.time()),
                replace(finished[task.id], id=place.id, status="cached", seconds=0),
            ]
        elif task.id in finished:
            message = Text(
                "It had finished, but not on the edited values, so its result is dropped."
            )
            result.notices.append(
                Notice("result-dropped", (*path_of(head.namespace), shown(task.node)), message)
            )
