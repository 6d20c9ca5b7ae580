"""Values that are never stored. The process that had one holds it, and the disk has its token."""

from __future__ import annotations

import copy
import uuid
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import ormsgpack

from ...core.errors import ErrorCode, StudioError
from ...protocol import packing

T = TypeVar("T")

_PROCESS = uuid.uuid4().hex[:12]
_held: dict[str, Any] = {}
_never_freed: list[Any] = []
"""Copies with a `__del__`, which would close or delete what the original still uses."""


class Holding:
    is_on = True
    """A program that is only recorded holds nothing, or its files and clients would stay open."""

    @classmethod
    def stop(cls) -> None:
        cls.is_on = False
        _held.clear()


@dataclass(frozen=True, eq=False, repr=False)
class Missing:
    """Stands where a value cannot come back. No run begins with one."""

    type: str
    stored: ormsgpack.Ext
    """What is written if it is packed again, so that a fork loses nothing more."""
    class_is_gone: bool = False

    def __repr__(self) -> str:
        return f"<{self.type}>"


class Unusable(Missing):
    """Stands for a value that release 1 left out. Its run goes on unless a node uses the value."""

    def __getattr__(self, name: str) -> NoReturn:
        # Libraries ask every value for some attributes, and take only this error for a no.
        raise AttributeError(str(_lost(self)))

    def _refuse(self, *args: Any, **options: Any) -> NoReturn:
        raise _lost(self)

    __bool__ = __str__ = __format__ = __call__ = __enter__ = __exit__ = __getitem__ = _refuse
    __aenter__ = __aexit__ = _refuse


def _lost(value: Missing) -> StudioError:
    return StudioError(
        ErrorCode.LOST_VALUE,
        "This uses a {type} that was not stored. Run again from the node that made it, or supply "
        "it in an edit.",
        type=value.type,
    )


def hold(value: Any) -> ormsgpack.Ext:
    """What stands on disk for the value. While this process lives, it comes back as itself."""
    if isinstance(value, Missing):
        return value.stored
    token = f"{_PROCESS}{id(value):x}"
    if Holding.is_on:
        _held[token] = value
    parts = [*packing.LOST, [token, type(value).__name__, "needed"]]
    return ormsgpack.Ext(packing.POSITIONAL, ormsgpack.packb(parts))


def find(token: str, otherwise: Missing) -> Any:
    return _held.get(token, otherwise)


def deep_copy(value: T) -> T:
    """A copy of what the program holds. Its own code may raise anything."""
    made: dict[int, Any] = {}
    try:
        return copy.deepcopy(value, made)
    finally:
        _never_freed.extend(each for each in made.values() if hasattr(type(each), "__del__"))
