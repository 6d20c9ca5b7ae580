"""A list view of cards and rows, cheap enough to be given new rows in every frame."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from studio.ui.kit.feed.model import FeedModel
from studio.ui.kit.feed.rows import BUTTON, Caption, Row, RowAction
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import copy_text
from studio.ui.kit.theme import XS, M, S, color, draw_glyph, icon
from studio.ui.kit.widgets import Menu, ModelIndex, caption, styled, tip

_SCROLL_BAR = 10
"""Room for the scroll bar is always left, so that text does not wrap anew when it appears."""
_ACTIVATING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Feed(QListView):
    key_hovered = Signal(str)
    """Carries the `key` of the row whose name is pointed at, or an empty string."""

    def __init__(self, name: str, margin: int = M) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.sticks = False
        """Whether it stays at its end when rows are added, unless the user has scrolled away."""
        self.rests_low = False
        """Whether rows that do not fill it stand at its foot."""
        self.pointer = QPoint()
        self._margin, self._hovered_key = margin, ""
        self._anchors: dict[Hashable, float] = {}
        """Where the rows in view stood as a link was clicked, so that what it adds moves none."""
        self._model = FeedModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_RowDelegate(self))
        styled(self, "feed").setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.setAutoScroll(False)  # A click on a tall card would move it under the pointer.
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.activated.connect(self._activate)

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Replace the rows. Those that equal the ones shown are not measured again."""
        position, at_end = self._position()
        self.rows = rows
        if self._model.replace(rows):
            self._lay_out(position, at_end)
        self._anchors = {}

    def fit(self, width: int, most: int) -> None:
        """Be as tall as the rows are at about this width, up to a limit, as a dialog needs."""
        needed = sum(row.height(width - 2 * M - _SCROLL_BAR) + XS for row in self.rows) + S
        self.setMinimumHeight(min(needed, most))

    def box_of(self, index: int) -> QRectF:
        """Where a row is painted in the viewport."""
        top = self.visualRect(self._model.index(index)).top() + XS
        return QRectF(self._margin, top, self._width, self._model.height(index, self._width))

    def item_height(self, index: int) -> int:
        """A row's height with the gap above it, and for the last row the gap below."""
        is_last = index == self._model.rowCount() - 1
        return XS + self._model.height(index, self._width) + (S if is_last else 0)

    def buttons_of(self, index: int) -> list[tuple[RowAction, QRectF]]:
        box, actions = self.box_of(index), self.rows[index].actions
        left = box.right() - XS - BUTTON * len(actions)
        top = box.top() + min(3, (box.height() - BUTTON) / 2)
        return [(a, QRectF(left + n * BUTTON, top, BUTTON, BUTTON)) for n, a in enumerate(actions)]

    def reveal(self, index: int) -> None:
        """Scroll a row into view. Of one that is too tall, the top is shown."""
        bar, place = self.verticalScrollBar(), self.visualRect(self._model.index(index))
        below = place.bottom() + 1 - self.viewport().height()
        bar.setValue(bar.value() + min(max(below, 0), place.top()))

    def sizeHint(self) -> QSize:
        usual = super().sizeHint()
        return QSize(usual.width(), self.minimumHeight() or usual.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out(*self._position())

    def showEvent(self, event: QShowEvent) -> None:
        self._lay_out(*self._position())

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would make the first row current, and a stray Enter would then activate it."""
        self.viewport().update()

    def keyboardSearch(self, search: str) -> None:
        """Typing selects no row, since it was probably meant for a field nearby."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.key() in _ACTIVATING_KEYS and before.isValid():
            # Qt would also pass Enter on to a dialog's default button, and ignores it on macOS.
            self.activated.emit(before)
            return
        if event.matches(QKeySequence.StandardKey.Copy) and before.isValid():
            copy_text(self, self.rows[before.row()].text)
            return
        super().keyPressEvent(event)
        if self.currentIndex() != before:
            self.reveal(self.currentIndex().row())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointer = event.position().toPoint()
        index = self.indexAt(self.pointer)
        self.update(index)
        # Only the name counts, since a highlight would flicker while values are being read.
        on_name = index.isValid() and self.pointer.x() < self._width / 3
        self._hover(self.rows[index.row()].key if on_name else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        index, action = self.indexAt(at), self._action_at(at)
        super().mousePressEvent(event)
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            if action:
                action.run()
            else:
                self._click(self.rows[index.row()])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._action_at(event.position().toPoint()):
            super().mouseDoubleClickEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if by_key else self.indexAt(event.pos())
        if not index.isValid():
            return
        row, menu = self.rows[index.row()], Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        copy = RowAction("copy", tr("Copy what is shown"), lambda: copy_text(self, row.text))
        for action in (*row.actions, copy):
            item = menu.addAction(icon(action.glyph, "muted"), caption(action.title))
            item.triggered.connect(lambda _=False, run=action.run: run())
        menu.popup(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover("")
        elif isinstance(event, QHelpEvent) and (action := self._action_at(event.pos())):
            QToolTip.showText(event.globalPos(), tip(action.title), self)
            return True
        return super().viewportEvent(event)

    @property
    def _width(self) -> int:
        return self.width() - self._margin - max(self._margin, _SCROLL_BAR)

    def _position(self) -> tuple[int, bool]:
        """How far it is scrolled, and whether that is the end."""
        bar = self.verticalScrollBar()
        return bar.value(), bar.value() >= bar.maximum() - XS

    def _lay_out(self, position: int, at_end: bool) -> None:
        if not self.isVisible():  # Until then it has no true width, and wrapping text is slow.
            return
        self.doItemsLayout()
        spare = self.height() - self.contentsSize().height() if self.rests_low else 0
        self.setViewportMargins(0, max(spare, 0) if self.rows else 0, 0, 0)
        bar = self.verticalScrollBar()
        kept = next((n for n, row in enumerate(self.rows) if row.id in self._anchors), None)
        if kept is not None:
            moved = self.box_of(kept).top() - self._anchors[self.rows[kept].id]
            bar.setValue(bar.value() + round(moved))
        else:
            bar.setValue(bar.maximum() if self.sticks and at_end else position)

    def _activate(self, index: ModelIndex) -> None:
        row = self.rows[index.row()]
        if row.click:
            self._click(row)
        elif row.actions:
            row.actions[0].run()

    def _click(self, row: Row) -> None:
        if row.click and isinstance(row, Caption):
            view = QRectF(self.viewport().rect())
            boxes = {
                one.id: self.box_of(n) for n, one in enumerate(self.rows) if one.id is not None
            }
            self._anchors = {key: box.top() for key, box in boxes.items() if box.intersects(view)}
        if row.click:
            row.click()

    def _action_at(self, at: QPoint) -> RowAction | None:
        index = self.indexAt(at)
        buttons = self.buttons_of(index.row()) if index.isValid() else []
        return next((action for action, box in buttons if box.contains(at)), None)

    def _hover(self, key: str) -> None:
        if key != self._hovered_key:
            self._hovered_key = key
            self.key_hovered.emit(key)


class _RowDelegate(QStyledItemDelegate):
    """Lets each row measure and paint itself, and adds its buttons and the selection's outline."""

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self._feed = feed

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, self._feed.item_height(index.row()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        row, box = self._feed.rows[index.row()], self._feed.box_of(index.row())
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        row.paint(painter, box, hovered)
        if hovered and row.actions:
            self._paint_buttons(painter, self._feed.buttons_of(index.row()))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(color("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        painter.restore()

    def _paint_buttons(self, painter: QPainter, buttons: list[tuple[RowAction, QRectF]]) -> None:
        painter.setPen(color("outline"))
        painter.setBrush(color("panel"))
        painter.drawRoundedRect(buttons[0][1].united(buttons[-1][1]).translated(0.5, 0.5), 6, 6)
        for action, box in buttons:
            ink = color("accent" if box.contains(self._feed.pointer) else "muted")
            draw_glyph(painter, action.glyph, box.adjusted(5, 5, -4, -4), ink)
