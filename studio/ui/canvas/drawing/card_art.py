"""Draws a card, and the badges and handles around it."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from studio.model.agents import Role
from studio.model.cards import HEADER, Flow, rows_of
from studio.model.records import Point
from studio.ui.canvas.drawing.agent_art import draw_body, row_box
from studio.ui.canvas.drawing.decor import HANDLE_RADIUS, STATE_GLYPHS, STATE_TOKENS, Decor
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.canvas.drawing.parts import Card
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import color, draw_glyph, font, mix, theme, tint
from studio.ui.kit.widgets import draw_text, draw_tile
from studio.ui.workspace.looks import Look
from studio.ui.workspace.overlay import Dot, NodeMark, NodeState, RowMark, duration, state_word

HALO = 5
"""How far a card's own picture reaches beyond its box."""
_RADIUS = 10
_DETAILED_ZOOM = 0.8
_LEGIBLE = 11.5
"""The size of a name on the screen, in pixels, when the canvas is zoomed out."""
_LARGEST_NAME, _LINE, _INSET = 38, 27, 11
_WORD_END = re.compile(r"[ _.-]+(?=.)|(?<=[a-z])(?=[A-Z])")


def surface() -> str:
    """The token of what cards are made of, which must stand out from the canvas."""
    return "card" if theme.dark else "panel"


class Face(NamedTuple):
    """All that a card's own picture depends on."""

    look: Look
    border: str
    heat: float = 0
    rows: tuple[RowMark | None, ...] = ()
    name_size: int = 0
    """The size of the name if it is all that the card has room for, as from far away."""


