"""Knows whether someone is typing, so that nothing takes their focus or their keys.

Someone is *writing* from the moment that they click or type in a text field, until they give a
command, submit, or leave the field. They are *typing* for a moment after each character.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

PAUSE_SECONDS = 1.5
_FIRST_TEXT = "first-text"
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_LEAVING = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Escape)
_COMMAND = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


class Keyboard(QObject):
    """It filters the focused widget only, since a filter on all events would slow the canvas."""

    def __init__(self) -> None:
        super().__init__(app := QApplication.instance())
        assert isinstance(app, QApplication)
        self.is_writing = False
        self._typing_until = 0.0
        self._clicked = False
        self._stray = False
        """The keys being typed were meant for something other than what has the focus."""
        self._held: list[QKeyEvent] | None = None
        app.focusChanged.connect(self._follow)

    @property
    def is_typing(self) -> bool:
        return time.monotonic() < self._typing_until

    def interrupt(self) -> None:
        """The user has given a command, so what comes next was asked for."""
        self.is_writing, self._stray, self._typing_until = False, False, 0.0

    async def pause(self) -> None:
        """Wait until nobody is typing. A list of completions takes keys that are not seen here."""
        while self.is_typing or (self.is_writing and QApplication.activePopupWidget()):
            await asyncio.sleep(0.05)

    @contextmanager
    def holding(self) -> Iterator[list[QKeyEvent]]:
        """Collect the plain keys that no text field or dialog has the focus for, until a click."""
        held: list[QKeyEvent] = []
        self._held = held
        try:
            yield held
        finally:
            if self._held is held:
                self._held = None

    def hand_over(self, held: list[QKeyEvent], dialog: QDialog) -> None:
        """Type what was held into the dialog that it was meant for. Enter is left to the user."""
        if not self.is_writing:
            self.interrupt()
        if (field := dialog.focusWidget()) and is_field(field):
            _note_first_text(field)
            for key in held:
                if key.key() not in ENTER:
                    field.event(key)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return event.type() != QEvent.Type.KeyRelease and self._takes(watched, event)
        if isinstance(event, QInputMethodEvent):
            if (event.preeditString() or event.commitString()) and is_field(watched):
                # Choosing a character can take long, and the text would be lost with the focus.
                self._typed(True, 20 if event.preeditString() else 1)
        elif isinstance(event, QFocusEvent):
            self._clicked = event.lostFocus() and event.reason() == Qt.FocusReason.MouseFocusReason
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._click(watched)
        return False

    def _takes(self, widget: QObject, event: QKeyEvent) -> bool:
        """Note a key, and return whether to keep it from the widget and from the shortcuts."""
        key, pressed = event.key(), event.type() == QEvent.Type.KeyPress
        character = bool(event.text()) and event.text().isprintable()
        if widget is not QApplication.focusWidget():
            return False
        if is_field(widget):
            breaks_line = isinstance(widget, QPlainTextEdit) and not hasattr(widget, "submitted")
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            if key in ENTER and (event.modifiers() & _COMMAND or not (breaks_line or shifted)):
                self.interrupt()
            elif pressed and (character or key in (*ENTER, Qt.Key.Key_Backspace)):
                self._typed(True)
            elif key == Qt.Key.Key_Escape:
                self.interrupt()
            return False
        if key in _LEAVING:
            self.interrupt()
            return False
        if event.modifiers() & _COMMAND or Qt.Key.Key_F1 <= key <= Qt.Key.Key_F35:
            return False
        assert isinstance(widget, QWidget)
        if self._held is not None and not isinstance(widget.window(), QDialog):
            if pressed:
                self._held.append(event.clone())
        elif isinstance(widget, QAbstractButton):
            # A letter means nothing to a button, so the space after it is part of a sentence.
            if not (self.is_typing or (character and key != Qt.Key.Key_Space)):
                return False
            if not (character or key in ENTER):
                return False
        elif not (self._stray and self.is_typing):
            return False
        self._typed(False)
        event.accept()
        return True

    def _typed(self, in_field: bool, patience: int = 1) -> None:
        self.is_writing, self._stray = in_field, not in_field
        self._typing_until = time.monotonic() + PAUSE_SECONDS * patience

    def _click(self, widget: QObject | None) -> None:
        self.interrupt()
        self.is_writing, self._held = is_field(widget), None

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if new:
            new.installEventFilter(self)
            _note_first_text(new)
        if self._clicked:
            self._click(new)
        elif not is_field(new):
            self.is_writing = False
        self._clicked = False


@cache
def keyboard() -> Keyboard:
    return Keyboard()


def is_field(widget: QObject | None) -> bool:
    """Whether text can be typed into it."""
    if isinstance(widget, QComboBox):
        return widget.isEditable()
    fields = QLineEdit | QPlainTextEdit | QAbstractSpinBox
    return isinstance(widget, fields) and not widget.isReadOnly()


def holds_typed_work(dialog: QWidget) -> bool:
    """Whether its text has been edited. One line, such as a search or a name, is not work."""
    lines = dialog.findChildren(QLineEdit)
    fields = [*dialog.findChildren(QPlainTextEdit), *(lines if len(lines) > 1 else ())]
    firsts = ((field, field.property(_FIRST_TEXT)) for field in fields)
    return any(first is not None and _text(field) not in (first, "") for field, first in firsts)


def _note_first_text(widget: QWidget) -> None:
    in_dialog = isinstance(widget.window(), QDialog)
    if in_dialog and is_field(widget) and widget.property(_FIRST_TEXT) is None:
        widget.setProperty(_FIRST_TEXT, _text(widget))


def _text(field: QWidget) -> str:
    if isinstance(field, QPlainTextEdit):
        return field.toPlainText()
    return field.text() if isinstance(field, QLineEdit) else ""
