"""Editing a node's name, a route's label or a note where it stands."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from studio.model.records import Edge, Node, Note
from studio.ui.canvas.drawing.wiring import along
from studio.ui.canvas.editable import EditableDisplay
from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import ENTER

_BRIEF_FOCUS_LOSS = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)


def can_edit_in_place(record: object) -> bool:
    return isinstance(record, Node | Note) or (isinstance(record, Edge) and bool(record.router))


def edit_in_place(canvas: EditableDisplay, key: int | str) -> None:
    record = canvas.workspace.graph.get(key) if isinstance(key, int) else None
    box, operations = canvas.scene.box_of(key), canvas.operations
    if record is None or box is None or not can_edit_in_place(record):
        return
    if record.locked:
        canvas.workspace.refused.emit(record.locked)
        return
    if not isinstance(record, Edge) or not canvas.area().holds(box.centre):
        canvas.bring_into_view(box)
    place = canvas.rect_of(box)
    line = QRect(0, 0, max(160, min(320, place.width() - 16)), 30)
    line.moveCenter(place.center())
    if isinstance(record, Node):
        _InlineEditor(
            canvas, tr("Node name"), record.name, line, lambda text: operations.rename(record, text)
        )
    elif isinstance(record, Edge):
        canvas.scene.route(box)
        wire = canvas.scene.wires[record.id][0]
        line.setWidth(160)
        line.moveCenter(
            canvas.to_view(wire.label.centre if wire.label else along(wire.line, 0.5)).toPoint()
        )
        _InlineEditor(
            canvas,
            tr("Label"),
            record.label,
            line,
            lambda text: operations.set_label(record, text),
        )
    elif isinstance(record, Note):
        line.moveTopLeft(place.topLeft())
        shape = line if record.group else place
        _InlineEditor(
            canvas,
            tr("Text"),
            record.text,
            shape,
            lambda text: operations.update(record, text=text),
            not record.group,
        )


class _InlineEditor(QObject):
    """Enter or a click elsewhere keeps the text; Escape drops it."""

    def __init__(
        self,
        canvas: EditableDisplay,
        name: str,
        text: str,
        place: QRect,
        keep: Callable[[str], object],
        paragraphs: bool = False,
    ) -> None:
        self._editor = QPlainTextEdit(text, canvas) if paragraphs else QLineEdit(text, canvas)
        super().__init__(self._editor)
        self._canvas, self._keep, self._open = canvas, keep, True
        self._editor.setAccessibleName(name)
        self._editor.setGeometry(place)
        self._editor.selectAll()
        self._editor.installEventFilter(self)
        self._editor.show()
        self._editor.setFocus()
        canvas.workspace.flush_requested.connect(self._accept)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            entered = event.key() in ENTER
            if event.key() == Qt.Key.Key_Escape:
                self._close()
                return True
            if entered and (control or isinstance(self._editor, QLineEdit)):
                self._accept()
                return True
        elif (
            isinstance(event, QFocusEvent)
            and event.lostFocus()
            and event.reason() not in _BRIEF_FOCUS_LOSS
        ):
            self._accept()
        return False

    def _accept(self) -> None:
        if self._open:
            editor = self._editor
            text = editor.text().strip() if isinstance(editor, QLineEdit) else editor.toPlainText()
            self._close()
            self._keep(text)

    def _close(self) -> None:
        self._open = False
        if self._editor.hasFocus():
            self._canvas.setFocus()
        self._editor.hide()
        self._editor.deleteLater()
