"""Edges that do not agree with what a drawn node does."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator

from studio.checks.flow import listed
from studio.checks.subject import Subject, at_line, code_of
from studio.compiler.blockers import removal
from studio.compiler.forms import called, suggestion
from studio.model import edits
from studio.model.kinds import END, EdgeKind, Fix, Part, Problem, function_facts
from studio.model.kinds.editing import add_node_of_kind
from studio.model.kinds.part import is_error_route
from studio.model.project import Project
from studio.model.records import Edge, Resource, Router


def unmapped_returns(subject: Subject) -> Iterator[Problem]:
    for part in () if subject.is_hand_written else subject.routers:
        labels = [route.label for route in part.routes]
        for label, line in function_facts(code_of(part)).returns.items():
            if label not in labels:
                message = (
                    f"The router of “{part.name}” can return “{label}”, and no route has that "
                    f"label. Add the route, or correct it.{suggestion(label, labels)}"
                )
                target = label if subject.graph.has(label) else END
                fix = part.route_fix(f"Add the route “{label}” to {target}", label, target)
                yield at_line(part, "unmapped-route", message, line, "error", fix)


def undrawn_jumps(subject: Subject) -> Iterator[Problem]:
    for part, target, line in subject.undrawn:
        if not subject.graph.has(target):
            message = (
                f"“{part.name}” jumps to “{target}”, which is not a node, so the run would end "
                f"there. Add the node, or correct it.{suggestion(target, subject.nodes)}"
            )
            yield at_line(part, "missing-target", message, line, "error")
        elif target != END:
            message = f"“{part.name}” jumps to “{target}”, and no edge shows it. Draw one."
            fix = part.route_fix("Draw the edge", "", target)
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
            message = (
                f"“{edge.target}” runs after “{name}” whichever route is chosen, because a normal "
                "edge leads there too. Remove that edge."
            )
            part = subject.part(edge)
            fix = removal(part, "Remove the normal edge")
            yield part.problem("always-taken", message, severity="warning", fix=fix)


def tools_not_run(subject: Subject) -> Iterator[Problem]:
    if not (callers := _callers(subject)):
        return
    paths, nodes = subject.paths, subject.nodes
    coded = paths.group(n for n, p in nodes.items() if "tool" in code_of(p).lower() or not p.kind)
    running = paths.group(n for n, p in nodes.items() if p.kind and p.kind.id == "tools")
    for part in callers:
        name, after = part.name, paths.after(part.name)
        if after & coded:
            continue  # the user's own code may run them
        direct = [nodes[n] for n in paths.names(running & paths.group(subject.graph.nx[name]))]
        if not after & running:
            message = (
                f"“{name}” has tools, and nothing runs the calls that it makes. "
                "Add a Tools node behind a Tool calls router, or use an Agent."
            )
            yield part.problem("tools-not-run", message, severity="warning", fix=_tool_loop(part))
        elif all(each["tools"] for each in direct):
            later = (nodes[each] for each in paths.names(after & running))
            if lacking := _lacking(part["tools"], itertools.chain(direct, later)):
                runner = direct[0] if direct else nodes[next(paths.names(after & running))]
                message = (
                    f"“{name}” can call {listed(lacking)}, which “{runner.name}” lacks. Add it."
                )
                fix = runner.fix("Add the tools", tools=[*runner["tools"], *lacking])
                yield runner.problem(
                    "tools-not-run", message, severity="warning", field="tools", fix=fix
                )


def unseen_results(subject: Subject) -> Iterator[Problem]:
    for part in _callers(subject):
        name, is_blind = part.name, part["prompt"] and not part["history"]
        if is_blind and any(name in subject.graph.nx[after] for after in subject.graph.nx[name]):
            message = (
                f"“{name}” is sent only its prompt, so it never sees what its tools answer and "
                "calls them again. Choose its conversation."
            )
            fix = part.fix("Send it the conversation", history=part["output"])
            yield part.problem(
                "unseen-results", message, severity="warning", field="history", fix=fix
            )


def lost_items(subject: Subject) -> Iterator[Problem]:
    """A map's item is in the state of the node that it is sent to, and of nothing after that."""
    maps: dict[str, list[Part]] = defaultdict(list)
    others = list(subject.nodes.values())
    for router in subject.routers:
        is_map = router.kind and router.kind.id == "map"
        (maps[router["item"]] if is_map else others).append(router)
    usages = [(part, part.usage()) for part in others if maps]
    written = {key for _, usage in usages for key in usage.writes}
    sent = {item: {r.target: m for m in each for r in m.routes} for item, each in maps.items()}
    for reader, usage in usages:
        name, is_router = reader.name, isinstance(reader.record, Router)
        for item in sorted((sent.keys() & usage.reads) - written):
            if reader.settings.get("graph") or (name in sent[item] and not is_router):
                continue
            paths, here = subject.paths, subject.paths.group([name])
            before = (m for n, m in sent[item].items() if n == name or paths.after(n) & here)
            if source := next(before, None):
                message = (
                    f"“{item}” is read in {called(reader)}, but only the node that the map after "
                    f"“{source.name}” leads to gets the item. Put an item's steps in a subgraph."
                )
                yield reader.problem("lost-item", message, severity="warning")


def unknown_scripted_tools(subject: Subject) -> Iterator[Problem]:
    tools = subject.project.resources("tools")
    if any(tool.kind == "mcp" for tool in tools.values()):
        return  # only its server knows their names
    for part in subject.drawn:
        if isinstance(part.record, Resource) and part.kind and part.kind.id == "scripted":
            for name in (row["tool"] for row in part.rows("replies")):
                if name and name not in tools and not name.startswith("transfer_to_"):
                    message = (
                        f"A reply of {called(part)} calls “{name}”, which is not a tool, so it is "
                        f"skipped. Add the tool, or correct it.{suggestion(name, tools)}"
                    )
                    yield part.problem("unknown-tool", message, severity="warning", field="replies")


def _callers(subject: Subject) -> list[Part]:
    """The chat models that have tools."""
    return [p for p in subject.nodes.values() if p.kind and p.kind.id == "chat" and p["tools"]]


def _lacking(tools: list[str], runners: Iterable[Part]) -> list[str]:
    for runner in runners:
        if not (tools := [tool for tool in tools if tool not in runner["tools"]]):
            break
    return tools


def _tool_loop(part: Part) -> Fix | None:
    name = part.name
    edges = part.graph.edges_from(name)
    if len(edges) > 1 or any(edge.kind is not EdgeKind.NORMAL for edge in edges):
        return None

    def change(project: Project) -> None:
        live = part.live(project)
        graph, key = live.graph, {"messages": live.settings.get("output")}
        onward = graph.edges_from(name)
        edits.remove(project, graph, onward)
        x, y = graph.positions.get(name, (0, 0))
        tools = add_node_of_kind(project, part.kinds, graph, "tools", (x + 320, y + 110))
        edits.configure(project, graph, tools, key)
        router = edits.add_router(project, graph, Router(name, "tool_calls"))
        edits.configure(project, graph, router, key)
        routes = (("tool calls", tools.name), ("answered", onward[0].target if onward else END))
        for label, target in routes:
            settings = {"outcome": label.replace(" ", "_")}
            route = Edge((name,), target, EdgeKind.CONDITIONAL, label, router.id, settings=settings)
            edits.connect(project, graph, route)
        edits.connect(project, graph, Edge((tools.name,), name))

    return Fix("Add a Tools node", change)
