"""Runs the cases on two versions or models, and shows both in a chart and a table."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QLayout

from studio.debugger.comparing.states import Side
from studio.debugger.session import Session
from studio.evals.cases import Case
from studio.evals.results import Evaluation
from studio.evals.running import CasePlan
from studio.evals.versions import CURRENT, Versions
from studio.experiments.gains import Gain, gains
from studio.ui.cases.chart import SIDES, Chart
from studio.ui.cases.evaluating import Evaluating, Latest
from studio.ui.cases.result_words import cost_text, status_cell
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.notices import banner
from studio.ui.kit.table import Cell, Column, Table
from studio.ui.kit.theme import L, S
from studio.ui.kit.widgets import Glyph, button, clear, column, label, row
from studio.ui.run.comparing.dialog import show_comparison as show_runs
from studio.ui.run.words import time_text
from studio.ui.workspace.shell import Shell


class ComparisonDialog(Dialog):
    def __init__(
        self, shell: Shell, session: Session, cases: Sequence[Case], plan: CasePlan, latest: Latest
    ) -> None:
        about = tr("Both sides run every case with real calls. Open a result to see its thread.")
        super().__init__(shell, tr("Compare"), about, min(1000, shell.width() - 80))
        self.thread_id = ""
        self._shell, self._session = shell, session
        self._cases, self._plan, self._latest = cases, replace(plan, live=True), latest
        self._versions = Versions(shell.workspace.document, session.history)
        self._work: asyncio.Task[None] | None = None
        self.evaluating = Evaluating(shell, session, self)
        self.evaluating.changed.connect(self._show)
        self.pickers: list[tuple[QComboBox, QComboBox]] = []
        self.chart, self._problem = Chart(), column()
        self.verdict = label("", wrap=True)
        self.table = Table(tr("Results"), self._columns())
        self.table.setMinimumHeight(max(min(260, shell.height() - 510), 120))
        self.table.opened.connect(self._open)
        self.body.addLayout(row(*(self._side(*side) for side in SIDES), spacing=L + S))
        self.body.addLayout(
            column(self._problem, self.chart, self.verdict, self.evaluating.progress)
        )
        self.body.addWidget(self.table, 1)
        self.estimate = label("", "hint")
        self.body.addWidget(self.estimate)
        for _, model in self.pickers:
            model.currentTextChanged.connect(self._show_estimate)
        self._show_estimate()
        self._export = button(tr("Export…"), lambda: shell.spawn(self.evaluating.export(self)))
        self._cancel = button(tr("Cancel"), self.evaluating.cancel)
        self._run = button(tr("Run both"), self._start, "primary", "play-fill")
        self._runs = button(
            tr("Compare this case’s runs"), lambda: shell.spawn(self._compare_runs())
        )
        self.buttons.insertWidget(0, self._runs)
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
        for side, (name, _) in enumerate(SIDES):
            columns += [
                Column(name, partial(figure, side, "result"), 136),
                Column(tr("Time"), partial(figure, side, "time"), 70),
                Column(tr("Cost"), partial(figure, side, "cost"), 110),
            ]
        return columns

    def _own(self, side: int, case: Case) -> Evaluation | None:
        sides = self.evaluating.by_case
        return sides[side].get(case.name) if sides else None

    def _plans(self) -> list[CasePlan]:
        return [
            replace(self._plan, version=version.currentData(), model=model.currentText().strip())
            for version, model in self.pickers
        ]

    def _show_estimate(self) -> None:
        self.estimate.setText(
            self.evaluating.estimate_text(self._cases, self._plans(), self._latest)
        )

    def _start(self) -> None:
        running = self.evaluating.run(self._cases, self._plans(), self._latest)
        self._work = self._shell.spawn(running)

    def _show(self) -> None:
        running, found = self.evaluating.running, self.evaluating.evaluations
        # A verdict that is watched as it forms would often pass through a false one.
        gained = gains(*found) if found and not running else []
        self.chart.show_totals([each.summary() for each in found], gained)
        self.verdict.setText("\n".join(map(_verdict, gained)))
        self.verdict.setVisible(bool(gained))
        self._run.setVisible(not running)
        self._cancel.setVisible(running)
        self._export.setEnabled(bool(found) and not running)
        clear(self._problem)
        if self.evaluating.problem:
            self._problem.addWidget(banner(self.evaluating.problem, "error"))
        self.table.show_rows(self._cases if running else sorted(self._cases, key=self._agree))
        self._runs.setEnabled(bool(found) and not running)

    async def _compare_runs(self) -> None:
        case, backend = self.table.current or self.table.rows[0], self._session.backend
        owns = (self._own(side, case) for side in range(len(SIDES)))
        threads = [await backend.find(own.worst().thread) for own in owns if own]
        sides = [end for t in threads if t and (end := Side.end_of(t, t.newest_branch))]
        if len(sides) == len(SIDES):
            await show_runs(self, backend, *sides)
        else:
            clear(self._problem)
            self._problem.addWidget(banner(tr("This case did not run on both sides."), "error"))

    def _agree(self, case: Case) -> bool:
        """Whether a case fared the same on both sides."""
        totals = (own[case.name].summary() for own in self.evaluating.by_case)
        return len({(total.passed, total.mean_score) for total in totals}) < 2

    def _open(self) -> None:
        side = int(self.table.currentIndex().column() > 3)
        own = self._own(side, self.table.current) if self.table.current else None
        if own and (result := own.worst()) and not self.evaluating.running:
            self.thread_id = result.thread
            self.accept()


def _verdict(gain: Gain) -> str:
    title, sentence = translated(gain.title), translated(gain.sentence)
    return tr("{measure}, B against A. {verdict}", measure=title, verdict=sentence)


async def show_comparison(
    shell: Shell, session: Session, cases: Sequence[Case], plan: CasePlan, latest: Latest
) -> str:
    """The thread that the user chose to open, if any."""
    dialog = ComparisonDialog(shell, session, cases, plan, latest)
    await answered(dialog)
    return dialog.thread_id
