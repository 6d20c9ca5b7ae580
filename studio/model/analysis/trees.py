"""Questions about the syntax tree of the user's Python, with no knowledge of LangGraph."""

from __future__ import annotations

import ast
import textwrap
from functools import lru_cache
from typing import Any

from studio.model.syntax import parse_module

CACHE_SIZE = 2**15
"""How many texts a cache holds. With fewer than a project has, every pass would miss them all."""
Definition = ast.FunctionDef | ast.AsyncFunctionDef
FunctionNode = Definition | ast.Lambda
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_BLOCKS = ("cases", "body", "handlers", "orelse", "finalbody")
_TYPES = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.JoinedStr: "str"}


def parse(source: str) -> ast.Module | None:
    """The tree of a piece of code, which may be indented as a method is."""
    try:
        return parse_module(source if source[:1] not in " \t" else textwrap.dedent(source))
    except (SyntaxError, ValueError, RecursionError):
        return None


def nodes_in(tree: ast.AST, skip: tuple[type, ...] = ()) -> list[ast.AST]:
    """Lists everything below `tree` in the text's order, several times faster than `ast.walk`."""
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


def own_nodes(function: ast.AST) -> list[ast.AST]:
    """The nodes of a function, without the functions and classes inside it."""
    return nodes_in(function, SCOPES)


def return_values(function: FunctionNode) -> list[ast.expr]:
    """The expressions that a function returns. Only statements are walked, which is fast."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    found, waiting = [], function.body[::-1]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Return) and node.value:
            found.append(node.value)
        elif not isinstance(node, SCOPES):
            for block in reversed(_BLOCKS):
                waiting += reversed(getattr(node, block, ()))
    return found


def called(node: ast.AST | None) -> str:
    """The last name of what a call calls; empty if `node` is no call."""
    return last_name(node.func) if isinstance(node, ast.Call) else ""


def argument(node: ast.AST, callee: str, name: str, index: int | None = None) -> ast.expr | None:
    """What a call of `callee` is given by name or at `index`; nothing for any other node."""
    if not isinstance(node, ast.Call) or called(node) != callee:
        return None
    if index is not None and index < len(node.args):
        return node.args[index]
    return next((keyword.value for keyword in node.keywords if keyword.arg == name), None)


def last_name(node: ast.AST) -> str:
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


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
    """Unquotes in place, except a `Literal`'s values and an `Annotated`'s metadata."""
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


def conditional_values(value: ast.expr) -> list[ast.expr]:
    if isinstance(value, ast.IfExp):
        return [*conditional_values(value.body), *conditional_values(value.orelse)]
    return [value]
