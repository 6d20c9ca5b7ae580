"""Parses Python piece by piece, so that a patch parses only what it changed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping

from studio.model.syntax import parse_module

_DEFINITION = re.compile(r"(?:(?<=\n\n)|(?<=\n\r\n))(?=def |async def |class |@|\w+ = )")
"""Where a top-level statement starts, unless that is inside a string."""
_PIECE = 4_000

Pieces = Mapping[tuple[int, str], list[ast.stmt]]
"""Statements, by the number of lines above them and their text."""


def parse(text: str) -> ast.Module:
    try:
        return parse_module(text)
    except SyntaxError:
        # This loads libcst, which is slow to import and which most programs never need.
        from studio.model.analysis.newer_syntax import without_newer_syntax

        return parse_module(without_newer_syntax(_DEFINITION.split(text)))


def parse_pieces(text: str, known: Pieces) -> Pieces:
    """Parses the pieces that are not `known`. Other threads get their turn between pieces."""
    pieces, above = {}, 0
    try:
        for piece in _cut(text):
            key = above, piece
            pieces[key] = known.get(key) or parse_module("\n" * above + piece).body
            above += len(piece.encode().splitlines())
    except SyntaxError:  # The cause is newer syntax, a mistake, or a cut in a string.
        return {(0, text): parse(text).body}
    return pieces


def _cut(text: str) -> Iterator[str]:
    start = 0
    while found := _DEFINITION.search(text, start + _PIECE):
        yield text[start : found.start()]
        start = found.start()
    yield text[start:]
