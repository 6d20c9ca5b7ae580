"""The state keys that a part may touch, where code that cannot be read may touch any."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from studio.model.analysis.decorators import PLAIN_DECORATORS
from studio.model.analysis.functions import function_facts
from studio.model.graph import Graph
from studio.model.kinds.base import NodeKind, RouterKind, Side
from studio.model.kinds.key_types import passed_keys
from studio.model.kinds.nesting import parts_inside
from studio.model.kinds.part import KindLookup, Part, is_error_route
from studio.model.kinds.reach import may_use
from studio.model.project import Project
from studio.model.records import Node, Resource, Router

_WHOLE_STATE = re.compile(r"\bstate\b(?![\[.])")


def graph_parts(project: Project, kinds: KindLookup, graph: Graph) -> list[Part]:
    """The models and tools count as the root's, whose keys they name."""
    records = (*graph.nodes, *graph.routers, *graph.edges, *graph.all(Resource))
    return [Part(project, kinds, graph, record) for record in records]


def passes_by_name(part: Part) -> bool:
    """Whether it is a subgraph node that shares the keys of the same name with its graph."""
    if not isinstance(part.record, Node) or part.record.subgraph not in part.project.graphs:
        return False
    return not isinstance(part.kind, NodeKind) or part.kind.key_pairs(part, "input") is None


def round_trips(part: Part, inner: Graph) -> list[tuple[str, str]]:
    """The keys that go into a node's subgraph and come back, by their outer and inner names."""

    def passed(side: Side) -> set[tuple[str, str]]:
        pairs = part.kind.key_pairs(part, side) if isinstance(part.kind, NodeKind) else None
        return {(name, name) for name in passed_keys(inner, side)} if pairs is None else pairs

    return sorted(pair for pair in passed("input") & passed("output") if pair[0] in part.keys)


def keys_named(part: Part, among: Collection[str]) -> set[str]:
    """Those of these keys that its form or its code names, or its error route or its tools do."""
    named: set[str] = set()
    for each in (part, *_error_routes(part), *part.resources()):
        usage = each.usage()
        named |= usage.reads | usage.writes
        for holder, field in each.python_entries():
            named |= keys_in_code(holder[field.key], among)
    return named.intersection(among)


def keys_in_code(code: str, among: Collection[str]) -> set[str]:
    return set(re.findall(r"""(?:["']|\b(?:state|context)\.)(\w+)""", code)).intersection(among)


def keys_needed(part: Part, among: Collection[str]) -> set[str]:
    """Those of these keys that it names; all of them if its code may use any."""
    tools = list(part.resources())
    is_open = _reads_any(part) or _writes_any(part)
    if is_open or any(may_use(name, tools) for name in ("InjectedState", "ToolRuntime", "Command")):
        return set(among)
    return keys_named(part, among)


def keys_written(part: Part, among: Collection[str]) -> set[str]:
    """Those of these keys that a node may set, or that a router may send to one."""
    if _writes_any(part) or may_use("Command", part.resources()):
        return set(among)
    written = {key for each in (part, *_error_routes(part)) for key in each.usage().writes}
    if isinstance(part.kind, RouterKind):
        written.add(part.kind.item_key(part))
    return written.intersection(among)


def keys_written_inside(part: Part, among: Collection[str]) -> set[str]:
    """Those of these keys that anything in a node's subgraph may set, at any depth."""
    written: set[str] = set()
    for each in parts_inside(part):
        if isinstance(each.record, Node):
            # What a nested subgraph sets is among these parts already.
            for writer in _error_routes(each) if passes_by_name(each) else [each]:
                written |= keys_written(writer, among)
    return written


def _error_routes(part: Part) -> Iterator[Part]:
    edges = part.graph.edges_from(part.name) if isinstance(part.record, Node) else ()
    return map(part.other, filter(is_error_route, edges))


def _functions(part: Part) -> list[str]:
    """The code that is given the state as a node or a router."""
    entries = part.python_entries() if isinstance(part.record, Node | Router) else ()
    return [holder[field.key] for holder, field in entries if field.control.python == "function"]


def _reads_any(part: Part) -> bool:
    entries = (entry for each in (part, *part.routes) for entry in each.python_entries())
    expressions = (h[field.key] for h, field in entries if field.control.python == "expression")
    facts = map(function_facts, _functions(part))
    return any(map(_WHOLE_STATE.search, expressions)) or any(
        each.takes_state and not each.owns_state for each in facts
    )


def _writes_any(part: Part) -> bool:
    for code in _functions(part):
        facts = function_facts(code)
        if "Send(" in code or any(name not in PLAIN_DECORATORS for name in facts.decorators):
            return True
        if isinstance(part.record, Node) and facts.effects and not facts.effects.is_spelt_out:
            return True
    return False
