"""What the kinds that make requests have in common."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from nodes_library._writing import secret
from studio.model.kinds import (
    Code,
    Control,
    Field,
    FieldType,
    Part,
    Problem,
    Secret,
    Text,
    is_typed_secret,
    literal,
)

METHOD = Field(
    "method",
    "Method",
    Control.CHOICE,
    "GET",
    choices=tuple((name, name) for name in ("GET", "POST", "PUT", "PATCH", "DELETE")),
)
SECONDS = Field(
    "request_timeout", "Request timeout (s)", Control.NUMBER, 30, minimum=0.01, advanced=True
)


VARIABLE = Field("key_env", "Or the variable", placeholder="MY_API_KEY")

_KEY = re.compile(r"\$\{env:([A-Za-z_]\w*)\}", re.ASCII)
"""How a text names the variable that holds a key."""
_TEXTS = ("url", "command", "folder", "value", "json", "text")
"""The fields in which it may."""
_TABLES = ("headers", "query", "body", "environment")

_SCHEMES = ("bearer", "basic", "token", "bot")
"""What may stand before a key in a header."""


def query_field(value: FieldType) -> Field:
    columns = (
        Field("name", "Name", required=True),
        Field("value", "Value", value, unquoted=True),
        VARIABLE,
    )
    return Field("query", "Query", Control.ROWS, (), columns=columns, advanced=True)


def headers_field(value: FieldType) -> Field:
    columns = (
        Field("name", "Name", required=True, placeholder="Authorization"),
        Field("value", "Value", value, placeholder="Bearer", unquoted=True),
        Field("key_env", "Then the variable", placeholder="MY_API_KEY"),
    )
    return Field(
        "headers",
        "Headers",
        Control.ROWS,
        (),
        help="Never type a key here: name the environment variable that holds it.",
        columns=columns,
    )


def with_variables(
    text: str, code: Code, write: Callable[[str], str] = literal, through: str = ""
) -> str:
    """An expression for text with `${env:NAME}` in it. `through` formats each key, as `f({})`."""
    pieces = (
        (through or "{}").format(secret(code, piece)) if at % 2 else write(piece)
        for at, piece in enumerate(_KEY.split(text))
        if piece
    )
    return " + ".join(pieces) or '""'


def host_of(url: str) -> str:
    """The host and port of an address; empty if it is not an http or https one."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return ""
    return parts.netloc.rpartition("@")[2] if parts.scheme in ("http", "https") else ""


def holds_secret(text: str) -> bool:
    """Whether an address or a command has a password, or a key as a named value."""
    text = re.sub(r"://[^/\s]*\{\}@", "://", _KEY.sub("{}", text))
    pairs = re.findall(r"(?:[?&]|--)([\w-]+)[= ]([^&\s{][^&\s]*)", text)
    named = any(is_typed_secret(name) and len(value) >= 8 for name, value in pairs)
    return named or bool(re.search(r"://([^/\s]*:[^/\s]+|[^/\s]{20,})@", text))


def url_problems(part: Part, field: str) -> Iterator[Problem]:
    if holds_secret(part[field]):
        message = Text(
            "The address in “{name}” holds a key or a password, which would be saved "
            "and exported. Put it in .env, and name its variable in a header or the "
            "query.",
            name=part.name,
        )
        yield part.problem("secret-in-project", message, field=field)
    elif not host_of(part[field]):
        message = Text(
            "The address in “{name}” must start with http:// or https:// and a host.",
            name=part.name,
        )
        yield part.problem("bad-url", message, field=field)


def is_variable(text: str) -> bool:
    """Whether `text` names an environment variable, and is not a key pasted in its place."""
    random = len(text) >= 20 and text != text.upper() and any(map(str.isdigit, text))
    return text.isidentifier() and text.isascii() and not random


def variable_problems(part: Part, field: str = "key_env") -> Iterator[Problem]:
    if part[field] and not is_variable(part[field]):
        message = Text(
            "“{name}” needs the name of an environment variable, such as MY_API_KEY, "
            "and not the key itself.",
            name=part.name,
        )
        yield part.problem("secret-in-project", message, field=field)


