"""A tool that calls one web API. The model fills in values, and never chooses the host."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nodes_library import _body as body
from nodes_library import _http as shared
from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from nodes_library._writing import helper, imported, update
from studio.model.kinds import (
    JSON_TYPES,
    Code,
    Control,
    Field,
    Part,
    Problem,
    Schema,
    SchemaField,
    Secret,
    Settings,
    Text,
    Variable,
    identifier,
    json_schema,
    literal,
    parameter_fields,
    prompt_pieces,
    type_tree,
)

_COLUMNS = (
    Field("name", "Name", required=True),
    Field("type", "Type", default="string"),
    Field("description", "Description"),
)
_TYPE_NAMES = {*JSON_TYPES, "list", "dict", "Any", "Literal", "Annotated", "Optional"}


class HttpTool(ToolKind):
    id = "http"
    title = "HTTP request"
    icon = "globe"
    description = "Calls a web API with values that the model gives."
    fields = (
        replace(DESCRIPTION, required=True),
        shared.METHOD,
        Field(
            "url",
            "Address",
            help="Each {name} is a parameter that the model fills in.",
            placeholder="https://example.com/orders/{order_id}",
            required=True,
        ),
        Field(
            "parameters",
            "Parameters",
            Control.PARAMETERS,
            (),
            help="Those not named elsewhere are the fields of the body, or else of the query.",
            columns=_COLUMNS,
        ),
        body.FORMAT,
        *body.template_fields(Control.LONG_TEXT),
        shared.headers_field(Control.TEXT),
        shared.query_field(Control.TEXT),
        shared.SECONDS,
        APPROVAL,
    )

    def starter(self, part: Part) -> Settings:
        return {"description": "Look an item up.", "url": "http://localhost:8000/items/{id}"}

    def summary(self, part: Part) -> str:
        return f"{part['method']} {shared.host_of(part['url'])}"

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        yield from shared.url_problems(part, "url")
        yield from shared.header_problems(part)
        yield from body.body_problems(part)
        yield from _parameter_problems(part)
        if "{" in shared.host_of(part["url"]):
            message = Text(
                "The model must not choose the host of “{name}”. Write it out, then /.",
                name=part.name,
            )
            yield part.problem("bad-url", message, field="url")

    def secrets(self, part: Part) -> Iterable[Secret]:
        return shared.header_secrets(part)

    def reaches(self, part: Part) -> Iterable[str]:
        return [shared.host_of(part["url"])]

    def has_effect(self, part: Part) -> bool:
        return bool(part["method"] != "GET")

    def write(self, part: Part, code: Code) -> str:
        url, placed, fields = part["url"].strip(), _placed(part), _parameters(part)
        values = {name: f"values[{literal(name)}]" for name in fields}
        optional = [name for name, field in fields.items() if field.schema.is_optional]

        def piece_text(piece: str | Variable, through: str) -> str:
            if isinstance(piece, str):
                return literal(piece)
            value = values[_name(piece)]
            if json_schema(fields[_name(piece)].schema).get("type") == "string":
                value += ' or ""' if _name(piece) in optional else ""
                return (through or "{}").format(f"str({value})")
            dumped = f"{imported(code, 'json')}.dumps({value}, ensure_ascii=False)"
            return (through or "{}").format(dumped)

        def text(template: str, through: str) -> str:
            return " + ".join(piece_text(piece, through) for piece in prompt_pieces(template))

        def table(entries: dict[str, str]) -> str:
            if entries.keys().isdisjoint(optional):
                return update(entries)
            return f"{helper(code, 'tools.given', 'given')}({update(entries)})"

        escape = f"{helper(code, 'tools.web', 'in_url')}({{}})"
        address = shared.with_variables(url, code, lambda piece: text(piece, escape))
        rest = {name: value for name, value in values.items() if name not in placed}
        is_in_body = body.body_format(part) in ("fields", "form")
        arguments = [literal(part["method"]), address]
        if query := ({} if is_in_body else rest) | shared.pairs(part, "query", code):
            is_flat = all(field.schema.sort not in ("dict", "python") for field in fields.values())
            flatten = "" if is_flat else helper(code, "tools.web_form", "form_fields")
            arguments.append(f"query={flatten}({table(query)})")
        if headers := body.body_headers(part) | shared.pairs(part, "headers", code):
            arguments.append(f"headers={update(headers)}")
        given = body.Values(lambda variable: values[_name(variable)], text, table)
        arguments += body.body_arguments(part, code, given, rest)
        arguments += shared.request_options(part, code)
        name = code.name(identifier(part.name, "tool"))
        types = update({key: _annotation(field, code) for key, field in fields.items()})
        defaults = f"    values = {literal(dict.fromkeys(optional))} | values"
        lines = [
            f"def {name}(**values: object) -> str:",
            *([defaults] if optional else []),
            f"    values = {helper(code, 'tools.web_tool', 'checked_arguments')}(values, {types})",
        ]
        lines.append(
            f"    return {helper(code, 'tools.web_tool', 'response_text')}({', '.join(arguments)})"
        )
        code.add("\n".join(lines))
        schema: object = {"type": "object", "properties": {}, "required": []}
        if fields:
            schema = json_schema(Schema("dict", fields=tuple(fields.values())))
        return self.as_reporting_tool(part, code, name, literal(schema))


def _name(variable: Variable) -> str:
    return "_".join([variable.key, *variable.path]).replace(" ", "_").replace("-", "_")


def _parameters(part: Part) -> dict[str, SchemaField]:
    """Those of the table, and a text for each other name in the address or the body."""
    listed = {field.name: field for field in parameter_fields(part["parameters"])}
    return {name: SchemaField(name) for name in _placed(part)} | listed


def _placed(part: Part) -> list[str]:
    pieces = prompt_pieces(f"{part['url'].strip()}\n{body.template(part)}")
    return [_name(piece) for piece in pieces if isinstance(piece, Variable)]


def _annotation(field: SchemaField, code: Code) -> str:
    schema = field.schema
    if schema.sort == "float":  # A whole number is sent as it was given, and not as 2.0.
        schema = replace(schema, sort="int | float")
    return code.type(schema.annotation, field.name)


def _parameter_problems(part: Part) -> Iterator[Problem]:
    in_text = {_name(x) for x in prompt_pieces(part["url"]) if isinstance(x, Variable)}
    for field in parameter_fields(part["parameters"]):
        tree = type_tree(field.schema.annotation)
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} if tree else ()
        if not names or not _TYPE_NAMES.issuperset(names):
            message = Text(
                "The parameter “{parameter}” of “{name}” has no type that JSON has. Choose one.",
                parameter=field.name,
                name=part.name,
            )
            yield part.problem("bad-setting", message, field="parameters")
        elif field.schema.is_optional and field.name in in_text:
            message = Text(
                "The address of “{name}” needs “{parameter}”, so that cannot be optional.",
                parameter=field.name,
                name=part.name,
            )
            yield part.problem("bad-setting", message, field="parameters")
