"""Turns the JSON that a user gives into values of the types that a graph declares."""

from __future__ import annotations

import dataclasses
import json
import typing
import uuid
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages, messages_from_dict
from pydantic import BaseModel, ValidationError

from ..core.errors import ErrorCode, StudioError
from ..core.hints import did_you_mean
from ..core.text import Text, sentences
from .compat import Graph
from .key_types import adapter_for, hints, input_keys, is_chat, key_types, reducer_name, type_text


def check_input(graph: Graph, given: Any) -> Any:
    """The input with each value as its declared type."""
    keys = input_keys(graph)
    if keys is None:
        return {} if given is None else given
    if not isinstance(given, dict | None):
        raise StudioError(
            ErrorCode.REQUEST,
            "The input must be a JSON object with keys among: {keys}.",
            keys=", ".join(keys),
        )
    checked: dict[str, Any] = {}
    for key, value in (given or {}).items():
        if key not in keys:
            message = sentences(
                Text("The graph takes no input “{key}”.", key=key),
                did_you_mean(key, keys),
                Text("The input keys are: {keys}.", keys=", ".join(keys) or Text("none")),
            )
            raise StudioError(ErrorCode.REQUEST, message)
        checked[key] = as_write(graph, key, value)
    return checked


def as_write(graph: Graph, key: str, value: Any) -> Any:
    """What an input or a node gives a key of the state."""
    annotation, reducer = key_types(graph)[key], reducer_name(graph, key)
    if value is None and not reducer:
        return None  # This is the usual way to say "not yet", whatever the annotation.
    if is_chat(graph, key, annotation):
        return as_messages(key, value if isinstance(value, list) else [value])
    # A reducer of the user's may take something other than what it holds.
    return as_type(key, annotation, value) if reducer in ("", "add") else value


def record_fields(value: Any) -> dict[str, Any] | None:
    """The fields of a model or a dataclass, in a dict of their own."""
    if isinstance(value, BaseModel):
        return {**vars(value), **(value.model_extra or {})}
    if dataclasses.is_dataclass(type(value)):
        names = (field.name for field in dataclasses.fields(value))
        return {name: getattr(value, name) for name in names if hasattr(value, name)}
    return None


def as_messages(key: str, items: Any) -> list[BaseMessage]:
    if not isinstance(items, list):
        raise StudioError(ErrorCode.REQUEST, "“{key}” takes a list of messages.", key=key)
    try:
        messages = [_as_message(item) for item in items]
    except (ValueError, KeyError, TypeError, NotImplementedError) as error:
        cause = str(error).partition("\nFor troubleshooting")[0]
        example = '{"role": "user", "content": "…"}'
        raise StudioError(
            ErrorCode.REQUEST,
            "“{key}” takes messages such as {example}: {cause}",
            key=key,
            example=example,
            cause=cause,
        ) from None
    for message in messages:
        message.id = message.id or str(uuid.uuid4())
    return messages


def _as_message(item: Any) -> BaseMessage:
    if isinstance(item, dict) and item.get("type") in ("human", "ai", "system", "tool"):
        return messages_from_dict([{"type": item["type"], "data": item}])[0]
    return convert_to_messages([item])[0]


def as_type(name: str, annotation: Any, value: Any) -> Any:
    """JSON data as the annotated type. Nothing is converted loosely: "5" is not a number."""
    adapter = adapter_for(annotation)
    if adapter is None:
        return value
    try:
        typed = adapter.validate_json(json.dumps(value), strict=True)
    except ValidationError as error:
        # Nothing enforces a TypedDict's fields at run time, and programs rely on that.
        if all(item["type"] == "missing" for item in error.errors()) and _is_data(annotation):
            return value
        raise type_error(name, annotation, error) from None
    # Validation drops the keys that a TypedDict does not declare.
    return value if _is_plain(typed) else typed


def check_change(name: str, annotation: Any, old: Any, new: Any) -> None:
    """Refuse a change inside a value that breaks a type which the value had met."""
    if adapter := adapter_for(annotation):
        try:
            adapter.validate_python(old, strict=True)
        except ValidationError:
            return
        try:
            adapter.validate_python(new, strict=True)
        except ValidationError as error:
            raise type_error(name, annotation, error) from None


def type_error(name: str, annotation: Any, error: ValidationError) -> StudioError:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    wanted: str = type_text(annotation)
    if place:
        wanted = Text("{type} at {place}", type=wanted, place=place)
    return StudioError(
        ErrorCode.REQUEST,
        "“{name}” must be {type}: {cause}.",
        name=name,
        type=wanted,
        cause=first["msg"],
    )


def _is_data(annotation: Any, depth: int = 0) -> bool:
    """Its values need no class to be built."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return False
    is_typed_dict = hasattr(annotation, "__required_keys__")
    parts = hints(annotation).values() if is_typed_dict else typing.get_args(annotation)
    inner = (_is_data(part, depth + 1) for part in parts if depth < 8)
    return not dataclasses.is_dataclass(annotation) and all(inner)


def _is_plain(value: Any) -> bool:
    if type(value) is dict:
        return all(type(key) is str and _is_plain(item) for key, item in value.items())
    if type(value) is list:
        return all(map(_is_plain, value))
    return value is None or type(value) in (str, int, float, bool)
