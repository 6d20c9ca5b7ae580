"""The frame of every dialog, and simple questions."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TypeGuard

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton, QToolButton, QWidget

from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import ENTER, holds_typed_work, keyboard
from studio.ui.kit.theme import XL, M, icon
from studio.ui.kit.widgets import button, column, label, row

_FILE_DIALOG_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus",
    "listModeButton": "squares-four",
    "detailModeButton": "list",
}


async def answered(dialog: QDialog) -> bool:
    """Show a dialog until it is accepted or rejected. `exec` would stall other coroutines.

    One that arrives during typing waits for a pause, and no key answers it until Tab is pressed.
    """
    done: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda code: None if done.done() else done.set_result(code))
    unasked = keyboard().is_writing or keyboard().is_typing
    try:
        await keyboard().pause()
        dialog.open()
        if unasked:
            for each in dialog.findChildren(QPushButton):
                each.setDefault(False)
            dialog.setFocus()
        return await done == QDialog.DialogCode.Accepted
    finally:
        dialog.hide()
        dialog.deleteLater()


class Dialog(QDialog):
    """A title, `body`, and a row of `buttons`. It is deleted soon after it is answered."""

    def __init__(self, parent: QWidget, title: str, text: str = "", width: int = 460) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.body = column(label(title, "title", wrap=True), spacing=M)
        if text:
            self.body.addWidget(label(text, "muted", wrap=True))
        self.buttons = row(None)
        self._can_cancel = True
        self.setLayout(column(self.body, self.buttons, spacing=XL - 4, margin=XL - 4))

    def setVisible(self, visible: bool) -> None:
        if (
            visible
            and not self.isVisible()
            and not self.testAttribute(Qt.WidgetAttribute.WA_Resized)
        ):
            self.ensurePolished()
            self.resize(max(self.minimumWidth(), self.minimumSizeHint().width()), self.height())
            self.fit_height()
        super().setVisible(visible)
        if visible and not self.focusWidget() and all(map(self._in_button_row, self._tab_stops())):
            for each in self.findChildren(QPushButton):
                if each.isDefault():
                    each.setFocus()  # Qt would choose Cancel, which Enter would then press.

    def _tab_stops(self) -> list[QWidget]:
        usable = (x for x in self.findChildren(QWidget) if x.isVisible() and x.isEnabled())
        return [each for each in usable if each.focusPolicy() & Qt.FocusPolicy.TabFocus]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel):
            self.leave()
        elif event.key() in ENTER and self._in_button_row(focused := self.focusWidget()):
            focused.click()
        else:
            super().keyPressEvent(event)

    def _in_button_row(self, widget: QWidget | None) -> TypeGuard[QPushButton]:
        return isinstance(widget, QPushButton) and self.buttons.indexOf(widget) >= 0

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self.would_lose_work():
            event.ignore()
            self.leave()
        else:
            super().closeEvent(event)

    def would_lose_work(self) -> bool:
        return self._can_cancel and holds_typed_work(self)

    def leave(self) -> None:
        """Reject the dialog, but ask first if it holds typed work."""
        if not self.would_lose_work():
            self.reject()
            return
        question = Dialog(self, tr("Discard what you typed?"), width=360)
        question.buttons.addWidget(button(tr("Discard"), question.accept, "danger"))
        question.buttons.addWidget(keep := button(tr("Keep editing"), question.reject, "primary"))
        keep.setDefault(True)
        keep.setFocus()
        question.accepted.connect(self.reject)
        question.finished.connect(question.deleteLater)
        question.open()

    def fit_height(self) -> None:
        # Qt's own hint wraps text at a width of its choosing, which leaves gaps.
        height = self.heightForWidth(self.width())
        self.resize(self.width(), height if height > 0 else self.sizeHint().height())
        # It grows downwards, which could take its buttons off a low screen.
        below = self.geometry().bottom() - self.screen().availableGeometry().bottom()
        if self.isVisible() and below > 0:
            self.move(self.x(), max(self.y() - below, 0))

    def add_buttons(self, accept: str, cancel: bool = True) -> QPushButton:
        self._can_cancel = cancel
        if cancel:
            self.buttons.addWidget(button(tr("Cancel"), self.reject))
        primary = button(accept, self.accept, "primary")
        self.buttons.addWidget(primary)
        primary.setDefault(True)
        return primary


async def ask(parent: QWidget, title: str, text: str, choices: Mapping[str, str]) -> str | None:
    """The key of the chosen button, or `None` for Cancel. The last choice is the default."""
    dialog = Dialog(parent, title, text)
    *others, chosen = choices

    def choose(key: str) -> None:
        nonlocal chosen
        chosen = key
        dialog.accept()

    for key in others:
        dialog.buttons.addWidget(button(choices[key], partial(choose, key)))
    dialog.add_buttons(choices[chosen]).setFocus()
    return chosen if await answered(dialog) else None


async def choose_path(
    parent: QWidget, title: str, start: Path, filters: str = "", save: bool = False
) -> Path | None:
    """A file that matches `filters`, or a folder when there are none."""
    dialog = QFileDialog(parent, title, str(start.parent if save else start), filters)
    if save:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
        dialog.selectFile(start.name)
    else:
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.ExistingFile if filters else modes.Directory)
    return next(iter(await _chosen(dialog)), None)


async def choose_paths(parent: QWidget, title: str) -> list[Path]:
    """Any number of files of any type."""
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return await _chosen(dialog)


async def _chosen(dialog: QFileDialog) -> list[Path]:
    # Where the system has no file dialog, Qt's own has black arrows, whatever the theme.
    for tool in dialog.findChildren(QToolButton):
        if glyph := _FILE_DIALOG_ICONS.get(tool.objectName()):
            tool.setIcon(icon(glyph))
    # Qt's own catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Folder"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Type"))
    dialog.resize(820, 480)
    chosen: list[str] = []
    dialog.filesSelected.connect(chosen.extend)
    return list(map(Path, chosen)) if await answered(dialog) else []
