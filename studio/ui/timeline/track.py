"""The tree of a thread's steps, which the mouse and the arrow keys scrub."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame, QToolTip

from studio.debugger.session import Session
from studio.debugger.threads.picture import handled_errors
from studio.debugger.threads.steps import Step
from studio.ui.kit.commands import Commands
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.widgets import tip
from studio.ui.run.view import RunView
from studio.ui.run.words import branch_name, name_list, step_title
from studio.ui.timeline.lanes import Lane, Lanes
from studio.ui.timeline.track_painter import GUTTER, LANE, TOP, TrackGrid, TrackPainter

_NARROWEST, _WIDEST = 96, 120
_PAGE = 10


class Track(QAbstractScrollArea):
    scrubbed = Signal()
    """The user has gone to another step with the mouse or the keys."""
    compare_requested = Signal(object)

    def __init__(self, commands: Commands, session: Session, view: RunView) -> None:
        super().__init__()
        self._commands, self._session, self.view = commands, session, view
        self.lanes = Lanes(self._session.thread)
        self.lane: Lane | None = None
        """The branch that scrubbing moves along."""
        self.column = 0
        self._shown: Step | None = None
        self.setAccessibleName(tr("Checkpoints"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().setSingleStep(40)
        self.verticalScrollBar().setSingleStep(LANE // 2)

    @property
    def grid(self) -> TrackGrid:
        room = (self.width() - GUTTER - 12) // max(self.lanes.width, 1)
        pitch = max(_NARROWEST, min(room, _WIDEST))
        return TrackGrid(
            pitch, self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        )

    def refresh(self) -> None:
        view = self.view
        if self.lanes.thread is not self._session.thread:
            self.lanes, self.lane = Lanes(self._session.thread), None
        self.lanes.catch_up()
        step = view.selected or (view.branch.head if view.branch else None)
        if step and view.branch:
            self.column, home = self.lanes.columns[step], self.lanes.lanes[view.branch]
            if not (view.selected and self.lane and self.lane.reach().get(home, 0) > self.column):
                self.lane = home
        self._set_ranges()
        if step is not self._shown and step:
            self._shown = step
            self.setAccessibleDescription(step_title(step))
            self._reveal(step)
        self.viewport().update()

    def go_to(self, column: int, lane: Lane | None = None) -> None:
        lane = self.lane = lane or self.lane
        if lane and lane.end:
            step = lane.at(max(0, min(column, lane.end - 1)))
            if step is not self._shown:
                self.view.select(step)
            self.viewport().update()

    def point_of(self, step: Step) -> QPointF:
        return self.grid.point(self.lanes.columns[step], self.lanes.lanes[step.branch].row)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            art = TrackPainter(painter, self._session, self.view, self.grid, self.viewport().rect())
            art.draw(self.lanes, self.lane, self.column)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_ranges()
        if self._shown in self.lanes.columns and self._shown:
            self._reveal(self._shown)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lane, column = self._under(event.position())
        if lane is None:
            return
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.compare_requested.emit(lane.at(column))
            return
        self.scrubbed.emit()
        on_way = self.lane is not None and self.lane.reach().get(lane, 0) > column
        self.go_to(column, self.lane if on_way else lane)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and not event.modifiers():
            self.go_to(self.grid.column_at(event.position().x()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.verticalScrollBar().maximum():
            super().wheelEvent(event)
        else:
            QApplication.sendEvent(self.horizontalScrollBar(), event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = Qt.Key(event.key()), Qt.Key
        far = self.lanes.width
        moves = {keys.Key_Left: -1, keys.Key_Right: 1, keys.Key_Home: -far, keys.Key_End: far}
        moves |= {keys.Key_PageUp: -_PAGE, keys.Key_PageDown: _PAGE}
        if key in moves:
            self.scrubbed.emit()
            self.go_to(self.column + moves[key])
        elif key in (keys.Key_Up, keys.Key_Down) and self._shown:
            lanes = list(self.lanes.lanes.values())
            row = self.lanes.lanes[self._shown.branch].row + (1 if key == keys.Key_Down else -1)
            lane = lanes[max(0, min(row, len(lanes) - 1))]
            self.scrubbed.emit()
            self.go_to(max(self.column, lane.start), lane)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._commands.context_menu("step", self).popup(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            lane, column = self._under(QPointF(event.pos()))
            lines = [step_title(lane.at(column)), branch_name(lane.branch)] if lane else []
            if lane and (changed := lane.at(column).saved.changes):
                lines.append(tr("Changed: {keys}", keys=name_list(changed)))
            tasks = lane.at(column).tasks if lane else []
            lines += map(translated, handled_errors(task.ended for task in tasks)[:5])
            QToolTip.showText(event.globalPos(), tip("\n".join(lines)), self)
            return True
        return super().viewportEvent(event)

    def _under(self, at: QPointF) -> tuple[Lane | None, int]:
        """The nearest step. A lane's name stands for its last step."""
        grid, lanes = self.grid, list(self.lanes.lanes.values())
        lane = lanes[max(0, min(grid.row_at(at.y()), len(lanes) - 1))] if lanes else None
        if lane is None or not lane.steps:
            return None, 0
        column = lane.end if at.x() < GUTTER else grid.column_at(at.x())
        return lane, max(lane.start, min(column, lane.end - 1))

    def _set_ranges(self) -> None:
        size = self.viewport().size()
        width = GUTTER + self.lanes.width * self.grid.pitch
        for bar, needed, room in (
            (self.horizontalScrollBar(), width, size.width()),
            (self.verticalScrollBar(), TOP + len(self.lanes.lanes) * LANE, size.height()),
        ):
            bar.setRange(0, max(needed - room, 0))
            bar.setPageStep(room)

    def _reveal(self, step: Step) -> None:
        at, pitch, size = self.point_of(step), self.grid.pitch, self.viewport().size()
        for bar, place, low, high in (
            (self.horizontalScrollBar(), at.x(), GUTTER + pitch, size.width() - 1.5 * pitch),
            (self.verticalScrollBar(), at.y(), LANE, size.height() - LANE / 2),
        ):
            bar.setValue(bar.value() + round(place - max(low, min(place, high))))
