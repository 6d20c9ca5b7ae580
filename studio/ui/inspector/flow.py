"""Edges and routers in the inspector: what comes after a node, and one edge on its own."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from studio.model import edits, rewiring
from studio.model.fields import Control, Field
from studio.model.kinds import Problem
from studio.model.kinds.part import is_error_route
from studio.model.kinds.routes import route_text, set_label
from studio.model.records import END, OUTCOME, START, Edge, EdgeKind, Record, Router, Settings
from studio.ui.canvas.operations import Operations
from studio.ui.forms.binding import bind_record
from studio.ui.forms.form import Form, record_form
from studio.ui.forms.inputs import Choice, Option
from studio.ui.forms.pieces import Live, header, labelled, origin, problem_list, section, unplaced
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.widgets import (
    ElidedLabel,
    Glyph,
    Part,
    button,
    check_box,
    column,
    frame,
    label,
    row,
)
from studio.ui.workspace import looks
from studio.ui.workspace.looks import Look
from studio.ui.workspace.shell import Shell

_LISTED = 12


class Flow:
    def __init__(self, shell: Shell, operations: Operations) -> None:
        self._commands, self._workspace, self._operations = (
            shell.commands,
            shell.workspace,
            operations,
        )
        self._project, self._graph = shell.workspace.project, shell.workspace.graph

    def after(self, name: str) -> Live:
        """The section of a node's page about what follows it."""

        def shape() -> object:
            edges = [(e.id, e.target, self._text(e), e.kind) for e in self._graph.edges_from(name)]
            return edges, [
                (r.id, r.kind, r.unknown_targets) for r in self._graph.routers_from(name)
            ]

        return Live(self._workspace, shape, partial(self._after, name))

    def edge_page(self, edge: Edge) -> Iterator[Part]:
        router = self._graph.get(edge.router) if edge.router else None
        title = ElidedLabel(looks.edge_title(edge))
        yield header(_edge_look(edge), title, self._commands.button("delete", "icon"))
        yield from origin(edge)
        yield problem_list(self._workspace, partial(self._problems, edge))
        yield self._edge_form(edge)
        target = self._end_choice(tr("To"), START, edge.target, edge)
        target.chosen.connect(lambda name: self._operations.retarget(self._now(edge), name))
        if len(edge.sources) > 1:
            yield labelled(tr("To"), target)
        else:
            source = self._end_choice(tr("From"), END, edge.sources[0], edge)
            source.chosen.connect(
                lambda name: self._operations.change_source(self._now(edge), edge.sources[0], name)
            )
            yield row(labelled(tr("From"), source), labelled(tr("To"), target))
        if not edge.locked and edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN):
            yield from self._plain_options(edge)
        elif not edge.locked and not is_error_route(edge):
            always = partial(self._make_normal, edge)
            yield row(button(tr("Take it always"), always, "link", "arrow-down"), None)
        if isinstance(router, Router):
            yield section(tr("All routes"))
            yield Live(
                self._workspace,
                lambda: [(e.id, self._text(e), e.target) for e in self._graph.routes(router)],
                lambda: [self._route_list(router)],
            )
            yield from self._router_settings(router)

    def _now(self, edge: Edge) -> Edge:
        current = self._graph.get(edge.id)
        return current if isinstance(current, Edge) else edge

    def _text(self, edge: Edge) -> str:
        return translated(route_text(self._project, self._workspace.kinds, self._graph, edge))

    def _problems(self, edge: Edge) -> list[Problem]:
        """The problems of an edge, of its router and of that router's other routes."""
        siblings = {
            e.id
            for e in self._graph.edges_from(edge.sources[0])
            if e.router and e.router == edge.router
        }
        others = [p for p in self._workspace.problems if p.record in siblings - {edge.id}]
        return unplaced(self._workspace, edge.id, edge.router or edge.id) + others

    def _after(self, name: str) -> Iterator[Part]:
        edges = self._graph.edges_from(name)
        yield section(tr("Then"))
        for edge in [edge for edge in edges if not edge.router][:_LISTED]:
            yield self._edge_line(edge)
        for router in self._graph.routers_from(name):
            look = looks.record_kind_look(self._workspace.kinds, router)
            remove = button(tr("Remove the router"), partial(self._remove, router), "icon", "trash")
            yield row(Glyph(look.glyph, "warning"), label(look.title, "strong"), None, remove)
            yield self._route_list(router)
            yield from self._router_settings(router)
        yield row(
            self._commands.button("connect", "link"),
            self._commands.button("route", "link", tr("On a condition…")),
            None,
            spacing=0,
        )

    def _router_settings(self, router: Router) -> Iterator[Part]:
        if router.unknown_targets:
            text = tr("Where this router leads cannot be known without running it.")
            yield label(text, "hint", wrap=True)
        yield from origin(router)
        yield record_form(self._workspace, router)

    def _route_list(self, router: Router) -> QWidget:
        routes = self._graph.routes(router)
        lines = [
            self._edge_line(edge, routes[place - 1] if place else None)
            for place, edge in enumerate(routes)
        ]
        return frame(column(*lines, spacing=4))

    def _edge_line(self, edge: Edge, earlier: Edge | None = None) -> QWidget:
        text = f"{self._text(edge)}  →  {edge.target}".lstrip()
        line = button("", partial(self._workspace.select, [edge.id]), "item")
        line.setAccessibleName(text)
        current = edge.id in self._workspace.selection
        layout = row(ElidedLabel(text, "strong" if current else ""), None, spacing=0)
        layout.setContentsMargins(10, 0, 0, 0)
        if earlier and not edge.locked:
            layout.addWidget(
                button(tr("Try earlier"), partial(self._swap, edge, earlier), "icon", "arrow-up")
            )
        if not edge.locked:
            layout.addWidget(button(tr("Remove"), partial(self._remove, edge), "icon", "x"))
        line.setLayout(layout)
        return line

    def _edge_form(self, edge: Edge) -> Form:
        binding = bind_record(self._workspace, edge)
        if edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN):
            return Form(binding)
        name = Field("label", "Label", Control.TEXT, "")

        def read() -> Settings:
            now = self._now(edge)
            return {**binding.read(), name.key: now.label, OUTCOME: now.outcome}

        def write(changed: Settings, merge: Hashable) -> None:
            if name.key in changed:
                route = self._workspace.part(self._now(edge))
                set_label(route, changed[name.key] or "", merge)
            else:
                binding.write(changed, merge)

        return Form(
            replace(
                binding,
                fields=lambda: (name, *binding.fields()),
                read=read,
                write=write,
            )
        )

    def _end_choice(self, title: str, without: str, value: str, edge: Edge) -> Choice:
        def names() -> list[Option]:
            listed = (START, *(node.name for node in self._graph.nodes), END)
            return [(name, name) for name in listed if name != without]

        choice = Choice(title, names)
        choice.set_value(value)
        choice.setEnabled(not edge.locked)
        choice.chosen.connect(self._workspace.flush)
        self._workspace.refused.connect(choice.reset)
        return choice

    def _plain_options(self, edge: Edge) -> Iterator[Part]:
        if edge.kind is EdgeKind.NORMAL:
            convert = partial(self._operations.make_conditional, edge)
            yield row(
                button(tr("Take it only on a condition…"), convert, "link", "git-branch"), None
            )
            node = self._graph.node(edge.sources[0])
            kind = self._workspace.kinds.nodes.get(node.kind) if node else None
            if kind and kind.jump_fields is not None:
                jump = partial(self._operations.update, edge, kind=EdgeKind.GOTO)
                text = tr("Take it when the node jumps there")
                yield row(button(text, jump, "link", "arrow-bend-down-right"), None)
        plain = (e for e in self._graph.edges_to(edge.target) if e.kind is EdgeKind.NORMAL)
        sources = dict.fromkeys(
            [*edge.sources, *(e.sources[0] for e in plain if START not in e.sources)]
        )
        if len(sources) > 1 and START not in sources:
            yield section(tr("Wait for all of"))
            yield label(
                tr("“{node}” runs once, when every ticked node has finished.", node=edge.target),
                "hint",
                wrap=True,
            )
            boxes = [self._source_box(edge, name) for name in sorted(sources)]
            yield column(*boxes, spacing=2)

    def _source_box(self, edge: Edge, name: str) -> QCheckBox:
        box = check_box(name, lambda _: self._toggle_source(edge, name), edge.sources != (name,))
        box.setChecked(name in edge.sources)
        return box

    def _toggle_source(self, edge: Edge, name: str) -> None:
        with self._workspace.editing("Connect"):
            if name in edge.sources:
                rewiring.leave_join(self._project, self._graph, edge, name)
            else:
                rewiring.wait_for(self._project, self._graph, edge, (*edge.sources, name))

    def _make_normal(self, edge: Edge) -> None:
        with self._workspace.editing("Connect"):
            edge = rewiring.make_normal(self._project, self._graph, edge)
        self._workspace.select([edge.id])

    def _swap(self, edge: Edge, earlier: Edge) -> None:
        self._workspace.flush()
        selection = self._workspace.selection
        with self._workspace.editing("Reorder routes"):
            edits.reorder_routes(self._project, self._graph, [self._now(edge), self._now(earlier)])
        # The two have swapped ids, and the selection should stay with its route.
        swapped: dict[int | str, int] = {edge.id: earlier.id, earlier.id: edge.id}
        self._workspace.select(swapped.get(key, key) for key in selection)

    def _remove(self, record: Record) -> None:
        with self._workspace.editing("Delete"):
            edits.remove(self._project, self._graph, [record])


def _edge_look(edge: Edge) -> Look:
    title, glyph = {
        EdgeKind.NORMAL: (tr("Always taken"), "arrow-down"),
        EdgeKind.JOIN: (tr("Waits for all of its sources"), "git-merge"),
        EdgeKind.CONDITIONAL: (tr("Taken on a condition"), "git-branch"),
        EdgeKind.GOTO: (tr("Taken when the node jumps there"), "arrow-bend-down-right"),
        EdgeKind.SEND: (tr("Taken once for each item"), "git-fork"),
    }[edge.kind]
    return Look(title, "", glyph, "warning" if edge.router else "accent")
