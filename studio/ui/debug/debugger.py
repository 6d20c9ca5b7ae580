"""Puts the debugger's parts into the shell."""

from __future__ import annotations

import asyncio
import contextlib

from PySide6.QtCore import QObject, QTimer

from studio.compiler.module import CompileError
from studio.debugger.program import Program
from studio.documents.outside import OutsideDocument
from studio.protocol.database import StorageError
from studio.protocol.requests import Refused
from studio.ui.debug import consent
from studio.ui.debug.breakpoints import Breakpoints, BreakpointsPanel
from studio.ui.debug.chat import ChatPanel
from studio.ui.debug.console import ConsolePanel
from studio.ui.debug.controls import Controls
from studio.ui.debug.highlight import Highlighter
from studio.ui.debug.memory import MemoryPanel
from studio.ui.debug.runs import Runs
from studio.ui.debug.state_panel import StatePanel
from studio.ui.debug.threads import ThreadPicker
from studio.ui.debug.timeline import TimelinePanel
from studio.ui.debug.view import RunView
from studio.ui.i18n import tr
from studio.ui.preferences import recall
from studio.ui.shell import Shell


class Debugger(QObject):
    def __init__(self, shell: Shell, warm_ms: int) -> None:
        super().__init__(shell)
        view = self.view = RunView(shell)
        shell.session = view.session
        view.attention_needed.connect(view.come_forward)
        python = recall(consent.setting_key(view.document.target, "python"), "")
        view.session.runners.python = python or None
        runs = self.runs = Runs(view)
        self.breakpoints = Breakpoints(view)
        self.controls = Controls(runs, self.breakpoints, Highlighter(view))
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
        self._warming = QTimer(self, singleShot=True, interval=warm_ms)
        self._warming.timeout.connect(lambda: shell.spawn(self._warm()))
        if not isinstance(view.document, OutsideDocument):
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
        except (StorageError, Refused) as error:
            self.view.shell.notify(str(error), "error")

    async def _warm(self) -> None:
        document, session = self.view.document, self.view.session
        program = Program(document.target)
        if document.is_drawn:
            program = Program(document.target, "")
            with contextlib.suppress(CompileError):
                module = await asyncio.to_thread(document.prepare_python())
                program = Program(document.target, module.source, imports=module.imports)
        if session.phase == "idle":
            with contextlib.suppress(OSError, Refused):  # the first run says what is wrong
                session.runners.warm(program, consent.is_trusted(document.target))

    async def _close(self) -> None:
        self._warming.stop()
