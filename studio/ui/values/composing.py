"""Editors that Enter submits, and the box in which a message is written."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.documents.attaching import content_of
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import ENTER
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import button, column, row, styled
from studio.ui.values.tray import Tray, holds_files


class Composer(CodeEditor):
    """An editor that grows with its text. Enter submits it, and Shift+Enter starts a line."""

    submitted = Signal()

    def __init__(self, language: str = "text", lines: tuple[int, int] = (1, 8)) -> None:
        super().__init__(language, lines)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif self.textCursor().block().layout().preeditAreaText():
            event.accept()  # Enter confirms an input method's text.
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.submitted.emit()


class LinesEditor(Composer):
    """Enter starts the next item, and on an empty line or in JSON it submits."""

    @property
    def holds_json(self) -> bool:
        text = self.text().strip()
        return text.startswith("[") or text == "null"

    def keyPressEvent(self, event: QKeyEvent) -> None:
        block = self.textCursor().block()
        is_item = block.text().strip() and not block.layout().preeditAreaText()
        if event.key() in ENTER and is_item and not self.holds_json:
            self.insertPlainText("\n")
        else:
            super().keyPressEvent(event)


class _MessageEditor(Composer):
    focus_changed = Signal(bool)

    def __init__(self, tray: Tray, lines: tuple[int, int]) -> None:
        super().__init__(lines=lines)
        self._tray = tray

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return holds_files(source) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        (self._tray.take if holds_files(source) else super().insertFromMimeData)(source)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit(False)


class MessageBox(QFrame):
    """The text of a message, under the files that go with it."""

    def __init__(self, hint: str, lines: tuple[int, int], *buttons: QWidget) -> None:
        super().__init__()
        self.tray = Tray()
        self.editor = styled(_MessageEditor(self.tray, lines), "flat")
        self.editor.setPlaceholderText(hint)
        self.editor.focus_changed.connect(lambda focused: styled(self, focused, "focused"))
        attach = button(
            tr("Attach an image, a PDF or a text file"), self.tray.choose, "icon", "paperclip"
        )
        line = row(self.editor, column(None, row(attach, *buttons, spacing=0)), spacing=0)
        styled(self, "message").setLayout(column(self.tray, line, spacing=0, margin=XS))
        self.setFocusProxy(self.editor)
        for target in (self, self.editor.viewport()):
            self.tray.accept_drops(target)

    def messages(self) -> list[dict[str, Any]]:
        """A list of one message from the person, or of none if nothing has been given."""
        if self.tray.is_reading:
            raise StudioError(ErrorCode.FORM, "A file is still being read.")
        text, files = self.editor.text(), self.tray.blocks
        said = text.strip() or files
        return [{"role": "user", "content": content_of(text, files)}] if said else []
