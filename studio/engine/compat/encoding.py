"""LangGraph's serializer, opened up so that objects can be converted at any depth."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any

import ormsgpack
from langgraph.checkpoint.serde import jsonplus
from langgraph.checkpoint.serde.jsonplus import _msgpack_default, _option

from .patches import Patches

PACK_OPTIONS: int = _option
_CHANNEL_VALUES: dict[int, Callable[[Any], Any]] = {
    7: lambda value: vars(jsonplus)["_DeltaSnapshot"](value),
    8: lambda parts: vars(jsonplus)["_TranscriptRef"](*parts),
}
"""By extension code, the private classes in which channels of 1.2 and later keep their values."""


class _Packing(threading.local):
    convert: Callable[[Any], Any] | None = None


_packing = _Packing()
stock_object = _msgpack_default


def _default(value: Any) -> Any:
    return (_packing.convert or _msgpack_default)(value)


installed = Patches(lambda patches: patches.replace(jsonplus, "_msgpack_default", _default))


@contextlib.contextmanager
def converting(convert: Callable[[Any], Any]) -> Iterator[Callable[[Any], bytes]]:
    """LangGraph's serializer, with `convert` called for objects at every depth."""
    _packing.convert = convert
    try:
        options = PACK_OPTIONS | ormsgpack.OPT_PASSTHROUGH_TUPLE
        options |= ormsgpack.OPT_PASSTHROUGH_SUBCLASS | ormsgpack.OPT_PASSTHROUGH_BIG_INT
        with installed:
            yield functools.partial(ormsgpack.packb, default=convert, option=options)
    finally:
        _packing.convert = None


def channel_value(code: int, parts: Any) -> Any:
    """Raises `KeyError` if this release of LangGraph has no such value."""
    return _CHANNEL_VALUES[code](parts)
