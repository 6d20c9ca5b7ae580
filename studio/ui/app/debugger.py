"""Puts the debugger's parts into the shell."""

from __future__ import annotations

import asyncio
import contextlib

from PySide6.QtCore import QObject, QTimer

from studio.core.errors import StudioError
from studio.debugger.program import Program
from studio.documents import Capability
from studio.ui.chat.panel import ChatPanel
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall
from studio.ui.panels.console import ConsolePanel
from studio.ui.run import consent
from studio.ui.run.breakpoints import Breakpoints, BreakpointsPanel
from studio.ui.run.commands import RunCommands
from studio.ui.run.controls import Controls
from studio.ui.run.highlight import RunHighlight
from studio.ui.run.threads import ThreadPicker
from studio.ui.run.view import RunView
from studio.ui.state.memory import MemoryPanel
from studio.ui.state.panel import StatePanel
from studio.ui.timeline.panel import TimelinePanel
from studio.ui.workspace.shell import Shell

WARM_MS = 400
"""How long after a document is shown its spare runner starts."""


class Debugger(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        view = self.view = RunView(shell)
        shell.session = view.session
        view.attention_needed.connect(view.come_forward)
        python = recall(consent.setting_key(view.document.target, "python"), "")
        view.session.runners.python = python or None
        runs = self.runs = RunCommands(view)
        self.breakpoints = Breakpoints(view)
        self.controls = Controls(runs, self.breakpoints, RunHighlight(view))
        self.threads = ThreadPicker(runs)
        shell.top_right.insertWidget(shell.top_right.count() - 1, self.threads)
        self.state, self.chat = StatePanel(runs), ChatPanel(runs)
        self.timeline, self.console = TimelinePanel(runs), ConsolePanel(view)
        self.memory = MemoryPanel(view)
        listed = BreakpointsPanel(self.breakpoints)
        shell.right.add_tab("state", tr("State"), self.state, 5)
        shell.right.add_tab("chat", tr("Chat"), self.chat, 20)
        shell.right.add_tab("memory", tr("Memory"), self.memory, 30)
        shell.bottom.add_tab("timeline", tr("Timeline"), self.timeline, 10, self.timeline.tools)
        shell.bottom.add_tab("console", tr("Console"), self.console, 30, self.console.tools)
        shell.bottom.add_tab("breakpoints", tr("Breakpoints"), listed, 40, listed.tools)
        shell.bottom.show_tab("timeline")
        self._warming = QTimer(self, singleShot=True, interval=WARM_MS)
        self._warming.timeout.connect(lambda: shell.spawn(self._warm()))
        if view.document.can(Capability.LOCAL_CODE):
            self._warming.start()
        shell.close_hooks.append(self._close)
        self.reopening = shell.spawn(self._reopen())

    async def _reopen(self) -> None:
        """Go back to the thread that was used last."""
        session = self.view.session
        try:
            latest = await asyncio.to_thread(session.history.threads, limit=1)
            if latest and session.phase == "idle" and not session.thread.events:
                await self.runs.open_thread(latest[0].id)
            if self.runs.can_continue:
                self.view.come_forward()
        except StudioError as error:
            self.view.shell.notify(str(error), "error")

    async def _warm(self) -> None:
        document, session = self.view.document, self.view.session
        program = Program(document.target)
        if document.can(Capability.GENERATED_CODE):
            program = Program(document.target, "")
            with contextlib.suppress(StudioError):
                module = await asyncio.to_thread(document.prepare_python())
                program = Program(document.target, module.source, imports=module.imports)
        if session.phase == "idle":
            with contextlib.suppress(OSError, StudioError):  # the first run says what is wrong
                session.runners.warm(program, consent.is_trusted(document.target))

    async def _close(self) -> None:
        self._warming.stop()
