"""Keeps the values of keys and passwords out of messages, output and the run database."""

from __future__ import annotations

import re
import zlib
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, quote_plus

HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"(?i)key|token|secret|passw|credential|cookie|auth(?!or)|authoriz")
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_SHORTEST = 8
"""Shorter values, such as the dummy key of a local server, would hide ordinary words."""

STAND_IN = re.compile(rb"\*\[[0-9a-f]{4}\]\*")

_secrets: list[str] = []


def remember(values: Mapping[Any, Any] | None, secret: bool = False) -> None:
    """Note the secrets among environment variables, context or config values."""
    for name, value in (values or {}).items():
        named = secret or bool(_SECRET_NAME.search(str(name)))
        if isinstance(value, Mapping):
            remember(value, named)
        elif isinstance(value, list):
            remember(dict(enumerate(value)), named)
        elif isinstance(value, str):
            bare = value.removeprefix("Bearer ").removeprefix("Basic ")
            for found in [bare] if named else _URL_PASSWORD.findall(value):
                if len(found) >= _SHORTEST and found not in _secrets:
                    _secrets.extend({found, quote(found), quote(found, safe=""), quote_plus(found)})
    _secrets.sort(key=len, reverse=True)


def may_be_key(name: str, text: str) -> bool:
    """Whether a text is a key or holds one, to judge by its name and by the keys that are known."""
    return bool(_SECRET_NAME.search(name) or _URL_PASSWORD.search(text)) or redact(text) != text


def redact(text: str) -> str:
    for secret in _secrets:
        text = text.replace(secret, HIDDEN)
    return text


def conceal(data: bytes) -> bytes:
    """Packed data with a stand-in of the same size for each key, so that it stays readable."""
    for secret in map(_encoded, _secrets):
        if secret in data:
            data = data.replace(secret, _stand_in(secret))
    return data


def reveal(data: bytes) -> bytes:
    """Put back those keys that this runner has too."""
    for secret in map(_encoded, _secrets if STAND_IN.search(data) else ()):
        data = data.replace(_stand_in(secret), secret)
    return data


def _encoded(secret: str) -> bytes:
    return secret.encode(errors="replace")


def _stand_in(secret: bytes) -> bytes:
    return (b"[%04x]" % (zlib.crc32(secret) & 0xFFFF)).center(len(secret), b"*")
