"""From an example to its schema, and from a schema to an example."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.model.schemas.types import Schema, SchemaField

MOST_DEPTH = 8
MOST_FIELDS = 200
_MOST_CHARACTERS = 1_000_000
_EXAMPLES = {"int": 1, "float": 0.5, "bool": True}


def schema_of_example(text: str) -> Schema:
    if len(text) > _MOST_CHARACTERS:
        raise StudioError(ErrorCode.FORM, "The example is over 1 MB. Paste a part of it.")
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise StudioError(ErrorCode.FORM, "This is not JSON: {error}.", error=error) from None
    schema = _common([value], 0)
    if _count(schema) > MOST_FIELDS:
        raise _too_many()
    return schema


def _too_many() -> StudioError:
    return StudioError(
        ErrorCode.FORM,
        "The example has more than {most} fields. Keep those that you need.",
        most=MOST_FIELDS,
    )


def _count(schema: Schema) -> int:
    return sum(1 + _count(field.schema) for field in schema.fields)


def _common(values: Sequence[Any], depth: int) -> Schema:
    """The type that all these values have. Where they tell nothing, it is text."""
    if depth > MOST_DEPTH:
        raise StudioError(
            ErrorCode.FORM, "The example is nested more than {most} deep.", most=MOST_DEPTH
        )
    given = [value for value in values if value is not None]
    sorts = {type(value).__name__ for value in given} or {"str"}
    if sorts == {"list"}:
        item = _common([each for value in given for each in value], depth + 1)
        schema = replace(item, is_list=True)
        if item.is_list or item.is_optional or item.python:
            schema = Schema("python", python=f"list[{item.annotation}]")
    elif sorts == {"dict"}:
        names = dict.fromkeys(name for value in given for name in value)
        if len(names) > MOST_FIELDS:
            raise _too_many()
        fields = (SchemaField(n, _common([v.get(n) for v in given], depth + 1)) for n in names)
        schema = Schema("dict", fields=tuple(fields))
    else:
        schema = Schema("float" if sorts == {"int", "float"} else min(sorts))
        if len(sorts) > 1 and sorts != {"int", "float"}:
            schema = Schema("Any")
    if len(given) == len(values):
        return schema
    if schema.python:
        return replace(schema, python=f"{schema.python} | None")
    return replace(schema, is_optional=True)


def example(schema: Schema, name: str, wording: str) -> Any:
    """A value of this type. A text in it is `wording`, filled in with its field's name."""
    if schema.is_list:
        return [example(schema.item, name, wording)]
    if schema.choices:
        return schema.choices[0]
    if schema.sort == "dict":
        return {field.name: example(field.schema, field.name, wording) for field in schema.fields}
    if schema.sort == "AnyMessage":
        return {"type": "human", "content": wording.format("message")}
    if schema.python.startswith(("list", "dict")):
        return [] if schema.python.startswith("list") else {}
    return _EXAMPLES.get(schema.sort, wording.format(name))


def fitted(value: Any, schema: Schema, name: str, wording: str) -> Any:
    """The value, with an example in place of each part that does not have its type."""
    if schema.sort in ("python", "Any", "AnyMessage") and not schema.is_list:
        return value
    if value is None and schema.is_optional:
        return None
    if schema.is_list:
        if isinstance(value, list):
            return [fitted(item, schema.item, name, wording) for item in value]
    elif schema.fields:
        if isinstance(value, dict):
            return value | fitted_fields(value, schema.fields, wording)
    elif schema.choices:
        if value in schema.choices or (isinstance(value, str) and "{" in value):
            return value
    elif type(value).__name__ == schema.sort or (schema.sort, type(value)) == ("float", int):
        return value
    elif isinstance(value, str) and value.startswith("{") and schema.sort != "dict":
        return value  # A scripted model fills this in.
    return example(schema, name, wording)


def fitted_fields(
    values: dict[str, Any], fields: Sequence[SchemaField], wording: str
) -> dict[str, Any]:
    return {
        field.name: fitted(values[field.name], field.schema, field.name, wording)
        if field.name in values
        else example(field.schema, field.name, wording)
        for field in fields
    }
