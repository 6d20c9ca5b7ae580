"""Says whether a graph that a program runs on import is the one that is being loaded."""

from __future__ import annotations

import ast
import importlib.util
import inspect
import sys
from collections.abc import Iterator
from enum import IntEnum
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ...core.syntax import Function
from ...engine.chains.parts import members
from ...engine.compat import Graph
from ...engine.failures import is_users
from . import syntax
from .uses import is_users_module

Names = dict[str, Any]

_MAKERS = {"compile", "entrypoint", "create_agent", "create_react_agent", "create_deep_agent"}
_DEEPEST = 8


class Likeness(IntEnum):
    OTHER = 0
    RELATED = 1
    """A part of the target or a twin of it. The program may need its result."""
    TARGET = 2


def same(graph: Any, other: Any) -> bool:
    """Whether both come from one builder, or are copies of one graph."""
    if isinstance(other, StateGraph):
        return getattr(graph, "builder", None) is other
    if not isinstance(other, Pregel):
        return False
    if hasattr(graph, "builder"):
        return same(graph, getattr(other, "builder", None))
    return bool(graph.nodes == other.nodes)


class Search:
    """Follows the entry through the names of modules that are only half imported."""

    def __init__(self, names: Names, entry: str, frames: list[FrameType]) -> None:
        self._names, self._entry, self._frames = names, entry, frames
        self._lines = {
            id(f.f_globals): f.f_lineno for f in frames if f.f_code.co_name == "<module>"
        }

    def entry_names(self) -> list[str]:
        """The globals from which the target is made. With no entry, any that may be a graph."""
        if self._entry:
            nodes = ast.walk(ast.parse(self._entry, mode="eval"))
            return [node.id for node in nodes if isinstance(node, ast.Name)]
        later = [
            name
            for statement in self._later(self._names)
            if self._makes_graph(statement)
            for name in _bound_by(statement)
        ]
        graphs = [name for name, v in self._names.items() if isinstance(v, Pregel | StateGraph)]
        return later or graphs

    def likeness(self, graph: Graph, makers: set[CodeType]) -> Likeness:
        """`makers` are the user's functions that were running when the graph was made."""
        entries = [self._entry] if self._entry else self.entry_names()
        if not entries and next(iter(self._lines), None) == id(self._names):
            return Likeness.TARGET
        running = {frame.f_code for frame in self._frames}
        best = Likeness.OTHER
        for entry in entries:
            node = ast.parse(entry, mode="eval").body
            now = self._names.get(entry), Likeness.TARGET
            for value, sure in (now, *self._sources(node, self._names, 0)):
                if _holds(graph, value) or (makers - running).intersection(_codes(value)):
                    best = max(best, sure)
                elif isinstance(value, Pregel) and _holds(value, graph):
                    best = max(best, Likeness.RELATED)
        return best

    def _sources(self, node: ast.AST, names: Names, depth: int) -> Iterator[tuple[Any, Likeness]]:
        """The graphs, builders and factories that an expression's value comes or will come from."""
        if depth > _DEEPEST:
            return
        if isinstance(node, ast.Name):
            yield from self._named(node.id, names, depth + 1)
        elif isinstance(node, ast.Attribute):
            for owner, sure in self._sources(node.value, names, depth):
                if isinstance(owner, ModuleType):
                    yield from self._named(node.attr, vars(owner), depth + 1)
                elif isinstance(owner, Pregel | StateGraph):
                    yield from [(owner, sure)] if node.attr in ("compile", "with_config") else ()
                elif isinstance(owner, type | FunctionType):
                    yield owner, sure
                else:
                    yield inspect.getattr_static(owner, node.attr, None), sure
        elif isinstance(node, ast.Call):
            # With other arguments, one function may make the target and another graph too.
            varies = depth > 0 and bool(node.args or node.keywords)
            for value, sure in self._sources(node.func, names, depth):
                yield value, Likeness.RELATED if varies and _codes(value) else sure

    def _named(self, name: str, names: Names, depth: int) -> Iterator[tuple[Any, Likeness]]:
        later = [each for each in self._later(names) if name in _bound_by(each)]
        if name in names and not later:
            yield names[name], Likeness.TARGET
            for result in _results(names[name]):
                yield from self._sources(result, inspect.unwrap(names[name]).__globals__, depth)
        bindings = [each for each in _top_level(names) if name in _bound_by(each)]
        match bindings[-1] if bindings else None:
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                yield from self._sources(value, names, depth)
            case ast.Import(names=aliases):
                wanted = next((each.name for each in aliases if each.asname == name), name)
                yield sys.modules.get(wanted), Likeness.TARGET
            case ast.ImportFrom(module=module, names=aliases, level=level) if depth <= _DEEPEST:
                wanted = next((each.name for each in aliases if each.asname == name), name)
                source = "." * level + (module or "")
                source = importlib.util.resolve_name(source, names.get("__package__") or "-")
                yield sys.modules.get(f"{source}.{wanted}"), Likeness.TARGET
                if is_users_module(found := sys.modules.get(source)):
                    yield from self._named(wanted, vars(found), depth + 1)

    def _later(self, names: Names) -> list[ast.stmt]:
        line = self._lines.get(id(names), sys.maxsize)
        return [each for each in _top_level(names) if each.lineno > line]

    def _makes_graph(self, statement: ast.stmt) -> bool:
        """Whether it calls something that makes a graph, directly or through one function."""
        parts = getattr(statement, "decorator_list", [statement])
        calls = [n.func for part in parts for n in ast.walk(part) if isinstance(n, ast.Call)]
        called = {syntax.last_name(each) for each in calls if ast.unparse(each) != "re.compile"}
        inner = {n for name in called for c in _codes(self._names.get(name)) for n in c.co_names}
        for each in self._later(self._names):
            if isinstance(each, Function) and each.name in called:
                inner.update(map(syntax.last_name, ast.walk(each)))
        return bool(_MAKERS & (called | inner)) and not called & {"invoke", "stream", "batch"}


def _holds(graph: Graph, value: Any) -> bool:
    if not isinstance(graph, Pregel):
        return any(part is value for part in members(graph))
    parts = (graph, *(inner for _, inner in graph.get_subgraphs(recurse=True)))
    return any(same(part, value) for part in parts)


def _top_level(names: Names) -> list[ast.stmt]:
    file = names.get("__file__") or "<none>"
    return list(syntax.top_level(syntax.tree_of(file))) if is_users(file) else []


def _bound_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.FunctionDef(name=name):
            return [name]
        case ast.AsyncFunctionDef(name=name):
            return [name]
    return []


def _codes(value: Any) -> list[CodeType]:
    return [each.__code__ for each in syntax.functions_of(value)]


def _results(value: Any) -> Iterator[ast.expr]:
    """What a function of the user's returns, where that depends on none of its own variables."""
    for code in _codes(value) if isinstance(value, FunctionType) else ():
        function = syntax.definition(code) if is_users(code.co_filename) else None
        for node in ast.walk(function) if function else ():
            if isinstance(node, ast.Return | ast.Yield) and node.value:
                first = next((n.id for n in ast.walk(node.value) if isinstance(n, ast.Name)), "")
                if first not in (*code.co_varnames, *code.co_cellvars):
                    yield node.value
