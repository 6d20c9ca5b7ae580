"""The Experiments tab: the progress and the results of the thread's experiments."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QProgressBar

from studio.debugger.pins import describe
from studio.debugger.threads.prices import dollars
from studio.debugger.threads.steps import Branch, Step
from studio.experiments.results import Results, experiments_of
from studio.ui.experiments.commands import Experiments
from studio.ui.experiments.rows import outcome_row, search_rows
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.paging import Pager
from studio.ui.kit.feed.rows import Block, Caption, CardRow, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import M, S
from studio.ui.kit.widgets import (
    ElidedLabel,
    Menu,
    button,
    caption,
    column,
    frame,
    narrow_combo,
    row,
)
from studio.ui.run.view import Panel, RunView
from studio.ui.run.words import branch_name, place
from studio.ui.workspace.shell import Shell

_TAB = "experiments"


class ExperimentsPanel(Panel):
    def __init__(self, shell: Shell, view: RunView, experiments: Experiments) -> None:
        super().__init__(shell, view)
        self._experiments, self._chosen = experiments, ""
        self._shown: tuple[object, ...] = ()
        self._listed: list[Results] = []
        self.picker = narrow_combo([])
        self.picker.setAccessibleName(tr("Experiment"))
        self.picker.activated.connect(lambda: self.bring_up(self.picker.currentData()))
        self.summary = ElidedLabel(role="muted")
        self._cancel = button(tr("Cancel"), experiments.cancel, "danger", "stop-fill")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Progress"))
        self.feed, self._pager = Feed(tr("Results")), Pager(self, self._show_rows)
        bar = row(self.picker, self.summary, self._cancel, spacing=M)
        bar.setStretch(0, 3)
        bar.setStretch(1, 2)
        bar.setContentsMargins(M, S, S, S)
        self.setLayout(column(frame(bar, "tab-strip"), self.progress, self.feed, spacing=0))
        self.setFocusProxy(self.feed)
        experiments.began.connect(self.bring_up)

    def add_tab(self, order: int) -> None:
        """The tab is there while the thread has experiments."""
        self.shell.middle.add_tab(_TAB, tr("Experiments"), self, order)
        self.view.changed.connect(self._offer)
        self._offer()

    def bring_up(self, experiment_id: str) -> None:
        self._chosen = experiment_id
        self._offer()
        self.shell.middle.show_tab(_TAB)
        self.follow()

    def refresh(self) -> None:
        thread, running = self.view.session.thread, self._experiments.running
        shown = thread, len(thread.experiment_events), running, self._chosen
        if shown == self._shown:
            return
        self._shown, self._listed = shown, experiments_of(thread)[::-1]
        if running and not running.results.reruns:
            self._listed.insert(0, running.results)
        self.picker.clear()
        for each in self._listed:
            self.picker.addItem(_title(each), each.began.id)
        self.picker.setCurrentIndex(max(self.picker.findData(self._chosen), 0))
        self._cancel.setVisible(running is not None)
        self.progress.setVisible(running is not None)
        if running:
            self.progress.setRange(0, running.results.began.runs)
            self.progress.setValue(len(running.results.reruns))
        self._show_rows()

    def _offer(self) -> None:
        middle, running = self.shell.middle, self._experiments.running
        has_any = bool(running or self.view.session.thread.experiment_events)
        if not has_any and middle.current == _TAB:
            middle.show_tab("graph")
        middle.set_offered(_TAB, has_any)

    def _show_rows(self) -> None:
        results = self._listed[self.picker.currentIndex()] if self._listed else None
        self.summary.setText(_summary(results) if results else "")
        self.feed.show_rows(list(self._rows(results)) if results else [])

    def _rows(self, results: Results) -> Iterator[Row]:
        ended, select = results.ended, self._select
        if ended and results.began.kind == "blame":
            yield CardRow(tr("Verdict"), "accent", [Block(translated(results.verdict()))])
        if ended and (notes := [translated(n) for n in (ended.message, *ended.notes) if n]):
            yield CardRow(tr("Note"), "warning", [Block("\n".join(notes))])
        if pins := results.pins():
            hide = self.shell.secrets().hide_found
            words = (translated(describe(replace(pin, value=hide(pin.value)))) for pin in pins)
            yield CardRow(tr("Pinned"), "warning", [Block("\n".join(words))])
        if results.began.kind == "blame":
            yield from search_rows(results, select)
            return
        outcomes = results.outcomes()

        def cards(shown: range) -> Iterator[Row]:
            return (outcome_row(results, outcomes[n], n, select, self._choose) for n in shown)

        yield Caption(tr("OUTCOMES, WITH 95% INTERVALS. CLICK ONE TO OPEN IT AS A BRANCH."))
        yield from self._pager.rows(results.began.id, len(outcomes), cards)

    def _select(self, step: Step | None) -> None:
        self.view.select(step)
        self.view.come_forward()

    def _choose(self, branches: list[Branch]) -> None:
        menu = Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for branch in branches:
            menu.addAction(caption(branch_name(branch)), partial(self._select, branch.head))
        menu.popup(QCursor.pos())


def _title(results: Results) -> str:
    began = results.began
    if began.kind == "blame":
        title = tr("Deciding step for {expectation}", expectation=began.subject)
    else:
        title = tr("From {node}, by {way}", node=place(began.points[0].place), way=began.subject)
    when = time.strftime("%H:%M", time.localtime(began.time or None))
    return " · ".join(filter(None, (when, title, translated(began.changes))))


def _summary(results: Results) -> str:
    done, ended = len(results.reruns), results.ended
    if ended is None:
        return tr("{done} of at most {runs} reruns", done=done, runs=results.began.runs)
    parts = [tr("Reruns: {n}", n=done)]
    if ended.calls:
        parts.append(tr("{n} calls", n=f"{ended.calls:,}"))
        parts += [tr("{n} tokens", n=f"{ended.tokens:,}")] if ended.tokens else []
        parts += [dollars(ended.cost)] if ended.cost else []
    return " · ".join(parts)
