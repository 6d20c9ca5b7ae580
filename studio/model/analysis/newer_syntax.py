"""Lets this interpreter's `ast` read files that were written for a newer Python."""

from __future__ import annotations

import contextlib
import io
import re
import tokenize
from functools import lru_cache

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from studio.model.syntax import parse_expression, parse_module

MAX_LENGTH = 200_000
_MAX_DEPTH = 1_000
_NEWER = (cst.TypeAlias, cst.TypeParameters, cst.FormattedString, cst.TemplatedString)


def without_newer_syntax(pieces: list[str]) -> str:
    """Joins the pieces with newer forms masked byte for byte, so that every position holds."""
    text = "".join(pieces)
    if len(text) > MAX_LENGTH:
        return text
    # libcst is slow, so it gets only the definitions that need it, unless a cut fell in a string.
    parts = [_part(piece) for piece in pieces]
    return _whole(text) if None in parts else "".join(filter(None, parts))


@lru_cache(maxsize=1024)
def _part(text: str) -> str | None:
    for attempt in (str, _whole):
        with contextlib.suppress(SyntaxError):
            parse_module(masked := attempt(text))
            return masked
    return None


def _whole(text: str) -> str:
    if _depth(text) > _MAX_DEPTH:
        return text
    try:
        positions = MetadataWrapper(cst.parse_module(text), True).resolve(PositionProvider)
    except (cst.ParserSyntaxError, cst.CSTValidationError):
        return text
    starts = [0]
    for line in io.StringIO(text, newline=""):
        starts.append(starts[-1] + len(line))
    ranges = sorted(
        (
            starts[at.start.line - 1] + at.start.column,
            starts[at.end.line - 1] + at.end.column,
            id(n),
            n,
        )
        for n, at in positions.items()
        if isinstance(n, _NEWER) or _is_bare_tuple_handler(n)
    )
    pieces, done = [], 0
    for start, end, _, node in ranges:
        if start >= done:
            old, new = _masked(node, text[start:end])
            pieces += [text[done:start], new]
            done = start + len(old)
    return "".join(pieces) + text[done:]


def _depth(text: str) -> int:
    """A bound on the depth of the syntax. libcst overflows the stack, which ends the process."""
    runs, deepest = [0], 0
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(text, newline=None).readline):
            if token.string in ("(", "[", "{"):
                runs.append(runs[-1])
            elif token.string in (")", "]", "}") and len(runs) > 1:
                runs.pop()
            elif token.string == "," or token.type == tokenize.NEWLINE:
                runs[-1] = runs[-2] if len(runs) > 1 else 0
            runs[-1] += token.type not in (tokenize.STRING, tokenize.COMMENT, tokenize.NL)
            deepest = max(deepest, runs[-1])
    return deepest + text.count("elif")


def _is_bare_tuple_handler(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.ExceptHandler) and isinstance(node.type, cst.Tuple)


def _masked(node: cst.CSTNode, text: str) -> tuple[str, str]:
    """The start of `text` that is replaced, and what replaces it."""
    if isinstance(node, cst.TypeAlias):
        head = text[: text.index("=")]
        return head, _padded(node.name.value, head)
    if isinstance(node, cst.ExceptHandler):
        head = text[: text.index(":")]
        return head, head.replace(",", "|") if "(" not in head else head
    if isinstance(node, cst.TypeParameters):
        return text, _padded("", text)
    try:
        parse_expression(text)
    except SyntaxError:
        # The mask is an f-string with only a name in it, so its text counts as unknown.
        return text, _padded('f"{_}"', text)
    return text, text


def _padded(start: str, text: str) -> str:
    """Pads `start` with blanks to the size and the lines of `text`."""
    first, *rest = (len(line.encode()) for line in re.split(r"\r?\n", text))
    return "\\\n".join([start.ljust(first), *(" " * size for size in rest)])
