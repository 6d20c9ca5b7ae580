"""Paints the part of the timeline that is in view."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from studio.debugger.session import Session
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Step
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XS, L, M, color, font, mix, tint
from studio.ui.kit.widgets import draw_text
from studio.ui.run.view import RunView
from studio.ui.run.words import branch_name, branch_status, is_input, step_name
from studio.ui.timeline.fold_painter import FoldPainter
from studio.ui.timeline.lanes import Dot, Lane, Strand
from studio.ui.timeline.track_grid import TrackGrid

_BEND = 14
_HALTS = {"danger": "failed", "purple": "waiting"}
"""For the colour of a branch's end, the status of the tasks that caused it."""


class TrackPainter:
    def __init__(
        self, painter: QPainter, session: Session, view: RunView, grid: TrackGrid, area: QRect
    ) -> None:
        self._painter, self._view, self._grid, self._area = painter, view, grid, area
        self._session, self._lanes = session, grid.lanes
        self._way: dict[Lane, int] = {}
        self._column = 0
        self._endings: dict[Lane, tuple[str, set[str]]] = {}

    def draw(
        self, chosen: Lane | None, column: int, upcoming: Callable[[Lane], dict[Strand, str]]
    ) -> None:
        painter, grid = self._painter, self._grid
        painter.fillRect(self._area, color("panel"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._way, self._column = chosen.reach() if chosen else {}, column
        rows = grid.rows_in(self._area.height())
        seen = [(lane, x) for lane, row in rows for x in grid.in_view(lane.rows[row])]
        for lane, strand in reversed(seen):
            self._draw_bands(lane, strand)
            self._draw_line(lane, strand)
        for lane in sorted(self._lanes.lanes.values(), key=lambda lane: lane in self._way):
            self._draw_fork(lane)
        for lane, strand in seen:
            ends_here = lane.steps and not strand.joins and strand.last < grid.slots.stop
            if ends_here and (names := upcoming(lane).get(strand)):
                self._draw_next(lane, strand, names)
        folds = [FoldPainter(painter, grid, fold) for fold in grid.folds]
        for fold in folds:
            fold.draw()
        for lane, strand in seen:
            for dot in strand.between(grid.slots):
                self._draw_step(lane, strand, dot)
        painter.fillRect(QRect(0, 0, grid.gutter, self._area.height()), color("panel"))
        for fold in folds:
            fold.draw_name()
        here = self._lanes.spots[chosen.at(column)] if chosen and column < chosen.end else None
        for lane, row in rows:
            if row == 0:
                self._draw_branch_name(lane, lane is chosen)
            elif named := grid.named(lane.rows[row], here.slot if here else 0):
                box = QRectF(L + M, grid.point(0, lane, row).y() - 10, grid.gutter - L - M - XS, 20)
                ink = "text" if here and named is here.strand else "muted"
                draw_text(painter, box, named.title, font(12), color(ink))

    def _draw_branch_name(self, lane: Lane, is_chosen: bool) -> None:
        first, grid = self._grid.point(lane.main.start + 1, lane), self._grid
        right = max(grid.gutter - 2, min(first.x() - grid.pitch / 2, grid.gutter + grid.pitch) - XS)
        box = QRectF(L, first.y() - 10, right - L, 20)
        face, ink = (font(12, 600), "text") if is_chosen else (font(12), "muted")
        draw_text(self._painter, box, branch_name(lane.branch), face, color(ink))

    def _lit_until(self, lane: Lane) -> int:
        """The first column of a lane that does not lead to the shown step."""
        return min(self._way.get(lane, 0), self._column + 1)

    def _is_lit(self, lane: Lane, dot: Dot) -> bool:
        return self._lanes.columns[dot.step] < self._lit_until(lane)

    def _status_token(self, lane: Lane) -> str:
        return branch_status(self._session, lane.branch, self._view.stopped)[0]

    def _ending_token(self, lane: Lane, strand: Strand) -> str:
        """A sub-agent is not marked for the failure or the question of one beside it."""
        if lane not in self._endings:
            token = self._status_token(lane)
            moment = Moment.at(lane.branch) if token in _HALTS else None
            tasks = moment.tasks.values() if moment else ()
            halted = {x.namespace for x in tasks if moment and moment.status[x.id] == _HALTS[token]}
            self._endings[lane] = token, halted
        token, halted = self._endings[lane]
        is_own = not (strand.row and strand.dots) or strand.dots[-1].step.saved.namespace in halted
        return token if is_own or token not in _HALTS else "muted"

    def _pen(self, lit: bool, row: int = 0) -> QPen:
        token = "outline" if not lit else "teal" if row else "success"
        return QPen(color(token), 1.5 if row else 2)

    def _draw_bands(self, lane: Lane, strand: Strand) -> None:
        """A band lies behind the steps of a subgraph, and a deeper one on top of it."""
        dots, pitch = strand.between(self._grid.slots), self._grid.pitch
        paths = [dot.step.path[strand.depth :] for dot in dots]
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(tint("purple", 0.11))
        for depth in range(1, max(map(len, paths), default=0) + 1):
            first, inset = 0, min(depth - 1, 3) * 3
            for n, path in enumerate(paths):
                if n + 1 < len(paths) and paths[n + 1][:depth] == path[:depth]:
                    continue
                if len(path) >= depth:
                    at = self._grid.point(dots[first].slot, lane, strand.row)
                    width = (dots[n].slot + 1 - dots[first].slot) * pitch
                    above, height = (25, 34) if strand.row else (31, 44)
                    band = QRectF(at.x() - pitch / 2, at.y() - above, width, height)
                    band.adjust(2 + inset, inset / 2, -2 - inset, -inset / 2)
                    self._painter.drawRoundedRect(band, 8, 8)
                first = n + 1

    def _draw_fork(self, lane: Lane) -> None:
        origin, grid = lane.branch.origin, self._grid
        if origin and lane.parent and lane.steps and lane.main.start + 1 in grid.slots:
            strand, slot = self._lanes.spots[origin]
            curve = _curve(grid.point(slot, lane.parent, strand.row), grid.point(slot + 1, lane))
            self._painter.strokePath(curve, self._pen(self._lit_until(lane) > lane.start))

    def _draw_line(self, lane: Lane, strand: Strand) -> None:
        grid, painter, dots = self._grid, self._painter, strand.dots
        lit = bisect_left(dots, True, key=lambda dot: not self._is_lit(lane, dot))
        joins_lit = bool(strand.joins and self._is_lit(lane, strand.joins))
        first = strand.start + 1
        last = strand.joins.slot - 1 if strand.joins else strand.last
        lit_to = last if joins_lit else dots[lit - 1].slot if lit else first
        for end, is_lit in ((last, False), (lit_to, True)):
            ends = max(first, grid.slots.start), min(end, grid.slots.stop)
            if ends[1] > ends[0]:
                painter.setPen(self._pen(is_lit, strand.row))
                painter.drawLine(*(grid.point(slot, lane, strand.row) for slot in ends))
        if parent := strand.parent:
            top, row = parent.row, strand.row
            curve = _curve(grid.point(strand.start, lane, top), grid.point(first, lane, row), True)
            painter.strokePath(curve, self._pen(lit > 0, row))
            if strand.joins:
                curve = _curve(grid.point(last + 1, lane, top), grid.point(last, lane, row), True)
                painter.strokePath(curve, self._pen(joins_lit, row))

    def _draw_next(self, lane: Lane, strand: Strand, names: str) -> None:
        """Draw what would run after a strand's last step."""
        grid, painter = self._grid, self._painter
        slots = max(strand.last, strand.start + 1), strand.frontier
        start, at = (grid.point(slot, lane, strand.row) for slot in slots)
        status = self._ending_token(lane, strand)
        token = status if status in _HALTS else "faint"
        painter.setPen(QPen(color("outline"), 1.5, Qt.PenStyle.DotLine))
        painter.drawLine(start, at)
        painter.setPen(QPen(color(token), 1.5))
        painter.setBrush(color("panel"))
        painter.drawEllipse(at, 4.5, 4.5)
        self._draw_label(at, strand, names, token)

    def _draw_step(self, lane: Lane, strand: Strand, dot: Dot) -> None:
        painter, step, at = self._painter, dot.step, self._grid.point(dot.slot, lane, strand.row)
        column, lit = self._lanes.columns[step], self._is_lit(lane, dot)
        current = lit and column == self._column and not dot.task
        token = "edge" if not lit else "teal" if strand.row else "success"
        if column == lane.end - 1 and not dot.task:
            ending = self._ending_token(lane, strand)
            token = token if ending in ("success", "muted") else ending
        elif current:
            token = "accent"
        tasks = [dot.task] if dot.task else step.tasks
        if handled := any(task.ended and task.ended.handled for task in tasks):
            token = "warning" if token in ("success", "teal", "edge") else token
        radius = 4.5 if (strand.row or step.saved.namespace) and not current else 6
        if current:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(mix("panel", token, 0.25))
            halo = 10 if strand.row else 12
            painter.drawEllipse(at, halo, halo)
        painter.setPen(QPen(color("panel"), 2))
        painter.setBrush(color(token))
        painter.drawEllipse(at, radius + 1, radius + 1)
        if handled:
            box = QRectF(at.x() - 6, at.y() - 6, 12, 12)
            draw_text(painter, box, "!", font(10, 700), color("panel"), centred=True)
        on_way = column < self._way.get(lane, 0) and (current or not strand.row)
        ink = "warning" if handled or _is_edit(step) else "text" if on_way else "muted"
        self._draw_label(at, strand, _label(strand, dot), ink, 600 if current else 400)

    def _draw_label(
        self, at: QPointF, strand: Strand, text: str, token: str, weight: int = 400
    ) -> None:
        width = self._grid.pitch - XS
        box = QRectF(at.x() - width / 2, at.y() - (24 if strand.row else 29), width, 16)
        draw_text(self._painter, box, text, font(11, weight), color(token), centred=True)


def _curve(start: QPointF, end: QPointF, at_once: bool = False) -> QPainterPath:
    """A line down to a lower row. It drops from its start, or else between two labels."""
    way = _BEND if end.x() > start.x() else -_BEND
    x = start.x() if at_once else (start.x() + end.x()) / 2
    path = QPainterPath(start)
    if not at_once:
        path.lineTo(x - way, start.y())
        path.quadTo(x, start.y(), x, start.y() + _BEND)
    path.lineTo(x, end.y() - _BEND)
    path.quadTo(x, end.y(), x + way, end.y())
    path.lineTo(end)
    return path


def _label(strand: Strand, dot: Dot) -> str:
    if dot.task:
        return dot.task.item
    is_own_input = strand.row and len(dot.step.path) == strand.depth and is_input(dot.step)
    return tr("input") if is_own_input else step_name(dot.step)


def _is_edit(step: Step) -> bool:
    return step.saved.source == "fork" and bool(step.saved.changes)
