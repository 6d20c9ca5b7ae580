"""The name of a tool or a middleware, and the agents and tasks that a function calls."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from studio.core.text import Text
from studio.protocol.graphs import AgentPart
from studio.source.reader.expressions import evaluate
from studio.source.reader.interpreter import entered
from studio.source.reader.objects import AGENTS, TEAMS, attribute
from studio.source.reader.scope import Class, Context, Function, Instance, Scope
from studio.source.reader.statements import follow
from studio.source.reader.values import (
    Arguments,
    Collection,
    Compiled,
    Const,
    External,
    ExternalResult,
    PlacedValue,
    StaticValue,
    Uncertainty,
    constant_of,
    made_by,
    options,
    resolved,
)
from studio.source.text import Place

_RUNS = re.compile(r"a?(invoke|stream|stream_events|batch)")
_DEPTH = 3
_TOOL_CLASSES = {
    "TavilySearch": "tavily_search",
    "TavilyExtract": "tavily_extract",
    "TavilySearchResults": "tavily_search_results_json",
    "DuckDuckGoSearchRun": "duckduckgo_search",
    "DuckDuckGoSearchResults": "duckduckgo_results_json",
    "WikipediaQueryRun": "wikipedia",
    "PythonREPLTool": "Python_REPL",
}
"""The names that common classes give their tools."""


def text_of(item: PlacedValue | None) -> str | None:
    value = constant_of(item.value) if item else None
    return value if isinstance(value, str) else None


def written(item: PlacedValue | None) -> str:
    return " ".join(item.place.text.split()) if item and item.place else ""


def listed_items(item: PlacedValue | None) -> tuple[list[tuple[PlacedValue, bool]], bool]:
    """The items of a list, each with whether it is surely there, and whether those are all."""
    if item is None:
        return [], True
    node = made_by(item.value, "ToolNode")
    found = options((node and node.arguments.value(0, "tools")) or item.value)
    lists = [x for x in found if isinstance(x, Collection) and x.kind is not dict]
    is_known = all(x in lists or constant_of(x) is None for x in found)
    everywhere = [{resolved(each.value) for each in x.items} for x in lists]
    items: dict[StaticValue, tuple[PlacedValue, bool]] = {}
    for each in (each for x in lists for each in (*x.items, *x.maybe)):
        value = resolved(each.value)
        is_sure = len(lists) == len(found) and all(value in x for x in everywhere)
        items.setdefault(value, (each, is_sure))
    return list(items.values()), is_known and all(is_sure for _, is_sure in items.values())


def tool_part(item: PlacedValue) -> AgentPart | None:
    match value := resolved(item.value):
        case Function():
            return _defined(_marked_name(value, "tool", 0, "name_or_callable"), value.place)
        case Instance() if item.place:
            # Pydantic could fill the field from anywhere, but a tool takes it from its class.
            possible = options(attribute(value.of.scope.reader, value, "name", item.place))
            return _defined(text_of(PlacedValue(possible[0])), _class_place(value.of))
        case Collection() if value.kind is dict:
            name = text_of(value.find("name") or value.find("type"))
            return AgentPart(name) if name else None
        case ExternalResult():
            return _made_tool(value)
    return None


def middleware_part(item: PlacedValue) -> AgentPart | None:
    match value := resolved(item.value):
        case Function():
            return _defined(_marked_name(value, "", None, "name"), value.place)
        case Instance():
            return _defined(value.of.node.name, _class_place(value.of), _arguments(item.place))
        case ExternalResult() if value.by.name[:1].isupper():
            return AgentPart(value.by.name, detail=_arguments(value.place))
        case ExternalResult() if value.by.path.startswith("langchain.agents.middleware"):
            function = value.arguments.get(0, "func")
            return middleware_part(function) if function else None
    return None


def graph_name(value: StaticValue) -> str:
    """The name that an agent or a graph was given; empty for none."""
    match value := resolved(value):
        case ExternalResult():
            return text_of(value.arguments.get(None, "name")) or ""
        case Compiled():
            return text_of(value.builder.calls[value.calls - 1].arguments.get(None, "name")) or ""
    return ""


def called_graphs(value: StaticValue) -> dict[str, StaticValue]:
    """The agents and graphs that a tool or a node runs, by their names or else their variables."""
    found: dict[str, StaticValue] = {}
    for scope, call in _calls(value, _RUNS):
        if isinstance(call.func, ast.Attribute) and _RUNS.fullmatch(call.func.attr):
            for name, each in _receivers(scope, call.func.value):
                if isinstance(each, Compiled) or made_by(each, *AGENTS, *TEAMS):
                    found.setdefault(name, each)
    return found


def called_tasks(function: Function) -> dict[str, Function]:
    """The `@task` functions that an entrypoint or a task calls."""
    callees = (resolved(evaluate(scope, call.func)) for scope, call in _calls(function, None))
    return {
        _marked_name(each, "task", None, "name") or each.name: each
        for each in callees
        if isinstance(each, Function) and _mark(each, "task")
    }


def _receivers(scope: Scope, node: ast.expr) -> Iterator[tuple[str, StaticValue]]:
    table = resolved(evaluate(scope, node.value)) if isinstance(node, ast.Subscript) else None
    items = table.items if isinstance(table, Collection) else []
    keys = {resolved(x.value): text_of(x.key) for x in items}
    variable = re.sub(r"\W.*", "", ast.unparse(node).removeprefix("self."), flags=re.DOTALL)
    for each in options(evaluate(scope, node)):
        yield keys.get(each) or graph_name(each) or variable, each


def _calls(
    value: StaticValue, sign: re.Pattern[str] | None, depth: int = 0
) -> Iterator[tuple[Scope, ast.Call]]:
    """The calls in a function and in the plain functions that it calls, each with its variables.

    A function whose file lacks `sign` is not followed, as most tools run no graph.
    """
    function = _body(value)
    if function is None or depth > _DEPTH or (sign and not sign.search(function.scope.file.text)):
        return
    running = Context((Uncertainty(Text("it happens while the graph runs")),), running=True)
    calls = [node for node in ast.walk(function.node) if isinstance(node, ast.Call)]
    with function.scope.reader.within(running):
        scope = entered(function, Arguments(open=True))
        if not isinstance(function.node, ast.Lambda):
            follow(scope, function.node.body)
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            yield scope, call
            inner = (
                resolved(evaluate(scope, call.func)) if isinstance(call.func, ast.Name) else None
            )
            if isinstance(inner, Function) and not inner.marks and inner.node is not function.node:
                yield from _calls(inner, sign, depth + 1)


def _body(value: StaticValue) -> Function | None:
    if isinstance(value := resolved(value), ExternalResult):
        given = (resolved(each.value) for each in value.arguments.all())
        return next((each for each in given if isinstance(each, Function)), None)
    return value if isinstance(value, Function) else None


def _made_tool(call: ExternalResult) -> AgentPart | None:
    given, maker, function = call.arguments, call.by.name, _body(call)
    by_position = {"tool": 0, "Tool": 0, "create_retriever_tool": 1}
    named = given.get(None, "name") or given.get(by_position.get(maker))
    if named and not isinstance(resolved(named.value), Function | Const):
        return None
    name = text_of(named) or _TOOL_CLASSES.get(maker)
    if maker == "create_handoff_tool" and not name:
        agent = text_of(given.get(None, "agent_name"))
        name = agent and handoff_name(agent)
    if function and maker in ("tool", "Tool", "StructuredTool", "from_function"):
        return _defined(name or function.name, function.place)
    if name:
        return AgentPart(name)
    return AgentPart(maker, is_sure=False) if maker[:1].isupper() else None


def handoff_name(agent: str, prefix: str = "transfer_to_") -> str:
    return prefix + "_".join(agent.split()).lower()


def _mark(function: Function, name: str) -> StaticValue | None:
    """The decorator of that name or, for no name, the last from a package."""
    for mark in reversed(function.marks):
        by = mark.by if isinstance(mark, ExternalResult) else mark
        if isinstance(by, External) and name in ("", by.name):
            return mark
    return None


def _marked_name(function: Function, decorator: str, index: int | None, keyword: str) -> str | None:
    """The name that a decorator gives the function. `None` means that only a run can tell."""
    mark = _mark(function, decorator)
    given = mark.arguments.get(index, keyword) if isinstance(mark, ExternalResult) else None
    return text_of(given) if given else function.name


def _defined(name: str | None, place: Place, detail: str = "") -> AgentPart | None:
    return AgentPart(name, str(place.file.path), place.line, detail) if name else None


def _class_place(made: Class) -> Place:
    return made.scope.place(made.node)


def _arguments(call: Place | None) -> str:
    if call is None or not isinstance(call.node, ast.Call):
        return ""
    return ", ".join(map(ast.unparse, [*call.node.args, *call.node.keywords]))
