"""Typed messages as bytes: MessagePack, in frames that start with their length."""

from __future__ import annotations

import dataclasses
import operator
import re
import struct
from collections.abc import Callable
from typing import Any, ClassVar, dataclass_transform

import ormsgpack

from ..core.text import Text

_MESSAGE, _TUPLE, _TEXT = 1, 2, 3
_PACK = ormsgpack.OPT_PASSTHROUGH_DATACLASS | ormsgpack.OPT_PASSTHROUGH_TUPLE
_PACK |= ormsgpack.OPT_PASSTHROUGH_SUBCLASS | ormsgpack.OPT_NON_STR_KEYS
_SURROGATE = re.compile(r"\\ud[89a-f]")
"""How a lone surrogate is spelt in a `repr`."""
_LENGTH = struct.Struct(">I")
MAX_FRAME = 1 << 30

_types: dict[str, Callable[..., Message]] = {}


class WireError(ValueError):
    """The bytes are not a message that this release knows."""


@dataclass_transform()
class Message:
    """A subclass is a dataclass that can be sent between the editor and a runner.

    One that is also stored declares its `tag` and the order of its `fields`. These two are the
    disk format, so the class and its fields can be renamed or moved about without changing it.
    A new field goes last in `fields`, and has a default for the records that lack it.
    """

    _tag: ClassVar[str]
    _order: ClassVar[list[str]]
    _parts: ClassVar[Callable[[Any], tuple[Any, ...]]]

    def __init_subclass__(cls, tag: str = "", fields: str = "") -> None:
        super().__init_subclass__()
        # Writing `__eq__` and `__repr__` for each class would add to the start of both processes.
        cls.__doc__ = cls.__doc__ or cls.__name__  # So would a docstring made from the fields.
        made: Any = dataclasses.dataclass(cls, repr=False, eq=False)
        names = [field.name for field in dataclasses.fields(made)]
        # The dot keeps the names of messages that are only sent apart from the stored tags.
        cls._tag, cls._order = tag or f".{cls.__name__}", fields.split() if tag else names
        if sorted(cls._order) != sorted(names) or cls._tag in _types:
            raise TypeError(f"{cls.__name__} needs a tag of its own, and must list each field")
        cls._parts = operator.attrgetter("_tag", *cls._order)
        # Nearly every class declares its fields in the stored order, and is quickest built so.
        _types[cls._tag] = cls if cls._order == names else cls._from_stored

    @classmethod
    def _from_stored(cls, *fields: Any) -> Message:
        return cls(**dict(zip(cls._order[: len(fields)], fields, strict=True)))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        shown = (field.name for field in dataclasses.fields(self) if field.repr)  # type: ignore[arg-type]
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
        return f"{type(self).__name__}({values})"


def encode(value: object) -> bytes:
    try:
        return ormsgpack.packb(value, default=_wrap, option=_PACK)
    except TypeError:
        # The ormsgpack of LangGraph 1.0 has no option that replaces lone surrogates.
        if not _SURROGATE.search(repr(value)):
            raise
        return ormsgpack.packb(_without_surrogates(value), default=_wrap, option=_PACK)


def decode(data: bytes) -> Any:
    try:
        return _unpack(data)
    except (ValueError, TypeError) as error:
        raise WireError(str(error)) from None


def cut_before(message: Message, field: str) -> Any:
    """What encodes as the message did before it had this field, so that a hash stays the same."""
    parts = list(type(message)._parts(message))[: message._order.index(field) + 1]
    return ormsgpack.Ext(_MESSAGE, encode(parts))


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


def _wrap(value: Any) -> object:
    if isinstance(value, Message):
        parts = list(type(value)._parts(value)) if value._order else [value._tag]
        return ormsgpack.Ext(_MESSAGE, encode(parts))
    if isinstance(value, tuple):
        return ormsgpack.Ext(_TUPLE, encode(list(value)))
    if isinstance(value, Text):
        return ormsgpack.Ext(_TEXT, encode([value.template, value.values]))
    if isinstance(value, str):
        return "".join(value)
    for base in type(value).__mro__[1:]:
        if base in (int, list, dict):
            return base(value)
    raise TypeError(f"{type(value).__name__} cannot be sent")


def _without_surrogates(value: Any) -> Any:
    if type(value) is str:
        return value.encode(errors="replace").decode()
    if type(value) is dict:
        return dict(map(_without_surrogates, map(list, value.items())))
    return list(map(_without_surrogates, value)) if type(value) is list else value


def _unpack(data: bytes) -> Any:
    return ormsgpack.unpackb(data, ext_hook=_unwrap, option=ormsgpack.OPT_NON_STR_KEYS)


def _unwrap(code: int, data: bytes) -> object:
    parts = _unpack(data)
    if code == _TUPLE:
        return tuple(parts)
    if code == _TEXT:
        return Text(parts[0], **parts[1])
    return _types[parts[0]](*parts[1:])
