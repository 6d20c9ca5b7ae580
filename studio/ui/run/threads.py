"""The thread picker: opening, naming, searching, deleting and exporting threads."""

from __future__ import annotations

import asyncio
import time

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QPushButton
from shiboken6 import isValid

from studio.core.errors import StudioError
from studio.debugger.managing import delete_thread, export_thread, rename_thread
from studio.debugger.session import Session
from studio.debugger.threads.history import ThreadInfo
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import Dialog, answered, ask
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry, EntryList, SearchBox
from studio.ui.kit.page import Page, copy_text
from studio.ui.kit.theme import M, color, draw_glyph, font, icon
from studio.ui.kit.widgets import Menu, caption, draw_text, label, styled
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.workspace.outputs import choose_output
from studio.ui.workspace.shell import Shell

_RECENT = 8
_LOOKS = {
    "done": ("check-circle", "success"),
    "paused": ("pause-circle", "warning"),
    "waiting": ("chat-circle-dots", "purple"),
    "error": ("x-circle", "danger"),
}


class ThreadPicker(QPushButton):
    def __init__(self, shell: Shell, session: Session, view: RunView, runs: RunCommands) -> None:
        super().__init__()
        self._shell, self._session, self._view, self._runs = shell, session, view, runs
        self.title = ""
        styled(self, "picker").setFixedWidth(210)
        self.setAccessibleName(tr("Thread"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(menu := Menu(self))
        menu.aboutToShow.connect(self._fill_menu)
        self._add_commands()
        self._view.changed.connect(self._retitle)
        self._retitle()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            box = QRectF(self.rect())
            draw_text(painter, box.adjusted(M, 0, -28, 0), self.title, font(), color("text"))
            caret = QRectF(box.right() - 22, box.center().y() - 6, 12, 12)
            draw_glyph(painter, "caret-down-bold", caret, color("muted"))

    def _add_commands(self) -> None:
        session = self._session

        def stored() -> bool:
            return bool(session.thread.events)

        self._commands = [
            Command(
                "thread.new",
                tr("New thread"),
                self._runs.open_thread,
                "thread/threads",
                "Ctrl+T",
                "plus",
                stored,
            ),
            Command(
                "thread.find",
                tr("Search threads…"),
                self._search,
                "thread/threads",
                "Ctrl+Shift+T",
                "magnifying-glass",
            ),
            Command(
                "thread.rename",
                tr("Rename thread…"),
                self._rename,
                "thread/threads",
                "",
                "pencil-simple",
                stored,
            ),
            Command(
                "thread.copy_id",
                tr("Copy the thread’s id"),
                lambda: copy_text(self, session.thread.id),
                "thread/threads",
                "",
                "copy",
                stored,
            ),
            Command(
                "thread.export",
                tr("Export thread…"),
                self._export,
                "thread/threads",
                "",
                "database",
                stored,
            ),
            Command(
                "thread.delete",
                tr("Delete thread…"),
                self._delete,
                "thread/threads",
                "",
                "trash",
                stored,
            ),
        ]
        self._shell.commands.add(*self._commands)

    def _retitle(self) -> None:
        thread = self._session.thread
        title = (
            tr("Thread: {name}", name=thread.name or thread.id)
            if thread.events
            else tr("New thread")
        )
        if title != self.title:
            self.title = title
            self.setAccessibleDescription(title)
            self.update()

    def _fill_menu(self) -> None:
        menu, shell = self.menu(), self._shell
        menu.clear()
        try:
            recent = self._session.recent_threads(_RECENT)
        except StudioError as error:
            self._view.report(error)
            recent = []
        for info in recent:
            text = f"{caption(info.name or info.id)}\t{caption(_detail(info))}"
            action = menu.addAction(icon(*look(info)), text)
            action.setFont(font(13, 600 if info.id == self._session.thread.id else 400))
            action.triggered.connect(
                lambda _=False, chosen=info.id: shell.spawn(self._runs.open_thread(chosen))
            )
        menu.addSeparator()
        menu.addActions([shell.commands[command.id] for command in self._commands])

    async def _search(self) -> None:
        dialog = _SearchDialog(self._shell, self._session)
        if await answered(dialog) and (entry := dialog.results.current()):
            await self._runs.open_thread(str(entry.value))

    async def _rename(self) -> None:
        thread = self._session.thread
        dialog, name = Dialog(self._shell, tr("Rename thread")), QLineEdit(thread.name)
        name.setAccessibleName(tr("Name"))
        dialog.body.addWidget(name)
        dialog.add_buttons(tr("Rename"))
        name.selectAll()
        name.setFocus()
        if await answered(dialog):
            rename_thread(self._session, name.text().strip())
            self._retitle()

    async def _delete(self) -> None:
        thread = self._session.thread
        title = tr("Delete “{name}”?", name=thread.name or thread.id)
        text = tr("All its branches and steps are deleted for good.")
        if await ask(self._shell, title, text, {"delete": tr("Delete")}):
            await self._runs.open_thread()
            await delete_thread(self._session, thread.id)

    async def _export(self) -> None:
        thread, shell = self._session.thread, self._shell
        name, filters = f"thread-{thread.id}.sqlite", "SQLite (*.sqlite *.db)"
        title = tr("Export for LangGraph’s SqliteSaver")
        if output := await choose_output(shell, shell.workspace.document, title, name, filters):
            shell.notify(tr("Writing {file}…", file=output.file.name), key="export")
            with output.writing() as file:
                names = await export_thread(self._session, file)
            text = tr("Wrote {file}. Its thread ids: {ids}.", file=file.name, ids=", ".join(names))
            shell.notify(text, "success", key="export")


class _SearchDialog(Dialog):
    def __init__(self, page: Page, session: Session) -> None:
        super().__init__(page, tr("Threads"), width=560)
        self._history, spawn = session.history, page.spawn
        self.results = EntryList(tr("Threads"))
        self.results.setFixedHeight(320)
        self.results.itemDoubleClicked.connect(self.accept)
        self._search = SearchBox(tr("Search names and stored values"), self.results)
        self._count = label("", "hint")
        self._typing = QTimer(self, singleShot=True, interval=120)
        self._typing.timeout.connect(lambda: spawn(self._find(self._search.text().strip())))
        self._search.textChanged.connect(lambda: self._typing.start())
        self.body.addWidget(self._search)
        self.body.addWidget(self.results)
        self.buttons.insertWidget(0, self._count)
        self._open = self.add_buttons(tr("Open"))
        self._search.setFocus()
        spawn(self._find(""))

    async def _find(self, text: str) -> None:
        found = await asyncio.to_thread(self._history.threads, text)
        if isValid(self) and text == self._search.text().strip():
            self.results.fill(
                [
                    Entry(
                        one.name or one.id,
                        self.accept,
                        *look(one),
                        _detail(one),
                        value=one.id,
                    )
                    for one in found
                ]
            )
            self.results.to_first()
            self._open.setEnabled(bool(found))
            self._count.setText(tr("{n} shown", n=len(found)) if found else tr("Nothing matches."))


def look(info: ThreadInfo) -> tuple[str, str]:
    return _LOOKS.get(info.status, _LOOKS["paused"])


def _detail(info: ThreadInfo) -> str:
    """The command line knows a thread by its id, which a name would hide."""
    time_text = when(info.updated)
    return time_text if info.name in ("", info.id) else f"{info.id}  ·  {time_text}"


def when(seconds: float) -> str:
    then = time.localtime(seconds)
    return time.strftime("%H:%M" if then[:3] == time.localtime()[:3] else "%Y-%m-%d", then)
