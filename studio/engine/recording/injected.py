"""What a tool reads of the state and the context that it is given beside its arguments.

A replay does not run the tool, so its recorded result holds only while these are the same.
"""

from __future__ import annotations

import contextlib
import dataclasses
import inspect
import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from langgraph.store.base import BaseStore
from pydantic import BaseModel

from ...protocol.matching import digest_of
from ..failures import is_users
from ..reads import keys_read
from ..storage.chunks import Remembered, by_items, chunks_of
from ..storage.fingerprints import fingerprints
from ..tasks import current
from .recorder import CallRequest, plain

_FLEETING = re.compile(
    r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+|\b1\d{9}\.\d+"
)
"""Random ids and times. They count only where the tool is known to read them."""


class Injected:
    def __init__(self, tool: Any, given: Any, arguments: Any) -> None:
        function = getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run
        code = getattr(function, "__code__", None)
        self._is_users = bool(code and is_users(code.co_filename))
        self._parts: dict[str, tuple[dict[str, Any], set[str] | None]] = {}
        """By name, the fields of each injected value, and those that the tool reads, if known."""
        self._overlooked: tuple[str, ...] = ()
        for name in given.keys() - arguments.keys() if isinstance(given, dict) else ():
            value = given[name]
            if hasattr(value, "tool_call_id") and hasattr(value, "state"):  # A `ToolRuntime`
                for part in ("state", "context"):
                    self._add(part, getattr(value, part), function, name, part)
            elif not isinstance(value, BaseStore):  # What is read from it is recorded anyway.
                self._add(name, value, function, name)

    def digests(self) -> dict[str, str]:
        """For the recording. A `?` marks the place of a value that the tool may not read."""
        places = (
            f"{'?' * (reads is None and key != '')}{name}.{key}"
            for name, (fields, reads) in self._parts.items()
            for key in (fields if reads is None else reads)
        )
        return {place: self._request(place).digest for place in sorted(places)}

    def watch(self) -> Callable[[], list[str]]:
        """Gives a function that names the values which have changed in place since this call."""
        values = {
            f"{name}.{key}".rstrip("."): fields.get(key)
            for name, (fields, reads) in self._parts.items()
            for key in (fields if reads is None else reads)
        }
        marks = {place: _mark(value) for place, value in values.items()}
        return lambda: sorted(place for place in values if _mark(values[place]) != marks[place])

    def overlook_conversation(self) -> None:
        """A live model always changes it, so it counts only where the tool is known to read it."""
        self._overlooked = tuple(f"?{name}.messages" for name in self._parts)

    def changed(self, recorded: Mapping[str, str]) -> list[str]:
        places = (place for place in recorded if place not in self._overlooked)
        differing = (p for p in places if recorded[p] not in self._request(p).digests())
        named = (self._new(p, recorded) if p.endswith(".*") else [p] for p in differing)
        return [place.lstrip("?").rstrip(".") for each in named for place in each]

    def _new(self, place: str, recorded: Mapping[str, str]) -> list[str]:
        """The places of the keys that the recording lacks, and that the tool may read."""
        name = place.removesuffix(".*")
        keys = set(self._parts.get(name.lstrip("?"), ({}, None))[0])
        if name != "?context" and (task := current.get()):
            # The user's tool may know of a public key, but a library's only of those of its own.
            keys -= task.loop.private_keys | (set() if self._is_users else task.loop.hook_keys)
        return sorted({f"{name}.{key}" for key in keys} - recorded.keys())

    def _add(self, title: str, value: Any, function: Any, parameter: str, part: str = "") -> None:
        fields, reads = _fields(value), None
        names = list(inspect.signature(function).parameters)
        # A library's tool may reach the state by other ways, as those of a deep agent do.
        if parameter in names and self._is_users:
            reads = keys_read(function, fields, names.index(parameter), part=part)
        if reads is None and "" not in fields:
            fields = {**fields, "*": sorted(fields)}  # It may read a key that is new.
        self._parts[title] = fields, None if "" in fields and reads else reads

    def _request(self, place: str) -> CallRequest:
        name, _, key = place.lstrip("?").partition(".")
        fields = self._parts[name][0] if name in self._parts else {}
        try:
            data = plain(fields.get(key))
        except (ValueError, RecursionError):  # It holds itself.
            data = None
        if place.startswith("?"):
            data = by_items(data, _lasting, _lasting_items)
        return CallRequest("tool", place, data, digest_of("tool", data))


def _mark(value: Any) -> object:
    """It differs once the content does, in any field of a message."""
    with contextlib.suppress(TypeError):
        return list(map(fingerprints, chunks_of(value if type(value) is list else [value])))
    with contextlib.suppress(Exception):  # It may hold itself, or be changing on another thread.
        return plain(value)
    return None


def _lasting(data: Any) -> Any:
    text = json.dumps(data)
    return json.loads(_FLEETING.sub("0", text))


_lasting_items = Remembered(_lasting)


def _fields(value: Any) -> dict[str, Any]:
    """A value that has no fields stands under the empty name."""
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name, None) for each in dataclasses.fields(value)}
    is_record = isinstance(value, dict) and all(isinstance(key, str) for key in value)
    return value if is_record else {"": value}
