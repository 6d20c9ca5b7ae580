"""The arguments that a project gives to a factory which cannot be called without them."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from studio.model.analysis.trees import Definition
from studio.source.reader.budget import StepLimitError, refill
from studio.source.reader.expressions import make_function
from studio.source.reader.interpreter import Interpreter, bound_arguments
from studio.source.reader.objects import attributes
from studio.source.reader.scope import Class, Context, Function, Instance, Scope, module_scope
from studio.source.reader.statements import follow
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Const,
    PlacedValue,
    StaticValue,
    constant_of,
    either,
    if_resolved,
    options,
    resolved,
)
from studio.source.text import Place

_DEPTH = 3
_MOST_USES = 12
_ANY = Arguments(open=True)


class Callers:
    def __init__(self, reader: Interpreter, lacks: bool, are_asked: bool) -> None:
        """The entry `lacks` arguments, and the callers `are_asked` if no run can give them."""
        self._reader, self._lacks, self._are_asked = reader, lacks, are_asked

    def fill_in(self, function: Function, given: Arguments) -> Arguments:
        """The arguments for a function that the entry calls with `given`."""
        takes_any = function.parameters or function.node.args.kwonlyargs
        is_asked = self._are_asked and takes_any and not any(item.place for item in given.all())
        if is_asked and (found := self._found(function)):
            return found
        if not (self._lacks or (is_asked and any(True for _ in self._uses(function)))):
            return given
        # An unknown caller may fill in whatever is empty, as in `Desk(llm, tools=None)`.
        empty = {k: x for k, x in function.defaults.items() if _is_empty(x)}
        opened = {name: PlacedValue(either([value, UNKNOWN])) for name, value in empty.items()}
        return replace(given, named=opened | given.named)

    def _found(self, function: Function) -> Arguments | None:
        """What the calls in the project give, or `None` unless there are some and all are read."""
        reader, given = self._reader, None
        logs: list[list[Any]] = [reader.prebuilt, reader.builders, reader.log, reader.bindings]
        lengths, entered = list(map(len, logs)), set(reader.entered)
        with suppress(StepLimitError), reader.within(Context()):
            given = self._arguments(function, 1)
        refill()
        # What the callers made on their way is no part of the picture.
        for log, length in zip(logs, lengths, strict=True):
            del log[length:]
        reader.entered -= set(ast.walk(function.scope.file.tree)) - entered
        return given

    def _arguments(self, function: Function, depth: int) -> Arguments | None:
        uses = list(islice(self._uses(function), _MOST_USES + 1))
        if depth > _DEPTH or len(uses) > _MOST_USES:
            return None
        ways = []
        for use in uses:
            if use is None or not (calls := self._calls(use, depth)):
                return None
            for callee, given in calls:
                called = (
                    attributes.method_of(callee, "__init__")
                    if isinstance(callee, Class)
                    else callee
                )
                if not isinstance(called, Function):
                    return None
                if called.node is function.node:
                    ways.append(bound_arguments(function, given))
        return _joined(function, ways) if ways else None

    def _uses(self, function: Function) -> Iterator[Place | None]:
        """The calls of its name. `None` stands for a use through which any code may call it."""
        owner = function.scope.node
        is_start = isinstance(owner, ast.ClassDef) and function.name == "__init__"
        name = owner.name if isinstance(owner, ast.ClassDef) and is_start else function.name
        for file, _ in self._reader.files_with(name):
            aliases = (x for x in file.index.near(name) if isinstance(x, ast.alias))
            yield from (None for x in aliases if x.name == name and x.asname)
            for use in (Place(file, node) for node in file.index.named(name)):
                if isinstance(use.parent, ast.Call) and use.parent.func is use.node:
                    yield use.at(use.parent)
                elif not _is_annotation(use):
                    yield None

    def _calls(self, call: Place, depth: int) -> list[tuple[StaticValue, Arguments]]:
        """Follows the code around a call, and gives what is called there each time, and how."""
        reader = self._reader
        module = reader.module(call.file.path)
        seen = reader.watched[call.node] = []
        try:
            around = [
                x.node for x in call.outwards() if isinstance(x.node, Definition | ast.ClassDef)
            ]
            if not around:
                follow(module_scope(reader, module.file, "__main__"), module.file.tree.body)
            elif caller := self._caller(module, around, depth):
                reader.invoke(caller, self._arguments(caller, depth + 1) or _ANY)
        finally:
            reader.watched.pop(call.node, None)
        return [(each, given) for callee, given in seen for each in options(callee)]

    def _caller(self, module: Scope, around: Sequence[ast.AST], depth: int) -> Function | None:
        """The function, or the method on an object as the project makes it."""
        match around:
            case [ast.FunctionDef() | ast.AsyncFunctionDef() as node]:
                return make_function(module, node)
            case [ast.FunctionDef() | ast.AsyncFunctionDef() as node, ast.ClassDef(name)]:
                if isinstance(owner := resolved(module.lookup(name)), Class):
                    this = self._instance(owner, node.name != "__init__", depth)
                    return attributes.method_of(this, node.name)
        return None

    def _instance(self, owner: Class, is_started: bool, depth: int) -> Instance:
        this = Instance(owner, (), owner.scope.region, open=True)
        if is_started and (start := attributes.method_of(this, "__init__")):
            self._reader.invoke(start, self._arguments(start, depth + 1) or _ANY)
            # Its other methods may have run by now.
            for name, value in this.attributes.items():
                if f".{name}" in owner.scope.file.rebound:
                    this.attributes[name] = either([value, UNKNOWN])
        return this


def _is_empty(value: StaticValue) -> bool:
    return not value.items if isinstance(value, Collection) else constant_of(value) is None


def _is_annotation(use: Place) -> bool:
    hints = ("annotation", "returns")
    return any(x.node is getattr(x.parent, hint, None) for x in use.outwards() for hint in hints)


def _joined(function: Function, ways: list[dict[str, StaticValue]]) -> Arguments:
    """Each argument as one of the values that the calls give it."""

    def one(name: str) -> PlacedValue:
        values = (if_resolved(way[name]) for way in ways)
        distinct = {repr(x.value) if isinstance(x, Const) else x: x for x in values}
        value = either(distinct.values())
        if isinstance(value, Const) and len({way[name] for way in ways}) > 1:
            value = replace(value, origin=None)  # No one place spells it, so none can be edited.
        return PlacedValue(value)

    spec = function.node.args
    named = {x.arg: one(x.arg) for x in (*function.parameters, *spec.kwonlyargs)}
    is_open = bool(spec.vararg or spec.kwarg)
    return Arguments([], named, is_open, [PlacedValue(UNKNOWN)] * is_open)
