"""The Versions tab: what changed between two versions, and bringing one back."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from studio.core.errors import StudioError
from studio.debugger.session import Session
from studio.evals.versions import CURRENT, VersionChange, VersionInfo, Versions
from studio.protocol.events import Event, RunStarted
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.paging import Pager
from studio.ui.kit.feed.rows import Block, Caption, CardRow, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.table import Cell, Column, Table
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import EmptyState, button, column, frame, label, row, split
from studio.ui.run.view import RunView
from studio.ui.run.words import date_text
from studio.ui.workspace.shell import Shell

_LINES = 120


class VersionsPanel(QWidget):
    def __init__(self, shell: Shell, session: Session, view: RunView) -> None:
        super().__init__(shell)
        self._shell, self._workspace, self._view = shell, shell.workspace, view
        self._versions = Versions(self._workspace.document, session.history)
        self._work: asyncio.Task[None] | None = None
        self._changes: list[tuple[VersionChange, list[str]]] = []
        """Each change, with the lines of its diff."""
        self._pager = Pager(self, self._show_changes)
        columns = [Column(tr("Version"), self._title), Column(tr("Kept"), _when, 128, True)]
        self.table, self.feed = Table(tr("Versions"), columns), Feed(tr("Changes"))
        self.table.chosen.connect(self._compare)
        self.table.opened.connect(self._rename)
        self.other = QComboBox()
        self.other.setFixedWidth(150)
        self.other.setAccessibleName(tr("Compare with"))
        self.other.activated.connect(self._compare)
        self._chosen = [
            label(tr("Changes up to"), "hint"),
            self.other,
            button(tr("Rename…"), self._rename, "flat", "pencil-simple"),
            button(tr("Restore"), self._restore, "", "clock-counter-clockwise"),
        ]
        name = button(tr("Name this version…"), lambda: shell.spawn(self._name(None)), "", "tag")
        bar = row(name, None, *self._chosen, spacing=XS + 2)
        bar.setContentsMargins(M, S, S, S)
        self._split = split(self.table, self.feed, sizes=[330, 520])
        about = tr("Each run keeps the version that made it. Name one to find it again.")
        self._empty = EmptyState("clock-counter-clockwise", about)
        layout = column(frame(bar, "tab-strip"), spacing=0)
        layout.addWidget(self._split, 1)
        layout.addWidget(self._empty, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.table)
        view.heard.connect(self._on_events)
        view.thread_opened.connect(self.table.viewport().update)
        self._workspace.changed.connect(lambda: self._compare() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        try:
            listed = self._versions.listed()
        except StudioError as error:
            listed = []
            self._empty.label.setText(translated(error))
        self._split.setVisible(bool(listed))
        self._empty.setVisible(not listed)
        for control in self._chosen:
            control.setVisible(bool(listed))
        other = self.other.currentData()
        self.other.clear()
        self.other.addItem(tr("now"), CURRENT)
        for info in listed:
            self.other.addItem(translated(info.title), info.hash)
        self.other.setCurrentIndex(max(self.other.findData(other), 0))
        self.table.show_rows(listed, lambda info: info.hash)
        if listed and self.table.current is None:
            self.table.selectRow(0)
        self._compare()

    def _on_events(self, events: list[Event]) -> None:
        if self.isVisible() and any(isinstance(event, RunStarted) for event in events):
            self.reload()

    def _title(self, info: VersionInfo) -> Cell:
        branch = self._view.branch
        if branch and branch.run and branch.run.version == info.hash:
            return Cell(
                tr("{version} (this run)", version=info.title), "text", "play-fill", "success"
            )
        return (
            Cell(translated(info.title), "text", "tag", "accent")
            if info.name
            else Cell(translated(info.title), "muted", "git-commit")
        )

    def _compare(self) -> None:
        if self._work:
            self._work.cancel()
        if info := self.table.current:
            self._workspace.flush()
            self._work = self._shell.spawn(self._find_changes(info, self.other.currentData()))

    async def _find_changes(self, info: VersionInfo, other: str) -> None:
        def find() -> list[tuple[VersionChange, list[str]]]:
            return [(change, _lines(change)) for change in self._versions.changes(info.hash, other)]

        try:
            self._changes = await asyncio.to_thread(find)
        except StudioError as error:
            self.feed.show_rows([CardRow(tr("Error"), "danger", [Block(translated(error))])])
        else:
            self._show_changes()

    def _show_changes(self) -> None:
        def cards(shown: range) -> Iterator[Row]:
            return (card for at in shown for card in self._rows(*self._changes[at]))

        rows = list(self._pager.rows(self.table.current, len(self._changes), cards))
        self.feed.show_rows(rows or [Caption(tr("No changes."))])

    def _rows(self, change: VersionChange, lines: list[str]) -> Iterator[Row]:
        verb, token = {
            "added": (tr("added"), "success"),
            "removed": (tr("removed"), "danger"),
            "changed": (tr("changed"), "warning"),
        }[change.verb]
        kinds = {"prompt": tr("Prompt"), "node": tr("Node"), "edge": tr("Edge"), "key": tr("Key")}
        kinds |= {"model": tr("Model"), "tool": tr("Tool"), "code": tr("Code")}
        inks = {"+": "success", "-": "danger"}
        blocks = [
            Block(f"{x[0]} {x[1:2000]}", True, inks.get(x[0], "muted")) for x in lines[:_LINES]
        ]
        blocks += [Block("…", True, "muted")] * (len(lines) > _LINES)
        yield CardRow(
            f"{kinds[change.kind]}  {translated(change.name)}", token, blocks, verb, id=change
        )
        if change.kind == "prompt" and change.old is not None:
            yield Caption(tr("Restore this prompt"), click=partial(self._restore, change.name))

    def _restore(self, prompt: str | None = None) -> None:
        shell, info = self._shell, self.table.current
        self._workspace.flush()
        try:
            self._versions.restore(info.hash, prompt)
        except StudioError as error:
            shell.notify(str(error), "error", key="versions")
        else:
            said = tr("Restored {name}. Undo takes it back.", name=prompt or info.title)
            shell.notify(said, "success", key="versions")
        self.reload()

    def _rename(self) -> None:
        if info := self.table.current:
            self._shell.spawn(self._name(info))

    async def _name(self, info: VersionInfo | None) -> None:
        dialog = FormDialog(self._shell, tr("Name the version"), width=400)
        line = QLineEdit(info.name if info else "")
        line.setAccessibleName(tr("Name"))

        async def save() -> bool:
            self._workspace.flush()
            self._versions.name(info.hash if info else CURRENT, line.text())
            return True

        dialog.form.addWidget(line)
        dialog.offer(tr("Save"), save)
        line.setFocus()
        await answered(dialog)
        self.reload()


def _lines(change: VersionChange) -> list[str]:
    detailed = change.verb == "changed" or change.kind == "prompt"
    return [line for line in change.diff() if not line.startswith("@@")] if detailed else []


def _when(info: VersionInfo) -> Cell:
    return Cell(date_text(info.created), "muted")
