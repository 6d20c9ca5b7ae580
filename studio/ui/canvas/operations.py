"""What gestures and commands mean as edits. Each is one undo step."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint

from studio.core.errors import ErrorCode, StudioError
from studio.documents import Capability
from studio.model import edits, rewiring, subgraphs
from studio.model.agents import MADE_BY_LIBRARY
from studio.model.cards import CARD
from studio.model.graph import Graph
from studio.model.kinds import Control, Kind, RouterKind, editing
from studio.model.records import END, SOURCE_KIND, Edge, EdgeKind, Node, Note, Point, Record
from studio.ui.canvas.display import Display
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.canvas.drawing.parts import ROW_PITCH
from studio.ui.forms.library_node_dialog import LibraryNodeDialog
from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr
from studio.ui.workspace import looks
from studio.ui.workspace.shell import Shell

_DEFAULT_ROUTE = "otherwise"


class Operations:
    def __init__(self, shell: Shell, view: Display) -> None:
        self._shell, self._view, self._workspace = shell, view, shell.workspace
        self._project, self._kinds = shell.workspace.project, shell.workspace.kinds
        self._editing = shell.workspace.editing

    @property
    def _graph(self) -> Graph:
        return self._workspace.graph

    @property
    def subgraph_kind(self) -> Kind | None:
        return next((kind for kind in self._kinds.nodes.values() if kind.runs_graph), None)

    def add(
        self, kind: Kind, at: Point, source: str = "", route: bool = False, onto: Edge | None = None
    ) -> None:
        """Add a node, after `source` or on an edge; or give `source` a router."""
        if self._view.decor.is_fixed:
            self._workspace.refused.emit(MADE_BY_LIBRARY)
            return
        if isinstance(kind, RouterKind):
            if source:
                self._start_router(source, "", kind)
            else:
                self._workspace.refused.emit(tr("Drop a router on the node that it comes after."))
            return
        place = partial(self._place, at, source, route, onto)
        graph, project = self._graph, self._project
        if self._workspace.document.can(Capability.FORMS) or all(
            f.control is Control.CODE for f in kind.fields
        ):
            try:
                place(lambda: editing.add_node_of_kind(project, self._kinds, graph, kind.id, at))
            except StudioError as error:
                self._workspace.refused.emit(str(error))
        else:
            LibraryNodeDialog(
                self._shell, kind, lambda form: place(partial(form.write, project, graph.name, at))
            ).open()

    def _place(
        self, at: Point, source: str, route: bool, onto: Edge | None, make: Callable[[], Node]
    ) -> None:
        asks = route and self._needs_router(source)
        with self._project.edit("Add node"):
            name = make().name
            if onto:
                self._insert(name, onto)
            elif source:
                self._keep_end_below(at)
                if not asks:
                    self._connect(source, name)
        self._workspace.reveal((*self._workspace.path, name))
        if asks:
            self._ask_router(source, name)

    def link(self, source: str, target: str, route: bool) -> None:
        if route and self._needs_router(source):
            self._ask_router(source, target)
            return
        edge = None
        with self._editing("Connect"):
            edge = self._connect(source, target)
        if edge and edge.router:
            self._workspace.select([edge.id])
        elif edge and len(self._plain_edges(source)) == 2:
            self._shell.notify(
                tr("Both edges from “{node}” are taken, side by side.", node=source),
                choices=[(tr("Choose one instead"), partial(self.make_conditional, edge))],
                key="parallel",
                fleeting=True,
            )

    def make_conditional(self, edge: Edge) -> None:
        source = edge.sources[0]
        if self._needs_router(source):
            self._ask_router(source, edge.target)
            return
        with self._editing("Connect"):
            edits.remove(self._project, self._graph, [edge])
            edge = self._connect(source, edge.target)
        self._workspace.select([edge.id])

    def join(self, source: str, edge: Edge) -> None:
        with self._editing("Connect"):
            rewiring.wait_for(self._project, self._graph, edge, (*edge.sources, source))
        self._workspace.select([edge.id])

    def retarget(self, edge: Edge, target: str) -> None:
        with self._editing("Connect"):
            edits.connect(self._project, self._graph, replace(edge, target=target))

    def change_source(self, edge: Edge, old: str, new: str) -> None:
        with self._editing("Connect"):
            edge = rewiring.change_source(self._project, self._graph, edge, old, new)
        self._workspace.select([edge.id])

    def rename(self, node: Node, name: str) -> None:
        with self._editing("Rename node"):
            edits.rename_node(self._project, self._graph, node, name)

    def update(self, record: Record, **fields: Any) -> None:
        with self._editing():
            edits.update(self._project, self._graph, record, **fields)

    def move(
        self,
        names: Iterable[str],
        notes: Iterable[int],
        offset: Point,
        onto: Edge | None = None,
        merge: Hashable = None,
    ) -> None:
        graph, (dx, dy) = self._graph, offset
        centres = {name: self._view.scene.cards[name].box.centre for name in names}
        points = {name: (round(x + dx), round(y + dy)) for name, (x, y) in centres.items()}
        with self._editing("Move", merge):
            edits.move(self._project, graph, points)
            for note in map(graph.get, notes):
                if isinstance(note, Note):
                    x, y, width, height = note.box
                    edits.update(self._project, graph, note, box=(x + dx, y + dy, width, height))
            if onto:
                self._insert(next(iter(points)), onto)

    def extract(self) -> None:
        kind, nodes, graph = self.subgraph_kind, self._workspace.selected(Node), self._graph
        assert kind is not None
        records = [*nodes, *(router for node in nodes for router in graph.routers_from(node.name))]
        usages = [self._workspace.part(record).usage() for record in records]
        used = {key for usage in usages for key in usage.reads | usage.writes}
        # Code may use any key unseen; but a shared list that appends would come back doubled.
        keys = used | {name for name, key in graph.state.items() if key.reducer != "add"}
        names, node = [node.name for node in nodes], None
        with self._editing("Make subgraph"):
            node = subgraphs.extract(self._project, graph, names, keys, kind.id, kind.title.lower())
        if node and graph.get(node.id):
            self._workspace.select([node.id])

    def _connect(self, source: str, target: str) -> Edge:
        for router in self._graph.routers_from(source):
            if router.kind == SOURCE_KIND:
                return editing.add_route(self._project, self._kinds, self._graph, router, target)
        if spare := self._spare_route(source):
            return edits.connect(self._project, self._graph, replace(spare, target=target))
        return editing.connect_nodes(self._project, self._kinds, self._graph, source, target)

    def _spare_route(self, source: str) -> Edge | None:
        """A route that still leads to END, if the router already has every route that it can."""
        for router in self._graph.routers_from(source):
            part, routes = self._workspace.part(router), self._graph.routes(router)
            expected = list(part.kind.routes(part)) if isinstance(part.kind, RouterKind) else []
            if len(expected) == len(routes):
                unset = [
                    route.settings for route in expected if route.target == END and route.settings
                ]
                return next((r for r in routes if r.target == END and r.settings in unset), None)
        return None

    def _plain_edges(self, source: str) -> list[Edge]:
        return [edge for edge in self._graph.edges_from(source) if edge.kind is EdgeKind.NORMAL]

    def _needs_router(self, source: str) -> bool:
        node = self._graph.node(source)
        kind = self._kinds.nodes.get(node.kind) if node else None
        return not (
            self._graph.routers_from(source) or (kind and (kind.router or kind.always_jumps))
        )

    def _ask_router(self, source: str, target: str) -> None:
        start = partial(self._start_router, source, target)
        kinds = self._workspace.router_kinds()
        if len(kinds) == 1:
            start(kinds[0])
            return
        entries = looks.kind_entries(kinds, start, headed=False)
        question = tr("What decides where “{node}” leads?", node=source)
        card = self._view.scene.cards.get(source)
        below = self._view.rect_of(card.box).bottomLeft() if card else QPoint()
        Picker(self._view, question, entries, below + QPoint(-60, 16))

    def _start_router(self, source: str, target: str, kind: RouterKind) -> None:
        """The edges that leave `source` become routes, or they would be taken as well."""
        project, kinds, graph = self._project, self._kinds, self._graph
        plain = self._plain_edges(source)
        targets = list(dict.fromkeys(filter(None, [target, *(edge.target for edge in plain)])))
        first = None
        with self._editing("Add router"):
            if graph.routers_from(source):
                raise StudioError(ErrorCode.EDIT, "“{node}” already has a router.", node=source)
            edits.remove(project, graph, plain)
            router = editing.start_router(
                project, kinds, graph, source, kind.id, next(iter(targets), "")
            )
            first, *ready = graph.routes(router)
            if target not in ("", END) and first.label == _DEFAULT_ROUTE:
                # The drawn route gets the condition, and the old edge becomes the default.
                usual = targets.pop() if targets[1:] else END
                edits.connect(project, graph, replace(first, target=usual))
                drawn = editing.add_route(project, kinds, graph, router, target)
                edits.reorder_routes(project, graph, [drawn, replace(first, target=usual)])
            for other in targets[1:]:
                if ready:
                    edits.connect(project, graph, replace(ready.pop(), target=other))
                else:
                    editing.add_route(project, kinds, graph, router, other)
        if first:
            self._workspace.select([first.id])

    def _insert(self, name: str, edge: Edge) -> None:
        edits.connect(self._project, self._graph, replace(edge, target=name))
        self._connect(name, edge.target)
        positions = self._graph.positions
        (x, y), above = positions[name], max(positions[source][1] for source in edge.sources)
        crowded = self._view.scene.grid.meeting(Box.at((x, y), *CARD).grown(24))
        if positions[edge.target][1] > above and any(card.name != name for card in crowded):
            y = above + ROW_PITCH
            push = max(0, y + ROW_PITCH - positions[edge.target][1])
            lower = {n: (at[0], at[1] + push) for n, at in positions.items() if at[1] > above}
            edits.move(self._project, self._graph, lower | {name: (x, y)})

    def _keep_end_below(self, at: Point) -> None:
        x, y = self._graph.positions[END]
        if y < at[1] + ROW_PITCH - 20:
            edits.move(self._project, self._graph, {END: (x, at[1] + ROW_PITCH)})
