"""Where the counts of loops start again.

A loop's own node sees only the ends that it chooses. Another route, an error or new input leaves
its count behind, so counts are also reset on the way in.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

import networkx as nx

from studio.core.text import Text
from studio.model.graph import Graph
from studio.model.kinds import START, NodeKind, Part, Problem
from studio.model.kinds.part import Parts

_Neighbours = Callable[[str], Iterable[str]]


class CountedLoop(NamedTuple):
    part: Part
    counter: str
    again: str


def loops_of(parts: Parts, graph: Graph) -> list[CountedLoop]:
    nodes = (parts.of(graph, node) for node in graph.nodes)
    return [
        CountedLoop(part, rounds.counter, rounds.again)
        for part in nodes
        if isinstance(part.kind, NodeKind) and (rounds := part.kind.rounds(part))
    ]


def resets(graph: Graph, loops: list[CountedLoop]) -> dict[str, list[str]]:
    """The counters to reset after START, and after each node that leads back into a loop."""
    found: dict[str, list[str]] = defaultdict(list)
    cycles = nx.strongly_connected_components(graph.nx) if loops else ()
    cycle_of = {name: names for names in cycles for name in names}
    agains = {(loop.part.name, loop.again) for loop in loops}
    for loop in loops:
        for name in (START, *_ways_back(graph, loop, cycle_of[loop.part.name], agains)):
            node = graph.node(name)
            if not node or loop.counter not in loop.part.other(node).usage().writes:
                found[name].append(loop.counter)
    return {name: sorted(set(counters)) for name, counters in found.items()}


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


def _ways_back(
    graph: Graph, loop: CountedLoop, cycle: set[str], agains: set[tuple[str, str]]
) -> set[str]:
    """The nodes by which a run that has left the loop early comes back into it.

    They lie where its own ends lead too, so a reset there never cuts a round's count short.
    """
    name, onward = loop.part.name, _inside(graph.nx.successors, cycle)
    ends = set(onward(name)) - {loop.again}
    ahead = _reach(onward, [loop.again], [name]) if ends and loop.again in cycle else set()
    arcs = [(a, b) for a in ahead for b in onward(a) if (a, b) not in agains]
    rounds = nx.DiGraph(arcs)
    in_round = _round(rounds, loop.again, name)
    # If the test comes first, the ways back lead to it as well, and would pass for a round.
    rounds.remove_nodes_from(_reach(onward, ends, {name, *_passed(rounds, loop.again, name)}))
    in_round = _round(rounds, loop.again, name) or in_round
    if not in_round or ahead <= in_round:
        return set()
    return {each for each in _reach(onward, ends, in_round) & ahead if in_round & {*onward(each)}}


def _passed(graph: nx.DiGraph[str], first: str, last: str) -> list[str]:
    """The nodes that every way from `first` to `last` passes, from the last one back."""
    before, passed = nx.immediate_dominators(graph, first) if first in graph else {}, [last]
    if last not in before:
        return []
    while passed[-1] != first:
        passed.append(before[passed[-1]])
    return passed


def _round(graph: nx.DiGraph[str], first: str, last: str) -> set[str]:
    """The nodes on the way from `first` to `last`, without those that only lead back along it."""
    passed = _passed(graph, first, last)
    found = set(passed)
    always = frozenset(passed)
    for end, start in itertools.pairwise(passed):
        ahead = _reach(graph.successors, graph.successors(start), always)
        found |= ahead & _reach(graph.predecessors, graph.predecessors(end), always)
    return found


def _inside(neighbours: _Neighbours, names: set[str]) -> _Neighbours:
    return lambda name: filter(names.__contains__, neighbours(name))


def _reach(neighbours: _Neighbours, starts: Iterable[str], stops: Collection[str]) -> set[str]:
    found, queue = set(), list(starts)
    for name in queue:
        if name not in found and name not in stops:
            found.add(name)
            queue += neighbours(name)
    return found
