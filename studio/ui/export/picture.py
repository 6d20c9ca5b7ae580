"""A graph as a PNG or SVG file. It needs no display."""

from __future__ import annotations

import math

from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QGuiApplication, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from studio.model.graph import Graph
from studio.model.kinds import Kinds
from studio.model.project import Project
from studio.ui.canvas.drawing.artist import Artist
from studio.ui.canvas.drawing.decor import Decor
from studio.ui.kit.theme import color, theme

_MARGIN = 32
_MOST_PIXELS = 40e6
_LONGEST_SIDE = 30_000


def render_picture(project: Project, kinds: Kinds, format: str) -> bytes:
    """The top-level graph as `png` or `svg`, for a program that has no window."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["sgstudio", "-platform", "offscreen"])
        theme.dark = False
    return picture_of(project, kinds, project.root, format)


def picture_of(project: Project, kinds: Kinds, graph: Graph, format: str) -> bytes:
    """The contents of a `png` or `svg` file. It may be called on any thread."""
    artist = Artist(graph, Decor(), project, kinds)
    artist.scene.route(None)
    box = artist.scene.full_bounds().grown(_MARGIN)
    data = QBuffer()
    data.open(QBuffer.OpenModeFlag.WriteOnly)
    if format == "svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(data)
        drawing.setSize(size := QSize(math.ceil(box.width), math.ceil(box.height)))
        drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
        drawing.setTitle(project.name)
        drawing.setDescription("")
        _paint_whole(drawing, size, artist)
    else:
        scale = min(
            2,
            math.sqrt(_MOST_PIXELS / box.width / box.height),
            _LONGEST_SIDE / max(box.width, box.height),
        )
        image = QImage(
            math.ceil(box.width * scale), math.ceil(box.height * scale), QImage.Format.Format_RGB32
        )
        _paint_whole(image, image.size(), artist)
        image.save(data, "PNG")  # type: ignore[call-overload]
    return bytes(data.data().data())


def _paint_whole(device: QPaintDevice, size: QSize, artist: Artist) -> None:
    box = artist.scene.full_bounds().grown(_MARGIN)
    with QPainter(device) as painter:
        painter.fillRect(0, 0, size.width(), size.height(), color("canvas"))
        painter.scale(size.width() / box.width, size.width() / box.width)
        painter.translate(-box.left, -box.top)
        artist.paint(painter, box)
