"""What the kinds that make requests have in common."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from nodes_library._writing import secret
from studio.model.kinds import Code, Control, Field, Part, Problem, Secret, literal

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


def headers_field(value: Control) -> Field:
    columns = (
        Field("name", "Name", required=True, placeholder="Authorization"),
        Field("value", "Value", value, placeholder="Bearer"),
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


def host_of(url: str) -> str:
    """The host and port of an address; empty if it is not an http or https one."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return ""
    return parts.netloc.rpartition("@")[2] if parts.scheme in ("http", "https") else ""


def url_problems(part: Part, field: str) -> Iterator[Problem]:
    url = part[field].strip()
    if not host_of(url):
        message = f"The address in “{part.name}” must start with http:// or https:// and a host."
        yield part.problem("bad-url", message, field=field)
    elif re.match(r"\w+://[^/]*:[^/]*@", url):
        message = (
            f"The address in “{part.name}” holds a password, which would be saved and exported. "
            "Send it in a header, from an environment variable."
        )
        yield part.problem("secret-in-project", message, field=field)


def variable_problems(part: Part, field: str = "key_env") -> Iterator[Problem]:
    if part[field] and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", part[field]):
        message = (
            f"“{part.name}” needs the name of an environment variable, such as MY_API_KEY, "
            "and not the key itself."
        )
        yield part.problem("secret-in-project", message, field=field)


def header_problems(part: Part, url_field: str = "url") -> Iterator[Problem]:
    for row in part.rows("headers"):
        yield from variable_problems(row)
        name, value = row["name"].strip(), row["value"].strip()
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            message = f"“{name}” cannot name a header of “{part.name}”. Use letters, digits and -."
            yield row.problem("bad-setting", message)
        is_private = re.search(r"authorization|api-?key|token|secret|cookie", name, re.IGNORECASE)
        if is_private and value and not row["key_env"] and "{" not in value:
            message = (
                f"The header “{name}” of “{part.name}” would be saved and exported with its value. "
                "Put the secret in .env and name its variable."
            )
            yield row.problem("secret-in-project", message)
        host = host_of(part[url_field])
        if row["key_env"] and (not host or "{" in host):
            message = (
                f"“{part.name}” would send {row['key_env']} to a host that the run chooses. "
                "Write the host out in the address, followed by /."
            )
            yield part.problem("secret-to-any-host", message, field=url_field)


def header_secrets(part: Part) -> list[Secret]:
    host = host_of(part["url"])
    return [Secret(row["key_env"], host) for row in part.rows("headers") if row["key_env"]]


def headers(part: Part, code: Code, text: Callable[[str], str] = literal) -> str:
    def value(row: Part) -> str:
        given = row["value"].strip()
        if not row["key_env"]:
            return text(given)
        key = secret(code, row["key_env"])
        return f"{text(given if given.endswith('=') else given + ' ')} + {key}" if given else key

    pairs = (f"{literal(row['name'].strip())}: {value(row)}" for row in part.rows("headers"))
    return f"{{{', '.join(pairs)}}}"
