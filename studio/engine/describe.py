"""Reads a compiled graph's shape from its builder. `get_graph()` would invent and merge edges."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any

from langgraph.pregel import Pregel

from ..core.paths import END, START
from ..protocol.graphs import EdgeInfo, GraphInfo, KeyInfo, NodeInfo
from . import compat, key_types
from .compat import Graph
from .failures import is_users
from .tasks import shown

_MAX_DEPTH = 32


def subgraph(graph: Graph, name: str) -> Graph | None:
    node = graph.nodes.get(name)
    found = (node.bound, *node.subgraphs) if node else ()
    return next((inner for inner in found if isinstance(inner, Pregel)), None)


def describe(graph: Graph, depth: int = 0) -> GraphInfo:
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
    return GraphInfo(
        name=graph.get_name(),
        nodes=[_node(graph, name, depth) for name in names],
        edges=edges,
        keys=keys,
        input_schema=_input_schema(graph, types) if depth == 0 else {},
        output_keys=[outputs] if isinstance(outputs, str) else list(outputs),
        context_schema=key_types.form_schema(context, key_types.hints(context))
        if context
        else None,
        functional=builder is None,
        unknown_entry=_routes_unknown(graph, "__start__"),
    )


def _input_schema(graph: Any, types: dict[str, Any]) -> dict[str, Any]:
    keys = key_types.input_keys(graph)
    if keys is None:
        return key_types.json_schema(graph.channels["__start__"].ValueType)
    chats = [key for key in keys if key_types.is_chat(graph, key, types[key])]
    return key_types.form_schema(graph.builder.input_schema, keys, chats)


def _node(graph: Graph, name: str, depth: int) -> NodeInfo:
    inner = subgraph(graph, name) if depth < _MAX_DEPTH else None
    file, line = _definition(graph.nodes[name].bound)
    unknown = _routes_unknown(graph, name)
    return NodeInfo(name, file, line, unknown, describe(inner, depth + 1) if inner else None)


def _definition(runnable: Any) -> tuple[str, int]:
    function: Any = getattr(runnable, "func", None) or getattr(runnable, "afunc", None)
    code = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
    return (
        (code.co_filename, code.co_firstlineno) if code and is_users(code.co_filename) else ("", 0)
    )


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
