"""What a graph's keys are for, as far as its forms and its code tell."""

from __future__ import annotations

from collections import defaultdict

from studio.model.graph import Graph
from studio.model.kinds.base import NodeKind, RouterKind
from studio.model.kinds.key_types import holds_messages
from studio.model.kinds.key_usage import passes_by_name
from studio.model.kinds.part import Parts
from studio.model.records import Edge, Node


def own_keys(parts: Parts, graph: Graph, outer: tuple[str, ...] = ()) -> set[str]:
    """The keys that are no inputs: the graph sets them itself, or is known not to use them."""
    if any(key.settings.get("input") is True for key in graph.state.values()):
        return set()
    readers, writers = defaultdict(set), defaultdict(set)
    counted: set[str] = set()
    is_known = True
    for record in (*graph.nodes, *graph.routers, *graph.edges):
        part = parts.of(graph, record)
        usage, kind = part.usage(), part.kind
        reads, path = usage.reads, (*outer, graph.name)
        if isinstance(record, Node) and passes_by_name(part) and record.subgraph not in path:
            reads -= own_keys(parts, parts.project.graphs[str(record.subgraph)], path)
        for name in reads:
            readers[name].add(record.id)
        for name in usage.writes:
            writers[name].add(record.id)
        if isinstance(kind, RouterKind):
            counted.add(kind.item_key(part))
        elif isinstance(kind, NodeKind) and kind.counts_rounds:
            counted |= usage.writes
        # Code and tools may read what no form names.
        if part.python_entries() or part.references("tool") or not (kind or type(record) is Edge):
            is_known = False
    own = set()
    for name, key in graph.state.items():
        if holds_messages(key) or not writers[name]:
            is_input = bool(readers[name]) or not is_known
        else:  # A node that changes a value in place needs one to start from.
            is_input = writers[name] <= readers[name]
        if name in counted or not is_input:
            own.add(name)
    return own


def lesser_inputs(parts: Parts, graph: Graph) -> set[str]:
    """The keys that a node rewrites, and the starter conversations in which none replies."""
    written = {name for node in graph.nodes for name in parts.of(graph, node).usage().writes}
    lesser = set()
    for name, key in graph.state.items():
        if holds_messages(key):
            if name not in written and parts.project.is_starter(key):
                lesser.add(name)
        elif name in written and not key.settings.get("input"):
            lesser.add(name)
    return lesser


def deciding_keys(parts: Parts, graph: Graph) -> set[str]:
    """The keys, other than conversations, by which routes are chosen."""
    nodes = (parts.of(graph, node) for node in graph.nodes)
    deciders = [parts.of(graph, router) for router in graph.routers]
    deciders += (
        part for part in nodes if isinstance(part.kind, NodeKind) and part.kind.counts_rounds
    )
    read = {name for part in deciders for name in part.usage().reads}
    return {name for name in read if not holds_messages(graph.state.get(name))}
