"""The facts about a function that the checks, the compiler and the kinds rely on."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from studio.model.analysis.effects import Body, Effects
from studio.model.analysis.idioms import (
    INJECTED,
    choices,
    gotos,
    is_for_parent,
    key_named,
    parameters,
    send_target,
    target_of,
)
from studio.model.analysis.trees import (
    CACHE_SIZE,
    SCOPES,
    Definition,
    argument,
    called,
    last_name,
    nodes_in,
    own_nodes,
    parse,
    text_of,
)

_ACCESSES = (ast.Subscript, ast.Call, ast.Attribute)
_FILLED = (*INJECTED, "self", "cls", "run_manager", "callbacks")
_CATCH_INTERRUPT = {"Exception", "BaseException", "GraphInterrupt", "GraphBubbleUp"}


@dataclass(frozen=True)
class FunctionFacts:
    """What a function's text shows. Each table maps a name to a line on which it appears."""

    name: str = ""
    is_async: bool = False
    decorators: tuple[str, ...] = ()
    doc: str = ""
    parameters: tuple[str, ...] = ()
    takes_state: bool = False
    """Whether it has a parameter, or a `*args`, that the state can be given to."""
    unfilled: tuple[str, ...] = ()
    """Its parameters that have no default, and that LangGraph gives nothing."""
    owns_state: bool = False
    """Whether it only reads its state by key, so that nothing else can have added one."""
    reads: dict[str, int] = field(default_factory=dict)
    writes: dict[str, int] = field(default_factory=dict)
    returns: dict[str, int] = field(default_factory=dict)
    """The strings that it returns, alone or in a list, with `END` for the terminal."""
    jumps: dict[str, int] = field(default_factory=dict)
    """The nodes that it names in a `Command` or a `Send`."""
    computes_jumps: bool = False
    takes_one: bool = False
    """Whether it returns, or jumps to, a single name each time."""
    effects: Effects | None = None
    """What it does to the state, if it takes one. Decorators are not counted in."""
    swallowed_interrupts: tuple[int, ...] = ()
    """The lines, its helpers' included, that catch the exception by which `interrupt()` pauses."""


@lru_cache(maxsize=CACHE_SIZE)
def expression_reads(source: str) -> dict[str, int]:
    tree = parse(f"({source}\n)")
    return _reads(nodes_in(tree), "state") if tree else {}


@lru_cache(maxsize=CACHE_SIZE)
def function_facts(source: str, name: str = "") -> FunctionFacts:
    """Facts about the last top-level function, or the one called `name`; empty ones if none."""
    tree = _named_functions(source).get(name) if name else parse(source)
    statements = tree.body if isinstance(tree, ast.Module) else [tree]
    function = next((x for x in reversed(statements) if isinstance(x, Definition)), None)
    if tree is None or function is None:
        return FunctionFacts()
    names = tuple(each.arg for each in parameters(function))
    nodes = nodes_in(function)
    own = own_nodes(function) if any(isinstance(node, SCOPES) for node in nodes) else nodes
    body = Body(function, own)
    updates = [update for _, update in body.updates if isinstance(update, ast.Dict)]
    returned = [choice for value in body.returned for choice in choices(value)]
    jumps = [(_destination(node), node.lineno) for node in _jumps(own)]
    with_helpers = nodes_in(tree) if "interrupt" in source else []
    blocks = (node for node in with_helpers if isinstance(node, ast.Try | ast.With))
    return FunctionFacts(
        function.name,
        isinstance(function, ast.AsyncFunctionDef),
        tuple(called(d) or last_name(d) for d in function.decorator_list),
        ast.get_docstring(function) or "",
        names,
        takes_state=bool(names or function.args.vararg),
        unfilled=tuple(x for x in _required(function) if x not in (*names[:1], *_FILLED)),
        owns_state=bool(names) and _only_reads(nodes, names[0]),
        reads=_reads(nodes, names[0]) if names else {},
        writes={k: key.lineno for u in updates for key in u.keys if key and (k := text_of(key))},
        returns={to: value.lineno for value in returned if (to := _destination(value))},
        jumps={name: line for name, line in jumps if name},
        computes_jumps=any(name is None for name, _ in jumps),
        takes_one=bool(body.returned) and all(map(_is_one_name, body.returned)),
        effects=body.effects() if names else None,
        swallowed_interrupts=tuple(filter(None, map(_swallowing_line, blocks))),
    )


@lru_cache(maxsize=1)
def _named_functions(source: str) -> dict[str, Definition]:
    """The cache lets all the tools that are functions of the shared code share one parse."""
    tree = parse(source)
    return {each.name: each for each in (tree.body if tree else ()) if isinstance(each, Definition)}


def _reads(nodes: list[ast.AST], state: str) -> dict[str, int]:
    found: dict[str, int] = {}
    for node in nodes:
        if isinstance(node, _ACCESSES) and (key := key_named(node, state)):
            found.setdefault(key, node.lineno)
    return found


def _required(function: Definition) -> list[str]:
    spec, positional = function.args, parameters(function, 0)
    named = (x for x, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if not default)
    return [each.arg for each in (*positional[: len(positional) - len(spec.defaults)], *named)]


def _only_reads(nodes: list[ast.AST], state: str) -> bool:
    uses = 0
    for node in nodes:
        match node:
            case ast.Name(name) | ast.arg(name) if name == state:
                uses += 1
            case (
                ast.Subscript(ast.Name(name), _, ast.Load())
                | ast.Attribute(ast.Name(name), _, ast.Load())
                | ast.Return(ast.Name(name))
            ) if name == state:
                uses -= getattr(node, "attr", "") not in ("update", "setdefault")
    return uses == 1  # That one is the parameter itself.


def _is_one_name(value: ast.expr) -> bool:
    value = argument(value, "Command", "goto") or value
    return isinstance(value, ast.Constant) or getattr(value, "id", "") == "END"


def _destination(value: ast.expr) -> str | None:
    is_end = getattr(value, "id", "") == "END" or text_of(value) == "__end__"
    return "END" if is_end else text_of(value)


def _jumps(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    # Beside a command for the parent graph, a loose `Send` may name a node of either graph.
    if not any(map(is_for_parent, calls)):
        yield from filter(None, map(send_target, calls))
    for goto in (goto for call in calls for goto in gotos(call)):
        yield from map(target_of, goto.elts if isinstance(goto, ast.Set) else [goto])


def _swallowing_line(block: ast.Try | ast.With) -> int:
    """The line that keeps the pause of an `interrupt()` in `block` from LangGraph, or 0."""
    if not any(called(node) == "interrupt" for s in block.body for node in ast.walk(s)):
        return 0
    if isinstance(block, ast.With):
        managers = (item.context_expr for item in block.items)
        return next((m.lineno for m in managers if called(m) == "suppress" and _is_wide(m)), 0)
    catcher = next((h for h in block.handlers if h.type is None or _is_wide(h.type)), None)
    return catcher.lineno if catcher and not any(map(_raises_again, ast.walk(catcher))) else 0


def _is_wide(caught: ast.expr) -> bool:
    return any(last_name(node) in _CATCH_INTERRUPT for node in ast.walk(caught))


def _raises_again(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) and (node.exc is None or isinstance(node.exc, ast.Name))
