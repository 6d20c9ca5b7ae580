"""What lies under a point of the canvas, and its tooltip."""

from __future__ import annotations

import math

from studio.model.records import Point
from studio.ui.canvas.display import Display
from studio.ui.canvas.drawing.card_art import dot_spot
from studio.ui.canvas.drawing.decor import HANDLE_RADIUS
from studio.ui.canvas.drawing.parts import Card, Wire
from studio.ui.canvas.drawing.wiring import grips
from studio.ui.kit.i18n import tr


class Hits:
    def __init__(self, view: Display) -> None:
        self._view = view

    def help(self, at: Point) -> str:
        if handle := self.handle_at(at):
            if handle[1] == "edge":
                return tr("Drag to the node that comes next, or click to add one.")
            return tr("Drag to a node that comes next only on a condition.")
        if self.dot_at(at):
            return tr("Click to pause a run before this node.")
        key = self.key_at(at)
        text = "" if key is None or key in self._view.scene.notes else self._view.describe(key)
        # A tooltip is shown only for what the canvas does not already show in full.
        lines = text.split("\n")
        return text if len(lines) > 2 or max(map(len, lines)) > 26 or self._view.zoom < 0.5 else ""

    def near(self, point: Point, at: Point, radius: float) -> bool:
        return math.dist(point, at) <= radius + 2 / self._view.zoom

    def handle_at(self, at: Point) -> tuple[Card, str] | None:
        if card := self._view.scene.card_at(at, HANDLE_RADIUS + 4):
            for purpose, point in self._view.decor.handles(card, self._view.scene.graph).items():
                if self.near(point, at, HANDLE_RADIUS) and self._view.zoom > 0.25:
                    return card, purpose
        return None

    def dot_at(self, at: Point) -> Card | None:
        card = self._view.scene.card_at(at, 10)
        return card if card and card.node and self.near(dot_spot(card.box), at, 7) else None

    def end_at(self, at: Point) -> tuple[Wire, bool] | None:
        for wire in self._view.artist.grabbable_wires():
            for by_head in (True, False):
                if self.near(grips(wire)[by_head], at, 9):
                    return wire, by_head
        return None

    def key_at(self, at: Point) -> int | str | None:
        if card := self._view.scene.card_at(at):
            return card.key
        wire, note = self._view.scene.wire_at(at, 7 / self._view.zoom), self._view.scene.note_at(at)
        return wire.edge.id if wire else note.id if note else None
