"""A tool that calls one web API. The model fills in values, and never chooses the host."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from nodes_library import _body as body
from nodes_library import _http as shared
from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from nodes_library._writing import helper, imported, update
from studio.model.kinds import (
    Code,
    Control,
    Field,
    Part,
    Problem,
    Secret,
    Settings,
    Text,
    Variable,
    identifier,
    literal,
    prompt_pieces,
)

_TYPES = (
    ("string", "Text"),
    ("integer", "Whole number"),
    ("number", "Number"),
    ("boolean", "True or false"),
    ("string[]", "List of texts"),
    ("number[]", "List of numbers"),
    ("object", "JSON object"),
    ("object[]", "List of JSON objects"),
)
_ANNOTATIONS = {
    "string": "str",
    "integer": "int",
    "number": "int | float",
    "boolean": "bool",
    "object": "dict",
}
_COLUMNS = (
    Field("name", "Name", required=True),
    Field("type", "Type", Control.CHOICE, "string", choices=_TYPES),
    Field("description", "Description"),
)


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
            Control.ROWS,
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
        url = part["url"].strip()
        pieces = prompt_pieces(f"{url}\n{body.template(part)}")
        placed = [_name(piece) for piece in pieces if isinstance(piece, Variable)]
        properties: dict[str, dict[str, Any]] = {name: {"type": "string"} for name in placed}
        for row in part.rows("parameters"):
            properties[row["name"]] = {**_schema(row["type"]), "description": row["description"]}
        values = {name: f"values[{literal(name)}]" for name in properties}

        def piece_text(piece: str | Variable, through: str) -> str:
            if isinstance(piece, str):
                return literal(piece)
            value = values[_name(piece)]
            if properties[_name(piece)]["type"] == "string":
                return (through or "{}").format(f"str({value})")
            dumped = f"{imported(code, 'json')}.dumps({value}, ensure_ascii=False)"
            return (through or "{}").format(dumped)

        def text(template: str, through: str) -> str:
            return " + ".join(piece_text(piece, through) for piece in prompt_pieces(template))

        escape = f"{helper(code, 'tools.web', 'in_url')}({{}})"
        address = shared.with_variables(url, code, lambda piece: text(piece, escape))
        rest = {name: value for name, value in values.items() if name not in placed}
        is_in_body = body.body_format(part) in ("fields", "form")
        arguments = [literal(part["method"]), address]
        if query := ({} if is_in_body else rest) | shared.pairs(part, "query", code):
            is_flat = all("object" not in row["type"] for row in part.rows("parameters"))
            flatten = "" if is_flat else helper(code, "tools.web_form", "form_fields")
            arguments.append(f"query={flatten}({update(query)})")
        if headers := body.body_headers(part) | shared.pairs(part, "headers", code):
            arguments.append(f"headers={update(headers)}")
        given = body.Values(lambda variable: values[_name(variable)], text)
        arguments += body.body_arguments(part, code, given, rest)
        arguments += shared.request_options(part, code)
        name = code.name(identifier(part.name, "tool"))
        types = update({key: _annotation(schema) for key, schema in properties.items()})
        lines = [
            f"def {name}(**values: object) -> str:",
            f"    values = {helper(code, 'tools.web_tool', 'checked_arguments')}(values, {types})",
        ]
        lines.append(
            f"    return {helper(code, 'tools.web_tool', 'response_text')}({', '.join(arguments)})"
        )
        code.add("\n".join(lines))
        schema = {"type": "object", "properties": properties, "required": list(properties)}
        return self.as_reporting_tool(part, code, name, literal(schema))


def _name(variable: Variable) -> str:
    return "_".join([variable.key, *variable.path])


def _annotation(schema: dict[str, Any]) -> str:
    items = schema.get("items")
    return f"list[{_annotation(items)}]" if items else _ANNOTATIONS[schema["type"]]


def _schema(sort: str) -> dict[str, Any]:
    if sort.endswith("[]"):
        return {"type": "array", "items": _schema(sort[:-2])}
    return {"type": sort, "additionalProperties": True} if sort == "object" else {"type": sort}
