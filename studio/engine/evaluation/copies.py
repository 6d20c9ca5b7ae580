"""A step's state, as values that no run shares."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

from ormsgpack import Ext

from ...protocol import packing
from ..storage.held import Missing
from ..storage.objects import ObjectReader

_never_freed: list[Any] = []
"""Copies with a `__del__`, which would close or delete what the run's own object still uses."""


class _CopyingReader(ObjectReader):
    """A value that could not be stored is the run's own object, so it is copied or left out."""

    def build(self, code: int, payload: bytes, parts: Any) -> Any:
        built = super().build(code, payload, parts)
        if code >= packing.NUMPY or tuple(parts[:2]) != packing.LOST or isinstance(built, Missing):
            return built
        made: dict[int, Any] = {}
        try:
            return copy.deepcopy(built, made)
        except Exception:
            self.missing.append(absent := Missing(type(built).__name__, Ext(code, payload)))
            return absent
        finally:
            _never_freed.extend(each for each in made.values() if hasattr(type(each), "__del__"))


def copy_of(state: Mapping[str, bytes] | bytes) -> Any:
    reader = _CopyingReader()
    if isinstance(state, bytes):
        return packing.unpack(state, reader.read)
    return {key: packing.unpack(data, reader.read) for key, data in state.items()}
