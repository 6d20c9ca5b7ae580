"""Text as adjacent string literals, each of which fits on a line."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from studio.model.kinds import literal

_WIDTH = 66
"""What is left of 88 columns for a keyword argument, or inside nested brackets."""
_WORD = re.compile(r"[^ \n\u2e80-\uffff]{1,66} *\n*|[^\n]? *\n*")
"""Chinese and Japanese have no spaces, so each of their characters is a word."""


@dataclass(frozen=True)
class Inserted:
    expression: str


_Line = list[str | Inserted]


def text_source(pieces: Iterable[str | Inserted]) -> str:
    """An expression for the text, with a literal for each of its lines unless it is short."""
    lines = [line for line in _lines(pieces) if line]
    written, whole = map(_literal, lines), _literal([word for line in lines for word in line])
    if len(lines) <= 1 or _width(whole) <= _WIDTH:
        return whole
    return "(\n" + "".join(f"        {line}\n" for line in written) + "    )"


def _lines(pieces: Iterable[str | Inserted]) -> Iterator[_Line]:
    line: _Line = []
    width = 0
    for word in (word for piece in pieces for word in _words(piece)):
        size = _width(_spelt(word))
        if width + size > _WIDTH:
            yield line
            line, width = [], 0
        line.append(word)
        width += size
        if isinstance(word, str) and word.endswith("\n"):
            yield line
            line, width = [], 0
    yield line


def _words(piece: str | Inserted) -> Iterable[str | Inserted]:
    return filter(None, _WORD.findall(piece)) if isinstance(piece, str) else [piece]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _literal(line: _Line) -> str:
    if all(isinstance(word, str) for word in line):
        return literal("".join(map(str, line)))
    return f'f"{"".join(map(_spelt, line))}"'


def _spelt(word: str | Inserted) -> str:
    """As it stands in an f-string."""
    if isinstance(word, Inserted):
        # Python 3.11 allows neither the outer quote nor a backslash inside an f-string's braces.
        return f"{{{word.expression}}}".replace('"', "'")
    special = {'"': '\\"', "'": "'", "{": "{{", "}": "}}"}
    return "".join(special.get(letter) or repr(letter)[1:-1] for letter in word)
