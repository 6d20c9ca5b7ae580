"""Makes the names in a new expression mean the right thing where it is put."""

from __future__ import annotations

import ast
import builtins
import os
from collections.abc import Iterator
from pathlib import Path

from studio.compiler.imports import KNOWN
from studio.compiler.scan import Import, expression_error, imports_in, names_bound, scan
from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model.analysis.trees import FunctionNode
from studio.model.syntax import parse_expression
from studio.source.patches.agents.origins import imported_module
from studio.source.patches.splices import Patch, refusal
from studio.source.patches.style import Imports
from studio.source.patches.variables import function_around
from studio.source.reader.reading import Reading
from studio.source.text import Place, SourceFile
from studio.target import package_root


def checked(expression: str) -> str:
    """One expression that can stand in a list, without the space around it."""
    text = expression.strip()
    if not text:
        raise StudioError(ErrorCode.EDIT, "Write one Python expression.")
    if error := expression_error(text):
        raise StudioError(ErrorCode.EDIT, "That is not Python: {cause}.", cause=error.msg)
    listed = f"[{text}\n]"
    match parse_expression(listed):
        case ast.List([one]) if not isinstance(one, ast.Starred):
            return ast.get_source_segment(listed, one) or text
    raise StudioError(ErrorCode.EDIT, "Write one Python expression.")


def imports_for(reading: Reading, expression: str, at: Place, home: Place | None = None) -> Patch:
    """The imports that the expression needs `at` a place. It may come from another, its `home`."""
    style = Imports(reading, at.file, [at])
    for name in sorted(scan(f"({expression}\n)").free):
        if home and _is_local(name, home) and function_around(home) != function_around(at):
            raise refusal(Text("“{name}” exists only inside its function.", name=name), [home])
        wanted = _import_of(reading, name, home.file, at.file) if home else None
        if _is_local(name, at) or style.has(name):
            _check_meaning(reading, name, at, home if wanted else None)
        elif wanted := wanted or KNOWN.get(name):
            style.need(wanted.module, wanted.name, wanted.alias)
        elif not hasattr(builtins, name):
            raise StudioError(
                ErrorCode.EDIT, "{file} defines no “{name}”.", file=at.file.path.name, name=name
            )
    return style.imports


def _is_local(name: str, place: Place) -> bool:
    functions = (x.node for x in list(place.outwards())[1:] if isinstance(x.node, FunctionNode))
    return any(place.file.index.is_local(function, name) for function in functions)


def _check_meaning(reading: Reading, name: str, at: Place, home: Place | None) -> None:
    binders = [at.at(x) for x in at.file.tree.body if name in names_bound(x)]
    if home and (_is_local(name, at) or not _is_same(reading, name, home.file, at.file)):
        raise refusal(Text("“{name}” means something else here.", name=name), binders or [at])
    top = list(at.statements())[-1]
    if binders and not function_around(at) and binders[0].line > top.line:
        raise refusal(Text("“{name}” is defined too late. Move it up.", name=name), binders[:1])


def _is_same(reading: Reading, name: str, home: SourceFile, file: SourceFile) -> bool:
    theirs = [each.meaning for each in _imports(home) if each.bound == name]
    if theirs and theirs == [each.meaning for each in _imports(file) if each.bound == name]:
        return True
    return any(
        imported_module(reading, file, node) is home
        for node in file.tree.body
        if isinstance(node, ast.ImportFrom) and any(x.name in (name, "*") for x in node.names)
    )


def _imports(file: SourceFile) -> Iterator[Import]:
    return (each for statement in file.tree.body for each in imports_in(statement))


def _import_of(reading: Reading, name: str, home: SourceFile, file: SourceFile) -> Import | None:
    """How `file` can import what `name` is in `home`."""
    if home.path == file.path or not any(name in names_bound(x) for x in home.tree.body):
        return None
    for each in _imports(home):
        if each.bound == name and not each.module.startswith("."):
            return each
    stem = file.path.parent.name if file.path.stem == "__init__" else file.path.stem
    for statement in home.tree.body:
        if any(stem in each.path.split(".")[-2:] for each in imports_in(statement)):
            message = Text("The two files would import each other.")
            raise refusal(message, [Place(home, statement)])
    return Import(_module_name(home, file), name)


def _module_name(home: SourceFile, file: SourceFile) -> str:
    """It is spelled as the file spells it, or its other imports, already."""
    path = home.path.parent if home.path.stem == "__init__" else home.path.with_suffix("")
    for each in _imports(file):
        parts = tuple(each.module.split("."))
        if each.name and path.parts[-len(parts) :] == parts:
            return each.module
    root = package_root(file.path)
    is_relative = any(each.module.startswith(".") for each in _imports(file))
    if is_relative and package_root(home.path) == root:
        parts = Path(os.path.relpath(path, file.path.parent)).parts
        return "." * (1 + parts.count("..")) + ".".join(x for x in parts if x != "..")
    root = root if path.is_relative_to(root) else package_root(home.path)
    return ".".join(path.relative_to(root).parts)
