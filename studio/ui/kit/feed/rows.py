"""The rows of a `Feed`, which measure and paint themselves. The feed paints their blocks."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from studio.ui.kit.feed.text import Block as Block
from studio.ui.kit.feed.text import PlacedText, stacked
from studio.ui.kit.theme import XS, M, S, color, draw_glyph, font, mix, mono_font
from studio.ui.kit.widgets import draw_text

LINE, BUTTON = 30, 24
_INDENT = 14


class RowAction(NamedTuple):
    glyph: str
    title: str
    run: Callable[[], object]


@dataclass(kw_only=True)
class Row:
    """A divider, and the base of the other rows. Rows that look the same are equal.

    A feed keeps a row's height, so a row is not changed once it is shown.
    """

    leans_right: ClassVar[bool] = False
    """Whether it leaves room on its left, where its buttons then stand."""
    id: Hashable = None
    """Identifies the row from one refresh to the next."""
    click: Callable[[], object] | None = field(default=None, compare=False)
    actions: Sequence[RowAction] = field(default=(), compare=False)
    hint: str = ""
    key: str = ""
    """What `Feed.key_hovered` reports while the row's name is pointed at."""
    opened: bool | None = None
    """Whether it is expanded, or `None` if there is nothing inside."""

    @property
    def text(self) -> str:
        """What copying the row gives."""
        return ""

    @property
    def accessible_text(self) -> str:
        return self.text

    def raw(self) -> Row | None:
        """The same row with its Markdown as it was written, or `None` if it has none."""
        return None

    def texts(self, width: int) -> list[PlacedText]:
        """Its texts that can be selected, placed from its top left corner."""
        return []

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
            draw_patch(painter, box, color("hover") if hovered else None)
            draw_text(painter, inner, self.title, font(12, 500), color("accent"), centred=True)
        else:
            draw_text(painter, inner.translated(0, XS), self.title, font(11, 600), color("muted"))


@dataclass
class More(Caption):
    """A link to the rest of a long sequence."""


@dataclass
class CardRow(Row):
    title: str
    token: str
    blocks: Sequence[Block] = ()
    note: str = ""
    edge: str = ""
    """The colour of its outline, if it has one."""
    whole: str = ""
    """All of its text, if the blocks show only the start."""

    @property
    def text(self) -> str:
        return self.whole or "\n".join(block.text for block in self.blocks) or self.title

    @property
    def accessible_text(self) -> str:
        return f"{self.title}: {self.text}" if self.blocks else self.title

    def raw(self) -> Row | None:
        if not any(block.markdown for block in self.blocks):
            return None
        return replace(self, blocks=[Block(block.text, True, block.token) for block in self.blocks])

    def texts(self, width: int) -> list[PlacedText]:
        return stacked(self.blocks, M, LINE - 4, width - 2 * M)

    def height(self, width: int) -> int:
        return height_of(self.texts(width), LINE) + 2

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        box = box.adjusted(0.5, 0.5, -0.5, -2.5)
        draw_patch(painter, box, color("card"), mix("card", self.edge, 0.55) if self.edge else None)
        head = QRectF(box.left() + M, box.top(), box.width() - 2 * M, LINE)
        draw_text(painter, head, self.title, font(12, 600), color(self.token))
        head.setLeft(head.left() + text_width(self.title, font(12, 600)) + M)
        draw_right(painter, head, self.note, font(11), color(self.edge or "muted"))


@dataclass
class KeyRow(Row):
    """A name and its value. A value that has just changed stands beside the old one."""

    name: str
    value: str = ""
    old: str | None = None
    writer: str = ""
    changed: bool = False
    depth: int = 0
    blocks: Sequence[Block] = ()

    @property
    def text(self) -> str:
        return self.blocks[-1].text if self.blocks else self.value

    @property
    def accessible_text(self) -> str:
        return f"{self.name}: {self.text}"

    def texts(self, width: int) -> list[PlacedText]:
        left = M + self.depth * _INDENT
        return stacked(self.blocks, left, self._line - 4, width - M - left)

    def height(self, width: int) -> int:
        return height_of(self.texts(width), self._line)

    @property
    def _line(self) -> int:
        return LINE - 6 if self.depth else LINE

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        wash = mix("panel", "warning", 0.17 if hovered else 0.12) if self.changed else None
        draw_patch(painter, box, wash or (color("hover") if hovered else None))
        left, height = box.left() + M + self.depth * _INDENT, self._line
        line = QRectF(left, box.top(), box.right() - M - left, height)
        if self.opened is not None:
            caret = QRectF(left - 11, line.center().y() - 4.5, 9, 9)
            glyph = "caret-down-fill" if self.opened else "caret-right-fill"
            draw_glyph(painter, glyph, caret, color("muted"))
        line.setRight(line.right() - hovered * BUTTON * len(self.actions))
        name = QRectF(left, line.top(), line.width() * 0.6, height)
        draw_text(painter, name, self.name, mono_font(), color("muted" if self.depth else "text"))
        line.setLeft(left + min(text_width(self.name, mono_font()), name.width()) + S)
        ink = color("success" if self.changed else "muted")
        room = line.width() if self.old is None else max(line.width() * 0.6, 0)
        draw_right(painter, line, self.value, mono_font(), ink, room)
        if self.old is not None:
            draw_right(painter, line, "→", font(12), color("muted"))
            draw_right(painter, line, self.old, mono_font(), color("danger"))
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

    def raw(self) -> Row | None:
        left, right = (side and side.raw() for side in (self.left, self.right))
        if not (left or right):
            return None
        return replace(self, left=left or self.left, right=right or self.right)

    def texts(self, width: int) -> list[PlacedText]:
        half = (width - M) // 2
        left, right = (side.texts(half) if side else [] for side in (self.left, self.right))
        return left + [text._replace(box=text.box.translated(width - half, 0)) for text in right]

    def height(self, width: int) -> int:
        return max(side.height((width - M) // 2) for side in (self.left, self.right) if side)

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        half = (round(box.width()) - M) // 2
        for side, left in ((self.left, box.left()), (self.right, box.right() - half)):
            if side:
                side.paint(painter, QRectF(left, box.top(), half, side.height(half)), False)


def height_of(texts: Sequence[PlacedText], bare: int) -> int:
    """The height of a row that ends with these texts, or `bare` if there are none."""
    return math.ceil(texts[-1].box.bottom()) + S if texts else bare


def draw_patch(
    painter: QPainter, box: QRectF, fill: QColor | None, edge: QColor | None = None
) -> None:
    if fill:
        painter.setPen(edge or Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, 7, 7)


def text_width(text: str, face: QFont) -> float:
    return QFontMetricsF(face).horizontalAdvance(text) + 1


def draw_right(
    painter: QPainter, line: QRectF, text: str, face: QFont, ink: QColor, room: float = math.inf
) -> None:
    """Draw at the right end of `line`, which is then shortened by that much."""
    width = min(text_width(text, face), line.width(), room)
    if text and width > 0:
        draw_text(
            painter, QRectF(line.right() - width, line.top(), width, line.height()), text, face, ink
        )
        line.setRight(line.right() - width - S)
