"""What a tool or a middleware is called, and where it is defined."""

from __future__ import annotations

import ast
from dataclasses import replace

from studio.protocol.graphs import AgentPart
from studio.source.reader.naming import WRAPPERS, held_function, marked_name, name_of, text_of
from studio.source.reader.objects.attributes import attribute
from studio.source.reader.scope import Class, Function, Instance
from studio.source.reader.values import (
    UNKNOWN,
    Collection,
    ExternalResult,
    PlacedValue,
    StaticValue,
    made_by,
    options,
    resolved,
)
from studio.source.text import Place

_MADE_MIDDLEWARE = {
    "create_summarization_middleware": "SummarizationMiddleware",
    "create_summarization_tool_middleware": "SummarizationToolMiddleware",
}


def tool_part(value: StaticValue) -> AgentPart | None:
    name = name_of(value)
    match value:
        case Function():
            return _defined(name, value.place)
        case Class():  # It is taken as a function.
            return _defined(value.node.name, value.scope.region)
        case Instance():
            return _defined(_field_text(member(value, "name")), value.of.scope.region)
        case Collection() if value.kind is dict:
            name = text_of(value.find("name") or value.find("type"))
            return AgentPart(name) if name else None
        case ExternalResult() if value.by.name in WRAPPERS and (function := held_function(value)):
            return _defined(name, function.place)
        case ExternalResult() if name:
            is_named = value.renamed or value.arguments.get(None, "name")
            return AgentPart(name, is_sure=bool(is_named) or not value.arguments.open)
        case ExternalResult() if value.by.name[:1].isupper() and value.by.name not in WRAPPERS:
            return AgentPart(value.by.name, is_sure=False)
    return None


def member_part(value: StaticValue) -> AgentPart | None:
    """An agent of a team. The libraries take any object that has a name."""
    name = _field_text(member(value, "name")) if isinstance(value, Instance) else name_of(value)
    return AgentPart(name) if name else None


def middleware_part(value: StaticValue) -> AgentPart | None:
    match value := resolved(value):
        case Function():
            return _defined(marked_name(value, "", None, "name"), value.place)
        case Instance():
            place = value.of.scope.region
            return _defined(value.of.node.name, place, _arguments(value.place))
        case ExternalResult() if value.by.name[:1].isupper():
            return AgentPart(value.by.name, detail=_arguments(value.place))
        case ExternalResult() if value.by.name in _MADE_MIDDLEWARE:
            return AgentPart(_MADE_MIDDLEWARE[value.by.name], detail=_arguments(value.place))
        case ExternalResult() if value.by.path.startswith("langchain.agents.middleware"):
            part = middleware_part(value.arguments.value(0, "func"))
            return part and replace(
                part, name=text_of(value.arguments.get(None, "name")) or part.name
            )
    return None


def function_of(value: StaticValue) -> Function | None:
    """The user's function that a tool or a node runs."""
    match value := resolved(value):
        case ExternalResult():
            return held_function(value)
        case Instance():
            held = (member(value, name) for name in ("_run", "_arun", "__call__"))
            return next((each for each in held if isinstance(each, Function)), None)
    return value if isinstance(value, Function) else None


def member(instance: Instance, name: str) -> StaticValue:
    return resolved(attribute(instance.of.scope.reader, instance, name, instance.of.scope.region))


def _field_text(value: StaticValue) -> str | None:
    """Pydantic could fill a field from anywhere, but a tool takes its name from its class."""
    possible = [x for x in options(value) if x is not UNKNOWN]
    if len(possible) != 1:
        return None
    field = made_by(possible[0], "Field")
    return text_of(field.arguments.get(0, "default") if field else PlacedValue(possible[0]))


def _defined(name: str | None, place: Place, detail: str = "") -> AgentPart | None:
    return AgentPart(name, str(place.file.path), place.line, detail) if name else None


def _arguments(call: Place | None) -> str:
    if call is None or not isinstance(call.node, ast.Call):
        return ""
    return ", ".join(map(ast.unparse, [*call.node.args, *call.node.keywords]))
