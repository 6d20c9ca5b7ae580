"""The rows of a `Feed`, which measure and paint themselves. Their text is never markup."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from studio.ui.kit.theme import XS, M, S, color, draw_glyph, font, mix, mono_font
from studio.ui.kit.widgets import draw_text

LINE, BUTTON = 30, 24
_INDENT = 14


class RowAction(NamedTuple):
    glyph: str
    title: str
    run: Callable[[], object]


class Block(NamedTuple):
    """A paragraph of a row."""

    text: str
    mono: bool = False
    token: str = "text"


@dataclass(kw_only=True)
class Row:
    """A divider, and the base of the other rows. Rows that look the same are equal.

    A feed keeps a row's height, so a row is not changed once it is shown.
    """

    id: Hashable = None
    """Identifies the row from one refresh to the next."""
    click: Callable[[], object] | None = field(default=None, compare=False)
    actions: Sequence[RowAction] = field(default=(), compare=False)
    hint: str = ""
    key: str = ""
    """What `Feed.key_hovered` reports while the row's name is pointed at."""

    @property
    def text(self) -> str:
        """What copying the row gives."""
        return ""

    @property
    def accessible_text(self) -> str:
        return self.text

    def height(self, width: int) -> int:
        return S + 1

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        painter.fillRect(QRectF(box.left(), box.top() + XS, box.width(), 1), color("border"))


@dataclass
class Caption(Row):
    """A heading, or a link if it can be clicked."""

    title: str

    @property
    def text(self) -> str:
        return self.title

    def height(self, width: int) -> int:
        return 26

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        inner = box.adjusted(M, 0, -M, 0)
        if self.click:
            _fill(painter, box, color("hover") if hovered else None)
            draw_text(painter, inner, self.title, font(12, 500), color("accent"), centred=True)
        else:
            draw_text(painter, inner.translated(0, XS), self.title, font(11, 600), color("muted"))


@dataclass
class CardRow(Row):
    title: str
    token: str
    blocks: Sequence[Block] = ()
    note: str = ""
    edge: str = ""
    """The colour of its outline, if it has one."""

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks) or self.title

    @property
    def accessible_text(self) -> str:
        return f"{self.title}: {self.text}" if self.blocks else self.title

    def height(self, width: int) -> int:
        return LINE + _blocks_height(self.blocks, width - 2 * M) + 2

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        box = box.adjusted(0.5, 0.5, -0.5, -2.5)
        _fill(painter, box, color("card"), mix("card", self.edge, 0.55) if self.edge else None)
        head = QRectF(box.left() + M, box.top(), box.width() - 2 * M, LINE)
        draw_text(painter, head, self.title, font(12, 600), color(self.token))
        head.setLeft(head.left() + _width(self.title, font(12, 600)) + M)
        _draw_right(painter, head, self.note, font(11), color(self.edge or "muted"))
        _draw_blocks(
            painter, self.blocks, box.left() + M, box.top(), round(box.width()) + 1 - 2 * M
        )


@dataclass
class KeyRow(Row):
    """A name and its value. A value that has just changed stands beside the old one."""

    name: str
    value: str = ""
    old: str | None = None
    writer: str = ""
    changed: bool = False
    depth: int = 0
    opened: bool | None = None
    """Whether it is expanded, or `None` if there is nothing inside."""
    blocks: Sequence[Block] = ()

    @property
    def text(self) -> str:
        return self.blocks[-1].text if self.blocks else self.value

    @property
    def accessible_text(self) -> str:
        return f"{self.name}: {self.text}"

    def height(self, width: int) -> int:
        line = LINE - 6 if self.depth else LINE
        return line + _blocks_height(self.blocks, width - 2 * M - self.depth * _INDENT)

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        wash = mix("panel", "warning", 0.17 if hovered else 0.12) if self.changed else None
        _fill(painter, box, wash or (color("hover") if hovered else None))
        left, height = box.left() + M + self.depth * _INDENT, LINE - 6 if self.depth else LINE
        line = QRectF(left, box.top(), box.right() - M - left, height)
        _draw_blocks(painter, self.blocks, left, box.top() + height - LINE, round(line.width()))
        if self.opened is not None:
            caret = QRectF(left - 11, line.center().y() - 4.5, 9, 9)
            glyph = "caret-down-fill" if self.opened else "caret-right-fill"
            draw_glyph(painter, glyph, caret, color("muted"))
        line.setRight(line.right() - hovered * BUTTON * len(self.actions))
        name = QRectF(left, line.top(), line.width() * 0.6, height)
        draw_text(painter, name, self.name, mono_font(), color("muted" if self.depth else "text"))
        line.setLeft(left + min(_width(self.name, mono_font()), name.width()) + S)
        ink = color("success" if self.changed else "muted")
        room = line.width() if self.old is None else max(line.width() * 0.6, 0)
        _draw_right(painter, line, self.value, mono_font(), ink, room)
        if self.old is not None:
            _draw_right(painter, line, "→", font(12), color("muted"))
            _draw_right(painter, line, self.old, mono_font(), color("danger"))
        if line.width() > 30:
            draw_text(painter, line, self.writer, font(11), color("muted"))


@dataclass
class Pair(Row):
    """Two rows side by side, for a comparison."""

    left: Row | None
    right: Row | None

    @property
    def text(self) -> str:
        return "\n".join(side.text for side in (self.left, self.right) if side)

    def height(self, width: int) -> int:
        return max(side.height((width - M) // 2) for side in (self.left, self.right) if side)

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        half = (round(box.width()) - M) // 2
        for side, left in ((self.left, box.left()), (self.right, box.right() - half)):
            if side:
                side.paint(painter, QRectF(left, box.top(), half, side.height(half)), False)


def _fill(painter: QPainter, box: QRectF, fill: QColor | None, edge: QColor | None = None) -> None:
    if fill:
        painter.setPen(edge or Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, 7, 7)


def _width(text: str, face: QFont) -> float:
    return QFontMetricsF(face).horizontalAdvance(text) + 1


def _draw_right(
    painter: QPainter, line: QRectF, text: str, face: QFont, ink: QColor, room: float = math.inf
) -> None:
    """Draw at the right end of `line`, which is then shortened by that much."""
    width = min(_width(text, face), line.width(), room)
    if text and width > 0:
        draw_text(
            painter, QRectF(line.right() - width, line.top(), width, line.height()), text, face, ink
        )
        line.setRight(line.right() - width - S)


@lru_cache(1024)
def _laid_out(text: str, mono: bool, width: int) -> tuple[QTextLayout, int]:
    layout = QTextLayout(text.replace("\n", "\u2028"), mono_font() if mono else font())
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    height = 0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(max(width, 40))
        line.setPosition(QPointF(0, height))
        height += 18 if mono else 19
    layout.endLayout()
    return layout, height


def _blocks_height(blocks: Sequence[Block], width: int) -> int:
    heights = [_laid_out(block.text, block.mono, width)[1] for block in blocks]
    return sum(heights) + XS * len(heights)


def _draw_blocks(
    painter: QPainter, blocks: Sequence[Block], left: float, top: float, width: int
) -> None:
    top += LINE - 3
    for block in blocks:
        layout, height = _laid_out(block.text, block.mono, width)
        painter.setPen(color(block.token))
        layout.draw(painter, QPointF(left, top))
        top += height + XS
