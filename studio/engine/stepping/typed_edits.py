"""An edit is typed as JSON, which shows a `Decimal` as text and a number key as a text key."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import decimal
import enum
import pathlib
import uuid
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ...core.errors import StudioError
from .. import key_types

_SHOWN_AS_TEXT = (decimal.Decimal, datetime.date, datetime.time, uuid.UUID, pathlib.PurePath)


def with_types_of(old: Any, new: Any) -> Any:
    """`new`, with each part given the type of the part of `old` that it stands for."""
    if isinstance(old, dict) and type(new) is dict:
        keys = {str(key): key for key in old if not isinstance(key, str)}
        renamed = ((key if key in old else keys.get(key, key), part) for key, part in new.items())
        return {key: with_types_of(old.get(key), part) for key, part in renamed}
    if type(old) in (list, tuple) and type(new) is list:
        return type(old)(map(with_types_of, _counterparts(old, new), new))
    if not (isinstance(old, (*_SHOWN_AS_TEXT, enum.Enum)) or _is_object(old)):
        return new
    shown = _shown(old)
    if type(shown) is not type(new):
        return new
    if shown == new:
        return old
    if not isinstance(new, dict) or new.keys() == shown.keys():
        with contextlib.suppress(StudioError):  # What does not fit the old type is meant as typed.
            return key_types.as_type("", type(old), new)
    return new


def _counterparts(old: list[Any] | tuple[Any, ...], new: list[Any]) -> list[Any]:
    """Positions tell nothing once an item is added or removed, so the first stands for all."""
    if len(old) == len(new):
        return list(old)
    unchanged = {repr(_shown(item)): item for item in old}
    usual = old[0] if len({type(item) for item in old}) == 1 else None
    return [unchanged.get(repr(item), usual) for item in new]


def _is_object(value: Any) -> bool:
    return isinstance(value, BaseModel) or dataclasses.is_dataclass(type(value))


def _shown(value: Any) -> Any:
    """Only known types are converted, since converting an iterator would use it up."""
    if isinstance(value, dict):
        return {str(key): _shown(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_shown, value))
    if isinstance(value, BaseModel):
        return _shown(dict(value))
    if _is_object(value):
        return {f.name: _shown(getattr(value, f.name, None)) for f in dataclasses.fields(value)}
    if isinstance(value, pathlib.PurePath):
        return str(value)
    return to_jsonable_python(value) if isinstance(value, (*_SHOWN_AS_TEXT, enum.Enum)) else value
