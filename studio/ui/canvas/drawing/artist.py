"""Paints a scene, with no more detail than the zoom shows and the frame has time for."""

from __future__ import annotations

import math
import time
from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap

from studio.model.cards import Flow
from studio.model.graph import Graph
from studio.model.kinds import Kinds
from studio.model.kinds.routes import route_text
from studio.model.project import Project
from studio.model.records import EdgeKind, Note
from studio.ui.canvas.drawing import card_art
from studio.ui.canvas.drawing.agent_art import draw_frame
from studio.ui.canvas.drawing.card_art import HALO, Face, surface
from studio.ui.canvas.drawing.decor import Decor
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.canvas.drawing.parts import Card, Wire
from studio.ui.canvas.drawing.scene import GROUP_TITLE, Scene, stacking
from studio.ui.canvas.drawing.wiring import grips, label_text
from studio.ui.kit.theme import color, draw_glyph, font, mix, theme, tint
from studio.ui.kit.widgets import draw_text
from studio.ui.workspace.agent_looks import frame_words
from studio.ui.workspace.looks import Look, look_of

BADGE_REACH = 100
"""How far from a card its badges and its error message may be drawn."""
_SOLID = (EdgeKind.NORMAL, EdgeKind.JOIN)
_MANY = 150
_SPARE_PICTURES = 300


