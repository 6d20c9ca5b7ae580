"""Values as the texts by which two runs are compared, without the ids that always differ."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from studio.core.diffs import stretches
from studio.debugger.attachments import StandIns
from studio.debugger.threads.values import Value, call_texts, is_message, message_text
from studio.protocol.packing import CHUNK, to_json

_IDS = ("id", "tool_call_id", "call_id", "tool_use_id")
_CALLS = ("tool_calls", "invalid_tool_calls", "tool_call_chunks")
_FILES = ("image", "image_url", "file", "audio")
_MINOR = ("content", *_CALLS, "additional_kwargs", "response_metadata", "usage_metadata")
"""These fields of a message change along with its text, or with every reply of a model."""


@dataclass(frozen=True)
class Part:
    role: str
    """A message's type. It is empty for any other value."""
    text: str
    message: dict[str, Any] = field(default_factory=dict, compare=False)
    """Parts are lined up without it, so that a message with another status finds its match."""


def parts_of(value: Any) -> list[Part]:
    """One for each message of a conversation, or else one for the whole value."""
    if is_message(value):
        return [_message(value)]
    if isinstance(value, list) and value and all(map(is_message, value)):
        return list(map(_message, value))
    return [Part("", _text(value))]


def differing(
    old: Sequence[Part], new: Sequence[Part], minor: bool = False
) -> Iterator[tuple[str, str, str]]:
    """The role and both texts of each part that differs. A side that lacks it has no text."""
    for _, mine, theirs in stretches(old, new):
        for _, a, b in stretches(*map(_roles, (old[mine], new[theirs]))):
            for was, now in zip_longest(old[mine][a], new[theirs][b]):
                if was and now and was.role == now.role:
                    sides = zip((was, now), field_texts(was, now, minor), strict=True)
                    left, right = (_lines(part.text, fields) for part, fields in sides)
                    yield from [(was.role, left, right)] * (left != right)
                else:
                    yield from [(was.role, was.text, "")] if was else ()
                    yield from [(now.role, "", now.text)] if now else ()


def field_texts(was: Part, now: Part, minor: bool) -> tuple[str, str]:
    """For each of two messages, a line for each field that differs beside the text.

    With `minor`, metadata and the like are told of too, if nothing else differs.
    """
    old, new = _without_ids(was.message), _without_ids(now.message)
    if repr(old) == repr(new):
        return "", ""
    names = [name for name in {**old, **new} if repr(old.get(name)) != repr(new.get(name))]
    major = [name for name in names if name not in _MINOR]
    names = names if minor and was == now and not major else major
    files = StandIns()
    left, right = (
        _lines(*(f"{name}: {to_json(files.hide(side.get(name)))}" for name in names))
        for side in (old, new)
    )
    return left, right


def whole_texts(old: Any, new: Any) -> tuple[str, str]:
    """Two values in full, for a difference that their parts do not show."""
    files = StandIns()
    left, right = (to_json(files.hide(without_ids(side))) for side in (old, new))
    return left, right


def is_alike(left: Value | None, right: Value | None) -> bool:
    """Whether they are equal but for the ids of messages and tool calls."""
    if left == right:
        return True
    if not (left and right and left.length and left.length == right.length):
        return False
    if left.kind is not right.kind:
        return False
    # Where no part differs, the difference is in what plain data does not show, such as a class.
    if holds_message(left):
        old, new = left.plain(), right.plain()
        return old != new and repr(without_ids(old)) == repr(without_ids(new))
    start, found = left.shared_start(right) if left.kind is list else 0, False
    for at in range(start, left.length, CHUNK):  # It is read only as far as the first difference.
        pairs = zip(left.items(at, at + CHUNK), right.items(at, at + CHUNK), strict=True)
        for (key, mine), (other, theirs) in pairs:
            if key != other or not is_alike(mine, theirs):
                return False
            found = found or mine != theirs
    return found


def holds_message(value: Value) -> bool:
    fields = dict(value.items(0, 24)) if value.kind is dict else {}
    return "type" in fields and is_message({**fields, "type": fields["type"].preview(1, 0)})


def without_ids(value: Any) -> Any:
    return _with_messages(value, _without_ids)


def _without_ids(message: dict[str, Any]) -> dict[str, Any]:
    """An id among a call's arguments, or in a tool's result, is data and stays."""
    fields: dict[str, Any] = _less_ids(message)
    if message.get("type") in ("ai", "AIMessageChunk"):
        for name in fields.keys() & {"content", "response_metadata", *_CALLS}:
            fields[name] = _less_ids(fields[name])
        if isinstance(raw := fields.get("additional_kwargs"), dict) and "tool_calls" in raw:
            fields["additional_kwargs"] = {**raw, "tool_calls": _less_ids(raw["tool_calls"])}
    return fields


def _less_ids(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if key not in _IDS}
    return list(map(_less_ids, value)) if isinstance(value, list) else value


def _roles(parts: Sequence[Part]) -> list[str]:
    return [part.role for part in parts]


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def _message(message: dict[str, Any]) -> Part:
    content = message["content"]
    blocks = [each for each in content if isinstance(each, dict)] if type(content) is list else []
    files = [_text(block) for block in blocks if block.get("type") in _FILES]
    made = call_texts(message, to_json)
    return Part(message["type"], _lines(message_text(message), *files, *made), message)


def _text(value: Any) -> str:
    shown = StandIns().hide(_with_messages(value, _in_brief))
    return shown if isinstance(shown, str) and shown else to_json(shown)


def _in_brief(message: dict[str, Any]) -> Any:
    fields = {k: v for k, v in message.items() if v and k not in (*_IDS, *_MINOR, "type")}
    return {message["type"]: _message(message).text, **fields}


def _with_messages(value: Any, change: Callable[[dict[str, Any]], Any]) -> Any:
    if is_message(value):
        return change(value)
    if isinstance(value, dict):
        return {key: _with_messages(item, change) for key, item in value.items()}
    return [_with_messages(item, change) for item in value] if isinstance(value, list) else value
