"""The saver's serializer: exact values, with each large part stored once."""

from __future__ import annotations

import contextlib
import functools
import itertools
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import ormsgpack
import xxhash
from langchain_core.messages import BaseMessage
from langgraph.checkpoint.base import Checkpoint

from ...protocol import packing
from ...protocol.attachments import respelt
from ...protocol.database import MAX_VALUE
from ...protocol.packing import CHUNK
from ..secrets import STAND_IN, conceal, reveal
from .chunks import FEW, Remembered, chunks_of
from .encoder import STRICT, Encoder, has_simple_keys
from .fingerprints import fingerprints, message_contents
from .journal import Journal
from .objects import ObjectReader
from .round_trip import RoundTrip

_INLINE = 256
"""Bytes up to which a value stays in its parent."""
_SPLIT = 8192
"""Bytes from which a list or dict inside a chunk is split in turn, and a text is kept apart."""
_HUGE, _TEXTS = 1 << 18, 4
_DEPTH = 6
_HEADER = struct.Struct(">BH")
_ARRAY, _MAP = 0xDC, 0xDE
_NONE = ormsgpack.packb(None)
_SCALARS = frozenset({type(None), bool, float})


@dataclass(frozen=True, slots=True)
class Packed:
    """A value that is packed already. In a list, all items are so or none is."""

    data: bytes


