"""The bodies of loops, and the ways into them, on which their counts start again.

A loop leaves its count behind if anything reads it, and so does another route, an error or new
input. So the count is reset by whatever leads into the body from outside.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import networkx as nx

from studio.core.text import Text
from studio.model import edits
from studio.model.graph import Graph
from studio.model.kinds import END, Fix, Kinds, NodeKind, Part, Problem, parts_inside
from studio.model.kinds.editing import add_node_of_kind
from studio.model.kinds.key_upkeep import Nesting
from studio.model.kinds.key_usage import graph_parts, keys_in_code, keys_needed, passes_by_name
from studio.model.kinds.part import Parts, is_error_route
from studio.model.project import Project
from studio.model.records import Edge, EdgeKind

_Neighbours = Callable[[str], Iterable[str]]


class CountedLoop(NamedTuple):
    part: Part
    counter: str
    again: str


class Exit(NamedTuple):
    """How a node, or START, is left: by its error route, or in any other way."""

    node: str
    on_error: bool = False


def loops_of(parts: Parts, graph: Graph) -> list[CountedLoop]:
    nodes = (parts.of(graph, node) for node in graph.nodes)
    return [
        CountedLoop(part, rounds.counter, rounds.again)
        for part in nodes
        if isinstance(part.kind, NodeKind) and (rounds := part.kind.rounds(part))
    ]


def bodies(graph: Graph, loops: list[CountedLoop]) -> dict[str, set[str]]:
    """Each loop's body, by the name of its node."""
    own = {loop.part.name: _body(graph, loop) for loop in loops}
    # The rounds of a loop within this one, or beside it, are no way out of this one.
    return {
        name: body.union(*(other for other in own.values() if other & body and name not in other))
        for name, body in own.items()
    }


def ways_in(graph: Graph, loop: CountedLoop, body: set[str]) -> Iterator[tuple[str, Edge]]:
    """The edges into a body from outside, each with the source that is to reset the count."""
    for edge in graph.edges:
        if edge.target in body and body.isdisjoint(edge.sources):
            plain = [node for node in map(graph.node, edge.sources) if node and not node.subgraph]
            # A node that sets the count itself has the last word.
            if not any(loop.counter in loop.part.other(node).usage().writes for node in plain):
                # A join waits for all its sources, so one of them is enough.
                yield min((node.name for node in plain), default=min(edge.sources)), edge


def resets(graph: Graph, loops: list[CountedLoop]) -> dict[Exit, list[str]]:
    """The counters to set to 0 at each exit that leads into a loop."""
    found: dict[Exit, set[str]] = defaultdict(set)
    for loop, body in zip(loops, bodies(graph, loops).values(), strict=True):
        for source, edge in ways_in(graph, loop, body):
            found[Exit(source, is_error_route(edge))].add(loop.counter)
    return {way: sorted(counters) for way, counters in found.items()}


def fresh_counts(graph: Graph, loops: list[CountedLoop]) -> dict[str, set[str]]:
    """By a node's name, the counts that must be 0 when a loop ends and goes on to that node."""
    found: dict[str, set[str]] = defaultdict(set)
    for loop, body in zip(loops, bodies(graph, loops).values(), strict=True):
        is_kept = _is_used(loop) and not any(
            _leaves_subgraph(graph, edge) for _, edge in ways_in(graph, loop, body)
        )
        for name in body if is_kept else graph.nx:
            found[name].add(loop.counter)
    return found


def _leaves_subgraph(graph: Graph, edge: Edge) -> bool:
    """Such a jump passes by the code that would reset the count, so the loop's own end does it."""
    node = graph.node(edge.sources[0])
    return bool(node and node.subgraph) and edge.kind is EdgeKind.GOTO and not is_error_route(edge)


