"""Hides secrets in stored values and events, as they leave the data folder."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from studio.core.secrets import Secrets
from studio.protocol import packing
from studio.protocol.privacy.stream_pieces import EVENTS, with_whole_secrets

_REF = re.compile(rb"\xc7\x18%c(.{%d})" % (packing.REF, packing.HASH_SIZE), re.DOTALL)
_ENDS = (b"key", b"secret", b"passwd", b"password", b"token", b"auth", b"authorization")
_FIELDS = [re.compile(end + rb"[\xa4-\xbf\xd9\xda]") for end in _ENDS]
"""How a field that may hold a secret ends, and its text begins. One choice would be far slower."""
_STR, _BIN, _EXT = (0xD9, 0xDA, 0xDB), (0xC4, 0xC5, 0xC6), (0xC7, 0xC8, 0xC9)
"""MessagePack's codes for lengths of one, two and four bytes."""
_FIXED_EXT = range(0xD4, 0xD9)
_SKIPPED = {0xCA: 4, 0xCB: 8, 0xDC: 2, 0xDD: 4, 0xDE: 2, 0xDF: 4}
_SKIPPED |= {code: 1 << code % 4 for code in range(0xCC, 0xD4)}
"""How many bytes follow the code of a number, or of a long list or dict."""


class PackedHider:
    """Rewrites the texts in packed values and events, and leaves every other byte as it is."""

    def __init__(self, secrets: Secrets, blobs: Iterable[tuple[bytes, bytes]]) -> None:
        self._secrets, self._blobs = secrets, dict(blobs)
        self._hidden: dict[bytes, tuple[bytes, bytes]] = {}
        self.learn(self._blobs.values())

    def learn(self, packed: Iterable[bytes]) -> None:
        """Note the values of fields such as `api_key`, which no runner need have seen in use."""
        for data in packed:  # Inside `filter`, Python would let no other thread have a turn.
            if _has_field(data):
                self._secrets.learn_fields([_outline(data)])

    def blobs(self) -> dict[bytes, bytes]:
        return dict(map(self._blob, self._blobs))

    def value(self, data: bytes, is_event: bool = False) -> bytes:
        """In an event, bytes are packed values in turn."""
        held = (digest for digest in _REF.findall(data) if digest in self._blobs)
        may_hold = self._secrets.may_be_in(data) or EVENTS.search(data)
        if not may_hold and all(self._blob(d)[0] == d for d in held):
            return data
        parts, at, field = [], 0, ""
        while at < len(data):
            codes, start, end = _token(data, at)
            old = new = data[start:end]
            if codes is _STR:
                new = self._text(old, field)
            elif codes is _BIN:
                new = self.value(old) if is_event else self._text(old)
            elif codes is _EXT:
                new = self._extension(data[start - 1], old, is_event)
            field = old.decode(errors="replace") if codes is _STR and len(old) < 64 else ""
            if codes is None or new == old:
                parts.append(data[at:end])
            else:
                width = (len(new) > 0xFF) + (len(new) > 0xFFFF)
                kind = data[start - 1 : start] if codes is _EXT else b""
                parts += [bytes([codes[width]]), len(new).to_bytes(1 << width), kind, new]
            at = end
        return b"".join(parts)

    def _text(self, data: bytes, field: str = "") -> bytes:
        """A model may have streamed a secret before anything showed it to be one."""
        if EVENTS.search(data):
            data = with_whole_secrets(data, self._secrets.hide)
        hidden = self._secrets.hide(data.decode(errors="surrogateescape"), field)
        return hidden.encode(errors="surrogateescape")

    def _extension(self, code: int, payload: bytes, is_event: bool) -> bytes:
        if code == packing.REF and (old := payload[: packing.HASH_SIZE]) in self._blobs:
            digest, data = self._blob(old)
            return payload if digest == old else digest + len(data).to_bytes(8)
        return payload if code == packing.REF else self.value(payload, is_event)

    def _blob(self, digest: bytes) -> tuple[bytes, bytes]:
        """A changed blob gets a new hash, as the old one could confirm a guess at the secret."""
        if digest not in self._hidden:
            old = self._blobs[digest]
            self._hidden[digest] = digest, old  # A damaged blob may refer to itself.
            if (new := self.value(old)) != old:
                renamed = hashlib.blake2b(new, digest_size=packing.HASH_SIZE).digest()
                self._hidden[digest] = renamed, new
        return self._hidden[digest]


def _has_field(data: bytes) -> bool:
    lowered = data.lower()
    return any(field.search(lowered) for field in _FIELDS)


def _outline(data: bytes) -> Any:
    """The lists and dicts of a packed value or event, without what it only refers to."""
    try:
        parts = packing.unpack(data, lambda code, inner: code != packing.REF and _outline(inner))
    except ValueError:  # These bytes are the program's own.
        return None
    return _opened(parts)


def _opened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _opened(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_opened, value))
    return _outline(value) if isinstance(value, bytes) and _has_field(value) else value


def _token(data: bytes, at: int) -> tuple[tuple[int, int, int] | None, int, int]:
    """The kind of the item at this offset, and where its content starts and ends."""
    code = data[at]
    if 0xA0 <= code <= 0xBF:
        return _STR, at + 1, at + 1 + (code & 0x1F)
    if code in _FIXED_EXT:
        return _EXT, at + 2, at + 2 + (1 << code - _FIXED_EXT.start)
    for codes in (_STR, _BIN, _EXT):
        if code in codes:
            after = at + 1 + (1 << codes.index(code))
            start = after + (codes is _EXT)
            return codes, start, start + int.from_bytes(data[at + 1 : after])
    end = at + 1 + _SKIPPED.get(code, 0)
    return None, end, end
