"""The rows that a conversation is made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from studio.ui.kit.feed.rows import (
    LINE,
    CardRow,
    Row,
    draw_patch,
    draw_right,
    height_of,
    text_width,
)
from studio.ui.kit.feed.text import Block, PlacedText, stacked
from studio.ui.kit.theme import XS, M, S, color, draw_glyph, font, mix, mono_font
from studio.ui.kit.widgets import draw_text

THUMBNAIL = 56
_MARGIN = 52
"""The room beside a bubble, where its buttons appear."""
_HEAD, _GLYPH = 22, 14


@dataclass
class Bubble(CardRow):
    """What the person said. It is as wide as its text, and stands on the right."""

    leans_right: ClassVar[bool] = True

    def texts(self, width: int) -> list[PlacedText]:
        room = max(width - _MARGIN - 2 * M, 40)
        sections = (section for block in self.blocks for section in block.sections)
        used = max((section.size(room).width() for section in sections), default=0)
        return stacked(self.blocks, round(width - M - used), 2 * S - 2, room)

    def height(self, width: int) -> int:
        return height_of(self.texts(width), LINE) + 1

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        if texts := self.texts(round(box.width())):
            draw_patch(painter, box.adjusted(texts[0].box.left() - M, S, 0, 0), color("selection"))


@dataclass
class Prose(CardRow):
    """A reply, with no card around it. Its title shows only if it has one, or a note."""

    def texts(self, width: int) -> list[PlacedText]:
        return stacked(self.blocks, 2, _HEAD if self.title or self.note else XS, width - 4)

    def height(self, width: int) -> int:
        return height_of(self.texts(width), _HEAD + XS) - XS

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        head = QRectF(box.left() + 2, box.top(), box.width() - 4, _HEAD)
        for text, token in ((self.title, "muted"), (self.note, self.edge or "muted")):
            if text:
                draw_text(painter, head, text, font(11, 600), color(token))
                head.setLeft(head.left() + text_width(text, font(11, 600)) + S)


@dataclass
class Fold(Row):
    """One line that opens to show its blocks. With a glyph it is a card, as for a tool call."""

    title: str
    blocks: Sequence[Block] = ()
    glyph: str = ""
    token: str = "muted"
    result: str = ""
    """It follows the title, as far as there is room."""
    note: str = ""

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks) or self.title

    @property
    def accessible_text(self) -> str:
        return ", ".join(filter(None, [self.title, self.result, self.note]))

    def texts(self, width: int) -> list[PlacedText]:
        left = M if self.glyph else _GLYPH + XS
        return stacked(self.blocks if self.opened else (), left, self._line, width - left - M)

    def height(self, width: int) -> int:
        return height_of(self.texts(width), self._line)

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        line = QRectF(box.left(), box.top(), box.width() - M, self._line)
        face, ink = font(12), color("text" if hovered else "muted")
        if self.glyph:
            card = "hover" if hovered and not self.opened else "card"
            draw_patch(painter, box, mix(card, "danger", 0.12 * (self.token == "danger")))
            line.setLeft(line.left() + S)
            face, ink = mono_font(), color("text")
        elif self.opened:
            rule = QRectF(box.left() + 6, line.bottom(), 2, box.height() - self._line - S)
            painter.fillRect(rule, color("border"))
        glyph = self.glyph or ("caret-down" if self.opened else "caret-right")
        _draw_icon(painter, line, glyph, self.token)
        draw_right(painter, line, self.note, font(12), color("muted"))
        draw_text(painter, line, self.title, face, ink)
        line.setLeft(line.left() + text_width(self.title, face) + S)
        if line.width() > 40 and not self.opened:
            failed = self.token == "danger"
            draw_text(painter, line, self.result, font(12), color("danger" if failed else "muted"))

    @property
    def _line(self) -> int:
        return LINE if self.glyph else _HEAD + 2


@dataclass
class Chip(Row):
    """A file, with its thumbnail if it is a picture."""

    name: str
    note: str
    glyph: str
    thumbnail: Callable[[], QImage | None] | None = field(default=None, compare=False)
    on_right: bool = False

    @property
    def text(self) -> str:
        return self.name

    @property
    def accessible_text(self) -> str:
        return f"{self.name}, {self.note}"

    def height(self, width: int) -> int:
        return THUMBNAIL + S if self.thumbnail else LINE + XS

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        side = THUMBNAIL if self.thumbnail else _GLYPH + XS
        words = text_width(self.name, font(12)) + S + text_width(self.note, font(11))
        spare = max(box.width() - (XS + side + S + words + M + 2), 0)
        box = box.adjusted(spare, 0, 0, 0) if self.on_right else box.adjusted(0, 0, -spare, 0)
        draw_patch(painter, box, color("hover" if hovered and self.click else "card"))
        line = box.adjusted(XS + side + S, 0, -M, 0)
        if image := self.thumbnail and self.thumbnail():
            _draw_picture(painter, QRectF(box.left() + XS, box.top() + XS, side, side), image)
        else:
            centre = box.adjusted(XS + (side + XS - _GLYPH) / 2, 0, 0, 0)
            _draw_icon(painter, centre, self.glyph, "teal")
        draw_right(painter, line, self.note, font(11), color("muted"))
        draw_text(painter, line, self.name, font(12), color("text"))


def _draw_icon(painter: QPainter, line: QRectF, glyph: str, token: str) -> None:
    """Draw at the left end of `line`, which is then shortened by that much."""
    box = QRectF(line.left(), line.center().y() - _GLYPH / 2, _GLYPH, _GLYPH)
    draw_glyph(painter, glyph, box, color(token))
    line.setLeft(box.right() + 6)


def _draw_picture(painter: QPainter, box: QRectF, image: QImage) -> None:
    place = QRectF(box)
    place.setSize(image.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(box.center())
    corners = QPainterPath()
    corners.addRoundedRect(place, 5, 5)
    painter.save()
    painter.setClipPath(corners, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place, image)
    painter.restore()
