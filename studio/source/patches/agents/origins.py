"""Where a value is written, and what else uses it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator

from studio.source.patches.variables import (
    PythonVariable,
    function_around,
    is_report,
    occurrences,
    reads,
    variable_at,
    variable_of,
)
from studio.source.reader.expressions import evaluate
from studio.source.reader.reading import Reading
from studio.source.reader.scope import ModuleValue
from studio.source.reader.values import (
    UNKNOWN,
    Collection,
    Const,
    ExternalResult,
    PlacedValue,
    StaticValue,
    resolved,
)
from studio.source.text import Place, SourceFile

_HOPS = 12
_STORAGE = ("checkpointer", "store", "backend", "cache")
"""An agent is the same one wherever it keeps its data."""
_GROWS = ("append", "extend", "insert", "update")


def origin(reading: Reading, item: PlacedValue) -> Place | None:
    """The expression that spells the value, at the end of whatever variables hand it on."""
    place = _spelled(item.value) or item.place
    for _ in range(_HOPS):
        if place is None or (earlier := definition(reading, place)) is None:
            break
        place = earlier
    return place


def part_of(place: Place, node: ast.AST) -> PlacedValue:
    return PlacedValue(UNKNOWN, place.at(node))


def definition(reading: Reading, place: Place) -> Place | None:
    """What a variable was set to, if it is set in one place only."""
    module = reading.reader.modules.get(place.file.path)
    if module and isinstance(place.node, ast.Name) and (variable := variable_at(place)):
        return _assigned(reading, variable)
    if module and isinstance(place.node, ast.Attribute | ast.Subscript):
        names = (x for x in ast.walk(place.node) if isinstance(x, ast.Name | ast.Call))
        if all(is_global(place.at(name)) for name in names):
            owner = resolved(evaluate(module, place.node.value))
            if isinstance(owner, ModuleValue) and isinstance(place.node, ast.Attribute):
                return _assigned(reading, PythonVariable(place.node.attr, owner.scope.region))
            return _spelled(evaluate(module, place.node))
    return None


def is_global(name: Place) -> bool:
    variable = variable_at(name)
    return bool(variable and variable.region and isinstance(variable.region.node, ast.Module))


def imported_module(reading: Reading, file: SourceFile, node: ast.ImportFrom) -> SourceFile | None:
    module = resolved(reading.reader.imported(file, node.level, node.module or ""))
    return module.scope.file if isinstance(module, ModuleValue) else None


def other_uses(reading: Reading, place: Place, is_own: Callable[[Place], bool]) -> list[Place]:
    """The code that gets the value written at `place`, apart from where it `is_own`."""

    def follow(start: Place, depth: int) -> tuple[bool, list[Place]]:
        if is_own(start):
            return True, []
        uses = {x: follow(x, depth + 1) for x in _next_uses(reading, start) if depth < _HOPS}
        if len(uses) == 1:  # It may be passed to a function, in which it is not followed.
            return next(iter(uses.values()))
        others = [x for use, (leads, more) in uses.items() for x in (more if leads else [use])]
        return any(leads for leads, _ in uses.values()), others

    loops = [x for x in place.outwards() if _repeats(x, place)]
    return [*follow(place, 0)[1], *_other_calls(reading, place), *loops]


def _repeats(loop: Place, place: Place) -> bool:
    """Whether the place serves each pass of a loop, unlike an item that the loop goes over."""
    match loop.node:
        case ast.For(iter=items):
            return not loop.at(items).holds(place)
        case ast.ListComp(body) | ast.DictComp(_, body):
            return loop.at(body).holds(place)
    return False


def _spelled(value: StaticValue) -> Place | None:
    value = resolved(value)
    if isinstance(value, Const):
        return value.origin
    return value.place if isinstance(value, Collection | ExternalResult) else None


def _assigned(reading: Reading, variable: PythonVariable, depth: int = 0) -> Place | None:
    name, region = variable
    if region is None or depth > _HOPS or name in region.file.rebound:
        return None
    stores = [x for x in occurrences(name, region) if not isinstance(x.node.ctx, ast.Load)]
    if not isinstance(region.node, ast.Module):
        if any(isinstance(x, ast.arg) and x.arg == name for x in ast.walk(region.node.args)):
            return None
    elif not stores:
        for node in (x for x in region.node.body if isinstance(x, ast.ImportFrom)):
            for alias in (x for x in node.names if (x.asname or x.name) == name):
                if file := imported_module(reading, region.file, node):
                    there = PythonVariable(alias.name, Place(file, file.tree))
                    return _assigned(reading, there, depth + 1)
    match [store.parent for store in stores]:
        case [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
            return region.at(value)
    return None


def _next_uses(reading: Reading, place: Place) -> Iterator[Place]:
    if default := next((x for x in place.outwards() if isinstance(x.parent, ast.arguments)), None):
        function = function_around(default)
        variables = [variable_of(function)] if function else []
    else:
        match next(place.statements()).node:
            case ast.Assign(targets):
                variables = [variable_at(place.at(target)) for target in targets]
            case ast.AnnAssign(target) | ast.AugAssign(target):
                variables = [variable_at(place.at(target))]
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _GROWS:
                variables = [variable_at(place.at(owner))]
            case ast.Return() if function := function_around(place):
                variables = [variable_of(function)]
            case _:
                variables = []
    statement = next(place.statements())
    for use in (use for each in variables if each for use in reads(reading, each)):
        grows = isinstance(use.parent, ast.Attribute) and use.parent.attr in _GROWS
        if not (grows or is_report(use) or statement.holds(use)):
            yield use


def _other_calls(reading: Reading, place: Place) -> list[Place]:
    """A function that is called in several ways makes something else each time."""
    function = function_around(place)
    variable = function and variable_of(function)
    uses = reads(reading, variable) if variable else []
    calls = [use.at(use.parent) for use in uses if isinstance(use.parent, ast.Call)]
    return calls if len(set(map(_way_called, calls))) > 1 else []


def _way_called(call: Place) -> tuple[str, ...]:
    keywords = (x for x in call.node.keywords if x.arg not in _STORAGE)
    return tuple(map(ast.dump, (*call.node.args, *keywords)))
