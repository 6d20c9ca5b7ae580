"""How LangGraph code spells the state parameter, a state key, a `Command` and a `Send`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from studio.model.analysis.trees import FunctionNode, argument, called, conditional_values, text_of

INJECTED = ("config", "writer", "store", "previous", "runtime", "error")
"""The parameters that LangGraph fills in by name. The others keep their defaults."""


class KeyAccess(NamedTuple):
    owner: ast.expr
    key: ast.expr
    spelling: str
    """`[]`, `in`, or the name of the method or built-in that is called."""


def parameters(function: FunctionNode, bound: int | None = None) -> list[ast.arg]:
    """The positional parameters that are left for a caller to fill. The first takes the state.

    `bound` counts those that a method or a `partial` has filled. Without it, their names decide.
    """
    positional = [*function.args.posonlyargs, *function.args.args]
    if bound is None:
        return [each for each in positional if each.arg not in ("self", "cls")]
    return positional[bound:]


def key_access(node: ast.AST) -> KeyAccess | None:
    """Matches `owner[key]`, `key in owner`, `owner.get(key)`, `getattr(owner, key)` and so on."""
    match node:
        case ast.Subscript(owner, key):
            return KeyAccess(owner, key, "[]")
        case ast.Compare(key, [ast.In() | ast.NotIn()], [owner]):
            return KeyAccess(owner, key, "in")
        case ast.Call(ast.Attribute(owner, "get" | "pop" | "setdefault" as name), [key, *_]):
            return KeyAccess(owner, key, name)
        case ast.Call(_, [owner, key, *_]) if called(node) in ("getattr", "hasattr", "setattr"):
            return KeyAccess(owner, key, called(node))
    return None


def key_named(node: ast.AST, state: str) -> str | None:
    """The key in `state["key"]`, `state.get("key")` or `state.key`."""
    match key_access(node) or node:
        case KeyAccess(ast.Name(owner), key, "[]" | "get") if owner == state:
            return text_of(key)
        case ast.Attribute(ast.Name(owner), name) if owner == state:
            return None if hasattr(dict, name) or name.startswith(("model_", "_")) else name
    return None


def is_for_parent(node: ast.AST) -> bool:
    """Whether it is a `Command` for the graph around this one."""
    graph = argument(node, "Command", "graph")
    return graph is not None and not (isinstance(graph, ast.Constant) and graph.value is None)


def command_field(node: ast.AST, name: str) -> ast.expr | None:
    """The `goto` or the `update` of a `Command` for this graph."""
    return None if is_for_parent(node) else argument(node, "Command", name)


def send_target(node: ast.AST) -> ast.expr | None:
    return argument(node, "Send", "node", 0)


def choices(value: ast.expr) -> Iterator[ast.expr]:
    """Splits a router's result or a `goto` into the expressions that each choose a next node."""
    for option in conditional_values(value):
        yield from _listed_choices(option)


def _listed_choices(value: ast.expr) -> Iterator[ast.expr]:
    match value:
        case ast.BinOp(ast.List() | ast.ListComp() as left, ast.Add(), right):
            yield from (*choices(left), *choices(right))
        case ast.List(items) | ast.Tuple(items):
            yield from (choice for item in items for choice in _listed_choices(item))
        case _:
            yield value


def gotos(node: ast.AST) -> Iterator[ast.expr]:
    """The choices of a `Command` for this graph."""
    if goto := command_field(node, "goto"):
        yield from choices(goto)


def target_of(choice: ast.expr) -> ast.expr:
    """The expression that names the node, inside any comprehension and `Send`."""
    item = choice.elt if isinstance(choice, ast.ListComp) else choice
    return send_target(item) or item
