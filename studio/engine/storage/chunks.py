"""A conversation is handed over whole at every call. This lets its old parts be worked on once."""

from __future__ import annotations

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

_REMEMBERED = 256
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
        private = any(kind.__private_attributes__ for kind in set(kinds))
        slots = (FIELDS, EXTRA, PRIVATE) if private else (FIELDS, EXTRA)
        return [*(list(map(slot.__get__, items)) for slot in slots), list(map(id, kinds))]
    except (AttributeError, TypeError):
        return None


def by_chunks(
    value: Any,
    change: Callable[[Any], Any],
    change_chunk: Callable[[list[Any]], list[Any]],
    depth: int = _DEPTH,
) -> Any:
    """What `change` makes of a value, with the chunks of its long lists left to `change_chunk`."""
    if not _has_long_list(value, depth):
        return change(value)
    if type(value) is list:
        return [item for chunk in chunks_of(value) for item in change_chunk(chunk)]
    changed: dict[Any, Any] = {}
    for key, item in value.items():
        if _has_long_list(item, depth - 1):
            inner = by_chunks(item, change, change_chunk, depth - 1)
            changed |= dict.fromkeys(change({key: None}), inner)
        else:
            changed |= change({key: item})
    return changed


def _has_long_list(value: Any, depth: int) -> bool:
    if type(value) is dict and depth:
        return any(_has_long_list(item, depth - 1) for item in value.values())
    return type(value) is list and len(value) > CHUNK


class Remembered(Generic[T]):
    """A function of a chunk, asked again only when the content or the known secrets change."""

    def __init__(self, function: Callable[[list[Any]], T]) -> None:
        self._function = function
        self._results: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, chunk: list[Any]) -> T:
        if len(chunk) < CHUNK:  # It will have grown by the next call.
            return self._function(chunk)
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
