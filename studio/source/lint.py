"""Problems that only hand-written code can have."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

from studio.compiler.scan import imports_in
from studio.core.hints import did_you_mean
from studio.core.text import Text, sentences
from studio.model.kinds import START, EdgeKind, Problem
from studio.model.kinds.problems import Severity
from studio.source.arguments import argument_mistakes
from studio.source.reader.graph_code import GraphCode, RouterCode, name_in
from studio.source.reader.reading import Reading
from studio.source.reader.values import Collection, Const, constant_of, resolved
from studio.source.text import Place, SourceFile


def _name_from(name: str, module: str) -> Text:
    return Text("`{name}` from {module}", name=name, module=module)


_CREATE_AGENT = _name_from("create_agent", "langchain.agents")
_REMOVED = {
    "langgraph.graph.Graph": "`StateGraph`",
    "langgraph.graph.graph": Text(
        "`StateGraph` and `CompiledStateGraph` from langgraph.graph.state"
    ),
    "langgraph.prebuilt.ToolExecutor": _name_from("ToolNode", "langgraph.prebuilt"),
    "langgraph.prebuilt.ToolInvocation": _name_from("ToolNode", "langgraph.prebuilt"),
    "langgraph.prebuilt.tool_executor": _name_from("ToolNode", "langgraph.prebuilt"),
    "langgraph.prebuilt.create_agent_executor": _CREATE_AGENT,
    "langgraph.checkpoint.MemorySaver": _name_from("InMemorySaver", "langgraph.checkpoint.memory"),
    "langgraph.checkpoint.aiosqlite": _name_from(
        "AsyncSqliteSaver", "langgraph.checkpoint.sqlite.aio"
    ),
    "langchain.agents.AgentExecutor": _CREATE_AGENT,
    "langchain.agents.initialize_agent": _CREATE_AGENT,
    "langchain.agents.create_react_agent": _CREATE_AGENT,
    "langchain.agents.create_tool_calling_agent": _CREATE_AGENT,
    "langchain.agents.create_openai_tools_agent": _CREATE_AGENT,
    "langchain.agents.create_openai_functions_agent": _CREATE_AGENT,
    "langchain.chains": Text("langchain_classic.chains, from the package langchain-classic"),
    "langchain.memory": Text("a checkpointer, or langchain_classic.memory"),
    "langchain.prompts": "langchain_core.prompts",
    "langchain.schema": Text("langchain_core.messages and langchain_core.documents"),
    "langchain.text_splitter": "langchain_text_splitters",
    "langchain_core.pydantic_v1": "pydantic",
}
_DEPRECATED = {
    "langgraph.graph.MessageGraph": "`StateGraph(MessagesState)`",
    "langgraph.prebuilt.create_react_agent": _CREATE_AGENT,
    "langgraph.errors.NodeInterrupt": _name_from("interrupt", "langgraph.types"),
    "langgraph.constants.Send": _name_from("Send", "langgraph.types"),
}
_ERRORS = ("repeated-node", "missing-node", "missing-target", "unmapped-route", "bad-argument")


def lint(reading: Reading) -> list[Problem]:
    problems = [
        Problem("unreadable-file", "error", message)
        for message in reading.reader.unreadable.values()
    ]
    for module in list(reading.reader.modules.values()):
        problems += _old_imports(module.file)
    for graph_code in reading.graph_codes.values():
        problems += (*_gaps(graph_code), *_repeats(graph_code), *_arguments(graph_code))
        choices = (*_unmapped_returns(graph_code), *_missing_targets(graph_code))
        problems += (_warning_if_shared(reading, graph_code, problem) for problem in choices)
        problems += (*_missing_nodes(graph_code), *_unused_routes(graph_code))
    return problems


def wrong_names(reading: Reading) -> list[Problem]:
    """The problems with node names, of which an edit must not cause more."""
    checks = (_unmapped_returns, _missing_targets, _missing_nodes)
    return [
        x
        for graph_code in reading.graph_codes.values()
        for check in checks
        for x in check(graph_code)
    ]


def _warning_if_shared(reading: Reading, graph_code: GraphCode, problem: Problem) -> Problem:
    """Makes it a warning if the function is shared, since it may never return that name here."""
    routers = (
        graph_code.routers.get(x.id) for x in graph_code.graph.routers_from(problem.node or "")
    )
    parts = filter(None, [graph_code.nodes.get(problem.node or ""), *routers])
    choosing = [
        part.outcomes for part in parts if part.outcomes.returned and part.outcomes.function
    ]
    shared = any(reading.is_shared(outcomes, [outcomes]) for outcomes in choosing)
    return replace(problem, severity="warning") if shared else problem


def _unmapped_returns(graph_code: GraphCode) -> Iterator[Problem]:
    """Finds results that have no route, for which LangGraph raises a bare KeyError mid-run."""
    for router in graph_code.graph.routers:
        code = graph_code.routers.get(router.id)
        if code and not router.unknown_targets and (keys := _keys(code)):
            returned = {x.value: x for x in code.outcomes.names(send=False) if x.value not in keys}
            for value, name in returned.items():
                message = Text(
                    "The router after “{node}” can return {value}, which is not one "
                    "of its routes. Add that route, or change what it returns.",
                    node=router.source,
                    value=repr(value),
                )
                place = name.origin or code.call.place
                yield _at(graph_code, place, "unmapped-route", message, router.source)


def _keys(code: RouterCode) -> list[object]:
    table = resolved(code.path_map.value) if code.path_map else None
    items = table.items if isinstance(table, Collection) else code.outcomes.hint
    return [constant_of((item.key or item).value) for item in items]


def _missing_targets(graph_code: GraphCode) -> Iterator[Problem]:
    jumps: list[tuple[str, Const, Place]] = []
    for name, node in graph_code.nodes.items():
        jumps += [(name, x.name, node.call.place) for x in node.outcomes.returned if not x.parent]
    for router in graph_code.graph.routers:
        if code := graph_code.routers.get(router.id):
            names = [x.name for x in code.outcomes.returned if x.send or not _keys(code)]
            jumps += [(router.source, name, code.call.place) for name in names]
    for source, target, place in jumps if not graph_code.gaps else ():
        if (name := name_in(target) or str(target.value)) not in graph_code.graph.nx:
            message = Text(
                "“{node}” can go to “{target}”, which is not a node, and the run would end there. "
                "Add the node, or correct the name.",
                node=source,
                target=name,
            )
            yield _at(graph_code, target.origin or place, "missing-target", message, source)


def _missing_nodes(graph_code: GraphCode) -> Iterator[Problem]:
    graph = graph_code.graph
    ends = [
        (name, graph_code.edges[x.id].call) for x in graph.edges for name in (*x.sources, x.target)
    ]
    ends += [
        (name_in(x) or START, call) for call in graph_code.calls[-1:] for x in graph_code.pauses
    ]
    for name, call in ends:
        if not graph.has(name):
            hint = did_you_mean(name, [node.name for node in graph.nodes])
            message = Text(
                "There is no node called “{node}”. Add it, or correct the name.", node=name
            )
            yield _at(graph_code, call.place, "missing-node", sentences(message, hint))


def _unused_routes(graph_code: GraphCode) -> Iterator[Problem]:
    for router in graph_code.graph.routers:
        code = graph_code.routers.get(router.id)
        if not code or code.outcomes.unknown or not code.outcomes.returned:
            continue
        returned = [outcome.name.value for outcome in code.outcomes.returned]
        for route in graph_code.graph.routes(router):
            entry = graph_code.edges[route.id].target
            key = constant_of((entry.key or entry).value) if entry else None
            if entry and key not in returned and route.kind is not EdgeKind.SEND:
                message = Text(
                    "The router after “{node}” never returns {value}, so its route to "
                    "“{target}” is never taken. Return it, or remove the route.",
                    node=router.source,
                    value=repr(key),
                    target=route.target,
                )
                place = entry.place or code.call.place
                yield _at(graph_code, place, "unused-route", message, router.source)


def _gaps(graph_code: GraphCode) -> Iterator[Problem]:
    for place, reason in {call.place: reason for call, reason in graph_code.gaps.items()}.items():
        message = Text(
            "This statement is locked, because {reason}. Run the graph to see what it adds.",
            reason=reason,
        )
        yield _at(graph_code, place, "dynamic-statement", message)


def _repeats(graph_code: GraphCode) -> Iterator[Problem]:
    for call in graph_code.calls:
        name = name_in(call.arguments.get(0, "node")) if call.method == "add_node" else None
        first = graph_code.nodes.get(name or "")
        if first and first.call is not call and not call.uncertainty and not first.call.uncertainty:
            message = Text(
                "There is already a node called “{node}”. Rename or remove one.", node=name
            )
            yield _at(graph_code, call.place, "repeated-node", message, name)
    late = graph_code.builder.calls[len(graph_code.calls) :]
    if late and all(call.method not in ("", "compile") and not call.uncertainty for call in late):
        message = Text("This comes after `compile`, so it has no effect. Move it before that call.")
        yield _at(graph_code, late[0].place, "after-compile", message)


def _arguments(graph_code: GraphCode) -> Iterator[Problem]:
    builder = graph_code.builder
    for call in (
        (*builder.calls, *builder.settings) if builder.calls[0].method == "StateGraph" else ()
    ):
        for code, message in argument_mistakes(call):
            problem = _at(graph_code, call.place, code, message)
            # A program may try an argument, to serve several releases.
            tries = (x.text for x in call.place.statements() if isinstance(x.node, ast.Try))
            is_tried = any("except TypeError" in text for text in tries)
            yield replace(problem, severity="warning") if is_tried else problem


def _old_imports(file: SourceFile) -> Iterator[Problem]:
    for node in file.tree.body:
        paths = [f"{each.path}." for each in imports_in(node)]
        for old, new in (_REMOVED | _DEPRECATED).items() if paths else ():
            if not any(path.startswith(f"{old}.") for path in paths):
                continue
            span = Place(file, node).span
            if old in _REMOVED:
                message = Text("`{old}` was removed. Use {new}.", old=old, new=new)
                yield Problem("removed-api", "error", message, span=span)
            else:
                message = Text("`{old}` is deprecated. Use {new}.", old=old, new=new)
                yield Problem("deprecated-api", "warning", message, span=span)


def _at(
    graph_code: GraphCode, place: Place, code: str, message: str, node: str | None = None
) -> Problem:
    severity: Severity = "error" if code in _ERRORS else "warning"
    return Problem(code, severity, message, graph_code.graph.name, node, span=place.span)
