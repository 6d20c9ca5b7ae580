"""What can be read from a user's function or expression without running it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from studio.model.kinds.bodies import Body, Effects
from studio.model.kinds.trees import (
    Function,
    called,
    key_named,
    last_function,
    last_name,
    nodes_in,
    options,
    parameters,
    parse,
    text_of,
)

REMEMBERED = 2**15
"""How many texts a cache holds. With fewer than a project has, every pass would miss them all."""
_ACCESSES = (ast.Subscript, ast.Call, ast.Attribute)
_SCOPE = re.compile(r"\b(?:def|lambda|class)\b")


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
    takes_one: bool = False
    """Whether it returns, or jumps to, a single name each time."""
    effects: Effects | None = None
    """What it does to the state, if it takes one and no decorator stands between."""


@lru_cache(maxsize=REMEMBERED)
def expression_reads(source: str) -> dict[str, int]:
    tree = parse(f"({source}\n)")
    return _reads(nodes_in(tree), "state") if tree else {}


@lru_cache(maxsize=REMEMBERED)
def function_facts(source: str, name: str = "") -> FunctionFacts:
    """Facts about the last top-level function, or the one called `name`; empty ones if none."""
    function = _function(source, name)
    if function is None:
        return FunctionFacts()
    names, body = parameters(function), Body(function)
    updates = [update for _, update in body.updates if isinstance(update, ast.Dict)]
    jumps = [(_destination(node), node.lineno) for node in _jumps(body.nodes)]
    has_inner = len(_SCOPE.findall(source)) > 1
    return FunctionFacts(
        function.name,
        isinstance(function, ast.AsyncFunctionDef),
        tuple(called(d) or last_name(d) for d in function.decorator_list),
        ast.get_docstring(function) or "",
        names,
        reads=_reads(nodes_in(function) if has_inner else body.nodes, names[0]) if names else {},
        writes={k: key.lineno for u in updates for key in u.keys if key and (k := text_of(key))},
        returns={to: value.lineno for value in body.returned if (to := _destination(value))},
        jumps={name: line for name, line in jumps if name},
        computes_jumps=any(name is None for name, _ in jumps),
        takes_one=bool(body.returned) and all(map(_is_one_name, body.returned)),
        effects=body.effects() if names and not function.decorator_list else None,
    )


def _function(source: str, name: str) -> Function | None:
    if name:
        return _functions(source).get(name)
    return last_function(parse(source))


@lru_cache(maxsize=1)
def _functions(source: str) -> dict[str, Function]:
    """Read once for all the tools that are functions of the shared code."""
    tree = parse(source)
    return {each.name: each for each in (tree.body if tree else ()) if isinstance(each, Function)}


def _reads(nodes: list[ast.AST], state: str) -> dict[str, int]:
    found: dict[str, int] = {}
    for node in nodes:
        if isinstance(node, _ACCESSES) and (key := key_named(node, state)):
            found.setdefault(key, node.lineno)
    return found


def _is_one_name(value: ast.expr) -> bool:
    if isinstance(value, ast.Call) and called(value) == "Command":
        value = next((each.value for each in value.keywords if each.arg == "goto"), value)
    return isinstance(value, ast.Constant) or getattr(value, "id", "") == "END"


def _destination(value: ast.expr) -> str | None:
    is_end = getattr(value, "id", "") == "END" or text_of(value) == "__end__"
    return "END" if is_end else text_of(value)


def _jumps(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    keywords = [{k.arg: k.value for k in c.keywords} for c in calls if called(c) == "Command"]
    if any("graph" in given for given in keywords):
        calls = []  # its Sends may be the parent's
    for send in (call for call in calls if called(call) == "Send"):
        yield from send.args[:1] or (each.value for each in send.keywords if each.arg == "node")
    for given in keywords:
        for goto in options(given["goto"]) if "goto" in given and "graph" not in given else ():
            items = [goto.elt] if isinstance(goto, ast.ListComp) else getattr(goto, "elts", [goto])
            yield from (item for item in items if called(item) != "Send")
