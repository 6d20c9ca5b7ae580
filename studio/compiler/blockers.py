"""Problems that leave no right code to write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import networkx as nx

from studio.compiler.forms import form_problems, part_title
from studio.compiler.loops import loops_of, lost_counts, shared_counters
from studio.compiler.scan import syntax_error
from studio.compiler.state_keys import hidden_types, key_problems
from studio.compiler.writer import kind_failure
from studio.core.text import Text
from studio.model import edits
from studio.model.graph import Graph
from studio.model.kinds import END, START, EdgeKind, Fix, NodeKind, Part, Problem
from studio.model.kinds.key_types import is_context
from studio.model.kinds.nesting import parts_inside
from studio.model.kinds.part import Parts, is_error_route
from studio.model.names import name_problem
from studio.model.project import Project
from studio.model.records import Edge, Node, Resource, Router, StateKey


def used_graphs(project: Project) -> list[Graph]:
    """The root, and every graph that runs inside it."""
    found = [project.root]
    seen = {found[0].name}
    for graph in found:
        for name in (name for node in graph.nodes for name in project.graphs_run_by(node)):
            if name in project.graphs and name not in seen:
                seen.add(name)
                found.append(project.graphs[name])
    return found


def blockers(parts: Parts) -> Iterator[Problem]:
    """Problems whose errors stop compiling. Unused graphs, models and tools are not checked."""
    project = parts.project
    yield from shared_problems(project)
    resources: dict[int, Part] = {}
    graphs = used_graphs(project)
    yield from _recursive_graphs(parts, graphs)
    for graph in graphs:
        yield from entry_problems(graph)
        yield from hidden_types(parts, graph)
        loops = loops_of(parts, graph)
        yield from shared_counters(graph, loops)
        yield from lost_counts(graph, loops)
        for record in (*graph.all(StateKey), *graph.nodes, *graph.routers, *graph.edges):
            part = parts.of(graph, record)
            yield from part_problems(part)
            resources.update({each.record.id: each for each in part.resources()})
    for part in resources.values():
        yield from part_problems(part)


def shared_problems(project: Project) -> Iterator[Problem]:
    if error := syntax_error(project.code):
        line = error.lineno or 1
        message = Text(
            "Line {line} of the shared code has a syntax error: {error}.",
            line=line,
            error=error.msg,
        )
        yield Problem("syntax-error", "error", message, field="code", line=line)


def entry_problems(graph: Graph) -> Iterator[Problem]:
    if graph.edges_from(START) or graph.routers_from(START):
        return
    first = next((n.name for n in graph.nodes if not graph.edges_to(n.name)), None)
    first = first or next((node.name for node in graph.nodes), None)
    name = graph.name

    def connect(project: Project) -> None:
        edits.connect(project, project.graphs[name], Edge((START,), first or END))

    where = Text("the graph “{name}”", name=name) if name else Text("the graph")
    message = Text(
        "Nothing starts {graph}. Draw an edge from START to its first node.", graph=where
    )
    fix = Fix(Text("Start at “{first}”", first=first), connect) if first else None
    yield Problem("no-entry", "error", message, name, fix=fix)


def part_problems(part: Part) -> Iterator[Problem]:
    record = part.record
    if isinstance(record, Node | Router | Resource) and part.kind is None:
        message = Text(
            "The kind “{kind}” of {part} is not installed. "
            "Install the package that has it, or choose another kind.",
            kind=record.kind,
            part=part_title(part),
        )
        yield part.problem("unknown-kind", message)
        return
    try:
        problems = list(form_problems(part))
    except Exception as error:  # A field type may be someone else's too.
        problems = [kind_failure(part, error)]
    yield from problems
    if isinstance(record, StateKey):
        yield from key_problems(part, record)
    elif isinstance(record, Edge):
        yield from _edge_problems(part, record)
    elif isinstance(record, Router):
        yield from _router_problems(part)
    elif isinstance(record, Node):
        yield from _node_problems(part, record)
    if part.kind and not problems:
        try:
            yield from part.kind.problems(part)
        except Exception as error:  # A fault in someone else's kind must not hide other problems.
            yield kind_failure(part, error)


def removal(part: Part, label: str) -> Fix:
    def remove(project: Project) -> None:
        live = part.live(project)
        edits.remove(project, live.graph, [live.record])

    return Fix(label, remove)


def _recursive_graphs(parts: Parts, graphs: list[Graph]) -> Iterator[Problem]:
    runners = [(graph, node) for graph in graphs for node in graph.nodes if node.subgraph]
    holds = nx.DiGraph((graph.name, node.subgraph) for graph, node in runners)
    cycle_of = {name: names for names in nx.strongly_connected_components(holds) for name in names}
    for graph, node in runners:
        if node.subgraph in cycle_of[graph.name]:
            message = Text(
                "“{node}” runs a graph that it is itself inside. Use a loop instead.",
                node=node.name,
            )
            yield parts.of(graph, node).problem("recursive-graph", message, field="graph")


def _node_problems(part: Part, node: Node) -> Iterator[Problem]:
    if problem := name_problem(node.name):
        yield part.problem("bad-name", problem)
    if part["cache"] and (reason := _uncacheable(part)):
        message = Text(
            "“{node}” {reason}, so a cached result would be wrong. Turn its cache off.",
            node=node.name,
            reason=reason,
        )
        fix = part.fix(Text("Turn the cache off"), cache=None)
        yield part.problem("cannot-cache", message, field="cache", fix=fix)
    jumps = [edge for edge in part.graph.edges_from(node.name) if edge.kind is EdgeKind.GOTO]
    for extra in map(part.other, [edge for edge in jumps if is_error_route(edge)][1:]):
        message = Text(
            "“{node}” has an error route already, so this one is never taken. Remove it.",
            node=node.name,
        )
        fix = removal(extra, Text("Remove the edge"))
        yield extra.problem("dead-route", message, severity="warning", fix=fix)
    if jumps and isinstance(part.kind, NodeKind) and part.kind.jump_fields is None:
        for jump in part.routes:
            message = Text(
                "“{node}” cannot jump, so its goto to “{target}” would never be taken. "
                "Use a normal edge or a router.",
                node=node.name,
                target=jump.target,
            )
            yield jump.problem("cannot-jump", message, fix=removal(jump, Text("Remove the edge")))


def _uncacheable(part: Part) -> str:
    """Why a node cannot be cached, if so. LangGraph's cache goes by the state alone."""
    for each in (part, *parts_inside(part)):
        code = str(each.settings.get("code", ""))
        if (each.kind and each.kind.waits_for_person(each)) or "interrupt(" in code:
            return Text("asks a person")
        reads = (each.keys[name] for name in each.usage().reads if name in each.keys)
        if any(map(is_context, reads)) or ".context" in code:
            return Text("reads the run's context")
    return ""


