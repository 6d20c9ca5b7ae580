"""What lies under a point of the canvas, and its tooltip."""

from __future__ import annotations

import math

from studio.model.records import Point
from studio.ui.canvas.display import Display
from studio.ui.canvas.drawing.agent_art import row_at
from studio.ui.canvas.drawing.card_art import dot_spot, tool_spots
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
        if tool := self.tool_dot_at(at):
            return tr("Click to pause a run before each call of {tool}.", tool=tool)
        if text := self._row_help(at):
            return text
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
        return card if card and card.node and self.near(dot_spot(card), at, 7) else None

    def tool_dot_at(self, at: Point) -> str:
        """The tool whose breakpoint, or the place for one, is at a point."""
        card, dots = self._view.scene.card_at(at, 10), self._view.decor.tool_dots
        for tools, spot in tool_spots(card) if card else ():
            if self.near(spot, at, 7):
                return next((tool for tool in tools if tool in dots or len(tools) == 1), "")
        return ""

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

    def _row_help(self, at: Point) -> str:
        if (card := self._view.scene.card_at(at)) is None:
            return ""
        rows, mark = self._view.artist.look(card).rows, self._view.decor.marks.get(card.name)
        if (index := row_at(card.box, len(rows), at)) is None:
            return ""
        said = mark.rows[index] if mark and index < len(mark.rows) else None
        lines = [rows[index].help, rows[index].detail, *((said.text, said.help) if said else ())]
        return "\n".join(filter(None, lines))
