"""Paints an experiment's lane: the shares of its outcomes, or the pass rate under each step."""

from __future__ import annotations

from collections import defaultdict

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from studio.debugger.threads.steps import Step
from studio.experiments.results import PassRate
from studio.ui.kit.feed.rows import text_width
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XS, L, M, S, color, font, tint
from studio.ui.kit.widgets import draw_text
from studio.ui.timeline.folds import Fold
from studio.ui.timeline.track_grid import TrackGrid
from studio.ui.values.outcomes import outcome_text, outcome_token, rate_token, share_text

_BAR, _TALLEST, _SHARES = 28, 34, 220
_LABELLED = 3
"""How many bars of one step still have room for their counts."""


class FoldPainter:
    def __init__(self, painter: QPainter, grid: TrackGrid, fold: Fold) -> None:
        self._painter, self._grid, self._fold, self._box = painter, grid, fold, grid.folds[fold]

    def draw(self) -> None:
        if self._fold.rates:
            self._draw_rates()
        elif self._fold.outcomes:
            self._draw_outcomes()

    def draw_name(self) -> None:
        fold, width = self._fold, self._grid.gutter - L - XS
        line = QRectF(L, self._box.center().y() - (18 if fold.rates else 9), width, 18)
        draw_text(self._painter, line, fold.title, font(12), color("muted"))
        if fold.rates:
            subject = fold.results.began.subject
            draw_text(self._painter, line.translated(0, 18), subject, font(11), color("muted"))

    def _at(self, step: Step, later: int = 0) -> QPointF:
        lanes = self._grid.lanes
        strand, slot = lanes.spots[step]
        if later and slot >= strand.last and strand.joins:
            return self._at(strand.joins.step)
        return self._grid.point(slot + later, lanes.lanes[step.branch], strand.row)

    def _draw_outcomes(self) -> None:
        painter, results, y = self._painter, self._fold.results, self._box.center().y()
        start = self._at(results.thread.steps[results.began.points[0].step])
        x, runs = start.x() + self._grid.pitch / 2, len(results.reruns)
        stem = QPainterPath(QPointF(start.x(), self._box.top() - S))
        stem.lineTo(start.x(), y - M)
        stem.quadTo(start.x(), y, start.x() + M, y)
        stem.lineTo(x, y)
        painter.strokePath(stem, QPen(color("outline"), 2))
        painter.setPen(Qt.PenStyle.NoPen)
        for number, outcome in enumerate(self._fold.outcomes):
            width = _SHARES * outcome.count / runs
            painter.setBrush(color(outcome_token(results, outcome, number)))
            painter.drawRoundedRect(QRectF(x, y - 6, max(width - 1.5, width / 2), M), 3, 3)
            x += width
        first = self._fold.outcomes[0]
        said = " ".join(outcome_text(results, first)[:200].split())
        line = QRectF(x + S, y - 9, max(self._box.right() - x - L, 0), 18)
        text = f"{share_text(first.count, runs)}: {said}"
        draw_text(painter, line, text, font(11), color("muted"))

    def _draw_rates(self) -> None:
        painter, floor, results = self._painter, self._box.bottom() - 19, self._fold.results
        painter.fillRect(QRectF(0, floor, self._box.width() - L, 1), color("border"))
        under: defaultdict[float, list[PassRate]] = defaultdict(list)
        for rate in self._fold.rates:
            under[self._at(rate.step).x()].append(rate)
        for x, rates in under.items():
            room = (self._grid.pitch - S) / len(rates)
            for number, rate in enumerate(rates):
                middle, width = x + (number + (1 - len(rates)) / 2) * room, min(_BAR, room * 0.8)
                height = max(_TALLEST * rate.passed / rate.runs, 2)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tint(rate_token(rate), 0.75))
                bar = QRectF(middle - width / 2, floor - height, width, height)
                painter.drawRoundedRect(bar, 2, 2)
                if len(rates) <= _LABELLED:
                    is_alone, counts = len(rates) == 1, (rate.passed, rate.runs)
                    text = share_text(*counts) if is_alone else "{}/{}".format(*counts)
                    line = QRectF(middle - room / 2 - 2, floor + 2, room + 4, 16)
                    draw_text(painter, line, text, font(11), color("muted"), centred=True)
        if results.ended and results.ended.point is not None:
            before = results.thread.steps[results.began.points[results.ended.point].step]
            self._draw_verdict(self._at(before, later=1))

    def _draw_verdict(self, dot: QPointF) -> None:
        painter, text, face = self._painter, tr("decided here"), font(11, 600)
        width = text_width(text, face) + L
        pill = QRectF(dot.x() - width / 2, self._box.top() + 2, width, 19)
        painter.setPen(QPen(color("danger"), 1, Qt.PenStyle.DashLine))
        painter.drawLine(dot + QPointF(0, 10), QPointF(dot.x(), pill.top()))
        painter.setPen(QPen(color("danger"), 1.2))
        painter.setBrush(color("panel"))
        painter.drawEllipse(dot, 10, 10)
        painter.drawRoundedRect(pill, 9.5, 9.5)
        draw_text(painter, pill, text, face, color("danger"), centred=True)
