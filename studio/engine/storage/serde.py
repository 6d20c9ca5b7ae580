"""The saver's serializer: LangGraph's encoding, with each large part stored once."""

from __future__ import annotations

import contextlib
import enum
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import ormsgpack
import xxhash
from langchain_core.messages import BaseMessage
from pydantic import BaseModel

from ...core.text import Text
from ...protocol import packing
from ...protocol.packing import CHUNK
from ..compat import encoding
from ..secrets import STAND_IN, conceal, redact, reveal
from .journal import Journal
from .objects import ObjectReader, big_integer, lose

_INLINE = 256
"""Bytes up to which a value stays in its parent."""
_SPLIT = 8192
"""Bytes from which a list or dict inside a chunk is split in turn."""
_HUGE, _TEXTS = 1 << 18, 4
_DEPTH = 6
_HEADER = struct.Struct(">BH")
_ARRAY, _MAP = 0xDC, 0xDE
# The slots themselves: pydantic's attribute lookup would be most of a long chat's cost.
_FIELDS, _EXTRA_FIELDS = (vars(BaseModel)[s].__get__ for s in ("__dict__", "__pydantic_extra__"))


@dataclass(frozen=True, slots=True)
class Packed:
    """A value that is packed already."""

    data: bytes


class Serde:
    def __init__(self, journal: Journal) -> None:
        self.objects = ObjectReader()
        self.loss = ""
        """Why the value packed last will not come back as it is, if so."""
        self.left_out = ""
        """The name of a class in the value packed last that will not come back, if any."""
        self.lacks_key = False
        """A value that was read held a key that this process does not have."""
        self._concealing = False
        self._journal = journal

        self._dump: Callable[[Any], bytes]
        self._stored: set[bytes] = set()
        # Keyed by content, not identity, so that a change made in place is never missed.
        self._chunks: dict[tuple[bytes, bool], bytes] = {}
        self._texts: dict[tuple[int, bool], tuple[str | bytes, bytes]] = {}

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return packing.TYPE, self.pack(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return self.unpack(data[1])

    def pack(self, value: Any) -> bytes:
        with self._journal.lock, encoding.converting(self._convert) as dump:
            self._dump = (lambda part: conceal(dump(part))) if self._concealing else dump
            self.loss = self.left_out = ""
            return self._pack(value, 0)

    def unpack(self, data: bytes) -> Any:
        with self._journal.lock:
            if not self._concealing:
                return packing.assemble(data, self._journal.fetch, self.objects.read)
            return packing.assemble(
                self._revealed(data),
                lambda digest: self._revealed(self._journal.fetch(digest)),
                self.objects.read,
            )

    @contextlib.contextmanager
    def concealing(self, on: bool) -> Iterator[None]:
        """Keys are left out of what is packed, and put back into what is unpacked."""
        with self._journal.lock:
            before, self._concealing = self._concealing, on
            try:
                yield
            finally:
                self._concealing = before

    def _revealed(self, data: bytes) -> bytes:
        data = reveal(data)
        self.lacks_key |= bool(STAND_IN.search(data))
        return data

    def _pack(self, value: Any, depth: int) -> bytes:
        kind = type(value)
        if kind is Packed:
            data: bytes = value.data
            return data
        if depth < _DEPTH and kind is list and value:
            return self._chunked(packing.LIST, value, depth)
        if depth < _DEPTH and kind is dict and value:
            if len(value) > CHUNK and not any(type(item) is Packed for item in value.values()):
                return self._chunked(packing.DICT, list(map(list, value.items())), depth)
            parts = [self._leaf(key) + self._pack(item, depth + 1) for key, item in value.items()]
            return self._store(_HEADER.pack(_MAP, len(parts)) + b"".join(parts))
        if kind in (str, bytes) and len(value) > _HUGE:
            return self._huge(value)
        return self._store(self._leaf(value))

    def _huge(self, value: str | bytes) -> bytes:
        """These cannot change in place, so the latest few are recognised without being read."""
        key = id(value), self._concealing
        known = self._texts.pop(key, None) or (value, self._store(self._leaf(value)))
        self._texts[key] = known
        if len(self._texts) > _TEXTS:
            del self._texts[next(iter(self._texts))]
        return known[1]

    def _chunked(self, code: int, items: list[Any], depth: int) -> bytes:
        chunks = [self._chunk(items[at : at + CHUNK], depth) for at in range(0, len(items), CHUNK)]
        if len(chunks) == 1:
            return chunks[0]
        header = b"\x92" + ormsgpack.packb(len(items)) + struct.pack(">BI", 0xDD, len(chunks))
        return self._store(ormsgpack.packb(ormsgpack.Ext(code, header + b"".join(chunks))))

    def _chunk(self, items: list[Any], depth: int) -> bytes:
        try:
            whole = _message_contents(items) or self._dump(items)
        except TypeError:
            return self._split(items, depth)
        # A full chunk would be written again with every item that its list gains.
        inline = _INLINE if len(items) < CHUNK else 0
        if len(whole) <= inline and not isinstance(items[0], BaseMessage):
            return whole
        fingerprint = xxhash.xxh3_128_digest(whole), self._concealing
        if fingerprint not in self._chunks:
            self._chunks[fingerprint] = self._split(items, depth, inline)
        return self._chunks[fingerprint]

    def _split(self, items: list[Any], depth: int, inline: int = _INLINE) -> bytes:
        parts = []
        for item in items:
            data = self._leaf(item)
            large = len(data) > _SPLIT and type(item) in (list, dict)
            parts.append(self._pack(item, depth + 1) if large else self._store(data))
        return self._store(_HEADER.pack(_ARRAY, len(parts)) + b"".join(parts), inline)

    def _leaf(self, value: Any) -> bytes:
        try:
            return self._dump(value)
        except TypeError:
            return self._dump(self._lose(value))

    def _store(self, data: bytes, inline: int = _INLINE) -> bytes:
        if len(data) <= inline:
            return data
        digest = xxhash.xxh3_128_digest(data)
        if digest not in self._stored:
            self._stored.add(digest)
            self._journal.keep(digest, data)
        return ormsgpack.packb(ormsgpack.Ext(packing.REF, digest + len(data).to_bytes(8)))

    def _convert(self, value: Any) -> Any:
        if type(value) is tuple:
            self.loss = self.loss or Text("a tuple comes back as a list")
            return list(value)
        if type(value) is int:
            return big_integer(value)
        if (base := _builtin_base(value)) is not None:
            if base in (dict, list):
                self.left_out = type(value).__name__
                self.loss = Text(
                    "a {type} comes back as a {base}", type=self.left_out, base=base.__name__
                )
            return "".join(value) if base is str else base(value)
        if isinstance(value, BaseException):
            return redact(repr(value))
        if hasattr(value, "get_secret_value"):
            return self._lose(value)
        try:
            return encoding.stock_object(value)
        except (TypeError, ValueError, RecursionError):
            return self._lose(value)

    def _lose(self, value: Any) -> ormsgpack.Ext:
        self.left_out = type(value).__name__
        self.loss = Text("a {type} is not stored, and is None after a restart", type=self.left_out)
        return lose(value)


def _builtin_base(value: Any) -> type | None:
    """The built-in type as which LangGraph stores an instance of a subclass."""
    bases = () if isinstance(value, enum.Enum) else (dict, list, str, int)
    return next((base for base in bases if isinstance(value, base)), None)


def _message_contents(items: list[Any]) -> bytes | None:
    """Bytes that differ whenever these messages do, ten times cheaper than their real encoding."""
    if not isinstance(items[0], BaseMessage):
        return None
    try:
        contents = [list(map(read, items)) for read in (_FIELDS, _EXTRA_FIELDS)]
        contents.append(list(map(id, map(type, items))))
        return ormsgpack.packb(contents, option=encoding.PACK_OPTIONS)
    except (AttributeError, TypeError):
        return None
