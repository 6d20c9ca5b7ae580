"""A tool that calls one web API. The model fills in values, and never chooses the host."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nodes_library import _http as shared
from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from nodes_library._writing import helper, update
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

_TYPES = (("string", "Text"), ("number", "Number"), ("boolean", "True or false"))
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
            help="Those not in the address go in the query of a GET, or else in a JSON body.",
            columns=_COLUMNS,
        ),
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
        pieces = prompt_pieces(part["url"].strip())
        in_url = [piece.key for piece in pieces if isinstance(piece, Variable)]
        properties = {name: {"type": "string"} for name in in_url}
        for row in part.rows("parameters"):
            properties[row["name"]] = {"type": row["type"], "description": row["description"]}
        values = {name: f"values[{literal(name)}]" for name in properties}
        escape = helper(code, "tools.web", "in_url")
        url = (literal(p) if isinstance(p, str) else f"{escape}({values[p.key]})" for p in pieces)
        arguments = [literal(part["method"]), " + ".join(url)]
        rest = {name: value for name, value in values.items() if name not in in_url}
        is_get = part["method"] == "GET"
        options = {
            "query": {**(rest if is_get else {}), **shared.pairs(part, "query", code)},
            "json": {} if is_get else rest,
            "headers": shared.pairs(part, "headers", code),
        }
        arguments += (f"{name}={update(pairs)}" for name, pairs in options.items() if pairs)
        arguments += shared.request_options(part, code)
        name = code.name(identifier(part.name, "tool"))
        lines = [f"def {name}(**values: object) -> str:"]
        if values:  # Nothing validates a call against a plain JSON schema.
            lines.append(
                f"    if missing := [n for n in {literal(list(values))} if n not in values]:"
            )
            lines.append('        return f"Error: give {missing}."')
        lines.append(
            f"    return {helper(code, 'tools.web', 'response_text')}({', '.join(arguments)})"
        )
        code.add("\n".join(lines))
        schema = {"type": "object", "properties": properties, "required": list(properties)}
        return self.as_tool(part, code, name, f"args_schema={literal(schema)}")
