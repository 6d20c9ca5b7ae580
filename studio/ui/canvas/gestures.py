"""What a drag on the canvas does. Each gesture previews, then makes one edit or none."""

from __future__ import annotations

import math
from collections.abc import Collection

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication

from studio.model.cards import CARD
from studio.model.kinds import Kind, RouterKind
from studio.model.records import END, START, Note, Point
from studio.ui.canvas.drawing.artist import BADGE_REACH
from studio.ui.canvas.drawing.card_art import Face, draw_card
from studio.ui.canvas.drawing.geometry import Box, snapped
from studio.ui.canvas.drawing.parts import Card, Wire
from studio.ui.canvas.editable import EditableDisplay
from studio.ui.kit.theme import color, tint
from studio.ui.workspace.looks import kind_look

_SNAP_DISTANCE = 7
_MOST_LINED_UP = 4
_SMALLEST_NOTE = (120, 48)


def lined_up(canvas: EditableDisplay, centre: Point, moving: Collection[Card] = ()) -> Point:
    """The point in line with a neighbour if it nearly is, and otherwise on the grid."""
    placed = list(snapped(centre))
    others = [box.centre for box in _neighbours(canvas, centre, moving)]
    for axis in (0, 1):
        lines = sorted((abs(other[axis] - centre[axis]), other[axis]) for other in others)
        if lines and lines[0][0] * canvas.zoom < _SNAP_DISTANCE:
            placed[axis] = lines[0][1]
    return placed[0], placed[1]


def _neighbours(canvas: EditableDisplay, centre: Point, moving: Collection[Card]) -> list[Box]:
    near = canvas.scene.grid.meeting(Box.at(centre, 700, 500))
    return [card.box for card in near if card not in moving]


class Gesture:
    """One drag, from press to release. Its points are in the scene's coordinates."""

    def __init__(self, canvas: EditableDisplay, start: Point) -> None:
        self.canvas, self.scene = canvas, canvas.scene
        self.start = self.at = start
        self.dragged = False

    def drag(self, to: Point) -> None:
        far_enough = math.dist(to, self.start) * self.canvas.zoom >= 4
        if self.dragged or far_enough:
            self.at, self.dragged = to, True
            self.preview()

    def preview(self) -> None:
        self.canvas.update()

    def paint(self, painter: QPainter) -> None:
        """Draw over the scene."""

    def clean_up(self) -> None:
        """Take the preview away. It is called before `finish`, and alone on cancelling."""

    def finish(self) -> None:
        """Make the edit."""


class Pan(Gesture):
    def preview(self) -> None:
        moved = (self.canvas.to_view(self.at) - self.canvas.to_view(self.start)).toPoint()
        self.canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.canvas.pan(moved.x(), moved.y())


class BoxSelect(Gesture):
    def __init__(self, canvas: EditableDisplay, start: Point, extend: bool) -> None:
        super().__init__(canvas, start)
        self._kept = canvas.workspace.selection if extend else ()

    def _keys(self) -> list[int | str]:
        box = Box.through((self.start, self.at))
        cards = sorted(self.scene.grid.meeting(box), key=lambda card: card.box[1::-1])
        notes = [key for key, note in self.scene.notes.items() if Box.around((box, note)) == box]
        return [*self._kept, *(card.key for card in cards), *notes]

    def preview(self) -> None:
        self.canvas.decor.selection = frozenset(self._keys())
        self.canvas.redraw()

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(color("accent"), 0))
        painter.setBrush(tint("accent", 0.08))
        painter.drawRect(Box.through((self.start, self.at)).rect)

    def clean_up(self) -> None:
        self.canvas.decor.selection = frozenset(self.canvas.workspace.selection)

    def finish(self) -> None:
        self.canvas.workspace.select(self._keys())