class Serde:
    def __init__(self, journal: Journal) -> None:
        self._encoder = Encoder(apart=self._apart)
        self.lacks_key = False
        """A value that was read held a key that this process does not have."""
        self._concealing = False
        self._journal = journal
        self._stored: set[bytes] = set()
        # Keyed by content, not identity, so that a change made in place is never missed.
        self._chunks: dict[tuple[bytes, bool], bytes] = {}
        self._messages: dict[bool, Remembered] = {}
        self._texts: dict[tuple[int, bool], tuple[str | bytes, bytes]] = {}

    @functools.cached_property
    def objects(self) -> ObjectReader:
        return ObjectReader()

    @property
    def left_out(self) -> str:
        """The class of an object in the value packed last that only this process can give back."""
        return self._encoder.left_out

    def forget_stored(self) -> None:
        """Hand the journal every part of the next values, although it has had some before."""
        for known in (self._stored, self._chunks, self._messages, self._texts):
            known.clear()

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return packing.TYPE, self.pack(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return self.unpack(data[1])

    def pack(self, value: Any) -> bytes:
        with self._journal.lock:
            self._encoder.left_out = ""
            return self._pack(value, 0)

    def pack_checkpoint(self, checkpoint: Checkpoint) -> bytes:
        """Only its values need our encoder, unless its versions are so many as to be shared."""
        rest: dict[str, Any] = {**checkpoint}
        values = rest.pop("channel_values")
        if len(checkpoint["channel_versions"]) > CHUNK:
            return self.pack(checkpoint)
        try:
            start = ormsgpack.packb({**rest, "channel_values": None}, option=STRICT)
        except TypeError:  # The names of nodes may be members of an enum.
            return self.pack(checkpoint)
        with self._journal.lock:
            return self._store(start.removesuffix(_NONE) + self._pack(values, 1))

    def unpack(self, data: bytes, round_trip: bool = False) -> Any:
        """The value as it was, or as it would be after a trip through LangGraph's checkpointer."""
        return self._assemble(data, (RoundTrip(self.objects) if round_trip else self.objects).read)

    def unbuilt(self, data: bytes) -> Any:
        """Its lists and dicts, with the objects in them still packed."""
        return self._assemble(data, ormsgpack.Ext)

    def outline(self, data: bytes) -> Any:
        """Plain data, which is the same for a value before and after most round trips."""
        return self._assemble(data, packing.plain_object)

    def _assemble(self, data: bytes, read: packing.ExtHook) -> Any:
        with self._journal.lock:
            if not self._concealing:
                return packing.assemble(data, self._journal.fetch, read)
            return packing.assemble(
                self._revealed(data),
                lambda digest: self._revealed(self._journal.fetch(digest)),
                read,
            )

    def concealing(self, on: bool) -> contextlib.AbstractContextManager[object]:
        """Keys are left out of what is packed, and put back into what is unpacked."""
        return self._switched(on) if on or self._concealing else self._journal.lock

    @contextlib.contextmanager
    def _switched(self, on: bool) -> Iterator[None]:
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
        if kind in _SCALARS or (kind is list and not value):
            return ormsgpack.packb(value)
        if depth < _DEPTH and kind is list:
            return self._chunked(packing.LIST, len(value), chunks_of(value), depth)
        if depth < _DEPTH and kind is dict and value and has_simple_keys(value):
            if len(value) > CHUNK and Packed not in map(type, value.values()):
                own = value.copy()  # Another thread may be adding to it.
                return self._chunked(packing.DICT, len(own), _chunks_of_pairs(own), depth)
            parts = [self._leaf(key) + self._pack(item, depth + 1) for key, item in value.items()]
            return self._store(_HEADER.pack(_MAP, len(parts)) + b"".join(parts))
        if kind in (str, bytes) and len(value) > _SPLIT:
            return self._huge(value) if len(value) > _HUGE else self._text(value)
        data = self._leaf(value)
        if kind in (list, dict) and len(data) > _SPLIT:
            data = self._leaf(self._apart(value))
        return self._store(data)

    def _apart(self, value: Any, depth: int = 0) -> Any:
        """The same lists and dicts, with references in place of long texts such as attachments."""
        kind = type(value)
        if kind is str and _SPLIT < len(value) < MAX_VALUE // 4:
            return packing.unpack(self._pack(value, 0), ormsgpack.Ext)
        if kind is list and depth < _DEPTH:
            return [self._apart(item, depth + 1) for item in value]
        if kind is dict and depth < _DEPTH:
            return {key: self._apart(item, depth + 1) for key, item in value.items()}
        return value

    def _text(self, value: str | bytes) -> bytes:
        """A file is stored once, however a model's client spells it in a request."""
        if isinstance(value, bytes) or (found := respelt(value)) is None:
            return self._store(self._leaf(value))
        prefix, text, is_url_safe = found
        stored = self._store(self._leaf(text))
        parts = b"\x93" + self._leaf(prefix) + stored + ormsgpack.packb(is_url_safe)
        return ormsgpack.packb(ormsgpack.Ext(packing.TEXT, parts))

    def _huge(self, value: str | bytes) -> bytes:
        """These cannot change in place, so the latest few are recognised without being read."""
        key = id(value), self._concealing
        known = self._texts.pop(key, None) or (value, self._text(value))
        self._texts[key] = known
        if len(self._texts) > _TEXTS:
            del self._texts[next(iter(self._texts))]
        return known[1]

    def _chunked(self, code: int, length: int, parts: Iterator[list[Any]], depth: int) -> bytes:
        chunks = [self._chunk(part, depth) for part in parts]
        if len(chunks) == 1:
            return chunks[0]
        header = b"\x92" + ormsgpack.packb(length) + struct.pack(">BI", 0xDD, len(chunks))
        return self._store(ormsgpack.packb(ormsgpack.Ext(code, header + b"".join(chunks))))

    def _chunk(self, items: list[Any], depth: int) -> bytes:
        # A full chunk would be written again with every item that its list gains.
        inline = _INLINE if len(items) < CHUNK else 0
        if type(items[0]) is Packed:
            return self._array([item.data for item in items], inline)
        if len(items) <= FEW and isinstance(items[0], BaseMessage):
            return self._split(items, depth)
        if not (content := self._fingerprints(items)):
            try:
                contents = message_contents(items)
                whole = self._dump(contents or items, exact=contents is None)
            except TypeError:
                return self._split(items, depth)
            if len(whole) <= inline and not isinstance(items[0], BaseMessage):
                return whole
            content = xxhash.xxh3_128_digest(whole)
        if (data := self._chunks.get(key := (content, self._concealing))) is None:
            data = self._chunks[key] = self._split(items, depth, inline)
        return data

    def _fingerprints(self, items: list[Any]) -> bytes:
        """Only plain messages have them, unless keys are concealed: more may be known by now."""
        try:
            is_chat = BaseMessage in type(items[0]).__mro__ and not self._concealing
            return fingerprints(items) if is_chat else b""
        except TypeError:
            return b""

    def _split(self, items: list[Any], depth: int, inline: int = _INLINE) -> bytes:
        if len(items) > FEW and isinstance(items[0], BaseMessage):
            if self._concealing not in self._messages:
                self._messages[self._concealing] = Remembered(self._items)
            return self._array(self._messages[self._concealing](items), inline)
        return self._array(self._items(items, depth), inline)

    def _array(self, parts: list[bytes], inline: int) -> bytes:
        return self._store(_HEADER.pack(_ARRAY, len(parts)) + b"".join(parts), inline)

    def _items(self, items: list[Any], depth: int = _DEPTH) -> list[bytes]:
        parts = []
        for item in items:
            data = self._leaf(item)
            large = len(data) > _SPLIT and type(item) in (list, dict)
            parts.append(self._pack(item, depth + 1) if large else self._store(data))
        return parts

    def _leaf(self, value: Any) -> bytes:
        try:
            if type(value) is str and value.isascii() and not self._concealing:
                return ormsgpack.packb(value)
            return self._dump(value)
        except TypeError:
            return self._dump(self._encoder.hold(value))

    def _dump(self, value: Any, exact: bool = True) -> bytes:
        data = self._encoder.dump(value, exact)
        return conceal(data) if self._concealing else data

    def _store(self, data: bytes, inline: int = _INLINE) -> bytes:
        if len(data) <= inline:
            return data
        digest = xxhash.xxh3_128_digest(data)
        if digest not in self._stored:
            self._stored.add(digest)
            self._journal.keep(digest, data)
        return ormsgpack.packb(ormsgpack.Ext(packing.REF, digest + len(data).to_bytes(8)))


def _chunks_of_pairs(value: dict[Any, Any]) -> Iterator[list[Any]]:
    """Each is let go before the next is made, or the pairs would keep the collector busy."""
    pairs = map(list, value.items())
    while chunk := list(itertools.islice(pairs, CHUNK)):
        yield chunk
