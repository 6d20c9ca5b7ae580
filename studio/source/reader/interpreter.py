"""Reads a program's modules and follows its calls. Nothing is imported or run."""

from __future__ import annotations

import ast
import sys
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import takewhile
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.files import reading
from studio.model.analysis.idioms import parameters
from studio.notebooks.script import script_of
from studio.source.data_files import DataFiles
from studio.source.files import python_files
from studio.source.reader.budget import StepLimitError, allow_for, spend
from studio.source.reader.expressions import evaluate
from studio.source.reader.externals import MAKERS, TEAMS, WIRING_METHODS, external
from studio.source.reader.objects import calls
from studio.source.reader.scope import Context, Function, ModuleValue, Reader, Scope, module_scope
from studio.source.reader.statements import follow
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Const,
    PlacedValue,
    StaticValue,
    Uncertainties,
    either,
    resolved,
)
from studio.source.text import MAX_BYTES, Place, SourceFile, check_size, source_file
from studio.target import Target, is_notebook, package_root

_INSTALLED = {*sys.stdlib_module_names, *MAKERS.values(), "langchain_core", "pydantic"}
_NEVER_OWN = _INSTALLED - {MAKERS[name] for name in TEAMS}
"""A project may be called what a library for teams is, so only that one's functions are known."""
_TEAM_NAMES = ("", *TEAMS, "create_handoff_tool", "create_forward_message_tool")
_LEVELS_ABOVE = 4
_PROJECT_MARKS = (".git", "pyproject.toml", "requirements.txt", "langgraph.json")


class Interpreter(Reader):
    def __init__(self, target: Target, texts: Mapping[Path, bytes]) -> None:
        """Reads the target's files, with `texts` standing in for those on disk."""
        self._roots = list(dict.fromkeys(_import_roots(target)))
        self.root = _project_root(target)
        super().__init__(DataFiles(self.root, [target.folder, *self._roots]))
        self.from_disk: dict[Path, bytes] = {}
        self.unreadable: dict[Path, str] = {}
        self.modules: dict[Path, Scope] = {}
        self.fill_in: Callable[[Function, Arguments], Arguments] | None = None
        """Gives the arguments of what an entry calls, if the entry cannot be run as it stands."""
        self.given, self._file, self._entry = texts, target.file, target.entry
        self._packages = _renamed_packages(self._roots)
        self._inner_packages = _inner_packages(target.file)
        self._roots_by_package: dict[str, list[Path]] = {}

    @property
    def texts(self) -> dict[Path, bytes]:
        return {**self.given, **self.from_disk}

    def module(self, path: Path, uncertainties: Uncertainties = ()) -> Scope:
        if path not in self.modules:
            with reading(path, ErrorCode.DOCUMENT):
                if path not in self.given and is_notebook(path):
                    self.from_disk[path] = script_of(path, self._entry).text.encode()
                elif path not in self.given:
                    check_size(path, path.stat().st_size)
                    self.from_disk[path] = path.read_bytes()
            data = self.given[path] if path in self.given else self.from_disk[path]
            scope = self.modules[path] = module_scope(self, source_file(path, data), path.stem)
            allow_for(data)
            try:
                with self.within(Context(uncertainties)):
                    follow(scope, scope.file.tree.body)
            except StepLimitError:
                del self.modules[path]  # Its lists may be half filled.
                raise
        return self.modules[path]

    def imported(self, file: SourceFile, level: int, module: str, name: str = "") -> StaticValue:
        parts = module.split(".") if module else []
        if level:
            roots = list(file.path.parents)[level - 1 : level]
        elif folder := self._packages.get(parts[0]):
            roots, parts = [folder], parts[1:]
        else:
            is_installed = parts[0] in (_INSTALLED if name in _TEAM_NAMES else _NEVER_OWN)
            roots = [] if is_installed else self._roots_with(parts[0])
            if not is_installed and len(parts) > 1 and parts[0] in self._inner_packages:
                roots = [*roots, self._inner_packages[parts[0]]]
        for root in roots:
            spend(10)
            inner = _module_file(root.joinpath(*parts, name)) if name else None
            path = _module_file(root.joinpath(*parts))
            if path or inner:
                for each in filter(self._wires_on_import, filter(None, (path, inner))):
                    self.readable(each, self.context.uncertainties)
                return self.later(partial(self._member, path, name, inner, file))
        return UNKNOWN if level else external(".".join(filter(None, (module, name))))

    def call(self, callee: StaticValue, given: Arguments, place: Place) -> StaticValue:
        return calls.call(self, callee, given, place)

    def invoke(self, function: Function, arguments: Arguments) -> StaticValue:
        if function.wrapper and self.context.running:
            bound = replace(
                function.wrapper, given=function.given, given_by_name=function.given_by_name
            )
            return self.invoke(bound, arguments)
        spend(5)
        if self.fill_in and self._is_called_by_entry():
            arguments = self.fill_in(function, arguments)
        self.entered.add(function.node)
        scope = entered(function, arguments)
        if isinstance(function.node, ast.Lambda):
            return evaluate(scope, function.node.body)
        with self.within():
            if follow(scope, function.node.body) is None and not scope.results:
                return Const(None)
            return either(scope.results)

    def files_with(
        self, word: str, besides: SourceFile | None = None
    ) -> Iterator[tuple[SourceFile, bool]]:
        if besides and besides.path == self._file:
            return  # Most programs are one file, whose folder should not be searched each time.
        for path, data in self._project_texts.items():
            if word.encode() in data and not (besides and path == besides.path):
                with suppressed(ErrorCode.DOCUMENT):
                    module = self.modules.get(path)
                    yield module.file if module else source_file(path, data), bool(module)

    @cached_property
    def _project_texts(self) -> dict[Path, bytes]:
        files = python_files(self.root, self.texts)
        return {x: data for x, data in files.items() if not x.name.startswith("test_")}

    def _is_called_by_entry(self) -> bool:
        steps = self.context.call_path
        return len(steps) == 1 and steps[0].place.file.path not in self.modules

    def _wires_on_import(self, path: Path) -> bool:
        """Imports are put off, except of a file that may add to another file's builder."""
        if path in self.modules or self.context.running:
            return False
        with suppress(OSError), path.open("rb") as stream:
            data = self.given.get(path) or stream.read(MAX_BYTES)
            return any(f".{x}".encode() in data for x in WIRING_METHODS) and b"Graph(" not in data
        return False

    def _roots_with(self, top: str) -> list[Path]:
        if top not in self._roots_by_package:
            names = (top, f"{top}.py")
            self._roots_by_package[top] = [
                x for x in self._roots if any((x / n).exists() for n in names)
            ]
        return self._roots_by_package[top]

    def _member(
        self, path: Path | None, name: str, inner: Path | None, by: SourceFile
    ) -> StaticValue:
        # `from . import nodes` inside a package means the module, whatever the name is bound to.
        if path and not (inner and path == by.path):
            module = self.readable(path)
            if not name:
                return module
            if isinstance(module, ModuleValue) and not (inner and name not in module.scope.names):
                value = resolved(module.scope.find(name) or UNKNOWN)
                if value is not UNKNOWN or not inner:
                    return value
        return self.readable(inner) if inner else UNKNOWN

    def readable(self, path: Path, uncertainties: Uncertainties = ()) -> StaticValue:
        try:
            return ModuleValue(self.module(path, uncertainties))
        except StudioError as error:
            if error.code is not ErrorCode.DOCUMENT:
                raise
            self.unreadable[path] = error.message
            return UNKNOWN


