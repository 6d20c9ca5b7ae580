"""Exact edits of a stored state. No reducer runs, and pending tasks stay as they are."""

from __future__ import annotations

import copy
import dataclasses
from typing import Any

from langchain_core.messages import BaseMessage
from pydantic import BaseModel, ValidationError

from ...core.errors import ErrorCode, StudioError
from ...core.hints import did_you_mean
from ...core.text import Text, sentences
from ...protocol.requests import StateEdit
from .. import key_types, typed_values
from ..compat import Graph
from .typed_edits import is_named, with_types_of

INPUT = "__start__"
GONE: Any = object()


def edited(graph: Graph | None, state: dict[str, Any], edit: StateEdit) -> Any:
    """The new value of the key that `edit` names, or `GONE`.

    `graph` is `None` for a subgraph that a node builds as it runs, whose types are unknown.
    """
    key, *inside = edit.path
    key = str(key)
    types = key_types.key_types(graph) if graph else dict.fromkeys(state, Any)
    if key not in types and not (key == INPUT and key in state):
        message = sentences(
            Text("The state has no key “{key}”.", key=key),
            did_you_mean(key, types),
            Text("The keys are: {keys}.", keys=", ".join(types)),
        )
        raise StudioError(ErrorCode.REQUEST, message)
    annotation, old = types.get(key, Any), state.get(key)
    chat = bool(graph and key in types and key_types.is_chat(graph, key, annotation))
    if inside:
        new = _replace(key, old, inside, edit)
        if not chat:
            typed_values.check_change(key, annotation, old, new)
        return new
    if edit.delete:
        return GONE
    if chat or (isinstance(old, list) and old and isinstance(old[0], BaseMessage)):
        return typed_values.as_messages(key, edit.value)
    if annotation is Any:
        return with_types_of(old, edit.value, key)
    return with_types_of(old, typed_values.as_type(key, annotation, edit.value))


def _replace(name: str, old: Any, path: list[str | int], edit: StateEdit) -> Any:
    """A copy of `old` with the part at `path` changed."""
    if not path:
        return with_types_of(old, edit.value, name)
    step, *rest = path
    is_object = isinstance(old, BaseModel) or dataclasses.is_dataclass(old)
    parts = _parts_of(old)
    try:
        if edit.delete and not rest:
            del parts[step]
        elif not rest and isinstance(old, dict) and step not in old:
            parts[step] = edit.value
        else:
            parts[step] = _replace(f"{name}[{step!r}]", parts[step], rest, edit)
        if is_object:
            return _with_field(old, parts, str(step), typed=not rest)
        if isinstance(old, tuple):
            items = map(parts.pop, _parts_of(old)) if is_named(old) else parts
            return tuple.__new__(type(old), items)
        return type(old)(parts) if isinstance(old, set | frozenset) else parts
    except ValidationError as error:
        raise typed_values.type_error(name, type(old), error) from None
    except (LookupError, TypeError):
        raise StudioError(
            ErrorCode.REQUEST,
            "{name} has no part {step} that can be changed.",
            name=name,
            step=repr(step),
        ) from None


def _parts_of(value: Any) -> Any:
    """A copy of its parts that can be changed, named or numbered as the editor shows them."""
    if (fields := typed_values.record_fields(value)) is not None:
        return fields
    if is_named(value):
        return value._asdict()
    return list(value) if isinstance(value, tuple | set | frozenset) else copy.copy(value)


def _with_field(old: Any, parts: dict[str, Any], name: str, typed: bool) -> Any:
    """Only this field changes. A new object would have its validators run on all of them."""
    value = parts.get(name, GONE)
    if value is GONE or (typed and isinstance(old, BaseModel)):
        checked = getattr(type(old)(**parts), name, GONE)
        if type(checked) is not type(value) or isinstance(value, list | dict):
            value = checked
    if isinstance(old, BaseModel):
        new = old.model_copy(update={name: value})
        if value is GONE:
            (new.model_extra or {}).pop(name, None)
        return new
    new = copy.copy(old)
    object.__setattr__(new, name, value)
    return new
