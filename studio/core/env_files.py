"""Reads a `.env` file as python-dotenv does, since a user's environment may lack that library."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

_SETTING = re.compile(
    r"""
    ^[^\S\n]*+ (?:export[^\S\n]++)? (?:'(?P<quoted_name>[^'\n]+)'|(?P<name>[^=\#\s]++)) [^\S\n]*+ =
    (?:
        [^\S\n]*+ (?P<quoted>'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+") [^\S\n]*+ (?:\#[^\n]*+)? $
        | (?P<bare>[^\n]*+)
    )
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_COMMENT = re.compile(r"\s#")
_ESCAPES = {"'": re.compile(r"\\[\\']"), '"': re.compile(r"""\\[\\'"abfnrtv]""")}
_VARIABLE = re.compile(r"\$\{([^}:]*+)(?::-([^}]*+))?\}")


class Setting(NamedTuple):
    name: str
    value: str | None
    """It has none if its quotes do not fit."""
    written: str
    """What stands between its quotes, which a simpler reader takes for the value."""


def values_in(text: str) -> dict[str, str]:
    return {name: value for name, value, _ in settings_in(text) if value is not None}


def settings_in(text: str) -> Iterator[Setting]:
    """A name may be set more than once. Lines end in a line feed."""
    variables = dict(os.environ)
    for found in _SETTING.finditer(text):
        name = found["name"] or found["quoted_name"]
        if quoted := found["quoted"]:
            written = quoted[1:-1]
            value = _ESCAPES[quoted[0]].sub(
                lambda x: codecs.decode(x[0], "unicode-escape"), written
            )
        else:
            value = written = _COMMENT.split(found["bare"])[0].strip()
            if written.startswith(tuple(_ESCAPES)):
                yield Setting(name, None, written.split(written[0])[1])
                continue
        variables[name] = _VARIABLE.sub(lambda x: variables.get(x[1], x[2] or ""), value)
        yield Setting(name, variables[name], written)
