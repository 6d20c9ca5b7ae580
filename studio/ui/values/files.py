"""Attached files as chips, and the dialog that shows one."""

from __future__ import annotations

import asyncio
from functools import partial

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.attachments import Attachment
from studio.documents.attaching import refuse_huge_image
from studio.protocol.attachments import decoded, media_type, text_file
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.feed.background import background
from studio.ui.kit.feed.chat_rows import THUMBNAIL, Chip
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Block, CardRow
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import page_of

_GLYPHS = {"image": "image", "text": "file-text", "file": "file"}


def file_chip(file: Attachment, owner: QWidget | None = None, on_right: bool = False) -> Chip:
    """With an `owner`, a click shows the picture or the text."""
    chip = Chip(file.name, file.note, _GLYPHS[file.kind], on_right=on_right, hint=file.name)
    if file.data and file.kind == "image":
        make = partial(picture, file, QSize(THUMBNAIL, THUMBNAIL) * 3)
        chip.thumbnail = partial(background.get, (hash(file.data), file.size), make)
    if file.data and file.kind != "file" and owner:
        chip.click = lambda: page_of(owner).spawn(_show(owner, file))
    return chip


def picture(file: Attachment, most: QSize) -> QImage:
    """An image, no larger than `most`. Its size is checked before anything is decoded."""
    assert file.data
    data = decoded(file.data.plain())
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    # Left to guess the format, Qt would also draw an SVG, which may refer to other files.
    reader = QImageReader(buffer, (media_type(data) or "/none").partition("/")[2].encode())
    reader.setAutoDetectImageFormat(False)
    reader.setAutoTransform(True)
    size = reader.size()
    refuse_huge_image(file.name, size.width() * size.height())
    fitted = size.scaled(size.boundedTo(most), Qt.AspectRatioMode.KeepAspectRatio)
    reader.setScaledSize(fitted.expandedTo(QSize(1, 1)))
    if (image := reader.read()).isNull():
        raise StudioError(ErrorCode.REQUEST, "{file} is a damaged image.", file=file.name)
    return image


async def _show(owner: QWidget, file: Attachment) -> None:
    assert file.data
    room = owner.window().size() * 0.7
    if file.kind == "image":
        ratio = owner.devicePixelRatioF()
        image = await asyncio.to_thread(picture, file, room * ratio)
        image.setDevicePixelRatio(ratio)
        view: QWidget = QLabel(pixmap=QPixmap(image), alignment=Qt.AlignmentFlag.AlignCenter)
        room.setWidth(max(round(image.width() / ratio) + 60, 320))
    else:
        name, text = text_file(file.data.plain()) or ("", "")
        view = feed = Feed(name, margin=0)
        feed.show_rows([CardRow(file.note, "muted", [Block(text, mono=True)])])
        feed.fit(room.width(), room.height() - 100)
    dialog = Dialog(owner, file.name, "", room.width())
    dialog.body.addWidget(view)
    dialog.add_buttons(tr("Close"), cancel=False)
    await answered(dialog)
