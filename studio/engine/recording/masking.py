"""Takes keys out of the values and addresses that a trace or a recording keeps."""

from __future__ import annotations

import copy
import dataclasses
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import ormsgpack

from .. import secrets

CREDENTIAL = re.compile(
    r"auth(orization)?$|api[-_]?key|subscription-key|secret|passw|cookie|signature"
    r"|(?<!page)(?<!page_)(?<!next)(?<!next_)token$",
    re.IGNORECASE,
)
_IN_QUERY = re.compile(rf"{CREDENTIAL.pattern}|^(key|sig|appid)$", re.IGNORECASE)
_VAULT = re.compile(r"[/.](secrets?|vault)[/.]|/secrets$")
_FIELD = re.compile(r"api_?key|client_?secret|password|(access|refresh|id)_?token", re.IGNORECASE)


def masked(value: Any) -> Any:
    """The value itself if it holds no key, so that it is stored once with the state's copy."""
    try:
        flat = ormsgpack.packb(value, default=_fields, option=ormsgpack.OPT_NON_STR_KEYS)
    except TypeError:
        return _mask(value, 0)
    text = flat.decode(errors="ignore")
    return value if secrets.redact(text) == text else _mask(value, 0)


def public_url(url: str) -> str:
    """An address without its password, and with the keys in its query hidden."""
    parts = urlsplit(url)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    keys = {name: value for name, value in pairs if _IN_QUERY.search(name)}
    secrets.remember(keys, secret=True)
    hidden = [(name, secrets.HIDDEN if name in keys else value) for name, value in pairs]
    query = urlencode(hidden, safe="[]") if keys else parts.query
    public = parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query)
    return secrets.redact(public.geturl())


def note_headers(headers: Iterable[tuple[str, str]]) -> None:
    """Headers are never stored, but a server may say a key back in its reply."""
    keys = {name: value.rpartition(" ")[2] for name, value in headers if CREDENTIAL.search(name)}
    secrets.remember(keys, secret=True)


def note_body(body: Any) -> None:
    """Some services take a key as a field of the body, and a login gives one back."""
    is_form = isinstance(body, str) and re.fullmatch(r"\w+=\S*", body)
    fields = dict(parse_qsl(body)) if is_form else body
    if isinstance(fields, dict):
        keys = {name: value for name, value in fields.items() if _FIELD.fullmatch(name)}
        secrets.remember(keys, secret=True)


def note_reply(body: Any, url: str) -> None:
    """All that a store of secrets says counts as one, since any field may hold the key."""
    note_body(body)
    if isinstance(body, dict | list) and _VAULT.search(url):
        secrets.remember({"": body}, secret=True)


def _fields(value: Any) -> Any:
    return vars(value) if _is_record(value) else None


def _is_record(value: Any) -> bool:
    has_fields = dataclasses.is_dataclass(value) or hasattr(type(value), "__pydantic_fields__")
    return has_fields and hasattr(value, "__dict__") and not isinstance(value, type)


def _mask(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return secrets.redact(value)
    if isinstance(value, bytes):
        return secrets.redact(value.decode("latin-1")).encode("latin-1")
    if depth > 50:
        return value
    if isinstance(value, dict):
        return {key: _mask(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mask(item, depth + 1) for item in value]
    if _is_record(value):
        value = copy.copy(value)
        vars(value).update(_mask(vars(value), depth + 1))
    return value
