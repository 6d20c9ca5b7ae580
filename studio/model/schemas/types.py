"""A type as the schema editor sees it, read from and written as an annotation.

An object is written in place, as `{"name": str, "age": Annotated[int | None, "In years"]}`. So a
type is one text that needs nothing else, wherever its key is copied.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from studio.model.analysis.trees import unquoted
from studio.model.python_text import literal
from studio.model.syntax import parse_expression

JSON_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}

Renamed = Mapping[tuple[str, ...], str]
"""New names by the old path of each field, in which a list's positions are left out."""


@dataclass(frozen=True)
class Schema:
    sort: str = "str"
    """One of `JSON_TYPES`, `choice`, `dict`, `AnyMessage`, `Any`, or `python` for any other."""
    is_list: bool = False
    is_optional: bool = False
    choices: tuple[str, ...] = ()
    fields: tuple[SchemaField, ...] = ()
    """An object's fields. With none, it may hold anything."""
    python: str = ""
    """For the sort `python`, the whole annotation."""

    @property
    def annotation(self) -> str:
        if self.sort == "python":
            return self.python
        text = self.sort
        if self.sort == "choice":
            text = f"Literal[{', '.join(map(literal, self.choices))}]" if self.choices else "str"
        elif self.fields:
            text = f"{{{', '.join(field.entry for field in self.fields)}}}"
        text = f"list[{text}]" if self.is_list else text
        return f"{text} | None" if self.is_optional else text

    @property
    def item(self) -> Schema:
        """The type of one item of this list."""
        return replace(self, is_list=False, is_optional=False)

    def field(self, name: str) -> SchemaField | None:
        return next((field for field in self.fields if field.name == name), None)


@dataclass(frozen=True)
class SchemaField:
    name: str
    schema: Schema = Schema()
    description: str = ""

    @property
    def entry(self) -> str:
        text = self.schema.annotation
        if self.description:
            text = f"Annotated[{text}, {literal(self.description)}]"
        return f"{literal(self.name)}: {text}"


def type_tree(annotation: str) -> ast.expr | None:
    """`None` if the annotation is not Python."""
    try:
        return parse_expression(f"({unquoted(annotation)}\n)")
    except (SyntaxError, ValueError, RecursionError):
        return None


@lru_cache(maxsize=1024)
def parse_schema(annotation: str) -> Schema:
    tree = type_tree(annotation)
    return (tree and _schema(tree)) or Schema("python", python=annotation)


def entries(node: ast.expr) -> list[tuple[str, ast.expr, str]]:
    """The name, type and description of each field, if the node is an object."""
    found = []
    for key, value in zip(node.keys, node.values, strict=True) if type(node) is ast.Dict else ():
        if not (isinstance(key, ast.Constant) and isinstance(key.value, str)):
            return []
        match value:
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([inner, ast.Constant(str(text))])):
                found.append((key.value, inner, text))
            case _:
                found.append((key.value, value, ""))
    return found


def without_none(node: ast.expr) -> ast.expr:
    match node:
        case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)):
            return inner
        case ast.Subscript(ast.Name("Optional"), inner):
            return inner
    return node


def _schema(node: ast.expr) -> Schema | None:
    inner = without_none(node)
    is_optional = inner is not node
    match inner:
        case ast.Subscript(ast.Name("list"), item):
            single, is_list = _single(item), True
        case _:
            single, is_list = _single(inner), False
    return single and replace(single, is_list=is_list, is_optional=is_optional)


def _single(node: ast.expr) -> Schema | None:
    match node:
        case ast.Name(name) if name in (*JSON_TYPES, "dict", "Any", "AnyMessage"):
            return Schema(name)
        case ast.Subscript(ast.Name("Literal"), inner):
            items = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            texts = [x.value for x in items if isinstance(x, ast.Constant) and type(x.value) is str]
            return Schema("choice", choices=tuple(texts)) if len(texts) == len(items) else None
    fields = tuple(
        SchemaField(name, _schema(value) or Schema("python", python=ast.unparse(value)), text)
        for name, value, text in entries(node)
    )
    return Schema("dict", fields=fields) if fields else None


def split_choices(text: str) -> list[str]:
    """The items of a list as people type it."""
    items = (item.strip() for item in text.replace("，", ",").replace("\n", ",").split(","))
    return list(dict.fromkeys(filter(None, items)))


def renamed_path(path: str, old: str, name: str) -> str:
    """A path such as `orders.0.id`, once the field `old`, such as `orders.id`, is called `name`."""
    steps, wanted = path.split("."), old.split(".")
    for place, step in enumerate(steps):
        if step == wanted[0]:
            del wanted[0]
            if not wanted:
                return ".".join([*steps[:place], name, *steps[place + 1 :]])
        elif not (place and is_position(step)):
            break
    return path


def is_position(step: str) -> bool:
    return step.isdigit() or step == "last"


def schema_at(schema: Schema, path: Sequence[str]) -> Schema | None:
    """The type of a field or an item; `None` if the schema describes nothing there."""
    for step in path:
        if schema.is_list and is_position(step):
            schema = schema.item
        elif not schema.is_list and (field := schema.field(step)):
            schema = field.schema
        else:
            return None
    return schema


def field_paths(name: str, schema: Schema) -> Iterator[str]:
    """Every field below `name` that is not inside a list, as `name.field`."""
    for field in () if schema.is_list else schema.fields:
        if "." not in field.name:
            yield f"{name}.{field.name}"
            yield from field_paths(f"{name}.{field.name}", field.schema)


def brief_type(annotation: str) -> str:
    """The annotation with only the names of an object's fields."""
    schema = parse_schema(annotation)
    if not schema.fields:
        return annotation
    return replace(
        schema, sort=f"{{{', '.join(f.name for f in schema.fields)}}}", fields=()
    ).annotation


def json_schema(schema: Schema) -> dict[str, Any]:
    """An optional field is one that is not required. A type that it cannot say allows anything."""
    if schema.is_list:
        return {"type": "array", "items": json_schema(schema.item)}
    if schema.choices:
        return {"type": "string", "enum": list(schema.choices)}
    if schema.fields:
        properties = {
            field.name: json_schema(field.schema)
            | ({"description": field.description} if field.description else {})
            for field in schema.fields
        }
        required = [field.name for field in schema.fields if not field.schema.is_optional]
        return {"type": "object", "properties": properties, "required": required}
    match schema.python and (tree := type_tree(schema.python)) and without_none(tree):
        case ast.Subscript(ast.Name("list"), item):
            return {"type": "array", "items": json_schema(parse_schema(ast.unparse(item)))}
    if schema.sort == "dict":
        return {"type": "object", "additionalProperties": True}
    return {"type": JSON_TYPES[schema.sort]} if schema.sort in JSON_TYPES else {}
