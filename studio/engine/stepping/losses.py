"""Decides how stored values come back, and refuses to go on without one that cannot."""

from __future__ import annotations

from collections.abc import Iterable

from langgraph.checkpoint.base import CheckpointTuple

from ...core.errors import ErrorCode, StudioError
from ...core.paths import NodePath, path_of
from ...core.text import Text, sentences
from ...protocol.events import Notice
from ...protocol.requests import Head, LostValue, Start
from ..compat import INTERRUPT, TASKS
from ..storage.restoring import NOTES, Absence, Restored, notes_of
from ..storage.saver import Saver

_CODE = "value-not-restored"
_INPUT = "__start__"


def check(start: Start, saved: dict[str, CheckpointTuple], saver: Saver) -> None:
    """Call it once the edits are saved. `saved` has the checkpoints as they were read."""
    heads = start.position.heads
    saver.paused = {
        (head.namespace, head.checkpoint)
        for head in heads
        if _is_our_pause(start, head, saved[head.namespace])
    }
    saver.on_missing = _refuse_in_subgraph
    due = [head for head in heads if (head.live if head.namespace else _goes_on(start, head))]
    if saver.serde.objects.missing:
        refuse(found for head in due for found in _missing(start, head, saver))
    for head in heads:
        if NOTES not in saved[head.namespace].checkpoint:  # It is in LangGraph's own form.
            if head in due and saver.is_paused(head.namespace):
                refuse(_untracked(head))
            for key, why in head.lossy.items():
                message = Text("In “{key}”, {why}.", key=key, why=why)
                saver.journal.add(Notice(_CODE, path_of(head.namespace), message))
    for name in sorted(saver.serde.objects.refused):
        message = Text(
            "{name} is not a data class of this program, so its values are plain data.", name=name
        )
        saver.journal.add(Notice(_CODE, (), message))


def changed(graph: NodePath, keys: Iterable[str], channels: set[str]) -> Notice | None:
    """What to say of the `channels` whose values LangGraph's round trip has changed."""
    names = [f"“{key}”" for key in keys if key in channels] + ["Send"] * (TASKS in channels)
    if not names:
        return None
    message = Text(
        "LangGraph reads the state back from its checkpoint here, and that changed {keys}. It "
        "runs validators again, and keeps no tuples, time zones or untracked values.",
        keys=", ".join(names),
    )
    return Notice(_CODE, graph, message)


def refuse(found: Iterable[tuple[LostValue, str]]) -> None:
    if pairs := list(found):
        message = sentences(*dict.fromkeys(why for _, why in pairs))
        raise StudioError(ErrorCode.LOST_VALUE, message, lost=[lost for lost, _ in pairs])


def _is_our_pause(start: Start, head: Head, saved: CheckpointTuple) -> bool:
    """Whether the program, left to itself, would have gone on from here with its live values."""
    if start.kind == "input" or start.answers or (head.namespace and not head.owner):
        return False
    if start.fork and start.kind == "fork" and start.fork.namespace == head.namespace:
        return True
    # LangGraph renews the recursion limit just where it stops by itself.
    return head.counts_from <= saved.metadata["step"]


def _goes_on(start: Start, head: Head) -> bool:
    return start.kind == "input" or bool(head.next)


def _missing(start: Start, head: Head, saver: Saver) -> list[tuple[LostValue, str]]:
    restored = saver.restore(head.namespace, round_trip=not saver.is_paused(head.namespace))
    assert restored
    if start.kind == "input":
        values = restored.saved.checkpoint["channel_values"]
        given = start.input if isinstance(start.input, dict) else {}
        restored.missing = [
            each
            for each in restored.missing
            if not (head.namespace or each.task or each.channel in (TASKS, _INPUT))
            if not (each.channel in given and values[each.channel] is each.value)
        ]
    return explained(head.namespace, restored)


def _untracked(head: Head) -> list[tuple[LostValue, str]]:
    """LangGraph's form has no trace of these, so only the step's event tells that they were set."""
    keys = [key for key in head.lossy if key not in head.state]
    return [(LostValue(head.namespace, k), _was_untracked(Text("“{key}”", key=k))) for k in keys]


def _was_untracked(place: str) -> str:
    return Text("{place} is untracked, and the process that held it has ended.", place=place)


def _refuse_in_subgraph(namespace: str, restored: Restored) -> None:
    """Whether a subgraph that had finished is read again shows only when its node calls it."""
    if namespace:
        refuse(explained(namespace, restored))


def explained(namespace: str, restored: Restored) -> list[tuple[LostValue, str]]:
    untracked = notes_of(restored.saved.checkpoint).get("untracked", ())
    return [
        (
            LostValue(namespace, "" if each.task or each.channel == TASKS else each.channel),
            _why(each, each.channel in untracked),
        )
        for each in restored.missing
        if each.channel != INTERRUPT  # The node asks again, with a value of its own.
    ]


def _why(absence: Absence, untracked: bool) -> str:
    place = Text("“{key}”", key=absence.channel)
    if absence.channel == TASKS:
        place = Text("A Send")
    elif absence.channel == _INPUT:
        place = Text("The input")
    if untracked:
        return _was_untracked(place)
    if absence.value.class_is_gone:
        return Text(
            "{place} holds a {type}, and that class is gone or no longer fits it.",
            place=place,
            type=absence.value.type,
        )
    return Text(
        "{place} holds a {type}, which is never stored, and the process that held it has ended.",
        place=place,
        type=absence.value.type,
    )
