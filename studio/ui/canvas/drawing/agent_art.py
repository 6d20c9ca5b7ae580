"""Draws what an agent's cards have below their titles, and the frame around them."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QTextLayout

from studio.model.cards import HEADER, PADDING, PROMPT, ROW
from studio.model.records import Point
from studio.ui.canvas.drawing.decor import STATE_GLYPHS, STATE_TOKENS
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.canvas.drawing.parts import FRAME_TITLE
from studio.ui.kit.theme import color, draw_glyph, font, mix, mono_font, tint
from studio.ui.kit.widgets import draw_text
from studio.ui.workspace.agent_looks import RowLook
from studio.ui.workspace.looks import Look
from studio.ui.workspace.overlay import NodeState, RowMark

_MARGIN = 14


def row_box(card: Box, rows: int, index: int) -> Box:
    top = card.bottom - PADDING - (rows - index) * ROW
    return Box(card.left, top, card.right, top + ROW)


def row_at(card: Box, rows: int, at: Point) -> int | None:
    index = int((at[1] - row_box(card, rows, 0).top) // ROW)
    return index if 0 <= index < rows else None


def draw_body(painter: QPainter, box: QRectF, look: Look, marks: Sequence[RowMark | None]) -> None:
    """`marks` has one item for each row, or none at all."""
    card = Box(box.left(), box.top(), box.right(), box.bottom())
    if look.prompt:
        area = QRectF(card.left + _MARGIN, card.top + HEADER - 4, card.width - 2 * _MARGIN, PROMPT)
        _draw_prompt(painter, area, look.prompt)
    if look.rows:
        y = row_box(card, len(look.rows), 0).top - PADDING + 1
        painter.setPen(QPen(color("border"), 1))
        painter.drawLine(QLineF(card.left + 2, y, card.right - 2, y))
    for index, row in enumerate(look.rows):
        mark = marks[index] if index < len(marks) else None
        _draw_row(painter, row_box(card, len(look.rows), index), row, mark)


def draw_frame(painter: QPainter, box: Box, name: str, origin: str) -> None:
    painter.setPen(QPen(mix("canvas", "accent", 0.25), 1))
    painter.setBrush(tint("accent", 0.04))
    painter.drawRoundedRect(box.rect, 12, 12)
    line = QRectF(box.left + 16, box.top + 6, box.width - 32, FRAME_TITLE - 18)
    draw_glyph(
        painter, "robot", QRectF(line.left(), line.center().y() - 8, 16, 16), color("accent")
    )
    line.setLeft(line.left() + 24)
    if name:
        draw_text(painter, line, name, font(14, 600), color("text"))
        line.setLeft(line.left() + QFontMetricsF(font(14, 600)).horizontalAdvance(name) + 10)
    draw_text(painter, line, origin, font(12), color("muted"))


def _draw_prompt(painter: QPainter, area: QRectF, text: str) -> None:
    """Two lines, of which the second ends in dots if there is more."""
    layout = QTextLayout(text, font(12))
    layout.beginLayout()
    first = layout.createLine()
    first.setLineWidth(area.width())
    layout.endLayout()
    units, cut = text.encode("utf-16-le", "replace"), 2 * first.textLength()  # Qt counts UTF-16.
    for index, part in enumerate((units[:cut], units[cut:])):
        line = QRectF(area.left(), area.top() + index * 17, area.width(), 17)
        draw_text(painter, line, part.decode("utf-16-le").strip(), font(12), color("muted"))


def _draw_row(painter: QPainter, box: Box, row: RowLook, mark: RowMark | None) -> None:
    detail, token, sign = row.detail, row.token, ""
    if mark and mark.state:
        detail, token, sign = mark.text, STATE_TOKENS[mark.state], STATE_GLYPHS[mark.state]
        if mark.state is not NodeState.DONE:
            painter.fillRect(box.rect.adjusted(1.5, 0, -1.5, 0), tint(token, 0.14))
    elif mark:
        detail, token = mark.text, "warning"
    left, right = box.left + _MARGIN, box.right - _MARGIN + 2
    draw_glyph(painter, row.glyph, QRectF(left, box.y - 7, 14, 14), color("muted"))
    left += 22
    face = mono_font(12) if row.is_name else font(13, 500)
    # A long name leaves the detail a third of the row, and a long detail leaves the name the rest.
    free = right - left - QFontMetricsF(face).horizontalAdvance(row.title) - 10 - 14 * bool(sign)
    wanted = QFontMetricsF(font(11, 500)).horizontalAdvance(detail) + 1 if detail else 0
    width = min(wanted, max(free, (right - left) / 3))
    right -= width
    draw_text(painter, QRectF(right, box.top, width, ROW), detail, font(11, 500), color(token))
    if sign:
        right -= 14
        draw_glyph(painter, sign, QRectF(right, box.y - 5.5, 11, 11), color(token))
    ink = color("muted" if row.is_aside else "text")
    draw_text(painter, QRectF(left, box.top, right - left - 6, ROW), row.title, face, ink)
