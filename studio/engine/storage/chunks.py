"""A conversation is handed over whole at every call. This lets its old parts be worked on once."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import ormsgpack
import xxhash
from langchain_core.messages import BaseMessage

from ...protocol.matching import Itemwise
from ...protocol.packing import CHUNK
from ..secrets import known
from .encoder import EXTRA, FIELDS, PRIVATE, STRICT

FEW = 4
"""So many items are worked on faster than they are looked up."""
_REMEMBERED = 1024
_DEPTH = 3
"""A request holds its conversation no deeper than this."""


def chunks_of(items: list[Any]) -> Iterator[list[Any]]:
    return (items[at : at + CHUNK] for at in range(0, len(items), CHUNK))


def message_contents(items: list[Any]) -> list[Any] | None:
    """Data that differs whenever these messages do, and packs ten times faster than they do."""
    if not isinstance(items[0], BaseMessage):
        return None
    kinds: list[Any] = list(map(type, items))
    try:
        readers = _slot_readers(frozenset(kinds))
        # A class hashes by its address too, and `id` would call the audit hooks each time.
        return [list(map(hash, kinds)), *[list(map(read, items)) for read in readers]]
    except (AttributeError, TypeError):
        return None


@functools.lru_cache(maxsize=64)
def _slot_readers(kinds: frozenset[Any]) -> list[Callable[[Any], Any]]:
    private = any(kind.__private_attributes__ for kind in kinds)
    return [slot.__get__ for slot in ((FIELDS, EXTRA, PRIVATE) if private else (FIELDS, EXTRA))]


def by_items(
    value: Any, change: Callable[[Any], Any], change_items: Itemwise, depth: int = _DEPTH
) -> Any:
    """What `change` makes of a value, with the items of its long parts left to `change_items`."""
    if not _has_long_part(value, depth):
        return change(value)
    if type(value) is list:
        return change_items(value)
    changed: dict[Any, Any] = {}
    if not any(_has_long_part(item, depth - 1) for item in value.values()):
        # The files of an agent, for one.
        for entry in change_items([{key: item} for key, item in value.items()]):
            changed |= entry
        return changed
    for key, item in value.items():
        if _has_long_part(item, depth - 1):
            inner = by_items(item, change, change_items, depth - 1)
            changed |= dict.fromkeys(change({key: None}), inner)
        else:
            changed |= change({key: item})
    return changed


def _has_long_part(value: Any, depth: int) -> bool:
    if type(value) is dict and depth:
        return len(value) > CHUNK or any(_has_long_part(item, depth - 1) for item in value.values())
    return type(value) is list and len(value) > FEW


class Remembered:
    """An `Itemwise` that is asked again only when the content or the known secrets change."""

    def __init__(self, function: Itemwise, of_copies: bool = False) -> None:
        """Copies of our own never change, so they are recognised without being read."""
        self._function, self._of_copies = function, of_copies
        # Two plain dicts need no lock, which a forked child could inherit while it is held.
        self._recent: dict[Hashable, list[Any]] = {}
        self._older: dict[Hashable, list[Any]] = {}

    def __call__(self, items: list[Any]) -> list[Any]:
        if len(items) <= FEW:
            return self._function(items)
        chunks, secrets = list(chunks_of(items)), tuple(known.names)
        # A conversation gains messages at its end, and its prompt is often made anew.
        changing = (0, len(chunks) - 1) if isinstance(items[0], dict | BaseMessage) else ()
        results = []
        for place, chunk in enumerate(chunks):
            results += self._of(chunk, secrets, by_halves=place in changing)
        return results

    def _of(self, items: list[Any], secrets: Hashable, by_halves: bool) -> list[Any]:
        try:
            key = _Same(items) if self._of_copies else _fingerprint(items), secrets
        except TypeError:
            return self._function(items)
        if results := self._recent.get(key):
            return results
        results = self._recent[key] = self._older.get(key) or self._work(items, secrets, by_halves)
        if len(self._recent) > _REMEMBERED:
            self._older, self._recent = self._recent, {}
        return results

    def _work(self, items: list[Any], secrets: Hashable, by_halves: bool) -> list[Any]:
        if not by_halves or len(items) == 1:
            return self._function(items)
        half = 1 << (len(items) - 1).bit_length() - 1  # It stays put as the list grows.
        return self._of(items[:half], secrets, True) + self._of(items[half:], secrets, True)


class _Same:
    """A key that equals another if both hold the very same objects."""

    def __init__(self, items: list[Any]) -> None:
        self._items, self._hash = items, id(items[0]) + len(items)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: Any) -> bool:
        same_length = len(self._items) == len(other._items)
        return same_length and all(map(operator.is_, self._items, other._items))


def _fingerprint(items: list[Any]) -> bytes:
    """Raises `TypeError` unless these are messages or plain data."""
    return xxhash.xxh3_128_digest(ormsgpack.packb(message_contents(items) or items, option=STRICT))
