"""Reads a compiled graph's shape from its builder. `get_graph()` would invent and merge edges."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from langgraph.pregel import Pregel

from ..core.paths import END, START
from ..protocol.graphs import EdgeInfo, GraphInfo, KeyInfo, NodeInfo
from . import compat, key_types
from .agent_parts import definition, describe_agent
from .chains.graph import chain_of
from .compat import Graph
from .tasks import shown

_MAX_DEPTH = 32


def subgraph(graph: Graph, name: str) -> Graph | None:
    node = graph.nodes.get(name)
    found = (node.bound, *node.subgraphs) if node else ()
    return next((inner for inner in found if isinstance(inner, Pregel)), None)


def describe(graph: Graph, within: tuple[object, ...] = ()) -> GraphInfo:
    """`within` holds the builders of the graphs around it."""
    builder = getattr(graph, "builder", None)
    types = key_types.key_types(graph)
    keys = [
        KeyInfo(key, key_types.type_text(annotation), key_types.reducer_name(graph, key))
        for key, annotation in types.items()
    ]
    names = [
        n
        for n, node in graph.nodes.items()
        if n != "__start__" and not compat.is_error_handler(node)
    ]
    if builder:
        edges = list(_edges(builder))
    else:
        edges = [EdgeInfo((a,), b, "normal") for n in names for a, b in ((START, n), (n, END))]
    context, outputs = graph.context_schema, graph.output_channels
    agent, called = describe_agent(graph)
    within = (*within, builder)
    # An agent may hand a task to itself, or to one that hands it back.
    called = {k: x for k, x in called.items() if getattr(x, "builder", x) not in within}
    return GraphInfo(
        name=graph.get_name(),
        nodes=[_node(graph, name, within) for name in names],
        edges=edges,
        keys=keys,
        input_schema=_input_schema(graph, types) if len(within) == 1 else {},
        output_keys=[outputs] if isinstance(outputs, str) else list(outputs),
        context_schema=key_types.form_schema(context, key_types.hints(context))
        if context
        else None,
        functional=builder is None,
        unknown_entry=_routes_unknown(graph, "__start__"),
        agent=agent,
        subagents=[NodeInfo(name, "", 0, False, describe(x, within)) for name, x in called.items()],
        steps=chain.summaries() if (chain := chain_of(graph)) else (),
    )


def _input_schema(graph: Any, types: dict[str, Any]) -> dict[str, Any]:
    if chain := chain_of(graph):
        return chain.form_schema()
    keys = key_types.input_keys(graph)
    if keys is None:
        given = graph.channels.get("__start__")  # A bare `Pregel` names its own input channels.
        return key_types.json_schema(given.ValueType) if given else {}
    chats = [key for key in keys if key_types.is_chat(graph, key, types[key])]
    return key_types.form_schema(graph.builder.input_schema, keys, chats)


def _node(graph: Graph, name: str, within: tuple[object, ...]) -> NodeInfo:
    inner = subgraph(graph, name) if len(within) <= _MAX_DEPTH else None
    chain = chain_of(graph)
    file, line = definition(chain.runnables[name] if chain else graph.nodes[name].bound)
    unknown = _routes_unknown(graph, name)
    return NodeInfo(name, file, line, unknown, describe(inner, within) if inner else None)


def _routes_unknown(graph: Any, name: str) -> bool:
    branches = graph.builder.branches.get(name, {}) if hasattr(graph, "builder") else {}
    return any(branch.ends is None for branch in branches.values())


def _edges(builder: Any) -> Iterator[EdgeInfo]:
    for source, target in sorted(builder.edges):
        yield EdgeInfo((shown(source),), shown(target), "normal")
    for sources, target in sorted(builder.waiting_edges):
        yield EdgeInfo(tuple(map(shown, sources)), shown(target), "join")
    for source, branches in builder.branches.items():
        for router, branch in branches.items():
            for label, target in (branch.ends or {}).items():
                text = shown(str(label))
                yield EdgeInfo((shown(source),), shown(target), "conditional", text, router)
    for name, node in builder.nodes.items():
        source = (
            next((n for n, s in builder.nodes.items() if compat.error_handler_of(s) == name), name)
            if compat.is_error_handler(node)
            else name
        )
        for target in node.ends or ():
            label = node.ends[target] if isinstance(node.ends, dict) else ""
            yield EdgeInfo((source,), shown(target), "goto", "error" if source != name else label)
