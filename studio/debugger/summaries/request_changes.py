"""What a middleware changed in a request, as the lines that went and those that came."""

from __future__ import annotations

import difflib
from typing import Any

from studio.core.text import Text, listed
from studio.debugger.attachments import StandIns
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import call_texts, is_message, message_text
from studio.protocol.calls import Change, RequestChanged
from studio.protocol.packing import to_json

_PARTS = {
    "prompt": Text("the prompt"),
    "messages": Text("the messages"),
    "tools": Text("the tools"),
    "model": Text("the model"),
    "settings": Text("the settings"),
    "tool": Text("the tool"),
    "arguments": Text("the arguments"),
}


def summary(event: RequestChanged) -> Text:
    return Text("changed {parts}", parts=listed([part_name(each) for each in event.changes]))


def part_name(change: Change) -> str:
    return _PARTS.get(change.part, change.part)


def difference(thread: Thread, change: Change) -> list[tuple[str, str]]:
    """Each line with its sign: `-` if it went, `+` if it came, and `~` if it took another form."""
    old, new = (thread.value(side).plain() for side in (change.before, change.after))
    if change.part == "tools":
        signs = dict.fromkeys(old, "-") | {name: "~" if name in old else "+" for name in new}
        return [(sign, name) for name, sign in signs.items()]
    was, now, found = _lines(old), _lines(new), list[tuple[str, str]]()
    for kind, i, j, k, m in difflib.SequenceMatcher(None, was, now).get_opcodes():
        if kind != "equal":
            found += [*(("-", line) for line in was[i:j]), *(("+", line) for line in now[k:m])]
    # What differs may be something that has no line, such as a mark for the vendor's cache.
    return [each for each in found if each[1].strip()] or [("~", line) for line in now[-1:]]


def _lines(value: Any) -> list[str]:
    if isinstance(value, str):
        return value.splitlines()
    if is_message(value):
        calls = call_texts(value, to_json)
        return " ".join([f"{value['type']}:", message_text(value), *calls]).splitlines()
    if isinstance(value, list):
        return [line for item in value for line in _lines(item)]
    if not isinstance(value, dict):
        return [to_json(value)]
    if value.get("type") == "text":
        return _lines(value.get("text"))
    return [f"{key} = {to_json(item)}" for key, item in StandIns().hide(value).items()]
