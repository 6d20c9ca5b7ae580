"""One graph as calls to a `StateGraph`."""

from __future__ import annotations

from studio.compiler.loops import Exit, resets
from studio.compiler.module import Origin
from studio.compiler.writer import Unit, Writer, helper_source, origin_of
from studio.core.paths import RESET
from studio.model.graph import Graph
from studio.model.kinds import (
    START,
    Action,
    EdgeKind,
    Part,
    RouterKind,
    base_type,
    identifier,
    literal,
    parts_inside,
    unique_name,
)
from studio.model.kinds.editing import error_route
from studio.model.kinds.part import Parts
from studio.model.project import ROOT
from studio.model.records import Edge


def write_graph(unit: Unit, graph: Graph) -> Action:
    code = unit.code(graph)
    builder, compiled = "builder", "graph"
    if graph.name != ROOT:
        stem = identifier(graph.name, "sub")
        builder, compiled = code.name(f"{stem}_builder"), code.name(f"{stem}_graph")
    calls: list[tuple[str, Origin]] = []
    is_async = False
    nodes = [unit.parts.of(graph, node) for node in graph.nodes]
    zeroed, start = resets(graph, unit.loops[graph.name]), START
    if counters := zeroed.get(Exit(START)):
        # START can write nothing of its own, so its edges leave from a node that does.
        start = unique_name(RESET, graph.has)
        calls.append((f"add_node({literal(start)}, {_reset(code, counters)})", Origin(graph.name)))
    for part in nodes:
        unit.resets[part.record.id] = zeroed.get(Exit(part.name), [])
        action = unit.write(part)
        is_async |= action.is_async
        call = _add_node(unit, part, action, zeroed.get(Exit(part.name, on_error=True), []))
        calls.append((call, origin_of(graph, part.record)))
    if start != START:
        calls.append((_add_edge(code, Edge((START,), start), START), Origin(graph.name)))
    for edge in graph.edges:
        if edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN):
            calls.append((_add_edge(code, edge, start), Origin(graph.name, record=edge.id)))
    for router in graph.routers:
        part = unit.parts.of(graph, router)
        action = unit.write(part)
        is_async |= action.is_async
        calls.append((_add_routes(code, part, action, start), origin_of(graph, router)))
    cache = ""
    if any(part["cache"] for part in nodes):
        store = code.helper("from langgraph.cache.memory import InMemoryCache", "InMemoryCache")
        cache = f"cache={store}()"
    state_graph = code.helper("from langgraph.graph import StateGraph", "StateGraph")
    head = [f"{builder} = {state_graph}({unit.once['schemas', graph.name]})"]
    lines = [*head, *(f"{builder}.{call}" for call, _ in calls)]
    origins = {len(head) + number: origin for number, (_, origin) in enumerate(calls)}
    last = f"{compiled} = {builder}.compile({cache})"
    config = []
    if graph.name == ROOT and unit.callbacks:
        config.append(f"callbacks=[{', '.join(unit.callbacks)}]")
    if tightest := tightest_router(unit.parts, graph):
        config.append(f"max_concurrency={limit_of(tightest)}")
    if config:
        last += f".with_config({', '.join(config)})"
    code.add("\n".join([*lines, "", last]), origins)
    return Action(compiled, is_async, is_function=False)


def tightest_router(parts: Parts, graph: Graph) -> Part | None:
    """The router whose limit on concurrency the graph takes, if any of its own has one.

    LangGraph puts a graph's limit in place of those of the graphs inside it, so they count too.
    """
    own = [parts.of(graph, router) for router in graph.routers]
    if not any(map(limit_of, own)):
        return None
    inside = (part for node in graph.nodes for part in parts_inside(parts.of(graph, node)))
    return min(filter(limit_of, (*own, *inside)), key=limit_of)


def limit_of(part: Part) -> int:
    """0 stands for no limit."""
    return (isinstance(part.kind, RouterKind) and part.kind.concurrency(part)) or 0


