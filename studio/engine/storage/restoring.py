"""Reads a checkpoint one channel at a time, to tell which values changed or are missing."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from langgraph.checkpoint.base import Checkpoint, CheckpointTuple
from langgraph.types import Send

from ...protocol import packing
from ..compat import TASKS
from ..compat.channels import CALL_COUNTS
from .held import Missing, hold
from .serde import Serde

NOTES = "sgstudio"
"""The entry of a checkpoint that names its untracked keys, and the keys that hold one object."""
_IMMUTABLE = (str, bytes, int, float, bool, type(None))


class Absence(NamedTuple):
    channel: str
    task: str
    """The finished task that wrote it, or "" if it is in the checkpoint itself."""
    value: Missing


@dataclass
class Restored:
    saved: CheckpointTuple
    changed: set[str] = field(default_factory=set)
    missing: list[Absence] = field(default_factory=list)


def notes_for(values: Mapping[str, Any], untracked: list[str]) -> dict[str, Any]:
    holders = defaultdict(list)
    for key, value in values.items():
        if type(value) not in _IMMUTABLE:
            holders[id(value)].append(key)
    shared = [keys for keys in holders.values() if len(keys) > 1]
    return {name: keys for name, keys in (("shared", shared), ("untracked", untracked)) if keys}


def notes_of(checkpoint: Mapping[str, Any]) -> dict[str, Any]:
    return checkpoint.get(NOTES) or {}


def without_untracked(checkpoint: Checkpoint) -> Checkpoint:
    """The checkpoint as it is stored, with a token for each untracked value."""
    if not (untracked := notes_of(checkpoint).get("untracked")):
        return checkpoint
    values = checkpoint["channel_values"].items()
    return {**checkpoint, "channel_values": {k: as_stored(k, v, untracked) for k, v in values}}


def as_stored(channel: str, value: Any, untracked: Collection[str]) -> Any:
    """A channel's value or a write to it, with a token for each untracked value."""

    def stored(key: str, part: Any) -> Any:
        return hold(part) if key in untracked and key not in CALL_COUNTS else part

    if channel == TASKS:
        return _with_payloads(value, lambda given: {k: stored(k, v) for k, v in given.items()})
    return stored(channel, value)


def restore(packed: CheckpointTuple, serde: Serde, round_trip: bool) -> Restored:
    """`packed` has bytes in place of the checkpoint and of each write."""
    data: Any = packed.checkpoint
    checkpoint = serde.unbuilt(data)
    notes, reader, restored = notes_of(checkpoint), serde.objects, Restored(packed)
    dropped = notes.get("untracked", ()) if round_trip else ()

    def read(channel: str, task: str, data: bytes) -> Any:
        missing, changed = len(reader.missing), reader.changed
        value = serde.unpack(data, round_trip)
        lacking = reader.missing[missing:]
        if dropped and channel == TASKS:
            gone: set[int] = set()

            def tracked(payload: dict[str, Any]) -> dict[str, Any]:
                gone.update(id(payload[key]) for key in dropped if key in payload)
                return {key: part for key, part in payload.items() if key not in dropped}

            value = _with_payloads(value, tracked)
            lacking = [each for each in lacking if id(each) not in gone]
        if reader.changed > changed:
            restored.changed.add(channel)
        restored.missing += [Absence(channel, task, each) for each in lacking]
        return value

    parts = {key: packing.pack(part) for key, part in checkpoint["channel_values"].items()}
    restored.changed |= parts.keys() & set(dropped) - set(CALL_COUNTS)
    values = {key: read(key, "", part) for key, part in parts.items() if key not in dropped}
    for keys in () if round_trip else notes.get("shared", ()):
        first: dict[bytes, Any] = {}
        for key in filter(values.__contains__, keys):  # One of them may have been edited since.
            values[key] = first.setdefault(parts[key], values[key])
    writes = [
        (task, channel, read(channel, task, value))
        for task, channel, value in packed.pending_writes or ()
        if channel not in dropped
    ]
    checkpoint["channel_values"] = values
    restored.saved = packed._replace(checkpoint=checkpoint, pending_writes=writes)
    return restored


def _with_payloads(sends: Any, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Any:
    if isinstance(sends, list):
        return [_with_payloads(send, change) for send in sends]
    if isinstance(sends, Send) and type(sends.arg) is dict:
        sends = copy.copy(sends)
        sends.arg = change(sends.arg)
    return sends
