"""Problems that only hand-written code can have."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from studio.compiler.scan import imports_in
from studio.core.hints import did_you_mean
from studio.core.text import Text, sentences
from studio.model.kinds import START, EdgeKind, Problem
from studio.model.kinds.problems import Severity
from studio.source.reader.drawing import Drawing, RouterCode, name_in
from studio.source.reader.reading import Reading
from studio.source.reader.values import Collection, Const, known, plain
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
_ERRORS = ("repeated-node", "missing-node", "missing-target", "unmapped-route")
_OLD_KEYWORDS = {
    "input": "input_schema",
    "output": "output_schema",
    "config_schema": "context_schema",
    "retry": "retry_policy",
    "condition": "path",
    "conditional_edge_mapping": "path_map",
}


def lint(reading: Reading) -> list[Problem]:
    problems = [
        Problem("unreadable-file", "error", message)
        for message in reading.reader.unreadable.values()
    ]
    for module in list(reading.reader.modules.values()):
        problems += _old_imports(module.file)
    for drawing in reading.drawings.values():
        problems += (*_gaps(drawing), *_repeats(drawing), *_old_keywords(drawing))
        choices = (*_unmapped_returns(drawing), *_missing_targets(drawing))
        problems += (_softened(reading, drawing, problem) for problem in choices)
        problems += (*_missing_nodes(drawing), *_unused_routes(drawing))
    return problems


def wrong_names(reading: Reading) -> list[Problem]:
    """What an edit must not add to."""
    checks = (_unmapped_returns, _missing_targets, _missing_nodes)
    return [x for drawing in reading.drawings.values() for check in checks for x in check(drawing)]


def _softened(reading: Reading, drawing: Drawing, problem: Problem) -> Problem:
    """A function that serves several places may never return that name at this one."""
    routers = (drawing.routers.get(x.id) for x in drawing.graph.routers_from(problem.node or ""))
    parts = filter(None, [drawing.nodes.get(problem.node or ""), *routers])
    choosing = [
        part.outcomes for part in parts if part.outcomes.returned and part.outcomes.function
    ]
    shared = any(reading.is_shared(outcomes, [outcomes]) for outcomes in choosing)
    return replace(problem, severity="warning") if shared else problem


def _unmapped_returns(drawing: Drawing) -> Iterator[Problem]:
    """LangGraph answers these with a bare KeyError, and only when the route is taken."""
    for router in drawing.graph.routers:
        code = drawing.routers.get(router.id)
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
                yield _at(drawing, place, "unmapped-route", message, router.source)


def _keys(code: RouterCode) -> list[object]:
    table = known(code.path_map.value) if code.path_map else None
    items = table.items if isinstance(table, Collection) else code.outcomes.hint
    return [plain((item.key or item).value) for item in items]


def _missing_targets(drawing: Drawing) -> Iterator[Problem]:
    jumps: list[tuple[str, Const, Place]] = []
    for name, node in drawing.nodes.items():
        jumps += [(name, x.name, node.call.place) for x in node.outcomes.returned if not x.parent]
    for router in drawing.graph.routers:
        if code := drawing.routers.get(router.id):
            names = [x.name for x in code.outcomes.returned if x.send or not _keys(code)]
            jumps += [(router.source, name, code.call.place) for name in names]
    for source, target, place in jumps if not drawing.gaps else ():
        if (name := name_in(target) or str(target.value)) not in drawing.graph.nx:
            message = Text(
                "“{node}” can go to “{target}”, which is not a node, and the run would end there. "
                "Add the node, or correct the name.",
                node=source,
                target=name,
            )
            yield _at(drawing, target.origin or place, "missing-target", message, source)


def _missing_nodes(drawing: Drawing) -> Iterator[Problem]:
    graph = drawing.graph
    ends = [
        (name, drawing.edges[x.id].call) for x in graph.edges for name in (*x.sources, x.target)
    ]
    ends += [(name_in(x) or START, call) for call in drawing.calls[-1:] for x in drawing.pauses]
    for name, call in ends:
        if not graph.has(name):
            hint = did_you_mean(name, [node.name for node in graph.nodes])
            message = Text(
                "There is no node called “{node}”. Add it, or correct the name.", node=name
            )
            yield _at(drawing, call.place, "missing-node", sentences(message, hint))


def _unused_routes(drawing: Drawing) -> Iterator[Problem]:
    for router in drawing.graph.routers:
        code = drawing.routers.get(router.id)
        if not code or code.outcomes.unknown or not code.outcomes.returned:
            continue
        returned = [outcome.name.value for outcome in code.outcomes.returned]
        for route in drawing.graph.routes(router):
            entry = drawing.edges[route.id].target
            key = plain((entry.key or entry).value) if entry else None
            if entry and key not in returned and route.kind is not EdgeKind.SEND:
                message = Text(
                    "The router after “{node}” never returns {value}, so its route to "
                    "“{target}” is never taken. Return it, or remove the route.",
                    node=router.source,
                    value=repr(key),
                    target=route.target,
                )
                place = entry.place or code.call.place
                yield _at(drawing, place, "unused-route", message, router.source)


def _gaps(drawing: Drawing) -> Iterator[Problem]:
    for place, reason in {call.place: reason for call, reason in drawing.gaps.items()}.items():
        message = Text(
            "This statement is locked, because {reason}. Run the graph to see what it adds.",
            reason=reason,
        )
        yield _at(drawing, place, "dynamic-statement", message)


def _repeats(drawing: Drawing) -> Iterator[Problem]:
    for call in drawing.calls:
        name = name_in(call.arguments.get(0, "node")) if call.method == "add_node" else None
        first = drawing.nodes.get(name or "")
        if first and first.call is not call and not call.doubt and not first.call.doubt:
            message = Text(
                "There is already a node called “{node}”. Rename or remove one.", node=name
            )
            yield _at(drawing, call.place, "repeated-node", message, name)
    late = drawing.builder.calls[len(drawing.calls) :]
    if late and all(call.method not in ("", "compile") and not call.doubt for call in late):
        message = Text("This comes after `compile`, so it has no effect. Move it before that call.")
        yield _at(drawing, late[0].place, "after-compile", message)


def _old_keywords(drawing: Drawing) -> Iterator[Problem]:
    for call in drawing.calls:
        for old in call.arguments.named.keys() & _OLD_KEYWORDS:
            message = Text(
                "`{old}=` is out of date. Write `{new}=`.", old=old, new=_OLD_KEYWORDS[old]
            )
            yield _at(drawing, call.place, "deprecated-api", message)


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
    drawing: Drawing, place: Place, code: str, message: str, node: str | None = None
) -> Problem:
    severity: Severity = "error" if code in _ERRORS else "warning"
    return Problem(code, severity, message, drawing.graph.name, node, span=place.span)
