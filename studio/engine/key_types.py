"""The types of a graph's state keys, also as JSON Schema for forms."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import re
import typing
from collections.abc import Iterable, Sequence
from types import UnionType
from typing import Annotated, Any

from langchain_core.messages import BaseMessage
from langgraph.channels import BinaryOperatorAggregate, LastValue
from pydantic import BaseModel, TypeAdapter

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
    adapter = adapter_for(annotation)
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


def adapter_for(annotation: Any) -> TypeAdapter[Any] | None:
    try:
        return None if annotation is Any else TypeAdapter(annotation)
    except Exception:  # pydantic knows nothing of this class.
        return None
