"""Runs cases for a panel or a dialog, which follow it by a signal."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from studio.core.errors import StudioError
from studio.debugger.session import Session
from studio.debugger.threads.prices import dollars
from studio.evals import exports
from studio.evals.cases import Case
from studio.evals.results import Evaluation
from studio.evals.running import CasePlan, Evaluator
from studio.experiments.case_budget import CaseBudget, estimate
from studio.ui.kit.i18n import tr, translated
from studio.ui.run.fork_questions import may_have_effects
from studio.ui.workspace.outputs import choose_output
from studio.ui.workspace.shell import Shell

Latest = Mapping[str, Evaluation]
"""The latest results, by the name of the case."""


class Evaluating(QObject):
    changed = Signal()

    def __init__(self, shell: Shell, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.evaluations: list[Evaluation] = []
        self.by_case: list[dict[str, Evaluation]] = []
        """The results of each evaluation, by the name of the case."""
        self.running = False
        self.problem = ""
        """Why the cases, or some of them, could not run."""
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Progress"))
        self.progress.hide()
        self._shell, self._session = shell, session
        self._evaluators: list[Evaluator] = []
        self._met: set[str] = set()
        """The tools at which cases were stopped, since only a run could show them."""
        self._soon = QTimer(self, singleShot=True, interval=150)
        self._soon.timeout.connect(self._notify)

    def estimate_text(
        self, cases: Sequence[Case], plans: Sequence[CasePlan], latest: Latest
    ) -> str:
        """It is empty unless the latest results show that models will be asked."""
        plan = estimate(cases, plans, self._session.options, latest)
        said = tr(
            "Live runs: {runs}. By the latest results, about {calls} model calls and {cost}.",
            runs=f"{plan.runs:,}",
            calls=f"{plan.calls + plan.judge_calls:,}",
            cost=tr("an unknown cost") if plan.cost is None else dollars(plan.cost),
        )
        return said if plan.calls else ""

    async def run(self, cases: Sequence[Case], plans: Sequence[CasePlan], latest: Latest) -> None:
        shell, session, document = self._shell, self._session, self._shell.workspace.document
        await shell.compile_ahead()
        if self.running or not await shell.may_run():
            return
        self.running, self.problem, before = True, "", self.evaluations
        try:
            self._evaluators = [
                Evaluator(document, session, cases, plan, lambda result: self._notify_soon())
                for plan in plans
            ]
            if not await self._may_have_effects():
                return
            budget = CaseBudget(estimate(cases, plans, session.options, latest), session.options)
            self.show([each.evaluation for each in self._evaluators])
            for evaluator in self._evaluators:
                evaluator.budget = budget
                await evaluator.run()
            self.problem = translated(budget.why_stopped)
            if stopped := {name for each in self._evaluators for name in each.unallowed}:
                self._met |= stopped
                self.problem = tr(
                    "Cases stopped before these tools: {names}. Run them again to allow that.",
                    names=", ".join(sorted(stopped)),
                )
            session.warm()  # The cases took the spare runner.
        except StudioError as error:
            self.problem = str(error)
            self.show(before)
        finally:
            self.running = False
        self._notify()

    async def _may_have_effects(self) -> bool:
        met = sorted(self._met)
        effects = {k: does for each in self._evaluators for k, does in each.effects(met).items()}
        for evaluator in self._evaluators:
            evaluator.allowed.update(effects)
        about = tr("Each live case that comes to one of these does it again. A pin prevents that.")
        return not effects or await may_have_effects(self._shell, about, effects)

    def show(self, evaluations: list[Evaluation]) -> None:
        self.evaluations, self.by_case = evaluations, [each.by_case() for each in evaluations]
        self._notify()

    def cancel(self) -> None:
        for evaluator in self._evaluators:
            evaluator.cancel()

    async def export(self, parent: QWidget) -> None:
        filters = "CSV (*.csv);;JUnit XML (*.xml)"
        document, title = self._shell.workspace.document, tr("Export the results")
        try:
            if output := await choose_output(parent, document, title, "results.csv", filters):
                export = (
                    exports.as_junit if output.file.suffix.lower() == ".xml" else exports.as_csv
                )
                await asyncio.to_thread(
                    lambda: output.write(export(self.evaluations, self._session.history.secrets()))
                )
        except StudioError as error:
            self.problem = str(error)
            self._notify()

    def _notify_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _notify(self) -> None:
        results = [result for each in self.evaluations for result in each.results]
        self.progress.setRange(0, len(results))
        self.progress.setValue(sum(result.status != "pending" for result in results))
        self.progress.setVisible(self.running)
        self.changed.emit()
