"""The trace, replay, cases and versions in the window."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject

from studio.documents.outside import OutsideDocument
from studio.ui.debug.runs import Runs
from studio.ui.evals import sharing
from studio.ui.evals.cases_panel import CasesPanel
from studio.ui.evals.replaying import Replaying
from studio.ui.evals.trace_panel import TracePanel
from studio.ui.evals.tracking import Tracking
from studio.ui.evals.versions_panel import VersionsPanel
from studio.ui.i18n import tr
from studio.ui.preferences import recall


class Evals(QObject):
    def __init__(self, runs: Runs) -> None:
        view, shell = runs.view, runs.view.shell
        super().__init__(shell)
        has_code = not isinstance(view.document, OutsideDocument)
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
