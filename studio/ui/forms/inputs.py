"""Input widgets that behave well inside a scrolling form."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit

Option = tuple[Any, str]
"""A value, and the text that stands for it."""


class Choice(QComboBox):
    """A combo box that lists its options only when it is used, since they may be thousands."""

    chosen = Signal(object)

    def __init__(
        self, name: str, options: Callable[[], Iterable[Option]], editable: bool = False
    ) -> None:
        super().__init__()
        self._options = options
        self._value: Any = None
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.setEditable(editable)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(14)
        self.activated.connect(lambda index: self._choose(self._values[index]))
        if line := self.lineEdit():
            self.setCompleter(None)  # type: ignore[arg-type]
            line.editingFinished.connect(self.finish_typing)

    def set_value(self, value: Any) -> None:
        line = self.lineEdit()
        if line and line.isModified() and value == self._value:
            return
        self._value = value
        self._fill(whole=self.hasFocus())

    def reset(self) -> None:
        """Go back to the last value that was set, after a choice was refused."""
        self.set_value(self._value)

    def finish_typing(self) -> None:
        line = self.lineEdit()
        if line and line.isModified():
            line.setModified(False)
            self._choose(line.text().strip())

    def showPopup(self) -> None:
        self.finish_typing()
        self._fill(whole=True)
        self.view().setMinimumWidth(min(420, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.set_value(self._value)
        super().focusInEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a field must not change it.

    def _choose(self, value: Any) -> None:
        if value != self._value:
            self.chosen.emit(value)

    def _fill(self, whole: bool) -> None:
        options = list(self._options())
        current = next((o for o in options if o[0] == self._value), None)
        if current is None:
            options.insert(
                0, current := (self._value, "" if self._value is None else str(self._value))
            )
        options = options if whole else [current]
        self._values = [value for value, _ in options]
        self.clear()
        self.addItems([text for _, text in options])
        self.setCurrentIndex(options.index(current))
        if line := self.lineEdit():
            line.setCursorPosition(0)


class SharedUndo(QObject):
    """Lets Undo and Redo reach the document once a text field has none of its own left."""

    def __init__(self, field: QLineEdit | QPlainTextEdit) -> None:
        super().__init__(field)
        self._field = field
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        history = self._field if isinstance(self._field, QLineEdit) else self._field.document()
        if event.matches(QKeySequence.StandardKey.Undo):
            return not history.isUndoAvailable()
        return event.matches(QKeySequence.StandardKey.Redo) and not history.isRedoAvailable()


class NameEdit(QLineEdit):
    """A name, which counts only once it is finished."""

    renamed = Signal(str)

    def __init__(self, name: str, current: Callable[[], str]) -> None:
        super().__init__(current())
        self._current = current
        self.setAccessibleName(name)
        self.setCursorPosition(0)
        self.editingFinished.connect(self.finish)
        SharedUndo(self)

    def finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.renamed.emit(self.text().strip())
            self.refresh()

    def refresh(self) -> None:
        if not self.isModified() and self.text() != self._current():
            self.setText(self._current())
