"""Questions about the text of the user's modules."""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

from ...core.syntax import Function, first_line, is_main_guard, parsed

_Point = tuple[int, int]


@functools.cache
def tree_of(file: str) -> ast.Module:
    """It is empty for a template, which is compiled under its own file's name."""
    return parsed("".join(linecache.getlines(file)))


def definition(code: CodeType) -> Function | None:
    functions = (node for node in ast.walk(tree_of(code.co_filename)) if isinstance(node, Function))
    wanted = code.co_name, code.co_firstlineno
    return next((node for node in functions if (node.name, first_line(node)) == wanted), None)


def functions_of(value: Any) -> list[FunctionType]:
    """What may run when this is called. For a class, that is any of its methods."""
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = (inspect.unwrap(each) for each in members if isinstance(each, FunctionType))
    return [each for each in functions if isinstance(each, FunctionType)]


def top_level(node: ast.AST) -> Iterator[ast.stmt]:
    """The statements that an import may run in the module's own scope, in order."""
    children = node.orelse if is_main_guard(node) else ast.iter_child_nodes(node)
    for child in children:
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, Function | ast.ClassDef | ast.expr):
            yield from top_level(child)


def taken_from(file: str, module: str) -> set[str]:
    """The names that a file imports from a module, or reads as its attributes."""
    short, nodes = module.rpartition(".")[2], list(ast.walk(tree_of(file)))
    aliases, taken = {short}, set[str]()
    for node in nodes:
        if isinstance(node, ast.alias) and node.asname and node.name.rpartition(".")[2] == short:
            aliases.add(node.asname)
        elif isinstance(node, ast.ImportFrom) and (node.module or "").rpartition(".")[2] == short:
            taken.update(alias.name for alias in node.names)
    if "*" in taken:
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own.update(node.arg for node in nodes if isinstance(node, ast.arg))
        taken.update(name.id for name in names if name.id not in own)
    attributes = (node for node in nodes if isinstance(node, ast.Attribute))
    return taken | {node.attr for node in attributes if last_name(node.value) in aliases}


def last_name(node: ast.AST) -> str:
    """The `c` of `a.b.c`."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def left_to_run(frame: FrameType) -> tuple[list[ast.stmt], ast.AST | None]:
    """The frame's current statement and those that would follow it, and the call that it is in."""
    code, at = frame.f_code, inspect.getframeinfo(frame, 0).positions
    owner = tree_of(code.co_filename) if code.co_name == "<module>" else definition(code)
    if owner is None or at is None or at.lineno is None:
        return [], None
    start, end = (at.lineno, at.col_offset or 0), (at.end_lineno, at.end_col_offset)
    left = _from(owner.body, start)
    calls = (node for node in ast.walk(left[0]) if isinstance(node, ast.Call)) if left else ()
    return left, next((c for c in calls if (c.end_lineno, c.end_col_offset) == end), None)


def _from(block: list[ast.stmt], point: _Point) -> list[ast.stmt]:
    for number, statement in enumerate(block):
        end = statement.end_lineno or 0, statement.end_col_offset or 0
        if (statement.lineno, statement.col_offset) <= point < end:
            return [*_inside(statement, point), *block[number + 1 :]]
    return []


def _inside(statement: ast.stmt, point: _Point) -> list[ast.stmt]:
    """Branches that were not taken are left out."""
    owners = [statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    for owner in owners:
        for part in ("body", "orelse", "finalbody"):
            if left := _from(getattr(owner, part, []), point):
                goes_on = owner is statement and part == "body" and not isinstance(owner, ast.If)
                left += getattr(statement, "orelse", []) if goes_on else []
                return left + ([] if part == "finalbody" else getattr(statement, "finalbody", []))
    return [statement]
