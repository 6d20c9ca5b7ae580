"""Proves from a function's text that it reads only certain keys.

The editor's analysis lists the keys that it can see. Here a key that is missed would keep a wrong
route or result, so every use of the state must be accounted for, in the function that was loaded.
"""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
from collections.abc import Collection
from typing import Any

from ..core.syntax import Function, first_line, parsed

_INTROSPECTION = {"locals", "vars", "eval", "exec"}
_MAX_DEPTH = 4


def keys_read(
    function: Any, keys: Collection[str], position: int = 0, depth: int = 0, part: str = ""
) -> set[str] | None:
    """The keys that it may read from its argument at `position`, or `None` if that is unknown.

    With `part`, they are the keys of that attribute of the argument.
    """
    if inspect.ismethod(function):
        function, position = function.__func__, position + 1
    if not inspect.isfunction(function) or depth > _MAX_DEPTH:
        return None
    code = function.__code__
    if position >= code.co_argcount or _INTROSPECTION.intersection(code.co_names):
        return None
    state = code.co_varnames[position]
    source = "".join(linecache.getlines(code.co_filename))
    definitions = [
        each
        for each in _definitions(source).get(code.co_firstlineno, ())
        if getattr(each, "name", "<lambda>") == code.co_name
        if any(isinstance(node, ast.arg) and node.arg == state for node in ast.walk(each))
    ]
    if not definitions:
        return None
    found: set[str] = set()
    # Several lambdas on one line cannot be told apart, so all of them count.
    nodes = [node for each in definitions for node in ast.walk(each)]
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    for node in nodes:
        if not (isinstance(node, ast.Name) and node.id == state):
            continue
        holder: ast.expr = node
        use, left = parents[node], part
        if part and isinstance(use, ast.Attribute):
            if use.attr != part:
                continue
            holder, use, left = use, parents[use], ""
        if not left and (key := _key(use, parents.get(use), keys)):
            found.add(key)
            continue
        helper, place = _helper(function, holder, use)
        if (inside := keys_read(helper, keys, place, depth + 1, left)) is None:
            return None
        found |= inside
    return found


def _key(use: ast.AST, outer: ast.AST | None, keys: Collection[str]) -> str | None:
    is_called = isinstance(outer, ast.Call) and outer.func is use
    match use, outer:
        case ast.Subscript(_, ast.Constant(str(key))), _:
            return key
        case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()]), _:
            return key
        case ast.Attribute(_, "get"), ast.Call(_, [ast.Constant(str(key)), *_]) if is_called:
            return key
        case ast.Attribute(_, key), _ if key in keys and not is_called and not hasattr(dict, key):
            return key
    return None


def _helper(function: Any, state: ast.expr, use: ast.AST) -> tuple[Any, int]:
    """The function of the same module that the state is passed to, and in which place."""
    match use:
        case ast.Call(ast.Name(name), arguments) if state in arguments:
            code = function.__code__
            is_global = name not in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
            if is_global and not any(isinstance(each, ast.Starred) for each in arguments):
                return function.__globals__.get(name), arguments.index(state)
    return None, 0


@functools.lru_cache(maxsize=4)
def _definitions(source: str) -> dict[int, list[ast.AST]]:
    """The functions of a file by their first line, which may be a decorator's."""
    found: dict[int, list[ast.AST]] = {}
    for node in ast.walk(parsed(source)):
        if isinstance(node, Function | ast.Lambda):
            found.setdefault(first_line(node), []).append(node)
    return found
