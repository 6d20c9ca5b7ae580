"""Deletes nodes, once nothing in the program can still lead to them."""

from __future__ import annotations

from collections.abc import Iterator

from studio.core.text import Text
from studio.model.records import EdgeKind
from studio.source.patches.calls import is_single, remove_call
from studio.source.patches.mentions import computed_targets, leads_to_node, loose_strings
from studio.source.patches.name_flow import constant_reads
from studio.source.patches.routes import release
from studio.source.patches.splices import Patch, refusal, remove_element
from studio.source.reader.graph_code import GraphCode, name_in
from studio.source.reader.reading import Reading
from studio.source.reader.values import BuilderCall, Collection, options

_STILL_NAMED = Text(
    "These lines may name a node that would be gone. Change them in the code first:"
)


def check_unnamed(reading: Reading, graph_code: GraphCode, deleted: set[str]) -> None:
    """Refuses if other code names the nodes. Call it before any patch removes their code."""
    places = [call.place for call in graph_code.gaps if deleted & _names_in(call)]
    origins = (x.origin for name in deleted for x in graph_code.mentions.get(name, ()) if x.origin)
    functions = [x.outcomes.function.place for x in graph_code.parts if x.outcomes.function]
    loose = [x for x in constant_reads(reading, origins) if not any(f.holds(x) for f in functions)]
    loose += loose_strings(reading, deleted)
    if places := places + [place for place in loose if leads_to_node(reading, graph_code, place)]:
        raise refusal(_STILL_NAMED, places)


def node_removals(reading: Reading, graph_code: GraphCode, deleted: set[str]) -> Iterator[Patch]:
    present = sorted(deleted & graph_code.nodes.keys())
    is_old = any((graph_code.graph.name, name) not in reading.added for name in present)
    if is_old and (computed := list(computed_targets(graph_code, deleted))):
        raise refusal(_STILL_NAMED, computed)
    edges = (edge for name in present for edge in graph_code.graph.edges_to(name))
    releases = [release(reading, graph_code, x) for x in edges if deleted.isdisjoint(x.sources)]
    if any(releases):
        yield from filter(None, releases)
        return
    for item in graph_code.pauses:
        if item.place and name_in(item) in deleted:
            yield remove_element(item.place)
    for name in present:
        yield remove_call(reading, graph_code, graph_code.nodes[name].call, deleted)
    # An edge that has a call to itself goes in the same round, which saves a reading.
    edges = (edge for name in present for edge in graph_code.graph.edges_at(name))
    for call in dict.fromkeys(
        graph_code.edges[x.id].call for x in edges if x.kind is EdgeKind.NORMAL
    ):
        in_loop = any(step.item for step in call.call_path)
        if call.method == "add_edge" and not in_loop and is_single(reading, graph_code, call):
            yield remove_call(reading, graph_code, call, deleted)


def _names_in(call: BuilderCall) -> set[str | None]:
    values = [value for item in call.arguments.all() for value in options(item.value)]
    tables = [value for value in values if isinstance(value, Collection)]
    items = (item for table in tables for item in (*table.items, *table.maybe))
    return set(map(name_in, [*values, *(x for item in items for x in options(item.value))]))
