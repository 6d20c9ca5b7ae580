"""Scopes of names, the values that own one, and the reader's context as it follows them."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from studio.core.text import Text
from studio.model.analysis.decorators import passes_through
from studio.model.analysis.idioms import parameters
from studio.model.analysis.trees import FunctionNode
from studio.source.data_files import DataFiles
from studio.source.reader.budget import spend_on
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Builder,
    BuilderCall,
    Const,
    External,
    ExternalResult,
    Lazy,
    PathStep,
    PlacedValue,
    StaticValue,
    Uncertainties,
    Uncertainty,
    either,
    if_resolved,
    is_external,
    resolved,
)
from studio.source.text import Place, SourceFile

MAX_ITEMS = 10_000
MAX_KEYS = 1_000
MAX_TEXT = 1_000

Condition = tuple[Path, int, int]
"""The file of a condition and its two offsets, which are the same in every reading."""


class Context(NamedTuple):
    uncertainties: Uncertainties = ()
    call_path: tuple[PathStep, ...] = ()
    running: bool = False
    """Whether a node or a router is being read, which runs long after the graph was built."""


def while_running() -> Context:
    return Context((Uncertainty(Text("it happens while the graph runs")),), running=True)


class Reader(ABC):
    """Follows a program as Python would, with `UNKNOWN` for all that only a run can tell."""

    def __init__(self, data: DataFiles) -> None:
        self.data = data
        self.context = Context()
        self.reads_chains = False
        """Whether `|` and the methods of a Runnable make chains, where no graph was found."""
        self.builders: list[Builder] = []
        self.prebuilt: list[tuple[ExternalResult, tuple[PathStep, ...]]] = []
        """The agents and teams that were made, each with the calls that led to it."""
        self.entered: set[ast.AST] = set()
        """The functions that were followed."""
        self.log: list[tuple[Builder, BuilderCall]] = []
        self.bindings: list[tuple[Scope | None, str, StaticValue]] = []
        """Every value that a variable was given. An instance's attribute has no scope."""
        self.followed: set[ast.AST] = set()
        """The calls whose arguments were followed into the user's code."""
        self.decided: dict[Condition, tuple[Place, set[bool]]] = {}
        """The conditions that were decided while the graph was built, with the ways they went."""
        self.turned: Mapping[Condition, bool] = {}
        """The conditions that are taken to hold or not, whatever their value."""
        self.succeeded: dict[ast.AST, bool] = {}
        """Whether each call that leads to a data file was known not to fail, when last followed."""
        self.watched: dict[ast.AST, list[tuple[StaticValue, Arguments]]] = {}
        """The calls that are not followed. What they call, and with what, is noted instead."""
        self.kept: dict[object, StaticValue] = {}
        """The one object that a cached function or a singleton's class gives to every caller."""

    def way_taken(self, test: Place, holds: bool) -> bool:
        """Notes the way that a condition goes, and gives the way to follow."""
        if self.context.running or isinstance(test.node, ast.Constant) or "__name__" in test.text:
            return holds
        condition = test.file.path, test.start, test.end
        self.decided.setdefault(condition, (test, set()))[1].add(holds)
        return self.turned.get(condition, holds)

    def key_taken(self, key: PlacedValue) -> StaticValue:
        """A default argument that picks from a table is a condition too. Turned, it picks any."""
        value, place = if_resolved(key.value), key.place
        if not (place and isinstance(value, Const) and value.origin not in (None, place)):
            return key.value
        is_default = value.origin and isinstance(value.origin.parent, ast.arguments)
        return UNKNOWN if is_default and not self.way_taken(place, True) else key.value

    @abstractmethod
    def call(self, callee: StaticValue, given: Arguments, place: Place) -> StaticValue: ...

    @abstractmethod
    def invoke(self, function: Function, arguments: Arguments) -> StaticValue: ...

    @abstractmethod
    def imported(
        self, file: SourceFile, level: int, module: str, name: str = ""
    ) -> StaticValue: ...

    @abstractmethod
    def readable(self, path: Path, uncertainties: Uncertainties = ()) -> StaticValue:
        """The module in a file, or `UNKNOWN` if it cannot be read."""

    @abstractmethod
    def files_with(
        self, word: str, besides: SourceFile | None = None
    ) -> Iterator[tuple[SourceFile, bool]]:
        """The project's files that hold a word, except tests, each with whether it was read."""

    @contextmanager
    def within(self, context: Context | None = None, **changes: Any) -> Iterator[None]:
        outer = self.context
        self.context = (context or outer)._replace(**changes)
        try:
            yield
        finally:
            self.context = outer

    def later(self, compute: Callable[[], StaticValue]) -> Lazy:
        context = self.context

        def in_context() -> StaticValue:
            with self.within(context):
                return compute()

        return Lazy(in_context)

    def uncertainty_since(self, created_under: Uncertainties) -> str:
        """Why the current statement may not run, once an object made under these exists."""
        spend_on(self.context.uncertainties)
        return next(
            (
                uncertainty.reason
                for uncertainty in self.context.uncertainties
                if uncertainty not in created_under
            ),
            "",
        )


