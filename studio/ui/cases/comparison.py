"""Runs the cases on two versions or models, and shows both in a chart and a table."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QLayout, QWidget

from studio.debugger.session import Session
from studio.evals.cases import Case
from studio.evals.results import Evaluation, Summary
from studio.evals.running import CasePlan
from studio.evals.versions import CURRENT, Versions
from studio.ui.cases.evaluating import Evaluating
from studio.ui.cases.result_words import cost_text, status_cell
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.notices import banner
from studio.ui.kit.table import Cell, Column, Table
from studio.ui.kit.theme import L, M, S, color, font
from studio.ui.kit.widgets import Glyph, button, clear, column, draw_text, label, row
from studio.ui.run.words import time_text
from studio.ui.workspace.shell import Shell

_SIDES = (("A", "accent"), ("B", "purple"))


class Chart(QWidget):
    """Score, latency and cost, each as two bars."""

    def __init__(self) -> None:
        super().__init__()
        self.measures: list[tuple[str, list[tuple[float, str]]]] = []
        self.setFixedHeight(96)
        self.setAccessibleName(tr("Chart"))
        self.show_totals([])

    def show_totals(self, totals: Sequence[Summary]) -> None:
        slowest = max((total.seconds or 0 for total in totals), default=0) or 1
        dearest = max((total.cost or 0 for total in totals), default=0) or 1
        self.measures = [
            (
                tr("Score"),
                [(t.score or 0, "" if t.score is None else f"{t.score:.0%}") for t in totals],
            ),
            (
                tr("Median latency"),
                [((t.seconds or 0) / slowest, time_text(t.seconds)) for t in totals],
            ),
            (tr("Cost"), [((t.cost or 0) / dearest, cost_text(t)) for t in totals]),
        ]
        said = (f"{title}: {', '.join(text for _, text in bars)}" for title, bars in self.measures)
        self.setAccessibleDescription(". ".join(said))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = (self.width() - 2 * M) / 3
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (title, bars) in enumerate(self.measures):
                card = QRectF(place * (width + M), 0, width, self.height())
                _fill(painter, card, "card", 8)
                line = QRectF(card.left() + M, S, width - 2 * M, 22)
                draw_text(painter, line, title, font(12, 600), color("muted"))
                for at, (name, token) in enumerate(_SIDES):
                    share, text = bars[at] if at < len(bars) else (0, "")
                    _paint_bar(painter, line.translated(0, 28 + 26 * at), name, token, share, text)


def _paint_bar(
    painter: QPainter, line: QRectF, name: str, token: str, share: float, text: str
) -> None:
    draw_text(painter, line, name, font(12, 600), color(token))
    track = QRectF(line.left() + 18, line.center().y() - 5, line.width() - 96, 10)
    draw_text(painter, QRectF(track.right() + S, line.top(), 72, 22), text, font(12), color("text"))
    _fill(painter, track, "hover", 3)
    track.setWidth(track.width() * share)
    _fill(painter, track, token, 3)


def _fill(painter: QPainter, box: QRectF, token: str, radius: int) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color(token))
    painter.drawRoundedRect(box, radius, radius)


class ComparisonDialog(Dialog):
    def __init__(
        self, shell: Shell, session: Session, cases: Sequence[Case], at_once: int, repeat: int
    ) -> None:
        about = tr("Both sides run every case with real calls. Open a result to see its thread.")
        super().__init__(shell, tr("Compare"), about, min(900, shell.width() - 80))
        self.thread_id = ""
        self._shell, self._cases, self._amounts = shell, cases, (at_once, repeat)
        self._versions = Versions(shell.workspace.document, session.history)
        self._work: asyncio.Task[None] | None = None
        self.evaluating = Evaluating(shell, session, self)
        self.evaluating.changed.connect(self._show)
        self.pickers: list[tuple[QComboBox, QComboBox]] = []
        self.chart, self._problem = Chart(), column()
        self.table = Table(tr("Results"), self._columns())
        self.table.setMinimumHeight(max(min(260, shell.height() - 440), 120))
        self.table.opened.connect(self._open)
        self.body.addLayout(row(*(self._side(*side) for side in _SIDES), spacing=L + S))
        self.body.addLayout(column(self._problem, self.chart, self.evaluating.progress))
        self.body.addWidget(self.table, 1)
        self._export = button(tr("Export…"), lambda: shell.spawn(self.evaluating.export(self)))
        self._cancel = button(tr("Cancel"), self.evaluating.cancel)
        self._run = button(tr("Run both"), self._start, "primary", "play-fill")
        for each in (button(tr("Close"), self.reject), self._export, self._cancel, self._run):
            self.buttons.addWidget(each)
        self.finished.connect(lambda: self._work and self._work.cancel())
        self._show()

    def _side(self, name: str, token: str) -> QLayout:
        version, model = QComboBox(), QComboBox(editable=True)
        version.addItem(tr("As it is now"), CURRENT)
        for info in self._versions.listed():
            version.addItem(translated(info.title), info.hash)
        model.addItems(["", *self._shell.workspace.document.project.resources("models")])
        if line := model.lineEdit():
            line.setPlaceholderText(tr("its own model"))
        version.setAccessibleName(tr("Version {side}", side=name))
        model.setAccessibleName(tr("Model {side}", side=name))
        self.pickers.append((version, model))
        layout = row(Glyph("circle-fill", token, 10), label(name, "strong"), version, model)
        layout.setStretch(2, 1)
        layout.setStretch(3, 1)
        return layout

    def _columns(self) -> list[Column]:
        def figure(side: int, part: str, case: Case) -> Cell:
            own = self._own(side, case)
            if part == "result" or own is None:
                return status_cell(own) if part == "result" else Cell()
            total = own.summary()
            return Cell(time_text(total.seconds) if part == "time" else cost_text(total), "muted")

        columns = [Column(tr("Case"), lambda case: Cell(case.name))]
        for side, (name, _) in enumerate(_SIDES):
            columns += [
                Column(name, partial(figure, side, "result"), 104),
                Column(tr("Time"), partial(figure, side, "time"), 70),
                Column(tr("Cost"), partial(figure, side, "cost"), 110),
            ]
        return columns

    def _own(self, side: int, case: Case) -> Evaluation | None:
        sides = self.evaluating.by_case
        return sides[side].get(case.name) if sides else None

    def _start(self) -> None:
        plans = [
            CasePlan(version.currentData(), model.currentText().strip(), *self._amounts, live=True)
            for version, model in self.pickers
        ]
        self._work = self._shell.spawn(self.evaluating.run(self._cases, plans))

    def _show(self) -> None:
        running, found = self.evaluating.running, self.evaluating.evaluations
        self.chart.show_totals([each.summary() for each in found])
        self._run.setVisible(not running)
        self._cancel.setVisible(running)
        self._export.setEnabled(bool(found) and not running)
        clear(self._problem)
        if self.evaluating.problem:
            self._problem.addWidget(banner(self.evaluating.problem, "error"))
        self.table.show_rows(self._cases if running else sorted(self._cases, key=self._agree))

    def _agree(self, case: Case) -> bool:
        """Whether a case passed equally often on both sides."""
        sides = (own[case.name].results for own in self.evaluating.by_case)
        return len({sum(result.status == "passed" for result in side) for side in sides}) < 2

    def _open(self) -> None:
        side = int(self.table.currentIndex().column() > 3)
        own = self._own(side, self.table.current) if self.table.current else None
        if own and (result := own.worst()) and not self.evaluating.running:
            self.thread_id = result.thread
            self.accept()


async def show_comparison(
    shell: Shell, session: Session, cases: Sequence[Case], at_once: int, repeat: int
) -> str:
    """The thread that the user chose to open, if any."""
    dialog = ComparisonDialog(shell, session, cases, at_once, repeat)
    await answered(dialog)
    return dialog.thread_id
