"""A window onto a scene: zooming, panning, and painting within a frame's time.

It is a plain widget, not a QGraphicsView, so that nothing is made for parts that are out of view.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import cast

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QInputDevice,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygon,
    QRegion,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from studio.model.records import START, Point
from studio.ui.canvas.drawing.artist import Artist
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.canvas.drawing.scene import Scene
from studio.ui.kit.theme import color, theme

MIN_ZOOM, MAX_ZOOM = 0.02, 3.0
_DOT_PITCH = 24
_ROUTING_SECONDS = 0.0025
_DRAWING_SECONDS = 0.003
_FIT_MARGIN = 24
_LEGIBLE_ZOOM = 0.33


class Viewport(QWidget):
    moved = Signal()
    """Emitted when another part of the scene comes into view."""

    def __init__(self, artist: Artist) -> None:
        super().__init__()
        self.artist = artist
        self.zoom = self._drawn_zoom = 1.0
        self.rough = False
        """Whether cards are being dragged, so that their wires get quick routes for now."""
        self.fitted = True
        """Whether it fits the graph to its size, as it does until the user moves the view."""
        self._x = self._y = 0
        self._frame, self._stale = QPixmap(), QRegion()
        self._unfinished = QTimer(self, singleShot=True, interval=12)
        self._unfinished.timeout.connect(self.redraw)
        self._idle = QTimer(self, singleShot=True, interval=40)
        self._idle.timeout.connect(self._work_ahead)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        theme.changed.connect(self.redraw)

    @property
    def scene(self) -> Scene:
        return self.artist.scene

    @property
    def is_finished(self) -> bool:
        """Whether the last frame had time for all its detail."""
        return not self._unfinished.isActive()

    def to_scene(self, at: QPointF) -> Point:
        return (at.x() - self._x) / self.zoom, (at.y() - self._y) / self.zoom

    def to_view(self, point: Point) -> QPointF:
        return QPointF(point[0] * self.zoom + self._x, point[1] * self.zoom + self._y)

    def rect_of(self, box: Box) -> QRect:
        return QRectF(self.to_view(box[:2]), self.to_view(box[2:])).toAlignedRect()

    def area(self, rect: QRect | None = None) -> Box:
        """The part of the scene that is in view, or in `rect`."""
        shown = QRectF(rect or self.rect())
        return Box(*self.to_scene(shown.topLeft()), *self.to_scene(shown.bottomRight()))

    def look_at(self, centre: Point, zoom: float | None = None) -> None:
        self._pin(centre, QRectF(self.rect()).center(), zoom or self.zoom)

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        at = QRectF(self.rect()).center() if at is None else at
        self._pin(self.to_scene(at), at, self.zoom * factor)

    def pan(self, dx: int, dy: int) -> None:
        self._x, self._y, self.fitted = self._x + dx, self._y + dy, False
        # Qt scrolls no widget that another overlaps, as the minimap does; so the frame is our own.
        across, down = dx * self._frame.devicePixelRatio(), dy * self._frame.devicePixelRatio()
        whole = QRegion(self.rect())
        kept = (whole - self._stale).translated(dx, dy)
        self._frame.scroll(int(across), int(down), self._frame.rect())
        self._stale = whole - kept if across.is_integer() and down.is_integer() else whole
        self.update()
        self.moved.emit()

    def fit(self) -> None:
        """Show the whole graph, however small that makes it."""
        self._fit(MIN_ZOOM)

    def fit_legibly(self) -> None:
        """Show the whole graph if its names can then be read, or else its beginning.

        A graph of very many nodes is shown whole, since any one part would tell little.
        """
        self._fit(MIN_ZOOM if self.artist.is_far(MIN_ZOOM) else _LEGIBLE_ZOOM)

    @property
    def shows_all(self) -> bool:
        return self.fitted and Box.around((self.scene.bounds(), self.area())) == self.area()

    def _fit(self, least: float) -> None:
        box, start = self.scene.full_bounds(), self.scene.cards[START].box.centre
        room = self.rect().adjusted(_FIT_MARGIN, _FIT_MARGIN, -_FIT_MARGIN, -_FIT_MARGIN)
        zoom = max(least, min(1, room.width() / box.width, room.height() / box.height))

        def middle(axis: int, length: int) -> float:
            spare = max(0, box[axis + 2] - box[axis] - length / zoom) / 2
            return max(box.centre[axis] - spare, min(box.centre[axis] + spare, start[axis]))

        self.look_at((middle(0, room.width()), middle(1, room.height())), zoom)
        self.fitted = True
        self.moved.emit()

    def bring_into_view(self, box: Box) -> None:
        if self.artist.is_far(self.zoom):
            self.look_at(box.centre, 0.8)
            return
        shown, wanted = self.rect(), self.rect_of(box).adjusted(-20, -20, 20, 20)
        dx = max(0, shown.left() - wanted.left()) + min(0, shown.right() - wanted.right())
        dy = max(0, shown.top() - wanted.top()) + min(0, shown.bottom() - wanted.bottom())
        if abs(dx) > shown.width() / 2 or abs(dy) > shown.height() / 2:
            self.look_at(box.centre)
        elif dx or dy:
            self.pan(dx, dy)

    def redraw(self) -> None:
        self._stale = QRegion(self.rect())
        self.update()

    def refresh(self, *boxes: Box) -> None:
        """Route what has come loose, and redraw only that and `boxes`."""
        self._route()
        rect = self._damaged(*boxes)
        self._stale += rect
        self.update(rect)

    def is_held(self) -> bool:
        """Whether the user is dragging something, under which the view must not move."""
        return False

    def paint_over(self, painter: QPainter) -> None:
        """A subclass draws on top of the scene here, in the scene's coordinates."""

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if (self._frame.size(), self._frame.devicePixelRatio()) != (self.size() * ratio, ratio):
            self._frame = QPixmap(self.size() * ratio)
            self._frame.setDevicePixelRatio(ratio)
            self._stale = QRegion(self.rect())
        if not self._stale.isEmpty() and not event.rect().contains(drawn := self._render()):
            self.update(drawn)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._frame)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self._transform())
            self.paint_over(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.fitted and not self.is_held():
            self.fit_legibly()
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms; two fingers on a trackpad pan, and zoom with Ctrl."""
        turned, modifiers = event.angleDelta(), event.modifiers()
        trackpad = (
            event.device().type() == QInputDevice.DeviceType.TouchPad
            or event.phase() != Qt.ScrollPhase.NoScrollPhase
            or turned.x() != 0
        )
        if modifiers & Qt.KeyboardModifier.ShiftModifier and not trackpad:
            self.pan(turned.y() // 2, 0)
        elif modifiers & Qt.KeyboardModifier.ControlModifier or not trackpad:
            self.zoom_by(1.0012 ** turned.y(), event.position())
        else:
            moved = turned / 2 if event.pixelDelta().isNull() else event.pixelDelta()
            self.pan(moved.x(), moved.y())

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def _pin(self, point: Point, at: QPointF, zoom: float) -> None:
        self.zoom, self.fitted = max(MIN_ZOOM, min(MAX_ZOOM, zoom)), False
        self._x, self._y = (
            round(at.x() - point[0] * self.zoom),
            round(at.y() - point[1] * self.zoom),
        )
        self.redraw()
        self.moved.emit()

    def _transform(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, self._x, self._y)

    def _render(self) -> QRect:
        """Bring the stale part of the frame up to date, and return where that was."""
        # In mid-zoom the whole view is drawn, and detail would be outdated by the next frame.
        zooming, self._drawn_zoom = self._drawn_zoom != self.zoom, self.zoom
        haste = 6 if zooming else 1
        self._route(_ROUTING_SECONDS / haste)
        self._stale += self._damaged()
        stale, self._stale = self._stale, QRegion()
        seconds = math.inf if self.scene.is_small else _DRAWING_SECONDS / haste
        with QPainter(self._frame) as painter:
            for rect in cast(
                "Iterable[QRect]", stale if stale.rectCount() <= 3 else [stale.boundingRect()]
            ):
                painter.resetTransform()
                painter.setClipRect(rect)
                painter.fillRect(rect, color("canvas"))
                self._paint_dots(painter, rect)
                painter.setTransform(self._transform())
                if not self.artist.paint(painter, self.area(rect), seconds):
                    self._unfinished.start()
        self._idle.start()
        return stale.boundingRect()

    def _route(self, seconds: float = _ROUTING_SECONDS) -> None:
        far = self.artist.is_far(self.zoom)
        if not far and not self.scene.route(self.area(), seconds, self.rough):
            self._unfinished.start()

    def _damaged(self, *boxes: Box) -> QRect:
        """The rectangle that covers `boxes` and the wires that have changed since the last call."""
        damage, self.scene.wiring.damage = [*self.scene.wiring.damage, *boxes], []
        shown = self.area().grown(4)
        if damage := [box for box in damage if box.meets(shown)]:
            return self.rect_of(Box.around(damage).grown(3)).adjusted(-1, -1, 1, 1) & self.rect()
        return QRect()

    def _work_ahead(self) -> None:
        """Route the wires just out of view, so that a pan finds them ready."""
        around = self.area().grown(400)
        self.artist.forget_pictures(around)
        if not self.rough and not self.artist.is_far(self.zoom):
            if not self.scene.route(around, _ROUTING_SECONDS):
                self._idle.start()
            self.refresh()

    def _paint_dots(self, painter: QPainter, rect: QRect) -> None:
        if self.zoom < 0.4:
            return
        pitch = _DOT_PITCH * self.zoom * (2 if self.zoom < 0.8 else 1)

        def stops(start: int, length: int, origin: int) -> list[int]:
            first = math.floor((start - origin) / pitch)
            return [
                origin + round(n * pitch) for n in range(first, first + int(length / pitch) + 3)
            ]

        line = QPolygon([QPoint(x, 0) for x in stops(rect.x(), rect.width(), self._x)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(color("grid"), 1))
        for y in stops(rect.y(), rect.height(), self._y):
            painter.drawPoints(line.translated(0, y))
