"""What gestures and commands mean as edits. Each is one undo step."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint

from studio.core.errors import StudioError
from studio.documents.document import Capability
from studio.model import edits, rewiring, subgraphs
from studio.model.agents import MADE_BY_LIBRARY
from studio.model.cards import CARD
from studio.model.graph import Graph
from studio.model.kinds import Control, Kind, Part, Route, RouterKind, editing, unique_name
from studio.model.kinds.routes import chooser, likeliest, meanings, set_label
from studio.model.records import (
    END,
    SOURCE_KIND,
    START,
    Edge,
    EdgeKind,
    Node,
    Note,
    Point,
    Record,
    Router,
)
from studio.ui.canvas.display import Display
from studio.ui.canvas.drawing.geometry import Box, snapped
from studio.ui.forms.library_node_dialog import LibraryNodeDialog
from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.lists import Entry
from studio.ui.workspace import looks
from studio.ui.workspace.shell import Shell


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
        self,
        kind: Kind,
        at: Point,
        source: str = "",
        route: bool = False,
        onto: Edge | None = None,
        query: str = "",
    ) -> None:
        """Add a node, after `source` or on an edge; or give `source` a router.

        `query` is the search that found the kind.
        """
        if self._view.decor.is_fixed:
            self._workspace.refused.emit(MADE_BY_LIBRARY)
            return
        if isinstance(kind, RouterKind):
            if source := source or (onto.sources[0] if onto else ""):
                self._route_after(source, kind, onto)
            else:
                names = (START, *(node.name for node in self._graph.nodes))
                entries = [Entry(name, partial(self._route_after, name, kind)) for name in names]
                Picker(self._view, tr("After which node?"), entries)
            return
        place = partial(self._place, at, source, route, onto)
        graph, project = self._graph, self._project
        if self._workspace.document.can(Capability.FORMS) or all(
            f.control is Control.CODE for f in kind.fields
        ):
            try:
                place(
                    lambda: editing.add_node_of_kind(
                        project, self._kinds, graph, kind.id, at, query=query
                    )
                )
            except StudioError as error:
                self._workspace.refused.emit(str(error))
        else:
            LibraryNodeDialog(
                self._shell,
                kind,
                lambda form: place(partial(form.write, project, graph.name, at)),
                query,
            ).open()

    def _route_after(self, source: str, kind: RouterKind, onto: Edge | None = None) -> None:
        """A node makes only one choice, so a second one gets an empty node on one of its routes."""
        project, graph, part = self._project, self._graph, self._chooser(source)
        empty = next((each for each in self._kinds.nodes.values() if each.may_be_empty), None)
        is_drawn = self._workspace.document.can(Capability.FORMS)
        is_second = onto.kind is not EdgeKind.NORMAL if onto else part and part.kind is not kind
        if not (is_second and empty and is_drawn):
            self._start_router(source, "", kind)
            return
        node = Node(unique_name(kind.title.lower(), graph.has), empty.id)
        at = snapped(self._view.place_after(source))
        make = partial(edits.add_node, project, graph, node, at)
        then = partial(self._start_router, node.name, "", kind)
        self._place(at, "" if onto else source, False, onto, make, then)

    def _place(
        self,
        at: Point,
        source: str,
        route: bool,
        onto: Edge | None,
        make: Callable[[], Node],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """`then` is called once the node is connected, unless a router had to be chosen."""
        needs_router = route and self._needs_router(source)
        if source and not needs_router:
            ending = (e for e in self._plain_edges(source) if e.target == END and not e.locked)
            onto = next(ending, None)
        with self._project.edit("Add node"):
            name = make().name
            if source:
                self._keep_end_last(at)
            asks = not onto and len(meanings(self._chooser(source), name)) > 1
            if onto:
                self._insert(name, onto)
            elif source and not needs_router and not asks:
                self._lead_to_new(source, name, None)
        self._workspace.reveal((*self._workspace.path, name))
        if needs_router:
            self._ask_router(source, name)
        elif asks:

            def lead(chosen: Route | None) -> None:
                with self._editing("Connect"):
                    self._lead_to_new(source, name, chosen)
                then()

            self._decide(self._chooser(source), name, lead)
        else:
            then()

    def _lead_to_new(self, source: str, name: str, route: Route | None) -> None:
        """Draw an edge to a new node. If that route is drawn already, the node goes on it."""
        part = self._chooser(source)
        route = route or (likeliest(part, name) if part else None)
        if route and part and (there := part.drawn(route)):
            self._insert(name, there)
        else:
            self._connect(source, name, route)

    def link(self, source: str, target: str, route: bool) -> None:
        if route and self._needs_router(source):
            self._ask_router(source, target)
        else:
            self._decide(self._chooser(source), target, partial(self._link, source, target))

    def _link(self, source: str, target: str, route: Route | None) -> None:
        edge = None
        with self._editing("Connect"):
            edge = self._connect(source, target, route)
        if edge and edge.router:
            self._workspace.select([edge.id])
        elif edge and len(self._plain_edges(source)) == 2:
            self._shell.notify(
                tr("Both edges from “{node}” are taken, side by side.", node=source),
                choices=[(tr("Choose one instead"), partial(self.make_conditional, edge))],
                key="parallel",
                fleeting=True,
            )

    def make_conditional(self, *edges: Edge) -> None:
        """Turn normal edges of one node into routes, one after another."""
        edge, *rest = edges
        source = edge.sources[0]

        def convert(route: Route | None) -> None:
            made = None
            with self._editing("Connect"):
                edits.remove(self._project, self._graph, [edge])
                made = self._connect(source, edge.target, route)
            self._workspace.select([(made or edge).id])
            if rest:
                self.make_conditional(*rest)

        if self._needs_router(source):
            self._ask_router(source, edge.target)
        else:
            self._decide(self._chooser(source), edge.target, convert)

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

    def set_label(self, edge: Edge, label: str) -> None:
        with self._editing():
            set_label(self._workspace.part(edge), label)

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
        names, node = [node.name for node in nodes], None
        with self._editing("Make subgraph"):
            node = subgraphs.extract(
                self._project, self._workspace.kinds, graph, names, kind.id, kind.title.lower()
            )
        if node and graph.get(node.id):
            self._workspace.select([node.id])

    def _connect(self, source: str, target: str, route: Route | None = None) -> Edge:
        project, kinds, graph = self._project, self._kinds, self._graph
        for router in graph.routers_from(source):
            if router.kind == SOURCE_KIND:
                return editing.add_route(project, kinds, graph, router, target)
        return editing.connect_nodes(project, kinds, graph, source, target, route)

    def _chooser(self, source: str) -> Part | None:
        return chooser(self._project, self._kinds, self._graph, source)

    def _decide(self, part: Part | None, target: str, draw: Callable[[Route | None], None]) -> None:
        """Draw an edge, after asking what it means if its place does not tell."""
        routes = meanings(part, target)
        if part is None or len(routes) < 2:
            draw(None)
            return
        entries = []
        for route in routes:
            there = part.drawn(route)
            now = tr("now to {node}", node=there.target) if there else ""
            title = translated(route.title) or route.label
            entries.append(
                Entry(title, partial(draw, route), "git-branch", "warning", now, value=route.label)
            )
        self._ask(part.name, tr("When does the run go to “{node}”?", node=target), entries)

    def _ask(self, source: str, question: str, entries: list[Entry]) -> None:
        card = self._view.scene.cards.get(source)
        below = self._view.rect_of(card.box).bottomLeft() if card else QPoint()
        Picker(self._view, question, entries, below + QPoint(-60, 16))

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
        self._ask(source, tr("What decides where “{node}” leads?", node=source), entries)

    def _start_router(self, source: str, target: str, kind: RouterKind) -> None:
        """The edges that leave `source` become routes, or they would be taken as well."""
        if self._graph.routers_from(source):
            self._workspace.refused.emit(tr("“{node}” already has a router.", node=source))
            return
        draft = self._workspace.part(Router(source, kind.id), self._graph)
        old = [edge.target for edge in self._plain_edges(source) if edge.target != target]
        targets = [target, *old] if target else old or [END]
        if _has_default(draft):  # It is the way that the run went until now.
            default = END if target == END or not old else old[0]
            targets = [default, *(each for each in targets if each != default)]
        else:
            targets.sort(key=lambda each: len(meanings(draft, each)) > 1)
        self._decide(draft, targets[0], partial(self._add_router, source, kind, targets))

    def _add_router(
        self, source: str, kind: RouterKind, targets: list[str], first: Route | None
    ) -> None:
        project, kinds, graph = self._project, self._kinds, self._graph
        routes, unclear = [], []
        with self._editing("Add router"):
            edits.remove(project, graph, self._plain_edges(source))
            router = editing.new_router(project, kinds, graph, source, kind.id)
            part = self._workspace.part(router, graph)
            has_default = _has_default(part)
            editing.add_route(project, kinds, graph, router, targets[0], first)
            for target in targets[1:]:
                if len(meanings(part, target)) > 1:
                    unclear.append(edits.connect(project, graph, Edge((source,), target)))
                else:
                    editing.add_route(project, kinds, graph, router, target)
            editing.add_default_routes(part)
            routes = graph.routes(router)
            if has_default:
                edits.reorder_routes(project, graph, [*routes[1:], routes[0]])
        self._workspace.select(route.id for route in routes[:1])
        if unclear:
            self.make_conditional(*unclear)

    def _insert(self, name: str, edge: Edge) -> None:
        edits.connect(self._project, self._graph, replace(edge, target=name))
        self._connect(name, edge.target)
        if part := self._chooser(name):
            editing.add_default_routes(part)
        positions, flow = self._graph.positions, self._view.scene.flow
        ahead = {other: at[flow.axis] for other, at in positions.items()}
        before = max(ahead[source] for source in edge.sources)
        crowded = self._view.scene.grid.meeting(Box.at(positions[name], *CARD).grown(24))
        if ahead[edge.target] > before and any(card.name != name for card in crowded):
            push = max(0, before + 2 * flow.pitch - ahead[edge.target])
            later = {n: flow.moved(at, push) for n, at in positions.items() if ahead[n] > before}
            later[name] = flow.moved(positions[name], before + flow.pitch - ahead[name])
            # Beside a branch that runs alongside, there may be a card in that row already.
            others = [Box.at(at, *CARD) for n, at in (positions | later).items() if n != name]
            while any(map(Box.at(later[name], *CARD).grown(12).meets, others)):
                later[name] = flow.moved(later[name], 0, 20)
            edits.move(self._project, self._graph, later)

    def _keep_end_last(self, at: Point) -> None:
        end, flow = self._graph.positions[END], self._view.scene.flow
        if (lack := at[flow.axis] + flow.pitch - end[flow.axis]) > 20:
            edits.move(self._project, self._graph, {END: flow.moved(end, lack)})


def _has_default(router: Part) -> bool:
    """Whether a new router begins with the route that is taken when no other is."""
    return (
        router.kind is not None and next((r.target for r in router.kind.routes(router)), "") == END
    )
