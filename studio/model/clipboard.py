"""Parts of a graph as text, with all that they need in another project, and back again."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.model import edits
from studio.model.analysis.shared_code import add_code, defined_otherwise, needed_code, words_in
from studio.model.graph import Graph
from studio.model.kinds import Kinds, Part
from studio.model.kinds.nesting import parts_inside
from studio.model.names import namer, unique_name
from studio.model.project import Project
from studio.model.records import (
    END,
    Edge,
    EdgeKind,
    Node,
    Note,
    Point,
    Record,
    Resource,
    Router,
    StateKey,
)

Data = dict[str, Any]
_PLAIN = (EdgeKind.NORMAL, EdgeKind.JOIN)
_TABLES = {table.__name__: table for table in (Node, Router, Edge, Note, StateKey, Resource)}


def copy(project: Project, kinds: Kinds, graph: Graph, chosen: Iterable[Node | Note]) -> str:
    """The nodes and notes, the edges among them, and the routes and gotos that leave them."""
    records: list[Record] = sorted(chosen, key=lambda record: record.id)
    names = [record.name for record in records if isinstance(record, Node)]
    inside = set(names)
    records += [router for router in graph.routers if router.source in inside]
    records += [
        edge
        for edge in graph.edges
        if inside.issuperset(edge.sources) and (edge.target in inside or edge.kind not in _PLAIN)
    ]
    inners = _subgraphs(project, records)
    parts = [Part(project, kinds, graph, record) for record in records]
    keys = {key for used in map(Part.usage, parts) for key in (*used.reads, *used.writes)}
    keys |= words_in([record.settings for record in records])  # Code may name a key in any way.
    keys.update(key for inner in inners for key in inner.state)
    used = {each.record.id: each for part in parts for each in parts_inside(part)}
    resources = [part for part in used.values() if isinstance(part.record, Resource)]
    keys.update(name for part in resources for *_, (_, name) in part.references("key"))
    run = (name for part in used.values() for *_, (_, name) in part.references("graph"))
    tools_own = {name for name in run if name in project.graphs} - {inner.name for inner in inners}
    state = [key for key in graph.all(StateKey) if key.name in keys]
    data: Data = {
        "records": [_plain(record) for record in (*state, *records)],
        "graphs": {inner.name: _whole(inner) for inner in inners},
        "resources": [_plain(part.record) for part in resources],
        "tool_graphs": {name: _whole(project.graphs[name]) for name in sorted(tools_own)},
        "positions": {name: graph.positions.get(name, (0, 0)) for name in names},
    }
    data["code"] = needed_code(project.code, words_in(data))
    return json.dumps(data, default=str, ensure_ascii=False)


def paste(project: Project, graph: Graph, text: str, at: Point) -> list[Node | Note]:
    """Add what `copy` gave, around `at`. What the project already has by name is used as it is."""
    try:
        data = json.loads(text)
        with project.edit("Paste"):
            return _paste(project, graph, data, at)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise StudioError(
            ErrorCode.EDIT, "The clipboard holds nothing that can be pasted here."
        ) from None


def clashes(project: Project, graph: Graph, text: str) -> list[str]:
    """The pasted keys, models, tools and definitions that mean something else in this project."""
    data = json.loads(text)
    keys = (_record(plain) for plain in data["records"] if plain["table"] == StateKey.__name__)
    names = [
        key.name
        for key in keys
        if (own := graph.state.get(key.name)) and (own.type, own.reducer) != (key.type, key.reducer)
    ]
    for given in map(_record, data["resources"]):
        there = project.resources(given.section).get(given.name)
        if there and (there.kind, there.settings) != (given.kind, given.settings):
            names.append(given.name)
    return [*names, *defined_otherwise(project, data["code"])]


def _paste(project: Project, graph: Graph, data: Data, at: Point) -> list[Node | Note]:
    add_code(project, data["code"])
    for resource in map(_record, data["resources"]):
        if resource.name not in project.resources(resource.section):
            project.put(project.root, replace(resource, id=0))
    # A subgraph is copied too, so that editing the pasted one leaves the original alone.
    graphs = {}
    for name in data["graphs"]:
        graphs[name] = unique_name(name, project.graphs.__contains__, "_")
        project.set_graph(graphs[name], Graph(graphs[name]))
    # The graph of a tool is shared, as the tool is.
    missing = {n: whole for n, whole in data["tool_graphs"].items() if n not in project.graphs}
    for name in missing:
        graphs[name] = name
        project.set_graph(name, Graph(name))
    for name, whole in (data["graphs"] | missing).items():
        inner = project.graphs[graphs[name]]
        _add(project, inner, whole, graphs, (0, 0))
        for key, value in whole["options"].items():
            project.set_option(inner, key, value)
    notes = (record["box"] for record in data["records"] if "box" in record)
    centres = [*data["positions"].values(), *((x + w / 2, y + h / 2) for x, y, w, h in notes)]
    xs, ys = zip(*centres, strict=True)
    shift = round(at[0] - (min(xs) + max(xs)) / 2, -1), round(at[1] - (min(ys) + max(ys)) / 2, -1)
    return _add(project, graph, data, graphs, (int(shift[0]), int(shift[1])))


def _add(
    project: Project, graph: Graph, data: Data, graphs: dict[str, str], shift: Point
) -> list[Node | Note]:
    added: list[Node | Note] = []
    names: dict[str, str] = {}
    routers: dict[int | None, Router] = {}
    free_name, keys = namer(graph.has), graph.state
    for old in map(_record, data["records"]):
        if isinstance(old, StateKey) and old.name not in keys:
            project.put(graph, replace(old, id=0))
        elif isinstance(old, Node):
            names[old.name] = free_name(old.name)
            inner = {"graph": graphs[old.subgraph]} if old.subgraph in graphs else {}
            node = replace(old, id=0, name=names[old.name], settings={**old.settings, **inner})
            added.append(edits.add_node(project, graph, node))
        elif isinstance(old, Note):
            x, y, width, height = old.box
            box = (x + shift[0], y + shift[1], width, height)
            added.append(project.put(graph, replace(old, id=0, box=box)))
        elif isinstance(old, Router):
            source = names.get(old.source, old.source)
            routers[old.id] = project.put(graph, replace(old, id=0, source=source))
        elif isinstance(old, Edge):
            target = names.get(old.target, old.target)
            # A route whose target stayed behind keeps its rule, and ends the run for now.
            edge = replace(
                old,
                id=0,
                sources=tuple(names.get(source, source) for source in old.sources),
                target=target if graph.has(target) else END,
                kind=EdgeKind(old.kind),
                router=routers[old.router].id if old.router else None,
            )
            project.put(graph, edge)
    for name, (x, y) in data["positions"].items():
        project.place(graph, names.get(name, name), (x + shift[0], y + shift[1]))
    return added


def _plain(record: Record) -> Data:
    kept = (field.name for field in fields(record) if field.name not in ("span", "locked"))
    values = {name: getattr(record, name) for name in kept}
    return {**values, "table": type(record).__name__, "settings": dict(record.settings)}


def _record(data: Data) -> Any:
    return _TABLES[data["table"]](**{key: data[key] for key in data.keys() - {"table"}})


def _whole(graph: Graph) -> Data:
    tables = (StateKey, Node, Router, Edge, Note)
    records = [_plain(record) for table in tables for record in graph.all(table)]
    return {"records": records, "positions": graph.positions, "options": graph.options}


def _subgraphs(project: Project, records: Iterable[Record]) -> list[Graph]:
    found: dict[str, Graph] = {}
    queue = list(records)
    for record in queue:
        name = record.subgraph if isinstance(record, Node) else None
        if name and name in project.graphs and name not in found:
            found[name] = project.graphs[name]
            queue += found[name].nodes
    return list(found.values())
