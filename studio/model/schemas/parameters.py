"""A tool's parameters as the project file has them: rows with a name, a type and a description."""

from __future__ import annotations

from collections.abc import Iterable

from studio.model.records import Settings
from studio.model.schemas.types import SchemaField, parse_schema

_ANNOTATIONS = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "object": "dict",
    "string[]": "list[str]",
    "number[]": "list[float]",
    "object[]": "list[dict]",
}
"""The simple types go by JSON's words. Any other is written as a key's type is."""
_WORDS = {annotation: word for word, annotation in _ANNOTATIONS.items()}


def parameter_fields(rows: Iterable[Settings]) -> tuple[SchemaField, ...]:
    fields = []
    for row in rows:
        written = str(row.get("type", "string"))
        schema = parse_schema(_ANNOTATIONS.get(written, written))
        fields.append(
            SchemaField(str(row.get("name", "")), schema, str(row.get("description", "")))
        )
    return tuple(fields)


def parameter_rows(fields: Iterable[SchemaField]) -> list[Settings]:
    rows: list[Settings] = []
    for field in fields:
        written = field.schema.annotation
        sort = "" if written == "str" else _WORDS.get(written, written)
        row = {"name": field.name, "type": sort, "description": field.description}
        rows.append({key: value for key, value in row.items() if value})
    return rows
