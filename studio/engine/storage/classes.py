"""Which classes a checkpoint may build, and what becomes of values that it cannot hold."""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import importlib
import sys
import types
import uuid
from pathlib import Path
from typing import Any

import ormsgpack

from ...protocol.packing import BIG_INT, LOST
from ..failures import is_users

_PROCESS = uuid.uuid4().hex[:12]
_lost: dict[str, Any] = {}


def lose(value: Any) -> ormsgpack.Ext:
    """Stand in for a value on disk. While this runner lives, it comes back as itself."""
    token = f"{_PROCESS}{id(value):x}"
    _lost[token] = value
    return ormsgpack.Ext(1, ormsgpack.packb([*LOST, [token, type(value).__name__]]))


def _revive(token: str, description: str) -> Any:
    return _lost.get(token)


_ours = sys.modules[LOST[0]] = types.ModuleType(LOST[0])
vars(_ours).update({LOST[1]: _revive, BIG_INT[1]: functools.partial(int, base=16)})


class Classes:
    """Allows data classes, from modules that the program has imported or that lie in its folder.

    Stored data can therefore neither import a library nor call a function.
    """

    def __init__(self) -> None:
        self.refused: set[str] = set()

    def __contains__(self, key: object) -> bool:
        if key in (LOST, BIG_INT):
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
    places = (Path(root, *parts) for root in filter(is_users, sys.path))
    files = (file for place in places for file in (place.with_suffix(".py"), place / "__init__.py"))
    if all(map(str.isidentifier, parts)) and any(map(Path.is_file, files)):
        return importlib.import_module(name)  # a node imports it only when it runs
    return types.ModuleType(name)


def _holds_data(found: Any) -> bool:
    return isinstance(found, type) and (
        dataclasses.is_dataclass(found)
        or issubclass(found, enum.Enum | set | frozenset | collections.deque)
        or any(hasattr(found, mark) for mark in ("__pydantic_fields__", "__fields__", "_asdict"))
    )
