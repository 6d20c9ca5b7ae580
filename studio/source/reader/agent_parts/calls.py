"""The agents, graphs and tasks that a function calls."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from studio.source.reader.agent_parts.lists import any_of
from studio.source.reader.agent_parts.names import function_of
from studio.source.reader.budget import aside
from studio.source.reader.expressions import evaluate
from studio.source.reader.externals import MAKERS
from studio.source.reader.interpreter import entered
from studio.source.reader.naming import (
    WRAPPERS,
    held_function,
    mark_of,
    marked_name,
    name_of,
    text_of,
    variable_of,
)
from studio.source.reader.scope import Function, Scope, while_running
from studio.source.reader.statements import follow
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Compiled,
    Method,
    PlacedValue,
    StaticValue,
    made_by,
    options,
    resolved,
)

_RUNS = re.compile(r"a?(invoke|stream|stream_events|batch)")
_RUN_SIGN = re.compile(rf"\.{_RUNS.pattern}\b")
_MAY_RUN = re.compile(r"agent|graph(?!ql)|workflow", re.IGNORECASE)
_DEPTH = 3


def called_graphs(value: StaticValue) -> tuple[dict[str, StaticValue], bool]:
    """The agents and graphs that a tool or a node runs, and whether it was read to its end."""
    found: dict[str, StaticValue] = {}
    is_read = False
    with aside():
        for name, graph in _graphs_run(value):
            found[name] = any_of([found.get(name, graph), graph])
        is_read = True
    return found, is_read


def _graphs_run(value: StaticValue) -> Iterator[tuple[str, StaticValue]]:
    """Each comes with its name, or else its variable."""
    if tool := made_by(value, "as_tool"):
        graph = tool.arguments.value(0)
        name = name_of(graph) or text_of(tool.arguments.get(None, "name"))
        if name and _is_graph(graph):
            yield name, graph
        return
    if tool := made_by(value, *WRAPPERS):  # As in `Tool(func=agent.invoke)`.
        for bound in (x for item in tool.arguments.all() for x in options(item.value)):
            if isinstance(bound, Method) and _is_graph(bound.owner):
                yield name_of(bound.owner) or name_of(tool) or bound.name, bound.owner
    for scope, call in _calls(function_of(value), _RUN_SIGN):
        # A method may also be handed on, as in `asyncio.to_thread(agent.invoke, state)`.
        methods = (x for x in (call.func, *call.args) if isinstance(x, ast.Attribute))
        for method in (x for x in methods if _RUNS.fullmatch(x.attr)):
            yield from (x for x in _receivers(scope, method.value) if _is_graph(x[1]))


def called_tasks(function: Function) -> dict[str, Function]:
    """The `@task` functions that an entrypoint or a task calls."""
    found = {}
    for scope, call in _calls(function, None):
        handed_on = (x for x in call.args if isinstance(x, ast.Name))
        for each in (y for x in (call.func, *handed_on) for y in options(evaluate(scope, x))):
            if isinstance(each, Function) and mark_of(each, "task"):
                found[marked_name(each, "task", None, "name") or each.name] = each
            elif (made := made_by(each, "task")) and (task := held_function(made)):
                found[text_of(made.arguments.get(None, "name")) or task.name] = task
    return found


def _is_graph(value: StaticValue) -> bool:
    return isinstance(value, Compiled) or bool(made_by(value, *MAKERS, "entrypoint"))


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
        assigned = variable_of(each) if isinstance(node, ast.Call) else None
        yield keys.get(each) or name_of(each) or assigned or variable, each


def _calls(
    function: Function | None, sign: re.Pattern[str] | None, depth: int = 0
) -> Iterator[tuple[Scope, ast.Call]]:
    """The calls in a function and in the plain functions that it calls, each with its variables.

    Most tools run no graph. So in a file that lacks `sign`, a call counts only if its name speaks
    of an agent.
    """
    if function is None or depth > _DEPTH:
        return
    goes_by_name = sign and not _has(function.scope.file.text, sign)
    if goes_by_name and not _MAY_RUN.search(function.place.text):
        return
    calls = [node for node in ast.walk(function.node) if isinstance(node, ast.Call)]
    if goes_by_name:
        calls = [x for x in calls if _MAY_RUN.search(function.scope.place(x.func).text)]
    if all(function.scope.place(x.func).text == "state.get" for x in calls):
        return
    with function.scope.reader.within(while_running()):
        scope = entered(function, Arguments(open=True))
        if not isinstance(function.node, ast.Lambda):
            follow(scope, function.node.body)
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            yield scope, call
            inner = _helper(scope, call)
            if inner and not inner.marks and inner.node is not function.node:
                yield from _calls(inner, sign, depth + 1)


@lru_cache(32)  # It is asked for each tool in the file.
def _has(text: str, sign: re.Pattern[str]) -> bool:
    return bool(sign.search(text))


def _helper(scope: Scope, call: ast.Call) -> Function | None:
    """The function, or the method, that a call runs. It gets the arguments."""
    inner = resolved(evaluate(scope, call.func))
    if not isinstance(inner, Function):
        return None
    names = takewhile(lambda x: not isinstance(x, ast.Starred), call.args)
    named = {x.arg: _argument(scope, x.value) for x in call.keywords if x.arg}
    given = (*inner.given, *(_argument(scope, x) for x in names))
    return replace(inner, given=given, given_by_name=inner.given_by_name | named)


def _argument(scope: Scope, node: ast.expr) -> PlacedValue:
    is_plain = isinstance(node, ast.Name | ast.Attribute | ast.Constant)
    return PlacedValue(evaluate(scope, node) if is_plain else UNKNOWN)
