"""Makes an open project equal to one read afresh, touching only the records that differ."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from studio.model.cards import chosen_positions
from studio.model.graph import Graph
from studio.model.project import Project
from studio.model.project_file.tables import ProjectSnapshot, snapshot
from studio.model.records import Edge, Node, Note, Record, Resource, Router, StateKey


def adopt(project: Project, fresh: Project, ordered: bool = True) -> None:
    """Make `project` equal `fresh`, inside an edit. With `ordered`, ids change to keep order."""
    for name, graph in fresh.graphs.items():
        if name not in project.graphs:
            project.set_graph(name, Graph(name))
        adopt_graph(project, project.graphs[name], graph, ordered)
    for name in project.graphs.keys() - fresh.graphs.keys():
        project.set_graph(name, None)


def copy_of(project: Project, *more: Graph) -> Callable[[], Project]:
    """Note the project's graphs, and any `more`, now. The copy is built on any thread."""
    return partial(project_from, snapshot(project, *more))


def project_from(graphs: ProjectSnapshot) -> Project:
    copy = Project(first_id=1 + max(max(saved.records, default=0) for saved in graphs.values()))
    for name, saved in graphs.items():
        graph = copy.graphs[name] = Graph(name)
        graph.positions, graph.options = dict(saved.positions), dict(saved.options)
        for record_id, record in sorted(saved.records.items()):
            graph.store(record_id, record)
    return copy


def adopt_graph(project: Project, graph: Graph, fresh: Graph, ordered: bool) -> None:
    ids = _match(graph, fresh, ordered)
    kept = set(ids.values())
    for record_id, record in graph.records().items():
        if record_id not in kept:
            project.drop(graph, record)
    for record in _routers_first(fresh):
        adopted = replace(record, id=ids.get(record.id, 0))
        if isinstance(adopted, Edge) and adopted.router:
            adopted = replace(adopted, router=ids[adopted.router])
        ids[record.id] = project.put(graph, adopted).id
    for name in {**graph.positions, **fresh.positions}:
        project.place(graph, name, fresh.positions.get(name))
    for key in {**graph.options, **fresh.options}:
        project.set_option(graph, key, fresh.options.get(key))


def redraw(project: Project, graph: Graph, fresh: Graph) -> None:
    """Make a picture the same as `fresh`. Its cards stay where the user has put them."""
    fresh.positions = {name: at for name, at in chosen_positions(graph).items() if fresh.has(name)}
    adopt_graph(project, graph, fresh, ordered=False)


def _match(graph: Graph, fresh: Graph, ordered: bool) -> dict[int, int]:
    """The id in `graph` of each record of `fresh` that is already there."""
    candidates = defaultdict(list)
    for record_id, record in sorted(graph.records().items()):
        candidates[_identity(record, {})].append(record_id)
    ids: dict[int, int] = {}
    highest: dict[object, float] = defaultdict(float)
    for record in _routers_first(fresh):
        router = record.router if isinstance(record, Edge) else None
        found = candidates[_identity(record, {router: ids.get(router, -1)} if router else {})]
        sequence = (type(record), router)
        if found and (not ordered or found[0] > highest[sequence]):
            highest[sequence] = ids[record.id] = found.pop(0)
        else:
            highest[sequence] = float("inf")
    return ids


def _routers_first(graph: Graph) -> list[Record]:
    records = graph.records().values()
    return sorted(records, key=lambda record: (isinstance(record, Edge), record.id))


def _identity(record: Record, routers: dict[int, int]) -> object:
    match record:
        case Node() | StateKey():
            return type(record), record.name
        case Resource():
            return record.section, record.name
        case Router():
            return Router, record.source
        case Edge():
            router = routers.get(record.router or 0, record.router)
            return record.sources, record.target, record.kind, router
    return Note
