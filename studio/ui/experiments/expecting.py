"""An expectation that is picked from the cases, or written."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from studio.core.errors import ErrorCode, suppressed
from studio.debugger.session import Session
from studio.evals.case_store import SavedCases
from studio.evals.cases import Expectation
from studio.evals.results import Evaluations
from studio.model.project import Project
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import column, discard, narrow_combo
from studio.ui.values.expectation_form import ExpectationForm
from studio.ui.workspace.shell import Shell

_MOST = 200

Offer = tuple[str, Expectation, bool]
"""The name of a case, one of its expectations, and whether this thread has failed that."""


async def offered_expectations(shell: Shell, session: Session) -> list[Offer]:
    """Those of the case that made the thread, or else those of all cases."""
    saved, thread = SavedCases(shell.workspace.document, session.history), session.thread

    def read() -> list[Offer]:
        cases, result = [], Evaluations(session.history).result_of(thread.id)
        with suppressed(ErrorCode.CASE):  # The Cases tab says what is wrong with the file.
            cases = saved.read()
        own = [case for case in cases if result and case.name == result.case]
        failed = {check.label for check in result.checks if not check.passed} if result else ()
        offers = [(c.name, e, e.label in failed) for c in own or cases for e in c.expect]
        return offers[:_MOST]

    return await shell.working(tr("Reading the cases…"), asyncio.to_thread(read))


class ExpectationChooser(QWidget):
    kind_changed = Signal()

    def __init__(self, project: Project, offers: Sequence[Offer], first: Expectation | None = None):
        """It begins with what the thread has failed, or else with `first`."""
        super().__init__()
        self._project, self._choices = project, [first, *(expected for _, expected, _ in offers)]
        self.source = narrow_combo([tr("Write one, or pick one from a case")])
        self.source.setAccessibleName(tr("Expectation"))
        self.source.addItems([f"{'✗ ' * failed}{case}: {e.label}" for case, e, failed in offers])
        self.source.setCurrentIndex(next((n for n, each in enumerate(offers, 1) if each[2]), 0))
        self.form = self._new_form()
        self._column = column(self.source, self.form)
        self.setLayout(self._column)
        self.setFocusProxy(self.form)
        if not offers:
            self.source.hide()
        self.source.currentIndexChanged.connect(self._fill)

    def expectation(self, is_draft: bool) -> Expectation:
        """Only the kind of a draft counts, since a judge is part of the estimate."""
        if is_draft:
            return Expectation("judge" if self.form.kind.currentData() == "judge" else "exact", "…")
        return self.form.expectation()

    def _new_form(self) -> ExpectationForm:
        form = ExpectationForm(self._project, self._choices[self.source.currentIndex()])
        form.kind.currentIndexChanged.connect(self.kind_changed)
        return form

    def _fill(self) -> None:
        old, self.form = self.form, self._new_form()
        self._column.addWidget(self.form)
        self.setFocusProxy(self.form)
        discard(old)
        self.kind_changed.emit()