class MoveSelection(Gesture):
    """Moves the selection. A group carries what stands on it; a lone card can land on an edge."""

    def __init__(self, canvas: EditableDisplay, start: Point, held: int | str, alone: bool) -> None:
        super().__init__(canvas, start)
        self._held, self._alone = held, alone
        self._cards, self._notes = canvas.carried()
        self._origin = self.scene.box_of(held) or Box(*start, *start)
        self._lines_up = len(self._cards) <= _MOST_LINED_UP and held not in self.scene.notes
        self._offset: Point = (0, 0)
        self._guides: list[Box] = []
        self._landing: Wire | None = None

    def preview(self) -> None:
        offset = self._snap(self.at[0] - self.start[0], self.at[1] - self.start[1])
        dx, dy = offset[0] - self._offset[0], offset[1] - self._offset[1]
        before = self._reach()
        self._offset = offset
        self.canvas.rough = True
        self.scene.shift(self._cards, dx, dy)
        for key in self._notes:
            self.scene.notes[key] = self.scene.notes[key].moved(dx, dy)
        self._guides = self._find_guides()
        self._landing = self._find_landing()
        self.canvas.aim_at(self._landing)
        self.canvas.refresh(*before, *self._reach())

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(tint("accent", 0.7), 0, Qt.PenStyle.DashLine))
        painter.drawLines([QLineF(*guide) for guide in self._guides])

    def clean_up(self) -> None:
        if self.dragged:
            self.canvas.rough = False
            self.scene.settle(self._cards)

    def finish(self) -> None:
        if self.dragged:
            onto = self._landing.edge if self._landing else None
            names = [card.name for card in self._cards]
            self.canvas.operations.move(names, self._notes, self._offset, onto=onto)
        elif self._alone:
            self.canvas.workspace.select([self._held], again=True)

    def _reach(self) -> list[Box]:
        boxes = [
            *(card.box for card in self._cards),
            *map(self.scene.notes.__getitem__, self._notes),
        ]
        return [Box.around(boxes).grown(BADGE_REACH), *self._guides]

    def _snap(self, dx: float, dy: float) -> Point:
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.AltModifier:
            return round(dx), round(dy)
        x, y = self._origin[:2] if self._held in self.scene.notes else self._origin.centre
        free = x + dx, y + dy
        placed = lined_up(self.canvas, free, self._cards) if self._lines_up else snapped(free)
        return placed[0] - x, placed[1] - y

    def _find_guides(self) -> list[Box]:
        box = self._origin.moved(*self._offset)
        guides = []
        for other in _neighbours(self.canvas, box.centre, self._cards) if self._lines_up else ():
            if other.x == box.x:
                guides.append(
                    Box(box.x, min(box.bottom, other.bottom), box.x, max(box.top, other.top))
                )
            elif other.y == box.y:
                guides.append(
                    Box(min(box.right, other.right), box.y, max(box.left, other.left), box.y)
                )
        return guides

    def _find_landing(self) -> Wire | None:
        card = next(iter(self._cards), None)
        if len(self._cards) != 1 or not card or not card.node or card.wires:
            return None
        return self.canvas.wire_under(card.box)


class PlaceNode(Gesture):
    """Drags a kind from the palette. It lands anywhere or on an edge; a router on a node too."""

    def __init__(self, canvas: EditableDisplay, kind: Kind, query: str) -> None:
        super().__init__(canvas, (math.inf, math.inf))
        self._kind, self._query = kind, query
        self._landing: Card | Wire | None = None

    def _box(self) -> Box:
        return Box.at(lined_up(self.canvas, self.at), *CARD)

    def preview(self) -> None:
        card = self.scene.card_at(self.at, 12) if isinstance(self._kind, RouterKind) else None
        self._landing = card or self.canvas.wire_under(self._box())
        self.canvas.aim_at(self._landing)
        self.canvas.update()

    def paint(self, painter: QPainter) -> None:
        painter.setOpacity(0.45 if self._landing else 0.8)
        draw_card(painter, self._box().rect, Face(kind_look(self._kind), "accent"))
        painter.setOpacity(1)

    def finish(self) -> None:
        source = self._landing.name if isinstance(self._landing, Card) else ""
        onto = self._landing.edge if isinstance(self._landing, Wire) else None
        self.canvas.operations.add(
            self._kind, self._box().centre, source, onto=onto, query=self._query
        )


