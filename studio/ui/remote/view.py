"""Shows a database or a server in the editor, through the debugger's own panels."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from studio.debugger.backends.remote.connection import RemoteConnection, RemoteThread
from studio.debugger.backends.remote.copying import copy_thread
from studio.debugger.backends.remote.session import RemoteSession, newest_branch
from studio.debugger.threads.history import History, ThreadInfo
from studio.documents import locate, open_document
from studio.protocol.events import Event, RunEnded, RunStarted
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import choose_path
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import button, tip
from studio.ui.remote import blocking
from studio.ui.remote.thread_list import ThreadList
from studio.ui.run.attention import Attention
from studio.ui.workspace import recent

if TYPE_CHECKING:
    from studio.ui.app.editor import Editor
    from studio.ui.app.window import Window

_WIDTH = 270
_RECENT = 8


class RemoteView(QObject):
    """Shows a database's threads beside a project's own, or a source with no project at all."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor, self._view = editor, editor.debugger.view
        session = self._view.session
        self._outside = session if isinstance(session, RemoteSession) else None
        self.source: RemoteConnection | None = None
        self.threads: ThreadList | None = None
        self._copy: QPushButton | None = None
        self._opening: asyncio.Task[None] | None = None
        self._displaced: list[QWidget] = []
        self._left_width = 0
        self._view.thread_opened.connect(self._follow)
        editor.close_hooks.append(self._let_go)
        if self._outside:
            self._take_over(self._outside)

    def browse(self, source: RemoteConnection) -> None:
        """List a source's threads in place of the node palette."""
        editor = self._editor
        self._remove_list()
        if not self._displaced:
            direct = Qt.FindChildOption.FindDirectChildrenOnly
            self._displaced = editor.left.findChildren(QWidget, options=direct)
            self._left_width = editor.left.width()
        self.source, self.threads = source, ThreadList(editor, source, self.refresh, self.close)
        self.threads.chosen.connect(self._choose)
        self.threads.listed.connect(self._listed)
        if source.address.kind != "server":
            text = tr("Copy into a project…") if self._outside else tr("Copy into this project")
            self._copy = button(text, lambda: editor.spawn(self._copy_thread()), "primary", "copy")
            self.threads.actions_column.addWidget(self._copy)
        for widget in self._displaced:
            widget.hide()
        layout = editor.left.layout()
        assert layout
        layout.addWidget(self.threads)
        editor.left.show()
        editor.resize_left(max(self._left_width, _WIDTH))
        self.threads.read()
        self._follow()

    async def refresh(self) -> None:
        """Read the list and the open thread again. After a lost connection, this mends it."""
        thread = self._view.session.thread
        if self.threads:
            self.threads.read()
        if self._outside and self._outside.is_server:
            if not self._view.busy:
                self._view.obstacle = None
                await self._outside.refresh()
                await self._outside.load()
        elif isinstance(thread, RemoteThread) and thread.events:
            await self._open(thread.id)

    async def close(self) -> None:
        if self._outside:
            await cast("Window", self._editor.window()).close_document()
            return
        await self._let_go()
        for widget in self._displaced:
            widget.show()
        self._displaced = []
        if isinstance(self._view.session.thread, RemoteThread):
            await self._editor.debugger.runs.open_thread()

    def _take_over(self, session: RemoteSession) -> None:
        editor, commands = self._editor, self._editor.commands
        editor.middle.hide_tabs(["python"])
        editor.right.hide_tabs(["inspector", "memory"])
        editor.bottom.hide_tabs(["problems", "console", "trace"])
        editor.bottom.hide_tabs([] if session.is_server else ["breakpoints"])
        editor.right.show_tab("state")
        commands.add(Command("outside.refresh", tr("Refresh"), self.refresh, "thread/threads"))
        commands.table["thread.find"] = replace(commands.table["thread.find"], run=self._search)
        self._view.changed.connect(self._block)
        self._view.heard.connect(self._heard)
        editor.workspace.path_changed.connect(self._block)
        self.browse(session.source)
        if session.is_server:
            editor.spawn(session.load())

    def _search(self) -> None:
        if self.threads:
            self._editor.left.show()
            self.threads.setFocus()

    def _heard(self, events: list[Event]) -> None:
        lost = self._outside and self._outside.lost
        if (
            self.threads
            and not lost
            and any(isinstance(event, RunStarted | RunEnded) for event in events)
        ):
            self.threads.read()

    def _listed(self, threads: list[ThreadInfo]) -> None:
        if self._outside:
            self._outside.history.recent = threads[:_RECENT]
        is_server = self._outside and self._outside.is_server
        if (
            threads
            and self._opening is None
            and not is_server
            and self._view.session.phase == "idle"
        ):
            self._choose(threads[0].id)

    def _choose(self, thread_id: str) -> None:
        if self._opening:
            self._opening.cancel()
        self._opening = self._editor.spawn(self._open(thread_id))

    async def _open(self, thread_id: str) -> None:
        runs, session = self._editor.debugger.runs, self._view.session
        if self._outside:
            known = session.info
            await runs.open_thread(thread_id)
            if session.info != known:
                self._editor.canvas.fit()
        elif self.source:
            thread = await self.source.load(thread_id)
            await runs.open_thread()
            session.thread, session.branch = thread, newest_branch(thread)
            self._view.refresh()
        self._view.come_forward()

    def _follow(self) -> None:
        thread = self._view.session.thread
        is_theirs = isinstance(thread, RemoteThread)
        if self.threads:
            self.threads.mark(thread.id if is_theirs else "")
        if self._copy:
            self._copy.setEnabled(is_theirs and bool(thread.events))
        self._block()

    def _block(self) -> None:
        view = self._view
        reasons = blocking.without_code() if self._outside else {}
        if self._outside and self._outside.is_server:
            reasons |= blocking.on_server(view)
        elif isinstance(view.session.thread, RemoteThread):
            reasons |= blocking.in_database(view)
        if reasons != self._editor.commands.blocked:
            self._editor.commands.block(reasons)
            for cards in self._editor.findChildren(Attention):
                cards.setEnabled("run.go" not in reasons)
                cards.setToolTip(tip(reasons.get("run.go", "")))

    async def _copy_thread(self) -> None:
        editor, source, thread = self._editor, self.source, self._view.session.thread
        assert source
        if self._outside:
            title = tr("Copy into the project in")
            if folder := await choose_path(editor, title, recent.projects_folder()):
                kinds = editor.workspace.kinds
                document = await asyncio.to_thread(lambda: open_document(locate(folder), kinds))
                with contextlib.closing(History(document.target)) as history:
                    await copy_thread(source, thread.id, history, document.program())
                await cast("Window", editor.window()).open(document)
            return
        await editor.compile_ahead()
        program = self._view.document.program()
        made = await copy_thread(source, thread.id, self._view.session.history, program)
        await editor.debugger.runs.open_thread(made)
        editor.notify(tr("Copied. Steps and forks now run this project’s code."), "success")

    def _remove_list(self) -> None:
        if self._opening:
            self._opening.cancel()
        if self.threads:
            self.threads.stop()
            self.threads.hide()
            self.threads.deleteLater()
        if self.source and not self._outside:
            self.source.close()
        self.source = self.threads = self._copy = self._opening = None

    async def _let_go(self) -> None:
        if self.threads:
            self._editor.resize_left(self._left_width)
        self._remove_list()
