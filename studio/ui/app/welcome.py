"""The first screen: start a project, open one, or try an example."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QPushButton, QSizePolicy, QWidget

from studio.documents.layout import place_missing
from studio.documents.starters import Example, copy_example, examples
from studio.model.kinds import Kinds
from studio.model.project_file import read_project
from studio.target import PROJECT_FILE, Target
from studio.ui.canvas.drawing.artist import Artist
from studio.ui.canvas.drawing.decor import Decor
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.forms.pieces import item
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import Notices
from studio.ui.kit.page import Page
from studio.ui.kit.theme import XL, XS, L, M, S, color, draw_glyph, mix
from studio.ui.kit.widgets import Glyph, button, column, frame, label, row, scrolling, tip
from studio.ui.run.consent import trust
from studio.ui.workspace import recent
from studio.ui.workspace.looks import Look

_TILE_WIDTH = 220
_FIRST = ("order-desk", "tool-agent", "chatbot")


class Welcome(Page):
    def __init__(
        self, kinds: Kinds, open_target: Callable[[Target | str], Awaitable[None]]
    ) -> None:
        super().__init__()
        self._kinds, self._open_target = kinds, open_target
        self._tiles = [self._tile(example) for example in sorted(examples(), key=_rank)]
        self._grid = QGridLayout()
        self._grid.setSpacing(L)
        self._columns = 0
        gallery = column(
            column(
                label(tr("Examples"), "title"),
                label(tr("Each runs with no API key, and opens as a copy of your own."), "muted"),
                spacing=XS,
            ),
            self._grid,
            None,
            spacing=L,
            margin=XL + S,
        )
        self._gallery = frame(column(scrolling(frame(gallery))), "page")
        side = frame(self._side(), "side-bar")
        side.setFixedWidth(320)
        self.setLayout(row(side, self._gallery, spacing=0))
        self.notices = Notices(self._gallery)

    def resizeEvent(self, event: QResizeEvent) -> None:
        columns = max(1, min(5, (self.width() - 320 - 2 * XL) // (_TILE_WIDTH + L)))
        if columns != self._columns:
            self._columns = columns
            for index, tile in enumerate(self._tiles):
                self._grid.addWidget(tile, *divmod(index, columns))
            for index in range(5):
                self._grid.setColumnStretch(index, index < columns)

    def _side(self) -> QLayout:
        run = self.commands.run
        layout = column(
            Glyph("tree-structure", "accent", 48, tile=True),
            label("StateGraph Studio", "hero"),
            label(
                tr("Draw a LangGraph agent, watch it run, rewind it, and keep the Python."),
                "muted",
                wrap=True,
            ),
            spacing=M,
            margin=XL + S,
        )
        layout.addSpacing(S)
        layout.addWidget(button(tr("New project…"), partial(run, "new"), "primary", "plus"))
        layout.addWidget(
            button(tr("Open a project or Python file…"), partial(run, "open"), "", "folder-open")
        )
        layout.addWidget(button(tr("Attach to a server…"), partial(run, "attach"), "", "cloud"))
        debug = partial(run, "debug-command")
        layout.addWidget(button(tr("Debug a command…"), debug, "", "terminal-window"))
        layout.addSpacing(S)
        if entries := recent.listed()[:6]:
            layout.addWidget(label(tr("Recent").upper(), "heading"))
            layout.addLayout(column(*map(self._recent_item, entries), spacing=6))
        layout.addStretch(1)
        return layout

    def _recent_item(self, entry: recent.Recent) -> QWidget:
        file = Path(entry.file)
        drawn = file.name == PROJECT_FILE
        place = Path(*(file.parent if drawn else file).parts[-2:])
        look = Look(
            entry.title,
            str(place),
            *(("tree-structure", "accent") if drawn else ("code", "success")),
        )
        result = item(look, lambda: self.call(partial(self._open_target, entry.target)))
        result.setToolTip(tip(entry.target))
        return result

    def _tile(self, example: Example) -> QPushButton:
        tile = button("", lambda: self.spawn(self._open(example)), "tile")
        tile.setAccessibleName(tr(example.title))
        tile.setToolTip(tip(tr(example.description)))
        about = label(tr(example.description), "hint", wrap=True)
        about.setAlignment(Qt.AlignmentFlag.AlignTop)
        about.setMinimumHeight(3 * about.fontMetrics().lineSpacing())
        words = column(label(tr(example.title), "strong", wrap=True), about, spacing=XS, margin=M)
        tile.setLayout(column(_Thumbnail(example, self._kinds), words, spacing=0, margin=1))
        tile.setStyleSheet("QPushButton { min-height: 250px }")
        return tile

    async def _open(self, example: Example) -> None:
        target = copy_example(example, recent.projects_folder())
        trust(target)
        await self._open_target(target)


def _rank(example: Example) -> int:
    """The best ones to begin with come first."""
    return (*_FIRST, example.folder.name).index(example.folder.name)


class _Thumbnail(QWidget):
    """A sketch of an example. It is read once it is in view, so that the window need not wait."""

    def __init__(self, example: Example, kinds: Kinds) -> None:
        super().__init__()
        self._example, self._kinds = example, kinds
        self._artist: Artist | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color("canvas"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0, 0, 0, 10), 9, 9)
            if self._artist:
                self._sketch(painter, self._artist)
            else:
                QTimer.singleShot(0, self, self._load)

    def _load(self) -> None:
        project = read_project(self._example.folder / PROJECT_FILE)
        place_missing(project)
        self._artist = Artist(project.root, Decor(), project, self._kinds)
        self._artist.scene.route(None)
        self.update()

    def _sketch(self, painter: QPainter, artist: Artist) -> None:
        """Draw only shapes and colours, since no text could be read at this size."""
        scene = artist.scene
        box = Box.around([*scene.grid.boxes.values(), *scene.wiring.wires.boxes.values()])
        scale = min((self.width() - XL) / box.width, (self.height() - XL) / box.height, 0.4)
        painter.translate(self.width() / 2 - box.x * scale, self.height() / 2 - box.y * scale)
        painter.scale(scale, scale)
        for wire in scene.wiring.wires.boxes:
            if wire.path:
                painter.strokePath(wire.path, QPen(color("edge"), 1 / scale))
        for card in scene.cards.values():
            look = artist.look(card)
            token = look.token or "edge"
            painter.setPen(QPen(mix("canvas", token, 0.8), 1 / scale))
            painter.setBrush(mix("canvas", token, 0.22))
            painter.drawRoundedRect(card.box.rect, 16, 16)
            if look.glyph:
                draw_glyph(
                    painter,
                    f"{look.glyph}-bold",
                    Box.at(card.box.centre, 44, 44).rect,
                    color(token),
                )
