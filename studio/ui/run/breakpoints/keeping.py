"""Keeps the project's breakpoints, and draws them on the canvas."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from studio.core.paths import NodePath
from studio.debugger import breakpoints
from studio.debugger.session import Session
from studio.model.places import cards_of, places_of
from studio.model.project import Change
from studio.model.records import StateKey
from studio.protocol.requests import Breakpoint
from studio.ui.run.breakpoints.dialog import ask_breakpoint
from studio.ui.workspace.overlay import Dot
from studio.ui.workspace.shell import Shell


class Breakpoints(QObject):
    changed = Signal()
    stored = Signal()
    show_requested = Signal(object)
    """Carries a breakpoint whose line should be shown."""

    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__(shell)
        self._shell, self._session, self._workspace = shell, session, shell.workspace
        self.apply(breakpoints.load(self._workspace.document.target))
        self._workspace.overlay.breakpoint_clicked.connect(lambda path: self.toggle([path]))
        self._workspace.overlay.tool_breakpoint_clicked.connect(self.toggle_tool)
        self._workspace.node_renamed.connect(self._follow_node)
        self._workspace.changed.connect(self._follow_keys)
        self._workspace.changed.connect(self._draw)  # A load may show a sub-agent's cards.
        # Renamed breakpoints are written only when the rename itself is saved.
        self._workspace.saved.connect(lambda: self.set(self.points))

    @property
    def points(self) -> list[Breakpoint]:
        return self._session.breakpoints

    def set(self, points: Sequence[Breakpoint]) -> None:
        self.apply(points)
        breakpoints.save(self._workspace.document.target, points)
        self.stored.emit()

    def put(self, old: Breakpoint | None, new: Breakpoint | None) -> None:
        """Add a breakpoint (without `old`), change it, or remove it (without `new`)."""
        points = [new if p == old else p for p in self.points if p == old or p != new]
        self.set([point for point in (*points, None if old else new) if point])

    def toggle(self, paths: Sequence[NodePath]) -> None:
        """Set or remove the breakpoints of these cards."""
        chosen, project = dict.fromkeys(map(tuple, paths)), self._workspace.project
        others = [point for point in self.points if chosen.keys().isdisjoint(self._cards(point))]
        added = [Breakpoint("before", at) for card in chosen for at in places_of(project, card)]
        self.set([*others, *added] if others == self.points else others)

    def toggle_tool(self, name: str) -> None:
        others = [point for point in self.points if point.tool != name]
        self.set([*others, Breakpoint("tool", tool=name)] if others == self.points else others)

    async def edit(
        self, point: Breakpoint | None = None, path: NodePath = (), fresh: Breakpoint | None = None
    ) -> None:
        point = point or next((one for one in self.points if path in self._cards(one)), None)
        fresh = fresh or Breakpoint("before", places_of(self._workspace.project, path)[0])
        if new := await ask_breakpoint(self._shell, point or fresh):
            self.put(point, new)

    def apply(self, points: Sequence[Breakpoint]) -> None:
        """Use these without storing them, as after an edit that is not saved yet."""
        self._session.set_breakpoints(points)
        self._draw()
        self.changed.emit()

    def _cards(self, point: Breakpoint) -> list[NodePath]:
        return cards_of(self._workspace.project, point.path) if point.path else []

    def _draw(self) -> None:
        points = sorted(self.points, key=lambda point: point.enabled)
        cards = {card: _dot(point) for point in points for card in self._cards(point)}
        tools = {point.tool: _dot(point) for point in points if point.tool}
        overlay = self._workspace.overlay
        if (cards, tools) != (overlay.breakpoints, overlay.tool_breakpoints):
            overlay.set_breakpoints(cards, tools)

    def _follow_node(self, graph_name: str, old: str, new: str) -> None:
        points, project = self.points, self._workspace.project
        for path in {point.path for point in points}:
            for depth in (depth for depth, name in enumerate(path) if name == old):
                if (graph := project.graph_at(path[:depth])) and graph.name == graph_name:
                    points = breakpoints.renamed(points, path[: depth + 1], (*path[:depth], new))
        self.apply(points)

    def _follow_keys(self, changes: Sequence[Change]) -> None:
        names = {
            change.old.name: change.new.name
            for change in changes
            if isinstance(change.old, StateKey) and isinstance(change.new, StateKey)
        }
        if names:
            self.apply([replace(p, key=names.get(p.key, p.key)) for p in self.points])


def _dot(point: Breakpoint) -> Dot:
    if not point.enabled:
        return Dot.DISABLED
    is_plain = not point.condition and point.kind != "after" and point.hits == 1
    return Dot.PLAIN if is_plain else Dot.CONDITIONAL
