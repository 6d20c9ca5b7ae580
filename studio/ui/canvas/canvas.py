"""The canvas: turns the pointer into gestures."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QEnterEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
)
from PySide6.QtWidgets import QToolTip

from studio.model.kinds import Kind
from studio.model.records import Edge, Note, Point
from studio.ui.canvas import gestures
from studio.ui.canvas.drawing.decor import HANDLE_RADIUS
from studio.ui.canvas.editable import EditableDisplay
from studio.ui.canvas.gestures import Gesture
from studio.ui.canvas.hits import Hits
from studio.ui.canvas.inline import edit_in_place
from studio.ui.kit.widgets import tip
from studio.ui.workspace.shell import Shell

_EXTEND = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Canvas(EditableDisplay):
    menu_requested = Signal(str, QPoint)
    """Carries the name of a context menu, and its place on the screen."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._hits = Hits(self)
        self.pointer: Point | None = None
        """Where the pointer last was on the canvas, if it is still there or in its menu."""
        self._gesture: Gesture | None = None
        self._held_at = QPointF()
        self._space = False
        self._edge_scrolling = QTimer(self, interval=16)
        self._edge_scrolling.timeout.connect(self._scroll_at_edge)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.workspace.changed.connect(self._interrupt)
        self.workspace.path_changed.connect(self._end_gesture)

    def spot(self) -> Point:
        """Where something new goes: under the pointer, or else in the middle."""
        return self.pointer or self.area().centre

    def carry(self, kind: Kind, at: QPointF, query: str = "") -> None:
        """Show where a kind that is dragged in from the palette would land."""
        if not self.rect().contains(at.toPoint()):
            self._end_gesture()
            return
        self._gesture = self._gesture or gestures.PlaceNode(self, kind, query)
        self._gesture.drag(self.to_scene(at))

    def let_go(self) -> None:
        if gesture := self._end_gesture():
            gesture.finish()
            self.setFocus()

    def open(self, key: int | str) -> None:
        """Go into a subgraph; edit anything else where it is best edited."""
        card, workspace = self.scene.card_of(key), self.workspace
        if card and workspace.project.inner(workspace.graph, card.name):
            workspace.open_path((*workspace.path, card.name))
        elif key in self.scene.notes:
            edit_in_place(self, key)
        else:
            record = workspace.graph.get(key) if isinstance(key, int) else None
            workspace.record_requested.emit(record, "*", 0)

    def is_held(self) -> bool:
        return self._gesture is not None

    def paint_over(self, painter: QPainter) -> None:
        if self._gesture and self._gesture.dragged:
            self._gesture.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._end_gesture()
            return
        self.workspace.flush()
        at = self.to_scene(event.position())
        if event.button() == Qt.MouseButton.LeftButton and not self._space:
            self._gesture = self._grab(at) or self._pick(at, bool(event.modifiers() & _EXTEND))
        else:
            self._gesture = gestures.Pan(self, at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position()
        self.pointer = at = self.to_scene(event.position())
        if self._gesture is None:
            self._hover(at)
            return
        self._gesture.drag(at)
        outside = not self.rect().contains(event.position().toPoint())
        if (
            outside
            and not isinstance(self._gesture, gestures.Pan)
            and not self._edge_scrolling.isActive()
        ):
            self._edge_scrolling.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if gesture := self._end_gesture():
            gesture.finish()
            if event.button() == Qt.MouseButton.RightButton and not gesture.dragged:
                self._open_menu(gesture.start)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = self.to_scene(event.position())
        if (
            event.button() != Qt.MouseButton.LeftButton
            or self._hits.dot_at(at)
            or self._hits.tool_dot_at(at)
            or self._hits.handle_at(at)
        ):
            self.mousePressEvent(event)
            return
        key, card = self._hits.key_at(at), self.scene.card_at(at)
        on_title = card and at[1] < card.box.y and not self.artist.look(card).opens
        on_title = on_title and not self.decor.is_fixed
        if key is None:
            self.search(at)
        elif on_title or self.scene.label_at(at):
            edit_in_place(self, key)
        elif self.scene.wires.get(key) if isinstance(key, int) else False:
            self.search(at, onto=self.workspace.selected(Edge)[0])
        else:
            self.open(key)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The right button also pans, so its menu waits for the release.
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            box = next(map(self.scene.box_of, self.workspace.selection), None) or self.area()
            self._request_menu(box.centre)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space = True
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        elif event.key() == Qt.Key.Key_Escape:
            if self._end_gesture():
                return
            if not self.workspace.selection:
                self.workspace.open_path(self.workspace.path[:-1])
            self.workspace.select([])
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space = False
            self.unsetCursor()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space = False

    def enterEvent(self, event: QEnterEvent) -> None:
        if self.decor.usage is not None:  # The key's row may have gone with no leave event.
            self.workspace.highlight_requested.emit("")

    def leaveEvent(self, event: QEvent) -> None:
        self.set_hover(None)
        if not self.hasFocus() or not self.rect().contains(self.mapFromGlobal(self.cursor().pos())):
            self.pointer = None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), tip(self._hits.help(self.to_scene(QPointF(event.pos())))), self
            )
            return True
        return super().event(event)

    def _grab(self, at: Point) -> Gesture | None:
        """The gesture of one of the small grips, which lie above everything else."""
        if handle := self._hits.handle_at(at):
            return gestures.Connect(self, at, handle[0], route=handle[1] == "route")
        if end := self._hits.end_at(at):
            return gestures.Reconnect(self, at, *end)
        if card := self._hits.dot_at(at):
            self.workspace.overlay.breakpoint_clicked.emit((*self.workspace.path, card.name))
            return Gesture(self, at)
        if tool := self._hits.tool_dot_at(at):
            self.workspace.overlay.tool_breakpoint_clicked.emit(tool)
            return Gesture(self, at)
        for note in self.workspace.selected(Note):
            if self._hits.near(self.scene.notes[note.id].grown(-8)[2:], at, 12):
                return gestures.Resize(self, at, note)
        return None

    def _pick(self, at: Point, extend: bool) -> Gesture | None:
        key, selection = self._hits.key_at(at), self.workspace.selection
        if key is None:
            return gestures.BoxSelect(self, at, extend)
        if extend and key in selection:
            self.workspace.select(other for other in selection if other != key)
            return None
        if key not in selection:
            self.workspace.select([*selection, key] if extend else [key])
        return (
            None
            if key in self.scene.wires
            else gestures.MoveSelection(self, at, key, alone=not extend)
        )

    def _hover(self, at: Point) -> None:
        if self._hits.handle_at(at) or not self._hits.end_at(at):
            wire = self.scene.wire_at(at, 7 / self.zoom)
            card = self.scene.card_at(at, 0 if wire else HANDLE_RADIUS + 4)
            kept = self.decor.hover if self._hits.handle_at(at) else None
            self.set_hover(kept or card or wire)
        hits = self._hits
        grip = hits.end_at(at) or hits.handle_at(at) or hits.dot_at(at) or hits.tool_dot_at(at)
        if not self._space:
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if grip else Qt.CursorShape.ArrowCursor
            )

    def _open_menu(self, at: Point) -> None:
        key = self._hits.key_at(at)
        if key not in self.workspace.selection:
            self.workspace.select([] if key is None else [key])
        self.pointer = at
        self._request_menu(at)

    def _request_menu(self, at: Point) -> None:
        workspace = self.workspace
        contexts = {
            "node": workspace.selected_names(),
            "edge": workspace.selected(Edge),
            "note": workspace.selected(Note),
        }
        context = next((name for name, parts in contexts.items() if parts), "canvas")
        self.menu_requested.emit(context, self.mapToGlobal(self.to_view(at).toPoint()))

    def _interrupt(self) -> None:
        # An undo or a reload in mid-drag may have taken away what is held.
        if not isinstance(self._gesture, gestures.Pan):
            self._end_gesture()

    def _end_gesture(self) -> Gesture | None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            self._edge_scrolling.stop()
            gesture.clean_up()
            self.decor.target = None
            self.unsetCursor()
            self.redraw()
        return gesture

    def _scroll_at_edge(self) -> None:
        """Scroll while something is held beyond the canvas's edge."""
        x, y = self._held_at.toTuple()
        dx, dy = max(0, -x) + min(0, self.width() - x), max(0, -y) + min(0, self.height() - y)
        if self._gesture and (dx or dy):
            self.pan(*(round(max(-24, min(24, step / 3))) for step in (dx, dy)))
            self._gesture.drag(self.to_scene(self._held_at))
        else:
            self._edge_scrolling.stop()
