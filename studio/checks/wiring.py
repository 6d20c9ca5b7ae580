"""Edges that do not agree with what a drawn node does."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from studio.checks.flow import quoted
from studio.checks.subject import Subject, at_line, code_of, subgraph_of
from studio.compiler.blockers import removal
from studio.compiler.builder import limit_of, tightest_router
from studio.compiler.forms import part_title, with_hint
from studio.core.text import Text
from studio.model import edits, subgraphs
from studio.model.kinds import (
    END,
    Control,
    EdgeKind,
    Fix,
    Kinds,
    NodeKind,
    Part,
    PendingCalls,
    Problem,
    RouterKind,
    function_facts,
    parts_inside,
)
from studio.model.kinds.editing import add_node_of_kind, add_route
from studio.model.kinds.part import is_error_route
from studio.model.project import Project
from studio.model.records import Edge, Router


def unmapped_returns(subject: Subject) -> Iterator[Problem]:
    for part in () if subject.is_hand_written else subject.routers:
        labels = [route.label for route in part.routes]
        for label, line in function_facts(code_of(part)).returns.items():
            if label not in labels:
                message = with_hint(
                    Text(
                        "The router of “{name}” can return “{label}”, and no route has that "
                        "label. Add the route, or correct it.",
                        name=part.name,
                        label=label,
                    ),
                    label,
                    labels,
                )
                target = label if subject.graph.has(label) else END
                fix = part.route_fix(
                    Text("Add the route “{label}” to {target}", label=label, target=target),
                    label,
                    target,
                )
                yield at_line(part, "unmapped-route", message, line, "error", fix)


def undrawn_jumps(subject: Subject) -> Iterator[Problem]:
    for part, target, line in subject.undrawn:
        if not subject.graph.has(target):
            message = with_hint(
                Text(
                    "“{name}” jumps to “{target}”, which is not a node, so the run would "
                    "end there. Add the node, or correct it.",
                    name=part.name,
                    target=target,
                ),
                target,
                subject.nodes,
            )
            yield at_line(part, "missing-target", message, line, "error")
        elif target != END:
            message = Text(
                "“{name}” jumps to “{target}”, and no edge shows it. Draw one.",
                name=part.name,
                target=target,
            )
            fix = part.route_fix(Text("Draw the edge"), "", target)
            yield at_line(part, "undrawn-jump", message, line, fix=fix)


def competing_edges(subject: Subject) -> Iterator[Problem]:
    """A normal edge is taken whatever a router or a jump chooses."""
    edges = subject.graph.edges
    routed = {(e.sources[0], e.target) for e in edges if e.kind is EdgeKind.CONDITIONAL}
    jumping = {e.sources[0] for e in edges if e.kind is EdgeKind.GOTO and not is_error_route(e)}
    for edge in (e for e in edges if e.kind is EdgeKind.NORMAL and e.target != END):
        name = edge.sources[0]
        node = subject.nodes.get(name) if name in jumping else None
        if (node and node.kind and not code_of(node)) or (name, edge.target) in routed:
            message = Text(
                "“{target}” runs after “{name}” whichever route is chosen, because a "
                "normal edge leads there too. Remove that edge.",
                target=edge.target,
                name=name,
            )
            part = subject.part(edge)
            fix = removal(part, Text("Remove the normal edge"))
            yield part.problem("always-taken", message, severity="warning", fix=fix)


def tools_not_run(subject: Subject) -> Iterator[Problem]:
    nodes = subject.nodes
    callers = [
        (part, calls)
        for part in nodes.values()
        if isinstance(part.kind, NodeKind) and (calls := part.kind.pending_calls(part))
    ]
    if not callers:
        return
    paths = subject.paths
    coded = paths.group(n for n, p in nodes.items() if "tool" in code_of(p).lower() or not p.kind)
    runners = {
        runner: paths.group(n for n, p in nodes.items() if p.kind and p.kind.id == runner)
        for runner in {calls.runner for _, calls in callers}
    }
    for part, calls in callers:
        name, after, running = part.name, paths.after(part.name), runners[calls.runner]
        if after & coded:
            continue  # The user's own code may run them.
        direct = [nodes[n] for n in paths.names(running & paths.group(subject.graph.nx[name]))]
        if not after & running:
            message = Text(
                "“{name}” has tools, and nothing runs the calls that it makes. "
                "Add a Tools node behind a Tool calls router, or use an Agent.",
                name=name,
            )
            fix = _tool_loop(subject.kinds, part, calls)
            yield part.problem("tools-not-run", message, severity="warning", fix=fix)
        elif all(map(_tools_of, direct)):
            later = (nodes[each] for each in paths.names(after & running))
            if lacking := _lacking(calls.tools, itertools.chain(direct, later)):
                runner = direct[0] if direct else nodes[next(paths.names(after & running))]
                message = Text(
                    "“{name}” can call {names}, which “{runner}” lacks. Add it.",
                    name=name,
                    names=quoted(lacking),
                    runner=runner.name,
                )
                field = next(each.key for each in runner.fields if each.control is Control.TOOLS)
                fix = runner.fix(Text("Add the tools"), **{field: [*_tools_of(runner), *lacking]})
                yield runner.problem(
                    "tools-not-run", message, severity="warning", field=field, fix=fix
                )


def lost_items(subject: Subject) -> Iterator[Problem]:
    """A map's item is in the state of the node that it is sent to, and of nothing after that."""
    maps: dict[str, list[Part]] = defaultdict(list)
    others = list(subject.nodes.values())
    for router in subject.routers:
        item = router.kind.item_key(router) if isinstance(router.kind, RouterKind) else ""
        (maps[item] if item else others).append(router)
    usages = [(part, part.usage()) for part in others if maps]
    written = {key for _, usage in usages for key in usage.writes}
    sent = {item: {r.target: m for m in each for r in m.routes} for item, each in maps.items()}
    for reader, usage in usages:
        name, is_router = reader.name, isinstance(reader.record, Router)
        for item in sorted((sent.keys() & usage.reads) - written):
            if subgraph_of(reader) or (name in sent[item] and not is_router):
                continue
            paths, here = subject.paths, subject.paths.group([name])
            before = (m for n, m in sent[item].items() if n == name or paths.after(n) & here)
            if source := next(before, None):
                message = Text(
                    "“{item}” is read in {part}, but only the node that the map after "
                    "“{source}” leads to gets the item. Put an item's steps in a "
                    "subgraph.",
                    item=item,
                    part=part_title(reader),
                    source=source.name,
                )
                fix = None if is_router else _nest(subject, source, name)
                yield reader.problem("lost-item", message, severity="warning", fix=fix)


