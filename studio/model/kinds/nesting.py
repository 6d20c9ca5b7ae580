"""What runs inside a part, by way of its subgraph and its tools."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from studio.core.paths import NodePath
from studio.model.graph import Graph
from studio.model.kinds.part import KindLookup, Part
from studio.model.project import Project
from studio.model.records import Resource


def holds_parts(part: Part) -> bool:
    """Whether its form has a graph or tools of its own."""
    return "graph" in part.by_key or "tools" in part.by_key


def parts_inside(part: Part) -> list[Part]:
    """The nodes, routers, models and tools at any depth. In a cycle, the part itself is one."""
    found: dict[int, Part] = {}
    queue = [part]
    for outer in queue:
        inside = list(outer.resources())
        for *_, (_, name) in outer.references("graph"):
            if graph := part.project.graphs.get(name):
                records = (*graph.nodes, *graph.routers)
                inside += (Part(part.project, part.kinds, graph, record) for record in records)
        new = {each.record.id: each for each in inside if each.record.id not in found}
        found |= new
        queue += new.values()
    return list(found.values())


def place_graph(project: Project, kinds: KindLookup, name: str) -> NodePath:
    """A path to a graph that only a tool leads to. One that nothing runs gets a path of its own."""
    entries = (entry for entry in _entries(project, kinds) if entry.graph == name)
    alone = (f"[{name}]",)
    entry = next(entries, _Entry(alone, name, {alone: name}))
    project.tool_graphs.update(entry.by_way_of)
    return entry.path


def follow_into_tools(project: Project, kinds: KindLookup, nodes: Sequence[NodePath]) -> None:
    """Choose the tools' graphs that a run is in, from the paths of nodes of one of its steps.

    A path does not name the tool, so none is chosen where the nodes fit several.
    """
    if not any("graph" in tool.settings for tool in project.resources("tools").values()):
        return
    fitting: dict[NodePath, set[str]] = {}
    for path, graph, by_way_of in _entries(project, kinds):
        depth = len(path)
        names = [node[depth] for node in nodes if node[:depth] == path and len(node) > depth]
        if names and path in by_way_of:
            fits = all(map(project.graphs[graph].has, names))
            fitting.setdefault(path, set()).update([graph] if fits else [])
    for path, graphs in fitting.items():
        project.tool_graphs[path] = graphs.pop() if len(graphs) == 1 else None


class _Entry(NamedTuple):
    """Where a run enters a graph."""

    path: NodePath
    graph: str
    by_way_of: dict[NodePath, str]
    """The tools' graphs that it has entered by then."""


def _entries(project: Project, kinds: KindLookup) -> Iterator[_Entry]:
    def nodes(graph: Graph) -> list[tuple[NodePath, Part]]:
        return [((node.name,), Part(project, kinds, graph, node)) for node in graph.nodes]

    queue = [(path, part, dict[NodePath, str]()) for path, part in nodes(project.root)]
    seen = set()  # Paths can multiply, or go round, so each link is followed once.
    for path, part, entered in queue:
        run = part.kind.tools_run(part) if part.kind else ()
        inside = [(below, tool) for below, name in run if (tool := part.resource("tools", name))]
        for *_, (_, name) in part.references("graph"):
            if graph := project.graphs.get(name):
                if isinstance(part.record, Resource):
                    entered = {**entered, path: name}
                yield _Entry(path, name, entered)
                inside += nodes(graph)
        for below, each in inside:
            if (link := (part.record.id, each.record.id)) not in seen:
                seen.add(link)
                queue.append(((*path, *below), each, entered))
