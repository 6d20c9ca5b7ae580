"""The whole graph in a corner, with the part in view. Click or drag to go there."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from studio.ui.canvas.display import Display
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import color, theme, tint


class Minimap(QWidget):
    def __init__(self, canvas: Display, parent: QWidget) -> None:
        super().__init__(parent)
        self._canvas = canvas
        self._picture: QPixmap | None = None
        self._placing = QTransform()
        self.setFixedSize(140, 96)
        self.setAccessibleName(tr("Minimap"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._stale = QTimer(self, singleShot=True, interval=80)
        self._stale.timeout.connect(self._redraw)
        workspace = canvas.workspace
        for signal in (
            workspace.changed,
            workspace.path_changed,
            workspace.selection_changed,
            workspace.overlay.changed,
            theme.changed,
        ):
            signal.connect(self._outdate)
        canvas.moved.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._picture = self._picture or self._draw()
        inside = QRectF(self.rect()).adjusted(3.5, 3.5, -3.5, -3.5)
        shown = self._placing.mapRect(self._canvas.area().rect) & inside
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if not self._canvas.shows_all:
                painter.setPen(QPen(tint("accent", 0.8), 1))
                painter.setBrush(tint("accent", 0.08))
                painter.drawRect(shown)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self._placing.inverted()[0].map(event.position())
        self._canvas.look_at((at.x(), at.y()))

    def _outdate(self) -> None:
        if not self._stale.isActive():
            self._stale.start()

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _draw(self) -> QPixmap:
        bounds, ratio = self._canvas.scene.bounds(), self.devicePixelRatioF()
        scale = min((self.width() - 20) / bounds.width, (self.height() - 20) / bounds.height, 0.2)
        dx, dy = self.width() / 2 - bounds.x * scale, self.height() / 2 - bounds.y * scale
        self._placing = QTransform(scale, 0, 0, scale, dx, dy)
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(color("canvas"))
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(color("border"))
            painter.setBrush(color("panel"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setTransform(self._placing)
            self._canvas.artist.paint_outline(painter, lines=False)
        return picture
