"""The strip beside code: line numbers, breakpoints, and an arrow at the line of a frame."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QTextBlock
from PySide6.QtWidgets import QWidget

from studio.ui.kit.theme import color, draw_glyph, mono_font, tint

DOTS_WIDTH = 16
_DOT = 12


class Margin(QWidget):
    clicked = Signal(int)
    """Carries the line's number, from 1."""
    right_clicked = Signal(int)

    def __init__(
        self, editor: QWidget, blocks: Callable[[], Iterator[tuple[QTextBlock, QRectF]]]
    ) -> None:
        super().__init__(editor)
        self._blocks = blocks
        self.takes_clicks = False
        self.dots: Mapping[int, str] = {}
        """The icon of each line that has a breakpoint."""
        self.arrow: tuple[int, str] = 0, ""
        """The line that is pointed at, and the colour."""
        self._hovered = 0
        self.setMouseTracking(True)

    def refresh(self) -> None:
        self.update()

    def box_of(self, line: int) -> QRectF | None:
        """Where a line's dot is drawn, if the line is in view."""
        tops = (box.center().y() for block, box in self._blocks() if _number(block) == line)
        return next((QRectF(3, middle - _DOT / 2, _DOT, _DOT) for middle in tops), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        pointed, token = self.arrow
        with QPainter(self) as painter:
            painter.setFont(mono_font())
            for block, box in self._blocks():
                line, place = _number(block), QRectF(0, box.top(), self.width() - 6, box.height())
                dot = QRectF(3, box.center().y() - _DOT / 2, _DOT, _DOT)
                if line in self.dots:
                    draw_glyph(painter, self.dots[line], dot, color("danger"))
                elif line == self._hovered:
                    draw_glyph(painter, "circle-fill", dot, tint("danger", 0.35))
                if line == pointed:
                    dot.moveRight(place.right() + 1)
                    draw_glyph(painter, "arrow-fat-right-fill", dot, color(token))
                else:
                    painter.setPen(color("faint"))
                    painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(line))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._line_at(event.position().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        line = self._line_at(event.position().y())
        if line and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(line)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if line := self._line_at(event.pos().y()):
            self.right_clicked.emit(line)

    def _hover(self, line: int) -> None:
        if line != self._hovered:
            self._hovered = line
            self.update()

    def _line_at(self, y: float) -> int:
        blocks = self._blocks() if self.takes_clicks else ()
        return next((_number(block) for block, box in blocks if box.top() <= y < box.bottom()), 0)


def _number(block: QTextBlock) -> int:
    return block.blockNumber() + 1
