"""Bounds the work of following a program. Steps are counted, so every machine refuses alike."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator, Sized
from contextlib import contextmanager, suppress

MAX_STEPS = 100_000
BYTES_PER_STEP = 3
"""A longer program gets more steps, so only loops and calls can use them up."""
_ITEMS_PER_STEP = 8


class StepLimitError(Exception):
    """Unwinds the reader when a program takes more steps to follow than it is allowed."""


class _Budget(threading.local):
    whole = left = spare = math.inf


_budget = _Budget()


@contextmanager
def limited() -> Iterator[None]:
    outer = _budget.whole, _budget.left, _budget.spare
    _budget.whole = MAX_STEPS
    refill()
    try:
        yield
    finally:
        _budget.whole, _budget.left, _budget.spare = outer


@contextmanager
def aside() -> Iterator[None]:
    """Ends a search that the picture can do without, once it has used half of the spare steps."""
    outer = _budget.left
    _budget.left = _budget.spare = _budget.spare / 2
    try:
        with suppress(StepLimitError):
            yield
    finally:
        _budget.spare += max(_budget.left, 0)
        _budget.left = outer


def allow_for(source: bytes) -> None:
    _budget.whole += len(source) // BYTES_PER_STEP
    _budget.left += len(source) // BYTES_PER_STEP


def refill() -> None:
    """Restores all the steps, since a search for graphs may spend them on each function."""
    _budget.left, _budget.spare = _budget.whole, 2 * _budget.whole


def spend(steps: float = 1) -> None:
    _budget.left -= steps
    if _budget.left < 0:
        raise StepLimitError


def spend_on(items: Sized) -> None:
    """Charges for copying or searching a collection."""
    spend(len(items) / _ITEMS_PER_STEP)
