"""Takes keys out of the values and addresses that a trace or a recording keeps."""

from __future__ import annotations

import copy
import dataclasses
import operator
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import ormsgpack

from ...core.errors import ErrorCode, StudioError
from ...core.secret_rules import names_secret
from ...core.secrets import map_text, places_in
from ...protocol.requests import Start
from ..secrets import known
from ..storage.chunks import Remembered, by_items

_VAULT = re.compile(r"[/.](secrets?|vault)[/.]|/secrets$")


def masked(value: Any) -> Any:
    """What holds no key stays as it is, so that it is stored once with the state's copy."""
    return by_items(value, _masked, _masked_items)


def _masked_items(items: list[Any]) -> list[Any]:
    if all(clean := _are_clean(items)):
        return items
    return [
        item if is_clean else _masked(item) for item, is_clean in zip(items, clean, strict=True)
    ]


@Remembered
def _are_clean(items: list[Any]) -> list[bool]:
    return list(map(operator.is_, _masked(items), items))


def _masked(value: Any) -> Any:
    try:
        flat = ormsgpack.packb(value, default=_fields, option=ormsgpack.OPT_NON_STR_KEYS)
    except TypeError:
        return _changed(value, known.hide)
    return _changed(value, known.hide) if known.may_be_in(flat) else value


def restored(value: Any) -> Any:
    """A recorded value with the keys of this process in the places that were kept for them."""
    return _changed(value, lambda text, field: known.restore(text))


def restore_given(start: Start) -> None:
    """A case or a recording gives keys by name, in its options, input, answers and edits."""
    options = start.options
    for values in (options.context, options.config):
        known.learn(values)
    options.context, options.config = restored((options.context, options.config))
    start.input, start.answers = restored((start.input, start.answers))
    if start.fork:
        start.fork.edits = restored(start.fork.edits)
    given = options.context, options.config, start.input, start.answers
    if not start.replay and (lacking := places_in(repr(given))):
        raise StudioError(
            ErrorCode.CASE,
            "A live run needs the real value of {names}. Set it as a variable, or give it in "
            "the context or config.",
            names=", ".join(lacking),
        )


def public_url(url: str) -> str:
    """An address without its password, and with the keys in it hidden."""
    if not url:
        return url
    known.learn_address(url)
    parts = urlsplit(url)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    if any(names_secret(name) for name, _ in pairs):
        hidden = [(name, known.hide_parameter(name, value)) for name, value in pairs]
        parts = parts._replace(query=urlencode(hidden, safe="[]"))
    return known.hide(parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl())


def note_body(body: Any) -> None:
    is_form = isinstance(body, str) and re.fullmatch(r"\w+=\S*", body)
    fields = dict(parse_qsl(body)) if is_form else body
    if isinstance(fields, dict | list):
        known.learn_fields(fields)


def note_reply(body: Any, url: str) -> None:
    """All that a store of secrets says counts as one, since any field may hold the key."""
    note_body(body)
    if isinstance(body, dict | list) and _VAULT.search(url):
        known.learn({"vault": body}, declared=True)


def _fields(value: Any) -> Any:
    return vars(value) if _is_record(value) else None


def _is_record(value: Any) -> bool:
    has_fields = dataclasses.is_dataclass(value) or hasattr(type(value), "__pydantic_fields__")
    return has_fields and hasattr(value, "__dict__") and not isinstance(value, type)


def _changed(value: Any, change: Callable[[str, str], str], field: str = "", depth: int = 0) -> Any:
    """What holds nothing to change stays the same object, and the rest is copied."""
    if isinstance(value, str | bytes):
        new = map_text(value, lambda text: change(text, field))
        return value if new == value else new
    if depth > 50 or not (isinstance(value, dict | list | tuple | set) or _is_record(value)):
        return value
    if isinstance(value, list | tuple | set):
        items = [_changed(item, change, "", depth + 1) for item in value]
        if all(map(operator.is_, items, value)):
            return value
        return type(value)(items) if type(value) in (tuple, set) else items
    old = value if isinstance(value, dict) else vars(value)
    fields = {
        _changed(key, change, "", depth + 1): _changed(item, change, str(key), depth + 1)
        for key, item in old.items()
    }
    if fields.keys() == old.keys() and all(map(operator.is_, fields.values(), old.values())):
        return value
    if isinstance(value, dict):
        return fields
    value = copy.copy(value)
    vars(value).update(fields)
    return value