def _is_used(loop: CountedLoop) -> bool:
    """Whether the count is an output, or anything but a loop may use it, in any graph."""
    project, name = loop.part.project, loop.counter
    return bool(loop.part.keys[name].settings.get("output")) or any(
        keys_needed(part, [name])
        or any(each.name == name for _, _, each in part.references("subgraph_key"))
        for graph in project.graphs.values()
        for part in graph_parts(project, loop.part.kinds, graph)
        if not (isinstance(part.kind, NodeKind) and part.kind.counts_rounds)
    )


def shared_counters(graph: Graph, loops: list[CountedLoop]) -> Iterator[Problem]:
    by_counter: dict[str, list[CountedLoop]] = defaultdict(list)
    for loop in loops:
        by_counter[loop.counter].append(loop)
    for counter, sharing in by_counter.items():
        cycles = nx.strongly_connected_components(graph.nx) if len(sharing) > 1 else ()
        cycle_of = {name: names for names in cycles for name in names}
        for outer in sharing if cycle_of else ():
            name = outer.part.name
            within = _reach(_inside(graph.nx.successors, cycle_of[name]), [outer.again], [name])
            for inner in (each.part for each in sharing if each.part.name in within):
                message = Text(
                    "“{inner}” runs within the rounds of “{name}” and resets their "
                    "count in “{counter}”, so they never end. "
                    "Give each loop a key of its own.",
                    inner=inner.name,
                    name=name,
                    counter=counter,
                )
                yield inner.problem("shared-counter", message, field="counter")


def lost_counts(graph: Graph, loops: list[CountedLoop]) -> Iterator[Problem]:
    """A node resets a count before its router chooses, so a way past the loop would find 0."""
    inside = bodies(graph, loops)
    for loop in loops:
        name, counter = loop.part.name, loop.counter
        # A loop that shares the count starts it again for itself.
        counting = {n for x in loops if x.counter == counter for n in inside[x.part.name]}
        for source, edge in ways_in(graph, loop, inside[name]):
            if source in inside or is_error_route(edge):
                continue  # These reset it only on the way in.
            reset_at = name if _leaves_subgraph(graph, edge) else source
            if nx.has_path(graph.nx, name, reset_at) and _is_read_after(loop, reset_at, counting):
                message = Text(
                    "“{source}” may start “{name}” again, which sets “{key}” to 0 for all that "
                    "follows. Put a node on its way to “{target}”, or copy the count before.",
                    source=source,
                    name=name,
                    key=counter,
                    target=edge.target,
                )
                part = loop.part.other(edge)
                yield part.problem("lost-count", message, fix=_node_between(part, edge))


def _is_read_after(loop: CountedLoop, source: str, counting: set[str]) -> bool:
    """Whether the count is read or returned on a way from `source` that does not set it again."""
    graph, counter, part_of = loop.part.graph, loop.counter, loop.part.other
    seen, queue = set(counting) - {source}, [source]
    for name in queue:
        if name in seen:
            continue
        seen.add(name)
        node = graph.node(name) if name != source else None
        if node and _reads(part_of(node), counter):
            return True
        if node and counter in part_of(node).usage().writes:
            continue
        if any(_reads(part_of(router), counter) for router in graph.routers_from(name)):
            return True
        if (name == END or not graph.nx[name]) and _is_returned(loop):
            return True
        queue += graph.nx[name]
    return False


def _reads(part: Part, counter: str) -> bool:
    if passes_by_name(part):
        inner = [each for each in parts_inside(part) if not passes_by_name(each)]
        return not _counts(inner, counter) and any(_reads(each, counter) for each in inner)
    usage = part.usage()
    # A function may hand the whole state to the shared code.
    is_handed_on = keys_in_code(part.project.code, keys_needed(part, [counter]) - usage.writes)
    return counter in usage.reads or bool(is_handed_on)


def _counts(parts: Iterable[Part], counter: str) -> bool:
    """Whether one of them is a loop with a count of its own under that name."""
    rounds = (part.kind.rounds(part) for part in parts if isinstance(part.kind, NodeKind))
    return any(each and each.counter == counter for each in rounds)


