"""Phosphor icons, drawn as outlines so that they are sharp at any scale and follow the theme."""

from __future__ import annotations

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QByteArray, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap, QRawFont

from studio.ui.kit.theme.palette import color

_EM = 256


@cache
def _phosphor() -> tuple[QByteArray, dict[str, str]]:
    # Only the font is wanted from qtawesome, which takes 200 ms to import.
    spec = find_spec("qtawesome")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent / "fonts"
    codes = json.loads(next(folder.glob("phosphor-charmap-*.json")).read_bytes())
    return QByteArray(next(folder.glob("phosphor-*.ttf")).read_bytes()), codes


def has_glyph(name: str) -> bool:
    return name in _phosphor()[1]


@cache
def _outline(name: str) -> QPainterPath:
    data, codes = _phosphor()
    face = QRawFont(data, _EM)  # A raw font works only on the thread that made it.
    (glyph,) = face.glyphIndexesForString(chr(int(codes.get(name, codes["cube"]), 16)))
    path = face.pathForGlyph(glyph).translated(0, (_EM + face.ascent() - face.descent()) / 2)
    path.setFillRule(Qt.FillRule.WindingFill)
    return path


def draw_glyph(painter: QPainter, name: str, box: QRectF, colour: QColor) -> None:
    """Fill the square `box` with an icon. Names may end in `-bold` or `-fill`."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.topLeft())
    painter.scale(box.width() / _EM, box.height() / _EM)
    painter.fillPath(_outline(name), colour)
    painter.restore()


class _GlyphEngine(QIconEngine):
    def __init__(self, name: str, token: str) -> None:
        super().__init__()
        self._name, self._token = name, token

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        box = QRectF(0, 0, side, side)
        box.moveCenter(QRectF(rect).center())
        token = "faint" if mode == QIcon.Mode.Disabled else self._token
        draw_glyph(painter, self._name, box, color(token))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _GlyphEngine(self._name, self._token)


@cache
def icon(name: str, token: str = "text") -> QIcon:
    """A Phosphor icon in a theme colour."""
    return QIcon(_GlyphEngine(name, token))
