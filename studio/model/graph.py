"""One graph: its records, found by id or name, and as a networkx MultiDiGraph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from studio.model.records import (
    TERMINALS,
    Edge,
    Node,
    Note,
    Point,
    Record,
    Resource,
    Router,
    StateKey,
)

if TYPE_CHECKING:
    from networkx import MultiDiGraph

R = TypeVar("R", bound=Record)


def _in_order(records: Mapping[int, R]) -> list[R]:
    return [records[key] for key in sorted(records)]


class Graph:
    """Read it freely; change it only through `Project`, so that every change can be undone."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.positions: dict[str, Point] = {}
        self.options: dict[str, Any] = {}
        """Plain top-level values of the graph's table, such as `name` and `code`."""
        self._records: dict[int, Record] = {}
        self._tables: dict[type[Record], dict[int, Any]] = {
            table: {} for table in (Node, Edge, Router, StateKey, Note, Resource)
        }
        self._nodes: dict[str, Node] = {}
        self._routers: dict[str, dict[int, Router]] = {}
        self._leaving: dict[str, dict[int, Edge]] = {}
        self._arriving: dict[str, dict[int, Edge]] = {}
        self._nx: MultiDiGraph[str] | None = None
        self._state: dict[str, StateKey] | None = None
        self._resources: dict[str, dict[str, Resource]] = {}

    @property
    def nx(self) -> MultiDiGraph[str]:
        """Node names and the two terminals; one arc per edge source, keyed by the edge's id.

        It is built when asked for, since importing networkx would be a quarter of the launch.
        """
        if self._nx is None:
            from networkx import MultiDiGraph

            arcs: MultiDiGraph[str] = MultiDiGraph()
            arcs.add_nodes_from((*TERMINALS, *(node.name for node in self.nodes)))
            for edge in self.edges:
                for source in edge.sources:
                    arcs.add_edge(source, edge.target, key=edge.id)
            self._nx = arcs
        return self._nx

    def get(self, record_id: int) -> Record | None:
        return self._records.get(record_id)

    def records(self) -> dict[int, Record]:
        """A copy of all records by id, in no order."""
        return dict(self._records)

    def all(self, table: type[R]) -> list[R]:
        return _in_order(self._tables[table])

    @property
    def nodes(self) -> list[Node]:
        return self.all(Node)

    @property
    def edges(self) -> list[Edge]:
        return self.all(Edge)

    @property
    def routers(self) -> list[Router]:
        return self.all(Router)

    @property
    def state(self) -> Mapping[str, StateKey]:
        if self._state is None:
            self._state = {key.name: key for key in self.all(StateKey)}
        return self._state

    def resources(self, section: str) -> Mapping[str, Resource]:
        if section not in self._resources:
            listed = self.all(Resource)
            self._resources[section] = {x.name: x for x in listed if x.section == section}
        return self._resources[section]

    def node(self, name: str) -> Node | None:
        return self._nodes.get(name)

    def has(self, name: str) -> bool:
        """Whether an edge can end at `name`."""
        return name in self._nodes or name in TERMINALS

    def edges_from(self, name: str) -> list[Edge]:
        return _in_order(self._leaving.get(name, {}))

    def edges_to(self, name: str) -> list[Edge]:
        return _in_order(self._arriving.get(name, {}))

    def edges_at(self, name: str) -> list[Edge]:
        return _in_order(self._leaving.get(name, {}) | self._arriving.get(name, {}))

    def routers_from(self, name: str) -> list[Router]:
        return _in_order(self._routers.get(name, {}))

    def routes(self, router: Router) -> list[Edge]:
        return [edge for edge in self.edges_from(router.source) if edge.router == router.id]

    def store(self, record_id: int, record: Record | None) -> None:
        """Replace, add or remove one record. For `Project` only."""
        if old := self._records.get(record_id):
            for index in self._indexes(old):
                del index[record_id]
            if isinstance(old, Node) and self._nodes.get(old.name) is old:
                del self._nodes[old.name]
        if record:
            for index in self._indexes(record):
                index[record_id] = record
            if isinstance(record, Node):
                self._nodes[record.name] = record
        self._nx = None
        if isinstance(old or record, StateKey | Resource):
            self._state, self._resources = None, {}

    def _indexes(self, record: Record) -> Iterator[dict[int, Any]]:
        """Every place where a record is filed under its id."""
        yield self._records
        yield self._tables[type(record)]
        if isinstance(record, Router):
            yield self._routers.setdefault(record.source, {})
        elif isinstance(record, Edge):
            yield self._arriving.setdefault(record.target, {})
            for source in set(record.sources):
                yield self._leaving.setdefault(source, {})