@dataclass(eq=False)
class Scope:
    reader: Reader
    file: SourceFile
    parent: Scope | None = None
    names: dict[str, StaticValue] = field(default_factory=dict)
    results: list[StaticValue] = field(default_factory=list)
    """What the function has returned or yielded so far."""
    outer_names: set[str] = field(default_factory=set)
    """The names that are declared `global` or `nonlocal`."""
    history: list[tuple[str, StaticValue]] = field(default_factory=list)
    """Every binding so far, since an exception may come after any of them."""
    stars: list[Callable[[str], StaticValue | None]] = field(default_factory=list)
    node: ast.AST | None = None
    """The function or the class. A comprehension has that of the scope around it."""

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def region(self) -> Place:
        return self.place(self.node or self.file.tree)

    def place(self, node: ast.AST) -> Place:
        return Place(self.file, node)

    def child(self, node: ast.AST | None) -> Scope:
        return Scope(self.reader, self.file, self, node=node)

    def holder(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and (name not in scope.names or (scope.is_class and scope is not self)):
            scope = scope.parent
        return scope

    def owns(self, node: ast.AST) -> bool:
        """Whether a part of an expression reads nothing but the variables of a function."""
        if isinstance(node, ast.Name):
            holder = self.holder(node.id)
            return holder is not None and (holder.parent is not None or holder is self)
        return not isinstance(node, ast.Attribute | ast.Subscript | ast.Call)

    def find(self, name: str) -> StaticValue | None:
        if holder := self.holder(name):
            return holder.names[name]
        if self.parent:
            return self.parent.find(name)
        stars, self.stars = self.stars, []  # Two modules may import * from each other.
        try:
            return next((value for star in reversed(stars) if (value := star(name))), None)
        finally:
            self.stars = stars

    def lookup(self, name: str) -> StaticValue:
        value = self.find(name) or External(name)
        if self.reader.context.running and name in self.file.rebound:
            return either([value, UNKNOWN])
        return value

    def bind(self, name: str, value: StaticValue) -> None:
        outer = self.parent.holder(name) if self.parent and name in self.outer_names else None
        self.reader.bindings.append((outer or self, name, value))
        if outer is None:
            self.names[name] = value
            self.history.append((name, value))
        elif not self.reader.context.running:
            sure = not self.reader.context.uncertainties
            outer.names[name] = value if sure else either([outer.names[name], value])
        else:  # Only this call sees it, as nothing tells which other code runs after it.
            self.names[name] = either([outer.names[name], value, UNKNOWN])


def module_scope(reader: Reader, file: SourceFile, name: str) -> Scope:
    return Scope(reader, file, names={"__name__": Const(name), "__file__": Const(str(file.path))})


def uncertainty_about(scope: Scope, test: ast.expr) -> Uncertainty:
    text = " ".join(scope.place(test).text.split())
    shown = text if len(text) <= 60 else text[:59] + "…"
    return Uncertainty(Text("it depends on `{condition}`", condition=shown))


@dataclass(eq=False)
class Function(StaticValue):
    node: FunctionNode
    scope: Scope
    defaults: dict[str, StaticValue]
    given: tuple[PlacedValue, ...] = ()
    """Arguments already bound: `self`, or those of a `partial`."""
    given_by_name: dict[str, PlacedValue] = field(default_factory=dict)
    binds: str = "instance"
    setter: Function | None = None
    is_cached: bool = False
    wrapper: Function | None = None
    """What a decorator runs in its place, under its name and its hint."""
    decorates: Function | None = None
    """For a decorator's wrapper that keeps its own name, the function that it calls."""
    is_altered: bool = False
    """Whether a decorator may change what it is given, or what it returns."""
    marks: tuple[StaticValue, ...] = ()
    """The decorators from installed packages, such as `@tool("search")`."""
    renamed: StaticValue | None = None
    """The name that it was given after it was made."""

    @property
    def name(self) -> str:
        return "<lambda>" if isinstance(self.node, ast.Lambda) else self.node.name

    @property
    def place(self) -> Place:
        return self.scope.place(self.node)

    @property
    def parameters(self) -> list[ast.arg]:
        """The positional parameters that are not bound yet."""
        return parameters(self.node, len(self.given))

    def passes_to(self, inner: Function) -> bool:
        """Whether it gives its state to the plain function `inner`, and returns what that does."""
        bound = (self.scope.parent or self.scope).names | self.scope.names
        names = [name for name, value in bound.items() if if_resolved(value) is inner]
        return not inner.is_altered and passes_through(self.node, names)

    def truth(self) -> bool:
        return True


@dataclass(eq=False)
class Class(StaticValue):
    node: ast.ClassDef
    scope: Scope
    """The scope that holds its members."""
    bases: list[StaticValue]
    _lineage: list[StaticValue] = field(default_factory=list)

    def lineage(self) -> list[StaticValue]:
        """The class and its bases, each after all that derive from it."""
        if not self._lineage:
            lines = map(lineage_of, map(resolved, self.bases))
            found = [self, *(each for line in lines for each in line)]
            self._lineage = list(dict.fromkeys(reversed(found)))[::-1]
        spend_on(self._lineage)
        return self._lineage

    @property
    def is_enum(self) -> bool:
        return any(is_external(base, "Enum", "StrEnum", "IntEnum") for base in self.lineage())

    def exact_items(self, any_order: bool) -> list[PlacedValue] | None:
        members = self.scope.names.values()
        return [PlacedValue(x) for x in members if isinstance(x, Const)] if self.is_enum else None

    def truth(self) -> bool:
        return True


@dataclass(eq=False)
class Instance(StaticValue):
    of: Class
    created_under: Uncertainties
    place: Place
    """The call that makes it."""
    attributes: dict[str, StaticValue] = field(default_factory=dict)
    open: bool = False
    """Whether code that cannot be read may have set its attributes."""

    def truth(self) -> bool | None:
        for base in self.of.lineage():
            if isinstance(base, Class):
                if base.scope.names.keys() & {"__bool__", "__len__"}:
                    return None
            elif not is_external(base, "ABC", "AgentMiddleware", "BaseTool"):
                return None
        return True


@dataclass(eq=False)
class ModuleValue(StaticValue):
    scope: Scope


def lineage_of(value: StaticValue) -> list[StaticValue]:
    return value.lineage() if isinstance(value, Class) else [value]
