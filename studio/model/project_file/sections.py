"""Cuts valid TOML into headers and entries, each with the comments that stand above it.

tomlkit gives such a comment to the table before, where it would go when that table is deleted.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field

_STRING = r"""(?s:"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5})|"(?:\\.|[^"\\])*"|'[^']*'"""
_BARE = re.compile(r"\[*([\w.-]+)(?: = |\]+)")
_TOKEN = re.compile(rf"{_STRING}|#.*|[\[\]{{}}=\n]")


@dataclass(frozen=True)
class Line:
    """A header or an entry, which may run over several lines of text."""

    lead: str
    """The blank lines and comments above."""
    key: str
    """The text up to the value, as it is written; empty for a header."""
    value: str
    tail: str
    """The comment after the value, and the line end."""

    @property
    def text(self) -> str:
        return self.lead + self.key + self.value + self.tail

    @property
    def path(self) -> tuple[str, ...]:
        if bare := _BARE.fullmatch(self.key or self.value):
            return tuple(bare[1].split("."))
        path: list[str] = []
        value = tomllib.loads(f"{self.key}0" if self.key else self.value)
        while value and isinstance(value, dict):
            ((name, value),) = value.items()
            path.append(name)
        return tuple(path)


@dataclass(frozen=True)
class TomlSection:
    header: Line
    entries: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(line.text for line in (self.header, *self.entries))


def comments(text: str) -> str:
    return "".join(f"{token}\n" for token in _TOKEN.findall(text) if token.startswith("#"))


def split(text: str) -> tuple[list[TomlSection], str]:
    """The sections, of which the first has no header, and the comments after the last."""
    sections = [TomlSection(Line("", "", "", ""))]
    length = 0
    for line in _lines(text):
        length += len(line.text)
        if line.key:
            sections[-1].entries.append(line)
        else:
            sections.append(TomlSection(line))
    return sections, text[length:]


def _lines(text: str) -> Iterator[Line]:
    lead = start = depth = 0
    equals = comment = None
    for token in _TOKEN.finditer(text):
        mark = token[0][0]
        depth += (mark in "[{") - (mark in "]}")
        if depth:
            continue
        if mark == "=" and equals is None:
            equals = token.end()
        elif mark == "#":
            comment = token.start()
        elif mark == "\n":
            if body := text[start : token.start() if comment is None else comment].rstrip():
                end = start + len(body)
                value = end - len(text[equals:end].lstrip()) if equals else start
                yield Line(
                    text[lead:start], text[start:value], text[value:end], text[end : token.end()]
                )
                lead = token.end()
            start, equals, comment = token.end(), None, None
