"""Says which messages are as they were, without reading their texts again.

Any code may change an old message in place, so a conversation is checked whole at every step.
Texts cannot change, and Python compares two that are the same object without reading them.
"""

from __future__ import annotations

import functools
import gc
import weakref
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any, NamedTuple

import ormsgpack
import xxhash
from langchain_core.messages import BaseMessage

from .encoder import EXTRA, FIELDS, PRIVATE, STRICT

_SLOTS = {slot.__name__: slot.__get__ for slot in (EXTRA, PRIVATE)}
_EMPTY: dict[type, Any] = {list: [], dict: {}}


class _Snapshot(NamedTuple):
    """Some messages that follow each other, as they were last seen."""

    length: int
    fingerprints: bytes
    flat: list[Any]
    """Their classes and fields. To compare these shows a change of a text or an empty field."""
    places: list[int]
    names: list[str]
    packed: bytes
    """The other fields, at those places and names. To `==`, 1 is the same as 1.0 and `True`."""

    def holds_for(self, messages: list[Any]) -> bool:
        try:
            is_alike = gc.get_referents(*messages[: self.length]) == self.flat
            return is_alike and _packed(messages, self.places, self.names) == self.packed
        except Exception:  # A field has been given an array, for one.
            return False

    def extended(self, messages: list[Any]) -> _Snapshot:
        flat, places, names, contents = [*self.flat], [*self.places], [*self.names], []
        for place, message in enumerate(messages[self.length :], self.length):
            fields = {name: read(message) for name, read in _SLOTS.items()}
            fields |= FIELDS.__get__(message)
            others = [name for name, value in fields.items() if not _is_flat(value)]
            flat += map(_copied, gc.get_referents(message))
            places += [place] * len(others)
            names += others
            contents.append([hash(type(message)), fields])
        # If another thread changes a field between these two, the next check fails, as it should.
        packed, found = _packed(messages, places, names), _digests(contents)
        return _Snapshot(len(messages), self.fingerprints + found, flat, places, names, packed)


_NONE = _Snapshot(0, b"", [], [], [], b"")
_snapshots: dict[int, tuple[_Snapshot, object]] = {}
"""By the identity of their first message, with the weak reference that drops them at its end."""


def fingerprints(items: list[Any]) -> bytes:
    """For each item in turn, equally many bytes that differ whenever its content does.

    Raises `TypeError` unless these are plain data, or messages that hold only that.
    """
    snapshot, reference = _snapshots.get(key := id(items[0]), (_NONE, None))
    if reference is None and not isinstance(items[0], BaseMessage):
        return _digests(items)
    if not snapshot.holds_for(items):
        snapshot = _NONE
    if snapshot.length < len(items):
        try:
            snapshot = snapshot.extended(items)
        except AttributeError:
            raise TypeError("A message was never initialised.") from None
        drop = _snapshots.pop
        _snapshots[key] = snapshot, reference or weakref.ref(items[0], lambda _: drop(key, None))
    return snapshot.fingerprints


def message_contents(items: list[Any]) -> list[Any] | None:
    """For messages without fingerprints: data that differs when they do, and packs far faster."""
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


def _packed(messages: list[Any], places: list[int], names: list[str]) -> bytes:
    if not names:
        return b""
    values = map(getattr, map(messages.__getitem__, places), names)
    return ormsgpack.packb(list(values), option=STRICT)


def _digests(values: Iterable[Any]) -> bytes:
    packed = map(ormsgpack.packb, values, repeat(None), repeat(STRICT))
    return b"".join(map(xxhash.xxh3_128_digest, packed))


def _is_flat(value: Any) -> bool:
    return value is None or type(value) is str or (type(value) in _EMPTY and not value)


def _copied(part: Any) -> Any:
    """An empty field may yet be filled, so one that stays empty stands in for it."""
    if type(part) is not dict:
        return part
    copy = {k: _EMPTY[type(v)] if type(v) in _EMPTY and not v else v for k, v in part.items()}
    return copy or _EMPTY[dict]
