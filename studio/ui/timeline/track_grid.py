"""Where the timeline's slots and rows lie in its view."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF

from studio.ui.timeline.folds import Fold
from studio.ui.timeline.lanes import Lane, Lanes, Strand

LANE = 50
_ROW, _RATES, _TOP = 34, 58, 8
_DOT = 33
"""How far below the top of its lane a step stands."""
_GUTTER, _WIDE_GUTTER = 104, 190
_NARROWEST, _WIDEST = 96, 120


class TrackGrid:
    def __init__(self, lanes: Lanes, room: int, left: int, top: int) -> None:
        self.lanes, self._left, self._top = lanes, left, top
        has_strands = any(len(lane.rows) > 1 for lane in lanes.lanes.values())
        self.gutter = _WIDE_GUTTER if has_strands or lanes.folds else _GUTTER
        share = (room - self.gutter - 12) // max(lanes.width, 1)
        self.pitch = max(_NARROWEST, min(share, _WIDEST))
        self.slots = range(self.slot_at(self.gutter) - 1, self.slot_at(room) + 2)
        """The slots in view, and one more on each side."""
        self.width, self.height = self.gutter + lanes.width * self.pitch, _TOP
        self._tops: dict[Lane, int] = {}
        self.folds: dict[Fold, QRectF] = {}
        """Where each experiment lies in the view: under the branch that it looks into."""
        for lane in lanes.lanes.values():
            self._tops[lane] = self.height
            self.height += LANE + (len(lane.rows) - 1) * _ROW
            for fold in (fold for fold in lanes.folds if fold.branch is lane.branch):
                height = _RATES if fold.rates else _ROW
                self.folds[fold] = QRectF(0, self.height - top, room, height)
                self.height += height

    def point(self, slot: int, lane: Lane, row: int = 0) -> QPointF:
        x = self.gutter + (slot + 0.5) * self.pitch - self._left
        return QPointF(x, self._tops[lane] + _DOT + row * _ROW - self._top)

    def slot_at(self, x: float) -> int:
        return int((x + self._left - self.gutter) // self.pitch)

    def fold_at(self, at: QPointF) -> Fold | None:
        return next((fold for fold, box in self.folds.items() if box.contains(at)), None)

    def row_at(self, y: float) -> tuple[Lane, int] | None:
        """The nearest row."""
        above = [lane for lane, top in self._tops.items() if top <= max(y + self._top, _TOP)]
        if not above:
            return None
        return above[-1], max(0, min(self._row(above[-1], y), len(above[-1].rows) - 1))

    def rows_in(self, height: int) -> list[tuple[Lane, int]]:
        """The rows in view, and the next below, whose strands drop through the view."""
        found = []
        for lane in self._tops:
            stop = min(self._row(lane, height + _ROW) + 1, len(lane.rows))
            found += [(lane, row) for row in range(max(self._row(lane, -_ROW), 0), stop)]
        return found

    def in_view(self, row: list[Strand]) -> list[Strand]:
        begun = (strand for strand in row if strand.start < self.slots.stop)
        return [x for x in begun if x.joins is None or x.joins.slot >= self.slots.start]

    def named(self, row: list[Strand], slot: int) -> Strand | None:
        """The strand whose title a row shows: of those in view, the nearest to the shown step."""
        return min(self.in_view(row), key=lambda strand: strand.distance(slot), default=None)

    def _row(self, lane: Lane, y: float) -> int:
        return int((y + self._top - self._tops[lane] - (LANE - _ROW)) // _ROW)
