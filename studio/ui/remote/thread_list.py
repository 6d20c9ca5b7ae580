"""The threads of a database, a server or a data folder, a page at a time."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, QSize, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from studio.core.errors import StudioError
from studio.debugger.backends.remote.connection import ThreadPage
from studio.debugger.threads.history import ThreadInfo
from studio.protocol.addresses import Address
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry, EntryList, SearchBox, draw_selection
from studio.ui.kit.notices import banner
from studio.ui.kit.page import Page
from studio.ui.kit.theme import S, color, font
from studio.ui.kit.widgets import (
    ElidedLabel,
    Glyph,
    ModelIndex,
    button,
    clear,
    column,
    draw_text,
    draw_tile,
    label,
    row,
    tip,
)
from studio.ui.run.threads import look, when
from studio.ui.workspace.shell import Shell

PAGE = 50
WIDTH = 270
Act = Callable[[], Coroutine[Any, Any, None]]
ReadPage = Callable[[str, int, int], Awaitable[ThreadPage]]
"""It takes the text to search for, a limit and an offset."""


class Heading(NamedTuple):
    glyph: str
    title: str
    place: str
    about: str
    close: str
    search: str


def heading_of(address: Address) -> Heading:
    if address.kind == "server":
        words = tr("LangGraph server"), tr("Detach"), tr("A thread’s id")
        return Heading("cloud", address.title, address.place, *words)
    words = tr("Read-only"), tr("Close the database"), tr("Search ids")
    return Heading("database", address.title, address.place, *words)


class ThreadList(QWidget):
    chosen = Signal(str)
    listed = Signal(object)
    """Emitted with the first page, when nothing is searched for."""

    def __init__(
        self, page: Page, heading: Heading, read: ReadPage, refresh: Act, close: Act
    ) -> None:
        super().__init__()
        self._page, self._read_page = page, read
        self._refresh = refresh
        self._offset = 0
        self._reading: asyncio.Task[None] | None = None
        self._current = ""
        title = ElidedLabel(heading.title, "strong")
        title.setToolTip(tip(heading.place))
        about = ElidedLabel(heading.about, "hint")
        glyph = Glyph(heading.glyph, "accent", 28, tile=True)
        head = row(glyph, column(title, about, spacing=0))
        head.setStretch(1, 1)
        head.addWidget(button(heading.close, partial(page.call, close), "icon", "x"))
        self.entries = EntryList(tr("Threads"))
        self.entries.setItemDelegate(_TwoLines(self.entries))
        self.entries.currentRowChanged.connect(self._moved)
        self.search = SearchBox(heading.search, self.entries)
        self._typing = QTimer(self, singleShot=True, interval=200)
        self._typing.timeout.connect(lambda: self.read(0))
        self.search.textChanged.connect(lambda: self._typing.start())
        self.count = label("", "hint")
        self._newer = button(tr("Newer threads"), lambda: self._turn(-1), "icon", "caret-left")
        self._older = button(tr("Older threads"), lambda: self._turn(1), "icon", "caret-right")
        again = button(tr("Refresh"), partial(page.call, refresh), "icon", "arrows-clockwise")
        self._problem, self.actions_column = column(), column()
        pager = row(self.count, None, again, self._newer, self._older, spacing=0)
        layout = column(head, self.search, self._problem, self.entries, pager, self.actions_column)
        self.setLayout(layout)
        self.setFocusProxy(self.search)

    def take_over_commands(self, shell: Shell) -> None:
        """Where these are the document's own threads, the menu searches and refreshes them."""

        def search() -> None:
            shell.left.show()
            self.setFocus()

        commands = shell.commands
        commands.add(Command("remote.refresh", tr("Refresh"), self._refresh, "thread/threads"))
        commands.table["thread.find"] = replace(commands.table["thread.find"], run=search)

    def read(self, offset: int | None = None) -> None:
        """Show the page that begins here; by default the same one again."""
        if self._reading:
            self._reading.cancel()
        self._reading = self._page.spawn(self._read(self._offset if offset is None else offset))

    def stop(self) -> None:
        self._typing.stop()
        if self._reading:
            self._reading.cancel()

    def mark(self, thread_id: str) -> None:
        self._current = thread_id
        ids = [entry.value for entry in self.entries.entries]
        self.entries.setCurrentRow(ids.index(thread_id) if thread_id in ids else -1)

    def _turn(self, pages: int) -> None:
        self.read(max(self._offset + pages * PAGE, 0))

    async def _read(self, offset: int) -> None:
        search = self.search.text().strip()
        self.count.setText(tr("Reading…"))
        clear(self._problem)
        try:
            found = await self._read_page(search, PAGE, offset)
        except StudioError as error:
            self.count.setText("")
            self._problem.addWidget(banner(str(error), "error"))
            return
        self._offset, last = offset, offset + len(found.threads)
        self.entries.blockSignals(True)
        self.entries.fill(list(map(_entry, found.threads)))
        self.mark(self._current)
        self.entries.blockSignals(False)
        shown = {"first": f"{offset + 1:,}", "last": f"{last:,}", "total": f"{found.total:,}"}
        self.count.setText(tr("{first}–{last} of {total}", **shown) if last else tr("No threads"))
        self._newer.setEnabled(offset > 0)
        self._older.setEnabled(last < found.total)
        if not (offset or search):
            self.listed.emit(found.threads)

    def _moved(self) -> None:
        if (entry := self.entries.current()) and entry.value != self._current:
            self._current = str(entry.value)
            self.chosen.emit(self._current)


def _entry(info: ThreadInfo) -> Entry:
    looks = {"running": ("play-circle", "accent"), "": ("question", "muted")}
    glyph, token = looks.get(info.status) or look(info)
    parts = [when(info.updated) if info.updated else "", info.graph or (info.name and info.id)]
    detail, about = " · ".join(filter(None, parts)), f"{info.name}\n{info.id}".strip()
    # The tests of one file would all begin with its path.
    title = (info.graph and info.name.partition(".py::")[2]) or info.name or info.id
    return Entry(title, lambda: None, glyph, token, detail, about, info.id)


class _TwoLines(QStyledItemDelegate):
    """Many threads begin with the same words, so the time and the id always show."""

    def __init__(self, view: EntryList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(100, 44)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        entry, box = self._view.entries[index.row()], QRectF(option.rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_selection(painter, option)
        draw_tile(painter, entry.glyph, QRectF(box.left() + 5, box.top() + 10, 24, 24), entry.token)
        draw_text(painter, box.adjusted(38, 4, -S, -22), entry.title, font(), color("text"))
        draw_text(painter, box.adjusted(38, 22, -S, -5), entry.detail, font(11), color("muted"))
