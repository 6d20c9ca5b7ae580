"""Tells the graphs of one file apart, whatever they are called."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple

from studio.core.errors import ErrorCode, suppressed
from studio.model.analysis.trees import parse
from studio.model.project import ROOT
from studio.model.records import EdgeKind
from studio.source.reader.discovery import FoundGraph, discover, resolve
from studio.source.reader.reading import read_program, reader_of, signature
from studio.source.reader.scope import Class, Function, Scope
from studio.source.reader.values import resolved
from studio.target import Outline, Stored, Target

_PREBUILT_KEYS = {"jump_to", "remaining_steps"}
"""State keys that give away an agent which LangChain or LangGraph made."""


def owners(target: Target, stored: Sequence[Stored]) -> list[str]:
    """For each thing that was stored for the target's file, the entry that it now belongs to.

    That is the target's own entry if the stored one is another spelling of it. What was stored
    under no entry, or under a name that has gone, belongs to the graph that it fits best.
    """
    with suppressed(ErrorCode.DOCUMENT), reader_of(target, {}) as reader:
        module = reader.module(target.file)
        own = resolve(reader, module, target.entry)
        named = {
            entry: target.entry if is_same(module, own, resolve(reader, module, entry)) else entry
            for entry in {each.entry for each in stored}
            if _is_defined(module, entry)
        }
        drawings = {}
        if any(each.entry not in named for each in stored):
            found = (x for graphs in discover(reader, module) for x in graphs)
            rivals = [x.entry for x in found if not is_same(module, own, x)]
            drawings = {entry: _drawing(target, entry) for entry in (target.entry, *rivals)}
        return [
            named.get(entry) or max(drawings, key=lambda x: _fit(outline, drawings[x]))
            for entry, outline in stored
        ]
    return [each.entry or target.entry for each in stored]


def is_same(module: Scope, one: FoundGraph, other: FoundGraph) -> bool:
    """Whether two entries give one graph. Two variables that one factory filled do not."""
    if _spelling(one.entry) == _spelling(other.entry):
        return True
    values = [value and resolved(value) for value in (module.find(x.entry) for x in (one, other))]
    are_variables = all(value and not isinstance(value, Function) for value in values)
    if one.graph is None or other.graph is None:
        return bool(one.prebuilt) and are_variables and values[0] is values[1]
    if are_variables:
        return one.graph.builder is other.graph.builder
    if _state_class(one) is not _state_class(other):
        return False
    wiring = ([call for call in x.calls if call.method != "compile"] for x in (one, other))
    return signature(next(wiring)) == signature(next(wiring))


def _spelling(entry: str) -> str:
    """The same for any spacing and quotes."""
    return (ast.unparse(tree) if (tree := parse(entry)) else entry).removesuffix("()")


def _is_defined(module: Scope, entry: str) -> bool:
    name = re.match(r"\w+", entry)
    return bool(entry) and (name is None or module.find(name[0]) is not None)


def _state_class(found: FoundGraph) -> object:
    state = found.calls[0].arguments.value(0, "state_schema")
    return state.node if isinstance(state, Class) else None


class _Drawing(NamedTuple):
    """As much of a graph as can be read."""

    outline: Outline
    is_whole: bool
    has_builder: bool


def _drawing(target: Target, entry: str) -> _Drawing:
    reading = read_program(target.with_entry(entry), {})
    graph, code = reading.project.root, reading.graph_codes.get(ROOT)
    nodes = frozenset(node.name for node in graph.nodes)
    edges = frozenset((x.sources[0], x.target) for x in graph.edges if x.kind is EdgeKind.NORMAL)
    outline = Outline(nodes, frozenset(graph.state), edges)
    return _Drawing(outline, code is not None and not code.gaps, code is not None)


def _fit(stored: Outline, graph: _Drawing) -> float:
    """From 0 to 1. Of graphs that fit equally well, `max` takes the first, which is the target.

    A graph that cannot be read in full ranks below one that is the very same, and above one that
    is plainly another.
    """
    if not stored.keys:  # Breakpoints name only some of the nodes.
        return len(stored.nodes & graph.outline.nodes) / max(1, len(stored.nodes))
    if not graph.has_builder:
        return 0.9 if stored.keys & _PREBUILT_KEYS else 0.4
    pairs: list[tuple[frozenset[object], ...]] = list(zip(stored, graph.outline, strict=True))
    share = sum(len(a & b) for a, b in pairs) / sum(len(a | b) for a, b in pairs)
    may_be_it = not graph.is_whole and all(read <= ran for ran, read in pairs)
    return 0.5 + 0.35 * share if may_be_it else share