def _project_root(target: Target) -> Path:
    """The nearest folder that is marked as a project's. A home folder may hold many."""
    root = package_root(target.file)
    above = takewhile(lambda x: x != Path.home(), (root, *root.parents)[: _LEVELS_ABOVE + 1])
    marked = (x for x in above if any((x / name).exists() for name in _PROJECT_MARKS))
    return min(next(marked, root), target.folder, key=lambda folder: len(folder.parts))


def _module_file(stem: Path) -> Path | None:
    files = (stem / "__init__.py", stem.parent / f"{stem.name}.py")
    return next((file for file in files if file.is_file()), None)


def _import_roots(target: Target) -> Iterator[Path]:
    root = package_root(target.file)
    yield from (root, *target.import_paths, target.folder, target.file.parent)
    yield from target.project_paths
    # Folders without `__init__.py` are packages too, so the program may be started further up.
    for folder in (root, *root.parents)[:_LEVELS_ABOVE]:
        yield from (folder, folder / "src")
        if (folder / ".git").exists():
            break


def _inner_packages(file: Path) -> dict[str, Path]:
    """The packages around a file, which a script beside one of them imports by its bare name."""
    inside = takewhile(lambda folder: (folder / "__init__.py").exists(), file.parents)
    return {folder.name: folder.parent for folder in inside}


def _renamed_packages(roots: list[Path]) -> dict[str, Path]:
    """The packages that setuptools installs under another name than that of their folder."""
    found: dict[str, Path] = {}
    for root in roots:
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
            folders = project["tool"]["setuptools"]["package-dir"].items()
            found |= {name: root / x for name, x in folders if name not in {*_INSTALLED, *found}}
    return found


def entered(function: Function, arguments: Arguments) -> Scope:
    """The function's scope at the start of a call."""
    scope = function.scope.child(function.node)
    for name, value in bound_arguments(function, arguments).items():
        scope.bind(name, value)
    return scope


def bound_arguments(function: Function, given: Arguments) -> dict[str, StaticValue]:
    spec = function.node.args
    listed = [*function.given, *given.listed]
    named = function.given_by_name | given.named
    positional = [argument.arg for argument in parameters(function.node, 0)]
    names = dict.fromkeys([*positional, *(argument.arg for argument in spec.kwonlyargs)], UNKNOWN)
    extra = [
        PlacedValue(x.value, key=PlacedValue(Const(key)))
        for key, x in named.items()
        if key not in names
    ]
    names |= {} if given.open else function.defaults
    names |= {key: item.value for key, item in named.items() if key in names}
    names |= {key: item.value for key, item in zip(positional, listed, strict=False)}
    more = [PlacedValue(UNKNOWN)] if given.open else []
    if spec.vararg:
        names[spec.vararg.arg] = Collection(tuple, listed[len(positional) :], [*more])
    if spec.kwarg:
        names[spec.kwarg.arg] = Collection(dict, extra, [*more])
    return names
