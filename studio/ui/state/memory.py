"""The Memory tab, which browses and edits the long-term store that all threads share."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.paths import parse_path, path_text
from studio.debugger.backends.abilities import Ability
from studio.debugger.session import Session
from studio.protocol.database import STORE_FILE
from studio.protocol.events import Event, Paused, RunEnded
from studio.protocol.loading import LoadReport
from studio.protocol.requests import Request
from studio.protocol.services import DeleteMemory, ListMemories, MemoryItem, MemoryPage, PutMemory
from studio.ui.kit.dialogs.base import answered, ask
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.paging import Pager
from studio.ui.kit.feed.rows import Block, Caption, CardRow, Row, RowAction
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.lists import filter_field
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import EmptyState, button, column, label, row
from studio.ui.run import consent
from studio.ui.run.view import RunView
from studio.ui.run.words import date_text, place
from studio.ui.values.fields import JsonField, choice_text
from studio.ui.values.messages import SHORT
from studio.ui.values.shapes import clipped
from studio.ui.workspace.shell import Shell

T = TypeVar("T")


class MemoryPanel(QWidget):
    def __init__(self, shell: Shell, session: Session, view: RunView) -> None:
        super().__init__(shell)
        self._shell, self._session, self._spawn = shell, session, shell.spawn
        self._reading = self._stale = False
        self._pager = Pager(self, self.reload)
        self.feed = Feed(tr("Memories"))
        self._search = filter_field(tr("Search memories"))
        self._typing = QTimer(self, singleShot=True, interval=200)
        self._typing.timeout.connect(self.reload)
        self._search.textChanged.connect(lambda: self._typing.start())
        add = button(tr("Add a memory"), lambda: self._spawn(self._edit(None)), "icon", "plus")
        again = button(tr("Read again"), self.reload, "icon", "arrow-clockwise")
        bar = row(self._search, add, again, spacing=XS)
        bar.setContentsMargins(M, M, S, S)
        self._empty = EmptyState("brain", "")
        self._source = label("", "hint", wrap=True)
        self._source.setContentsMargins(M, 0, M, S)
        layout = column(bar, self._source, self.feed, self._empty, spacing=0)
        layout.setStretch(2, 1)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._search)
        self._show(MemoryPage([], 0, []))
        view.heard.connect(self._on_events)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        session = self._session
        self._stale = (
            bool(session.backend.report) or (session.target.data_folder / STORE_FILE).exists()
        )
        if self._stale and not self._reading:
            self._reading = True
            self._spawn(self._read())

    def _on_events(self, events: list[Event]) -> None:
        if (
            self.isVisible()
            and events
            and any(isinstance(e, LoadReport | Paused | RunEnded) for e in events)
        ):
            self.reload()

    async def _read(self) -> None:
        try:
            while self._stale:
                self._stale = False
                text = self._search.text().strip()
                shown = self._pager.shown(text, sys.maxsize)
                page = await self._ask(
                    ListMemories(text=text, limit=len(shown), offset=shown.start)
                )
                if shown.start and not page.items:  # This page's items have been deleted.
                    self._pager.forget(text)
                    self._stale = True
                else:
                    self._show(page, text)
        except StudioError as refused:
            self._show(MemoryPage([], 0, []))
            self._empty.label.setText(translated(refused))
        finally:
            self._reading = False

    async def _ask(self, request: Request[T]) -> T:
        # None of the graph's code runs for this, but a project's own interpreter is its code.
        session = self._session
        if consent.interpreter(session) != sys.executable and not await consent.ask_trust(
            self._shell, session
        ):
            raise StudioError(
                ErrorCode.REQUEST, "Reading the store needs the project’s own Python."
            )
        return await session.ask(request)

    def _show(self, page: MemoryPage, search: str = "") -> None:
        def cards(shown: range) -> Iterator[Row]:
            for namespace in dict.fromkeys(item.namespace for item in page.items):
                yield Caption(place(namespace))
                yield from (self._card(item) for item in page.items if item.namespace == namespace)

        rows = list(self._pager.rows(search, page.total, cards))
        self.feed.show_rows(rows)
        source = tr("The graph’s own {store}", store=page.own_store) if page.own_store else ""
        if self._store_unknown:
            source = tr("If the graph has its own store, that shows once the graph is loaded.")
        self._source.setText(source)
        self._source.setVisible(bool(source))
        self.feed.setVisible(bool(rows))
        self._empty.setVisible(not rows)
        hint = tr("What nodes save to the store appears here. It outlasts threads and restarts.")
        self._empty.label.setText(tr("Nothing matches.") if self._search.text() else hint)

    @property
    def _store_unknown(self) -> bool:
        session = self._session
        is_written = session.can(Ability.LOCAL_CODE) and not session.target.is_project
        return is_written and session.backend.report is None

    def _card(self, item: MemoryItem) -> Row:
        lone = len(item.value) == 1
        lines = (("" if lone else f"{k}: ") + choice_text(v) for k, v in item.value.items())
        actions = [
            RowAction(glyph, title, partial(self._shell.call, partial(act, item)))
            for glyph, title, act in (
                ("pencil-simple", tr("Edit…"), self._edit),
                ("trash", tr("Delete…"), self._delete),
            )
        ]
        return CardRow(
            clipped(item.key, 24),
            "teal",
            [Block(clipped("\n".join(lines), SHORT))],
            date_text(item.updated),
            id=(item.namespace, item.key),
            actions=actions,
            hint=item.key,
        )

    async def _edit(self, item: MemoryItem | None) -> None:
        if not item and self._store_unknown and await consent.ask_trust(self._shell, self._session):
            with suppressed(ErrorCode.LOAD, ErrorCode.ENTRY):
                await self._session.load()  # It must go to the store that the graph reads.
        dialog = FormDialog(self._shell, tr("Edit a memory") if item else tr("Add a memory"))
        namespace = QLineEdit(path_text(item.namespace) if item else "", readOnly=bool(item))
        key = QLineEdit(item.key if item else "", readOnly=bool(item))
        namespace.setPlaceholderText("memories/ada")
        value = JsonField(tr("Value"), '{"text": "Likes tea"}', (4, 14))
        for title, line in ((tr("Namespace"), namespace), (tr("Key"), key)):
            line.setAccessibleName(title)
            dialog.form.addWidget(titled(title, line))
        dialog.form.addWidget(titled(tr("Value"), value, tr("a JSON object")))
        if item:
            value.set_value(item.value)

        async def save() -> bool:
            parts = item.namespace if item else parse_path(namespace.text().strip().strip("/"))
            if not all(parts) or not key.text().strip():
                raise StudioError(ErrorCode.FORM, "Give a namespace and a key.")
            if not isinstance(given := value.value(), dict):
                raise StudioError(ErrorCode.FORM, "The value must be a JSON object.")
            if item is None:
                same = await self._ask(ListMemories(parts, key.text(), limit=10**6))
                if any((one.namespace, one.key) == (parts, key.text()) for one in same.items):
                    raise StudioError(ErrorCode.FORM, "That key is taken in this namespace.")
            await self._ask(PutMemory(parts, key.text(), given))
            return True

        value.submitted.connect(dialog.offer(tr("Save"), save).click)
        (value if item else namespace).setFocus()
        if await answered(dialog):
            self.reload()

    async def _delete(self, item: MemoryItem) -> None:
        title = tr("Delete “{name}”?", name=item.key)
        text = tr("Every thread forgets it, for good.")
        if await ask(self._shell, title, text, {"delete": tr("Delete")}):
            await self._ask(DeleteMemory(item.namespace, item.key))
            self.reload()
