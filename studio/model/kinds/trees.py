"""Small questions about the syntax tree of a user's function."""

from __future__ import annotations

import ast
import textwrap
from functools import lru_cache
from typing import Any

from studio.model.syntax import parse_module

Function = ast.FunctionDef | ast.AsyncFunctionDef
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_TYPES = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.JoinedStr: "str"}


def parse(source: str) -> ast.Module | None:
    """The tree of a piece of code, which may be indented as a method is."""
    try:
        return parse_module(source if source[:1] not in " \t" else textwrap.dedent(source))
    except (SyntaxError, ValueError, RecursionError):
        return None


def last_function(tree: ast.Module | None) -> Function | None:
    return next((s for s in reversed(tree.body if tree else []) if isinstance(s, Function)), None)


def parameters(function: Function) -> tuple[str, ...]:
    names = (argument.arg for argument in (*function.args.posonlyargs, *function.args.args))
    return tuple(name for name in names if name not in ("self", "cls"))


def nodes_in(tree: ast.AST, skip: tuple[type, ...] = ()) -> list[ast.AST]:
    """Everything below `tree`, in the order of the text. Several times faster than `ast.walk`."""
    found: list[ast.AST] = []
    waiting: list[Any] = [tree]
    skip = (*skip, ast.expr_context)
    while waiting:
        node = waiting.pop()
        if type(node) is list:
            waiting += reversed(node)
        elif isinstance(node, ast.AST) and (node is tree or not isinstance(node, skip)):
            found.append(node)
            for name in reversed(node._fields):
                waiting.append(getattr(node, name, None))
    return found[1:]


def called(node: ast.AST | None) -> str:
    """The last name of what a call calls; empty if `node` is no call."""
    return last_name(node.func) if isinstance(node, ast.Call) else ""


def last_name(node: ast.AST) -> str:
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def key_named(node: ast.AST, state: str) -> str | None:
    """The key in `state["key"]`, `state.get("key")` or `state.key`."""
    match node:
        case ast.Subscript(ast.Name(owner), key) if owner == state:
            return text_of(key)
        case ast.Call(ast.Attribute(ast.Name(owner), "get"), [key, *_]) if owner == state:
            return text_of(key)
        case ast.Attribute(ast.Name(owner), name) if owner == state:
            return None if hasattr(dict, name) or name.startswith(("model_", "_")) else name
    return None


@lru_cache(maxsize=1024)
def unquoted(annotation: str) -> str:
    """A type with its forward references spelt out, as `list[Order]` for `list["Order"]`."""
    tree = parse(f"({annotation}\n)") if "'" in annotation or '"' in annotation else None
    match tree:
        case ast.Module([ast.Expr(value)]):
            before, after = ast.unparse(value), ast.unparse(unquoted_tree(value))
            annotation = annotation if before == after else after
    return annotation.strip()


def unquoted_tree(node: ast.expr) -> ast.expr:
    """Changes `node`. The texts of a `Literal` and the remarks of an `Annotated` are no types."""
    match node:
        case ast.Constant(str(text)):
            match parse(f"({text}\n)"):
                case ast.Module([ast.Expr(value)]):
                    return unquoted_tree(value)
        case ast.Subscript(owner, ast.Tuple(items)) if last_name(owner) == "Annotated":
            items[:1] = map(unquoted_tree, items[:1])
        case ast.Subscript(owner, inner) if last_name(owner) != "Literal":
            node.slice = unquoted_tree(inner)
        case ast.Tuple(items) | ast.List(items):
            items[:] = map(unquoted_tree, items)
        case ast.BinOp(left, _, right):
            node.left, node.right = unquoted_tree(left), unquoted_tree(right)
    return node


def type_of(value: ast.expr) -> str:
    if isinstance(value, ast.Constant) and value.value is not None:
        return type(value.value).__name__
    return _TYPES.get(type(value), "Any")


def options(value: ast.expr) -> list[ast.expr]:
    if isinstance(value, ast.IfExp):
        return [*options(value.body), *options(value.orelse)]
    return [value]
