"""Retakes the manual's pictures from the real window, off screen.

python -m tests.manual.pictures [SCENE...]
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import qasync
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap
from PySide6.QtWidgets import QApplication

from studio.ui.kit.preferences import remember
from tests.manual.pages import DOCS
from tests.manual.scenes import SCENES, Stage
from tests.support.home import FOLDER_VARIABLES
from tests.support.window import Driver

PICTURES = DOCS / "pictures"
SECONDS_TO_COME_TO_REST = 0.8
CAPTION_HEIGHT = 60


def photograph(ui, caption=""):
    """The window with its dialogs and pop-ups, which Qt draws apart from it."""
    ui.run(asyncio.sleep(SECONDS_TO_COME_TO_REST))
    window = ui.window
    picture = window.grab()
    with QPainter(picture) as painter:
        for widget in QApplication.topLevelWidgets():
            if widget is window or not widget.isVisible():
                continue
            at = window.mapFromGlobal(widget.mapToGlobal(QPoint()))
            if widget.isModal():
                painter.fillRect(picture.rect(), QColor(0, 0, 0, 110))
                at = window.rect().center() - widget.rect().center()
            painter.drawPixmap(at, widget.grab())
    return Image.fromqpixmap(captioned(picture, caption) if caption else picture).convert("RGB")


def captioned(picture, caption):
    frame = QPixmap(picture.width(), picture.height() + CAPTION_HEIGHT)
    frame.fill(QColor("#f2f4f8"))
    with QPainter(frame) as painter:
        painter.drawPixmap(0, CAPTION_HEIGHT, picture)
        painter.setFont(QFont(painter.font().family(), 21))
        painter.setPen(QColor("#15171c"))
        painter.drawText(0, 0, frame.width(), CAPTION_HEIGHT, Qt.AlignmentFlag.AlignCenter, caption)
    return frame


def with_palette(image):
    return image.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)


def play(scene, loop, home):
    os.environ.update(dict.fromkeys(FOLDER_VARIABLES, str(home)))
    remember("theme", "dark")
    ui, taken = Driver(loop, home), {}

    def show(name, caption=""):
        taken.setdefault(name, []).append(photograph(ui, caption))

    try:
        scene(Stage(ui, show))
    finally:
        ui.finish()
        for name, frames in taken.items():
            first, *rest = map(with_palette, frames)
            if rest:
                file = PICTURES / f"{name}.gif"
                first.save(file, save_all=True, append_images=rest, duration=2800, loop=0)
            else:
                first.save(file := PICTURES / f"{name}.png", optimize=True)
            print(f"{file.name}: {file.stat().st_size // 1000} kB")


def main():
    scenes = {scene.__name__: scene for scene in SCENES}
    os.environ.update(
        QT_QPA_PLATFORM="offscreen",
        LANGSMITH_TRACING="false",
        PYTHON_KEYRING_BACKEND="keyring.backends.null.Keyring",
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    )
    app = QApplication([])
    app.setQuitOnLastWindowClosed(False)
    with qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        for name in sys.argv[1:] or scenes:
            with tempfile.TemporaryDirectory() as home:
                play(scenes[name], loop, Path(home))


if __name__ == "__main__":
    main()
