"""Asks from where to run many times, with what changes, and how to group the outcomes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSpinBox

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import START, is_middleware
from studio.debugger.intent import Intent
from studio.debugger.session import Session
from studio.debugger.threads.steps import Branch, Step
from studio.evals.cases import Expectation
from studio.evals.prompts import slots_of
from studio.evals.versions import Versions
from studio.experiments.experiment import MOST_RUNS
from studio.experiments.planning import Settings
from studio.experiments.repeating import Repeat
from studio.experiments.results import OUTPUT, ROUTE, TOOLS
from studio.ui.experiments.dialog import ExperimentDialog, Maker, field
from studio.ui.experiments.expecting import ExpectationChooser, Offer
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.form import titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import M
from studio.ui.kit.widgets import narrow_combo, row
from studio.ui.run.words import name_list, step_number
from studio.ui.values.expectation_form import name_box
from studio.ui.workspace.shell import Shell

_TIMES = 20
_VALUE, _EXPECTATION = "value", "expectation"


class RepeatDialog(ExperimentDialog):
    def __init__(
        self,
        shell: Shell,
        session: Session,
        branch: Branch,
        start: Step,
        alone: bool,
        offers: Sequence[Offer],
    ) -> None:
        super().__init__(shell, session, tr("Run many times"), "")
        project = shell.workspace.project
        self._steps = [step for step in branch.path_to() if step is start or _is_before_node(step)]
        self._from = narrow_combo([_start_title(step) for step in self._steps])
        self._from.setCurrentIndex(self._steps.index(start))
        self._extent = narrow_combo([tr("To the end"), tr("Only that node")])
        self._extent.setCurrentIndex(alone)
        self._times = QSpinBox(minimum=1, maximum=MOST_RUNS, value=_TIMES)
        self._by = narrow_combo([])
        for way, title in (
            (OUTPUT, tr("Output")),
            (ROUTE, tr("Route")),
            (TOOLS, tr("Tool calls")),
            (_VALUE, tr("A value")),
            (_EXPECTATION, tr("An expectation")),
        ):
            self._by.addItem(title, way)
        self._code = QLineEdit(placeholderText='state["total"] > 100')
        self._code.setAccessibleName(tr("Value"))
        self._expected = ExpectationChooser(project, offers)

        slots = slots_of(self._document, Versions(self._document, session.history).modules())
        models = {*project.resources("models"), *(s.text for s in slots.values() if s.is_model)}
        self._model = name_box(tr("Model"), sorted(models - {""}), "", tr("Unchanged"))
        self._originals = {name: slot.text for name, slot in slots.items() if not slot.is_model}
        self._prompt = narrow_combo([tr("Unchanged"), *self._originals])
        self._text = CodeEditor("text", (3, 7))
        self._text.setAccessibleName(tr("The prompt for the reruns"))

        for controls in (
            {tr("From"): self._from, tr("Run"): self._extent, tr("Times"): self._times},
            {tr("Group by"): self._by, tr("Model"): self._model, tr("Prompt"): self._prompt},
        ):
            line = row(spacing=M)
            for title, control in controls.items():
                stretch = 2 if control in (self._from, self._prompt) else 1
                line.addWidget(field(title, control), stretch, Qt.AlignmentFlag.AlignTop)
            self.form.addLayout(line)
        self._expecting = titled(tr("What a rerun should meet"), self._expected)
        self._writing = titled(self._text.accessibleName(), self._text, tr("it is not saved"))
        for part in (self._code, self._expecting, self._writing):
            self.form.addWidget(part)
            part.hide()
        self._finish_form()
        self._by.currentIndexChanged.connect(self._show_grouping)
        self._prompt.currentIndexChanged.connect(self._show_prompt)
        for box in (self._from, self._extent, self._by, self._model):
            box.currentTextChanged.connect(self._plan_again)
        self._times.valueChanged.connect(self._plan_again)
        self._expected.kind_changed.connect(self._plan_again)
        self._times.setFocus()

    def _show_grouping(self) -> None:
        self._code.setVisible(self._by.currentData() == _VALUE)
        self._expecting.setVisible(self._by.currentData() == _EXPECTATION)

    def _show_prompt(self) -> None:
        self._text.set_text(self._originals.get(self._prompt.currentText(), ""))
        self._writing.setVisible(self._prompt.currentIndex() > 0)

    def _make(self, settings: Settings, is_draft: bool) -> Maker:
        document, session, times = self._document, self._session, self._times.value()
        fork = Intent("fork", "continue", step=self._steps[self._from.currentIndex()])
        by, alone = self._grouping(is_draft), self._extent.currentIndex() > 0
        prompts = {self._prompt.currentText(): self._text.text()}
        settings = replace(
            settings,
            model=self._model.currentText().strip(),
            prompts=prompts if self._prompt.currentIndex() else {},
        )
        return lambda repairs: Repeat(
            document, session, replace(fork, repairs=repairs), times, by, alone, settings
        )

    def _grouping(self, is_draft: bool) -> str | Expectation:
        way: str = self._by.currentData()
        if way == _EXPECTATION:
            return self._expected.expectation(is_draft)
        if way != _VALUE or is_draft:
            return way
        code: str = self._code.text().strip()
        if not code:
            raise StudioError(ErrorCode.FORM, "Write the Python expression to group by.")
        return code


def _is_before_node(step: Step) -> bool:
    return any(name != START and not is_middleware(name) for name in step.saved.next)


def _start_title(step: Step) -> str:
    if not step.saved.next:
        return step_number(step)
    before = step_number(step.unfolded)
    return tr("{nodes} (after {step})", nodes=name_list(step.saved.next), step=before)
