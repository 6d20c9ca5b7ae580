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
EXACT = 103
"""Extension code: an object that comes back as it was. It is a list of

- its class's module and qualified name;
- its data, much as LangGraph would store it, which is what the editor shows;
- the code under which LangGraph would store that data, or `None` if it stores it bare;
- what else it takes to rebuild it, if anything: a dict, or which of a model's fields were given.
"""
TEXT = 104
"""Extension code: a file in base64 that is spelt otherwise than the stored one. It is a list of

- what stands before it, as in a `data:` address;
- the reference to the stored text;
- whether it has the letters that are safe in an address.
"""

SINGLE, POSITIONAL, KEYWORDS, METHOD, PYDANTIC_1, PYDANTIC_2, NUMPY, SNAPSHOT, TRANSCRIPT = range(9)
"""LangGraph's extension codes. Those before `NUMPY` say how a class is given its stored data."""
METHODS = {METHOD: "fromisoformat", PYDANTIC_2: "model_validate_json"}

CHUNK = 32
HASH_SIZE = 16
LOST = ("sgstudio", "Lost")
"""The class under which a value that cannot be stored leaves its token and description."""

BIG_INT = ("sgstudio", "BigInt")
"""The class under which an integer past 64 bits is stored, in hexadecimal."""

_REF_START = bytes([0xC7, HASH_SIZE + 8, REF])

Fetch = Callable[[bytes], bytes]
ExtHook = Callable[[int, bytes], Any]


def unpack(data: bytes, hook: ExtHook) -> Any:
    return ormsgpack.unpackb(data, ext_hook=hook, option=ormsgpack.OPT_NON_STR_KEYS)


def assemble(data: bytes, fetch: Fetch, other: ExtHook) -> Any:
    """Put a packed value together. `other` reads LangGraph's own extension types."""

    def hook(code: int, payload: bytes) -> Any:
        if code == REF:
            return unpack(fetch(payload[:HASH_SIZE]), hook)
        if code == TEXT:
            return spelt(*unpack(payload, hook))
        if code not in (LIST, DICT):
            return other(code, payload if code == NUMPY else record(payload))
        items = [item for chunk in unpack(payload, hook)[1] for item in chunk]
        return items if code == LIST else as_dict(items)

    def record(payload: bytes) -> bytes:
        """An object's record, with the long texts that were stored apart from it."""
        return whole(payload, fetch) if _REF_START in payload else payload

    return unpack(data, hook)


def whole(data: bytes, fetch: Fetch) -> bytes:
    """The same packed value, with no references."""
    return pack(assemble(data, fetch, ormsgpack.Ext))


def spelt(prefix: str, text: str, is_url_safe: bool) -> str:
    return prefix + (text.replace("+", "-").replace("/", "_") if is_url_safe else text)


def as_dict(pairs: Iterable[Any]) -> dict[Any, Any]:
    return {_as_key(key): value for key, value in pairs}


def _as_key(key: Any) -> Any:
    if isinstance(key, list):
        return tuple(map(_as_key, key))
    return repr(key) if isinstance(key, dict) else key


def pack(value: Any) -> bytes:
    return ormsgpack.packb(value, option=ormsgpack.OPT_NON_STR_KEYS)


def as_stock(data: bytes, fetch: Fetch) -> bytes:
    """The same value in the form that LangGraph's own serializer reads."""
    return pack(assemble(data, fetch, _stock_object))


def _stock_object(code: int, payload: bytes) -> Any:
    if code == NUMPY:
        return ormsgpack.Ext(code, payload)
    parts = unpack(payload, _stock_object)
    if code != EXACT:
        return ormsgpack.Ext(code, pack(parts))
    module, name, value, code = parts[:4]
    if _has_pairs(parts):
        keys = (key for key, _ in unpack(payload, plain_object)[2])
        value = as_dict(zip(keys, (item for _, item in value), strict=True))
    if parts[3] is None:
        return value
    method = [METHODS[code]] if code in METHODS else []
    return ormsgpack.Ext(code, pack([module, name.rpartition(".")[2], value, *method]))


def _has_pairs(parts: list[Any]) -> bool:
    """Whether it is a dict whose keys are objects."""
    return isinstance(parts[-1], dict) and "pairs" in parts[-1]


def plain_object(code: int, payload: bytes, inner: ExtHook | None = None) -> Any:
    """A stored object as plain data: a model as a dict, a set as a list."""
    parts = unpack(payload, inner or plain_object)
    if code == SNAPSHOT:
        return parts
    if code == TRANSCRIPT:
        return f"<transcript of {parts[1]} messages>"
    if code == NUMPY:
        return f"<array of {parts[0]}, shape {tuple(parts[1])}>"
    module, name, value = parts[:3]
    if (module, name) == LOST:
        return f"<{value[1]}>"
    if module == "builtins" and name in ("set", "frozenset"):
        return _in_order(value)
    if code == EXACT:
        return as_dict(value) if _has_pairs(parts) else value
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


def _in_order(items: list[Any]) -> list[Any]:
    """A set's own order differs from process to process, and equal sets must look equal."""
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


_SHOWN: dict[tuple[str, str], Callable[[Any], Any]] = {
    BIG_INT: lambda digits: int(digits, 16) if len(digits) < 3000 else digits,
    ("uuid", "UUID"): lambda digits: str(uuid.UUID(digits)),
    ("datetime", "date"): lambda parts: datetime.date(*parts).isoformat(),
    ("datetime", "timedelta"): lambda parts: str(datetime.timedelta(*parts)),
    ("pathlib", "PosixPath"): _path,
    ("pathlib", "WindowsPath"): _path,
}
