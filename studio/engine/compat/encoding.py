"""LangGraph's serializer, opened up so that objects can be converted at any depth."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Container, Iterator
from typing import Any

import ormsgpack
from langgraph.checkpoint.serde import jsonplus
from langgraph.checkpoint.serde.jsonplus import _create_msgpack_ext_hook, _msgpack_default, _option

PACK_OPTIONS: int = _option


class _Packing(threading.local):
    convert: Callable[[Any], Any] | None = None


_packing = _Packing()
stock_object = _msgpack_default


def _default(value: Any) -> Any:
    return (_packing.convert or _msgpack_default)(value)


jsonplus._msgpack_default = _default  # type: ignore[assignment]


@contextlib.contextmanager
def converting(convert: Callable[[Any], Any]) -> Iterator[Callable[[Any], bytes]]:
    """LangGraph's serializer, with `convert` called for objects at every depth."""
    _packing.convert = convert
    try:
        options = PACK_OPTIONS | ormsgpack.OPT_PASSTHROUGH_TUPLE
        options |= ormsgpack.OPT_PASSTHROUGH_SUBCLASS | ormsgpack.OPT_PASSTHROUGH_BIG_INT
        yield functools.partial(ormsgpack.packb, default=convert, option=options)
    finally:
        _packing.convert = None


def object_reader(allowed: Container[tuple[str, ...]]) -> Callable[[int, bytes], Any]:
    """LangGraph's reader of objects, which builds only its safe types and the `allowed` ones."""
    return _create_msgpack_ext_hook(allowed)  # type: ignore[arg-type]
