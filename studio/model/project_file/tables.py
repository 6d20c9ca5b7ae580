"""A project at one moment, and the tables of the file that holds it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from studio.model.graph import Graph, R
from studio.model.project import ROOT, Project
from studio.model.project_file.reader import FORMAT, RESOURCE_SECTIONS
from studio.model.records import (
    END,
    START,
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


@dataclass(frozen=True)
class GraphSnapshot:
    records: Mapping[int, Record]
    positions: Mapping[str, Point]
    options: Mapping[str, Any]
    starters: frozenset[str]
    """The keys that the editor added, and that the user has not changed."""

    def all(self, table: type[R]) -> list[R]:
        return [item for _, item in sorted(self.records.items()) if isinstance(item, table)]


ProjectSnapshot = Mapping[str, GraphSnapshot]


def snapshot(project: Project, *more: Graph) -> ProjectSnapshot:
    """The project as it is now. Records never change, so shallow copies are enough."""
    return {
        graph.name: GraphSnapshot(
            graph.records(),
            dict(graph.positions),
            dict(graph.options),
            frozenset(k.name for k in graph.state.values() if project.is_starter(k)),
        )
        for graph in (*project.graphs.values(), *more)
    }


@dataclass(frozen=True)
class TomlTable:
    id: Hashable
    """An identity that stays the same when the table is renamed or moves."""
    path: tuple[str, ...]
    values: dict[str, Any]
    listed: bool = False
    """Whether it is written as `[[path]]`."""
    key_ids: Mapping[str, Hashable] = field(default_factory=dict)
    """A lasting identity for each key that can be renamed."""

    def key_id(self, key: str) -> Hashable:
        return self.key_ids.get(key, key)


def tables(graphs: ProjectSnapshot) -> list[TomlTable]:
    """All tables, in the order of a new file."""
    found = list(_graph_tables(graphs[ROOT], ()))
    for name in sorted(graphs.keys() - {ROOT}):
        found += _graph_tables(graphs[name], ("graphs", name))
        found += _layout(graphs[name], ("graphs", name))
    return [*found, *_layout(graphs[ROOT], ())]


def _graph_tables(graph: GraphSnapshot, at: tuple[str, ...]) -> Iterator[TomlTable]:
    first = {key: graph.options.get(key) for key in ("name", "description")}
    yield TomlTable(at, at, _plain({"format": None if at else FORMAT, **first, **graph.options}))
    if keys := graph.all(StateKey):
        values = {key.name: _state_key(key, key.name in graph.starters) for key in keys}
        yield TomlTable(
            (*at, "state"), (*at, "state"), values, key_ids={k.name: k.id for k in keys}
        )
    resources = graph.all(Resource)
    for item in (item for name in RESOURCE_SECTIONS for item in resources if item.section == name):
        yield TomlTable(item.id, (*at, item.section, item.name), _values(item, kind=item.kind))
    for node in graph.all(Node):
        yield TomlTable(node.id, (*at, "nodes", node.name), _values(node, kind=node.kind))
    routes = defaultdict(list)
    for edge in graph.all(Edge):
        if edge.router:
            routes[edge.router].append(_route(edge))
        else:
            yield TomlTable(edge.id, (*at, "edges"), _edge(edge), listed=True)
    for router in graph.all(Router):
        values = _values(router, **{"from": router.source}, kind=router.kind)
        yield TomlTable(router.id, (*at, "routers"), {**values, "routes": routes[router.id]}, True)
    for note in graph.all(Note):
        values = _values(note, text=note.text, box=_numbers(note.box), group=note.group or None)
        yield TomlTable(note.id, (*at, "notes"), values, listed=True)


def _layout(graph: GraphSnapshot, at: tuple[str, ...]) -> Iterator[TomlTable]:
    ids: dict[str, Hashable] = {node.name: node.id for node in graph.all(Node)}
    placed = (name for name in (START, *ids, END) if name in graph.positions)
    if values := {name: _numbers(graph.positions[name]) for name in placed}:
        yield TomlTable((*at, "layout"), (*at, "layout"), values, key_ids=ids)


def _state_key(key: StateKey, is_starter: bool) -> dict[str, Any]:
    reducer, description = key.reducer or None, key.description or None
    return _values(
        key, type=key.type, reducer=reducer, description=description, starter=is_starter or None
    )


def _edge(edge: Edge) -> dict[str, Any]:
    source = edge.sources[0] if len(edge.sources) == 1 else edge.sources
    kind = None if edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN) else edge.kind.value
    return _values(edge, **{"from": source}, to=edge.target, kind=kind, label=edge.label or None)


def _route(edge: Edge) -> dict[str, Any]:
    kind = edge.kind.value if edge.kind is EdgeKind.SEND else None
    return {**_values(edge, label=edge.label or None, kind=kind), "to": edge.target}


def _values(record: Record, **own: Any) -> dict[str, Any]:
    values: dict[str, Any] = _plain({**own, **record.settings, **own})
    return values


def _numbers(numbers: tuple[float, ...]) -> list[float]:
    return [int(number) if number == int(number) else number for number in numbers]


def _plain(value: Any) -> Any:
    """The value without the keys that hold `None`, since TOML has no null."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
