"""A conversation is handed over whole at every call. This lets its old parts be worked on once."""

from __future__ import annotations

import functools
import itertools
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Generic, TypeVar

import ormsgpack
import xxhash
from langchain_core.messages import BaseMessage

from ...protocol.packing import CHUNK
from ..secrets import known
from .encoder import EXTRA, FIELDS, PRIVATE, STRICT

T = TypeVar("T")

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


def by_chunks(
    value: Any,
    change: Callable[[Any], Any],
    change_chunk: Callable[[list[Any]], list[Any]],
    depth: int = _DEPTH,
) -> Any:
    """What `change` makes of a value, with the chunks of its long parts left to `change_chunk`."""
    if not _has_long_part(value, depth):
        return change(value)
    if type(value) is list:
        return list(itertools.chain.from_iterable(map(change_chunk, _lasting_chunks(value))))
    changed: dict[Any, Any] = {}
    if not any(_has_long_part(item, depth - 1) for item in value.values()):
        for entries in _lasting_chunks(list(value.items())):  # The files of an agent, for one.
            changed |= change_chunk([dict(entries)])[0]
        return changed
    for key, item in value.items():
        if _has_long_part(item, depth - 1):
            inner = by_chunks(item, change, change_chunk, depth - 1)
            changed |= dict.fromkeys(change({key: None}), inner)
        else:
            changed |= change({key: item})
    return changed


def _lasting_chunks(items: list[Any]) -> list[list[Any]]:
    """The last chunk will have grown by the next call, so its items go one by one."""
    end = len(items) - len(items) % CHUNK
    return [*chunks_of(items[:end]), *([item] for item in items[end:])]


def _has_long_part(value: Any, depth: int) -> bool:
    if type(value) is dict and depth:
        return len(value) > CHUNK or any(_has_long_part(item, depth - 1) for item in value.values())
    return type(value) is list and len(value) > CHUNK


class Remembered(Generic[T]):
    """A function of a chunk, asked again only when the content or the known secrets change."""

    def __init__(self, function: Callable[[list[Any]], T]) -> None:
        self._function = function
        self._results: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, chunk: list[Any]) -> T:
        try:
            content = ormsgpack.packb(message_contents(chunk) or chunk, option=STRICT)
        except TypeError:
            return self._function(chunk)
        key = xxhash.xxh3_128_digest(content), tuple(known.names)
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
        result = self._function(chunk)
        with self._lock:
            self._results[key] = result
            if len(self._results) > _REMEMBERED:
                self._results.popitem(last=False)
        return result
