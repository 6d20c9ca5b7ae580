"""What can be read from a user's function or expression without running it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from studio.model.kinds.bodies import Body
from studio.model.kinds.trees import (
    Function,
    called,
    key_named,
    last_function,
    last_name,
    options,
    own_nodes,
    parameters,
    parse,
    returned,
    text_of,
)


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
    updates = [update for _, update in Body(function).updates if isinstance(update, ast.Dict)]
    jumps = [(_destination(node), node.lineno) for node in _jumps(function)]
    return FunctionFacts(
        function.name,
        isinstance(function, ast.AsyncFunctionDef),
        tuple(called(d) or last_name(d) for d in function.decorator_list),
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


def _destination(value: ast.expr) -> str | None:
    is_end = getattr(value, "id", "") == "END" or text_of(value) == "__end__"
    return "END" if is_end else text_of(value)


def _jumps(function: Function) -> Iterator[ast.expr]:
    calls = [node for node in own_nodes(function) if isinstance(node, ast.Call)]
    keywords = [{k.arg: k.value for k in c.keywords} for c in calls if called(c) == "Command"]
    if any("graph" in given for given in keywords):
        calls = []  # its Sends may be the parent's
    for send in (call for call in calls if called(call) == "Send"):
        yield from send.args[:1] or (each.value for each in send.keywords if each.arg == "node")
    for given in keywords:
        for goto in options(given["goto"]) if "goto" in given and "graph" not in given else ():
            items = [goto.elt] if isinstance(goto, ast.ListComp) else getattr(goto, "elts", [goto])
            yield from (item for item in items if called(item) != "Send")
