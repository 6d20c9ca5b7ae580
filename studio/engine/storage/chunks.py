"""A conversation is handed over whole at every call. This lets its old parts be worked on once."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from langchain_core.messages import SystemMessage

from ...protocol.matching import Itemwise
from ...protocol.packing import CHUNK
from ..secrets import known
from .fingerprints import fingerprints

FEW = 4
"""So many items are worked on faster than they are looked up."""
_REMEMBERED = 4096
_DEPTH = 3
"""A request holds its conversation no deeper than this."""


def chunks_of(items: list[Any]) -> Iterator[list[Any]]:
    return (items[at : at + CHUNK] for at in range(0, len(items), CHUNK))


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
        # It is replaced whole and needs no lock, which a forked child could inherit while held.
        self._results = _Results((), {}, {})

    def __call__(self, items: list[Any]) -> list[Any]:
        if len(items) <= FEW or isinstance(items[0], int | float):
            return self._function(items)
        secrets, results = tuple(known.names), self._results
        if secrets != results.secrets:
            results = self._results = _Results(secrets, {}, {})
        elif len(results.recent) > max(_REMEMBERED, 2 * len(items)):
            results = self._results = _Results(secrets, {}, results.recent)
        # Without its prompt, a conversation falls into the same chunks as it does in the state.
        start = int(type(items[0]) is SystemMessage)
        found = list(self._of(items[:1], results)) if start else []
        for chunk in chunks_of(items[start:]):
            found += self._of(chunk, results)
        return found

    def _of(self, items: list[Any], results: _Results) -> list[Any]:
        try:
            key = _addresses(items) if self._of_copies else fingerprints(items)
        except TypeError:
            return self._function(items)
        if entry := results.recent.get(key):
            return entry.results
        width = len(key) // len(items)
        keys = [key[at : at + width] for at in range(0, len(key), width)]
        entries = {k: e for k in keys if (e := results.recent.get(k) or results.older.get(k))}
        if new := {k: item for k, item in zip(keys, items, strict=True) if k not in entries}:
            made = self._function(list(new.values()))
            for (each, item), result in zip(new.items(), made, strict=True):
                entries[each] = self._entry([result], [item])
        results.recent.update(entries)
        found = [entries[each].results[0] for each in keys]
        if len(items) == CHUNK:
            results.recent[key] = self._entry(found, items)
        return found

    def _entry(self, results: list[Any], items: list[Any]) -> _Entry:
        return _Entry(results, items if self._of_copies else None)


class _Entry(NamedTuple):
    results: list[Any]
    copies: list[Any] | None
    """They are kept, or others could come to have their addresses."""


class _Results(NamedTuple):
    secrets: tuple[str, ...]
    recent: dict[bytes, _Entry]
    older: dict[bytes, _Entry]


def _addresses(items: list[Any]) -> bytes:
    """`id` would call the audit hooks each time."""
    return array("q", map(object.__hash__, items)).tobytes()
