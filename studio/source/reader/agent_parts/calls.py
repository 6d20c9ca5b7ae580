"""The agents, graphs and tasks that a function calls."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from studio.core.text import Text
from studio.source.reader.agent_parts.names import function_of, mark_of, marked_name
from studio.source.reader.agent_parts.texts import graph_name, text_of
from studio.source.reader.expressions import evaluate
from studio.source.reader.externals import MAKERS
from studio.source.reader.interpreter import entered
from studio.source.reader.scope import Context, Function, Scope
from studio.source.reader.statements import follow
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Compiled,
    PlacedValue,
    StaticValue,
    Uncertainty,
    made_by,
    options,
    resolved,
)

_RUNS = re.compile(r"a?(invoke|stream|stream_events|batch)")
_DEPTH = 3


def called_graphs(value: StaticValue) -> dict[str, StaticValue]:
    """The agents and graphs that a tool or a node runs, by their names or else their variables."""
    if tool := made_by(value, "as_tool"):
        graph = tool.arguments.value(0)
        name = graph_name(graph) or text_of(tool.arguments.get(None, "name"))
        return {name: graph} if name and _is_graph(graph) else {}
    found: dict[str, StaticValue] = {}
    for scope, call in _calls(function_of(value), _RUNS):
        if isinstance(call.func, ast.Attribute) and _RUNS.fullmatch(call.func.attr):
            for name, each in _receivers(scope, call.func.value):
                if _is_graph(each):
                    found.setdefault(name, each)
    return found


def called_tasks(function: Function) -> dict[str, Function]:
    """The `@task` functions that an entrypoint or a task calls."""
    callees = (resolved(evaluate(scope, call.func)) for scope, call in _calls(function, None))
    return {
        marked_name(each, "task", None, "name") or each.name: each
        for each in callees
        if isinstance(each, Function) and mark_of(each, "task")
    }


def _is_graph(value: StaticValue) -> bool:
    return isinstance(value, Compiled) or bool(made_by(value, *MAKERS))


def _receivers(scope: Scope, node: ast.expr) -> Iterator[tuple[str, StaticValue]]:
    """What a call may run. One that the function takes from a table is named by its key."""
    picks = (x.value for x in ast.walk(scope.node or node) if isinstance(x, ast.Subscript))
    tables = (
        resolved(evaluate(scope, x)) for x in picks if isinstance(x, ast.Name | ast.Attribute)
    )
    items = [item for x in tables if isinstance(x, Collection) for item in x.items]
    keys = {resolved(x.value): text_of(x.key) for x in items}
    variable = re.sub(r"\W.*", "", ast.unparse(node).removeprefix("self."), flags=re.DOTALL)
    for each in options(evaluate(scope, node)):
        yield keys.get(each) or graph_name(each) or variable, each


def _calls(
    function: Function | None, sign: re.Pattern[str] | None, depth: int = 0
) -> Iterator[tuple[Scope, ast.Call]]:
    """The calls in a function and in the plain functions that it calls, each with its variables.

    A function whose file lacks `sign` is not followed, as most tools run no graph.
    """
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
            inner = _helper(scope, call)
            if inner and not inner.marks and inner.node is not function.node:
                yield from _calls(inner, sign, depth + 1)


def _helper(scope: Scope, call: ast.Call) -> Function | None:
    """The function, or the method of the same object, that a call runs. It gets the arguments."""
    owner = call.func.value if isinstance(call.func, ast.Attribute) else None
    if not isinstance(call.func, ast.Name) and getattr(owner, "id", "") != "self":
        return None
    inner = resolved(evaluate(scope, call.func))
    if not isinstance(inner, Function):
        return None
    names = takewhile(lambda x: not isinstance(x, ast.Starred), call.args)
    given = (PlacedValue(evaluate(scope, x) if isinstance(x, ast.Name) else UNKNOWN) for x in names)
    return replace(inner, given=(*inner.given, *given))
