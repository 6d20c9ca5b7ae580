"""An edit is typed as JSON, which shows a `Decimal` as text and a number key as a text key."""

from __future__ import annotations

import dataclasses
import datetime
import decimal
import enum
import pathlib
import uuid
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection
from typing import Any

from langchain_core.messages import BaseMessage
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ...core.errors import StudioError
from .. import typed_values

_SHOWN_AS_TEXT = (decimal.Decimal, datetime.date, datetime.time, uuid.UUID, pathlib.PurePath)
_SHOWN_AS_LIST = (list, tuple, set, frozenset, deque)


def with_types_of(old: Any, new: Any, name: str = "") -> Any:
    """`new`, with each part given the type of the part of `old` that it stands for.

    What does not fit is meant as typed. Only an object that the edit picks by `name` must fit.
    """
    is_object = _is_object(old) or is_named(old) or isinstance(old, enum.Enum)
    if name and is_object:
        return _as_class_of(old, new, name)
    if isinstance(old, dict) and type(new) is dict:
        keys = {str(key): key for key in old if not isinstance(key, str)}
        renamed = ((key if key in old else keys.get(key, key), part) for key, part in new.items())
        return _refilled(old, {key: with_types_of(old.get(key), part) for key, part in renamed})
    if type(old) in _SHOWN_AS_LIST and type(new) is list:
        items = list(map(with_types_of, _counterparts(old, new), new))
        try:
            return deque(items, old.maxlen) if type(old) is deque else type(old)(items)
        except TypeError:  # A set cannot hold these items.
            return items
    if not (is_object or isinstance(old, _SHOWN_AS_TEXT)):
        return new
    shown = _shown(old)
    if is_named(old) and isinstance(new, dict):
        shown = _shown(old._asdict())
    if type(shown) is not type(new) or (isinstance(new, dict) and new.keys() != shown.keys()):
        return new
    try:
        return old if shown == new else _as_class_of(old, new, "")
    except StudioError:
        return new


def is_named(value: Any) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields")


def _as_class_of(old: Any, new: Any, name: str) -> Any:
    if not isinstance(old, BaseMessage):
        return typed_values.as_type(name, type(old), new)
    if isinstance(new, str):
        return old.model_copy(update={"content": new})
    item = {"type": old.type, **new} if isinstance(new, dict) and "role" not in new else new
    message = typed_values.as_messages(name, [item])[0]
    return message.model_copy(update={"id": old.id or message.id})


def _refilled(old: dict[Any, Any], parts: dict[Any, Any]) -> dict[Any, Any]:
    if type(old) is defaultdict:
        return defaultdict(old.default_factory, parts)
    return type(old)(parts) if type(old) in (Counter, OrderedDict) else parts


def _counterparts(old: Collection[Any], new: list[Any]) -> list[Any]:
    """Positions tell nothing in a set, or once an item is added or removed."""
    if len(old) == len(new) and not isinstance(old, set | frozenset):
        return list(old)
    unchanged = {repr(_shown(item)): item for item in old}
    usual = next(iter(old)) if len({type(item) for item in old}) == 1 else None
    return [unchanged.get(repr(item), usual) for item in new]


def _is_object(value: Any) -> bool:
    return isinstance(value, BaseModel) or dataclasses.is_dataclass(type(value))


def _shown(value: Any) -> Any:
    """Only known types are converted, since converting an iterator would use it up."""
    if isinstance(value, dict):
        return {str(key): _shown(part) for key, part in value.items()}
    if isinstance(value, _SHOWN_AS_LIST):
        return list(map(_shown, value))
    if (fields := typed_values.record_fields(value)) is not None:
        return _shown(fields)
    if isinstance(value, pathlib.PurePath):
        return str(value)
    return to_jsonable_python(value) if isinstance(value, (*_SHOWN_AS_TEXT, enum.Enum)) else value
