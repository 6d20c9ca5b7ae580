"""A function's text as the user edits it: moved to the margin, with plain line ends."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable

from studio.source.parsing import parse
from studio.source.text import Place


def function_text(place: Place) -> str:
    lines = [line.decode() for line in place.file.lines[place.line - 1 : place.end_line]]
    lines = [line.rstrip("\r\n") for line in lines]
    if indent := place.indent:
        lines = _shifted(lines, place.node, place.line, lambda line: line.removeprefix(indent))
    return "\n".join(lines) + "\n"


def indented(code: str, indent: str) -> str:
    """Indents code from the margin, as the inverse of `function_text`. Raises `SyntaxError`."""
    lines = code.rstrip("\n").split("\n")
    return "\n".join(_shifted(lines, parse(code), 1, lambda x: x and indent + x)) + "\n"


def with_tabs(code: str) -> str:
    """Converts indents of four spaces to tabs."""

    def tabbed(line: str) -> str:
        return re.sub(r"^(?:    )+", lambda spaces: "\t" * (len(spaces[0]) // 4), line)

    return "\n".join(_shifted(code.split("\n"), parse(code), 1, tabbed))


def _shifted(lines: list[str], tree: ast.AST, first: int, shift: Callable[[str], str]) -> list[str]:
    """Lines inside a string are its value, so they stay; a docstring's may move."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    inside = {
        number
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant | ast.JoinedStr) and node not in docstrings
        if node.end_lineno != node.lineno and _is_triple(lines[node.lineno - first], node)
        for number in range(node.lineno + 1, (node.end_lineno or 0) + 1)
    }
    return [line if number in inside else shift(line) for number, line in enumerate(lines, first)]


def _is_triple(line: str, node: ast.expr) -> bool:
    rest = line.encode()[node.col_offset :].decode()
    return '"""' in rest or "'''" in rest or rest.endswith("\\")
