"""What can be read from a user's function or expression without running it."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from studio.model.syntax import parse_module

Function = ast.FunctionDef | ast.AsyncFunctionDef
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


@dataclass(frozen=True)
class FunctionFacts:
    """Each table gives the line on which a name first appears."""

    name: str = ""
    is_async: bool = False
    decorators: tuple[str, ...] = ()
    doc: str = ""
    parameters: tuple[str, ...] = ()
    reads: dict[str, int] = field(default_factory=dict)
    writes: dict[str, int] = field(default_factory=dict)
    returns: dict[str, int] = field(default_factory=dict)
    """The strings that it returns, with `END` for the terminal."""
    jumps: dict[str, int] = field(default_factory=dict)
    """The nodes that it names in a `Command` or a `Send`."""
    computes_jumps: bool = False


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
    return _last_name(node.func) if isinstance(node, ast.Call) else ""


def _last_name(node: ast.AST) -> str:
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
    return [option for value in values if value for option in _options(value)]


def update_of(value: ast.expr) -> ast.expr | None:
    """The state update in a returned value, unless it is meant for the parent graph."""
    if not isinstance(value, ast.Call) or called(value) != "Command":
        return value
    keywords = {keyword.arg: keyword.value for keyword in value.keywords}
    return None if "graph" in keywords else keywords.get("update")


@lru_cache(maxsize=8192)
def expression_reads(source: str) -> dict[str, int]:
    tree = parse(f"({source}\n)")
    return _reads(tree, "state") if tree else {}


@lru_cache(maxsize=8192)
def function_facts(source: str, name: str = "") -> FunctionFacts:
    """Facts about the last top-level function, or the one called `name`; empty ones if none."""
    function = last_function(parse(source), name)
    if function is None:
        return FunctionFacts()
    names, values = parameters(function), returned(function)
    updates = [update for value in values if isinstance(update := update_of(value), ast.Dict)]
    jumps = [(_destination(node), node.lineno) for node in _jumps(function)]
    return FunctionFacts(
        function.name,
        isinstance(function, ast.AsyncFunctionDef),
        tuple(called(d) or _last_name(d) for d in function.decorator_list),
        ast.get_docstring(function) or "",
        names,
        reads=_reads(function, names[0]) if names else {},
        writes={k: key.lineno for u in updates for key in u.keys if key and (k := text_of(key))},
        returns={to: value.lineno for value in values if (to := _destination(value))},
        jumps={name: line for name, line in jumps if name},
        computes_jumps=any(name is None for name, _ in jumps),
    )


def _reads(tree: ast.AST, state: str) -> dict[str, int]:
    found = ((key_named(node, state), node) for node in ast.walk(tree))
    return {key: node.lineno for key, node in found if key and isinstance(node, ast.expr)}


def _options(value: ast.expr) -> list[ast.expr]:
    if isinstance(value, ast.IfExp):
        return [*_options(value.body), *_options(value.orelse)]
    return [value]


def _destination(value: ast.expr) -> str | None:
    is_end = getattr(value, "id", "") == "END" or text_of(value) == "__end__"
    return "END" if is_end else text_of(value)


def _jumps(function: Function) -> Iterator[ast.expr]:
    calls = [node for node in own_nodes(function) if isinstance(node, ast.Call)]
    keywords = [{k.arg: k.value for k in c.keywords} for c in calls if called(c) == "Command"]
    if any("graph" in given for given in keywords):
        calls = []  # its Sends may be the parent's
    yield from (call.args[0] for call in calls if called(call) == "Send" and call.args)
    for given in keywords:
        for goto in _options(given["goto"]) if "goto" in given and "graph" not in given else ():
            items = [goto.elt] if isinstance(goto, ast.ListComp) else getattr(goto, "elts", [goto])
            yield from (item for item in items if called(item) != "Send")