def _nest(subject: Subject, router: Part, last: str) -> Fix | None:
    """A fix that makes a subgraph of the nodes from a map's own up to `last`, if they are a row."""
    graph, row = subject.graph, [last]
    while len(edges := graph.edges_to(row[-1])) == 1 and edges[0].kind is EdgeKind.NORMAL:
        source, *others = edges[0].sources
        if others or source in row or len(graph.edges_from(source)) > 1:
            return None
        row.append(source)
    kind = next((kind for kind in subject.kinds.nodes.values() if kind.runs_graph), None)
    leaving = [edge.kind for edge in graph.edges_from(last)]
    is_row = [e.router for e in edges] == [router.record.id] and leaving in ([], [EdgeKind.NORMAL])
    if not (kind and is_row and {*row} <= graph.positions.keys()):
        return None

    def change(project: Project) -> None:
        inside = router.live(project).graph
        subgraphs.extract(project, subject.kinds, inside, row, kind.id, kind.title.lower())

    return Fix(Text("Run {names} for each item", names=quoted(reversed(row))), change)


def shared_limits(subject: Subject) -> Iterator[Problem]:
    """LangGraph has one limit on concurrency for a graph and all those inside it."""
    if not (tightest := tightest_router(subject.parts, subject.graph)):
        return
    inside = (part for node in subject.nodes.values() for part in parts_inside(node))
    for router in (*subject.routers, *filter(limit_of, inside)):
        is_map = isinstance(router.kind, RouterKind) and router.kind.item_key(router)
        if is_map and limit_of(router) != limit_of(tightest):
            message = Text(
                "The map after “{name}” runs at most {limit} at once, because the limit of the "
                "map after “{other}” covers it too. Give both that limit, or put each in a "
                "subgraph of its own.",
                name=router.name,
                limit=limit_of(tightest),
                other=tightest.name,
            )
            yield router.problem("shared-limit", message, severity="warning", field="concurrency")


def _tools_of(part: Part) -> list[str]:
    return [tool.name for *_, tool in part.references("tool")]


def _lacking(tools: Sequence[str], runners: Iterable[Part]) -> Sequence[str]:
    for runner in runners:
        if not (tools := [tool for tool in tools if tool not in _tools_of(runner)]):
            break
    return tools


def _tool_loop(kinds: Kinds, part: Part, calls: PendingCalls) -> Fix | None:
    name = part.name
    edges = part.graph.edges_from(name)
    if len(edges) > 1 or any(edge.kind is not EdgeKind.NORMAL for edge in edges):
        return None

    def change(project: Project) -> None:
        graph = part.live(project).graph
        onward = graph.edges_from(name)
        edits.remove(project, graph, onward)
        x, y = graph.positions.get(name, (0, 0))
        tools = add_node_of_kind(project, kinds, graph, calls.runner, (x + 320, y + 110))
        edits.configure(project, graph, tools, calls.settings)
        router = edits.add_router(project, graph, Router(name, calls.router))
        router = edits.configure(project, graph, router, calls.settings)
        for target in (tools.name, onward[0].target if onward else END):
            add_route(project, kinds, graph, router, target)
        edits.connect(project, graph, Edge((tools.name,), name))

    return Fix(Text("Add a Tools node"), change)
