"""The files that wait to be sent with a message: chosen, dropped or pasted."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMimeData, QObject, QRectF, Qt
from PySide6.QtGui import QDropEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.attachments import attachment_in
from studio.debugger.threads.values import Value
from studio.documents.attaching import ContentBlock, attachment, read_attachment, refuse_too_many
from studio.ui.kit.dialogs.base import choose_paths
from studio.ui.kit.dialogs.form import FittedScrollArea
from studio.ui.kit.feed.background import background
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.notices import banner
from studio.ui.kit.page import page_of
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import button, clear, column, frame, row
from studio.ui.values.files import file_chip

_TALLEST = 170


def holds_files(data: QMimeData) -> bool:
    """Cells that are copied from a spreadsheet come as a picture too, and are meant as text."""
    is_picture = data.hasImage() and (data.hasUrls() or not data.hasText())
    return is_picture or any(url.isLocalFile() for url in data.urls())


class Tray(FittedScrollArea):
    """It hides while it has neither a file nor an error to show."""

    def __init__(self) -> None:
        self._column = column(spacing=XS, margin=XS)
        super().__init__(frame(self._column), lambda: _TALLEST)
        self.blocks: list[ContentBlock] = []
        self._reading: asyncio.Task[bool] | None = None
        """The latest reading of files. It ends after all earlier ones."""
        self.hide()

    @property
    def is_reading(self) -> bool:
        return bool(self._reading and not self._reading.done())

    async def read_well(self) -> bool:
        """Wait for the latest files, and tell whether they were taken."""
        return self._reading is None or await self._reading

    def set_blocks(self, blocks: Sequence[ContentBlock], error: str = "") -> None:
        self.blocks = list(blocks)
        clear(self._column)
        if error:
            self._column.addWidget(banner(error, "error"))
        for block in blocks:
            self._column.addWidget(_Entry(block, partial(self.remove, [block])))
        self.setVisible(bool(blocks or error))
        self.fit()

    def remove(self, blocks: Sequence[ContentBlock]) -> None:
        gone = set(map(id, blocks))
        self.set_blocks([block for block in self.blocks if id(block) not in gone])

    def choose(self) -> None:
        async def ask() -> None:
            self._add_files(await choose_paths(self.window(), tr("Attach files")))

        page_of(self).spawn(ask())

    def accept_drops(self, target: QWidget) -> None:
        target.setAcceptDrops(True)
        target.installEventFilter(_Drops(self, target))

    def take(self, data: QMimeData) -> None:
        if files := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
            self._add_files(files)
        else:
            self._add([partial(_as_png, QImage(data.imageData()))])

    def _add_files(self, files: Sequence[Path]) -> None:
        self._add([partial(read_attachment, file) for file in files])

    def _add(self, readers: Sequence[Callable[[], ContentBlock]]) -> None:
        self._reading = page_of(self).spawn(self._read(readers, self._reading))

    async def _read(
        self, readers: Sequence[Callable[[], ContentBlock]], earlier: asyncio.Task[bool] | None
    ) -> bool:
        if earlier:
            await asyncio.wait([earlier])
        added: list[ContentBlock] = []
        error = ""
        try:
            refuse_too_many(len(self.blocks) + len(readers))
            for read in readers:
                block = await asyncio.to_thread(read)
                refuse_too_many(0, [*self.blocks, *added, block])
                added.append(block)
        except StudioError as refused:
            added, error = [], translated(refused)
        if isValid(self):
            self.set_blocks([*self.blocks, *added], error)
        return not error


class _Drops(QObject):
    def __init__(self, tray: Tray, target: QWidget) -> None:
        super().__init__(target)
        self._tray = tray

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QDropEvent) and holds_files(event.mimeData())):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move, the source deletes its file.
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._tray.take(event.mimeData())
        return True


class _Entry(QWidget):
    def __init__(self, block: ContentBlock, remove: Callable[[], None]) -> None:
        super().__init__()
        file = attachment_in(Value.holding(block))
        assert file
        self._chip = file_chip(file)
        self._remove = button(tr("Remove {file}", file=file.name), remove, "icon", "x")
        self.setLayout(row(None, self._remove))
        self.setFixedHeight(self._chip.height(0))
        background.finished.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._chip.paint(painter, QRectF(0, 0, self._remove.x(), self.height()), False)


def _as_png(image: QImage) -> ContentBlock:
    buffer = QBuffer()
    if not image.save(buffer, "PNG"):  # type: ignore[call-overload]
        raise StudioError(ErrorCode.REQUEST, "{file} is a damaged image.", file="image.png")
    return attachment("image.png", bytes(buffer.data().data()))
