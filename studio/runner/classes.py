"""Which classes a checkpoint may build, and what becomes of values that it cannot hold."""

from __future__ import annotations

import collections
import dataclasses
import enum
import importlib
import sys
import types
import uuid
from pathlib import Path
from typing import Any

import ormsgpack

from ..protocol.packing import LOST

_PROCESS = uuid.uuid4().hex[:12]
_lost: dict[str, Any] = {}


def lose(value: Any) -> ormsgpack.Ext:
    """Stand in for a value on disk. While this runner lives, it comes back as itself."""
    token = f"{_PROCESS}{id(value):x}"
    _lost[token] = value
    return ormsgpack.Ext(1, ormsgpack.packb([*LOST, [token, type(value).__name__]]))


def _revive(token: str, description: str) -> Any:
    return _lost.get(token)


setattr(sys.modules.setdefault(LOST[0], types.ModuleType(LOST[0])), LOST[1], _revive)


class Classes:
    """Allows data classes, from modules that the program has imported or that lie in its folder.

    Stored data can therefore neither import a library nor call a function.
    """

    def __init__(self) -> None:
        self.refused: set[str] = set()

    def __contains__(self, key: object) -> bool:
        if key == LOST:
            return True
        module, name = map(str, key) if isinstance(key, tuple) else ("", "")
        allowed = _holds_data(vars(_module(module)).get(name))
        if not allowed:
            self.refused.add(f"{module}.{name}")
        return allowed


def _module(name: str) -> types.ModuleType:
    if name in sys.modules:
        return sys.modules[name]
    parts = name.split(".")
    if all(map(str.isidentifier, parts)) and Path(*parts).with_suffix(".py").is_file():
        return importlib.import_module(name)  # a node imports it only when it runs
    return types.ModuleType(name)


def _holds_data(found: Any) -> bool:
    return isinstance(found, type) and (
        dataclasses.is_dataclass(found)
        or issubclass(found, enum.Enum | set | frozenset | collections.deque)
        or any(hasattr(found, mark) for mark in ("__pydantic_fields__", "__fields__", "_asdict"))
    )
