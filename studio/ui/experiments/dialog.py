"""What every experiment's dialog ends with: the estimate, the budget and consent for effects."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSpinBox, QWidget
from shiboken6 import isValid

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.session import Session
from studio.debugger.threads.prices import dollars
from studio.experiments.experiment import Experiment
from studio.experiments.planning import Plan, Settings
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import banner
from studio.ui.kit.theme import XL, M
from studio.ui.kit.widgets import clear, column, frame, label, row
from studio.ui.run.fork_questions import effects_text
from studio.ui.workspace.shell import Shell

Maker = Callable[[Mapping[str, str] | None], Experiment]
"""Makes the experiment that was asked for, with these repairs for a graph that has changed."""


def field(title: str, control: QWidget) -> QWidget:
    control.setAccessibleName(title)
    control.setMinimumWidth(90)
    return titled(title, control)


class ExperimentDialog(FormDialog):
    def __init__(self, shell: Shell, session: Session, title: str, text: str) -> None:
        super().__init__(shell, title, text, 620)
        self._shell, self._session, self._document = shell, session, shell.workspace.document
        self._planning: asyncio.Task[None] | None = None
        self._effects: dict[str, str] = {}
        """Those that are listed, to which the tick refers."""
        self.estimate, self._listed = label(wrap=True), column()
        self._allow = QCheckBox(tr("Repeat these for real"))
        self._allow_all = QCheckBox(tr("Allow every other node and tool too"))
        self._allow_all.setAccessibleName(self._allow_all.text())
        self._allow_all.setToolTip(tr("Otherwise you are asked if a rerun comes to one."))
        self._allow.hide()
        self._allow_all.hide()
        self._allow.setAccessibleName(self._allow.text())
        self._calls = QSpinBox(maximum=10**7, singleStep=10)
        self._tokens = QSpinBox(maximum=10**9, singleStep=1000, value=session.options.max_tokens)
        self._cost = QDoubleSpinBox(decimals=4, maximum=10**6, singleStep=0.05)
        self._cost.setValue(session.options.max_cost)
        self._at_once = QSpinBox(minimum=1, maximum=256, value=Settings.concurrency)
        for box in (self._tokens, self._cost):
            box.setSpecialValueText(tr("No limit"))
        self._calls.setSpecialValueText(" ")

    def _finish_form(self) -> None:
        limits = row(spacing=M)
        for title, box in (
            (tr("Most model calls"), self._calls),
            (tr("Most tokens"), self._tokens),
            (tr("Most US dollars"), self._cost),
            (tr("At once"), self._at_once),
        ):
            limits.addWidget(field(title, box), 1)
        self.form.addLayout(limits)
        # These stay in sight when the form scrolls.
        ticks = row(self._allow, self._allow_all, None, spacing=XL)
        summary = column(frame(column(self.estimate, margin=M), "box"), self._listed, ticks)
        self.body.insertLayout(self.body.indexOf(self.area) + 1, summary)
        self._plan_again()

    def _make(self, settings: Settings, is_draft: bool) -> Maker:
        """A draft is only planned, so its form need not be complete."""
        raise NotImplementedError

    async def maker(self) -> Maker:
        """Raises `StudioError` if the form is wrong, or an effect has not been allowed."""
        make = self._make(self._settings(), False)
        self._show_plan(await make(None).plan())
        if self._effects and not self._allow.isChecked():
            raise StudioError(
                ErrorCode.FORM, "Allow what is listed, or pin it so that it does not run."
            )
        allowed = {"all"} if self._allow_all.isChecked() else set(self._effects)
        tokens, cost = self._tokens.value(), self._cost.value()

        def made(repairs: Mapping[str, str] | None) -> Experiment:
            experiment = make(repairs)
            experiment.allowed.update(allowed)
            experiment.options = replace(experiment.options, max_tokens=tokens, max_cost=cost)
            return experiment

        return made

    def _settings(self) -> Settings:
        return Settings(self._at_once.value(), max_calls=self._calls.value())

    def _plan_again(self) -> None:
        if self._planning:
            self._planning.cancel()
        self._planning = self._shell.spawn(self._plan())

    async def _plan(self) -> None:
        try:
            plan = await self._make(self._settings(), True)(None).plan() if isValid(self) else None
        except StudioError as error:
            if isValid(self):
                self.estimate.setText(str(error))
        else:
            if plan and isValid(self):
                self._show_plan(plan)

    def _show_plan(self, plan: Plan) -> None:
        self.estimate.setText(_plan_text(plan))
        if not self._calls.value():
            self._calls.setSpecialValueText(f"{plan.max_calls:,}")
        is_guarded = plan.effects or plan.possible_effects or not self._document.target.is_project
        self._allow_all.setVisible(bool(is_guarded))
        if plan.effects != self._effects:
            if plan.effects.keys() - self._effects.keys():
                self._allow.setChecked(False)
            self._effects = plan.effects
            clear(self._listed)
            if plan.effects:
                self._listed.addWidget(banner(effects_text(plan.effects), "warning"))
            self._allow.setVisible(bool(plan.effects))


def _plan_text(plan: Plan) -> str:
    if plan.calls:
        said = tr(
            "{runs} reruns like the run come to about {calls} model calls, {tokens} and {cost}.",
            runs=f"{plan.runs:,}",
            calls=f"{plan.calls:,}",
            tokens=tr("{n} tokens", n=f"{plan.tokens:,}") if plan.tokens else tr("unknown tokens"),
            cost=tr("an unknown cost") if plan.cost is None else dollars(plan.cost),
        )
    else:
        said = tr("The run has made no model call from there, so there is no estimate.")
    parts = [said]
    if plan.judge_calls:
        parts.append(
            tr("The judge adds up to {n} calls, within the same budget.", n=plan.judge_calls)
        )
    if names := ", ".join(plan.possible_effects):
        parts.append(tr("A rerun could also come to {names}, with an effect.", names=names))
    return " ".join(parts)
