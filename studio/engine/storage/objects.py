"""Builds stored objects again, without letting stored data choose what runs.

LangGraph's own reader imports and calls whatever a checkpoint names, and has no allow-list before
langgraph-checkpoint 4.0.1. This one reads the same encoding on every release.
"""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import datetime
import enum
import importlib
import sys
import uuid
from pathlib import Path
from typing import Any

import ormsgpack
from langgraph.types import Send

from ...protocol import packing
from ..compat import encoding
from ..failures import is_users

_SINGLE, _POSITIONAL, _KEYWORDS, _METHOD, _PYDANTIC_1, _PYDANTIC_2, _NUMPY = range(7)
"""LangGraph's extension codes, which say how a class is given its stored value."""

_SAFE = {
    "builtins": ("set", "frozenset"),
    "collections": ("deque",),
    "datetime": ("datetime", "date", "time", "timedelta", "timezone"),
    "decimal": ("Decimal",),
    "ipaddress": tuple(f"IPv{n}{s}" for n in "46" for s in ("Address", "Interface", "Network")),
    "langgraph.store.base": ("Item",),
    "langgraph.types": ("Send",),
    "pathlib": ("Path", "PosixPath", "WindowsPath"),
    "re": ("compile",),
    "uuid": ("UUID",),
    "zoneinfo": ("ZoneInfo",),
}
_MOVED = {"pathlib._local": "pathlib"}
"""Modules that only some versions of Python have."""
_LOADED_LATE = ("langchain_core.messages.", "langchain_core.documents.")
"""LangChain imports the modules of its messages and documents only when one is used."""

_PROCESS = uuid.uuid4().hex[:12]
_lost: dict[str, Any] = {}


def lose(value: Any) -> ormsgpack.Ext:
    """Stand in for a value on disk. While this process lives, it comes back as itself."""
    token = f"{_PROCESS}{id(value):x}"
    _lost[token] = value
    parts = [*packing.LOST, [token, type(value).__name__]]
    return ormsgpack.Ext(_POSITIONAL, ormsgpack.packb(parts))


def big_integer(value: int) -> ormsgpack.Ext:
    return ormsgpack.Ext(_SINGLE, ormsgpack.packb([*packing.BIG_INT, hex(value)]))


class ObjectReader:
    """Builds a few standard types, and data classes of modules that the program has imported or
    that lie in its folder. Stored data can therefore neither import a library nor call a function.
    """

    def __init__(self) -> None:
        self.refused: set[str] = set()
        """The classes whose objects were given back as plain data."""

    def read(self, code: int, payload: bytes) -> Any:
        parts = packing.unpack(payload, self.read)
        if code == _NUMPY:
            return _array(*parts)
        if code > _NUMPY:
            return encoding.channel_value(code, parts)
        module, name, value = parts[:3]
        if (module, name) == packing.LOST:
            return _lost.get(value[0])
        if (module, name) == packing.BIG_INT:
            return int(value, 16)
        with contextlib.suppress(Exception):  # The class may no longer take these fields.
            if found := _allowed(_MOVED.get(module, module), name):
                return _build(code, found, value)
        self.refused.add(f"{module}.{name}")
        return value


def _build(code: int, kind: Any, value: Any) -> Any:
    if code == _SINGLE:
        return kind(value)
    if code == _METHOD:  # Only times are kept this way, so the stored method is never called.
        return datetime.datetime.fromisoformat(value)
    if kind is Send and len(value) > 2:
        return kind(*value[:2], timeout=value[2])
    if code == _POSITIONAL:
        return kind(*value)
    try:
        return kind(**value)
    except Exception:
        if code == _KEYWORDS:
            raise
        return (kind.construct if code == _PYDANTIC_1 else kind.model_construct)(**value)


def _array(dtype: str, shape: list[int], order: Any, data: bytes) -> Any:
    import numpy  # It is optional, and only a program that has it stores an array.

    return numpy.frombuffer(data, dtype=numpy.dtype(dtype)).reshape(shape, order=order)


def _allowed(module: str, name: str) -> Any:
    if name in _SAFE.get(module, ()):
        return getattr(importlib.import_module(module), name)
    found = _names_in(module).get(name)
    return found if _holds_data(found) else None


def _names_in(module: str) -> dict[str, Any]:
    if module not in sys.modules and (module.startswith(_LOADED_LATE) or _is_in_project(module)):
        importlib.import_module(module)  # A node may import it only when it runs.
    return vars(sys.modules[module]) if module in sys.modules else {}


def _is_in_project(module: str) -> bool:
    parts = module.split(".")
    places = (Path(root, *parts) for root in filter(is_users, sys.path))
    files = (file for place in places for file in (place.with_suffix(".py"), place / "__init__.py"))
    return all(map(str.isidentifier, parts)) and any(map(Path.is_file, files))


def _holds_data(found: Any) -> bool:
    return isinstance(found, type) and (
        dataclasses.is_dataclass(found)
        or issubclass(found, enum.Enum | set | frozenset | collections.deque)
        or any(hasattr(found, mark) for mark in ("__pydantic_fields__", "__fields__", "_asdict"))
    )
