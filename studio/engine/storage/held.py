"""Values that are never stored. The process that had one holds it, and the disk has its token."""

from __future__ import annotations

import uuid
from dataclasses import dataclass
from typing import Any

import ormsgpack

from ...protocol import packing

_PROCESS = uuid.uuid4().hex[:12]
_held: dict[str, Any] = {}


@dataclass(frozen=True, eq=False, repr=False)
class Missing:
    """Stands where a value cannot come back. No node is ever given one."""

    type: str
    stored: ormsgpack.Ext
    """What is written if it is packed again, so that a fork loses nothing more."""
    class_is_gone: bool = False

    def __repr__(self) -> str:
        return f"<{self.type}>"


def hold(value: Any) -> ormsgpack.Ext:
    """What stands on disk for the value. While this process lives, it comes back as itself."""
    if type(value) is Missing:
        return value.stored
    token = f"{_PROCESS}{id(value):x}"
    _held[token] = value
    parts = [*packing.LOST, [token, type(value).__name__]]
    return ormsgpack.Ext(packing.POSITIONAL, ormsgpack.packb(parts))


def find(token: str, otherwise: Missing) -> Any:
    return _held.get(token, otherwise)
