"""One graph: a networkx MultiDiGraph of its nodes and edges, and its other records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from networkx import MultiDiGraph

from studio.model.records import (
    TERMINALS,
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

R = TypeVar("R", bound=Record)


def _in_order(records: Mapping[int, R]) -> list[R]:
    return [records[key] for key in sorted(records)]


class Graph:
    """A graph's records. Change them only through `Project`, so that changes can be undone."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.positions: dict[str, Point] = {}
        self.options: dict[str, Any] = {}
        """Plain top-level values of the graph's table, such as `name` and `code`."""
        self.nx: MultiDiGraph[str] = MultiDiGraph()
        """Nodes by name, and an arc from each source of an edge, keyed by the edge's id.

        Each holds its record in the attribute `record`. START and END have none, and neither has
        a name that only an edge mentions. Its order depends on past edits, so sort by id.
        """
        self.nx.add_nodes_from(TERMINALS)
        self._records: dict[int, Record] = {}
        self._tables: dict[type[Record], dict[int, Any]] = {
            table: {} for table in (Node, Edge, Router, StateKey, Note, Resource)
        }
        self._routers: dict[str, dict[int, Router]] = {}
        self._state: dict[str, StateKey] | None = None
        self._resources: dict[str, dict[str, Resource]] = {}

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
        return self.nx.nodes[name].get("record") if name in self.nx else None

    def has(self, name: str) -> bool:
        """Whether an edge can end at `name`."""
        return name in TERMINALS or self.node(name) is not None

    def edges_from(self, name: str) -> list[Edge]:
        targets = self.nx.successors(name) if name in self.nx else ()
        return self._edges_between((name,), targets)

    def edges_to(self, name: str) -> list[Edge]:
        sources = self.nx.predecessors(name) if name in self.nx else ()
        return self._edges_between(sources, (name,))

    def edges_at(self, name: str) -> list[Edge]:
        return _in_order({edge.id: edge for edge in self.edges_from(name) + self.edges_to(name)})

    def routers_from(self, name: str) -> list[Router]:
        return _in_order(self._routers.get(name, {}))

    def routes(self, router: Router) -> list[Edge]:
        return [edge for edge in self.edges_from(router.source) if edge.router == router.id]

    def owner(self, edge: Edge) -> Record | None:
        """What chooses to take an edge: a route's router, or the node that a goto leaves."""
        if edge.router:
            return self.get(edge.router)
        return self.node(edge.sources[0]) if edge.kind is EdgeKind.GOTO else None

    def store(self, record_id: int, record: Record | None) -> None:
        """Replace, add or remove one record. Only `Project` and its copies call this."""
        if old := self._records.get(record_id):
            for index in self._indexes(old):
                del index[record_id]
            self._unlink(old)
        if record:
            self._link(record)
            for index in self._indexes(record):
                index[record_id] = record
        if isinstance(old or record, StateKey | Resource):
            self._state, self._resources = None, {}

    def _edges_between(self, sources: Iterable[str], targets: Iterable[str]) -> list[Edge]:
        found: dict[Any, Edge] = {}
        for source in sources:
            for target in targets:
                for edge_id, arc in self.nx.get_edge_data(source, target).items():
                    found[edge_id] = arc["record"]
        return _in_order(found)

    def _link(self, record: Record) -> None:
        if isinstance(record, Node):
            self.nx.add_node(record.name, record=record)
        elif isinstance(record, Edge):
            for source in record.sources:
                self.nx.add_edge(source, record.target, record.id, record=record)

    def _unlink(self, record: Record) -> None:
        # In the middle of an edit, another node may have taken the name already.
        if isinstance(record, Node) and self.node(record.name) is record:
            del self.nx.nodes[record.name]["record"]
            self._drop_if_unused(record.name)
        elif isinstance(record, Edge):
            for source in set(record.sources):
                self.nx.remove_edge(source, record.target, record.id)
            for name in {*record.sources, record.target}:
                self._drop_if_unused(name)

    def _drop_if_unused(self, name: str) -> None:
        if not (self.has(name) or self.nx.succ[name] or self.nx.pred[name]):
            self.nx.remove_node(name)

    def _indexes(self, record: Record) -> Iterator[dict[int, Any]]:
        """Every place where a record is filed under its id."""
        yield self._records
        yield self._tables[type(record)]
        if isinstance(record, Router):
            yield self._routers.setdefault(record.source, {})
