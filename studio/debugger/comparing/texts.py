"""Values as the texts by which two runs are compared, without the ids that always differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from studio.core.diffs import stretches
from studio.debugger.attachments import StandIns
from studio.debugger.threads.values import call_texts, is_message, message_text
from studio.protocol.packing import to_json


class Part(NamedTuple):
    role: str
    """A message's type. It is empty for any other value."""
    text: str


def parts_of(value: Any) -> list[Part]:
    """One for each message of a conversation, or else one for the whole value."""
    if is_message(value):
        return [_message(value)]
    if isinstance(value, list) and value and all(map(is_message, value)):
        return list(map(_message, value))
    return [Part("", _text(value))]


def differing(old: Sequence[Part], new: Sequence[Part]) -> Iterator[tuple[str, str, str]]:
    """The role and both texts of each part that differs. A side that lacks it has no text."""
    for same, mine, theirs in stretches(old, new):
        for _, a, b in () if same else stretches(*map(_roles, (old[mine], new[theirs]))):
            for was, now in zip_longest(old[mine][a], new[theirs][b]):
                if was and now and was.role == now.role:
                    yield from [(was.role, was.text, now.text)] * (was != now)
                else:
                    yield from [(was.role, was.text, "")] if was else ()
                    yield from [(now.role, "", now.text)] if now else ()


def _roles(parts: Sequence[Part]) -> list[str]:
    return [part.role for part in parts]


def _message(message: dict[str, Any]) -> Part:
    content = message["content"]
    blocks = [each for each in content if isinstance(each, dict)] if type(content) is list else []
    files = [_text(b) for b in blocks if b.get("type") in ("image", "image_url", "file", "audio")]
    made = call_texts(message, to_json)
    return Part(message["type"], "\n".join(filter(None, [message_text(message), *files, *made])))


def _text(value: Any) -> str:
    shown = StandIns().hide(_without_ids(value))
    return shown if isinstance(shown, str) and shown else to_json(shown)


def _without_ids(value: Any) -> Any:
    if is_message(value):
        return ": ".join(_message(value))
    if isinstance(value, dict):
        return {key: _without_ids(item) for key, item in value.items()}
    return list(map(_without_ids, value)) if isinstance(value, list) else value
