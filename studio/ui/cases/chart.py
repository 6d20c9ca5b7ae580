"""The figures of two evaluations as bars, with the uncertainty of each mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from studio.evals.results import Summary
from studio.experiments.gains import Estimate, Gain
from studio.ui.cases.result_words import cost_text
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import M, S, color, font
from studio.ui.kit.widgets import draw_text, tip
from studio.ui.run.words import time_text

SIDES = (("A", "accent"), ("B", "purple"))


class Bar(NamedTuple):
    share: float = 0
    text: str = ""
    interval: Estimate | None = None


class Chart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.measures: list[tuple[str, list[Bar]]] = []
        self.setFixedHeight(96)
        self.setAccessibleName(tr("Chart"))
        self.show_totals([], [])

    def show_totals(self, totals: Sequence[Summary], gains: Sequence[Gain]) -> None:
        slowest = max((total.seconds or 0 for total in totals), default=0) or 1
        dearest = max((total.cost or 0 for total in totals), default=0) or 1
        so_far = [Bar() if t.score is None else Bar(t.score, f"{t.score:.0%}") for t in totals]
        means: list[tuple[str, list[Bar]]] = [
            (translated(g.title), [Bar(e.mean, g.number(e.mean), e) for e in (g.before, g.after)])
            for g in gains
        ]
        times = [Bar((t.seconds or 0) / slowest, time_text(t.seconds)) for t in totals]
        self.measures = [
            *(means or [(tr("Passed"), so_far)]),
            (tr("Median latency"), times),
            (tr("Cost"), [Bar((t.cost or 0) / dearest, cost_text(t)) for t in totals]),
        ]
        said = (f"{title}: {', '.join(bar.text for bar in bars)}" for title, bars in self.measures)
        self.setAccessibleDescription(". ".join(said))
        intervals = [
            f"{translated(gain.title)}, {name}: {translated(gain.text(estimate))}"
            for gain in gains
            for (name, _), estimate in zip(SIDES, (gain.before, gain.after), strict=True)
        ]
        self.setToolTip(tip("\n".join([tr("95% intervals"), *intervals])) if gains else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = (self.width() + M) / len(self.measures) - M
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (title, bars) in enumerate(self.measures):
                card = QRectF(place * (width + M), 0, width, self.height())
                _fill(painter, card, "card", 8)
                line = QRectF(card.left() + M, S, width - 2 * M, 22)
                draw_text(painter, line, title, font(12, 600), color("muted"))
                for at, (name, token) in enumerate(SIDES):
                    bar = bars[at] if at < len(bars) else Bar()
                    _paint_bar(painter, line.translated(0, 28 + 26 * at), name, token, bar)


def _paint_bar(painter: QPainter, line: QRectF, name: str, token: str, bar: Bar) -> None:
    draw_text(painter, line, name, font(12, 600), color(token))
    track = QRectF(line.left() + 18, line.center().y() - 5, line.width() - 96, 10)
    figure = QRectF(track.right() + S, line.top(), 72, 22)
    draw_text(painter, figure, bar.text, font(12), color("text"))
    _fill(painter, track, "hover", 3)
    _fill(painter, track.adjusted(0, 0, track.width() * (bar.share - 1), 0), token, 3)
    if bar.interval:
        low, high = (
            track.left() + track.width() * x for x in (bar.interval.low, bar.interval.high)
        )
        middle = track.center().y()
        painter.setPen(QPen(color("text"), 1.2))
        ends = [QLineF(x, middle - 4, x, middle + 4) for x in (low, high)]
        painter.drawLines([QLineF(low, middle, high, middle), *ends])


def _fill(painter: QPainter, box: QRectF, token: str, radius: int) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color(token))
    painter.drawRoundedRect(box, radius, radius)