class Resize(Gesture):
    def __init__(self, canvas: EditableDisplay, start: Point, note: Note) -> None:
        super().__init__(canvas, start)
        self._note = note

    def _size(self) -> Point:
        _, _, width, height = self._note.box
        width, height = snapped(
            (width + self.at[0] - self.start[0], height + self.at[1] - self.start[1])
        )
        return max(width, _SMALLEST_NOTE[0]), max(height, _SMALLEST_NOTE[1])

    def preview(self) -> None:
        (x, y), (width, height) = self._note.box[:2], self._size()
        self.scene.notes[self._note.id] = Box(x, y, x + width, y + height)
        self.canvas.redraw()

    def clean_up(self) -> None:
        self.scene.settle(())

    def finish(self) -> None:
        if self.dragged:
            self.canvas.operations.update(self._note, box=(*self._note.box[:2], *self._size()))


class _LineDrag(Gesture):
    """A line from a fixed point to the pointer."""

    anchor: Point
    dashed = False
    landing: Card | Wire | None = None

    def find_landing(self) -> Card | Wire | None:
        raise NotImplementedError

    def preview(self) -> None:
        self.landing = self.find_landing()
        self.canvas.aim_at(self.landing)
        self.canvas.update()

    def paint(self, painter: QPainter) -> None:
        flow = self.scene.flow
        pull = max(30, abs(self.at[flow.axis] - self.anchor[flow.axis]) / 2)
        path = QPainterPath(QPointF(*self.anchor))
        path.cubicTo(*flow.moved(self.anchor, pull), *flow.moved(self.at, -pull), *self.at)
        style = Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine
        painter.strokePath(path, QPen(color("accent"), 2, style))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color("accent"))
        painter.drawEllipse(QPointF(*self.at), 4, 4)


class Connect(_LineDrag):
    """Drags from a handle to a card, to an edge to join it, or to empty space to add a node."""

    def __init__(self, canvas: EditableDisplay, start: Point, source: Card, route: bool) -> None:
        super().__init__(canvas, start)
        self._source, self.dashed = source, route
        self.anchor = source.outlet
        self._left_home = False

    def find_landing(self) -> Card | Wire | None:
        card = self.scene.card_at(self.at, 6)
        # For a self-loop, the pointer must leave and come back, or go well into the card.
        self._left_home |= not self._source.box.grown(16).holds(self.at)
        if card is self._source and not (self._left_home or card.box.grown(-14).holds(self.at)):
            return None
        if card:
            return card if card.name != START else None
        wire = None if self.dashed else self.scene.wire_at(self.at, 8 / self.canvas.zoom)
        joinable = wire and not wire.edge.router and self._source.name not in wire.edge.sources
        return wire if joinable else None

    def finish(self) -> None:
        operations, source = self.canvas.operations, self._source.name
        if isinstance(self.landing, Card):
            operations.link(source, self.landing.name, self.dashed)
        elif self.landing:
            operations.join(source, self.landing.edge)
        elif not self.dragged:
            self.canvas.search(None, source, self.dashed)
        elif not self.scene.card_at(self.at, 6):
            flow = self.scene.flow
            self.canvas.search(flow.moved(self.at, CARD[flow.axis] / 2), source, self.dashed)


class Reconnect(_LineDrag):
    def __init__(self, canvas: EditableDisplay, start: Point, wire: Wire, by_head: bool) -> None:
        super().__init__(canvas, start)
        self._wire, self._by_head = wire, by_head
        self.anchor = wire.line[0 if by_head else -1]
        self.dashed = wire.edge.router is not None

    def find_landing(self) -> Card | None:
        card = self.scene.card_at(self.at, 6)
        return card if card and card.name != (START if self._by_head else END) else None

    def finish(self) -> None:
        operations, wire = self.canvas.operations, self._wire
        if not isinstance(self.landing, Card):
            self.canvas.workspace.select([wire.edge.id])
        elif self._by_head:
            operations.retarget(wire.edge, self.landing.name)
        else:
            operations.change_source(wire.edge, wire.source.name, self.landing.name)
