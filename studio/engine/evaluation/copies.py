"""A step's state, as values that no run shares."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ormsgpack import Ext

from ...protocol import packing
from ..storage.held import Missing, deep_copy
from ..storage.objects import ObjectReader


class _CopyingReader(ObjectReader):
    """A value that could not be stored is the run's own object, so it is copied or left out."""

    def build(self, code: int, payload: bytes, parts: Any) -> Any:
        built = super().build(code, payload, parts)
        if code >= packing.NUMPY or tuple(parts[:2]) != packing.LOST or isinstance(built, Missing):
            return built
        try:
            return deep_copy(built)
        except Exception:
            self.missing.append(absent := Missing(type(built).__name__, Ext(code, payload)))
            return absent


def copy_of(state: Mapping[str, bytes] | bytes) -> Any:
    reader = _CopyingReader()
    if isinstance(state, bytes):
        return packing.unpack(state, reader.read)
    return {key: packing.unpack(data, reader.read) for key, data in state.items()}
