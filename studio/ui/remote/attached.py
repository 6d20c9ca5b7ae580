"""Shows a living program: its runs as they start and pause, and what it is waiting for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol, cast

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from studio.debugger.backends.attached.backend import AttachedBackend
from studio.debugger.backends.attached.processes import HostedThread
from studio.debugger.run_rules import RunRules
from studio.documents.read_only.attached import AttachedDocument
from studio.protocol.events import Printed
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import ask
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import XS, S
from studio.ui.kit.widgets import ElidedLabel, button, clear, column, frame, label, row, tip
from studio.ui.remote.thread_list import ThreadList
from studio.ui.run.breakpoints.keeping import Breakpoints
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.workspace.shell import Shell

_MOST_NOTICES = 4
_OUTPUT_KEPT = 200_000
_FOLLOW_MS, _LIST_MS = 30, 250
"""A test suite starts many runs in a second, and only the last of them need be drawn."""

Notice = tuple[str, str, Callable[[], object] | None]
"""A sentence, and the text and action of its button."""


class DebuggerParts(Protocol):
    shell: Shell
    rules: RunRules
    view: RunView
    runs: RunCommands
    breakpoints: Breakpoints


class AttachedView(QObject):
    def __init__(self, parts: DebuggerParts, threads: ThreadList) -> None:
        shell, view, points = parts.shell, parts.view, parts.breakpoints
        super().__init__(shell)
        self._shell, self._rules, self._view, self._runs = shell, parts.rules, view, parts.runs
        self._session = view.session
        cast(AttachedBackend, view.session.backend).may_use_clients = self._may_use_clients
        self._has_agreed = False
        self._output = ""
        document = self._document = cast(AttachedDocument, shell.workspace.document)
        self._processes = document.processes
        self._newest = ""
        """The thread whose run began last."""
        self._has_news = False
        """That run began after the window last went to a thread."""
        self._follows = True
        """New runs are shown as they start, until the user picks an older one."""
        self._unseen: dict[HostedThread, None] = {}
        """The threads that wait for the user, and have not been shown since."""
        self._read_for = "", 0
        """A thread is read again only once for each length, as a full disk may have less of it."""
        self._opening = False
        self._following = QTimer(self, singleShot=True)
        self._following.timeout.connect(lambda: shell.spawn(self._follow()))
        self._listing = QTimer(self, singleShot=True, interval=_LIST_MS)
        self._listing.timeout.connect(threads.read)
        self._add_commands()
        self._shown: list[str] = []
        self._notices, self.status = column(spacing=XS), ElidedLabel("", "hint")
        threads.actions_column.addLayout(self._notices)
        threads.actions_column.addWidget(self._command_box())
        threads.chosen.connect(self._chosen)
        given = [point for point in document.launch.breakpoints if point not in points.points]
        points.set([*points.points, *given])
        points.changed.connect(self._attend)
        shell.commands["run.middleware"].triggered.connect(self._attend)
        self._set_recording(recall("record", True))
        view.changed.connect(self._describe)
        view.thread_opened.connect(self._keep_output)
        self._processes.listeners.append(self._changed)
        shell.close_hooks.append(self._close)
        if document.launch.by_window:
            shell.bottom.show_tab("console")
            shell.spawn(self._run_command(anew=document.command is None))
        self._describe()

    def _add_commands(self) -> None:
        document, processes = self._document, self._processes

        def is_running() -> bool:
            return document.command is not None and document.command.status is None

        self._shell.commands.add(
            Command(
                "program.record",
                tr("Record replies"),
                lambda: self._set_recording(not self._session.options.record),
                "test/replay",
                checked=lambda: self._session.options.record,
            ),
            Command(
                "program.continue",
                tr("Continue all paused runs"),
                self._continue_all,
                "run/program",
                enabled=lambda: bool(self._held()),
            ),
            Command(
                "program.release",
                tr("Let the program go on"),
                processes.let_go,
                "run/program",
                enabled=lambda: bool(processes.kept_alive),
            ),
        )
        if document.launch.by_window:
            self._shell.commands.add(
                Command(
                    "program.restart",
                    tr("Run the command again"),
                    self._restart,
                    "run/program",
                    icon="arrow-counter-clockwise-bold",
                ),
                Command(
                    "program.stop",
                    tr("Stop the command"),
                    self._stop,
                    "run/program",
                    icon="stop-fill",
                    enabled=is_running,
                ),
            )

    def _command_box(self) -> QWidget:
        launch, commands = self._document.launch, self._shell.commands
        line = ElidedLabel(text := self._shell.secrets().hide(launch.line), "mono")
        line.setToolTip(tip(f"{text}\n{launch.folder}"))
        layout = row(column(line, self.status, spacing=0), spacing=0, margin=S)
        layout.setStretch(0, 1)
        for name in ("program.restart", "program.stop") if launch.by_window else ():
            layout.addWidget(commands.button(name, "icon"))
        return frame(layout, "box")

    def _attend(self) -> None:
        self._processes.attend(self._session.breakpoints, self._session.options)

    def _set_recording(self, on: bool) -> None:
        self._session.options = replace(self._session.options, record=on)
        remember("record", on)
        self._attend()

    async def _may_use_clients(self) -> bool:
        self._has_agreed = self._has_agreed or bool(
            await ask(
                self._shell,
                tr("Its clients are real"),
                tr(
                    "A fork runs inside your program, with this run’s own context. Its database "
                    "connections, models and tools are the real ones, and what they do is not "
                    "undone. Its nodes write nothing to the program’s checkpointer or store, "
                    "except through a worker that the program has running. The program does not "
                    "get the fork’s result."
                ),
                {"fork": tr("Fork in the program")},
            )
        )
        return self._has_agreed

    def _show_output(self, text: str) -> None:
        self._output = (self._output + text)[-_OUTPUT_KEPT:]
        self._view.heard.emit([Printed("", text, kept=False)])
        self._view.changed.emit()

    def _keep_output(self) -> None:
        """The console starts afresh for each thread, but the command belongs to none."""
        if self._output:
            self._view.heard.emit([Printed("", self._output, kept=False)])

    async def _run_command(self, anew: bool = True) -> None:
        command = self._document.start_command() if anew else self._document.command
        assert command
        self._follows = True
        self._show_output(f"$ {self._shell.secrets().hide(command.line)}\n")
        self._shell.commands.refresh()
        self._describe()
        await command.follow(self._show_output)
        self._describe()

    async def _stop(self) -> None:
        if command := self._document.command:
            await command.stop()

    async def _restart(self) -> None:
        await self._stop()
        await self._run_command()

    def _held(self) -> list[HostedThread]:
        return [thread for thread in self._processes.threads.values() if thread.is_held]

    async def _continue_all(self) -> None:
        shown = self._processes.threads.get(self._session.thread.id)
        for thread in self._held():
            if thread is not shown or thread.aside or not self._session.paused:
                thread.let_go()
        self._changed([])
        if self._session.paused and not (shown and shown.aside):
            await self._runs.resume()

    async def _back_to_own_run(self) -> None:
        session = self._session
        branch = next(filter(session.backend.holds, session.thread.branches))
        await session.switch_branch(branch)
        self._view.select(None)
        await self._runs.resume("pause")

    def _chosen(self, thread_id: str) -> None:
        self._follows = thread_id == self._newest

    def _changed(self, threads: list[HostedThread]) -> None:
        for thread in threads:
            if thread.awaits_user:
                self._unseen[thread] = None
            if thread.is_new:
                thread.is_new, self._newest, self._has_news = False, thread.id, True
        if not self._following.isActive():
            self._following.start(_FOLLOW_MS)
        if not self._listing.isActive():
            self._listing.start()
        if any(thread.id == self._session.thread.id for thread in threads):
            self._view.refresh_soon()  # What can be done with it may have changed.
        self._describe()

    async def _follow(self) -> None:
        if self._opening or self._rules.starting or QApplication.activeModalWidget():
            self._following.start(_LIST_MS)
        elif thread_id := self._next_to_show():
            self._opening, self._has_news = True, False
            try:
                await self._session.open_thread(thread_id, create=True)
            finally:
                self._opening = False
            if self._session.paused:
                self._view.come_forward()
                QApplication.alert(self._shell.window())
            self._following.start(_LIST_MS)

    def _next_to_show(self) -> str | None:
        """A pause takes the user from a thread that is at rest, but never from one in use."""
        session, shown = self._session, self._session.thread.id
        hosted = self._processes.threads.get(shown)
        self._unseen = {one: None for one in self._unseen if one.awaits_user and one is not hosted}
        if session.paused or (session.live and self._rules.stepping):
            return None
        is_behind = hosted and not session.live and hosted.count > len(session.thread.events)
        if hosted and is_behind and self._read_for != (shown, hosted.count):
            if self._view.selected and not hosted.paused:
                return None
            self._read_for = shown, hosted.count
            return shown
        if self._view.selected or (hosted and (hosted.aside or hosted.awaits_user)):
            return None
        if self._unseen:
            return next(iter(self._unseen)).id
        is_busy = session.live or (hosted and session.branch and session.branch.id in hosted.forks)
        follows = self._follows and self._has_news and not is_busy and self._newest != shown
        return self._newest if follows else None

    def _describe(self) -> None:
        self.status.setText(self._status())
        notices = self._waiting_for()
        if (shown := [self._status(), *(notice[0] for notice in notices)]) == self._shown:
            return
        self._shown = shown
        self._shell.commands.refresh()
        clear(self._notices)
        for text, name, act in notices:
            layout = column(label(text, wrap=True), spacing=XS, margin=S)
            if act:
                layout.addWidget(button(name, partial(self._shell.call, act)))
            self._notices.addWidget(frame(layout, "warning"))

    def _status(self) -> str:
        command, count = self._document.command, len(self._processes.connected)
        if command and command.status is not None:
            return tr("Exited with status {status}", status=command.status)
        if count:
            return tr("Processes connected: {n}", n=count)
        if self._newest:
            return tr("No process is connected")
        return tr("Waiting for its first run")

    def _waiting_for(self) -> list[Notice]:
        notices: list[Notice] = []
        hosted = self._processes.threads.get(self._session.thread.id)
        is_in_stack = hosted and hosted.paused and hosted.paused.blocks_loop
        if not is_in_stack and any(one.blocks_loop for one in self._held()):
            said = tr("A pause blocks the program’s event loop, so its other work waits too.")
            notices.append((said, "", None))
        if hosted and hosted.aside:
            said = tr("The program’s own run is still paused.")
            notices.append((said, tr("Go back to it"), self._back_to_own_run))
        if others := [one for one in self._held() if one is not hosted]:
            said = tr("Other runs that are paused: {n}", n=len(others))
            notices.append((said, tr("Continue all"), self._continue_all))
        for reason in dict.fromkeys(one.kept_alive for one in self._processes.kept_alive):
            said = translated(reason).replace("_", "_\u200b")  # A test's long name can then wrap.
            notices.append((said, tr("Let it go on"), self._processes.let_go))
        return notices[:_MOST_NOTICES]

    async def _close(self) -> None:
        self._processes.listeners.remove(self._changed)
        self._following.stop()
        self._listing.stop()
