"""Gives values back as LangGraph's own checkpointer would, validators and all."""

from __future__ import annotations

import contextlib
from typing import Any

import ormsgpack

from ...protocol import packing
from ..compat import encoding
from .classes import layout_of
from .encoder import Encoder
from .held import hold
from .objects import ObjectReader


class RoundTrip:
    """Counts what that changes, and lists what cannot come back even so, in its reader."""

    def __init__(self, reader: ObjectReader) -> None:
        self._reader = reader

    def read(self, code: int, payload: bytes) -> Any:
        reader = self._reader
        if code != packing.EXACT:
            return reader.build(code, payload, packing.unpack(payload, self.read))
        known, objects = len(reader.missing), reader.objects
        before = reader.read(code, payload)
        if lacking := reader.missing[known:]:
            # LangGraph's form may do without it. LangGraph never finds a class inside a function.
            reader.missing[known:] = [
                each for each in lacking if each.class_is_gone and "<locals>" not in each.type
            ]
            reader.changed += 1
            record = ormsgpack.packb(ormsgpack.Ext(code, payload))
            return self._load(packing.as_stock(record, bytes))
        kind: type = type(before)
        if reader.objects == objects + 1 and (layout := layout_of(kind)) and layout.is_langchains:
            return self._message(before)
        try:
            after = self._load(encoding.stock_bytes(before, hold))
        except TypeError:  # LangGraph could not have stored it at all.
            return before
        reader.changed += _outline(before) != _outline(after)
        return after

    def _load(self, data: bytes) -> Any:
        reader = self._reader
        refused, changed = set(reader.refused), reader.changed
        value = packing.unpack(data, reader.read)
        reader.refused, reader.changed = refused, changed  # The caller says what has changed.
        return value

    def _message(self, before: Any) -> Any:
        """If it is equal, the old one stays: a chat would otherwise be stored a second time."""
        with contextlib.suppress(Exception):
            after = type(before)(**vars(before), **before.model_extra or {})
            if vars(after) != vars(before):
                self._reader.changed += 1
                return after
        return before


def _outline(value: Any) -> bytes:
    return Encoder(comparing=True).dump(value)