def draw_card(painter: QPainter, box: QRectF, face: Face) -> None:
    look, border, heat, rows, size = face
    radius = _RADIUS if look.glyph else box.height() / 2
    if border not in ("", "success"):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(border, 0.18))
        painter.drawRoundedRect(box.adjusted(-4, -4, 4, 4), radius + 4, radius + 4)
    line = mix(surface(), border, 0.7) if border == "success" else color(border or "outline")
    painter.setPen(QPen(line, 1.5 if border else 1))
    painter.setBrush(mix(surface(), "danger", heat * 0.38))
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    if not look.glyph:
        small = font(min(max(11, size * 3 // 4), 21), 700)
        draw_text(painter, box, look.title, small, color("text"), centred=True)
        return
    if look.rows or look.prompt:
        draw_body(painter, box, look, rows)
    # An agent's cards keep their summaries for as long as their rows can be read.
    if size > (18 if look.rows or look.prompt else 0):
        _draw_name(painter, QRectF(box.left(), box.top(), box.width(), HEADER), look, size)
        return
    draw_tile(painter, look.glyph, QRectF(box.left() + 12, box.top() + 13, 34, 34), look.token)
    right = box.right() - 10
    for glyph in look.signs:
        right -= 16
        draw_glyph(painter, glyph, QRectF(right + 2, box.top() + 14, 14, 14), color("muted"))
    left = box.left() + 56
    title = QRectF(left, box.top() + 11, right - left, 20)
    size = size or 14
    is_long = QFontMetricsF(font(size, 600)).horizontalAdvance(look.title) > title.width()
    draw_text(painter, title, look.title, font(size - 2 * is_long, 600), color("text"))
    summary = QRectF(left, box.top() + 32, box.right() - 10 - left, 16)
    draw_text(painter, summary, look.summary, font(11), color("muted"))


def name_size(zoom: float) -> int:
    """The size that keeps a name legible at a zoom, or 0 if the whole card can be read."""
    return 0 if zoom >= _DETAILED_ZOOM else min(math.ceil(_LEGIBLE / zoom), _LARGEST_NAME)


@lru_cache(maxsize=4096)
def fitted_name(name: str, card_width: float, size: int) -> tuple[int, tuple[str, ...]]:
    """The largest size up to `size` at which a name fits a card, and its one or two lines."""

    def largest(lines: tuple[str, ...]) -> int:
        widest = max(map(QFontMetricsF(font(size, 600)).horizontalAdvance, lines))
        fitting = int(size * (card_width - 2 * _INSET - 4) / max(widest, 1))
        return min(size, fitting, _LARGEST_NAME if len(lines) == 1 else _LINE)

    breaks = [found.end() for found in _WORD_END.finditer(name[:80])]
    lines = max([(name,), *((name[:at].rstrip(), name[at:]) for at in breaks)], key=largest)
    # A name that is very long is cut short instead of being made small.
    return max(largest(lines), min(size, 20)), lines


def _draw_name(painter: QPainter, box: QRectF, look: Look, wanted: int) -> None:
    """The name, with the icon if there is room for both, or else with a stripe of its colour."""
    size, lines = fitted_name(look.title, box.width(), wanted)
    face, area = font(size, 600), box.adjusted(56, 0, -6, 0)
    if max(map(QFontMetricsF(face).horizontalAdvance, lines)) <= area.width():
        draw_tile(painter, look.glyph, QRectF(box.left() + 12, box.top() + 13, 34, 34), look.token)
    else:
        area = box.adjusted(_INSET + 4, 0, 2 - _INSET, 0)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color(look.token))
        painter.drawRoundedRect(QRectF(box.left() + 3, box.top() + 12, 4, HEADER - 24), 2, 2)
    for index, line in enumerate(lines):
        dy = (index - (len(lines) - 1) / 2) * min(size * 1.15, _LINE)
        draw_text(painter, area.translated(0, dy), line, face, color("text"))


def draw_pill(painter: QPainter, box: QRectF, text: str, token: str, glyph: str = "") -> None:
    painter.setPen(QPen(color(token), 1))
    painter.setBrush(color("canvas" if theme.dark else "panel"))
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    ink = color("muted" if token == "edge" else token)
    if glyph:
        left = box.left() + (7 if text else (box.width() - 11) / 2)
        draw_glyph(painter, glyph, QRectF(left, box.center().y() - 5.5, 11, 11), ink)
    inner = box.adjusted(19 if glyph else 6, 0, -6, 0)
    draw_text(painter, inner, text, font(11, 500), ink, centred=True)


def draw_badges(painter: QPainter, card: Card, decor: Decor) -> None:
    box, mark = card.box, decor.marks.get(card.name)
    if decor.usage is not None and card.name in decor.usage:
        _draw_badge(painter, (box.right - 10, box.top), decor.usage[card.name], "accent")
    elif mark and mark.state and card.node:
        token, glyph = STATE_TOKENS[mark.state], STATE_GLYPHS[mark.state]
        _draw_badge(painter, (box.right - 10, box.top), mark_text(mark), token, glyph)
    if mark and mark.pin:
        _draw_badge(painter, (box.right - 10, box.bottom), mark.pin, "warning", "push-pin-fill")
    if card.look and card.look.unknown_targets:
        corner = box.x + 140, box.bottom
        _draw_badge(painter, corner, tr("targets unknown"), "edge", "question-bold")
    severity = decor.problems.get(card.name) or (mark and mark.warning and "warning")
    if severity:
        _draw_problem(painter, problem_spot(box), severity)
    if mark and mark.message:
        _draw_failure(painter, box, translated(mark.message))
    if card.node and (card.name in decor.dots or (card is decor.hover and decor.editable)):
        _draw_dot(painter, dot_spot(card), decor.dots.get(card.name))
    for tools, at in tool_spots(card):
        dot = next(filter(None, map(decor.tool_dots.get, tools)), None)
        if dot or (card is decor.hover and len(tools) == 1):
            _draw_dot(painter, at, dot)


def mark_text(mark: NodeMark) -> str:
    count = f"{mark.count}×" if mark.count > 1 else ""
    if mark.state and mark.state is not NodeState.DONE:
        return "  ".join(filter(None, (state_word(mark.state), count, translated(mark.note))))
    took = "" if mark.seconds is None else duration(mark.seconds)
    return "  ".join(filter(None, (count, took, translated(mark.note)))) or tr("done")


def dot_spot(card: Card) -> Point:
    """The place of a breakpoint, which is clear of the edges that arrive."""
    box = card.box
    return (box.left, box.top + HEADER / 2) if card.flow is Flow.DOWN else (box.left + 29, box.top)


def tool_spots(card: Card) -> list[tuple[list[str], Point]]:
    """The tools of each row, and the place of its breakpoint."""
    if card.node is None or card.node.settings.get("role") != Role.TOOLS:
        return []
    rows = rows_of(card.node)
    return [
        ([tool.name for tool in row], (card.box.left, row_box(card.box, len(rows), index).y))
        for index, row in enumerate(rows)
    ]


def problem_spot(box: Box) -> Point:
    return box.left + 4, box.top + 2


def draw_handle(painter: QPainter, at: Point, purpose: str, active: bool) -> None:
    painter.setPen(QPen(color("accent" if active else "edge"), 1.2))
    solid = active and purpose == "edge"
    painter.setBrush(color("accent" if solid else surface()))
    painter.drawEllipse(QPointF(*at), HANDLE_RADIUS, HANDLE_RADIUS)
    ink = color("on_accent" if solid else "accent" if active else "muted")
    glyph = "plus-bold" if purpose == "edge" else "git-branch-bold"
    draw_glyph(painter, glyph, Box.at(at, 11, 11).rect, ink)


def _draw_badge(painter: QPainter, right: Point, text: str, token: str, glyph: str = "") -> None:
    width = QFontMetricsF(font(11, 500)).horizontalAdvance(text) + (28 if glyph else 16)
    draw_pill(painter, QRectF(right[0] - width, right[1] - 10, width, 19), text, token, glyph)


def _draw_problem(painter: QPainter, at: Point, severity: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color("canvas"))
    painter.drawEllipse(QPointF(*at), 10, 10)
    error = severity == "error"
    glyph, token = ("warning-circle-fill", "danger") if error else ("warning-fill", "warning")
    draw_glyph(painter, glyph, Box.at(at, 18, 18).rect, color(token))


def _draw_dot(painter: QPainter, at: Point, dot: Dot | None) -> None:
    filled = dot in (Dot.PLAIN, Dot.CONDITIONAL)
    ring = color("canvas") if filled else color("faint") if dot else tint("danger", 0.6)
    painter.setPen(QPen(ring, 1.5))
    painter.setBrush(color("danger" if filled else "canvas"))
    radius = 7 if filled else 5
    painter.drawEllipse(QPointF(*at), radius, radius)
    if dot is Dot.CONDITIONAL:
        draw_glyph(painter, "equals-bold", Box.at(at, 9, 9).rect, color("canvas"))


def _draw_failure(painter: QPainter, box: Box, message: str) -> None:
    face, flags = font(11), Qt.TextFlag.TextWordWrap
    width = box.width + 24
    metrics = QFontMetricsF(face)
    text = metrics.elidedText(
        " ".join(message[:400].split()), Qt.TextElideMode.ElideRight, width * 2.4
    )
    height = min(44, metrics.boundingRect(QRectF(0, 0, width, 99), flags, text).height())
    area = QRectF(box.x - width / 2, box.bottom + 16, width, height)
    painter.setPen(QPen(color("danger"), 1))
    painter.setBrush(mix("canvas", "danger", 0.14))
    painter.drawRoundedRect(area.adjusted(-8, -5, 8, 5), 6, 6)
    painter.setFont(face)
    painter.setPen(color("text"))
    painter.drawText(area, flags, text)
