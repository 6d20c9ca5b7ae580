"""Lists of things with an icon, a title and a detail, and a search box that drives one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import S, color, draw_glyph, font, icon
from studio.ui.kit.widgets import ModelIndex, draw_text, draw_tile, tip


@dataclass(frozen=True)
class Entry:
    title: str
    choose: Callable[[], object] | None = None
    """What choosing it does. An entry without this is a heading."""
    glyph: str = ""
    token: str = ""
    """The icon's colour. With one, the icon is drawn as a tile."""
    detail: str = ""
    help: str = ""
    """Its tooltip, which is also searched."""
    value: object = None
    """What it stands for. A string is also searched, and any other object by its `id`."""
    keywords: tuple[str, ...] = ()
    """Other words for it, in lower case."""


def matching(entries: Iterable[Entry], query: str) -> list[Entry]:
    """The entries that hold every word of `query`, best first."""
    words = query.casefold().split()
    if not words:
        return list(entries)

    def is_keyword(entry: Entry, word: str) -> bool:
        # Chinese has no spaces, so one typed word may hold a keyword and more.
        return any(k == word or (not k.isascii() and k in word) for k in entry.keywords)

    def rank(entry: Entry) -> tuple[bool, ...]:
        title, phrase = entry.title.casefold(), " ".join(words)
        return (
            title != phrase,
            not title.startswith(phrase),
            not all(is_keyword(entry, word) for word in words),
            not all(word in title for word in words),
        )

    def matches(entry: Entry) -> bool:
        name = getattr(entry.value, "id", entry.value) or ""
        text = f"{entry.title} {entry.detail} {entry.help} {name} {' '.join(entry.keywords)}"
        found = (word in text.casefold() or is_keyword(entry, word) for word in words)
        return entry.choose is not None and all(found)

    return sorted(filter(matches, entries), key=rank)


class EntryList(QListWidget):
    def __init__(self, name: str, row_height: int = 32) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.setAccessibleName(name)
        self.setItemDelegate(_EntryDelegate(self, row_height))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    def fill(self, entries: list[Entry]) -> None:
        self.clear()
        self.entries = entries
        for entry in entries:
            item = QListWidgetItem(entry.title, self)
            item.setToolTip(tip(entry.help))
            if entry.choose is None:
                item.setFlags(Qt.ItemFlag.NoItemFlags)

    def current(self) -> Entry | None:
        return self.entries[self.currentRow()] if self.currentRow() >= 0 else None

    def to_first(self) -> None:
        self.setCurrentRow(next((i for i, entry in enumerate(self.entries) if entry.choose), -1))


class SearchBox(QLineEdit):
    """A field that keeps the focus while the arrow keys move through a list."""

    def __init__(self, placeholder: str, results: EntryList) -> None:
        super().__init__(placeholderText=placeholder)
        self._results = results
        self.setAccessibleName(placeholder)
        self.addAction(icon("magnifying-glass", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.setStyleSheet("padding-left: 0")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QApplication.sendEvent(self._results, event)
            event.accept()
        else:
            super().keyPressEvent(event)


def filter_field(placeholder: str) -> QLineEdit:
    """Qt's own clear button would load every image plugin while the window starts."""
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(placeholder)
    clear = field.addAction(icon("x", "muted"), QLineEdit.ActionPosition.TrailingPosition)
    clear.setText(tr("Clear"))
    clear.setVisible(False)
    clear.triggered.connect(field.clear)
    field.textChanged.connect(lambda text: clear.setVisible(bool(text)))
    return field


def draw_selection(painter: QPainter, option: QStyleOptionViewItem) -> None:
    selected = option.state & QStyle.StateFlag.State_Selected
    if selected or option.state & QStyle.StateFlag.State_MouseOver:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color("selection" if selected else "hover"))
        painter.drawRoundedRect(QRectF(option.rect), 6, 6)


class _EntryDelegate(QStyledItemDelegate):
    def __init__(self, view: EntryList, height: int) -> None:
        super().__init__(view)
        self._view, self._height = view, height

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(100, self._height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        entry, box = self._view.entries[index.row()], QRectF(option.rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.choose is None:
            heading = box.adjusted(6, S, 0, 0)
            draw_text(painter, heading, entry.title.upper(), font(10, 600), color("muted"))
            return
        draw_selection(painter, option)
        tile = QRectF(box.left() + 5, box.center().y() - 12, 24, 24)
        if entry.token:
            draw_tile(painter, entry.glyph, tile, entry.token)
        elif entry.glyph:
            draw_glyph(painter, entry.glyph, tile.adjusted(4, 4, -4, -4), color("muted"))
        text = box.adjusted(38, 0, -S, 0)
        draw_text(painter, text, entry.title, font(), color("text"))
        room = text.width() - QFontMetricsF(font()).horizontalAdvance(entry.title) - 2 * S
        if entry.detail and room > 40:
            width = min(room, QFontMetricsF(font(12)).horizontalAdvance(entry.detail) + 2)
            text.setLeft(text.right() - width)
            draw_text(painter, text, entry.detail, font(12), color("muted"))
