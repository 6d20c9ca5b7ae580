"""The types of a graph's state keys: as JSON Schema for forms, and as checks on typed values."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import json
import re
import typing
import uuid
from collections.abc import Iterable, Sequence
from types import UnionType
from typing import Annotated, Any

from langchain_core.messages import BaseMessage, convert_to_messages, messages_from_dict
from langgraph.channels import BinaryOperatorAggregate, LastValue
from pydantic import BaseModel, TypeAdapter, ValidationError

from ..core.errors import ErrorCode, StudioError
from ..core.hints import did_you_mean
from ..core.text import Text, sentences
from .chains.graph import chain_of
from .compat import Graph

_type_hints = functools.lru_cache(256)(typing.get_type_hints)


def hints(schema: Any) -> dict[str, Any]:
    if isinstance(schema, type) and issubclass(schema, BaseModel):
        return {name: field.annotation for name, field in schema.model_fields.items()}
    try:
        return _type_hints(schema)
    except (NameError, TypeError):
        return {}


def state_keys(graph: Graph) -> list[str]:
    keys = graph.stream_channels_asis
    return [keys] if isinstance(keys, str) else list(keys)


def key_types(graph: Graph) -> dict[str, Any]:
    builder = getattr(graph, "builder", None)
    found: dict[str, Any] = {}
    for schema in builder.schemas if builder else ():
        found = {**hints(schema), **found}
    return {key: found.get(key, Any) for key in state_keys(graph)}


def type_text(annotation: Any) -> str:
    if holds_messages(annotation):
        return "list[AnyMessage]"
    text = annotation.__name__ if type(annotation) is type else repr(annotation)
    return re.sub(
        r"<(?:class|enum) '(.*?)'>|\b(?:\w+\.)+", lambda m: (m[1] or "").split(".")[-1], text
    )


def holds_messages(annotation: Any) -> bool:
    """It is a list of messages, and no more than that."""
    if typing.get_origin(annotation) not in (list, Sequence) or not typing.get_args(annotation):
        return False
    return _is_message(typing.get_args(annotation)[0])


def _is_message(annotation: Any) -> bool:
    """Whether it is a class of message, or a union that has one, however that is annotated."""
    if typing.get_origin(annotation) in (Annotated, typing.Union, UnionType):
        return any(map(_is_message, typing.get_args(annotation)))
    return isinstance(annotation, type) and issubclass(annotation, BaseMessage)


def reducer_name(graph: Graph, key: str) -> str:
    channel = graph.channels[key]
    if isinstance(channel, LastValue):
        return ""
    reducer = channel.operator if isinstance(channel, BinaryOperatorAggregate) else type(channel)
    return str(getattr(reducer, "__name__", "custom")).lstrip("_")


def is_chat(graph: Graph, key: str, annotation: Any) -> bool:
    return holds_messages(annotation) or reducer_name(graph, key) == "add_messages"


def json_schema(annotation: Any) -> dict[str, Any]:
    """A program may build a graph for each request, so schemas are kept."""
    try:
        return copy.deepcopy(_kept_schema(annotation))
    except TypeError:  # The annotation has no hash.
        return _kept_schema.__wrapped__(annotation)


@functools.lru_cache(256)
def _kept_schema(annotation: Any) -> dict[str, Any]:
    adapter = _adapter(annotation)
    with contextlib.suppress(Exception):
        # Any class may stand in a state; the form then takes JSON.
        return adapter.json_schema() if adapter else {}
    return {}


def form_schema(schema: Any, keys: Iterable[str], chats: Iterable[str] = ()) -> dict[str, Any]:
    """One property per key. A key that pydantic cannot describe does not spoil the rest."""
    types = hints(schema)
    definitions: dict[str, Any] = {}
    properties: dict[str, dict[str, Any]] = {
        key: {"type": "array", "format": "messages"} for key in chats
    }
    for key in keys:
        if key not in properties:
            properties[key] = json_schema(types.get(key, Any))
            definitions.update(properties[key].pop("$defs", {}))
    required = []
    for key, default, description in _declared(schema):
        if key in properties:
            extra: dict[str, Any] = {"description": description} if description else {}
            if isinstance(default, str | int | float | bool):
                extra["default"] = default
            elif default is dataclasses.MISSING:
                required.append(key)
            properties[key].update(extra)
    ordered = {key: properties[key] for key in keys}
    return {"type": "object", "properties": ordered, "required": required, "$defs": definitions}


def _declared(schema: Any) -> list[tuple[str, Any, str | None]]:
    if isinstance(schema, type) and issubclass(schema, BaseModel):
        return [
            (name, dataclasses.MISSING if field.is_required() else field.default, field.description)
            for name, field in schema.model_fields.items()
        ]
    if dataclasses.is_dataclass(schema):
        return [
            (
                field.name,
                field.default if field.default_factory is dataclasses.MISSING else None,
                field.metadata.get("description"),
            )
            for field in dataclasses.fields(schema)
        ]
    return []


def input_keys(graph: Graph) -> list[str] | None:
    """`None` when the graph takes one value of any shape."""
    builder = None if chain_of(graph) else getattr(graph, "builder", None)
    keys = builder.schemas[builder.input_schema] if builder else ["__root__"]
    return None if "__root__" in keys else [key for key in keys if key in builder.channels]  # type: ignore[union-attr]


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
    types = key_types(graph)
    checked: dict[str, Any] = {}
    for key, value in (given or {}).items():
        if key not in keys:
            message = sentences(
                Text("The graph takes no input “{key}”.", key=key),
                did_you_mean(key, keys),
                Text("The input keys are: {keys}.", keys=", ".join(keys) or Text("none")),
            )
            raise StudioError(ErrorCode.REQUEST, message)
        if value is None and not reducer_name(graph, key):
            checked[key] = None  # This is the usual way to say "not yet", whatever the annotation.
        elif is_chat(graph, key, types[key]):
            checked[key] = as_messages(key, value if isinstance(value, list) else [value])
        elif reducer_name(graph, key) in ("", "add"):
            checked[key] = as_type(key, types[key], value)
        else:  # A reducer of the user's may take something other than what it holds.
            checked[key] = value
    return checked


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
    adapter = _adapter(annotation)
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
    if adapter := _adapter(annotation):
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


def _adapter(annotation: Any) -> TypeAdapter[Any] | None:
    try:
        return None if annotation is Any else TypeAdapter(annotation)
    except Exception:  # pydantic knows nothing of this class.
        return None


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
