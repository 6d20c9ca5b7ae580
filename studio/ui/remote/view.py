"""Shows a database or a server in the editor, through the debugger's own panels."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QPushButton

from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.opening import open_backend
from studio.debugger.backends.remote.backend import RemoteBackend
from studio.debugger.backends.remote.copying import copy_thread
from studio.debugger.run_rules import RunRules
from studio.debugger.threads.history import ThreadInfo
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.protocol.events import Event, RunEnded, RunStarted
from studio.ui.kit.dialogs.base import choose_path
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import button, discard
from studio.ui.remote.blocking import blocked
from studio.ui.remote.thread_list import WIDTH, ThreadList, heading_of
from studio.ui.remote.window import DocumentWindow
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.workspace import recent
from studio.ui.workspace.shell import Shell


class RemoteView(QObject):
    """Lists remote threads: a database's beside a project's own, or those of the open document."""

    def __init__(
        self,
        shell: Shell,
        rules: RunRules,
        view: RunView,
        runs: RunCommands,
        fit_canvas: Callable[[], None],
    ) -> None:
        super().__init__(shell)
        self._shell, self._rules, self._view, self._runs = shell, rules, view, runs
        self._fit_canvas = fit_canvas
        session = self._session = rules.session
        self.threads: ThreadList | None = None
        self._backend: RemoteBackend | None = None
        """The backend whose threads are listed."""
        self._copy: QPushButton | None = None
        self._opening: asyncio.Task[None] | None = None
        self._left_width = 0
        self._view.thread_opened.connect(self._follow)
        self._shell.close_hooks.append(self._close_list)
        if not self.has_code:
            self._view.changed.connect(self._block)
        if session.backend.address:
            self._take_over(cast(RemoteBackend, session.backend))
        self._block()

    @property
    def has_code(self) -> bool:
        return self._session.can(Ability.LOCAL_CODE)

    @property
    def _is_own(self) -> bool:
        """Whether the listed threads are the session's own, and not shown beside a project's."""
        return self._backend is self._session.backend

    @property
    def _can_run(self) -> bool:
        return self._is_own and self._session.can(Ability.RUN)

    def browse(self, backend: RemoteBackend) -> None:
        """List a backend's threads in place of the node palette."""
        shell = self._shell
        if self.threads is None:
            self._left_width = shell.left.width()
        self._remove_list()
        self._backend = backend
        heading, read = heading_of(backend.address), backend.connection.threads
        self.threads = ThreadList(shell, heading, read, self.refresh, self.close)
        self.threads.chosen.connect(self._choose)
        self.threads.listed.connect(self._listed)
        if Ability.COPY_THREADS not in backend.missing:
            text = tr("Copy into a project…") if self._is_own else tr("Copy into this project")
            self._copy = button(text, lambda: shell.spawn(self._copy_thread()), "primary", "copy")
            self.threads.actions_column.addWidget(self._copy)
        shell.replace_palette(self.threads, max(self._left_width, WIDTH))
        self.threads.read()
        self._follow()

    async def refresh(self) -> None:
        """Read the list and the open thread again, which also mends a lost connection."""
        session = self._session
        if self.threads:
            self.threads.read()
        if self._can_run:
            if not self._rules.busy:
                self._view.obstacle = None
                await session.refresh()
                await session.load()
        elif session.thread_backend.address and session.thread.events:
            await self._open(session.thread.id)

    async def close(self) -> None:
        if self._is_own:
            await cast(DocumentWindow, self._shell.window()).close_document()
            return
        await self._close_list()
        self._shell.restore_palette()
        if self._session.thread_backend.address:
            await self._runs.open_thread()

    def _take_over(self, backend: RemoteBackend) -> None:
        shell = self._shell
        can_run = self._session.can(Ability.RUN)
        shell.middle.hide_tabs(["python"])
        shell.right.hide_tabs(["inspector", "memory"])
        shell.bottom.hide_tabs(["problems", "console", "trace"])
        shell.bottom.hide_tabs([] if can_run else ["breakpoints"])
        shell.right.show_tab("state")
        self._view.heard.connect(self._on_events)
        shell.workspace.path_changed.connect(self._block)
        self.browse(backend)
        assert self.threads
        self.threads.take_over_commands(shell)
        if can_run:
            shell.spawn(self._session.load())

    def _on_events(self, events: list[Event]) -> None:
        changed = any(isinstance(event, RunStarted | RunEnded) for event in events)
        if self.threads and changed and not self._session.lost:
            self.threads.read()

    def _listed(self, threads: list[ThreadInfo]) -> None:
        """Where no thread can be started, open the newest, so that there is something to see."""
        untouched = self._opening is None and self._session.phase == "idle"
        if threads and untouched and not self._can_run:
            self._choose(threads[0].id)

    def _choose(self, thread_id: str) -> None:
        if self._opening:
            self._opening.cancel()
        self._opening = self._shell.spawn(self._open(thread_id))

    async def _open(self, thread_id: str) -> None:
        session = self._session
        if self._is_own:
            known = session.info
            await self._runs.open_thread(thread_id)
            if session.info != known:
                self._fit_canvas()
        elif backend := self._backend:
            thread = await backend.read(thread_id)
            await self._runs.open_thread()
            await session.show_thread(thread, backend)
            self._view.refresh()
        self._view.come_forward()

    def _follow(self) -> None:
        thread, is_remote = self._session.thread, bool(self._session.thread_backend.address)
        if self.threads:
            self.threads.mark(thread.id if is_remote else "")
        if self._copy:
            self._copy.setEnabled(is_remote and bool(thread.events))
        self._block()

    def _block(self) -> None:
        shell = self._shell
        shell.commands.block(blocked(self._rules, shell.commands.table, shell.workspace.path))

    async def _copy_thread(self) -> None:
        shell, backend, thread = self._shell, self._backend, self._session.thread
        assert backend
        if self._is_own:
            title = tr("Copy into the project in")
            if folder := await choose_path(shell, title, recent.projects_folder()):
                kinds = shell.workspace.kinds
                document = await asyncio.to_thread(lambda: open_document(locate(folder), kinds))
                with contextlib.closing(open_backend(document.target)) as local:
                    await copy_thread(backend, thread.id, local.history, document.program())
                shell.workspace.open_requested.emit(document)
            return
        await shell.compile_ahead()
        program = shell.workspace.document.program()
        made = await copy_thread(backend, thread.id, self._session.history, program)
        await self._runs.open_thread(made)
        shell.notify(tr("Copied. Steps and forks now run this project’s code."), "success")

    def _remove_list(self) -> None:
        if self._opening:
            self._opening.cancel()
        if self.threads:
            self.threads.stop()
            discard(self.threads)
        if self._backend and not self._is_own:
            self._backend.close()
        self._backend = self.threads = self._copy = self._opening = None

    async def _close_list(self) -> None:
        if self.threads:
            self._shell.resize_left(self._left_width)
        self._remove_list()
