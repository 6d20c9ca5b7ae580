"""One graph: its records, indexed by a networkx MultiDiGraph."""

from __future__ import annotations

from collections.abc import Iterable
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


def _in_order(records: Iterable[R]) -> list[R]:
    return sorted(records, key=lambda record: record.id)


class Graph:
    """Read it freely; change it only through `Project`, so that every change can be undone."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._nx: MultiDiGraph[str] | None = None
        self.positions: dict[str, Point] = {}
        self.options: dict[str, Any] = {}
        """Plain top-level values of the graph's table, such as `name` and `code`."""
        self._records: dict[int, Record] = {}
        self._nodes: dict[str, Node] = {}
        self._routers: dict[str, dict[int, Router]] = {}
        self._tables: dict[type[Record], dict[int, Any]] = {
            table: {} for table in (Node, Edge, Router, StateKey, Note, Resource)
        }

    @property
    def nx(self) -> MultiDiGraph[str]:
        """Node names and the two terminals; one arc per edge source, keyed by the edge's id.

        It is built on first use, so that the window is drawn before networkx is imported.
        """
        if self._nx is None:
            from networkx import MultiDiGraph

            arcs: MultiDiGraph[str] = MultiDiGraph()
            arcs.add_nodes_from(TERMINALS)
            for record in self._records.values():
                _link(arcs, record)
            self._nx = arcs
        return self._nx

    def get(self, record_id: int) -> Record | None:
        return self._records.get(record_id)

    def records(self) -> dict[int, Record]:
        """A copy of all records by id, in no order."""
        return dict(self._records)

    def all(self, table: type[R]) -> list[R]:
        return _in_order(self._tables[table].values())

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
    def state(self) -> dict[str, StateKey]:
        return {key.name: key for key in self.all(StateKey)}

    def node(self, name: str) -> Node | None:
        return self._nodes.get(name)

    def has(self, name: str) -> bool:
        """Whether an edge can end at `name`."""
        return name in self._nodes or name in TERMINALS

    def edges_from(self, name: str) -> list[Edge]:
        return self._edges(self.nx.succ[name].values()) if name in self.nx else []

    def edges_to(self, name: str) -> list[Edge]:
        return self._edges(self.nx.pred[name].values()) if name in self.nx else []

    def edges_at(self, name: str) -> list[Edge]:
        sides = (self.nx.succ[name], self.nx.pred[name]) if name in self.nx else ()
        return self._edges(ids for side in sides for ids in side.values())

    def routers_from(self, name: str) -> list[Router]:
        return _in_order(self._routers.get(name, {}).values())

    def routes(self, router: Router) -> list[Edge]:
        return [edge for edge in self.edges_from(router.source) if edge.router == router.id]

    def store(self, record_id: int, record: Record | None) -> None:
        """Replace, add or remove one record. For `Project` only."""
        if old := self._records.pop(record_id, None):
            del self._tables[type(old)][record_id]
            self._unindex(old)
        if record:
            self._records[record_id] = self._tables[type(record)][record_id] = record
            self._index(record)

    def _edges(self, arcs: Iterable[Iterable[Any]]) -> list[Edge]:
        """`arcs` holds the ids of the edges to each neighbour."""
        return [self._tables[Edge][key] for key in sorted({key for ids in arcs for key in ids})]

    def _index(self, record: Record) -> None:
        if isinstance(record, Node):
            self._nodes[record.name] = record
        elif isinstance(record, Router):
            self._routers.setdefault(record.source, {})[record.id] = record
        if self._nx is not None:
            _link(self._nx, record)

    def _unindex(self, record: Record) -> None:
        if isinstance(record, Node) and self._nodes.get(record.name) is record:
            del self._nodes[record.name]
        elif isinstance(record, Router):
            del self._routers[record.source][record.id]
        if self._nx is not None:
            self._unlink(self._nx, record)

    def _unlink(self, arcs: MultiDiGraph[str], record: Record) -> None:
        names = {record.name} if isinstance(record, Node) else set()
        if isinstance(record, Edge):
            names = {*record.sources, record.target}
            for source in set(record.sources):
                arcs.remove_edge(source, record.target, key=record.id)
        # Within an edit a node and its edges go one by one; the name leaves with the last.
        for name in names:
            if not self.has(name) and name in arcs and not (arcs.succ[name] or arcs.pred[name]):
                arcs.remove_node(name)


def _link(arcs: MultiDiGraph[str], record: Record) -> None:
    if isinstance(record, Node):
        arcs.add_node(record.name)
    elif isinstance(record, Edge):
        for source in record.sources:
            arcs.add_edge(source, record.target, key=record.id)
