"""The stored form of a value: LangGraph's MessagePack, with large parts kept once by hash.

Nothing here imports or calls what the data names.
"""

from __future__ import annotations

import datetime
import json
import uuid
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any

import ormsgpack

TYPE = "sgstudio"
"""The `type` column of rows in this form."""

REF = 100
"""Extension code: the hash of a blob, then its size in eight bytes."""
LIST = 101
"""Extension code: a long list, as its length and its chunks."""
DICT = 102
"""Extension code: a long dict, as a long list of pairs."""

CHUNK = 32
HASH_SIZE = 16
LOST = ("sgstudio", "Lost")
"""The class under which a value that cannot be stored leaves its token and description."""

BIG_INT = ("sgstudio", "BigInt")
"""The class under which an integer past 64 bits is stored, in hexadecimal."""

_DELTA_SNAPSHOT, _NUMPY = 7, 6

Fetch = Callable[[bytes], bytes]
ExtHook = Callable[[int, bytes], Any]


def unpack(data: bytes, hook: ExtHook) -> Any:
    return ormsgpack.unpackb(data, ext_hook=hook, option=ormsgpack.OPT_NON_STR_KEYS)


def assemble(data: bytes, fetch: Fetch, other: ExtHook) -> Any:
    """Put a packed value together. `other` reads LangGraph's own extension types."""

    def hook(code: int, payload: bytes) -> Any:
        if code == REF:
            return unpack(fetch(payload[:HASH_SIZE]), hook)
        if code not in (LIST, DICT):
            return other(code, payload)
        items = [item for chunk in unpack(payload, hook)[1] for item in chunk]
        return items if code == LIST else as_dict(items)

    return unpack(data, hook)


def as_dict(pairs: Iterable[Any]) -> dict[Any, Any]:
    return {tuple(key) if isinstance(key, list) else key: value for key, value in pairs}


def as_stock(data: bytes, fetch: Fetch) -> bytes:
    """The same value as LangGraph's own serializer stores it."""
    return ormsgpack.packb(assemble(data, fetch, ormsgpack.Ext), option=ormsgpack.OPT_NON_STR_KEYS)


def plain_object(code: int, payload: bytes) -> Any:
    """An object of LangGraph's serializer as plain data: a model as a dict, a set as a list."""
    parts = unpack(payload, plain_object)
    if code == _DELTA_SNAPSHOT:
        return parts
    if code == _NUMPY:
        return f"<array of {parts[0]}, shape {tuple(parts[1])}>"
    module, name, value = parts[:3]
    if (module, name) == LOST:
        return f"<{value[1]}>"
    show = _SHOWN.get((module.partition(".")[0], name))
    return show(value) if show else value


def to_json(value: Any, indent: int | None = None) -> str:
    """Plain data as JSON text. Bytes and keys that JSON lacks become text."""
    return json.dumps(_for_json(value), ensure_ascii=False, indent=indent, default=repr)


def _for_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            str(k) if isinstance(k, tuple | bytes) else k: _for_json(v) for k, v in value.items()
        }
    if isinstance(value, list):
        return [_for_json(item) for item in value]
    if isinstance(value, float) and value - value != 0:
        return str(value)  # JSON has no NaN or infinity
    return value


def _path(parts: list[str]) -> str:
    return str(PurePosixPath(*parts))


_SHOWN: dict[tuple[str, str], Callable[[Any], Any]] = {
    BIG_INT: lambda digits: int(digits, 16) if len(digits) < 3000 else digits,
    ("uuid", "UUID"): lambda digits: str(uuid.UUID(digits)),
    ("datetime", "date"): lambda parts: datetime.date(*parts).isoformat(),
    ("datetime", "timedelta"): lambda parts: str(datetime.timedelta(*parts)),
    ("pathlib", "PosixPath"): _path,
    ("pathlib", "WindowsPath"): _path,
}
