"""Leaves a module in the middle of a statement, without running any more of the user's lines."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager
from types import CodeType
from typing import Any

BUILTIN = "__sgstudio_stop__"
"""The name by which rewritten code knows `StopLoading`."""

_IN_THE_WAY = re.compile(
    rb"except\s*:|BaseException|SystemExit|finally\s*:|^\s{0,4}with\b", re.MULTILINE
)
_left_open: list[object] = []


class KeptOpen:
    """A top-level `with` that the graph may need, such as the one that opened its store."""

    def __init__(self, manager: AbstractContextManager[Any]) -> None:
        self._manager = manager

    def __enter__(self) -> Any:
        return self._manager.__enter__()

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> bool | None:
        if isinstance(error, StopLoading):
            _left_open.append(self._manager)  # A generator would be closed when it is collected.
            return False
        return self._manager.__exit__(kind, error, trace)


class StopLoading(SystemExit):
    """It is a `SystemExit` because asyncio lets that out of any task, however it is gathered."""

    kept_open = KeptOpen

    @staticmethod
    def is_absent() -> bool:
        return not isinstance(sys.exception(), StopLoading)


def stoppable(source: bytes | str, file: str) -> CodeType:
    """The module's code, in which no `except` or `finally` sees a `StopLoading`."""
    data = source if isinstance(source, bytes) else source.encode(errors="replace")
    if not _IN_THE_WAY.search(data):
        return compile(source, file, "exec", dont_inherit=True)
    tree = ast.parse(source, file)
    for statement, at_top in list(_statements(tree, True)):
        if isinstance(statement, ast.Try):
            _let_through(statement)
        elif at_top and isinstance(statement, ast.With):
            for item in statement.items:
                if item.optional_vars:
                    item.context_expr = _call("kept_open", item.context_expr, item.context_expr)
    return compile(tree, file, "exec", dont_inherit=True)


def _statements(node: ast.AST, at_top: bool) -> Iterator[tuple[ast.AST, bool]]:
    yield node, at_top
    at_top &= not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield from _statements(child, at_top)


def _let_through(statement: ast.Try) -> None:
    if statement.handlers:
        handler = ast.ExceptHandler(ast.Name(BUILTIN, ast.Load()), None, [ast.Raise()])
        ast.fix_missing_locations(ast.copy_location(handler, statement.handlers[0]))
        statement.handlers.insert(0, handler)
    if final := statement.finalbody:
        guarded = ast.If(_call("is_absent", final[0]), final, [])
        statement.finalbody = [ast.copy_location(guarded, final[0])]


def _call(method: str, place: ast.AST, *arguments: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(BUILTIN, ast.Load()), method, ast.Load())
    call = ast.copy_location(ast.Call(function, list(arguments), []), place)
    return ast.fix_missing_locations(call)