def header_problems(part: Part) -> Iterator[Problem]:
    """Mistakes in the rows of a part whose `url` a run may fill in."""
    yield from row_problems(part)
    if key_variables(part) and "{" in (host_of(part["url"]) or part["url"]):
        message = Text(
            "“{name}” would send a key to a host that the run chooses. "
            "Write the host out in the address, followed by /.",
            name=part.name,
        )
        yield part.problem("secret-to-any-host", message, field="url")


def row_problems(part: Part) -> Iterator[Problem]:
    """Mistakes in the rows of the headers, the query, the body and the environment."""
    for row in _rows(part, "headers"):
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name := row["name"].strip(), re.ASCII):
            message = Text(
                "“{name}” cannot name a header of “{node}”. Use letters, digits and -.",
                name=name,
                node=part.name,
            )
            yield row.problem("bad-setting", message)
    for row in _rows(part):
        yield from variable_problems(row)
        name, value = row["name"].strip(), row["value"].strip().lower()
        is_prefix = value.endswith("=") and row["key_env"]
        is_literal = "{" not in value and not any(scheme.startswith(value) for scheme in _SCHEMES)
        is_header = row.row and row.row[0].key == "headers"
        is_named = is_typed_secret(name, None if is_header else value)
        if is_literal and not is_prefix and (is_named or holds_secret(value)):
            message = Text(
                "“{name}” in “{node}” would be saved and exported with its value. "
                "Put the secret in .env and name its variable.",
                name=name,
                node=part.name,
            )
            yield row.problem("secret-in-project", message)


def openai_secrets(part: Part) -> list[Secret]:
    """The key for an OpenAI-compatible server. Only OpenAI's own gets one that is not named."""
    host = host_of(part["base_url"])
    variable = part["key_env"] or ("OPENAI_API_KEY" if host == "api.openai.com" else "")
    return [Secret(variable, host)] if variable else []


def openai_key(part: Part, code: Code) -> str:
    # With no key given, the client would send OPENAI_API_KEY to whatever server this is.
    return next((secret(code, each.name) for each in openai_secrets(part)), '"none"')


def request_options(part: Part, code: Code) -> list[str]:
    """The last arguments of `send_request`."""
    clean = [f"clean={code.without_keys()}"] if header_secrets(part) else []
    return [*clean, f"timeout={literal(part['request_timeout'])}"]


def key_variables(part: Part) -> list[str]:
    """The variables that its rows and its texts name."""
    texts = (holder[field.key] for holder, field in part.entries if field.key in _TEXTS)
    named = [name for text in texts for name in _KEY.findall(text)]
    return list(dict.fromkeys([*named, *filter(None, (row["key_env"] for row in _rows(part)))]))


def header_secrets(part: Part) -> list[Secret]:
    return [Secret(name, host_of(part["url"])) for name in key_variables(part)]


def pairs(
    part: Part,
    field: str,
    code: Code,
    text: Callable[[str], str] = literal,
    whole: Callable[[str], str] | None = None,
) -> dict[str, str]:
    """The names in a table of rows, with an expression for each value.

    `whole` writes a value that holds no key, where that need not be text.
    """

    def value(row: Part) -> str:
        given = row["value"].strip()
        if not row["key_env"]:
            has_key = _KEY.search(given)
            return with_variables(given, code, text) if has_key else (whole or text)(given)
        key = secret(code, row["key_env"])
        before = given if given.endswith("=") else f"{given} "
        return f"{with_variables(before, code, text)} + {key}" if given else key

    return {row["name"].strip(): value(row) for row in part.rows(field)}


def _rows(part: Part, *tables: str) -> list[Part]:
    shown = (field.key for holder, field in part.entries if holder is part)
    return [row for key in shown if key in (tables or _TABLES) for row in part.rows(key)]
