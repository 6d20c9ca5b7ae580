"""The kinds of node, to drag onto the canvas or to add with a click."""

from __future__ import annotations

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from studio.model.kinds import Kind, RouterKind
from studio.model.records import END, START, EdgeKind
from studio.ui.canvas.canvas import Canvas
from studio.ui.canvas.drawing.geometry import snapped
from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import ENTER
from studio.ui.kit.lists import EntryList, SearchBox, matching
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import column
from studio.ui.workspace import looks
from studio.ui.workspace.shell import Shell


class Palette(EntryList):
    def __init__(self, shell: Shell, canvas: Canvas) -> None:
        super().__init__(tr("Node palette"), row_height=31)
        self._shell, self._canvas = shell, canvas
        self._pressed: tuple[Kind, QPointF] | None = None
        self._dragging = False
        workspace = shell.workspace
        kinds: list[Kind] = [*workspace.node_kinds(), *workspace.router_kinds()]
        self._all = looks.kind_entries(kinds, self._add)
        self.search = SearchBox(tr("Search nodes"), self)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._add_current)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        layout = column(self.search, self, spacing=XS)
        layout.setContentsMargins(S + 2, M, S + 2, S)
        shell.left.setLayout(layout)
        shell.left.setFocusProxy(self.search)
        shell.left.setMinimumWidth(170)
        self._filter()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.indexAt(event.position().toPoint()).row()
        kind = self.entries[row].value if row >= 0 else None
        if isinstance(kind, Kind) and event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragging = (kind, event.position()), False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Do nothing, since the first click has already added the node."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            super().mouseMoveEvent(event)
            return
        kind, start = self._pressed
        if (event.position() - start).manhattanLength() >= QApplication.startDragDistance():
            self._dragging = True
            self._shell.middle.show_tab("graph")
        if self._dragging:
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._canvas.carry(
                kind, self._canvas.mapFromGlobal(event.globalPosition()), self.search.text()
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        if pressed and self._dragging:
            self._canvas.let_go()
        elif pressed:
            self._add(pressed[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._add_current()
        else:
            super().keyPressEvent(event)

    def _filter(self) -> None:
        self.fill(matching(self._all, self.search.text()))
        if self.search.text():
            self.to_first()

    def _add_current(self) -> None:
        if (entry := self.current()) and entry.choose:
            entry.choose()

    def _add(self, kind: Kind) -> None:
        """Add a node after the selected one if the run ends there, or else in a free place."""
        canvas, workspace = self._canvas, self._shell.workspace
        names = workspace.selected_names() if workspace.graph.nodes else [START]
        source = names[0] if len(names) == 1 and names != [END] else ""
        edges = workspace.graph.edges_from(source)
        goes_on = any(edge.target != END or edge.kind is not EdgeKind.NORMAL for edge in edges)
        if goes_on and not isinstance(kind, RouterKind):
            source = ""
        at = canvas.place_after(source) if source else canvas.scene.free_place(canvas.area().centre)
        query = self.search.text()
        self.search.clear()
        canvas.operations.add(kind, snapped(at), source, query=query)
        canvas.setFocus()
