"""The trace, replay, cases and versions in the window."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject

from studio.documents import Capability
from studio.ui.cases.panel import CasesPanel
from studio.ui.cases.versions_panel import VersionsPanel
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall
from studio.ui.run.commands import RunCommands
from studio.ui.trace import sharing
from studio.ui.trace.panel import TracePanel
from studio.ui.trace.replaying import Replaying
from studio.ui.trace.tracking import Tracking


class Evals(QObject):
    def __init__(self, runs: RunCommands) -> None:
        view, shell = runs.view, runs.view.shell
        super().__init__(shell)
        has_code = view.document.can(Capability.LOCAL_CODE)
        self.tracking = Tracking(view)
        if has_code:
            view.session.options = replace(view.session.options, record=recall("record", True))
            self.replaying = Replaying(runs)
            self.cases, self.versions = CasesPanel(runs), VersionsPanel(view)
            shell.middle.add_tab("cases", tr("Cases"), self.cases, 40)
            shell.middle.add_tab("versions", tr("Versions"), self.versions, 50)
            sharing.add_command(view)
        self.trace = TracePanel(runs, self.tracking, has_code)
        shell.bottom.add_tab("trace", tr("Trace"), self.trace, 20, self.trace.tools)
        if view.document.target.is_shared_run:
            sharing.only_look(view)
