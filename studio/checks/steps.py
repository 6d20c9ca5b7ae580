"""Plays a graph's supersteps with no state, taking every route in turn."""

from __future__ import annotations

import itertools
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from studio.checks.subject import Subject, code_of, subgraph_of
from studio.model.kinds import END, START, EdgeKind, Part, function_facts
from studio.model.kinds.part import is_error_route
from studio.model.records import Edge

_MOST_WORK = 100_000
"""The most nodes to start in all, so that a wide graph takes no longer than a narrow one."""
Names = frozenset[str]


class _Superstep(NamedTuple):
    running: Names
    deferred: Names
    arrived: frozenset[tuple[int, str]]
    """The joins that are waiting, each with a source that has run."""


@dataclass
class Steps:
    together: set[Names] = field(default_factory=set)
    """Sets of nodes that run in one superstep."""
    ran: set[str] = field(default_factory=set)
    fired: set[int] = field(default_factory=set)
    """The ids of joins that complete on some path."""
    complete: bool = True
    """Whether every path was played; there may be too many."""


def explore(subject: Subject, generous: bool) -> Steps:
    """Play every path. With `generous`, code that might take several routes at once does so."""
    graph, steps = subject.graph, Steps()
    options = {name: _options(subject, name, generous) for name in (START, *subject.nodes)}
    joins: dict[str, list[Edge]] = defaultdict(list)
    for join in (edge for edge in graph.edges if edge.kind is EdgeKind.JOIN):
        for source in join.sources:
            joins[source].append(join)
    waits = frozenset(name for name, part in subject.nodes.items() if part.settings.get("defer"))
    first = _Superstep(frozenset([START]), frozenset(), frozenset())
    seen, queue, work = {first}, deque([first]), 0
    while queue:
        running, deferred, arrived = queue.popleft()
        steps.ran |= running
        steps.together |= {running} if len(running) > 1 else set()
        reached = {join.id: join for name in running for join in joins[name]}
        arrived |= {(join.id, name) for name in running for join in joins[name]}
        done = [j for j in reached.values() if all((j.id, s) in arrived for s in j.sources)]
        steps.fired |= {join.id for join in done}
        arrived -= {(join.id, name) for join in done for name in join.sources}
        for taken in itertools.product(
            *(each for name in sorted(running) for each in options[name])
        ):
            if (work := work + len(running)) > _MOST_WORK:
                steps.complete = False
                return steps
            due = frozenset(join.target for join in done).union(deferred, *taken)
            due = frozenset(name for name in due if name in options)
            now = due - waits or due
            if now and (step := _Superstep(now, due - now, arrived)) not in seen:
                seen.add(step)
                queue.append(step)
    return steps


def _options(subject: Subject, name: str, generous: bool) -> list[list[Names]]:
    """For each independent decision after a node, the sets of nodes that it can start."""
    graph = subject.graph
    edges = graph.edges_from(name)
    decisions = [[frozenset(edge.target for edge in edges if edge.kind is EdgeKind.NORMAL)]]
    repeated = any(edge.kind is EdgeKind.SEND for edge in graph.edges_to(name))
    groups = [(subject.part(r), graph.routes(r)) for r in graph.routers_from(name)]
    if jumps := [e for e in edges if not e.router and e.kind in (EdgeKind.GOTO, EdgeKind.SEND)]:
        groups.append((subject.nodes.get(name) or subject.part(jumps[0]), jumps))
    for part, routes in groups:
        choices = [frozenset([route.target]) for route in routes if not is_error_route(route)]
        if part.kind and not code_of(part):
            sends = frozenset(route.target for route in routes if route.kind is EdgeKind.SEND)
            choices = [*(c for c in choices if not c & sends), *([sends] if sends else [])]
        if generous and (repeated or not takes_one(part)):
            choices.append(frozenset(route.target for route in routes))
        decisions.append(choices or [frozenset([END])])
    if errors := [frozenset([edge.target]) for edge in edges if is_error_route(edge)]:
        # After a failure none of the node's other edges is taken.
        return [[*(frozenset[str]().union(*t) for t in itertools.product(*decisions)), *errors]]
    return decisions


def takes_one(part: Part) -> bool:
    """Whether a router or a node is known to choose a single route each time."""
    if not (code := code_of(part)):
        return part.kind is not None and not subgraph_of(part)
    return function_facts(code).takes_one