def _add_node(unit: Unit, part: Part, action: Action, on_error: list[str]) -> str:
    code = unit.code(part.graph, part.record)
    expression, options = action.expression, []
    if counters := code.take_resets():  # The node's own code has not done it.
        resetting = code.helper(helper_source("resetting"), "resetting")
        expression = f"{resetting}({', '.join([expression, *map(literal, counters)])})"
    if part["defer"]:
        options.append("defer=True")
    if part["retries"]:
        policy = code.helper("from langgraph.types import RetryPolicy", "RetryPolicy")
        options.append(
            f"retry_policy={policy}(max_attempts={part['retries'] + 1}, retry_on=Exception)"
        )
    if part["cache"]:
        policy = code.helper("from langgraph.types import CachePolicy", "CachePolicy")
        options.append(f"cache_policy={policy}(ttl={part['cache']})")
    if part["timeout"] and action.is_async:
        options.append(f"timeout={literal(part['timeout'])}")
    elif part["timeout"]:
        limited = code.helper(helper_source("timeout"), "with_timeout")
        function = expression if action.is_function else _as_function(code, part, expression)
        expression = f"{limited}({function}, {literal(part['timeout'])})"
    jumps = part.routes
    if route := error_route(part.graph, part.name):
        jumps = [*jumps, part.other(route)]
        options.append(f"error_handler={_error_handler(code, jumps[-1], on_error)}")
    if jumps:
        targets = {jump.target: jump.label for jump in reversed(jumps)}
        if all(target == label for target, label in targets.items()):
            listed = "".join(f"{code.target(target)}, " for target in reversed(targets))
            options.append(f"destinations=({listed.rstrip()})")
        else:
            pairs = (f"{code.target(t)}: {literal(targets[t])}" for t in reversed(targets))
            options.append(f"destinations={{{', '.join(pairs)}}}")
    return f"add_node({', '.join([literal(part.name), expression, *options])})"


def _as_function(code: Writer, part: Part, runnable: str) -> str:
    name = code.name(identifier(part.name))
    code.add(f"def {name}(state: {code.state}):\n    return {runnable}.invoke(state)")
    return name


def _error_handler(code: Writer, route: Part, counters: list[str]) -> str:
    """Write an error route. It resets the counts of the loops that it leads into."""
    name = code.name(f"{identifier(route.name)}_failed")
    values = dict.fromkeys(counters, "0")
    if key := route["error_key"]:
        text = code.without_keys() + '(f"{type(error.error).__name__}: {error.error}")'
        if base_type(route, key) == "list":
            text = f"[{text}]"
        values[key] = text
    pairs = ", ".join(f"{literal(each)}: {value}" for each, value in values.items())
    update = f", update={{{pairs}}}" if pairs else ""
    code.add(
        "from langgraph.errors import NodeError\n"
        "from langgraph.types import Command\n"
        f"def {name}(state: {code.state}, error: NodeError) -> Command:\n"
        f"    return Command(goto={code.target(route.target)}{update})"
    )
    return name


def _reset(code: Writer, counters: list[str]) -> str:
    name = code.name(RESET)
    code.add(
        f"def {name}(state: {code.state}) -> dict:\n"
        '    """An earlier run on this thread may have stopped in the middle of a loop."""\n'
        f"    return {literal(dict.fromkeys(counters, 0))}"
    )
    return name


def _source(code: Writer, name: str, start: str) -> str:
    name = start if name == START else name
    if name == START:
        return code.helper("from langgraph.graph import START", "START")
    return literal(name)


def _add_edge(code: Writer, edge: Edge, start: str) -> str:
    # LangGraph names a join by its sources in order, so a stored run needs that order to be fixed.
    sources = ", ".join(_source(code, name, start) for name in sorted(edge.sources))
    sources = f"[{sources}]" if len(edge.sources) > 1 else sources
    return f"add_edge({sources}, {code.target(edge.target)})"


def _add_routes(code: Writer, part: Part, action: Action, start: str) -> str:
    kind = part.kind
    assert isinstance(kind, RouterKind)
    pairs = (f"{kind.route_key(part, r, code)}: {code.target(r.target)}" for r in part.routes)
    source = _source(code, part.name, start)
    arguments = f"{source}, {action.expression}, {{{', '.join(pairs)}}}"
    return f"add_conditional_edges({arguments})"
