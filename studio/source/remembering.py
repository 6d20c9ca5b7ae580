"""Lets a command search each file for its graphs once. A window cannot, as its files change."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_known: ContextVar[dict[Hashable, Any]] = ContextVar("known")


@contextmanager
def files_unchanged() -> Iterator[None]:
    token = _known.set({})
    try:
        yield
    finally:
        _known.reset(token)


def remembered(key: Hashable, find: Callable[[], T]) -> T:
    """Outside `files_unchanged`, it is found anew each time."""
    known: dict[Hashable, T] = _known.get({})
    if key not in known:
        known[key] = find()
    return known[key]
