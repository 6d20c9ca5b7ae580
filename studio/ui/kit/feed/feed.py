"""A scrolling list of painted rows, cheap enough to be replaced in every frame."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from itertools import accumulate

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame, QToolTip

from studio.ui.kit.feed.rows import BUTTON, Caption, Row, RowAction
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XS, M, color, draw_glyph, icon
from studio.ui.kit.widgets import Menu, caption, tip

_BAR = 10
"""Room for the scroll bar, which is always left so that text does not wrap anew."""


class Feed(QAbstractScrollArea):
    key_hovered = Signal(str)

    def __init__(self, name: str, margin: int = M) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.sticks = False
        """It stays at its end when rows are added, unless the user has scrolled away."""
        self.rests_low = False
        """Rows that do not fill it stand at its foot."""
        self._tops, self._margin = [0], margin
        self._hot = self._current = -1
        self._pointer, self._key = QPointF(), ""
        self._anchors: dict[Hashable, float] = {}
        """Where the rows in view stood as a link was clicked, so that what it adds moves none."""
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().setSingleStep(24)

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.rows, self._current = rows, min(self._current, len(rows) - 1)
        if self.isVisible():  # until then it has no true width, and wrapping text is slow
            self._lay_out()

    def fit(self, width: int, most: int) -> None:
        """In a dialog: be as tall as the rows are at about this width, up to a limit."""
        needed = sum(row.height(width - 2 * M - _BAR) + XS for row in self.rows) + 2 * XS
        self.setMinimumHeight(min(needed, most))

    def sizeHint(self) -> QSize:
        return QSize(
            super().sizeHint().width(), self.minimumHeight() or super().sizeHint().height()
        )

    def box_of(self, index: int) -> QRectF:
        top, bottom = self._tops[index : index + 2]
        return QRectF(
            self._margin, top - self.verticalScrollBar().value(), self._width, bottom - top - XS
        )

    def buttons_of(self, index: int) -> list[tuple[RowAction, QRectF]]:
        box, actions = self.box_of(index), self.rows[index].actions
        left = box.right() - XS - BUTTON * len(actions)
        top = box.top() + min(3, (box.height() - BUTTON) / 2)
        return [(a, QRectF(left + n * BUTTON, top, BUTTON, BUTTON)) for n, a in enumerate(actions)]

    def reveal(self, index: int) -> None:
        bar = self.verticalScrollBar()
        lowest = self._tops[index + 1] - self.viewport().height()
        bar.setValue(min(max(bar.value(), lowest), self._tops[index] - XS))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), color("panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in self._in_view():
                box = self.box_of(index)
                self.rows[index].paint(painter, box, index == self._hot)
                if index == self._hot and self.rows[index].actions:
                    self._paint_buttons(painter, index)
                if index == self._current and self.hasFocus():
                    painter.setPen(color("accent"))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_rows(self.rows)

    def showEvent(self, event: QShowEvent) -> None:
        self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self._hover(self._index_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position())
        if index >= 0 and event.button() == Qt.MouseButton.LeftButton:
            action = self._action_at(index, event.position())
            if action:
                action.run()
            else:
                self._click(self.rows[index])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position())
        if index >= 0 and not self._action_at(index, event.position()):
            self._activate(self.rows[index])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.rows[self._current] if self._current >= 0 else None
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.rows:
            move = 1 if event.key() == Qt.Key.Key_Down else -1
            self._current = max(0, min(self._current + move, len(self.rows) - 1))
            self.reveal(self._current)
            self.viewport().update()
            row = self.rows[self._current]
            said = f"{getattr(row, 'name', '')} {row.text[:300]}"
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, said))
        elif row and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._activate(row)
        elif row and event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(row.text)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self._current if by_key else self._index_at(QPointF(event.pos()))
        if index < 0:
            return
        row, menu = self.rows[index], Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        copy = RowAction(
            "copy", tr("Copy what is shown"), lambda: QApplication.clipboard().setText(row.text)
        )
        for action in (*row.actions, copy):
            item = menu.addAction(icon(action.glyph, "muted"), caption(action.title))
            item.triggered.connect(lambda _=False, run=action.run: run())
        menu.popup(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(-1)
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._explain(event.pos(), event.globalPos())
            return True
        return super().viewportEvent(event)

    @property
    def _width(self) -> int:
        return self.width() - self._margin - max(self._margin, _BAR)

    def _lay_out(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        at_end, width = bar.value() >= bar.maximum() - XS, self._width
        self._tops = list(accumulate((row.height(width) + XS for row in self.rows), initial=XS))
        if self.rests_low and (spare := height - XS - self._tops[-1]) > 0:
            self._tops = [top + spare for top in self._tops]
        bar.setRange(0, max(self._tops[-1] + XS - height, 0))
        bar.setPageStep(height)
        anchors, self._anchors = self._anchors, {}
        kept = next((n for n, row in enumerate(self.rows) if row.id in anchors), None)
        if kept is not None:
            bar.setValue(round(self._tops[kept] - anchors[self.rows[kept].id]))
        elif self.sticks and at_end:
            bar.setValue(bar.maximum())
        self.viewport().update()

    def _in_view(self) -> range:
        top = self.verticalScrollBar().value()
        first, stop = (bisect_right(self._tops, y) for y in (top, top + self.viewport().height()))
        return range(max(first - 1, 0), min(stop, len(self.rows)))

    def _activate(self, row: Row) -> None:
        if row.click:
            self._click(row)
        elif row.actions:
            row.actions[0].run()

    def _click(self, row: Row) -> None:
        if row.click and isinstance(row, Caption):
            named = (n for n in self._in_view() if self.rows[n].id is not None)
            self._anchors = {self.rows[n].id: self.box_of(n).top() for n in named}
        if row.click:
            row.click()

    def _index_at(self, at: QPointF) -> int:
        index = bisect_right(self._tops, at.y() + self.verticalScrollBar().value()) - 1
        return index if index < len(self.rows) else -1

    def _action_at(self, index: int, at: QPointF) -> RowAction | None:
        return next((action for action, box in self.buttons_of(index) if box.contains(at)), None)

    def _hover(self, index: int) -> None:
        # Only on the name: the canvas would flicker while values are being read.
        on_name = index >= 0 and self._pointer.x() < self._width / 3
        self._hot, key = index, self.rows[index].key if on_name else ""
        if key != self._key:
            self._key = key
            self.key_hovered.emit(key)
        self.viewport().update()

    def _explain(self, at: QPoint, on_screen: QPoint) -> None:
        index = self._index_at(QPointF(at))
        action = self._action_at(index, QPointF(at)) if index >= 0 else None
        text = action.title if action else self.rows[index].hint if index >= 0 else ""
        QToolTip.showText(on_screen, tip(text), self)

    def _paint_buttons(self, painter: QPainter, index: int) -> None:
        buttons = self.buttons_of(index)
        painter.setPen(color("outline"))
        painter.setBrush(color("panel"))
        painter.drawRoundedRect(buttons[0][1].united(buttons[-1][1]).translated(0.5, 0.5), 6, 6)
        for action, box in buttons:
            ink = color("accent" if box.contains(self._pointer) else "muted")
            draw_glyph(painter, action.glyph, box.adjusted(5, 5, -4, -4), ink)
