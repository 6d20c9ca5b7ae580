"""Puts the trace, replay, cases, experiments and versions into the shell."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from studio.debugger.backends.abilities import Ability
from studio.ui.app.debugger import Debugger
from studio.ui.cases.commands import case_commands
from studio.ui.experiments.commands import Experiments
from studio.ui.experiments.panel import ExperimentsPanel
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall
from studio.ui.trace import sharing
from studio.ui.trace.pins import Pins
from studio.ui.trace.replay_commands import ReplayCommands
from studio.ui.trace.totals import TraceTotals

if TYPE_CHECKING:
    from studio.ui.cases.panel import CasesPanel
    from studio.ui.cases.versions_panel import VersionsPanel
    from studio.ui.trace.panel import TracePanel


class Evals(QObject):
    def __init__(self, debugger: Debugger) -> None:
        shell, rules, view, runs = debugger.shell, debugger.rules, debugger.view, debugger.runs
        session = debugger.session
        super().__init__(shell)
        self._debugger = debugger
        self.totals = TraceTotals(shell, session, view)
        self.pins: Pins | None = None
        if session.can(Ability.LOCAL_CODE):
            session.options = replace(session.options, record=recall("record", True))
            self.pins = Pins(shell, session, view, self.totals)
            ReplayCommands(shell, rules, view, runs, self.pins)
            shell.commands.add(*case_commands(rules, lambda: self.cases))
            shell.middle.add_tab("cases", tr("Cases"), lambda: self.cases, 40)
            shell.middle.add_tab("versions", tr("Versions"), lambda: self.versions, 50)
            self.experiments = Experiments(shell, rules, view, runs)
            self.results = ExperimentsPanel(shell, view, self.experiments)
            self.results.add_tab(45)
            debugger.timeline.track.experiment_requested.connect(self.results.bring_up)
            for command in ("run.times", "run.blame"):
                debugger.timeline.beside.addWidget(shell.commands.button(command))
        if session.can(Ability.MANAGE_THREADS):
            sharing.add_share_command(shell, rules)
        shell.bottom.add_tab("trace", tr("Trace"), lambda: self.trace, 20)
        if not session.can(Ability.OTHER_THREADS):
            sharing.make_read_only(shell)

    @cached_property
    def cases(self) -> CasesPanel:
        from studio.ui.cases.panel import CasesPanel

        parts = self._debugger
        return CasesPanel(parts.shell, parts.session, parts.view, parts.runs)

    @cached_property
    def versions(self) -> VersionsPanel:
        from studio.ui.cases.versions_panel import VersionsPanel

        parts = self._debugger
        return VersionsPanel(parts.shell, parts.session, parts.view)

    @cached_property
    def trace(self) -> TracePanel:
        from studio.ui.trace.panel import TracePanel

        parts = self._debugger
        panel = TracePanel(parts.shell, parts.session, parts.view, self.totals, self.pins)
        panel.run_from_requested.connect(lambda task: parts.shell.spawn(parts.run_from.task(task)))
        return panel
