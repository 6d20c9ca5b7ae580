"""Shows keys that a database holds only as changes, without the reducer that combines them.

A snapshot or an `Overwrite` is the value itself. What was written since is known exactly too, but
not what the reducer made of it, so such a value is marked with how it was put together.
"""

from __future__ import annotations

import contextlib
from typing import Any, NamedTuple

from langchain_core.messages import convert_to_messages
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from ormsgpack import Ext

from ...core.text import Text
from ...protocol import packing
from .databases import CheckpointRow
from .packer import Packer

_OVERWRITE = "__overwrite__"
_AS_CHAT = Text("its reducer is not run here, so its messages are combined as add_messages would")
_AS_LIST = Text("its reducer is not run here, so it shows the items written to it, in order")
_AS_DICT = Text("its reducer is not run here, so it shows the latest write of each entry")
_AS_CHANGES = Text("its reducer is not run here, so it shows its last snapshot and the changes")


class Delta(NamedTuple):
    value: Any = None
    """Its objects are still packed. For a chat, it has the messages by id."""
    how: str = ""
    """How writes were combined, unless the value is exact."""
    shown: bytes = b""


def deltas_of(rows: list[CheckpointRow], packer: Packer) -> dict[str, dict[str, Delta]]:
    """By checkpoint, the keys whose value is not in it. `rows` come oldest first."""
    keys = {key for row in rows for key in row.metadata.get("counters_since_delta_snapshot") or ()}
    by_id = {row.id: row for row in rows}
    found: dict[str, dict[str, Delta]] = {}
    for row in rows:
        checkpoint, parent = row.checkpoint, by_id.get(row.parent)
        found[row.id] = {}
        for key in (
            keys & checkpoint["channel_versions"].keys() - checkpoint["channel_values"].keys()
        ):
            if parent:
                found[row.id][key] = _after(parent, key, found.get(parent.id, {}).get(key), packer)
    return found


def _after(parent: CheckpointRow, key: str, before: Delta | None, packer: Packer) -> Delta:
    if stored := parent.checkpoint["channel_values"].get(key):
        value = packer.unbuilt(stored)
        before = Delta(_parts(value) if isinstance(value, Ext) else value)  # It is a snapshot.
    delta = before or Delta()
    own = (write for write in parent.writes if write.channel == key)
    writes = [
        packer.unbuilt(write.value)
        for write in sorted(own, key=lambda w: (w.path, w.task, w.index))
    ]
    if overwrites := [value for write in writes for value in _overwritten(write)]:
        delta, writes = Delta(overwrites[-1]), []
    for write in writes:
        delta = _combined(key, delta, write)
    if delta.shown:
        return delta
    value = list(delta.value.values()) if delta.how is _AS_CHAT else delta.value
    return delta._replace(shown=packer.pack(value))


def _combined(key: str, delta: Delta, write: Any) -> Delta:
    value, how = delta.value, delta.how
    items = write if isinstance(write, list) else [write]
    starts_list = not how and (value is None or isinstance(value, list))
    if starts_list and (key == "messages" or any(map(_message, items))):
        value, how = _with_messages({}, value or []), _AS_CHAT
    if how is _AS_CHAT:
        return Delta(_with_messages(value, items), how)
    if isinstance(write, list) and (starts_list or how is _AS_LIST):
        return Delta([*(value or ()), *write], _AS_LIST)
    if isinstance(write, dict) and how is not _AS_CHANGES and isinstance(value, dict | None):
        return Delta({**(value or {}), **write}, _AS_DICT)
    if how is not _AS_CHANGES:
        value = {"snapshot": value, "changes": []}
    return Delta({**value, "changes": [*value["changes"], write]}, _AS_CHANGES)


def _with_messages(chat: dict[Any, Any], items: list[Any]) -> dict[Any, Any]:
    chat = dict(chat)
    for item in items:
        message = _message(item)
        if not message and not isinstance(item, Ext):
            with contextlib.suppress(Exception):  # It is shown as it was written.
                item = convert_to_messages([item])[0]
                message = vars(item)
        name = message.get("id") or object()
        if message.get("type") != "remove":
            chat[name] = item
        elif name == REMOVE_ALL_MESSAGES:
            chat.clear()
        else:
            chat.pop(name, None)
    return chat


def _message(item: Any) -> dict[str, Any]:
    """The fields of a stored message. Anything else has none."""
    match _parts(item):
        case [str(), str(name), {"content": _, "type": _} as fields, *_] if "Message" in name:
            return dict(fields)
    return {}


def _overwritten(write: Any) -> list[Any]:
    match _parts(write):
        case ["langgraph.types", "Overwrite", {"value": value}, *_]:
            return [value]
    if isinstance(write, dict) and write.keys() == {_OVERWRITE}:
        return [write[_OVERWRITE]]
    if isinstance(write, dict) and write.get("type") == _OVERWRITE and "value" in write:
        return [write["value"]]
    return []


def _parts(value: Any) -> Any:
    """What a packed object consists of. The objects inside it stay packed."""
    if not isinstance(value, Ext):
        return None
    return packing.unpack(packing.pack(value), lambda _, payload: packing.unpack(payload, Ext))
