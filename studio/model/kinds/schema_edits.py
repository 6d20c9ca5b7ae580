"""The schema editor's edits of state keys, with all that must follow them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.model import edits
from studio.model.graph import Graph
from studio.model.kinds.editing import add_key, set_fields
from studio.model.kinds.key_types import MESSAGES, annotation_base, holds_messages
from studio.model.kinds.key_upkeep import Nesting
from studio.model.kinds.part import Part
from studio.model.kinds.renaming import follow_key, rename_key
from studio.model.python_text import identifier
from studio.model.records import Settings
from studio.model.schemas.types import Renamed, Schema, SchemaField, parse_schema, split_choices


def set_key_type(part: Part, name: str, annotation: str, renamed: Renamed) -> None:
    """Change the type of a key of the part's graph. `renamed` has the fields inside it."""
    key = part.graph.state[name]
    reducer = key.reducer
    if annotation == MESSAGES and not reducer:
        reducer = "add_messages"
    elif reducer == "add_messages" and not parse_schema(annotation).python:
        reducer = reducer if holds_messages(replace(key, type=annotation, reducer="")) else ""
    with part.project.edit("Edit"):
        # The parts of a graph that shares the key must see its new type when they follow.
        for graph in Nesting(part.project, part.kinds).sharing(part.graph, name):
            if ((own := graph.state[name]).type, own.reducer) == (key.type, key.reducer):
                edits.update(part.project, graph, own, type=annotation, reducer=reducer)
        paths = {(name, *path): new for path, new in renamed.items()}
        follow_key(part.project, part.kinds, part.graph, name, paths)


def key_fields(graph: Graph, rows: Iterable[Settings]) -> tuple[SchemaField, ...]:
    """The fields for rows that each name a key. A row's choices and description come first."""
    fields = []
    for row in rows:
        name = str(row.get("key", ""))
        key = graph.state.get(name)
        schema = parse_schema(key.type if key else "str")
        if choices := split_choices(str(row.get("choices", ""))):
            is_list = bool(key and annotation_base(key.type) == "list")
            schema = Schema("choice", is_list, choices=tuple(choices))
        description = str(row.get("description", "")) or (key.description if key else "")
        fields.append(SchemaField(name, schema, description))
    return tuple(fields)


def set_key_fields(part: Part, table: str, fields: Sequence[SchemaField], renamed: Renamed) -> None:
    """Make a table's rows and their keys what `fields` says."""
    project, graph = part.project, part.graph
    rows = {row["key"]: row.settings for row in part.rows(table)}
    shown = {field.name: field for field in key_fields(graph, rows.values())}
    moved = {new: path[0] for path, new in renamed.items() if len(path) == 1}
    lasting = {key.id for key in graph.state.values() if not project.is_starter(key)}
    with project.edit("Edit"):
        written, retyped = [], []
        for field in fields:
            was = moved.get(field.name, field.name)
            name = field.name if field.name in rows else _key_name(field.name)
            row = {**rows.get(was, {}), "key": name}
            if was not in shown:
                _take_key(part, name, field.schema)
            elif was != name:
                _move(part, was, name)
            elif field.schema != shown[was].schema:
                if _keeps_choices(row, shown[was].schema, field.schema):
                    row["choices"] = ", ".join(field.schema.choices)
                else:
                    row.pop("choices", None)
                    retyped.append(field)
            if was not in shown or field.description != shown[was].description:
                row["description"] = field.description
            written.append({key: value for key, value in row.items() if value})
        if len({row.get("key") for row in written}) < len(written):
            raise StudioError(ErrorCode.EDIT, "Two of the fields would have the same key.")
        set_fields(part.live(project), {table: written})
        for field in retyped:
            if field.name not in graph.state:
                add_key(project, graph, field.name)
            inside = {path[1:]: new for path, new in renamed.items() if path[0] == field.name}
            set_key_type(part, field.name, field.schema.annotation, inside)
        now = {row.get("key") for row in written}
        # A key that was made for a field goes again when that field does.
        for key in graph.state.values():
            if key.name in now and key.id not in lasting:
                project.starter_keys[key.id] = key
        gone: dict[tuple[str, ...], str] = {(name,): "" for name in rows.keys() - now}
        gone |= {(was,): name for name, was in moved.items() if name in now}
        if part.kind:
            part.kind.follow_keys(part.live(project), gone)


def give_example(part: Part, example: Any) -> None:
    """Hand a kind the JSON object, or the first of a list of them, that gave it its fields."""
    values = example if isinstance(example, dict) else next(filter(None, example))
    if part.kind:
        part.kind.take_example(part, {_key_name(name): value for name, value in values.items()})


def _key_name(name: str) -> str:
    return name if name.isidentifier() else identifier(name, "field")


def _take_key(part: Part, name: str, schema: Schema) -> None:
    if name not in part.graph.state:
        add_key(part.project, part.graph, name, schema.annotation)
    elif parse_schema(part.graph.state[name].type) != schema:
        raise StudioError(
            ErrorCode.EDIT,
            "There is already a key called “{name}”, of another type. Rename one of them.",
            name=name,
        )


def _move(part: Part, old: str, new: str) -> None:
    """A field's key is renamed with it, unless the key is also another's to set."""
    graph = part.graph
    if new in graph.state:
        return
    key = graph.state.get(old)
    others = (part.other(node) for node in graph.nodes if node.id != part.record.id)
    if key and not key.settings.get("input") and not any(old in x.usage().writes for x in others):
        rename_key(part.project, part.kinds, graph, old, new)
    else:
        add_key(part.project, graph, new, key.type if key else "str")


def _keeps_choices(row: Settings, old: Schema, new: Schema) -> bool:
    """Whether choices that are the row's own can stay there, and so leave the key's type alone."""
    fit = split_choices(", ".join(new.choices)) == list(new.choices)
    return bool(row.get("choices") and new.choices and fit) and replace(old, choices=()) == replace(
        new, choices=()
    )
