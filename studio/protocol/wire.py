"""Typed messages as bytes: MessagePack, in frames that start with their length."""

from __future__ import annotations

import dataclasses
import operator
import struct
from collections.abc import Callable
from typing import Any, ClassVar, dataclass_transform

import ormsgpack

_MESSAGE, _TUPLE = 1, 2
_PACK = ormsgpack.OPT_PASSTHROUGH_DATACLASS | ormsgpack.OPT_PASSTHROUGH_TUPLE
_PACK |= ormsgpack.OPT_NON_STR_KEYS | ormsgpack.OPT_REPLACE_SURROGATES
_LENGTH = struct.Struct(">I")
MAX_FRAME = 1 << 30

_types: dict[str, Callable[..., Message]] = {}


class WireError(Exception):
    """The bytes are not a message that this release knows."""


@dataclass_transform()
class Message:
    """A subclass is a dataclass that can be sent. Fields go by position: add new ones last."""

    _parts: ClassVar[Callable[[Any], Any]]
    _wire_name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        names = [field.name for field in dataclasses.fields(dataclasses.dataclass(cls))]  # type: ignore[arg-type]
        cls._wire_name = cls.__name__
        # The name stands twice so that a message with no fields still gives a tuple.
        cls._parts = operator.attrgetter("_wire_name", "_wire_name", *names)
        _types[cls.__name__] = cls


def encode(value: object) -> bytes:
    return ormsgpack.packb(value, default=_wrap, option=_PACK)


def decode(data: bytes) -> Any:
    try:
        return _unpack(data)
    except (ValueError, TypeError) as error:
        raise WireError(str(error)) from None


def frame(data: bytes) -> bytes:
    return _LENGTH.pack(len(data)) + data


class Frames:
    """Cuts a stream of bytes into frames."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        buffer, start, frames = self._buffer, 0, []
        buffer += data
        while len(buffer) - start >= _LENGTH.size:
            (length,) = _LENGTH.unpack_from(buffer, start)
            if length > MAX_FRAME:
                raise WireError(f"a message of {length} bytes is past the limit")
            end = start + _LENGTH.size + length
            if end > len(buffer):
                break
            frames.append(bytes(buffer[start + _LENGTH.size : end]))
            start = end
        del buffer[:start]
        return frames


def _wrap(value: object) -> ormsgpack.Ext:
    if isinstance(value, Message):
        return ormsgpack.Ext(_MESSAGE, encode(list(type(value)._parts(value)[1:])))
    if isinstance(value, tuple):
        return ormsgpack.Ext(_TUPLE, encode(list(value)))
    raise TypeError(f"{type(value).__name__} cannot be sent")


def _unpack(data: bytes) -> Any:
    return ormsgpack.unpackb(data, ext_hook=_unwrap, option=ormsgpack.OPT_NON_STR_KEYS)


def _unwrap(code: int, data: bytes) -> object:
    parts = _unpack(data)
    return tuple(parts) if code == _TUPLE else _types[parts[0]](*parts[1:])
