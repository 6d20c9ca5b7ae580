"""The Cases tab: the saved cases, their latest results, and the way to each one's thread."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QFileSystemWatcher, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from studio.core.errors import StudioError
from studio.debugger.replay.recording import Recording
from studio.debugger.session import Session
from studio.evals.case_store import SavedCases, case_of
from studio.evals.cases import Case
from studio.evals.results import Evaluation, Evaluations, Result
from studio.evals.running import CasePlan
from studio.evals.staleness import Staleness
from studio.ui.cases.case_details import CaseDetails
from studio.ui.cases.case_dialog import edit_case
from studio.ui.cases.comparison import show_comparison
from studio.ui.cases.evaluating import Evaluating
from studio.ui.cases.result_words import cost_text, status_cell, summary_text
from studio.ui.kit.dialogs.base import ask, choose_path
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.notices import banner
from studio.ui.kit.table import Cell, Column, Table
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import (
    ElidedLabel,
    EmptyState,
    button,
    clear,
    column,
    frame,
    label,
    row,
    split,
)
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.run.words import time_text
from studio.ui.workspace.shell import Shell

T = TypeVar("T")
Save = Callable[[Case, bool], object]


class CasesPanel(QWidget):
    def __init__(self, shell: Shell, session: Session, view: RunView, runs: RunCommands) -> None:
        super().__init__(shell)
        self._shell, self._session, self._view, self._runs = shell, session, view, runs
        self.saved = SavedCases(shell.workspace.document, self._session.history)
        self.evaluating = Evaluating(shell, self._session, self)
        self.evaluating.changed.connect(self._show_results)
        self._cases: list[Case] = []
        self._results: dict[str, Evaluation] = {}
        self._staleness = Staleness(shell.workspace.document, self._session.history)
        self._stale: set[str] = set()
        """The ids of the evaluations since which the graph has changed."""
        self._after_edits = QTimer(self, singleShot=True, interval=300)
        self._after_edits.timeout.connect(lambda: self._do(self._mark_stale))
        shell.workspace.changed.connect(self._check_soon)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._check_soon)
        self.evaluating.changed.connect(self._check_soon)
        self._unreadable = ""
        self._file_in_use = asyncio.Lock()
        self.table = Table(tr("Cases"), self._columns())
        self.table.chosen.connect(self._show_details)
        self.table.opened.connect(lambda: self._do(self._open if self._result() else self._edit))
        self.details = CaseDetails(
            *(
                partial(self._do, act)
                for act in (self._open, self._run_one, self._edit, self._remove)
            )
        )
        self._split = split(self.table, self.details, sizes=[260, 200], vertical=True)
        about = tr(
            "Save a run as a test, add a case, or import a table of inputs and expectations."
        )
        self._empty, self._problem = EmptyState("test-tube", about), column(margin=0)
        layout = column(self._bar(), self.evaluating.progress, self._problem, spacing=0)
        layout.addWidget(self._split, 1)
        layout.addWidget(self._empty, 1)
        layout.addWidget(self._foot())
        self.setLayout(layout)
        self.setFocusProxy(self.table)
        self._show_results()
        self._empty.hide()  # It is shown once the file has been read.

    def showEvent(self, event: QShowEvent) -> None:
        self._do(self._restore)
        self._check_soon()

    async def reload(self) -> None:
        try:
            reading = self._with_file(self.saved.read)
            self._cases = await self._shell.working(tr("Reading the cases…"), reading)
            self._unreadable = ""
        except StudioError as error:
            self._cases, self._unreadable = [], str(error)
        self.table.show_rows(self._cases, lambda case: case.name)
        self._show_results()

    async def _with_file(self, work: Callable[[], T]) -> T:
        """Do `work` on another thread, one at a time, since each change rewrites the file."""
        async with self._file_in_use:
            return await asyncio.to_thread(work)

    async def _restore(self) -> None:
        """Show the cases, with the results of the last time that they ran."""
        await self.reload()
        kept, evaluating = Evaluations(self._session.history), self.evaluating
        if not evaluating.evaluations and (ids := await asyncio.to_thread(kept.ids)):
            last = await asyncio.to_thread(kept.read, ids[0])
            earlier = await asyncio.to_thread(kept.latest)
            if last and not evaluating.evaluations:
                self._results |= earlier
                evaluating.show([last])

    def _check_soon(self) -> None:
        if self.isVisible() and self._results:
            self._after_edits.start()

    async def _mark_stale(self) -> None:
        begun = {own.id: own for own in self._results.values() if own.version}.values()
        for version in {each.version for each in begun}:
            await asyncio.to_thread(self._staleness.prepare, version)
        await self._shell.compile_ahead()
        # A file that is saved by replacing it has to be watched anew.
        files = {str(file) for each in begun for file in self._staleness.files(each)}
        if unwatched := files - set(self._watcher.files()):
            self._watcher.addPaths(sorted(unwatched))
        self._stale = {each.id for each in begun if self._staleness.is_stale(each)}
        self._show_results()

    def _is_stale(self, case: Case) -> bool:
        return (own := self._results.get(case.name)) is not None and own.id in self._stale

    def save_run(self) -> None:
        self._do(self._save_run)

    def run_all(self) -> None:
        self._do(self._run_all)

    def _bar(self) -> QWidget:
        self._run = button(tr("Run all"), self.run_all, "primary", "play-fill")
        self._cancel = button(tr("Cancel"), self.evaluating.cancel, "danger", "stop-fill")
        self._compare = button(
            tr("Compare…"), partial(self._do, self._show_comparison), "flat", "scales"
        )
        self._export = button(
            tr("Export…"), lambda: self._do(partial(self.evaluating.export, self)), "flat", "export"
        )
        add = button(tr("Add"), partial(self._do, self._add), "flat", "plus")
        load = button(tr("Import…"), partial(self._do, self._import), "flat", "download-simple")
        bar = row(self._run, self._cancel, self._compare, None, add, load, self._export, spacing=XS)
        bar.setContentsMargins(M, S, S, S)
        return frame(bar, "tab-strip")

    def _foot(self) -> QWidget:
        self.summary = ElidedLabel(role="muted")
        self._at_once, self._repeat = (
            QSpinBox(minimum=1, maximum=256, value=8),
            QSpinBox(minimum=1, maximum=100),
        )
        self._live = QCheckBox(tr("Live"))
        self._live.setToolTip(tr("Make real calls, also for cases that have a recording."))
        foot = row(self.summary, self._live)
        for title, box in ((tr("Repeat"), self._repeat), (tr("At once"), self._at_once)):
            box.setAccessibleName(title)
            foot.addWidget(label(title, "hint"))
            foot.addWidget(box)
        foot.setStretch(0, 1)
        self.estimate = ElidedLabel(role="hint")
        for changed in (self._live.toggled, self._repeat.valueChanged):
            changed.connect(self._show_estimate)
        lines = column(foot, self.estimate, spacing=XS)
        lines.setContentsMargins(M, XS, S, XS)
        return frame(column(frame(row(), "rule"), lines, spacing=0))

    def _columns(self) -> list[Column]:
        def said(case: Case) -> Cell:
            if (result := self._result(case)) and (result.message or result.output):
                return Cell(
                    translated(result.message) or result.output,
                    "text" if result.message else "muted",
                )
            return Cell(", ".join(translated(each.label) for each in case.expect), "faint")

        def name(case: Case) -> Cell:
            if case.pins:
                return Cell(case.name, "text", "push-pin", "warning")
            return Cell(case.name, "text", "rewind" * bool(case.recording), "muted")

        def status(case: Case) -> Cell:
            return status_cell(self._results.get(case.name), self._is_stale(case))

        def figure(text: Callable[[Evaluation], str], case: Case) -> Cell:
            return Cell(text(own) if (own := self._results.get(case.name)) else "", "muted")

        return [
            Column(tr("Result"), status, 120),
            Column(tr("Case"), name, 190),
            Column(tr("Output"), said),
            Column(
                tr("Time"), partial(figure, lambda own: time_text(own.summary().seconds)), 64, True
            ),
            Column(tr("Cost"), partial(figure, lambda own: cost_text(own.summary())), 84, True),
        ]

    def _result(self, case: Case | None = None) -> Result | None:
        case = case or self.table.current
        own = self._results.get(case.name) if case else None
        result = own.worst() if own else None
        return result if result and result.status not in ("pending", "cancelled") else None

    def _show_results(self) -> None:
        running, latest = self.evaluating.running, self.evaluating.evaluations
        for evaluation in latest:  # Its version is known only once it has begun.
            self._results |= evaluation.by_case()
        self.summary.setText(summary_text(latest[0].summary()) if latest else "")
        self._run.setVisible(not running)
        self._cancel.setVisible(running)
        for control in (self._run, self._compare):
            control.setEnabled(bool(self._cases) and not running)
        self._export.setEnabled(bool(latest) and not running)
        self._split.setVisible(bool(self._cases))
        self._empty.setVisible(not self._cases)
        clear(self._problem)
        if problem := self._unreadable or self.evaluating.problem:
            self._problem.addLayout(column(banner(problem, "error"), margin=S))
        elif any(map(self._is_stale, self._cases)):
            said = tr("The stale results are of other code or models. Run those cases again.")
            self._problem.addLayout(column(banner(said, "warning"), margin=S))
        self.table.viewport().update()
        self._show_estimate()
        self._show_details()

    def _show_details(self) -> None:
        self.details.show_case(self.table.current, self._result(), self.evaluating.running)

    def _do(self, work: Callable[[], Awaitable[object]]) -> None:
        async def guarded() -> None:
            try:
                await work()
            except StudioError as error:
                self._shell.notify(str(error), "error", key="cases")

        self._shell.spawn(guarded())

    async def _evaluate(self, cases: list[Case]) -> None:
        if cases:
            await self.evaluating.run(cases, [self._plan()], self._results)

    def _plan(self) -> CasePlan:
        at_once, repeat = self._at_once.value(), self._repeat.value()
        return CasePlan(concurrency=at_once, repeat=repeat, live=self._live.isChecked())

    def _show_estimate(self) -> None:
        if not self.evaluating.running:
            said = self.evaluating.estimate_text(self._cases, [self._plan()], self._results)
            self.estimate.setText(said)
            self.estimate.setVisible(bool(said))

    async def _run_all(self) -> None:
        self._shell.middle.show_tab("cases")
        await self.reload()
        await self._evaluate(self._cases)

    async def _run_one(self) -> None:
        await self._evaluate([self.table.current])

    async def _show_comparison(self) -> None:
        if thread := await show_comparison(
            self._shell, self._session, self._cases, self._plan(), self._results
        ):
            await self._open(thread)

    async def _open(self, thread: str = "") -> None:
        if self._view.busy:
            self._shell.notify(tr("A run is in progress. Pause or stop it first."), key="cases")
        elif thread := thread or (result.thread if (result := self._result()) else ""):
            await self._runs.open_thread(thread)
            self._shell.middle.show_tab("graph")
            self._shell.bottom.show_tab("timeline")
            self._view.come_forward()

    async def _edit_with(self, title: str, case: Case, save: Save, recorded: bool) -> bool:
        async def write(new: Case, keeps: bool) -> None:
            await self._with_file(partial(save, new, keeps))

        if done := await edit_case(self._shell, title, case, write, recorded):
            await self.reload()
        return done

    async def _add(self) -> None:
        await self._edit_with(
            tr("New case"), Case("", ""), lambda new, _: self.saved.add([new]), False
        )

    async def _edit(self) -> None:
        def save(new: Case, recorded: bool) -> None:
            self.saved.change({case.name: new if recorded else replace(new, recording=None)})

        case, place = self.table.current, self.table.currentIndex().row()
        if case and await self._edit_with(tr("Edit the case"), case, save, bool(case.recording)):
            self.table.selectRow(place)  # The case may have another name now.
            self._results.pop(case.name, None)
            for each in (latest := self.evaluating.evaluations):
                each.results = [result for result in each.results if result.case != case.name]
            self.evaluating.show(latest)

    async def _save_run(self) -> None:
        thread, branch = self._session.thread, self._view.branch
        assert branch

        def read() -> tuple[Case, bool]:
            recorded = Recording(thread, branch).is_recorded
            given = self._session.given.get(thread.id)
            return case_of(self._session.history, thread, branch, recorded, given), recorded

        def save(case: Case, keeps: bool) -> None:
            self.saved.add_run(case, thread, branch, keeps)

        made, recorded = await self._shell.working(tr("Reading the run…"), asyncio.to_thread(read))
        if await self._edit_with(tr("Save as test"), made, save, recorded):
            self._shell.notify(
                tr("Saved in {file}.", file=self.saved.file.name), "success", key="cases"
            )

    async def _remove(self) -> None:
        case = self.table.current
        title = tr("Remove “{name}”?", name=case.name)
        if await ask(
            self,
            title,
            tr("It is taken out of {file}.", file=self.saved.file.name),
            {"yes": tr("Remove")},
        ):
            await self._with_file(partial(self.saved.change, {case.name: None}))
            await self.reload()

    async def _import(self) -> None:
        filters = f"{tr('Cases')} (*.csv *.tsv *.txt *.jsonl *.ndjson *.json)"
        if file := await choose_path(self, tr("Import cases"), self.saved.file.parent, filters):
            reading = asyncio.to_thread(self.saved.read, file)
            found = await self._shell.working(tr("Reading {file}…", file=file.name), reading)
            added = await self._with_file(partial(self.saved.add, found))
            await self.reload()
            self._shell.notify(tr("Cases imported: {n}.", n=len(added)), "success", key="cases")
