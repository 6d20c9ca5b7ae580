"""Where a router or a node can send the run: what it declares, and what it returns."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from studio.model.analysis.idioms import INJECTED
from studio.model.analysis.trees import FunctionNode, return_values
from studio.model.syntax import parse_expression
from studio.source.reader.expressions import evaluate
from studio.source.reader.objects.attributes import as_function
from studio.source.reader.scope import Function, Instance, Scope, while_running
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Const,
    ExternalResult,
    PlacedValue,
    StaticValue,
    constant_of,
    is_external,
    made_by,
    options,
    resolved,
)
from studio.source.text import Place, SourceFile

_READABLE = Const | Collection | Instance


@dataclass(frozen=True)
class Destination:
    name: Const
    send: bool = False
    parent: bool = False
    """Whether it names a node of the graph around this one."""


@dataclass
class Outcomes:
    function: Function | None = None
    hint: list[PlacedValue] = field(default_factory=list)
    """The names in its `Literal` return annotation."""
    returned: list[Destination] = field(default_factory=list)
    unknown: bool = False
    """Whether it may also go somewhere that cannot be read."""
    unknown_sends: bool = False
    unknown_in_parent: bool = False

    def names(self, send: bool) -> list[Const]:
        return [x.name for x in self.returned if x.send == send and not x.parent]


def router_outcomes(router: StaticValue) -> Outcomes:
    if is_external(resolved(router), "tools_condition"):
        names = [Const("tools"), Const("__end__")]
        return Outcomes(hint=list(map(PlacedValue, names)), returned=list(map(Destination, names)))
    if (function := as_function(router)) is None:
        return Outcomes(unknown=True)
    found = Outcomes(function, _literals(_annotation(function)))
    _add_targets(found, _result_of(function), parent=False)
    return found


def node_outcomes(action: StaticValue, jumps: bool = False) -> Outcomes:
    """Set `jumps` for a node with `destinations`, where an unreadable result may be a jump."""
    if (function := as_function(action)) is None:
        return Outcomes(unknown=jumps)
    commands = [x for x in _alternatives(_annotation(function)) if _is_command(x)]
    hints = (x.arguments.value(0) for x in commands if isinstance(x, ExternalResult))
    found = Outcomes(function, next(filter(None, map(_literals, hints)), []))
    # Most nodes plainly return a dict, and then there is no need to follow them.
    may_jump = function.wrapper or not all(
        isinstance(value, ast.Dict | ast.Constant) for value in return_values(function.node)
    )
    for result in _flattened(_result_of(function)) if may_jump else ():
        if command := made_by(result, "Command"):
            if goto := command.arguments.get(None, "goto"):
                graph = command.arguments.get(None, "graph")
                _add_targets(
                    found, goto.value, bool(graph and constant_of(graph.value) is not None)
                )
            found.unknown |= command.arguments.open
        elif (result is UNKNOWN and commands) or (jumps and not isinstance(result, _READABLE)):
            found.unknown = True
    return found


def _result_of(function: Function) -> StaticValue:
    reader = function.scope.reader
    with reader.within(while_running()):
        injected = dict.fromkeys(INJECTED, PlacedValue(UNKNOWN))
        return reader.invoke(function, Arguments([PlacedValue(UNKNOWN)], injected))


def _flattened(value: StaticValue, depth: int = 0) -> Iterator[StaticValue]:
    for option in options(value):
        if isinstance(option, Collection) and option.kind is not dict and not depth:
            for item in (*option.items, *option.maybe):
                yield from _flattened(item.value, depth + 1)
        else:
            yield option


def _add_targets(found: Outcomes, value: StaticValue, parent: bool) -> None:
    for result in _flattened(value):
        send = made_by(result, "Send")
        for name in options(send.arguments.value(0, "node")) if send else [result]:
            if not isinstance(name, Const):
                found.unknown = True
                found.unknown_in_parent |= parent
                found.unknown_sends |= bool(send)
            elif name.value is not None:
                found.returned.append(Destination(_as_returned(name), bool(send), parent))


def _as_returned(name: Const) -> Const:
    """Drops the origin of a name that a function computes, since a rename cannot rewrite it."""
    if name.origin is None or isinstance(name.origin.node, ast.Constant):
        return name
    inside = any(isinstance(place.node, FunctionNode) for place in name.origin.outwards())
    return replace(name, origin=None) if inside else name


def _annotation(function: Function) -> StaticValue:
    node = None if isinstance(function.node, ast.Lambda) else function.node.returns
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        return evaluate(function.scope, node) if node else UNKNOWN
    return _quoted_annotation(function, function.scope.place(node))


def _quoted_annotation(function: Function, place: Place) -> StaticValue:
    """Reads the annotation where it stands inside its quotes, so that a rename can reach it."""
    text = place.node.value
    try:
        inner = parse_expression(text)
    except (SyntaxError, ValueError):
        return UNKNOWN
    if text != place.text[1:-1] or "\n" in text:
        # With escapes in it the positions are lost, so it is read as a file that no edit reaches.
        apart = SourceFile(Path("annotation"), f"({text})".encode())
        (statement,) = apart.tree.body
        assert isinstance(statement, ast.Expr)
        return evaluate(Scope(function.scope.reader, apart, function.scope), statement.value)
    place.file.index.attach(inner, place.node)
    for node in ast.walk(inner):
        if isinstance(node, ast.expr):
            node.lineno = node.end_lineno = place.line
            node.col_offset += place.node.col_offset + 1
            node.end_col_offset = (node.end_col_offset or 0) + place.node.col_offset + 1
    return evaluate(function.scope, inner)


def _alternatives(annotation: StaticValue) -> Iterator[StaticValue]:
    if union := made_by(annotation, "Union", "Optional"):
        for item in union.arguments.listed:
            yield from _alternatives(item.value)
    else:
        yield resolved(annotation)


def _is_command(annotation: StaticValue) -> bool:
    return is_external(annotation, "Command") or bool(made_by(annotation, "Command"))


def _literals(annotation: StaticValue) -> list[PlacedValue]:
    literal = made_by(annotation, "Literal")
    items = (
        [replace(x, value=resolved(x.value)) for x in literal.arguments.listed] if literal else []
    )
    return items if all(isinstance(constant_of(item.value), str) for item in items) else []
