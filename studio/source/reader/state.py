"""State keys, from the class that a builder was given."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace

from studio.core.text import Text
from studio.model.analysis.trees import last_name
from studio.model.records import StateKey
from studio.source.reader.expressions import evaluate
from studio.source.reader.scope import Class, Function, lineage_of
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    StaticValue,
    constant_of,
    is_external,
    made_by,
    resolved,
)
from studio.source.text import Place

_FROM_LIBRARY = Text("This key comes from a LangGraph class.")
_WITH_MESSAGES = ("MessagesState", "AgentState", "CopilotKitState")
_EMPTY_BASES = ("TypedDict", "BaseModel", "object", "NamedTuple")
_WRAPPERS = ("NotRequired", "Required", "ReadOnly")


@dataclass
class Schema:
    keys: dict[str, StateKey] = field(default_factory=dict)
    places: dict[str, list[Place]] = field(default_factory=dict)
    """Each key's annotation, in every class that declares it."""
    classes: list[ast.ClassDef] = field(default_factory=list)
    complete: bool = True


def read_state(creation: Arguments, inputs: list[StaticValue]) -> Schema:
    """LangGraph joins the keys of the state, the input, the output and each part's own input."""
    schema = _read_class(creation.value(0, "state_schema"))
    sides = {side: creation.value(None, side, f"{side}_schema") for side in ("input", "output")}
    for other in dict.fromkeys([*sides.values(), *inputs]):
        if other is not UNKNOWN:
            more = _read_class(other)
            schema.classes += more.classes
            for name, places in more.places.items():
                schema.places[name] = list(dict.fromkeys([*schema.places.get(name, ()), *places]))
            schema.keys |= {k: key for k, key in more.keys.items() if k not in schema.keys}
    for side, value in sides.items():
        for name in _read_class(value).keys:
            key = schema.keys[name]
            schema.keys[name] = replace(key, settings={**key.settings, side: True})
    return schema


def input_class(call: Arguments, function: Function | None) -> StaticValue:
    """The class whose keys a node or a router is given."""
    if given := call.get(None, "input_schema", "input"):
        return resolved(given.value)
    if not (function and function.parameters and (hint := function.parameters[0].annotation)):
        return UNKNOWN
    if isinstance(hint, ast.Constant):
        return resolved(function.scope.find(str(hint.value)) or UNKNOWN)
    return resolved(evaluate(function.scope, hint))


def _read_class(value: StaticValue) -> Schema:
    schema, value = Schema(), resolved(value)
    for base in reversed(lineage_of(value)):
        if isinstance(base, Class):
            schema.classes.append(base.node)
            for statement in base.node.body:
                if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
                    _add(schema, statement.target.id, base.scope.place(statement.annotation))
        elif (made := made_by(base, "TypedDict")) and isinstance(
            fields := made.arguments.value(1), Collection
        ):
            for item in fields.items:
                if item.key and item.place:
                    _add(schema, str(constant_of(item.key.value)), item.place)
        elif is_external(base, *_WITH_MESSAGES):
            key = StateKey("messages", "list[AnyMessage]", "add_messages", locked=_FROM_LIBRARY)
            schema.keys["messages"] = key
            schema.complete &= is_external(base, "MessagesState")
        elif not is_external(base, *_EMPTY_BASES) and not made_by(base, "Generic"):
            schema.complete = False
    return schema


def split_annotation(place: Place) -> tuple[Place, Place | None]:
    """Splits a key's annotation into its type and its reducer."""
    node = place.node
    if isinstance(node, ast.Subscript):
        name = last_name(node.value)
        if name in _WRAPPERS:
            return split_annotation(place.at(node.slice))
        if name == "Annotated" and isinstance(node.slice, ast.Tuple) and node.slice.elts:
            first, last = node.slice.elts[0], node.slice.elts[-1]
            is_reducer = last is not first and not isinstance(last, ast.Constant | ast.Call)
            return split_annotation(place.at(first))[0], place.at(last) if is_reducer else None
    return place, None


def _add(schema: Schema, name: str, place: Place) -> None:
    if place.text.startswith("ClassVar") or name == "model_config":
        return
    annotation, reducer = split_annotation(place)
    function = _one_line(reducer).removeprefix("operator.") if reducer else ""
    schema.keys[name] = StateKey(name, _one_line(annotation), function, span=place.span)
    schema.places.setdefault(name, []).append(place)


def _one_line(place: Place) -> str:
    return ast.unparse(place.node) if place.line != place.end_line else place.text
