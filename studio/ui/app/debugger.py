"""Puts the debugger's parts into the shell."""

from __future__ import annotations

import asyncio
import contextlib
from functools import cached_property, partial

from PySide6.QtCore import QObject

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.debugger.backends.abilities import Ability
from studio.debugger.program import Program
from studio.debugger.run_rules import RunRules
from studio.documents.document import Capability
from studio.ui.chat.panel import ChatPanel
from studio.ui.code.debugging import LineDebugging
from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import keyboard
from studio.ui.panels.console import ConsolePanel
from studio.ui.run import consent
from studio.ui.run.breakpoints.keeping import Breakpoints
from studio.ui.run.breakpoints.panel import BreakpointsPanel
from studio.ui.run.commands import RunCommands
from studio.ui.run.controls import Controls
from studio.ui.run.highlight import RunHighlight
from studio.ui.run.threads import ThreadPicker
from studio.ui.run.view import RunView
from studio.ui.state.files import FilesPanel
from studio.ui.state.memory import MemoryPanel
from studio.ui.state.panel import StatePanel
from studio.ui.state.todos import TodosPanel
from studio.ui.timeline.panel import TimelinePanel
from studio.ui.timeline.run_from import RunFrom
from studio.ui.workspace.shell import Shell

WARM_MS = 400
"""How long after a document is shown its spare runner starts."""


class Debugger(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shell, self._document = shell, shell.workspace.document
        session = self.session = self._document.session()
        shell.secrets = session.history.secrets
        consent.restore_settings(session)
        rules = self.rules = RunRules(session)
        view = self.view = RunView(rules, shell)
        view.graph_loaded.connect(self._document.reveal)
        view.attention_needed.connect(self._call_attention)
        view.changed.connect(self._dismiss_call)
        view.show_requested.connect(self._show_run)
        runs = self.runs = RunCommands(shell, rules, view)
        self.breakpoints = Breakpoints(shell, session)
        highlight = RunHighlight(shell.workspace, session, view)
        self.controls = Controls(shell, rules, view, runs, self.breakpoints, highlight)
        self.run_from = RunFrom(shell, rules, runs)
        self.threads = ThreadPicker(shell, session, view, runs)
        shell.top_right.insertWidget(shell.top_right.count() - 1, self.threads)
        self.state = StatePanel(shell, session, view, runs)
        self.timeline = TimelinePanel(shell, session, view)
        self.console = ConsolePanel(shell, session, view)
        listed = partial(BreakpointsPanel, shell, self.breakpoints)
        shell.right.add_tab("state", tr("State"), self.state, 5)
        shell.right.add_tab("chat", tr("Chat"), lambda: self.chat, 20)
        self.todos, self.files = TodosPanel(shell, view), FilesPanel(shell, view)
        self.todos.add_tab(tr("Todos"), 22)
        self.files.add_tab(tr("Files"), 24)
        shell.right.add_tab("memory", tr("Memory"), lambda: self.memory, 30)
        shell.bottom.add_tab("timeline", tr("Timeline"), self.timeline, 10)
        shell.bottom.add_tab("console", tr("Console"), self.console, 30)
        shell.bottom.add_tab("breakpoints", tr("Breakpoints"), listed, 40)
        self.lines = LineDebugging(shell, view, runs, self.breakpoints)
        shell.bottom.show_tab("timeline")
        view.changed.connect(self._make_room_for_run)
        self._warming = shell.spawn(self._warm())
        shell.close_hooks.append(self._close)
        self.reopening = shell.spawn(self._reopen())

    @cached_property
    def chat(self) -> ChatPanel:
        return ChatPanel(self.shell, self.session, self.view, self.runs)

    @cached_property
    def memory(self) -> MemoryPanel:
        return MemoryPanel(self.shell, self.session, self.view)

    def _show_run(self, needs_user: bool = False) -> None:
        right = self.shell.right
        is_watched = right.current in ("todos", "files", "stack") and not needs_user
        if right.current == "chat" or is_watched or self._is_writing_beside():
            return
        if right.current != "state" and self._has_focus_beside():
            right.bar.setFocus()  # Qt would pass it to the first button, which may be “Approve”.
        right.show_tab("state")

    def _make_room_for_run(self) -> None:
        if self.view.busy or self.view.step:
            self.shell.bottom.unfold()

    def _call_attention(self) -> None:
        self._show_run(needs_user=True)
        if self.shell.right.current not in ("chat", "state"):
            show = (tr("Show"), partial(self._show_run, needs_user=True))
            self.shell.notify(tr("The run needs you."), "warning", [show], key="attention")

    def _dismiss_call(self) -> None:
        if self.view.busy and not self.session.prompt:
            self.shell.notices.dismiss("attention")

    def _has_focus_beside(self) -> bool:
        focused = self.shell.window().focusWidget()
        return focused is not None and self.shell.right.isAncestorOf(focused)

    def _is_writing_beside(self) -> bool:
        return keyboard().is_writing and self._has_focus_beside()

    async def _reopen(self) -> None:
        """Go back to the thread that was used last."""
        session = self.session
        try:
            latest = await asyncio.to_thread(session.recent_threads, 1)
            if latest and session.phase == "idle" and not session.thread.events:
                await self.runs.open_thread(latest[0].id)
            if self.rules.can_continue:
                self._show_run()
        except StudioError as error:
            self.shell.notify(str(error), "error")

    async def _warm(self) -> None:
        document, session = self._document, self.session
        if not session.can(Ability.LOCAL_CODE):
            return
        await asyncio.sleep(WARM_MS / 1000)
        # Read from its file, a notebook would be made into a script again.
        text = document.texts().get(document.target.file, b"").decode(errors="replace")
        program = Program(document.target, text=text)
        if document.can(Capability.GENERATED_CODE):
            program = Program(document.target, "")
            with suppressed(ErrorCode.COMPILE):
                module = await asyncio.to_thread(document.prepare_python())
                program = Program(document.target, module.source, imports=module.imports)
        if session.phase == "idle":
            with contextlib.suppress(OSError, StudioError):  # The first run reports any fault.
                session.runners.warm(program, consent.is_trusted(document.target))

    async def _close(self) -> None:
        self._warming.cancel()  # It would start a runner that nothing ends.
        self.view.close()
        self.rules.close()  # No step is shown now, so nothing reads the closed database.
        await self.session.close()
