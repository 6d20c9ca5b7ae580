"""Which lines of a Python file a run can pause at."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator

from .errors import ErrorCode, StudioError
from .syntax import Function, first_line

_Statement = ast.stmt | ast.ExceptHandler | ast.match_case


class Statements:
    """A run pauses once before each statement, however many lines that has.

    In a text that cannot be parsed, as for a newer Python, each line counts as a statement.
    """

    def __init__(self, text: str, parse: Callable[[str], ast.Module] = ast.parse) -> None:
        self._starts: dict[int, int] = {}
        self._blocks: dict[int, int] = {}
        """The last line of each `with` block, by its first."""
        self._places: dict[int, int] | None = None
        try:
            tree = parse(text.removeprefix("\ufeff"))
        except (SyntaxError, ValueError, RecursionError):
            return
        self._places = {}
        for node in ast.walk(tree):  # Inner nodes come later, and so take their lines over.
            if isinstance(node, _Statement):
                lines = _head(node)
                self._starts |= dict.fromkeys(lines, lines.start)
            if isinstance(node, ast.With | ast.AsyncWith):
                self._blocks[node.lineno] = node.end_lineno or 0
            elif isinstance(node, Function):
                self._places |= _places_in(node)
            elif isinstance(node, ast.Lambda):
                self._places[node.body.lineno] = node.body.lineno

    def start(self, line: int) -> int:
        """The first line of the statement that this line is part of."""
        return self._starts.get(line, line)

    def begins(self, line: int, before: int) -> bool:
        """Whether a frame that has gone from the line `before` to this one begins a statement."""
        start = self.start(line)
        # Python comes back to the line of a `with` as it leaves the block.
        return start != self.start(before) and not start < before <= self._blocks.get(start, 0)

    def place(self, line: int, file: str) -> int:
        """Where a breakpoint on this line pauses. The error for a line with none names `file`."""
        if self._places is None:
            return line
        if line not in self._places:
            raise StudioError(
                ErrorCode.REQUEST,
                "A run never comes to line {line} of {file}. "
                "Choose a line of code inside a function.",
                line=line,
                file=file,
            )
        return self._places[line]


def _head(node: _Statement) -> range:
    """The lines of a statement, without those of its block."""
    if isinstance(node, ast.match_case):
        first, last = node.pattern.lineno, node.pattern.end_lineno or 0
    else:
        first, last = first_line(node), node.end_lineno or 0
    if inner := next(_inner(node), None):
        last = _head(inner).start - 1
    return range(first, max(first, last) + 1)


def _inner(node: ast.AST) -> Iterator[_Statement]:
    return (child for child in ast.iter_child_nodes(node) if isinstance(child, _Statement))


def _running(node: ast.AST) -> Iterator[range]:
    """The statements of a function that do something, without those of the functions in it."""
    for child in _inner(node):
        is_text = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
        is_hint = isinstance(child, ast.AnnAssign) and child.value is None
        if is_text or is_hint or isinstance(child, ast.Global | ast.Nonlocal):
            continue
        yield _head(child)
        if not isinstance(child, Function):
            yield from _running(child)


def _places_in(function: Function) -> dict[int, int]:
    """A line with no code of its own, such as the `def`, leads to the next statement."""
    places: dict[int, int] = {}
    first = _head(function).start
    for lines in _running(function):
        places |= dict.fromkeys(range(first, lines.stop), lines.start)
        first = max(first, lines.stop)
    return places
