"""Questions about Python text that the editor and the user's process both ask."""

from __future__ import annotations

import ast
import functools
from typing import Any, TypeGuard

Function = ast.FunctionDef | ast.AsyncFunctionDef
_MAIN = ("__name__ == '__main__'", "'__main__' == __name__")


@functools.lru_cache(maxsize=64)
def parsed(text: str) -> ast.Module:
    """The tree is shared, and must not be changed. It is empty if the text is no Python."""
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def first_line(node: Any) -> int:
    """It may be a decorator's, as the first line of a function's code is."""
    return int(min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))))


def is_main_guard(node: ast.AST | None) -> TypeGuard[ast.If]:
    """Whether it is an `if` whose body runs only in a script."""
    return isinstance(node, ast.If) and _needs_main(node.test)


def _needs_main(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp):
        return (any if isinstance(test.op, ast.And) else all)(map(_needs_main, test.values))
    return ast.unparse(test) in _MAIN


def is_under_main(tree: ast.AST, line: int) -> bool:
    guards = (node.body for node in ast.walk(tree) if is_main_guard(node))
    return any(first_line(body[0]) <= line <= (body[-1].end_lineno or 0) for body in guards)