def _is_returned(loop: CountedLoop) -> bool:
    """Whether the count is marked as an output, or a graph around this one reads it."""
    project, kinds, graph = loop.part.project, loop.part.kinds, loop.part.graph
    if loop.counter in graph.state and graph.state[loop.counter].settings.get("output"):
        return True
    parents = Nesting(project, kinds).parents(graph)
    outer = [part for parent in parents for part in graph_parts(project, kinds, parent)]
    return not _counts(outer, loop.counter) and any(_reads(x, loop.counter) for x in outer)


def _node_between(part: Part, edge: Edge) -> Fix | None:
    """Code names the target of its own goto, and a `Send` would lose its item on the way."""
    kinds = part.kinds
    if edge.kind not in (EdgeKind.CONDITIONAL, EdgeKind.NORMAL) or not isinstance(kinds, Kinds):
        return None
    empty = next(kind for kind in kinds.nodes.values() if kind.may_be_empty)

    def change(project: Project) -> None:
        graph = part.live(project).graph
        x, y = graph.positions.get(part.name, (0, 0))
        node = add_node_of_kind(project, kinds, graph, empty.id, (x + 320, y), "start again")
        # A router's code returns the label, which is the target's name unless it has another.
        label = part.label if edge.router else ""
        edits.connect(project, graph, replace(edge, target=node.name, label=label))
        edits.connect(project, graph, Edge((node.name,), edge.target))

    return Fix(Text("Put a node on that way"), change)


def _body(graph: Graph, loop: CountedLoop) -> set[str]:
    """The nodes on the paths from the target of “again” to the loop's own node."""
    name, first, arcs = loop.part.name, loop.again, graph.nx
    if first not in arcs:
        return {name}
    ahead = _reach(arcs.successors, [first], [name])
    passed = _passed(nx.DiGraph((a, b) for a in ahead for b in arcs[a]), first, name)
    # If the test comes first, what follows the loop leads back to it, and would pass for a round.
    after = _reach(arcs.successors, set(arcs[name]) - {first}, {name, *passed})
    for nodes in (ahead - after, ahead):
        body = _reach(_inside(arcs.predecessors, {name, *nodes}), [name], [first]) | {first}
        body &= {name, *_reach(_inside(arcs.successors, body), [first], [name])}
        if not body.isdisjoint(arcs.predecessors(name)):
            break
    return body | _tool_trips(graph, loop, ahead - body - after, body)


def _tool_trips(graph: Graph, loop: CountedLoop, others: set[str], body: set[str]) -> set[str]:
    """The ways out to a node that runs tools and back, which are part of a model's one turn."""
    onward, back = _inside(graph.nx.successors, others), _inside(graph.nx.predecessors, others)
    returning = _reach(back, (each for name in body for each in back(name)), ())
    kinds = {node.name: loop.part.other(node).kind for node in map(graph.node, returning) if node}
    runners = [n for n, kind in kinds.items() if isinstance(kind, NodeKind) and kind.runs_tools]
    return returning & (_reach(onward, runners, ()) | _reach(back, runners, ()))


def _passed(graph: nx.DiGraph[str], first: str, last: str) -> list[str]:
    """The nodes that every way from `first` to `last` passes, from the last one back."""
    before, passed = nx.immediate_dominators(graph, first) if first in graph else {}, [last]
    if last not in before:
        return []
    while passed[-1] != first:
        passed.append(before[passed[-1]])
    return passed


def _inside(neighbours: _Neighbours, names: set[str]) -> _Neighbours:
    return lambda name: filter(names.__contains__, neighbours(name))


def _reach(neighbours: _Neighbours, starts: Iterable[str], stops: Collection[str]) -> set[str]:
    found, queue = set(), list(starts)
    for name in queue:
        if name not in found and name not in stops:
            found.add(name)
            queue += neighbours(name)
    return found
