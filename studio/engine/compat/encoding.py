"""LangGraph's serializer, opened up so that objects can be converted at any depth."""

from __future__ import annotations

import contextlib
import datetime
import threading
from collections.abc import Callable, Iterator
from typing import Any

import ormsgpack
import pydantic_core
from langgraph._internal._typing import MISSING
from langgraph.channels import UntrackedValue
from langgraph.checkpoint.serde import jsonplus
from langgraph.checkpoint.serde.jsonplus import _msgpack_default, _option

from .patches import Patches

PARSED_ZONE = pydantic_core.TzInfo
"""The time zone that pydantic gives to a time that it has parsed."""
_CHANNEL_VALUES: dict[int, Callable[[Any], Any]] = {
    7: lambda value: vars(jsonplus)["_DeltaSnapshot"](value),
    8: lambda parts: vars(jsonplus)["_TranscriptRef"](*parts),
}
"""By extension code, the private classes in which channels of 1.2 and later keep their values."""


class _Packing(threading.local):
    convert: Callable[[Any], Any] | None = None


_packing = _Packing()


def _default(value: Any) -> Any:
    return (_packing.convert or _msgpack_default)(value)


def _install(patches: Patches) -> None:
    restore = UntrackedValue.from_checkpoint

    def from_checkpoint(channel: Any, value: Any) -> Any:
        """Only our own saver has a value for it, after a pause that the program never asked for."""
        restored = restore(channel, value)
        if value is not MISSING:
            restored.update([value])
        return restored

    patches.replace(jsonplus, "_msgpack_default", _default)
    patches.replace(UntrackedValue, "from_checkpoint", from_checkpoint)


installed = Patches(_install)


@contextlib.contextmanager
def _converting(convert: Callable[[Any], Any]) -> Iterator[None]:
    with installed:
        before, _packing.convert = _packing.convert, convert
        try:
            yield
        finally:
            _packing.convert = before


def stock_object(value: Any, convert: Callable[[Any], Any]) -> Any:
    """LangGraph's record of an object. It calls `convert` for the objects inside that one."""
    with _converting(convert):
        return _msgpack_default(value)


def stock_bytes(value: Any, hold: Callable[[Any], Any]) -> bytes:
    """What LangGraph would store, with `hold` standing in for secrets and what it cannot store."""

    def convert(part: Any) -> Any:
        with contextlib.suppress(Exception):
            if not hasattr(part, "get_secret_value"):
                return _msgpack_default(part)
        return hold(part)

    with _converting(convert):
        return ormsgpack.packb(value, default=convert, option=_option)


def parsed_zone(seconds: int) -> datetime.tzinfo | None:
    """Older releases of pydantic make one only by parsing."""
    time = datetime.datetime.fromtimestamp(0, datetime.timezone(datetime.timedelta(0, seconds)))
    parser = pydantic_core.SchemaValidator({"type": "datetime"})
    parsed: datetime.datetime = parser.validate_python(time.isoformat())
    return parsed.tzinfo


def channel_value(code: int, parts: Any) -> Any:
    """Raises `KeyError` if this release of LangGraph has no such value."""
    return _CHANNEL_VALUES[code](parts)
