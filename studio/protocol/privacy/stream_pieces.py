"""A model that repeats a key streams it in pieces, none of which is recognised alone."""

from __future__ import annotations

import contextlib
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

EVENTS = re.compile(rb"data: ?\{|\}\r?\n\{")
"""Data in which this is not found is no stream of JSON events."""
_LONGEST = 4096
"""Characters on each side of a cut in which a secret is looked for."""
_NAMES_PART = ("index", "item_id")
"""The fields by which an event says which of a reply's parts it continues."""


def with_whole_secrets(body: bytes, redact: Callable[[str], str]) -> bytes:
    """The same stream of JSON events, with each secret moved into the piece that begins it."""
    lines = body.splitlines(keepends=True)
    events = {}
    for number, line in enumerate(lines):
        with contextlib.suppress(ValueError, RecursionError):
            events[number] = json.loads(line.removeprefix(b"data:"))
    parts: defaultdict[tuple[Any, ...], list[tuple[int, dict[str, Any]]]] = defaultdict(list)
    for number, event in events.items():
        for path, holder in _texts(event, ()):
            parts[path].append((number, holder))
    for (*_, field), places in parts.items():
        pieces = _rejoined([holder[field] for _, holder in places], redact)
        for (number, holder), piece in zip(places, pieces, strict=True):
            if holder[field] != piece:
                holder[field] = piece
                start = b"data: " if lines[number].startswith(b"data:") else b""
                lines[number] = start + json.dumps(events[number]).encode() + b"\n"
    return b"".join(lines)


def _texts(value: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    """Each text's path, which ends in its field, and the dict that holds it."""
    if isinstance(value, list):
        for item in value:
            yield from _texts(item, path)
    elif isinstance(value, dict):
        path += tuple(str(value[name]) for name in _NAMES_PART if name in value)
        for field, item in value.items():
            if isinstance(item, str):
                yield (*path, field), value
            else:
                yield from _texts(item, (*path, field))


def _rejoined(pieces: list[str], redact: Callable[[str], str]) -> list[str]:
    whole = "".join(pieces)
    if redact(whole) == whole:
        return pieces
    cuts = list(itertools.accumulate(map(len, pieces)))
    for number in reversed(range(len(pieces) - 1)):
        cut = cuts[number]
        before, after = whole[max(cut - _LONGEST, 0) : cut], whole[cut : cut + _LONGEST]
        if redact(before) + redact(after) != redact(before + after):
            pieces[number : number + 2] = pieces[number] + pieces[number + 1], ""
    return pieces
