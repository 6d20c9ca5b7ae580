"""One HTTP request."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import ClassVar
from urllib.parse import urlsplit

from nodes_library import _body as body
from nodes_library import _http as shared
from nodes_library._writing import function, helper, imported, update
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Secret,
    Settings,
    Text,
    Variable,
    base_type,
    collects,
    literal,
)


class HttpRequest(NodeKind):
    id = "http"
    title = "HTTP request"
    category = "Tools and data"
    icon = "globe"
    description = "Calls a web API. Any status but 2xx fails the node."
    keywords = "api rest get post put patch delete fetch webhook url web 请求 接口 网络"
    keyword_settings: ClassVar[Mapping[str, Settings]] = {
        name.lower(): {"method": name} for name in ("POST", "PUT", "PATCH", "DELETE")
    }
    fields = (
        shared.METHOD,
        Field(
            "url",
            "Address",
            Control.PROMPT,
            help="Each {key} is escaped. An address that is only {key} is used as it is.",
            placeholder="https://example.com/orders/{order_id}",
            required=True,
        ),
        shared.headers_field(Control.PROMPT),
        body.FORMAT,
        Field(
            "body",
            "Fields",
            Control.ROWS,
            (),
            help="A value that is only {key} keeps its type.",
            columns=(
                Field("name", "Name", required=True),
                Field("value", "Value", Control.PROMPT, unquoted=True),
                shared.VARIABLE,
            ),
            shown_if=("body_format", ("fields", "form")),
        ),
        *body.template_fields(Control.PROMPT),
        Field(
            "output",
            "Response goes to",
            Control.STATE_KEY,
            help="A text key gets the body as it came, and any other gets it read as JSON.",
            access="write",
            key_type="str",
            collects=True,
        ),
        shared.query_field(Control.PROMPT),
        shared.SECONDS,
    )

    def starter(self, part: Part) -> Settings:
        return {"url": "http://localhost:8000/", "output": "response"}

    def summary(self, part: Part) -> str:
        host = shared.host_of(part["url"])
        place = (urlsplit(part["url"]).path.rstrip("/") or host) if host else part["url"]
        return f"{part['method']} {place}"

    def problems(self, part: Part) -> Iterable[Problem]:
        if not body.whole_variable(part["url"]):
            yield from shared.url_problems(part, "url")
        yield from shared.header_problems(part)
        yield from body.body_problems(part)

    def secrets(self, part: Part) -> Iterable[Secret]:
        return shared.header_secrets(part)

    def reaches(self, part: Part) -> Iterable[str]:
        return [shared.host_of(part["url"]) or Text("any address in {url}", url=part["url"])]

    def has_effect(self, part: Part) -> bool:
        return bool(part["method"] != "GET")

    def write(self, part: Part, code: Code) -> Action:
        url = part["url"].strip()
        escape = "" if body.whole_variable(url) else f"{helper(code, 'tools.web', 'in_url')}({{}})"
        address = shared.with_variables(url, code, lambda text: code.prompt(text, escape))
        options = {
            "headers": body.body_headers(part) | shared.pairs(part, "headers", code, code.prompt),
            "query": shared.pairs(part, "query", code, code.prompt),
        }
        values = body.Values(lambda variable: _as_json(part, variable, code), code.prompt)
        arguments = [
            literal(part["method"]),
            address,
            *(f"{name}={update(pairs)}" for name, pairs in options.items() if pairs),
            *body.body_arguments(part, code, values, _fields(part, code)),
            *shared.request_options(part, code),
        ]
        call = f"{helper(code, 'tools.web', 'send_request')}({', '.join(arguments)})"
        if not (key := part["output"]):
            return function(part, code, [call, "return {}"])
        value = "text"
        if collects(part.keys[key]):
            as_text = ", as_text=True" if part.keys[key].type == "list[str]" else ""
            value = f"{helper(code, 'tools.web_items', 'response_items')}(text{as_text})"
        elif (sort := base_type(part, key)) != "str":
            empty = {"dict": "{}", "list": "[]"}.get(sort, "None")
            value = f"{helper(code, 'tools.web_json', 'response_data')}(text, if_empty={empty})"
        return function(part, code, [f"text = {call}", f"return {update({key: value})}"])


def _fields(part: Part, code: Code) -> dict[str, str]:
    def value(text: str) -> str:
        variable = body.whole_variable(text)
        return _as_json(part, variable, code) if variable else code.prompt(text)

    has_fields = body.body_format(part) in ("fields", "form")
    return shared.pairs(part, "body", code, code.prompt, value) if has_fields else {}


def _as_json(part: Part, variable: Variable, code: Code) -> str:
    value = code.value(variable)
    if not variable.path and part.keys[variable.key].type in ("str", "int", "float", "bool"):
        return value
    return f"{imported(code, 'pydantic_core', 'to_jsonable_python')}({value})"
