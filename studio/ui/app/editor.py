"""Puts the editor together: each feature installs itself in the shell."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from studio.documents.document import Capability, Document
from studio.documents.read_only.attached import AttachedDocument
from studio.model.agents import is_prebuilt
from studio.target import DataFolder
from studio.ui.app import bars
from studio.ui.app.debugger import Debugger
from studio.ui.app.document_commands import document_commands
from studio.ui.app.evals import Evals
from studio.ui.app.saving import Saving
from studio.ui.canvas.palette import Palette
from studio.ui.canvas.panel import CanvasPanel
from studio.ui.inspector.panel import Inspector
from studio.ui.inspector.state_keys import KeysPanel
from studio.ui.panels.problems import ProblemsPanel
from studio.ui.panels.python import PythonPanel
from studio.ui.remote.attached import AttachedView
from studio.ui.remote.following import Following
from studio.ui.remote.recorded import RecordedView
from studio.ui.remote.view import RemoteView
from studio.ui.run import consent
from studio.ui.workspace.shell import Shell


class Editor(Shell):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(document, lambda: consent.ask_trust(self, self.debugger.session))
        self.setParent(window)  # Later, Qt would restyle each of its widgets for that.
        self.saving = Saving(self)

        self.commands.add(*document_commands(self, self.saving, lambda: self.keys.add_key()))
        self.canvas = CanvasPanel(self).canvas
        self.node_palette = Palette(self, self.canvas)
        self.python = PythonPanel(self)
        self.inspector = Inspector(self, self.canvas.operations)
        self.keys = KeysPanel(self)
        self.problems = ProblemsPanel(self)
        bars.fill(self, self.saving)
        debugger = self.debugger = Debugger(self)
        self.evals = Evals(debugger)
        # Choosing a first tab shows its region, so the user's layout is restored after that.
        self.restore_layout()
        if document.can(Capability.LOCAL_CODE) and (
            document.why_no_edits or all(map(is_prebuilt, document.project.graphs.values()))
        ):
            self.hide_palette()
        if document.can(Capability.LOCAL_CODE):
            self.fold_bottom()
        self.remote = RemoteView(
            self, debugger.rules, debugger.view, debugger.runs, self.canvas.fit
        )
        self.following = Following(self, debugger.view)
        if isinstance(document.target, DataFolder):
            self.recorded = RecordedView(self, debugger.view, debugger.runs, self.canvas.fit)
        if isinstance(document, AttachedDocument):
            debugger.console.shows_command = document.launch.by_window
            self.program = AttachedView(debugger, self.recorded.threads)

        for failure in document.kinds.failures:
            self.notify(failure, "error")

    def take_focus(self) -> None:
        self.canvas.setFocus()
