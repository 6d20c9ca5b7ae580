"""Puts the trace, replay, cases, experiments and versions into the shell."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject

from studio.debugger.backends.abilities import Ability
from studio.ui.app.debugger import Debugger
from studio.ui.cases.panel import CasesPanel
from studio.ui.cases.versions_panel import VersionsPanel
from studio.ui.experiments.commands import Experiments
from studio.ui.experiments.panel import ExperimentsPanel
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall
from studio.ui.trace import sharing
from studio.ui.trace.panel import TracePanel
from studio.ui.trace.pins import Pins
from studio.ui.trace.replay_commands import ReplayCommands
from studio.ui.trace.totals import TraceTotals


class Evals(QObject):
    def __init__(self, debugger: Debugger) -> None:
        shell, rules, view, runs = debugger.shell, debugger.rules, debugger.view, debugger.runs
        session = debugger.session
        super().__init__(shell)
        self.totals = TraceTotals(shell, session, view)
        self.pins: Pins | None = None
        if session.can(Ability.LOCAL_CODE):
            session.options = replace(session.options, record=recall("record", True))
            self.pins = Pins(shell, session, view, self.totals)
            self.replay_commands = ReplayCommands(shell, rules, view, runs, self.pins)
            self.cases = CasesPanel(shell, rules, view, runs)
            self.versions = VersionsPanel(shell, session, view)
            shell.middle.add_tab("cases", tr("Cases"), self.cases, 40)
            shell.middle.add_tab("versions", tr("Versions"), self.versions, 50)
            self.experiments = Experiments(shell, rules, view, runs)
            self.results = ExperimentsPanel(shell, view, self.experiments)
            self.results.add_tab(45)
            debugger.timeline.track.experiment_requested.connect(self.results.bring_up)
            for command in ("run.times", "run.blame"):
                debugger.timeline.beside.addWidget(shell.commands.button(command))
        if session.can(Ability.MANAGE_THREADS):
            sharing.add_share_command(shell, rules)
        self.trace = TracePanel(shell, session, view, self.totals, self.pins)
        run_from = debugger.run_from
        self.trace.run_from_requested.connect(lambda task: shell.spawn(run_from.task(task)))
        shell.bottom.add_tab("trace", tr("Trace"), self.trace, 20, self.trace.tools)
        if not session.can(Ability.OTHER_THREADS):
            sharing.make_read_only(shell)
