"""Buttons that have a runner do something for one part: index or search a folder, or list tools."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget
from shiboken6 import isValid

from studio.core.errors import StudioError
from studio.debugger.parts import index_folder, list_tools, search_folder
from studio.model.kinds import Part, ResourceKind
from studio.model.records import Node, Resource
from studio.protocol.events import Progress
from studio.target import Target
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.notices import Level, banner
from studio.ui.kit.theme import S
from studio.ui.kit.widgets import ElidedLabel, button, clear, column, frame, label, row, selectable
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.workspace import Workspace

Outcome = tuple[str, Level]
Work = Callable[[Target, Part, Callable[[Progress], None]], Awaitable[Outcome]]


def part_actions(shell: Shell, record: Node | Resource) -> Iterator[QWidget]:
    kind = shell.workspace.kinds.of(record)
    if kind and kind.has_index:
        yield QueryTrial(shell, record)
        yield PartAction(shell, record, tr("Index now"), _index)
    elif isinstance(record, Resource) and "graph" in shell.workspace.part(record).by_key:
        open_it = partial(_open_graph, shell.workspace, record)
        yield button(tr("Open its graph"), open_it, "", "arrow-square-in")
    elif isinstance(kind, ResourceKind) and kind.is_server:
        yield PartAction(shell, record, tr("List its tools"), _list_tools)


def _open_graph(workspace: Workspace, tool: Resource) -> None:
    workspace.flush()
    workspace.open_graph(workspace.part(tool).live(workspace.project)["graph"])


class PartAction(QWidget):
    """A button with a progress bar. If its page is left, it goes on and reports in a notice."""

    glyph = "arrows-clockwise"

    def __init__(self, shell: Shell, record: Node | Resource, text: str, work: Work) -> None:
        super().__init__()
        self._shell, self._part, self._work = shell, shell.workspace.part(record), work
        self._task: asyncio.Task[None] | None = None
        self._start = button(text, self._begin, glyph=self.glyph)
        self._cancel = button(tr("Cancel"), lambda: self._task and self._task.cancel())
        self._bar, self._detail, self._outcome = QProgressBar(), ElidedLabel(role="hint"), column()
        self._bar.setAccessibleName(text)
        self._top = row(self._start)
        self.setLayout(column(self._top, self._bar, self._detail, self._cancel, self._outcome))
        self._show_busy(False)

    def _begin(self) -> None:
        if self._task and not self._task.done():
            return
        self._shell.workspace.flush()
        self._task = self._shell.spawn(self._run())

    async def _run(self) -> None:
        workspace = self._shell.workspace
        if not await self._shell.may_run():
            return
        clear(self._outcome)
        self._show_busy(True)
        try:
            part = self._part.live(workspace.project)
            self._report(*await self._work(workspace.document.target, part, self._advance))
        except StudioError as error:
            self._report(str(error), "error")
        finally:
            if isValid(self):
                self._show_busy(False)

    def _show_busy(self, busy: bool) -> None:
        self._start.setVisible(not busy)
        self._bar.setRange(0, 0)
        self._detail.setText(tr("Starting…"))
        for part in (self._bar, self._detail, self._cancel):
            part.setVisible(busy)

    def _advance(self, progress: Progress) -> None:
        if isValid(self):
            self._bar.setRange(0, progress.total)
            self._bar.setValue(progress.done)
            self._detail.setText(translated(progress.text))

    def _report(self, text: str, level: Level) -> None:
        if isValid(self):
            self._outcome.addWidget(banner(text, level))
        else:
            self._shell.notify(text, level)


class QueryTrial(PartAction):
    """A query, and the passages that the part finds for it as its form now stands."""

    glyph = "magnifying-glass"

    def __init__(self, shell: Shell, record: Node | Resource) -> None:
        super().__init__(shell, record, tr("Search"), self._search)
        self._query = QLineEdit(placeholderText=tr("Try a query"))
        self._query.setAccessibleName(tr("Try a query"))
        self._query.returnPressed.connect(self._begin)
        self._top.insertWidget(0, self._query, 1)
        self._passages: list[dict[str, Any]] = []

    async def _search(
        self, target: Target, part: Part, progress: Callable[[Progress], None]
    ) -> Outcome:
        found = await search_folder(target, part, self._query.text(), progress)
        self._passages = found.passages
        count = tr("Passages found: {count}", count=len(found.passages))
        return _with_unreadable(count, "success" if found.passages else "info", found.unreadable)

    def _report(self, text: str, level: Level) -> None:
        super()._report(text, level)
        passages, self._passages = self._passages, []
        for passage in passages if isValid(self) else ():
            source = passage["source"]
            if "page" in passage:
                source = tr("{source}, page {page}", source=source, page=passage["page"])
            body = selectable(passage["text"])
            title = row(ElidedLabel(source, role="hint"), label(str(passage["score"]), "hint"))
            title.setStretch(0, 1)
            self._outcome.addWidget(frame(column(title, body, margin=S), "card"))


def _with_unreadable(text: str, level: Level, unreadable: list[str]) -> Outcome:
    if not unreadable:
        return text, level
    heading = tr("Left out, as they cannot be read: {count}", count=len(unreadable))
    return "\n".join([text, heading, *unreadable[:20]]), "warning"


async def _index(target: Target, part: Part, progress: Callable[[Progress], None]) -> Outcome:
    done = await index_folder(target, part, progress)
    counts = tr(
        "Files: {files}, of which new or changed: {changed}. Passages: {passages}.",
        files=done.files,
        changed=done.changed,
        passages=done.passages,
    )
    return _with_unreadable(counts, "success", done.unreadable)


async def _list_tools(target: Target, part: Part, progress: Callable[[Progress], None]) -> Outcome:
    lines = [
        f"{tool.name}: {' '.join(tool.description.split())[:120]}"
        for tool in await list_tools(target, part)
    ]
    return "\n".join(lines) or tr("It offers no tools."), "success"
