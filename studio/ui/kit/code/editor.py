"""A text editor for code and prompts."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QMimeData, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from studio.ui.kit.code.completion import CodeContext, Completion
from studio.ui.kit.code.highlighter import Highlighter, utf16_length
from studio.ui.kit.code.margin import DOTS_WIDTH, Margin
from studio.ui.kit.keyboard import ENTER
from studio.ui.kit.page import shown_secrets
from studio.ui.kit.theme import color, font, mono_font, theme, tint

_INDENT = "    "
_KEEP = QTextCursor.MoveMode.KeepAnchor
_Move = QTextCursor.MoveOperation


class CodeEditor(QPlainTextEdit):
    """An editor whose `language` is `python`, `json`, `diff`, `prompt` or `text`.

    With `lines`, it grows with its text from the first number of lines to the second. One that
    starts at a single line wraps and has no line numbers.
    """

    edited = Signal()
    """Emitted when the user has changed the text."""
    left = Signal()
    double_clicked = Signal(int)
    """Carries the line's number, from 1."""
    padding = 15
    """How much taller than its lines it is, if it grows with them."""
    hides_secrets = False
    """Whether it is copied as read-only text is, although it can be edited."""

    def __init__(
        self,
        language: str = "python",
        lines: tuple[int, int] | None = None,
        around: CodeContext | None = None,
    ) -> None:
        super().__init__()
        self._lines = lines
        prose = language in ("prompt", "text")
        self._is_block = not prose and not (lines and lines[0] == 1)
        self._marked: Sequence[int] = ()
        self._error_line = 0
        self._text = ""
        self.setFont(font() if prose else mono_font())
        self.setTabChangesFocus(not self._is_block)
        self.margin = Margin(self, self.visible_blocks)
        self.margin.setVisible(self._is_block)
        if self._is_block:
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
            self.setTabStopDistance(self.fontMetrics().horizontalAdvance(_INDENT))
        else:
            # A line that just fills the width would bring a bar, which covers the last line.
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._highlighter = Highlighter(self.document(), language)
        self.completion = Completion(self, language, around) if around else None
        self.document().contentsChange.connect(self._contents_changed)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.updateRequest.connect(self.margin.refresh)
        self.verticalScrollBar().valueChanged.connect(self._colour_view)
        self.textChanged.connect(self._announce)
        theme.changed.connect(self._decorate)
        self._touched = False
        self._fit()

    def text(self) -> str:
        # toPlainText would turn no-break spaces into spaces.
        return self.document().toRawText().replace("\u2029", "\n")

    def createMimeDataFromSelection(self) -> QMimeData:
        """Text that is being edited is copied as it is, or moving a line would change it."""
        data = super().createMimeDataFromSelection()
        if self.isReadOnly() or self.hides_secrets:
            text = data.text()
            data.clear()  # A new one, made in Python, would crash Qt at exit.
            data.setText(shown_secrets(self).hide(text))
        return data

    def set_text(self, text: str) -> None:
        """Show other text. Only the part that differs is replaced, so the view stays put."""
        old, self._text = self.text(), text
        if text == old:
            return
        head = _shared_start(old, text)
        tail = _shared_start(old[head:][::-1], text[head:][::-1])
        cursor = QTextCursor(self.document())
        cursor.setPosition(utf16_length(old[:head]))
        cursor.setPosition(utf16_length(old[: len(old) - tail]), _KEEP)
        self.blockSignals(True)
        cursor.insertText(text[head : len(text) - tail])
        self.blockSignals(False)
        self._text = self.text()
        self.document().clearUndoRedoStacks()
        if not old:
            self.moveCursor(_Move.Start)
        self._fit()
        self._colour_view()
        self._highlighter.recolour()

    def go_to(self, line: int) -> None:
        block = self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        self.setTextCursor(QTextCursor(block))
        self.centerCursor()

    def reveal(self, line: int) -> None:
        """Like `go_to`, but the view stays put if it has the line and its neighbours."""
        top = self.verticalScrollBar().value()
        self.go_to(line)
        if top < line < top + self.viewport().height() // self.fontMetrics().lineSpacing() - 2:
            self.verticalScrollBar().setValue(top)

    def offer_breakpoints(self) -> None:
        self.margin.takes_clicks = True
        self.margin.setCursor(Qt.CursorShape.PointingHandCursor)
        self._fit()

    def point_at(self, line: int, token: str) -> None:
        """Give a line an arrow and a tint in this colour, or none for 0."""
        self.margin.arrow = line, token
        self.margin.refresh()
        self._decorate()

    def mark_lines(self, lines: Sequence[int]) -> None:
        """Tint these lines, counted from 1."""
        self._marked = lines
        self._decorate()

    def mark_error(self, line: int) -> None:
        """Underline this line, or none for 0."""
        self._error_line = line
        self._decorate()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.completion and self.completion.takes(event):
            event.ignore()
            return
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if self.completion and control and event.key() == Qt.Key.Key_Space:
            self.completion.suggest(asked=True)
            return
        if self.isReadOnly() or not self._is_block or not self._edit_as_code(event, control):
            super().keyPressEvent(event)
        if self.completion and (event.text() or self.completion.popup.isVisible()) and not control:
            self.completion.suggest()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        self.double_clicked.emit(self.textCursor().blockNumber() + 1)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.left.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
        self._colour_view()

    def visible_blocks(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block = self.firstVisibleBlock()
        while block.isValid():
            box = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if box.top() > self.height():
                break
            yield block, box
            block = block.next()

    def _edit_as_code(self, event: QKeyEvent, control: bool) -> bool:
        cursor, key = self.textCursor(), event.key()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if key in ENTER and not control:
            indent = before[: len(before) - len(before.lstrip())]
            if re.search(r"[:(\[{]\s*$", before):
                indent += "\t" if "\t" in indent else _INDENT
            elif re.match(r"\s+(return|raise|pass|break|continue)\b", before):
                indent = re.sub(r"( {1,4}|\t)$", "", indent)
            self.insertPlainText("\n" + indent)
        elif key == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(_INDENT[len(before) % 4 :])
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._rewrite_lines(
                *((r"^(?=.)", _INDENT) if key == Qt.Key.Key_Tab else (r"^( {1,4}|\t)", ""))
            )
        elif key == Qt.Key.Key_Slash and control:
            commented = cursor.block().text().lstrip().startswith("#")
            self._rewrite_lines(*((r"^( *)# ?", r"\1") if commented else (r"^( *)(?=\S)", r"\1# ")))
        elif (
            key == Qt.Key.Key_Backspace
            and before.endswith(_INDENT)
            and before.isspace()
            and not cursor.hasSelection()
        ):
            cursor.movePosition(_Move.Left, _KEEP, len(before) % 4 or 4)
            cursor.removeSelectedText()
        elif key == Qt.Key.Key_Escape and not self.window().isModal():
            self.setTabChangesFocus(True)  # Tab indents here, so Escape is the way out
            self.focusNextChild()
            self.setTabChangesFocus(False)
        else:
            return False
        return True

    def _rewrite_lines(self, pattern: str, replacement: str) -> None:
        cursor = self.textCursor()
        selected, end = cursor.hasSelection(), cursor.selectionEnd()
        start = self.document().findBlock(cursor.selectionStart()).position()
        cursor.setPosition(start)
        cursor.setPosition(end - selected, _KEEP)
        cursor.movePosition(_Move.EndOfBlock, _KEEP)
        lines = cursor.selectedText().split("\u2029")
        cursor.insertText("\n".join(re.sub(pattern, replacement, line) for line in lines))
        if selected:
            cursor.setPosition(start, _KEEP)
        self.setTextCursor(cursor)

    def _contents_changed(self) -> None:
        self._touched = True

    def _announce(self) -> None:
        # Colouring and an input method's unfinished text also count as changes to Qt.
        if self._touched and not self.isReadOnly() and (text := self.text()) != self._text:
            self._text, self._touched = text, False
            self.edited.emit()

    def _colour_view(self) -> None:
        first = self.firstVisibleBlock().blockNumber()
        count = self.height() // self.fontMetrics().lineSpacing() + 2
        self._highlighter.show_lines(range(max(0, first - 2), first + count))

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        if self._is_block:
            width = metrics.horizontalAdvance("0" * max(2, len(str(self.blockCount())))) + 12
            width += DOTS_WIDTH * self.margin.takes_clicks
            self.setViewportMargins(width, 0, 0, 0)
            inner = self.contentsRect()
            self.margin.setGeometry(inner.left(), inner.top(), width, inner.height())
        if self._lines:
            fewest, most = self._lines
            needed = self._count_lines(most + 1) + self._is_block
            # A bar on a box that can still grow would wrap the text, and come and go forever.
            bars = Qt.ScrollBarPolicy
            policy = bars.ScrollBarAsNeeded if needed > most else bars.ScrollBarAlwaysOff
            if policy != self.verticalScrollBarPolicy():
                self.setVerticalScrollBarPolicy(policy)
            count = max(fewest, min(most, needed))
            self.setFixedHeight(math.ceil(count * (metrics.lineSpacing() + 0.7)) + self.padding)

    def _count_lines(self, enough: int) -> int:
        """Qt's own count has one line for a paragraph that it has not wrapped at this width."""
        count, block = 0, self.document().firstBlock()
        while block.isValid() and count < enough:
            self.blockBoundingRect(block)  # This wraps it.
            count, block = count + block.lineCount(), block.next()
        return count

    def _decorate(self) -> None:
        marks = []
        tints = dict.fromkeys(self._marked, tint("accent", 0.13))
        if (arrow := self.margin.arrow)[0]:
            tints[arrow[0]] = tint(arrow[1], 0.2)
        for line, colour in tints.items():
            marks.append(self._selection(line))
            marks[-1].format.setBackground(colour)
            marks[-1].format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        if self._error_line:
            marks.append(self._selection(self._error_line))
            marks[-1].cursor.movePosition(_Move.EndOfBlock, _KEEP)
            marks[-1].format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            marks[-1].format.setUnderlineColor(color("danger"))
        self.setExtraSelections(marks)

    def _selection(self, line: int) -> QTextEdit.ExtraSelection:
        selection = QTextEdit.ExtraSelection()
        selection.cursor = QTextCursor(
            self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        )
        return selection


def _shared_start(a: str, b: str) -> int:
    return bisect_left(range(1, min(len(a), len(b)) + 1), True, key=lambda n: a[:n] != b[:n])