class Artist:
    def __init__(self, graph: Graph, decor: Decor, project: Project, kinds: Kinds) -> None:
        self.scene = Scene(graph, partial(route_text, project, kinds, graph))
        self.decor, self._project, self._kinds = decor, project, kinds
        self._pictures: dict[Card, tuple[Hashable, QPixmap]] = {}
        self._outline: tuple[int, list[QLineF], list[QRectF]] = (-1, [], [])

    def is_far(self, zoom: float) -> bool:
        """Whether cards are too small to read, and so many that plain shapes are worth it."""
        return zoom < 0.4 and len(self.scene.cards) > _MANY

    def paint(self, painter: QPainter, area: Box, seconds: float | None = None) -> bool:
        """Paint what meets `area`. Returns whether every card got its sharp picture.

        With `seconds`, cards come from cached pixmaps, and about that long goes to renewing them.
        """
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for note in sorted(self.scene.graph.all(Note), key=lambda note: not note.group):
            if self.scene.notes[note.id].grown(2).meets(area):
                self._paint_note(painter, note)
        if (frame := self.scene.frame()) and frame.grown(2).meets(area):
            draw_frame(painter, frame, *frame_words(self.scene.graph))
        if seconds is not None and self.is_far(painter.transform().m11()):
            self.paint_outline(painter)
            return True
        wires = self.scene.wiring.wires.meeting(area.grown(2))
        self._paint_wires(painter, wires)
        cards = sorted(self.scene.grid.meeting(area.grown(BADGE_REACH)), key=stacking)
        cards.sort(key=lambda card: card.key in self.decor.selection)
        if seconds is None:
            for card in cards:
                card_art.draw_card(painter, card.box.rect, self._face(card))
        sharp = seconds is None or self._paint_pictures(painter, cards, seconds)
        self._paint_labels(painter, wires)
        self._paint_decor(painter, cards)
        return sharp

    def paint_outline(self, painter: QPainter, lines: bool = True) -> None:
        """Paint the whole graph as plain shapes, in a few calls."""
        scene, decor = self.scene, self.decor
        if self._outline[0] != scene.version:
            ends = ((wire.source.box, wire.target.box) for wire in scene.wiring.wires.boxes)
            is_down = scene.flow is Flow.DOWN
            self._outline = (
                scene.version,
                [
                    QLineF((a[0] + a[2]) / 2, a[3], (b[0] + b[2]) / 2, b[1])
                    if is_down
                    else QLineF(a[2], a.y, b[0], b.y)
                    for a, b in ends
                ],
                [box.rect for box in scene.grid.boxes.values()],
            )
        painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, not lines and len(scene.cards) < 2000
        )
        if lines:
            painter.setPen(QPen(mix("canvas", "edge", 0.55), 0))
            painter.drawLines(self._outline[1])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(mix("canvas", "edge", 0.7))
        painter.drawRects(self._outline[2])
        marked = [*map(scene.cards.get, decor.marks), *map(scene.card_of, decor.selection)]
        by_token: dict[str, list[QRectF]] = {}
        for card in filter(None, marked):
            by_token.setdefault(decor.card_token(card) or "edge", []).append(card.box.rect)
        for token, boxes in by_token.items():
            painter.setBrush(color(token))
            painter.drawRects(boxes)

    def look(self, card: Card) -> Look:
        if card.look is None:
            card.look = look_of(self._project, self._kinds, self.scene.graph, card.name)
        return card.look

    def _face(self, card: Card, name_size: int = 0) -> Face:
        mark = self.decor.marks.get(card.name)
        heat, rows = (round(mark.heat, 1), mark.rows) if mark else (0, ())
        return Face(self.look(card), self.decor.card_token(card), heat, rows, name_size)

    def _paint_pictures(self, painter: QPainter, cards: list[Card], seconds: float) -> bool:
        transform, ratio = painter.transform(), painter.device().devicePixelRatioF()
        zoom, dx, dy = transform.m11(), transform.dx(), transform.dy()
        deadline, sharp = time.perf_counter() + seconds, True
        size = card_art.name_size(zoom)
        painter.resetTransform()
        for card in cards:
            in_time = time.perf_counter() < deadline
            face = self._face(card, size) if in_time or card.look else None
            wanted = (face, zoom, ratio, theme.dark)
            made, picture = self._pictures.get(card, (None, None))
            if face and made != wanted and in_time:
                made, picture = self._pictures[card] = wanted, _picture(card, face, zoom, ratio)
            x, y = (card.box[0] - HALO) * zoom + dx, (card.box[1] - HALO) * zoom + dy
            if picture and made == wanted:
                painter.drawPixmap(math.floor(x + 0.5), math.floor(y + 0.5), picture)
                continue
            sharp = False
            if picture:
                target = transform.mapRect(card.box.grown(HALO).rect)
                painter.drawPixmap(target, picture, QRectF(picture.rect()))
            else:
                painter.fillRect(transform.mapRect(card.box.rect), color(surface()))
        painter.setTransform(transform)
        return sharp

    def forget_pictures(self, keep: Box) -> None:
        """Free the pictures of cards that are far out of view."""
        if len(self._pictures) > _SPARE_PICTURES:
            kept = self._pictures.keys() & self.scene.grid.meeting(keep)
            self._pictures = {card: self._pictures[card] for card in kept}

    def _paint_wires(self, painter: QPainter, wires: list[Wire]) -> None:
        styles: dict[tuple[str, bool, bool], list[Wire]] = {}
        for wire in wires:
            if wire.path is not None:
                style = self.decor.wire_token(wire), wire.edge.kind in _SOLID, wire.at_hub
                styles.setdefault(style, []).append(wire)
        for style in sorted(styles, key=lambda style: (style[0] != "edge", style)):
            token, solid, at_hub = style
            # Qt draws a hairline many times faster, and a hub's wires would merge into a blot.
            pen = QPen(color(token), 0 if at_hub else 1.4 if token == "edge" else 2)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            if not solid:
                pen.setDashPattern([3.6, 2.4])
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for path in filter(None, (wire.path for wire in styles[style])):
                painter.drawPath(path)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            for head in filter(None, (wire.head for wire in styles[style])):
                painter.drawPath(head)

    def _paint_labels(self, painter: QPainter, wires: list[Wire]) -> None:
        for wire in wires:
            if wire.label:
                token = self.decor.wire_token(wire)
                card_art.draw_pill(painter, wire.label.rect, label_text(wire), token)

    def _paint_decor(self, painter: QPainter, cards: list[Card]) -> None:
        decor = self.decor
        for card in cards:
            name, unknown = card.name, card.look and card.look.unknown_targets
            if decor.usage is not None and name not in decor.usage:
                painter.fillRect(card.box.grown(HALO).rect, tint("canvas", 0.6))
            noted = name in decor.marks or name in decor.problems or name in decor.dots
            if noted or unknown or card is decor.hover or decor.usage or decor.tool_dots:
                card_art.draw_badges(painter, card, decor)
            for purpose, at in decor.handles(card, self.scene.graph).items():
                active = card is decor.hover or card.key in decor.selection
                card_art.draw_handle(painter, at, purpose, active)
        for wire in self.grabbable_wires():
            painter.setPen(QPen(color("accent"), 1.5))
            painter.setBrush(color("canvas"))
            for end in grips(wire):
                painter.drawEllipse(QPointF(*end), 4, 4)

    def grabbable_wires(self) -> list[Wire]:
        """The wires whose ends can be dragged: the one pointed at, and the one selected."""
        decor = self.decor
        wires = [decor.hover] if isinstance(decor.hover, Wire) else []
        if len(decor.selection) == 1 and isinstance(key := next(iter(decor.selection)), int):
            wires += self.scene.wires.get(key, [])
        movable = decor.editable and not decor.is_fixed
        return [wire for wire in wires if wire.path is not None and movable]

    def _paint_note(self, painter: QPainter, note: Note) -> None:
        box, selected = self.scene.notes[note.id], note.id in self.decor.selection
        token = "accent" if note.group else "warning"
        painter.setPen(QPen(color("accent") if selected else mix("canvas", token, 0.3), 1))
        painter.setBrush(tint(token, 0.05) if note.group else color("paper"))
        painter.drawRoundedRect(box.rect, 10, 10)
        if note.group:
            title = QRectF(box.left + 14, box.top + 2, box.width - 28, GROUP_TITLE)
            draw_text(painter, title, note.text, font(12, 600), color("accent"))
        else:
            painter.setFont(font(12))
            painter.setPen(mix("text", token, 0.18))
            painter.drawText(box.grown(-12).rect, Qt.TextFlag.TextWordWrap, note.text)
        if selected:
            corner = QRectF(box.right - 16, box.bottom - 16, 12, 12)
            draw_glyph(painter, "arrow-down-right-bold", corner, color("accent"))


def _picture(card: Card, face: Face, zoom: float, ratio: float) -> QPixmap:
    width, height = card.box.width, card.box.height
    picture = QPixmap(*(math.ceil((side + 2 * HALO) * zoom * ratio) for side in (width, height)))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(zoom, zoom)
        card_art.draw_card(painter, QRectF(HALO, HALO, width, height), face)
    return picture
