"""Small questions about the syntax tree of a user's function."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterator

from studio.model.syntax import parse_module

Function = ast.FunctionDef | ast.AsyncFunctionDef
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


def parse(source: str) -> ast.Module | None:
    """The tree of a piece of code, which may be indented as a method is."""
    try:
        return parse_module(source if source[:1] not in " \t" else textwrap.dedent(source))
    except (SyntaxError, ValueError, RecursionError):
        return None


def last_function(tree: ast.Module | None, name: str = "") -> Function | None:
    functions = (s for s in reversed(tree.body if tree else []) if isinstance(s, Function))
    return next((function for function in functions if name in ("", function.name)), None)


def parameters(function: Function) -> tuple[str, ...]:
    names = (argument.arg for argument in (*function.args.posonlyargs, *function.args.args))
    return tuple(name for name in names if name not in ("self", "cls"))


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Everything in a function but what its inner functions and classes hold."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _SCOPES):
            yield child
            yield from own_nodes(child)


def called(node: ast.AST | None) -> str:
    """The last name of what a call calls; empty if `node` is no call."""
    return last_name(node.func) if isinstance(node, ast.Call) else ""


def last_name(node: ast.AST) -> str:
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def key_named(node: ast.AST, state: str) -> str | None:
    """The key in `state["key"]`, `state.get("key")` or `state.key`."""

    def is_state(value: ast.AST) -> bool:
        return isinstance(value, ast.Name) and value.id == state

    if isinstance(node, ast.Subscript) and is_state(node.value):
        return text_of(node.slice)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
        return (
            text_of(node.args[0]) if called(node) == "get" and is_state(node.func.value) else None
        )
    if isinstance(node, ast.Attribute) and is_state(node.value):
        is_method = hasattr(dict, node.attr) or node.attr.startswith(("model_", "_"))
        return None if is_method else node.attr
    return None


def returned(function: Function) -> list[ast.expr]:
    """Each value that a function may return, with conditional expressions taken apart."""
    values = (node.value for node in own_nodes(function) if isinstance(node, ast.Return))
    return [option for value in values if value for option in options(value)]


def options(value: ast.expr) -> list[ast.expr]:
    if isinstance(value, ast.IfExp):
        return [*options(value.body), *options(value.orelse)]
    return [value]
