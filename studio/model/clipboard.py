"""Parts of a graph as text, with all that they need in another project, and back again."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from typing import Any

from studio.model import edits
from studio.model.graph import Graph
from studio.model.kinds import Kinds, Part
from studio.model.names import namer, unique_name
from studio.model.project import EditError, Project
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
from studio.model.syntax import parse_module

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
    keys |= _words([record.settings for record in records])  # code may name a key in any way
    keys.update(key for inner in inners for key in inner.state)
    parts += (Part(project, kinds, g, record) for g in inners for record in (*g.nodes, *g.routers))
    resources = {used.record.id: used.record for part in parts for used in part.resources()}
    state = [key for key in graph.all(StateKey) if key.name in keys]
    data: Data = {
        "records": [_plain(record) for record in (*state, *records)],
        "graphs": {inner.name: _whole(inner) for inner in inners},
        "resources": [_plain(resource) for resource in resources.values()],
        "positions": {name: graph.positions.get(name, (0, 0)) for name in names},
    }
    data["code"] = _needed_code(project.code, _words(data))
    return json.dumps(data, default=str, ensure_ascii=False)


def paste(project: Project, graph: Graph, text: str, at: Point) -> list[Node | Note]:
    """Add what `copy` gave, around `at`. What the project already has by name is used as it is."""
    try:
        data = json.loads(text)
        with project.edit("Paste"):
            return _paste(project, graph, data, at)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise EditError("The clipboard holds nothing that can be pasted here.") from None


def _paste(project: Project, graph: Graph, data: Data, at: Point) -> list[Node | Note]:
    _add_code(project, data["code"])
    for resource in map(_record, data["resources"]):
        if resource.name not in project.resources(resource.section):
            project.put(project.root, replace(resource, id=0))
    # A subgraph is copied too, so that editing the pasted one leaves the original alone.
    graphs = {}
    for name in data["graphs"]:
        graphs[name] = unique_name(name, project.graphs.__contains__, "_")
        project.set_graph(graphs[name], Graph(graphs[name]))
    for name, whole in data["graphs"].items():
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
        new = replace(old, id=0)
        if isinstance(old, StateKey) and old.name not in keys:
            project.put(graph, new)
        elif isinstance(old, Node):
            names[old.name] = free_name(old.name)
            inner = {"graph": graphs[old.subgraph]} if old.subgraph in graphs else {}
            new = replace(new, name=names[old.name], settings={**old.settings, **inner})
            added.append(edits.add_node(project, graph, new))
        elif isinstance(old, Note):
            x, y, width, height = old.box
            box = (x + shift[0], y + shift[1], width, height)
            added.append(project.put(graph, replace(new, box=box)))
        elif isinstance(old, Router):
            source = names.get(old.source, old.source)
            routers[old.id] = project.put(graph, replace(new, source=source))
        elif isinstance(old, Edge):
            target = names.get(old.target, old.target)
            # A route whose target stayed behind keeps its rule, and ends the run for now.
            new = replace(
                new,
                sources=tuple(names.get(source, source) for source in old.sources),
                target=target if graph.has(target) else END,
                kind=EdgeKind(old.kind),
                router=routers[old.router].id if old.router else None,
            )
            project.put(graph, new)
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


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _words(value: Any) -> set[str]:
    return {word for text in _texts(value) for word in (text, *re.findall(r"\w+", text))}


def _statements(code: str) -> list[tuple[set[str], str]]:
    """Each top-level statement, with the names that it defines."""
    try:
        body = parse_module(code).body
    except (SyntaxError, ValueError):
        return []
    lines, found = code.split("\n"), []
    for statement in body:
        first = min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))
        found.append((_defined(statement), "\n".join(lines[first - 1 : statement.end_lineno])))
    return found


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    names = (part for part in ast.walk(statement) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _needed_code(code: str, words: set[str]) -> list[str]:
    statements, needed = _statements(code), set[str]()
    while more := {text for names, text in statements if names & words} - needed:
        needed |= more
        words = words | _words(list(more))
    return [text for _, text in statements if text in needed]


def _add_code(project: Project, wanted: list[str]) -> None:
    have = {name for names, _ in _statements(project.code) for name in names}
    new = [text for names, text in _statements("\n".join(wanted)) if not names <= have]
    if new := [text for text in new if text not in project.code]:
        parts = [project.code.rstrip("\n"), *new]
        project.set_option(project.root, "code", "\n\n\n".join(filter(None, parts)) + "\n")
