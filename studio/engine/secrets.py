"""The secrets that this process has met, which stay out of messages, output and recordings."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import zlib
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

from ..core.env_files import settings_in
from ..core.secret_rules import has_login, is_secret_field, names_secret
from ..core.secrets import Secrets

STAND_IN = re.compile(rb"\*\[[0-9a-f]{4}\]\*")
_INHERITED = frozenset(os.environ)
"""The variables of the user's shell, as against those that the project sets later."""

known = Secrets()
redact = known.hide


def remember(values: Mapping[Any, Any] | None, secret: bool = False) -> None:
    """Note the secrets among environment variables, context or config values."""
    known.learn(values, declared=secret)


def remember_env_files(place: Path) -> set[str]:
    """A program may read the `.env` files at or above a place, and export nothing from them."""
    found = Secrets()
    for folder in (place, *place.parents):
        with contextlib.suppress(OSError):
            for file in sorted(folder.glob(".env*")):
                for name, value, written in settings_in(_text_of(file)):
                    found.learn({name: value})
                    found.learn({name: None if written.startswith("${") else written})
    for secret, name in found.names.items():
        known.recall(name, secret)  # It may not be the one in use, so it is never put back.
    return set(found.names)


def _text_of(file: Path) -> str:
    with contextlib.suppress(OSError):
        return file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    return ""


def redact_arriving(text: str) -> tuple[str, str]:
    """The editor has the inherited variables too, so a streamed reply does not wait for them."""
    return known.hide_arriving(text, _INHERITED)


def may_be_key(name: str, text: str) -> bool:
    """Whether a text is a key or holds one, to judge by its name and by the keys that are known."""
    return names_secret(name) or has_login(text) or redact(text) != text


def key_variables() -> list[str]:
    """The variables that a replay needs stand-ins for. An address is given as `NAME=address`."""
    # A server asks at each run, and the search takes longer than to save a step.
    return list(_key_variables(tuple(os.environ.items()), tuple(known.names.items())))


@functools.lru_cache(maxsize=1)
def _key_variables(*depends_on: Hashable) -> list[str]:
    found = []
    for name, value in sorted(os.environ.items()):
        hidden = redact(value)
        is_projects = name not in _INHERITED and hidden != value
        if "://" in value:
            found += [f"{name}={hidden}"] if is_projects else []
            continue
        is_named = name.endswith("_KEY") or is_secret_field(name, value)
        if is_projects or is_named or (names_secret(name) and hidden != value):
            found.append(name)
    return found


def conceal(data: bytes) -> bytes:
    """Packed data with a stand-in of the same size for each key, so that it stays readable."""
    for secret in _forms():
        if secret in data:
            data = data.replace(secret, _stand_in(secret))
    return data


def reveal(data: bytes) -> bytes:
    """Put back those keys that this runner has too."""
    for secret in _forms() if STAND_IN.search(data) else ():
        data = data.replace(_stand_in(secret), secret)
    return data


def _forms() -> list[bytes]:
    return [form.encode(errors="replace") for form, _ in known.forms()]


def _stand_in(secret: bytes) -> bytes:
    return (b"[%04x]" % (zlib.crc32(secret) & 0xFFFF)).center(len(secret), b"*")
