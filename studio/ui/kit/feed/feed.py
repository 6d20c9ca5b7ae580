"""A list view of cards and rows, cheap enough to be given new rows in every frame."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial

from PySide6.QtCore import (
    QEvent,
    QPersistentModelIndex,
    QPoint,
    QPointF,
    QRectF,
    QSize,
    Qt,
    QTimer,
    QUrl,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QDesktopServices,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QTextCursor,
)
from PySide6.QtWidgets import (
    QApplication,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from studio.ui.kit.feed.rows import BUTTON, Caption, More, Row, RowAction
from studio.ui.kit.feed.selection import END, Place, Selection
from studio.ui.kit.feed.text import PlacedText
from studio.ui.kit.feed.view import RowView
from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import ENTER
from studio.ui.kit.page import copy_text, shown_secrets
from studio.ui.kit.theme import XS, M, color, draw_glyph, icon
from studio.ui.kit.widgets import Menu, ModelIndex, caption, styled, tip

_ACTIVATING_KEYS = (*ENTER, Qt.Key.Key_Space)
_LEFT = Qt.MouseButton.LeftButton
_EDGE_SCROLL_MS = 30


class Feed(RowView):
    key_hovered = Signal(str)
    """Carries the `key` of the row whose name is pointed at, or an empty string."""

    def __init__(self, name: str, margin: int = M) -> None:
        super().__init__(margin)
        self.pointer = QPoint()
        self.selection = Selection(lambda number: self.rows[number].texts(self._width))
        self._hovered_key = ""
        self._given: Sequence[Row] = ()
        self._raw: set[Hashable] = set()
        """The rows whose Markdown is shown as it was written."""
        self._pressed: QPoint | None = None
        """Where the button went down, until it is released or dragged."""
        self._dragging = QTimer(self, interval=_EDGE_SCROLL_MS)
        self._dragging.timeout.connect(self._drag)
        self.setItemDelegate(_RowDelegate(self))
        styled(self, "feed").setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.activated.connect(self._activate)

    def show_rows(self, rows: Sequence[Row]) -> None:
        self._given = rows
        if self._raw:
            rows = [(_name(row) in self._raw and row.raw()) or row for row in rows]
        super().show_rows(rows)
        self.selection.check()

    def scroll_on(self) -> None:
        """Have scrolling to either end follow the link that stands there."""
        bar = self.verticalScrollBar()
        bar.actionTriggered.connect(self._follow_end, Qt.ConnectionType.QueuedConnection)
        bar.sliderReleased.connect(self._follow_end)

    def actions_of(self, index: int) -> list[RowAction]:
        row = self._given[index]
        if row.raw() is None:
            return list(row.actions)
        switch = partial(self._switch_raw, index)
        look = RowAction("code", tr("Show the raw text"), switch)
        if _name(row) in self._raw:
            look = RowAction("text-aa", tr("Show it formatted"), switch)
        copy = RowAction("copy", tr("Copy the raw text"), lambda: copy_text(self, row.text))
        return [*row.actions, look, copy]

    def buttons_of(self, index: int) -> list[tuple[RowAction, QRectF]]:
        box, actions = self.box_of(index), self.actions_of(index)
        left = box.right() - XS - BUTTON * len(actions)
        if self.rows[index].leans_right:
            left = box.left()
        top = box.top() + min(3, (box.height() - BUTTON) / 2)
        top = max(top, min(XS, box.bottom() - BUTTON))  # They stay in view on a tall row.
        return [(a, QRectF(left + n * BUTTON, top, BUTTON, BUTTON)) for n, a in enumerate(actions)]

    def selectAll(self) -> None:
        if rows := [n for n, row in enumerate(self.rows) if row.texts(self._width)]:
            self.selection.anchor = self._place_in(rows[0], 0, 0)
            self.selection.head = self._place_in(rows[-1], len(self.texts_of(rows[-1])) - 1, END)
            self.viewport().update()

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
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        elif not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            if self.currentIndex() != before:
                self.selection.clear()
                self.viewport().update()
                self.reveal(self.currentIndex().row())
        elif self.selection:
            self._copy_selection()
        elif before.isValid():
            copy_text(self, self.rows[before.row()].text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self.pointer = event.position().toPoint()
        action = self._action_at(at)
        super().mousePressEvent(event)
        if event.button() != _LEFT:
            return
        if action:
            action.run()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.selection.anchor:
            self.selection.head = self._place_at(at)
        else:
            self._pressed = at
            self.selection.anchor = self.selection.head = self._place_at(at)
        self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self.pointer = event.position().toPoint()
        far = QApplication.startDragDistance() / 2
        if self._pressed is not None and (at - self._pressed).manhattanLength() > far:
            self._dragging.start()
        if self._dragging.isActive():
            self._drag()
            return
        super().mouseMoveEvent(event)
        index, text = self.indexAt(at), self._text_at(at)
        self.update(index)
        shape = Qt.CursorShape.IBeamCursor if text else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if self._link_at(at) else shape)
        # Only the name counts, since a highlight would flicker while values are being read.
        on_name = index.isValid() and at.x() < self._width / 3
        self._hover(self.rows[index.row()].key if on_name else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at, self._pressed = self._pressed, None
        self._dragging.stop()
        super().mouseReleaseEvent(event)
        if at is None or self.selection or not (index := self.indexAt(at)).isValid():
            return
        if link := self._link_at(at):
            QDesktopServices.openUrl(QUrl(link))
        elif not (self.rows[index.row()].opened and self._text_at(at)):
            self._click(index.row())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if (text := self._text_at(at)) and (place := self._place_at(at)):
            word = QTextCursor(text.section.document)
            word.setPosition(place.position)
            word.select(QTextCursor.SelectionType.WordUnderCursor)
            self.selection.anchor = place._replace(position=word.selectionStart())
            self.selection.head = place._replace(position=word.selectionEnd())
            self.viewport().update()
        elif not self._action_at(at):
            super().mouseDoubleClickEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if by_key else self.indexAt(event.pos())
        if not index.isValid():
            return
        row, actions = self.rows[index.row()], self.actions_of(index.row())
        if len(actions) == len(row.actions):
            title = tr("Copy what is shown")
            actions.append(RowAction("copy", title, lambda: copy_text(self, row.text)))
        if link := self._link_at(event.pos()):
            actions.append(RowAction("link", tr("Copy the link"), lambda: copy_text(self, link)))
        if self.selection:
            actions.insert(0, RowAction("copy", tr("Copy the selection"), self._copy_selection))
        menu = Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for action in actions:
            item = menu.addAction(icon(action.glyph, "muted"), caption(action.title))
            item.triggered.connect(lambda _=False, run=action.run: run())
        menu.aboutToHide.connect(self._leave)
        menu.popup(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover("")
        elif isinstance(event, QHelpEvent):
            action = self._action_at(event.pos())
            if text := action.title if action else self._link_at(event.pos()):
                QToolTip.showText(event.globalPos(), tip(text), self)
                return True
        return super().viewportEvent(event)

    def _activate(self, index: ModelIndex) -> None:
        if self.rows[index.row()].click:
            self._click(index.row())
        elif actions := self.actions_of(index.row()):
            actions[0].run()

    def _click(self, index: int) -> None:
        row = self.rows[index]
        if row.click and isinstance(row, Caption):
            self.hold()
        elif row.click and row.opened is False:
            self.hold(index)
        if row.click:
            row.click()

    def _follow_end(self) -> None:
        bar = self.verticalScrollBar()
        if bar.value() in (0, bar.maximum()) and self.rows and not bar.isSliderDown():
            index = len(self.rows) - 1 if bar.value() else 0
            if isinstance(self.rows[index], More):
                self._click(index)

    def _switch_raw(self, index: int) -> None:
        self._raw ^= {_name(self._given[index])}
        self.hold(index)
        self.show_rows(self._given)

    def _copy_selection(self) -> None:
        copy_text(self, self.selection.text(lambda row: self.rows[row].text, shown_secrets(self)))

    def _drag(self) -> None:
        """Select up to the pointer, and scroll while it is past an edge."""
        y, bar = self.pointer.y(), self.verticalScrollBar()
        inside = min(max(y, 0), self.viewport().height() - 1)
        bar.setValue(bar.value() + y - inside)
        self.selection.head = self._place_at(QPoint(self.pointer.x(), inside))
        self.viewport().update()

    def _place_at(self, at: QPoint) -> Place | None:
        """The nearest place in the texts that are in view."""

        def distance(found: tuple[int, int, PlacedText]) -> tuple[float, float]:
            box, x, y = found[2].box, at.x(), at.y()
            return max(box.top() - y, y - box.bottom(), 0), max(box.left() - x, x - box.right(), 0)

        texts = [(row, *each) for row in self._in_view() for each in enumerate(self.texts_of(row))]
        if not texts:
            return None
        row, number, text = min(texts, key=distance)
        return self._place_in(row, number, text.position_at(QPointF(at)))

    def _place_in(self, row: int, number: int, position: int) -> Place:
        index = QPersistentModelIndex(self._model.index(row))
        return Place(index, number, position, self.texts_of(row)[number].section.source)

    def _text_at(self, at: QPoint) -> PlacedText | None:
        index = self.indexAt(at)
        texts = self.texts_of(index.row()) if index.isValid() and not self._action_at(at) else []
        return next((text for text in texts if text.box.contains(at)), None)

    def _link_at(self, at: QPoint) -> str:
        return text.link_at(QPointF(at)) if (text := self._text_at(at)) else ""

    def _action_at(self, at: QPoint) -> RowAction | None:
        index = self.indexAt(at)
        buttons = self.buttons_of(index.row()) if index.isValid() else []
        return next((action for action, box in buttons if box.contains(at)), None)

    def _leave(self) -> None:
        """Qt does not tell of a pointer that left while a menu was open."""
        QApplication.sendEvent(self.viewport(), QEvent(QEvent.Type.Leave))

    def _hover(self, key: str) -> None:
        if key != self._hovered_key:
            self._hovered_key = key
            self.key_hovered.emit(key)


def _name(row: Row) -> Hashable:
    return row.text if row.id is None else row.id


class _RowDelegate(QStyledItemDelegate):
    """Lets each row measure and paint itself, and adds its text, its buttons and the focus."""

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self._feed = feed

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, self._feed.item_height(index.row()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        feed, at = self._feed, index.row()
        box, view = feed.box_of(at), QRectF(feed.viewport().rect())
        hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        feed.rows[at].paint(painter, box, hovered)
        for number, text in enumerate(feed.texts_of(at)):
            if text.box.intersects(view):
                text.paint(painter, feed.selection.within(at, number))
        if option.state & QStyle.StateFlag.State_HasFocus and not feed.selection:
            painter.setPen(color("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        if hovered and (buttons := feed.buttons_of(at)):
            self._paint_buttons(painter, buttons)
        painter.restore()

    def _paint_buttons(self, painter: QPainter, buttons: list[tuple[RowAction, QRectF]]) -> None:
        painter.setPen(color("outline"))
        painter.setBrush(color("panel"))
        painter.drawRoundedRect(buttons[0][1].united(buttons[-1][1]).translated(0.5, 0.5), 6, 6)
        for action, box in buttons:
            ink = color("accent" if box.contains(self._feed.pointer) else "muted")
            draw_glyph(painter, action.glyph, box.adjusted(5, 5, -4, -4), ink)
