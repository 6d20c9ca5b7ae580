"""Reads what the lines after a demo call would define or change, without running them."""

from __future__ import annotations

import ast
import contextlib
import inspect
import os
import sys
from collections import ChainMap
from collections.abc import Iterator, MutableMapping, MutableSequence, MutableSet
from dataclasses import dataclass, field
from importlib.util import resolve_name
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

from langchain_core.runnables import Runnable

from ...core.syntax import Function, is_main_guard
from ...engine.failures import is_users
from . import syntax
from .uses import Uses, is_users_module

_CONTAINERS = (MutableMapping, MutableSequence, MutableSet)
_WRITERS = (
    *("add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "reverse"),
    *("rotate", "setdefault", "sort", "update"),
)
"""How the methods that change a container begin."""
_READERS = (
    *("get", "aget", "list", "alist", "search", "asearch", "similarity", "find", "fetch", "read"),
    *("is_", "as_", "to_", "model_dump", "copy", "format", "count", "exists", "match", "embed"),
    *("print", "log", "flush", "close", "commit", "compile", "pretty"),
)
"""How a library's methods begin that leave their object as a graph needs it. Others may not."""
_PROCESS_WIDE = ("load_dotenv", "chdir", "putenv", "seed", "setlocale", "set_llm_cache")
_CHANGE_ARGUMENT = ("setattr", "delattr", "shuffle")


@dataclass(frozen=True)
class Change:
    """A global name that is bound, objects that are changed, or else the process's settings."""

    name: str
    file: str
    line: int
    bound_in: dict[str, Any] | None = None
    objects: tuple[Any, ...] = ()

    def touches(self, uses: Uses) -> bool:
        if self.bound_in is not None:
            return uses.has_name(self.bound_in, self.name)
        return not self.objects or any(map(uses.has_object, self.objects))


def changes_after(frames: list[FrameType]) -> list[Change]:
    """What these frames would do from here on, in the functions that they call too."""
    found = _Found()
    for frame in frames:
        left, current = syntax.left_to_run(frame)
        code = frame.f_code
        own = dict.fromkeys((*code.co_varnames, *code.co_cellvars, *code.co_freevars))
        local = None if code.co_name == "<module>" else own | dict(frame.f_locals)
        reader = _Reader(found, code.co_filename, frame.f_globals, local, current)
        for statement in left:
            reader.visit(statement)
    return found.changes


@dataclass
class _Found:
    changes: list[Change] = field(default_factory=list)
    defined: dict[tuple[str, str], ast.AST] = field(default_factory=dict)
    """The functions and classes of the lines that are left, by file and name."""
    followed: set[tuple[Any, ...]] = field(default_factory=set)


class _Reader(ast.NodeVisitor):
    def __init__(
        self,
        found: _Found,
        file: str,
        names: dict[str, Any],
        local: dict[str, Any] | None,
        current: ast.AST | None = None,
    ) -> None:
        """`local` is `None` at the top level. `current` is the call that is being left."""
        self._found, self._file, self._names, self._current = found, file, names, current
        self._local = frozenset(local or ())
        self._values = ChainMap(local or {}, names)

    def visit_If(self, node: ast.If) -> None:
        for part in node.orelse if is_main_guard(node) else ast.iter_child_nodes(node):
            self.visit(part)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        """Its body runs only when it is called."""

    def visit_comprehension(self, node: ast.comprehension) -> None:
        self.visit(node.iter)

    def visit_FunctionDef(self, node: Function | ast.ClassDef) -> None:
        self._bind(node.name, node)
        self._found.defined[self._file, node.name] = node
        for decorator in node.decorator_list:
            called = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
            self.visit(ast.copy_location(called, decorator))

    visit_AsyncFunctionDef = visit_ClassDef = visit_FunctionDef

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        origin = "." * getattr(node, "level", 0) + (getattr(node, "module", None) or "")
        origin = resolve_name(origin, self._names.get("__package__") or "-")
        source = sys.modules.get(origin)
        self._follow_import(origin)
        for alias in node.names:
            self._follow_import(f"{origin}.{alias.name}".lstrip("."))
            name = alias.asname or alias.name.partition(".")[0]
            if source:
                new = vars(source).get(alias.name)
            else:
                new = sys.modules.get(alias.name if alias.asname else name)
            # Notebooks that were saved as scripts import the same things again and again.
            if name not in self._names or new not in (None, self._names[name]):
                self._bind(name, node)
                self._values[name] = new

    visit_ImportFrom = visit_Import

    def visit_Assign(self, node: ast.Assign) -> None:
        self.generic_visit(node)
        for target in node.targets:
            if isinstance(target, ast.Name):
                self._values[target.id] = self._value(node.value)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.generic_visit(node)
        if isinstance(self._value(node.target), _CONTAINERS):
            self._change(node.target)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._bind(node.id, node)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            return
        if is_users_module(owner := self._value(node.value)):
            self._add(syntax.last_name(node), node, bound_in=vars(owner))
        elif isinstance(owner, ModuleType):
            self._add(ast.unparse(node), node)
        else:
            self._change(node.value)

    visit_Subscript = visit_Attribute

    def visit_Call(self, node: ast.Call) -> None:
        if node is self._current:
            return
        self.generic_visit(node)
        name, function = syntax.last_name(node.func), self._value(node.func)
        owner = self._value(node.func.value) if isinstance(node.func, ast.Attribute) else None
        is_method = owner is not None and not isinstance(owner, ModuleType)
        given = [owner] * is_method + [self._value(argument) for argument in node.args]
        named = {each.arg: self._value(each.value) for each in node.keywords if each.arg}
        if isinstance(node.func, ast.Name) and (self._file, name) in self._found.defined:
            self._follow(
                self._found.defined[self._file, name], self._file, self._names, given, named
            )
        elif functions := _users_functions(function):
            given = [None, *given] if isinstance(function, type) else given
            for each in functions:
                if definition := syntax.definition(each.__code__):
                    file = each.__code__.co_filename
                    self._follow(definition, file, each.__globals__, given, named)
        elif is_method:
            if _may_change(owner, name):
                self._change(node.func.value)  # type: ignore[attr-defined]
        elif name in _PROCESS_WIDE:
            self._add(f"{name}()", node)
        elif name in _CHANGE_ARGUMENT and node.args:
            self._change(node.args[0])

    def _follow(
        self,
        node: ast.AST,
        file: str,
        names: dict[str, Any],
        given: list[Any],
        named: dict[str, Any],
    ) -> None:
        key = (node, *map(id, (*given, *named.values())))
        if key in self._found.followed:
            return
        self._found.followed.add(key)
        if isinstance(node, ast.ClassDef):
            for member in node.body:
                self._follow(member, file, names, [None, *given], named)
        elif isinstance(node, Function):
            parameters = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
            local = dict.fromkeys(_locals_of(node)) | dict(zip(parameters, given, strict=False))
            reader = _Reader(self._found, file, names, local | named)
            for statement in node.body:
                reader.visit(statement)

    def _follow_import(self, module: str) -> None:
        """A module of the user's may register something as it is imported."""
        if not module or module in sys.modules or (module,) in self._found.followed:
            return
        self._found.followed.add((module,))
        stem = module.replace(".", "/")
        files = (Path(root, stem + end) for root in sys.path for end in ("/__init__.py", ".py"))
        if (file := next(filter(Path.is_file, files), None)) and is_users(str(file)):
            package = module if file.stem == "__init__" else module.rpartition(".")[0]
            reader = _Reader(self._found, str(file), {"__package__": package}, None)
            reader.visit(syntax.tree_of(str(file)))

    def _value(self, node: ast.AST) -> Any:
        """What a name, an attribute or an item is now, or `None`. No code of its own is run."""
        if isinstance(node, ast.Name):
            return self._values.get(node.id)
        if isinstance(node, ast.Attribute):
            return inspect.getattr_static(self._value(node.value), node.attr, None)
        if isinstance(node, ast.Subscript) and type(whole := self._value(node.value)) in (
            dict,
            list,
        ):
            with contextlib.suppress(ValueError, LookupError, TypeError):
                return whole[ast.literal_eval(node.slice)]
            return next(iter(whole.values() if isinstance(whole, dict) else whole), None)
        return None

    def _bind(self, name: str, node: Any) -> None:
        if name not in self._local:
            self._add(name, node, bound_in=self._names)

    def _change(self, node: ast.expr) -> None:
        """An object is changed, and with it those that hold it."""
        owners, part = [self._value(node)], node
        while isinstance(part, ast.Attribute | ast.Subscript):
            owners.append(self._value(part := part.value))
        shared = owners[0] is os.environ
        self._add(ast.unparse(node), node, objects=() if shared else tuple(owners))

    def _add(self, name: str, node: Any, **what: Any) -> None:
        self._found.changes.append(Change(name, self._file, node.lineno, **what))


def _users_functions(value: Any) -> list[FunctionType]:
    return [each for each in syntax.functions_of(value) if is_users(each.__code__.co_filename)]


def _may_change(owner: Any, method: str) -> bool:
    if isinstance(owner, _CONTAINERS):
        return method.startswith(_WRITERS)
    return not (isinstance(owner, Runnable | tuple | frozenset) or method.startswith(_READERS))


def _locals_of(function: Function) -> Iterator[str]:
    nodes = [node for part in (function.args, *function.body) for node in ast.walk(part)]
    shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    for node in nodes:
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield from {node.id} - shared
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, Function | ast.ClassDef):
            yield node.name
