"""Asks what a failed run should have met."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QSpinBox

from studio.debugger.session import Session
from studio.debugger.threads.steps import Branch
from studio.evals.cases import Expectation
from studio.experiments.blaming import RUNS, Blame
from studio.experiments.experiment import MOST_RUNS
from studio.experiments.planning import Settings
from studio.ui.experiments.dialog import ExperimentDialog, Maker, field
from studio.ui.experiments.expecting import ExpectationChooser, Offer
from studio.ui.kit.dialogs.form import titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import row
from studio.ui.workspace.shell import Shell


class BlameDialog(ExperimentDialog):
    def __init__(
        self, shell: Shell, session: Session, branch: Branch, offers: Sequence[Offer]
    ) -> None:
        about = tr("The run goes on again from several steps, to see where its chance collapses.")
        super().__init__(shell, session, tr("Find the deciding step"), about)
        self._branch = branch
        first = Expectation("status", "done") if branch.ended and branch.ended.error else None
        self._expected = ExpectationChooser(shell.workspace.project, offers, first)
        self._runs = QSpinBox(minimum=1, maximum=MOST_RUNS, value=RUNS)
        self.form.addWidget(titled(tr("What the run should have met"), self._expected))
        self.form.addLayout(row(field(tr("Most reruns"), self._runs), None))
        self._finish_form()
        self._runs.valueChanged.connect(self._plan_again)
        self._expected.kind_changed.connect(self._plan_again)
        self._expected.setFocus()

    def _make(self, settings: Settings, is_draft: bool) -> Maker:
        document, session, branch = self._document, self._session, self._branch
        expected, runs = self._expected.expectation(is_draft), self._runs.value()
        return lambda repairs: Blame(document, session, branch, expected, runs, settings)
