"""Paints the part of the timeline that is in view."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from studio.debugger.session import Session
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Step
from studio.ui.kit.theme import XS, L, color, font, mix, tint
from studio.ui.kit.widgets import draw_text
from studio.ui.run.view import RunView
from studio.ui.run.words import branch_name, branch_status, name_list, step_name
from studio.ui.timeline.lanes import Lane, Lanes

GUTTER, LANE, TOP = 104, 50, 8
_DOT = 33
"""How far below the top of its lane a step stands."""


@dataclass(frozen=True)
class TrackGrid:
    pitch: int
    left: int
    top: int

    def point(self, column: int, row: int) -> QPointF:
        x = GUTTER + (column + 0.5) * self.pitch - self.left
        return QPointF(x, TOP + row * LANE + _DOT - self.top)

    def column_at(self, x: float) -> int:
        return int((x + self.left - GUTTER) // self.pitch)

    def row_at(self, y: float) -> int:
        return int((y + self.top - TOP) // LANE)


class TrackPainter:
    def __init__(
        self, painter: QPainter, session: Session, view: RunView, grid: TrackGrid, area: QRect
    ) -> None:
        self._painter, self._view, self._grid, self._area = painter, view, grid, area
        self._session = session
        self._columns = range(grid.column_at(GUTTER) - 1, grid.column_at(area.width()) + 2)
        self._rows = range(grid.row_at(0), grid.row_at(area.height()) + 1)

    def draw(self, lanes: Lanes, chosen: Lane | None, column: int) -> None:
        painter = self._painter
        painter.fillRect(self._area, color("panel"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        way = chosen.reach() if chosen else {}
        lit = {lane: min(end, column + 1) for lane, end in way.items()}
        seen = [lane for lane in lanes.lanes.values() if lane.row in self._rows]
        for lane in seen:
            self._draw_bands(lane)
            self._draw_line(lane, lit.get(lane, 0))
        for lane in sorted(lanes.lanes.values(), key=lambda lane: lane in way):
            self._draw_fork(lane, lit.get(lane, 0) > lane.start)
        for lane in seen:
            for at in self._visible(lane):
                self._draw_step(
                    lane, at, at < lit.get(lane, 0), at == column, at < way.get(lane, 0)
                )
        painter.fillRect(QRect(0, 0, GUTTER, self._area.height()), color("panel"))
        for lane in seen:
            first, pitch = self._grid.point(lane.start, lane.row), self._grid.pitch
            right = max(GUTTER - 2, min(first.x() - pitch / 2, GUTTER + pitch) - XS)
            box = QRectF(L, first.y() - 10, right - L, 20)
            face, ink = (font(12, 600), "text") if lane is chosen else (font(12), "muted")
            draw_text(painter, box, branch_name(lane.branch), face, color(ink))

    def _visible(self, lane: Lane) -> range:
        return range(max(lane.start, self._columns.start), min(lane.end, self._columns.stop))

    def _status_token(self, lane: Lane) -> str:
        return branch_status(self._session, lane.branch, self._view.stopped)[0]

    def _pen(self, lit: bool) -> QPen:
        return QPen(color("success") if lit else color("outline"), 2)

    def _draw_bands(self, lane: Lane) -> None:
        """A band lies behind the steps of a subgraph, and a deeper one on top of it."""
        columns, pitch = self._visible(lane), self._grid.pitch
        paths = [lane.at(column).path for column in columns]
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(tint("purple", 0.11))
        for depth in range(1, max(map(len, paths), default=0) + 1):
            first, inset = 0, min(depth - 1, 3) * 3
            for n, path in enumerate(paths):
                if n + 1 < len(paths) and paths[n + 1][:depth] == path[:depth]:
                    continue
                if len(path) >= depth:
                    at = self._grid.point(columns[first], lane.row)
                    band = QRectF(at.x() - pitch / 2, at.y() - 31, (n + 1 - first) * pitch, 44)
                    band.adjust(2 + inset, inset / 2, -2 - inset, -inset / 2)
                    self._painter.drawRoundedRect(band, 8, 8)
                first = n + 1

    def _draw_fork(self, lane: Lane, lit: bool) -> None:
        if lane.parent is None or not lane.steps or lane.start not in self._columns:
            return
        start = self._grid.point(lane.start - 1, lane.parent.row)
        end = self._grid.point(lane.start, lane.row)
        # The curve drops between two labels, so that it crosses neither.
        x = (start.x() + end.x()) / 2
        path = QPainterPath(start)
        path.lineTo(x - 14, start.y())
        path.quadTo(x, start.y(), x, start.y() + 14)
        path.lineTo(x, end.y() - 14)
        path.quadTo(x, end.y(), x + 14, end.y())
        path.lineTo(end)
        self._painter.strokePath(path, self._pen(lit))

    def _draw_line(self, lane: Lane, lit: int) -> None:
        if not (columns := self._visible(lane)):
            return
        for last, is_lit in ((columns[-1], False), (min(columns[-1], lit - 1), True)):
            if last > columns[0]:
                self._painter.setPen(self._pen(is_lit))
                ends = (self._grid.point(column, lane.row) for column in (columns[0], last))
                self._painter.drawLine(*ends)
        if columns[-1] == lane.end - 1 and lane.steps[-1].saved.next:
            self._draw_next(lane)

    def _draw_next(self, lane: Lane) -> None:
        """Draw what would run after a lane's last step."""
        view, painter = self._view, self._painter
        shown = view.moment if lane.branch is view.branch and not view.in_past else None
        pending = (shown or Moment.at(lane.branch)).next
        start, at = (self._grid.point(column, lane.row) for column in (lane.end - 1, lane.end))
        token = "danger" if self._status_token(lane) == "danger" else "faint"
        painter.setPen(QPen(color("outline"), 1.5, Qt.PenStyle.DotLine))
        painter.drawLine(start, at)
        painter.setPen(QPen(color(token), 1.5))
        painter.setBrush(color("panel"))
        painter.drawEllipse(at, 4.5, 4.5)
        self._draw_label(at, name_list(path[-1] for path in pending), token)

    def _draw_step(self, lane: Lane, column: int, lit: bool, current: bool, on_way: bool) -> None:
        painter, step, at = self._painter, lane.at(column), self._grid.point(column, lane.row)
        current, token = current and lit, "success" if lit else "edge"
        if column == lane.end - 1:
            ending = self._status_token(lane)
            token = token if ending in ("success", "muted") else ending
        elif current:
            token = "accent"
        if handled := any(task.ended and task.ended.handled for task in step.tasks):
            token = "warning" if token in ("success", "edge") else token
        radius = 4.5 if step.saved.namespace and not current else 6
        if current:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(mix("panel", token, 0.25))
            painter.drawEllipse(at, 12, 12)
        painter.setPen(QPen(color("panel"), 2))
        painter.setBrush(color(token))
        painter.drawEllipse(at, radius + 1, radius + 1)
        if handled:
            draw_text(
                painter,
                QRectF(at.x() - 6, at.y() - 6, 12, 12),
                "!",
                font(10, 700),
                color("panel"),
                centred=True,
            )
        ink = "warning" if handled or _is_edit(step) else "text" if on_way else "muted"
        self._draw_label(at, step_name(step), ink, 600 if current else 400)

    def _draw_label(self, at: QPointF, text: str, token: str, weight: int = 400) -> None:
        width = self._grid.pitch - XS
        box = QRectF(at.x() - width / 2, at.y() - 29, width, 16)
        draw_text(self._painter, box, text, font(11, weight), color(token), centred=True)


def _is_edit(step: Step) -> bool:
    return step.saved.source == "fork" and bool(step.saved.changes)
