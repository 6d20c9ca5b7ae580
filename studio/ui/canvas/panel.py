"""The Graph tab: the canvas, with its breadcrumbs, zoom buttons, minimap and first hints."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from studio.model.records import START
from studio.ui.canvas.canvas import Canvas
from studio.ui.canvas.canvas_commands import canvas_commands
from studio.ui.canvas.minimap import Minimap
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import M, S
from studio.ui.kit.widgets import Glyph, button, clear, column, frame, label, row
from studio.ui.workspace.shell import Shell


class CanvasPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._workspace = shell, shell.workspace
        self.canvas = Canvas(shell)
        self.setLayout(column(self.canvas))
        self.setFocusProxy(self.canvas)
        # These are the canvas's siblings, not its children, so that it can scroll beneath them.
        self.minimap = Minimap(self.canvas, self)
        self._wants_minimap = recall("minimap", True)
        self._hint = label("", "muted", wrap=True)
        self._hint.setParent(self)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._crumbs = row(spacing=0)
        self._zoom = button("100%", partial(shell.commands.run, "actual-size"), "flat")
        self._zoom.setAccessibleName(tr("Actual size"))
        self._zoom.setFixedWidth(56)
        shell.commands.add(*canvas_commands(shell, self.canvas))
        shell.commands.add(
            Command(
                "minimap",
                tr("Minimap"),
                self._toggle_minimap,
                "view/zoom",
                "Ctrl+M",
                checked=lambda: self._wants_minimap,
            )
        )
        zoom_out, zoom_in = (shell.commands.button(f"zoom-{way}", "icon") for way in ("out", "in"))
        self.tools = frame(row(self._crumbs, zoom_out, self._zoom, zoom_in, spacing=0))
        shell.middle.add_tab("graph", tr("Graph"), self, 10)
        self.canvas.menu_requested.connect(self._show_menu)
        self.canvas.moved.connect(self._show_zoom)
        self.canvas.moved.connect(self._place_minimap)
        self._workspace.path_changed.connect(self._show_path)
        self._workspace.changed.connect(self._show_hint)
        self._workspace.reveal_requested.connect(partial(shell.middle.show_tab, "graph"))
        self._show_hint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_minimap()
        self._show_hint()

    def _toggle_minimap(self) -> None:
        self._wants_minimap = not self._wants_minimap
        remember("minimap", self._wants_minimap)
        self._place_minimap()

    def _place_minimap(self) -> None:
        canvas, minimap = self.canvas, self.minimap
        minimap.move(self.width() - minimap.width() - M, self.height() - minimap.height() - M)
        # With the whole graph in view it tells nothing, so then it gives way to a node.
        covers = canvas.shows_all and canvas.scene.grid.meeting(canvas.area(minimap.geometry()))
        minimap.setVisible(self._wants_minimap and not covers)

    def _show_menu(self, context: str, at: QPoint) -> None:
        self._shell.commands.context_menu(context, self).popup(at)

    def _show_zoom(self) -> None:
        self._zoom.setText(f"{self.canvas.zoom:.0%}")

    def _show_path(self) -> None:
        clear(self._crumbs)
        path = self._workspace.path
        for depth, name in enumerate((tr("Top level"), *path[:-1]) if path else ()):
            go = partial(self._workspace.open_path, path[:depth])
            self._crumbs.addWidget(button(name[:24], go, "link"))
            self._crumbs.addWidget(Glyph("caret-right", "faint", 12))
        if path:
            self._crumbs.addSpacing(S)
            self._crumbs.addWidget(label(path[-1][:32], "strong"))
            self._crumbs.addSpacing(2 * M)
        self._show_hint()

    def _show_hint(self) -> None:
        cards = self.canvas.scene.cards
        text = ""
        if len(cards) <= 2:
            text = tr("Click the + on START to add the first node, or drag one in from the left.")
        elif not cards[START].wires and len(cards) < 6:
            text = tr("Drag from the + on a node to the one that comes next.")
        middle = len(cards) <= 2
        left, top = (
            ((self.width() - 260) // 2, self.height() // 2 - 40)
            if middle
            else (M, self.height() - 80)
        )
        self._hint.setGeometry(left, top, 260, 80)
        self._hint.setText(text)
        self._hint.setVisible(bool(text))
