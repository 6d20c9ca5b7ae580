"""Gives a program that seeds `random` the numbers that it would get by itself.

The generator belongs to the process, which may be new, or may have served other runs. So its state
is stored with the steps, and a run begins with the state of its step, or else of the import.
"""

from __future__ import annotations

import functools
import random
import struct
from collections.abc import Callable
from typing import Any

from ..protocol.events import Event, RandomSaved
from .compat.patches import Patches

_WORDS = struct.Struct("<625I")
_VERSION = 3


class _Generator:
    is_seeded = False


def _install(patches: Patches) -> None:
    seed, setstate = random.seed, random.setstate

    @functools.wraps(seed)
    def noted_seed(a: Any = None, version: int = 2) -> None:
        seed(a, version)
        _Generator.is_seeded = isinstance(a, int | str | bytes)  # A float is the time of day.

    @functools.wraps(setstate)
    def noted_setstate(state: Any) -> None:
        setstate(state)
        _Generator.is_seeded = True

    patches.replace(random, "seed", noted_seed)
    patches.replace(random, "setstate", noted_setstate)


installed = Patches(_install)


def is_seeded() -> bool:
    return _Generator.is_seeded


def snapshot() -> RandomSaved | None:
    """The generator's state, if the program has seeded it."""
    if not _Generator.is_seeded:
        return None
    _, words, gauss = random.getstate()
    return RandomSaved(_WORDS.pack(*words), gauss)


def restore(saved: RandomSaved | None) -> None:
    if saved:
        random.setstate((_VERSION, _WORDS.unpack(saved.words), saved.gauss))
    elif _Generator.is_seeded:  # A node of an earlier run did that.
        random.seed()


class SeedKeeper:
    """Stores the generator's state whenever it has changed."""

    def __init__(self, add: Callable[[Event], None]) -> None:
        self._add = add
        self._last: RandomSaved | None = None

    def keep(self) -> None:
        if (state := snapshot()) and state != self._last:
            self._last = state
            self._add(state)
