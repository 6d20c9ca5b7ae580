"""One HTTP request."""

from __future__ import annotations

from collections.abc import Iterable
from urllib.parse import urlsplit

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
    literal,
    prompt_pieces,
)


class HttpRequest(NodeKind):
    id = "http"
    title = "HTTP request"
    category = "Tools and data"
    icon = "globe"
    description = "Calls a web API. A status of 400 or more fails the node."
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
        Field(
            "body",
            "JSON body",
            Control.ROWS,
            (),
            help="A value that is only {key} keeps its type.",
            columns=(
                Field("name", "Name", required=True),
                Field("value", "Value", Control.PROMPT, unquoted=True),
                shared.VARIABLE,
            ),
            shown_if=("method", ("POST", "PUT", "PATCH", "DELETE")),
        ),
        Field(
            "output",
            "Response goes to",
            Control.STATE_KEY,
            help="A text key gets the body as it came, and any other gets it read as JSON.",
            access="write",
            key_type="str",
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
        if not _whole(part["url"]):
            yield from shared.url_problems(part, "url")
        yield from shared.header_problems(part)

    def secrets(self, part: Part) -> Iterable[Secret]:
        return shared.header_secrets(part)

    def reaches(self, part: Part) -> Iterable[str]:
        return [shared.host_of(part["url"]) or Text("any address in {url}", url=part["url"])]

    def has_effect(self, part: Part) -> bool:
        return bool(part["method"] != "GET")

    def write(self, part: Part, code: Code) -> Action:
        url = part["url"].strip()
        escape = "" if _whole(url) else f"{helper(code, 'tools.web', 'in_url')}({{}})"
        arguments = [literal(part["method"]), code.prompt(url, escape)]
        for field in ("headers", "query"):
            if pairs := shared.pairs(part, field, code, code.prompt):
                arguments.append(f"{field}={update(pairs)}")
        if part["body"] and part["method"] != "GET":
            body = shared.pairs(part, "body", code, lambda text: _json(text, code))
            arguments.append(f"json={update(body)}")
        arguments += shared.request_options(part, code)
        call = f"{helper(code, 'tools.web', 'send_request')}({', '.join(arguments)})"
        if not (key := part["output"]):
            return function(part, code, [call, "return {}"])
        is_text = base_type(part, key) == "str"
        value = "text" if is_text else f"{imported(code, 'json')}.loads(text)"
        return function(part, code, [f"text = {call}", f"return {update({key: value})}"])


def _whole(text: str) -> Variable | None:
    pieces = prompt_pieces(text.strip())
    return pieces[0] if len(pieces) == 1 and isinstance(pieces[0], Variable) else None


def _json(text: str, code: Code) -> str:
    variable = _whole(text)
    return code.read(variable.key) if variable and not variable.path else code.prompt(text)
