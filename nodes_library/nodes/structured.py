"""A model's answer as typed values in the state."""

from __future__ import annotations

import keyword
from collections.abc import Iterable, Iterator, Mapping, Sequence

from nodes_library import _models as shared
from nodes_library._scripts import fit_replies, reply_with
from nodes_library._writing import function, imported, update
from nodes_library.models._served import ServedModel
from nodes_library.models._structured import are_open
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Renamed,
    Schema,
    Settings,
    Text,
    Usage,
    base_type,
    identifier,
    literal,
    parse_schema,
    split_choices,
)

_COLUMNS = (
    Field("key", "Key", Control.STATE_KEY, required=True, access="write", key_type="str"),
    Field("description", "What to put in it"),
    Field("choices", "One of", placeholder="low, medium, high"),
)


class Structured(NodeKind):
    id = "structured"
    title = "Structured output"
    category = "Models"
    color = "accent"
    icon = "brackets-curly"
    description = "Has a model fill in state keys, and checks each against its type."
    keywords = "json extract schema parse fields pydantic grade judge score 结构化 提取 抽取 评分"
    fields = (
        shared.MODEL,
        shared.SYSTEM,
        shared.HISTORY,
        shared.PROMPT,
        Field(
            "fields",
            "Fields",
            Control.KEY_FIELDS,
            (),
            help="Each is a key of the state.",
            required=True,
            columns=_COLUMNS,
        ),
        shared.HISTORY_TOKENS,
        shared.FALLBACK,
    )

    def starter(self, part: Part) -> Settings:
        return {**shared.first_history(part), "fields": [{"key": "topic"}]}

    def summary(self, part: Part) -> str:
        keys = ", ".join(row["key"] for row in part.rows("fields"))
        return Text("{model}: {keys}", model=shared.model_title(part), keys=keys)

    def usage(self, part: Part) -> Usage:
        return Usage(frozenset(filter(None, [shared.history_key(part)])))

    def choices(self, part: Part) -> Mapping[str, Sequence[str]]:
        return {row["key"]: split_choices(row["choices"]) for row in part.rows("fields")}

    def follow_keys(self, part: Part, renamed: Renamed) -> None:
        fit_replies(part, renamed)

    def take_example(self, part: Part, example: Mapping[str, object]) -> None:
        reply_with(part, example)

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from shared.conversation_problems(part)
        for row in part.rows("fields"):
            key = row["key"]
            if not key.isidentifier() or keyword.iskeyword(key) or key.startswith("_"):
                yield row.problem(
                    "bad-name", Text("A field cannot be called “{key}”. Rename the key.", key=key)
                )
            if row["choices"] and base_type(part, key) not in ("str", "list"):
                message = Text(
                    "“{key}” has choices in “{name}”, so it must be text. Clear them.",
                    key=key,
                    name=part.name,
                )
                yield row.problem("wrong-key-type", message)

    def write(self, part: Part, code: Code) -> Action:
        title = identifier(part.name).title().replace("_", "")
        # Providers accept only ASCII in a schema's name.
        schema = code.name(f"{title if title.isascii() else ''}Answer")
        rows = {row["key"]: row for row in part.rows("fields")}
        lines = [f"    {key}: {self._annotation(row, code)}" for key, row in rows.items()]
        base = imported(code, "pydantic", "BaseModel")
        code.add("\n".join([f"class {schema}({base}):", *lines]))
        types = [part.keys[key].type for key, row in rows.items() if not row["choices"]]
        is_open = are_open(types, part.project.code)
        model = shared.models(part, code, schema=schema, is_open=is_open)
        note = _field_list(rows.values()) if _hides_descriptions(part, is_open) else ""
        body = [
            f"messages = {shared.conversation(part, code, note)}",
            f"answer = {shared.asking(part, code, model)}",
            *shared.answered(),
            f"return {update({key: f'answer.{key}' for key in rows})}",
        ]
        return function(part, code, body)

    def _annotation(self, row: Part, code: Code) -> str:
        annotation = code.annotation(row["key"])
        if options := split_choices(row["choices"]):
            annotation = f"{imported(code, 'typing', 'Literal')}{literal(options)}"
            if base_type(row, row["key"]) == "list":
                annotation = f"list[{annotation}]"
        if description := _description(row):
            field = f"{imported(code, 'pydantic', 'Field')}(description={literal(description)})"
            return f"{imported(code, 'typing', 'Annotated')}[{annotation}, {field}]"
        return annotation


def _description(row: Part) -> str:
    return str(row["description"] or row.keys[row["key"]].description)


def _hides_descriptions(part: Part, is_open: bool) -> bool:
    profiles = (part.resource("models", name) for _, _, (_, name) in part.references("model"))
    return any(
        profile.kind.client(profile).hides_descriptions(is_open)
        for profile in profiles
        if profile and isinstance(profile.kind, ServedModel)
    )


def _field_list(rows: Iterable[Part]) -> str:
    lines = [
        line
        for row in rows
        for line in _described(
            row["key"], _description(row), parse_schema(row.keys[row["key"]].type)
        )
    ]
    return "\n".join(["Answer in JSON. What these fields are for:", *lines]) if lines else ""


def _described(path: str, description: str, schema: Schema) -> Iterator[str]:
    if description:
        yield f"- {path}: {description}"
    for field in schema.fields:
        yield from _described(f"{path}.{field.name}", field.description, field.schema)