def _edge_problems(part: Part, edge: Edge) -> Iterator[Problem]:
    wrong = [name for name in (*edge.sources, edge.target) if not part.graph.has(name)]
    start = ", ".join(edge.sources)
    fix = removal(part, Text("Remove the edge"))
    if wrong:
        message = Text(
            "The edge from “{source}” to “{target}” names “{name}”, which is not a "
            "node. Correct the name, or remove the edge.",
            source=start,
            target=edge.target,
            name=wrong[0],
        )
        yield part.problem("unknown-node", message, fix=fix)
    elif (
        END in edge.sources
        or edge.target == START
        or (START in edge.sources and edge.kind in (EdgeKind.JOIN, EdgeKind.GOTO))
    ):
        message = Text(
            "An edge of this kind cannot go from “{source}” to “{target}”. Remove it.",
            source=start,
            target=edge.target,
        )
        yield part.problem("bad-edge", message, fix=fix)


def _router_problems(part: Part) -> Iterator[Problem]:
    routes = part.routes
    if not routes:
        message = Text(
            "The router of “{name}” has no routes. Draw one, or remove the router.", name=part.name
        )
        yield part.problem("no-routes", message, fix=removal(part, Text("Remove the router")))
    for label, count in Counter(route.label for route in routes).items():
        if count > 1:
            message = Text(
                "{count} routes of “{name}” are called “{label}”. Give each its own label.",
                count=count,
                name=part.name,
                label=label,
            )
            yield part.problem("duplicate-label", message)
