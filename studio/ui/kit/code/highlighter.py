"""Syntax colours, worked out only for the lines in view so that a long file opens at once."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QSyntaxHighlighter, QTextDocument
from shiboken6 import isValid

from studio.ui.kit.theme import color, theme

_TOKENS = (
    ("Token.Comment", "faint"),
    ("Token.Keyword", "purple"),
    ("Token.Operator.Word", "purple"),
    ("Token.Literal.String.Interpol", "warning"),
    ("Token.Literal.String", "success"),
    ("Token.Literal.Number", "warning"),
    ("Token.Name.Function", "accent"),
    ("Token.Name.Class", "accent"),
    ("Token.Name.Tag", "accent"),
    ("Token.Name.Decorator", "warning"),
    ("Token.Name.Builtin", "teal"),
    ("Token.Name.Exception", "teal"),
    ("Token.Generic.Inserted", "success"),
    ("Token.Generic.Deleted", "danger"),
    ("Token.Generic.Subheading", "accent"),
)
_OPEN_QUOTES = ("", '"""', "'''")
_STRING = re.compile(r'''#.*|("""|\'\'\')(?:\\.|.)*?(\1|$)|"(?:\\.|[^"])*"|'(?:\\.|[^'])*\'''')
_VARIABLE = re.compile(r"\{[^\W\d]\w*(?:\.\w+(?:[ -]\w+)*)*\}")
_LONGEST_LINE = 2000
_LEXER_DELAY_MS = 100
_lexers: dict[str, Any] = {}


def utf16_length(text: str) -> int:
    """The length in UTF-16 units, in which Qt counts positions."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, language: str) -> None:
        super().__init__(document)
        self._language = language
        self._lines = range(0)
        theme.changed.connect(self.recolour)
        self._ready = language in _lexers or language in ("text", "prompt")
        self._loading = False

    def _load(self) -> None:
        """Load the lexer on another thread, since that takes several frames' time."""
        loading = asyncio.get_event_loop().run_in_executor(None, _load_lexer, self._language)
        loading.add_done_callback(lambda _: self._begin() if isValid(self) else None)

    def _begin(self) -> None:
        self._ready = True
        self.recolour()

    def show_lines(self, lines: range) -> None:
        if not (self._ready or self._loading):
            self._loading = True
            QTimer.singleShot(_LEXER_DELAY_MS, self, self._load)
        known, self._lines = self._lines, lines
        for number in lines if self._ready else ():
            if number not in known:
                self.rehighlightBlock(self.document().findBlockByNumber(number))

    def recolour(self) -> None:
        lines, self._lines = self._lines, range(0)
        self.show_lines(lines)

    def highlightBlock(self, text: str) -> None:
        opening = _OPEN_QUOTES[max(0, self.previousBlockState())]
        if self._language == "python":
            self.setCurrentBlockState(_OPEN_QUOTES.index(_left_open(opening + text)))
        if self._ready and self.currentBlock().blockNumber() in self._lines:
            for start, part, token in self._spans(opening + text[:_LONGEST_LINE]):
                skipped = max(0, len(opening) - start)
                before = text[: max(0, start - len(opening))]
                self.setFormat(utf16_length(before), utf16_length(part[skipped:]), color(token))

    def _spans(self, line: str) -> Iterator[tuple[int, str, str]]:
        if self._language == "prompt":
            yield from ((found.start(), found[0], "accent") for found in _VARIABLE.finditer(line))
        elif self._language != "text":
            for start, kind, part in _lexers[self._language].get_tokens_unprocessed(line + "\n"):
                if token := token_for(kind):
                    yield start, part, token


def _left_open(line: str) -> str:
    """The triple quote that is still open at the end of a line."""
    if '"""' not in line and "'''" not in line:
        return ""
    return next((found[1] for found in _STRING.finditer(line) if found[1] and not found[2]), "")


def _load_lexer(language: str) -> None:
    _lexers[language] = lexer_for(language)


def lexer_for(language: str) -> Any:
    """Call it off the window's thread, since Pygments is slow to import."""
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)


@cache
def token_for(kind: object) -> str:
    """The theme's colour for one of Pygments' kinds of token, if it has one."""
    return next((token for prefix, token in _TOKENS if str(kind).startswith(prefix)), "")
