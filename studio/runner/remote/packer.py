"""Brings remote values into our stored form. Objects stay as the bytes that name them."""

from __future__ import annotations

import importlib.util
import json
import threading
from collections.abc import Mapping
from typing import Any, cast

import ormsgpack

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text
from ...engine.storage.journal import Journal
from ...engine.storage.serde import Serde
from ...protocol import packing
from ...protocol.remote import Blobs


def _unreadable(form: str) -> StudioError:
    if form == packing.TYPE:
        why = Text("This is StateGraph Studio's own run database. Open its project instead.")
    elif form == "pickle":
        why = Text(
            "The thread is stored as a pickle, which is never read: that would run its code."
        )
    else:
        why = Text(
            "The thread is stored as “{form}”: encrypted, or by a custom serializer.", form=form
        )
    return StudioError(ErrorCode.UNSUPPORTED, why)


class Packer:
    """Stands in for the serializer's journal, so that large parts stay in memory."""

    def __init__(self, classes: Mapping[str, str] | None = None) -> None:
        self.lock = threading.RLock()
        self.blobs: Blobs = {}
        self.keep, self.fetch = self.blobs.__setitem__, self.blobs.__getitem__
        self.pack = Serde(cast(Journal, self)).pack
        self._classes = classes or {}

    def plain(self, packed: bytes) -> Any:
        return packing.assemble(packed, self.fetch, packing.plain_object)

    def unbuilt(self, packed: bytes) -> Any:
        return packing.assemble(packed, self.fetch, ormsgpack.Ext)

    def read(self, form: str, data: bytes) -> Any:
        """A value as LangGraph's savers store it."""
        if form == "msgpack":
            return packing.unpack(data, self._object)
        if form == "json":
            return json.loads(data)
        if form in ("null", "bytes", "bytearray"):
            return None if form == "null" else data
        raise _unreadable(form)

    def _object(self, code: int, payload: bytes) -> ormsgpack.Ext:
        if code > packing.TRANSCRIPT:
            raise _unreadable(f"msgpack with extension {code}")
        if not self._classes:
            return ormsgpack.Ext(code, payload)
        parts = packing.unpack(payload, self._object)
        if code < packing.NUMPY and parts[1] in self._classes and not _is_library(parts[0]):
            parts[0] = self._classes[parts[1]]  # Deployed code goes by another module name.
        return ormsgpack.Ext(code, ormsgpack.packb(parts, option=ormsgpack.OPT_NON_STR_KEYS))


def _is_library(module: str) -> bool:
    top = module.partition(".")[0]  # Finding a dotted name would import its package.
    return top.isidentifier() and top != "__main__" and importlib.util.find_spec(top) is not None


def opening(value: Any, depth: int = 0) -> Any:
    """The start of plain data, small enough to send for each line of a list."""
    if isinstance(value, dict) and depth < 4:
        return {key: opening(item, depth + 1) for key, item in list(value.items())[:12]}
    if isinstance(value, list) and depth < 4:
        return [opening(item, depth + 1) for item in value[:2]]
    return value[:200] if isinstance(value, str) else None
