"""A display that can change its graph. Gestures and in-place editors work on it."""

from __future__ import annotations

from PySide6.QtCore import QPoint

from studio.model.agents import MADE_BY_LIBRARY
from studio.model.kinds import Kind
from studio.model.records import Edge, Note, Point
from studio.ui.canvas.display import Display
from studio.ui.canvas.drawing.geometry import Box, snapped
from studio.ui.canvas.drawing.parts import Card, Wire
from studio.ui.canvas.operations import Operations
from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr
from studio.ui.workspace import looks
from studio.ui.workspace.shell import Shell


class EditableDisplay(Display):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.workspace)
        self.operations = Operations(shell, self)

    def search(
        self, at: Point | None, source: str = "", route: bool = False, onto: Edge | None = None
    ) -> None:
        """Offer the kinds of node and router, to add one at `at`, after `source` or on an edge."""
        self.set_hover(None)
        if self.decor.is_fixed:
            self.workspace.refused.emit(MADE_BY_LIBRARY)
            return
        place = snapped(at or self.place_after(source))

        def add(kind: Kind) -> None:
            self.operations.add(kind, place, source, route, onto, picker.search.text())

        kinds: list[Kind] = [*self.workspace.node_kinds(), *self.workspace.router_kinds()]
        corner = self.to_view(place).toPoint() - QPoint(170, 40)
        picker = Picker(self, tr("Add a node"), looks.kind_entries(kinds, add), corner)

    def carried(self) -> tuple[set[Card], list[int]]:
        """The cards and notes that move with the selection."""
        scene = self.scene
        cards = {card for key in self.workspace.selection if (card := scene.card_of(key))}
        notes = {note.id for note in self.workspace.selected(Note)}
        for frame in (scene.notes[note.id] for note in self.workspace.selected(Note) if note.group):
            cards.update(card for card in scene.grid.meeting(frame) if frame.holds(card.box.centre))
            notes.update(k for k, box in scene.notes.items() if Box.around((frame, box)) == frame)
        return cards, list(notes)

    def wire_under(self, box: Box) -> Wire | None:
        return self.scene.wire_at(box.centre, box.height * 0.6)

    def aim_at(self, target: Card | Wire | None) -> None:
        if target is not self.decor.target:
            self.refresh(*self.reach_of(self.decor.target, target))
            self.decor.target = target

    def set_hover(self, part: Card | Wire | None) -> None:
        if part is not self.decor.hover:
            self.refresh(*self.reach_of(self.decor.hover, part))
            self.decor.hover = part
