"""What a tool or a middleware is called, and where it is defined."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

from studio.protocol.graphs import AgentPart
from studio.source.reader.agent_parts.texts import graph_name, text_of
from studio.source.reader.objects import attribute
from studio.source.reader.scope import Function, Instance, Reader
from studio.source.reader.values import (
    UNKNOWN,
    Collection,
    Const,
    External,
    ExternalResult,
    PlacedValue,
    StaticValue,
    made_by,
    options,
    resolved,
)
from studio.source.text import Place

_TOOL_NAMES = {
    "ArxivQueryRun": "arxiv",
    "BraveSearch": "brave_search",
    "DuckDuckGoSearchResults": "duckduckgo_results_json",
    "DuckDuckGoSearchRun": "duckduckgo_search",
    "PythonREPLTool": "Python_REPL",
    "TavilyCrawl": "tavily_crawl",
    "TavilyExtract": "tavily_extract",
    "TavilyMap": "tavily_map",
    "TavilySearch": "tavily_search",
    "TavilySearchResults": "tavily_search_results_json",
    "WikipediaQueryRun": "wikipedia",
    "create_forward_message_tool": "forward_message",
    "create_manage_memory_tool": "manage_memory",
    "create_search_memory_tool": "search_memory",
}
"""The names that common classes and functions give their tools."""
_WRAPPERS = ("tool", "Tool", "StructuredTool", "from_function")
_NAME_POSITIONS = {"tool": 0, "Tool": 0, "create_retriever_tool": 1}


def tool_part(reader: Reader, value: StaticValue) -> AgentPart | None:
    part = _tool(reader, value)
    if value not in reader.renamed:
        return part
    name = text_of(PlacedValue(reader.renamed[value]))
    return replace(part or AgentPart(name), name=name, is_sure=True) if name else None


def middleware_part(value: StaticValue) -> AgentPart | None:
    match value := resolved(value):
        case Function():
            return _defined(marked_name(value, "", None, "name"), value.place)
        case Instance():
            place = value.of.scope.region
            return _defined(value.of.node.name, place, _arguments(value.place))
        case ExternalResult() if value.by.name[:1].isupper():
            return AgentPart(value.by.name, detail=_arguments(value.place))
        case ExternalResult() if value.by.path.startswith("langchain.agents.middleware"):
            part = middleware_part(value.arguments.value(0, "func"))
            return part and replace(
                part, name=text_of(value.arguments.get(None, "name")) or part.name
            )
    return None


def handoff_name(agent: str, prefix: str = "transfer_to_") -> str:
    return prefix + "_".join(agent.split()).lower()


def function_of(value: StaticValue) -> Function | None:
    """The user's function that a tool or a node runs."""
    match value := resolved(value):
        case ExternalResult():
            held: Iterator[StaticValue] = (resolved(x.value) for x in value.arguments.all())
        case Instance():
            held = (member(value, name) for name in ("_run", "_arun", "__call__"))
        case _:
            held = iter([value])
    return next((each for each in held if isinstance(each, Function)), None)


def member(instance: Instance, name: str) -> StaticValue:
    return resolved(attribute(instance.of.scope.reader, instance, name, instance.of.scope.region))


def mark_of(function: Function, name: str) -> StaticValue | None:
    """The decorator of that name or, for no name, the last from a package."""
    for mark in reversed(function.marks):
        by = mark.by if isinstance(mark, ExternalResult) else mark
        if isinstance(by, External) and name in ("", by.name):
            return mark
    return None


def marked_name(function: Function, decorator: str, index: int | None, *names: str) -> str | None:
    """The name that a decorator gives the function. `None` means that only a run can tell."""
    mark = mark_of(function, decorator)
    given = mark.arguments.get(index, *names) if isinstance(mark, ExternalResult) else None
    return text_of(given) if given else function.name


def _tool(reader: Reader, value: StaticValue) -> AgentPart | None:
    match value:
        case Function():
            return _defined(marked_name(value, "tool", 0, "name_or_callable"), value.place)
        case Instance():
            return _defined(_field_text(member(value, "name")), value.of.scope.region)
        case Collection() if value.kind is dict:
            name = text_of(value.find("name") or value.find("type"))
            return AgentPart(name) if name else None
        case ExternalResult():
            return _made_tool(reader, value)
    return None


def _field_text(value: StaticValue) -> str | None:
    """Pydantic could fill a field from anywhere, but a tool takes its name from its class."""
    possible = [x for x in options(value) if x is not UNKNOWN]
    if len(possible) != 1:
        return None
    field = made_by(possible[0], "Field")
    return text_of(field.arguments.get(0, "default") if field else PlacedValue(possible[0]))


def _made_tool(reader: Reader, call: ExternalResult) -> AgentPart | None:
    given, maker = call.arguments, call.by.name
    function = function_of(call) if maker in _WRAPPERS else None
    named = given.get(_NAME_POSITIONS.get(maker), "name")
    if named and not isinstance(resolved(named.value), Function | Const):
        return None
    if name := text_of(named):
        return _defined(name, function.place) if function else AgentPart(name)
    if function:
        return tool_part(reader, function)
    if maker == "create_handoff_tool":
        name = (agent := text_of(given.get(None, "agent_name"))) and handoff_name(agent)
    elif maker == "as_tool":
        name = graph_name(given.value(0))
    if name := name or _TOOL_NAMES.get(maker):
        return AgentPart(name, is_sure=not given.open)
    is_class = maker[:1].isupper() and maker not in _WRAPPERS
    return AgentPart(maker, is_sure=False) if is_class else None


def _defined(name: str | None, place: Place, detail: str = "") -> AgentPart | None:
    return AgentPart(name, str(place.file.path), place.line, detail) if name else None


def _arguments(call: Place | None) -> str:
    if call is None or not isinstance(call.node, ast.Call):
        return ""
    return ", ".join(map(ast.unparse, [*call.node.args, *call.node.keywords]))
