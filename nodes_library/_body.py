"""The body of a request: its form, its mistakes and its code."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from nodes_library._http import with_variables
from nodes_library._writing import helper, imported, update
from studio.model.kinds import (
    Code,
    Control,
    Field,
    FieldType,
    Part,
    Problem,
    Text,
    Variable,
    is_typed_secret,
    literal,
    prompt_pieces,
)

FORMAT = Field(
    "body_format",
    "Body",
    Control.CHOICE,
    "fields",
    choices=(
        ("fields", "JSON, field by field"),
        ("json", "JSON, written out"),
        ("form", "A form"),
        ("text", "Raw text"),
    ),
    shown_if=("method", ("POST", "PUT", "PATCH", "DELETE")),
)

_STRING_OR_VARIABLE = re.compile(r'"(?:[^"\\]|\\.)*"|\{[^\W\d][\w.]*\}|\$\{env:\w+\}')


class Values(NamedTuple):
    """How the code of a node or of a tool reads what `{name}` stands for."""

    value: Callable[[Variable], str]
    text: Callable[[str, str], str]
    """It takes what `Code.prompt` takes."""
    table: Callable[[dict[str, str]], str] = update
    """It joins the expressions of a body's fields into one."""


def template_fields(control: FieldType) -> tuple[Field, ...]:
    return (
        Field(
            "json",
            "JSON",
            control,
            help="A bare {name} keeps its type, and one in quotes is text. "
            "Write a key as ${env:MY_API_KEY}.",
            placeholder='{"order": {"items": {items}, "note": "For {name}"}}',
            required=True,
            shown_if=("body_format", ("json",)),
        ),
        Field("text", "Text", control, required=True, shown_if=("body_format", ("text",))),
        Field(
            "content_type",
            "Content type",
            default="text/plain; charset=utf-8",
            help="In XML and HTML, each value is escaped.",
            required=True,
            shown_if=("body_format", ("text",)),
        ),
    )


def body_format(part: Part) -> str:
    """Empty for a request that has no body."""
    return "" if part["method"] == "GET" else str(part["body_format"])


def template(part: Part) -> str:
    """The body's text, if it is written out."""
    return str(part[sort]) if (sort := body_format(part)) in ("json", "text") else ""


def whole_variable(text: str) -> Variable | None:
    pieces = prompt_pieces(text.strip())
    return pieces[0] if len(pieces) == 1 and isinstance(pieces[0], Variable) else None


def body_problems(part: Part) -> Iterator[Problem]:
    sort, text = body_format(part), template(part)
    if not text.strip():
        return
    for name, value in re.findall(r'([\w-]+)(?:"\s*:\s*"|=|>)([^"&<\n]+)', text):
        if "{" not in value and is_typed_secret(name, value):
            message = Text(
                "“{name}” in “{node}” would be saved and exported with its value. "
                "Put the secret in .env and write {variable} here.",
                name=name,
                node=part.name,
                variable="${env:MY_API_KEY}",
            )
            yield part.problem("secret-in-project", message, field=sort)
    if sort == "json":
        try:
            _parsed(text)
        except (ValueError, RecursionError) as error:
            message = Text(
                "The body of “{name}” is not JSON, from line {line}. Check its quotes, "
                "commas and brackets.",
                name=part.name,
                line=getattr(error, "lineno", 1),
            )
            yield part.problem("bad-setting", message, field="json")
    elif "json" in _content_type(part) and _mixes_values(text):
        message = Text(
            "A quote in a value would break the JSON that “{name}” sends as raw text. "
            "Send it as JSON.",
            name=part.name,
        )
        fix = part.fix(Text("Send it as JSON"), body_format="json", json=text, text=None)
        yield part.problem("bad-setting", message, field="text", fix=fix)


def body_arguments(part: Part, code: Code, values: Values, fields: dict[str, str]) -> list[str]:
    """The body for `send_request`. `fields` are those of a form or of a plain JSON object."""
    sort = body_format(part)
    if sort == "text":
        escape = "" if whole_variable(part["text"]) else _escape(_content_type(part), code)
        text = with_variables(part["text"], code, lambda text: values.text(text, escape), escape)
        return [f"content={text}"]
    if sort == "json":
        data = _expression(_parsed(part["json"]), code, values)
    elif sort and fields:
        data = values.table(fields)
    else:
        return []
    if sort == "form":
        return [f"data={helper(code, 'tools.web_form', 'form_fields')}({data})"]
    return [f"json={data}"]


def body_headers(part: Part) -> dict[str, str]:
    is_needed = body_format(part) == "text" and not _own_content_type(part)
    return {"Content-Type": literal(part["content_type"].strip())} if is_needed else {}


def _own_content_type(part: Part) -> str:
    rows = (row for row in part.rows("headers") if row["name"].strip().lower() == "content-type")
    return next((str(row["value"]) for row in rows), "")


def _content_type(part: Part) -> str:
    return (_own_content_type(part) or str(part["content_type"])).lower()


def _mixes_values(text: str) -> bool:
    has_values = any(isinstance(piece, Variable) for piece in prompt_pieces(text))
    return has_values and not whole_variable(text)


def _escape(content_type: str, code: Code) -> str:
    if "xml" in content_type or "html" in content_type:
        return f"{imported(code, 'html')}.escape({{}})"
    return f"{helper(code, 'tools.web', 'in_url')}({{}})" if "urlencoded" in content_type else ""


def _parsed(text: str) -> Any:
    """The JSON, in which each string begins with `"` if it was quoted and otherwise with `=`."""

    def marked(found: re.Match[str]) -> str:
        return f'"\\{found[0]}' if found[0].startswith('"') else f'"={found[0]}"'

    def refuse(constant: str) -> None:
        raise ValueError(constant)

    return json.loads(_STRING_OR_VARIABLE.sub(marked, text), parse_constant=refuse, strict=False)


def _expression(data: Any, code: Code, values: Values) -> str:
    def text(marked: str) -> str:
        return with_variables(marked[1:], code, lambda text: values.text(text, ""))

    if isinstance(data, dict):
        pairs = (f"{text(key)}: {_expression(item, code, values)}" for key, item in data.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(data, list):
        return f"[{', '.join(_expression(item, code, values) for item in data)}]"
    if not isinstance(data, str):
        return literal(data)
    variable = whole_variable(data[1:]) if data.startswith("=") else None
    return values.value(variable) if variable else text(data)
