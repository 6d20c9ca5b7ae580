"""Puts the editor together: each feature installs itself in the shell."""

from __future__ import annotations

import asyncio
from importlib import import_module

from studio.documents import Capability, Document
from studio.ui.app import bars
from studio.ui.app.document_commands import document_commands
from studio.ui.app.saving import Saving
from studio.ui.canvas.palette import Palette
from studio.ui.canvas.panel import CanvasPanel
from studio.ui.inspector.panel import Inspector
from studio.ui.inspector.state_keys import KeysPanel
from studio.ui.panels.problems import ProblemsPanel
from studio.ui.panels.python import PythonPanel
from studio.ui.run import consent
from studio.ui.workspace.shell import Shell


class Editor(Shell):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.keeper = Saving(self)
        self.commands.add(*document_commands(self))
        self.canvas = CanvasPanel(self).canvas
        self.node_palette = Palette(self, self.canvas)
        self.python = PythonPanel(self)
        self.inspector = Inspector(self, self.canvas.operations)
        self.keys = KeysPanel(self)
        self.problems = ProblemsPanel(self)
        bars.fill(self, self.keeper)
        for failure in document.kinds.failures:
            self.notify(failure, "error")

    def complete(self) -> None:
        """Add what is about running. At start-up, the graph is shown before this is loaded."""
        from studio.ui.app.debugger import Debugger
        from studio.ui.app.evals import Evals
        from studio.ui.remote.view import RemoteView

        self.debugger = Debugger(self)
        self.evals = Evals(self.debugger.runs)
        self.production = RemoteView(self)
        self.problems.checker.request()  # only now: two threads that import at once can deadlock
        if self.workspace.document.can(Capability.ENTRY):
            self.spawn(asyncio.to_thread(_load_patcher))

    async def may_run(self) -> bool:
        await self.compile_ahead()
        return await consent.agreed(self.debugger.view)

    def take_focus(self) -> None:
        self.canvas.setFocus()


def _load_patcher() -> None:
    """Or the first edit would wait for it."""
    import_module("studio.source.patches.editing")
    import_module("studio.compiler.scopes")
