"""The state as a router saw it, with the edits applied."""

from __future__ import annotations

import difflib
import functools
from collections.abc import Iterable, Mapping
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.channels import BaseChannel
from langgraph.checkpoint.base import CheckpointTuple

from ....protocol.requests import EditedStep
from ... import key_types
from ...compat import Graph
from ...compat.routers import channels_at
from ...storage.restoring import notes_of
from ...storage.saver import Saver

Writes = list[tuple[str, Any]]


class Views:
    """A router sees the state from before its step, with only its own node's writes."""

    def __init__(
        self,
        graph: Graph,
        saver: Saver,
        before: CheckpointTuple,
        step: EditedStep,
        state: Mapping[str, bytes],
    ) -> None:
        """`before` is the checkpoint that the step ran from, and `state` has all its edits."""
        self._graph, self._saver, self._before = graph, saver, before
        self._step, self._state = step, state
        keys = {*state, *step.state}
        self._edited = {key for key in keys if state.get(key) != step.state.get(key)}

    def original(self, writes: Writes) -> dict[str, Any]:
        values: dict[str, Any] = {}
        keys: Iterable[str]
        if len(self._step.tasks) == 1:
            values = {key: self._saver.serde.unpack(data) for key, data in self._step.state.items()}
            keys = notes_of(self._before.checkpoint).get("untracked", ())  # No step shows these.
        else:
            keys = self._channels
        for key in filter(self._graph.channels.__contains__, keys):
            channel = self._channels[key].copy()
            channel.update([value for name, value in writes if name == key])
            if channel.is_available():
                values[key] = channel.get()
        return values

    def edited(self, writes: Writes) -> dict[str, Any]:
        values, unpack = self.original(writes), self._saver.serde.unpack
        for key in self._edited:
            if key not in self._state:
                values.pop(key, None)
            elif key in self._step.replaced or key not in self._step.state:
                values[key] = unpack(self._state[key])
            elif key in values:
                merged, new = unpack(self._step.state[key]), unpack(self._state[key])
                values[key] = carried(values[key], merged, new)
        return values

    @functools.cached_property
    def _channels(self) -> Mapping[str, BaseChannel[Any, Any, Any]]:
        keys = key_types.state_keys(self._graph)
        return channels_at(self._graph, self._before, self._saver, keys)


def carried(seen: Any, merged: Any, new: Any) -> Any:
    """`seen` with the change from `merged` to `new`, except in parts that it does not have."""
    if _likeness(seen) == _likeness(merged):
        return new
    if all(isinstance(each, dict) for each in (seen, merged, new)):
        added = {key: value for key, value in new.items() if key not in merged}
        kept = (key for key in seen if key in new or key not in merged)
        return {
            key: carried(seen[key], merged[key], new[key]) if key in merged else seen[key]
            for key in kept
        } | added
    if all(isinstance(each, list) for each in (seen, merged, new)):
        return _carried_items(seen, merged, new)
    return seen if _likeness(merged) == _likeness(new) else new


def _carried_items(seen: list[Any], merged: list[Any], new: list[Any]) -> list[Any]:
    becomes = {place: [item] for place, item in enumerate(merged)}
    for _, start, stop, new_start, new_stop in _alignment(merged, new):
        items = new[new_start:new_stop]
        for offset, place in enumerate(range(start, stop)):
            becomes[place] = items[offset : offset + 1]
    items = []
    for kind, start, stop, merged_start, merged_stop in _alignment(seen, merged):
        if kind == "equal":
            items += [item for at in range(merged_start, merged_stop) for item in becomes[at]]
        else:
            items += seen[start:stop]
    return items


def _alignment(old: list[Any], new: list[Any]) -> list[Any]:
    likenesses = list(map(_likeness, old)), list(map(_likeness, new))
    return list(difflib.SequenceMatcher(None, *likenesses, autojunk=False).get_opcodes())


def _likeness(value: Any) -> str:
    """A reducer that runs again may give a message another id, so ids are left out."""
    if isinstance(value, list):
        return repr(list(map(_likeness, value)))
    return repr({**vars(value), "id": None} if isinstance(value, BaseMessage) else value)
