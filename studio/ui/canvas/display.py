"""A viewport that shows a workspace: its graph, selection, problems and run."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from studio.core.paths import NodePath
from studio.model.agents import TOOLS, is_prebuilt
from studio.model.project import Change
from studio.model.records import END, Edge, Note, Point
from studio.ui.canvas.drawing.artist import BADGE_REACH, Artist
from studio.ui.canvas.drawing.decor import Decor
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.canvas.drawing.parts import Card, Wire
from studio.ui.canvas.drawing.viewport import Viewport
from studio.ui.kit.i18n import tr, translated
from studio.ui.workspace import looks
from studio.ui.workspace.overlay import NodeState
from studio.ui.workspace.workspace import Workspace

_STOPPED = (NodeState.PAUSED, NodeState.WAITING, NodeState.FAILED)


class Display(Viewport):
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.decor = Decor(editable=True, is_fixed=is_prebuilt(workspace.graph))
        super().__init__(self._artist())
        self.setAccessibleName(tr("Graph canvas"))
        self._path = workspace.path
        self._views: dict[NodePath, tuple[Point, float]] = {}
        workspace.changed.connect(self._follow)
        workspace.path_changed.connect(self._show_graph)
        workspace.selection_changed.connect(self._show_selection)
        workspace.problems_changed.connect(self._show_problems)
        workspace.overlay.changed.connect(self._show_run)
        workspace.highlight_requested.connect(self._show_usage)
        workspace.reveal_requested.connect(self.reveal_selection)

    def place_after(self, name: str) -> Point:
        flow = self.scene.flow
        ahead = flow.moved(self.scene.cards[name].box.centre, flow.pitch)
        return self.scene.free_place(ahead, flow.point(0, flow.spacing - 10), ignored=END)

    def reveal_selection(self) -> None:
        whole = self.scene.full_bounds()
        roomy = min(self.width() / whole.width, self.height() / whole.height) > 0.66
        if self.fitted and roomy:
            if Box.around((whole, self.area())) != self.area():
                self.fit()
        elif boxes := [box for key in self.workspace.selection if (box := self.scene.box_of(key))]:
            self.bring_into_view(Box.around(boxes))

    def reach_of(self, *parts: Card | Wire | None) -> list[Box]:
        """Where parts and their decorations are drawn."""
        wires = self.scene.wiring.wires.boxes
        cards = [part.box.grown(BADGE_REACH) for part in parts if isinstance(part, Card)]
        return cards + [wires[part] for part in parts if isinstance(part, Wire) and part in wires]

    def describe(self, key: int | str) -> str:
        """A part in words, for tooltips and screen readers."""
        if card := self.scene.card_of(key):
            look, mark = self.artist.look(card), self.decor.marks.get(card.name)
            problems = self.workspace.problems_at(card.name)
            lines = [look.title, look.summary, *(problem.message for problem in problems)]
            lines += [look.prompt, *(f"{row.title}  {row.detail}".strip() for row in look.rows)]
            lines += [mark.message, mark.warning] if mark else []
            lines.append(card.node.locked if card.node else "")
            return "\n".join([*lines[:1], *map(translated, filter(None, lines[1:]))])
        record = self.workspace.graph.get(int(key))
        if isinstance(record, Edge):
            return "\n".join(
                filter(
                    None,
                    (
                        looks.edge_title(record),
                        translated(self.scene.text_of(record)),
                        translated(record.locked),
                    ),
                )
            )
        return record.text if isinstance(record, Note) else ""

    def _artist(self) -> Artist:
        workspace = self.workspace
        return Artist(workspace.graph, self.decor, workspace.project, workspace.kinds)

    def _show_graph(self) -> None:
        if not self.fitted:
            self._views[self._path] = self.area().centre, self.zoom
        self._path, self.decor.hover, self.artist = self.workspace.path, None, self._artist()
        self.decor.usage, self.decor.is_fixed = None, is_prebuilt(self.workspace.graph)
        if view := self._views.pop(self._path, None):
            self.look_at(*view)
        else:
            self.fit_legibly()
        self._show_problems()
        self._show_run()

    def _follow(self, changes: Sequence[Change]) -> None:
        before = self.scene.frame()
        self.scene.follow(changes)
        self.decor.is_fixed = is_prebuilt(self.scene.graph)
        is_moved = all(change.part == "position" for change in changes)
        if self.fitted and not is_moved and self.scene.frame() != before:
            self.fit()  # A run has added rows, or a sub-agent.
        if self.decor.hover not in self.scene.grid.boxes:
            self.decor.hover = None
        self.redraw()

    def _show_selection(self) -> None:
        selection = self.workspace.selection
        self.decor.selection = frozenset(selection)
        self.redraw()
        many = tr("{count} selected", count=len(selection))
        self.setAccessibleDescription(self.describe(selection[0]) if len(selection) == 1 else many)
        QAccessible.updateAccessibility(
            QAccessibleAnnouncementEvent(self, self.accessibleDescription())
        )

    def _show_problems(self) -> None:
        here = (p for p in self.workspace.problems if p.node and p.graph == self.scene.graph.name)
        worst_last = sorted(here, key=lambda problem: problem.severity == "error")
        self.decor.problems = {str(p.node): str(p.severity) for p in worst_last}
        self.redraw()

    def _show_run(self) -> None:
        decor = self.decor
        marks, dots, taken, latest = decor.marks, decor.dots, decor.taken, decor.latest
        tool_dots = decor.tool_dots
        decor.show_run(self.workspace.overlay, self.workspace.path)
        changed = (marks.items() ^ decor.marks.items()) | (dots.items() ^ decor.dots.items())
        names = {name for name, _ in changed}
        names.update([TOOLS] if tool_dots != decor.tool_dots else [])
        names.update(step[1] for step in (taken ^ decor.taken) | (latest ^ decor.latest))
        cards = [self.scene.cards[name] for name in names if name in self.scene.cards]
        wires = (wire for card in cards for wire in card.wires if wire.target is card)
        self.refresh(*self.reach_of(*cards, *wires))
        for card in cards:
            mark, before = decor.marks.get(card.name), marks.get(card.name)
            stopped = (
                mark and mark.state in _STOPPED and not (before and before.state is mark.state)
            )
            if stopped and not self.area().meets(card.box):
                self.bring_into_view(card.box)
                break

    def _show_usage(self, key: str) -> None:
        self.decor.usage = looks.usage(self.workspace, key) if key else None
        self.redraw()
