"""Small parts that every panel is made of. A `role` picks a look from the stylesheet."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFont,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from studio.ui.kit.i18n import translated
from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.theme import XL, S, color, draw_glyph, icon, tint

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", bound=QBoxLayout)
Part = QWidget | QLayout | None
"""A part of a layout, where `None` is a stretch."""
ModelIndex = QModelIndex | QPersistentModelIndex
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
_CENTRED = _LEFT | Qt.AlignmentFlag.AlignHCenter


def styled(widget: W, value: object, name: str = "role") -> W:
    """Set a property that the stylesheet looks at, at any time."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


def tip(text: str) -> str:
    """A tooltip that wraps, and in which the user's text stays text."""
    return f'<p style="white-space:pre-wrap">{html.escape(translated(text))}</p>' if text else ""


def caption(text: str) -> str:
    """Text for a button, tab or menu, where `&` would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = styled(QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), role)
    result.setText(text)
    if wrap:
        result.setMinimumWidth(1)  # One long word must not widen its panel.
    return result


def selectable(text: str, role: str = "") -> QLabel:
    """A label that wraps, and whose text can be selected."""
    result = label(text, role, wrap=True)
    result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return result


def button(
    text: str, clicked: Callable[[], object] | None = None, role: str = "", glyph: str = ""
) -> QPushButton:
    """A push button. With the role `icon`, `text` is only its tooltip and accessible name."""
    result = styled(QPushButton(autoDefault=False), role)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    result.setAccessibleName(text)
    if role == "icon":
        result.setToolTip(tip(text))
    else:
        result.setText(f" {caption(text)}" if glyph else caption(text))
    if glyph:
        tokens = {
            "primary": "on_accent",
            "icon": "muted",
            "link": "accent",
            "small": "accent",
            "danger": "danger",
        }
        result.setIcon(icon(glyph, tokens.get(role, "text")))
    result.clicked.connect(keyboard().interrupt)
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


def check_box(text: str, clicked: Callable[[bool], object], enabled: bool = True) -> QCheckBox:
    box = QCheckBox(caption(text if len(text) < 40 else f"{text[:38]}…"))
    box.setAccessibleName(text)
    box.setEnabled(enabled)
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def narrow_combo(titles: list[str]) -> QComboBox:
    """A list to choose from, which its longest title does not widen."""
    box = QComboBox(minimumContentsLength=12)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.addItems(titles)
    return box


def row(*parts: Part, spacing: int = S, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = S, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def _filled(layout: B, parts: tuple[Part, ...], spacing: int, margin: int) -> B:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def frame(layout: QLayout, role: str = "") -> QFrame:
    result = styled(QFrame(), role)
    result.setLayout(layout)
    return result


def split(*parts: QWidget, sizes: Sequence[int] = (), vertical: bool = False) -> QSplitter:
    orientation = Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for part in parts:
        splitter.addWidget(part)
    if sizes:
        splitter.setSizes(list(sizes))
    return splitter


def add_gradually(owner: QWidget, parts: Iterator[QWidget], first: int, then: int) -> None:
    """Add to a widget's layout a few parts in each frame, since making many would stall."""
    layout = owner.layout()
    assert layout
    for part in (made := list(islice(parts, first))):
        layout.addWidget(part)
    if len(made) == first:
        # With no delay it would be a posted call, which goes before input and painting.
        QTimer.singleShot(1, owner, partial(add_gradually, owner, parts, then, then))


def scrolling(content: QWidget | None = None) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    if content:
        area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    """Remove everything from a layout. A signal of one of its widgets may call this."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def discard(widget: QWidget) -> None:
    """Take a widget out of its layout for good. One of its own signals may call this."""
    if (parent := widget.parentWidget()) and (layout := parent.layout()):
        for inner in (layout, *layout.findChildren(QLayout)):
            inner.removeWidget(widget)
    widget.hide()
    widget.deleteLater()


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


def draw_text(
    painter: QPainter, box: QRectF, text: str, face: QFont, colour: QColor, centred: bool = False
) -> None:
    painter.setFont(face)
    painter.setPen(colour)
    shown = QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, _CENTRED if centred else _LEFT, shown)


def draw_tile(painter: QPainter, glyph: str, box: QRectF, token: str) -> None:
    """An icon on a rounded patch of its own colour."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(token, 0.16))
    painter.drawRoundedRect(box, box.width() / 4.5, box.width() / 4.5)
    inset = box.width() * 0.2
    draw_glyph(painter, glyph, box.adjusted(inset, inset, -inset, -inset), color(token))


class Glyph(QWidget):
    """An icon on its own, or as a tile."""

    def __init__(self, name: str, token: str = "muted", size: int = 16, tile: bool = False) -> None:
        super().__init__()
        self._name, self._token, self._tile = name, token, tile
        self.setFixedSize(QSize(size, size))

    def set(self, name: str, token: str) -> None:
        self._name, self._token = name, token
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._tile:
                draw_tile(painter, self._name, QRectF(self.rect()), self._token)
            else:
                draw_glyph(painter, self._name, QRectF(self.rect()), color(self._token))


class ElidedLabel(QLabel):
    """One line that gives way, with an ellipsis, when space is short."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        styled(self, role).setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, room.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment() | Qt.TextFlag.TextSingleLine, text)


class EmptyState(QWidget):
    """What an empty panel shows, to tell the user what to do next."""

    def __init__(self, glyph: str, text: str, action: QWidget | None = None) -> None:
        super().__init__()
        self.label = label(text, "muted", wrap=True)
        self.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(None, row(None, Glyph(glyph, "faint", 28), None), self.label)
        if action:
            layout.addLayout(row(None, action, None))
        layout.addStretch(1)
        layout.setContentsMargins(XL, S, XL, S)
        self.setLayout(layout)


class Menu(QMenu):
    """A menu that takes the focus, or the focused widget's shortcuts would get its keys."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._take_focus()
        # On the way from one menu to the next, the menu bar hands the focus back.
        QTimer.singleShot(0, self, self._take_focus)

    def _take_focus(self) -> None:
        if self.isVisible():
            self.setFocus(Qt.FocusReason.PopupFocusReason)
