"""Which variable a name in the text stands for, and where else that variable is read."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from studio.model.analysis.trees import FunctionNode
from studio.source.reader.outcomes import Outcomes
from studio.source.reader.reading import Reading
from studio.source.text import Place, SourceFile

_REPORTS = re.compile(
    r"(^|\.)p?print$|log\w*(\(.*\))?\.(debug|info|warning|error|exception)$", re.I
)


class PythonVariable(NamedTuple):
    name: str
    region: Place | None = None
    """Its function or module. An attribute has none."""


def variable_at(place: Place) -> PythonVariable | None:
    """The variable that a name or an attribute is, or that a subscript is a part of."""
    match place.node:
        case ast.Subscript(owner):
            return variable_at(place.at(owner))
        case ast.Attribute(_, name):
            return PythonVariable(name)
        case ast.Name(name, context):
            for outer in place.outwards():
                if isinstance(outer.node, ast.ClassDef) and isinstance(context, ast.Store):
                    return PythonVariable(name)
                if (
                    isinstance(outer.node, FunctionNode)
                    and place.file.index.is_local(outer.node, name)
                    and not _is_default(place, outer)
                ):
                    return PythonVariable(name, outer)
            return PythonVariable(name, place.at(place.file.tree))
    return None


def variable_of(function: Place) -> PythonVariable | None:
    match function.node, function.parent:
        case ast.Lambda(), ast.Assign([target]):
            return variable_at(function.at(target))
        case ast.Lambda(), _:
            return None
        case node, ast.ClassDef():
            return PythonVariable(node.name)
    # `variable_at` takes the name of an inner function for the module's, too.
    return PythonVariable(function.node.name, function.at(function.file.tree))


def occurrences(name: str, region: Place) -> list[Place]:
    """Where a variable of a function or a module is read or set, in its own file."""
    nodes = region.file.index.near(name, within=region.node)
    places = (region.at(node) for node in nodes if isinstance(node, ast.Name) and node.id == name)
    return sorted((x for x in places if variable_at(x) == (name, region)), key=lambda x: x.start)


def reads(
    reading: Reading, variable: PythonVariable, but: Collection[SourceFile] = ()
) -> list[Place]:
    """Where the variable is read in the program's files and the related ones, `but` these."""
    name, region = variable
    files, dotted = reading.related_files, rf"\.{name}\b"
    found = occurrences(name, region) if region and region.file not in but else []
    if region is None:
        for file in files.having([name], dotted, but):
            found += (Place(file, x) for x in file.index.named(name) if _is_member(file, x))
    elif isinstance(region.node, ast.Module):
        imported = rf"{dotted}|import (\*|(\([^)]*|.*)\b{name}\b)"
        for file in files.having([name], imported, {*but, region.file}):
            found += _imported_as(file, name)
    return [place for place in found if isinstance(place.node.ctx, ast.Load)]


def is_shared(reading: Reading, outcomes: Outcomes, within: list[Outcomes]) -> bool:
    """Extends `Reading.is_shared` to the files that are related to the program."""
    function = outcomes.function
    return (
        not function or reading.is_shared(outcomes, within) or used_outside(reading, function.place)
    )


def used_outside(reading: Reading, function: Place) -> bool:
    """Whether a file that neither defines the function nor builds the graph uses it."""
    if isinstance(function.node, ast.Lambda) or function_around(function):
        return False
    variable = variable_of(function)
    assert variable
    own = {function.file, *reading.wiring_files}
    # Many classes have a method of that name, so only a file that knows this class counts.
    owner = getattr(function.parent, "name", "")
    return any(owner in place.file.text for place in reads(reading, variable, own))


def function_around(place: Place) -> Place | None:
    outer = list(place.outwards())[1:]
    return next((each for each in outer if isinstance(each.node, FunctionNode)), None)


def is_report(place: Place) -> bool:
    """Whether it is only shown to people: printed, logged or raised."""
    match next(place.statements()).node:
        case ast.Expr(ast.Call(function)):
            return bool(_REPORTS.search(ast.unparse(function)))
        case statement:
            return isinstance(statement, ast.Raise)


def _is_default(place: Place, function: Place) -> bool:
    """A parameter's default is worked out in the scope around the function."""
    return any(outer.node is function.node.args for outer in place.outwards())


def _is_member(file: SourceFile, node: ast.expr) -> bool:
    """An attribute, or a bare name in the body of a class."""
    holders = (x.node for x in Place(file, node).outwards())
    holder = next((x for x in holders if isinstance(x, FunctionNode | ast.ClassDef)), None)
    return isinstance(node, ast.Attribute) or isinstance(holder, ast.ClassDef)


def _imported_as(file: SourceFile, name: str) -> Iterator[Place]:
    """Where a file uses another module's variable."""
    module = Place(file, file.tree)
    aliases = [node for node in file.index.near("import") if isinstance(node, ast.alias)]
    for local in {alias.asname or name for alias in aliases if alias.name in (name, "*")}:
        yield from occurrences(local, module)
    modules = {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
    for node in file.index.named(name):
        if isinstance(node, ast.Attribute) and ast.unparse(node).partition(".")[0] in modules:
            yield module.at(node)
