"""The tree of a thread's steps, which the mouse and the arrow keys scrub."""

from __future__ import annotations

import contextlib
from functools import lru_cache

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

from studio.core.errors import StudioError
from studio.debugger.session import Session
from studio.debugger.step_names import folded, graph_title, names_after, task_title
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.picture import handled_errors
from studio.debugger.threads.steps import Step
from studio.ui.kit.commands import Commands
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.widgets import tip
from studio.ui.run.view import RunView
from studio.ui.run.words import branch_name, name_list, step_title
from studio.ui.timeline.folds import Fold
from studio.ui.timeline.lanes import Dot, Lane, Lanes, Strand
from studio.ui.timeline.track_grid import LANE, TrackGrid
from studio.ui.timeline.track_painter import TrackPainter

_PAGE = 10


class Track(QAbstractScrollArea):
    scrubbed = Signal()
    """The user has gone to another step with the mouse or the keys."""
    compare_requested = Signal(object)
    experiment_requested = Signal(str)

    def __init__(self, commands: Commands, session: Session, view: RunView) -> None:
        super().__init__()
        self._commands, self._session, self.view = commands, session, view
        self.lanes = Lanes(self._session.thread)
        self.lane: Lane | None = None
        """The branch that scrubbing moves along."""
        self.column = 0
        self._shown: Step | None = None
        self._upcoming = lru_cache(64)(self._read_upcoming)
        self.setAccessibleName(tr("Checkpoints"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().setSingleStep(40)
        self.verticalScrollBar().setSingleStep(LANE // 2)

    @property
    def grid(self) -> TrackGrid:
        left, top = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        return TrackGrid(self.lanes, self.width(), left, top)

    def refresh(self) -> None:
        view, thread = self.view, self._session.thread
        shows_middleware = self._session.options.shows_middleware
        if self.lanes.thread is not thread or self.lanes.shows_middleware != shows_middleware:
            self.lanes, self.lane, self._shown = Lanes(thread, shows_middleware), None, None
            self._upcoming.cache_clear()
        stages = _stages(self.lanes)
        self.lanes.catch_up(view.branch)
        step = view.step if self._session.paused or view.failure else view.selected
        step = step or (view.branch.head if view.branch else None)
        if step and view.branch:
            self.column, home = self.lanes.columns[step], self.lanes.lanes[view.branch]
            if not (view.selected and self.lane and self.lane.reach().get(home, 0) > self.column):
                self.lane = home
        self._set_ranges()
        if step is not self._shown and step:
            self._shown = step
            self.setAccessibleDescription(step_title(view.as_drawn(step)))
            self._reveal(step)
        if _stages(self.lanes) != stages:
            self._reveal_fold(self.lanes.folds[0])
        self.viewport().update()

    def go_to(self, column: int, lane: Lane | None = None) -> None:
        lane = self.lane = lane or self.lane
        if lane and lane.end:
            step = lane.at(max(0, min(column, lane.end - 1)))
            # From the step before the folded ones at its end, a branch would be forked.
            for end in filter(None, (step.branch.head, self.view.followed)):
                if end.is_idle and self.lanes.spots.get(end) == self.lanes.spots[step]:
                    step = end
            if step is not self._shown:
                self.view.select(step)
            self.viewport().update()

    def point_of(self, step: Step) -> QPointF:
        strand, slot = self.lanes.spots[step]
        return self.grid.point(slot, self.lanes.lanes[step.branch], strand.row)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            art = TrackPainter(painter, self._session, self.view, self.grid, self.viewport().rect())
            now = len(self._session.thread.events), self._session.phase == "running"
            art.draw(self.lane, self.column, lambda lane: self._upcoming(lane, *now))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_ranges()
        if self._shown in self.lanes.columns and self._shown:
            self._reveal(self._shown)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if fold := self.grid.fold_at(event.position()):
            self.experiment_requested.emit(fold.results.began.id)
        if (dot := self._under(event.position())) is None:
            return
        lane, column = self.lanes.lanes[dot.step.branch], self.lanes.columns[dot.step]
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.compare_requested.emit(dot.step)
            return
        self.scrubbed.emit()
        on_way = self.lane is not None and self.lane.reach().get(lane, 0) > column
        self.go_to(column, self.lane if on_way else lane)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_drag = event.buttons() & Qt.MouseButton.LeftButton and not event.modifiers()
        if is_drag and not self.grid.fold_at(event.position()):
            self._go_along(self.grid.slot_at(event.position().x()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.verticalScrollBar().maximum():
            super().wheelEvent(event)
        else:
            QApplication.sendEvent(self.horizontalScrollBar(), event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = Qt.Key(event.key()), Qt.Key
        far = len(self.lanes.columns)
        moves = {keys.Key_Home: -far, keys.Key_End: far}
        moves |= {keys.Key_PageUp: -_PAGE, keys.Key_PageDown: _PAGE}
        if key in moves:
            self.scrubbed.emit()
            self.go_to(self.column + moves[key])
        elif key in (keys.Key_Left, keys.Key_Right) and self._shown:
            self.scrubbed.emit()
            self._go_beside(self._shown, 1 if key == keys.Key_Right else -1)
        elif key in (keys.Key_Up, keys.Key_Down) and self._shown:
            self.scrubbed.emit()
            self._go_across(self._shown, 1 if key == keys.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._commands.context_menu("step", self).popup(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            lines = _about(dot) if (dot := self._under(QPointF(event.pos()))) else []
            if fold := self.grid.fold_at(QPointF(event.pos())):
                lines = [fold.title, fold.results.began.subject, tr("Click to see the results.")]
            QToolTip.showText(event.globalPos(), tip("\n".join(lines)), self)
            return True
        return super().viewportEvent(event)

    def _go_beside(self, step: Step, way: int) -> None:
        """Go to the next step of the same strand, and at its end to the strand that it joins."""
        strand, slot = self.lanes.spots[step]
        if strand.parent is None:
            self.go_to(self._column_beside(way))
        elif way > 0:
            later = strand.between(range(slot + 1, strand.last + 1))
            if dot := later[0] if later else strand.joins:
                self.go_to(self.lanes.columns[dot.step])
        elif earlier := strand.between(range(slot)) or strand.parent.between(range(slot)):
            self.go_to(self.lanes.columns[earlier[-1].step])
        else:
            self.go_to(self.lanes.lanes[step.branch].start - 1)

    def _column_beside(self, way: int) -> int:
        """The next column whose step is on a branch's own line, if there is one."""
        assert self.lane
        for column in range(self.column + way, self.lane.end if way > 0 else -1, way):
            if self.lanes.spots[self.lane.at(column)].strand.parent is None:
                return column
        return self.column + way

    def _go_along(self, slot: int) -> None:
        """A drag stays on its strand as far as that goes, and then on the branch's own line."""
        if not (self._shown and self.lane):
            return
        strand = self.lanes.spots[self._shown].strand
        if strand.parent is None or strand.distance(slot):
            lanes = [lane for lane in self.lane.reach() if lane.main.dots]
            strand = next((x for x in lanes if x.main.start < slot), lanes[-1]).main
        self.go_to(self.lanes.columns[strand.nearest(slot).step])

    def _go_across(self, step: Step, way: int) -> None:
        """Go to the nearest strand above or below that has steps of its own here."""
        here, slot = self.lanes.spots[step]
        home = self.lanes.lanes[step.branch].rows[here.row]
        rows = [(lane, row) for lane in self.lanes.lanes.values() for row in lane.rows]
        at = next(n for n, (_, row) in enumerate(rows) if row is home)
        for lane, row in rows[at + 1 :] if way > 0 else reversed(rows[:at]):
            strand = _nearest(row, slot)
            is_here = strand and (strand is lane.main or strand.distance(slot) <= 1)
            if strand and is_here and not (dot := strand.nearest(slot)).task:
                self.go_to(self.lanes.columns[dot.step], lane)
                return

    def _read_upcoming(self, lane: Lane, events: int, running: bool) -> dict[Strand, str]:
        """What would run next on each strand. The number of events is for the cache."""
        moment, names = Moment.at(lane.branch), dict[Strand, str]()
        for step in moment.live:
            key = step.saved.namespace, step.saved.owner
            strand = lane.graphs.get(key) if step.owner else lane.main
            if strand is None or strand in names:
                continue
            found = step.saved.next
            if not running:  # Reading the messages at every step would slow a run.
                with contextlib.suppress(StudioError):  # The State tab reports a lost value.
                    found = names_after(self.lanes.thread, step, moment)
                    if not self.lanes.shows_middleware:
                        found = folded(found) or found
            names[strand] = name_list(found)
        return names

    def _under(self, at: QPointF) -> Dot | None:
        """The nearest step. A row's name stands for the last step of its strand."""
        grid = self.grid
        if (found := grid.row_at(at.y())) is None or grid.fold_at(at):
            return None
        lane, row = found
        on_name, slot = at.x() < grid.gutter, grid.slot_at(at.x())
        here = self.lanes.spots[self._shown].slot if self._shown else 0
        strand = grid.named(lane.rows[row], here) if on_name else _nearest(lane.rows[row], slot)
        if not (strand and strand.dots):
            return None
        return strand.dots[-1] if on_name else strand.nearest(slot)

    def _set_ranges(self) -> None:
        size, grid = self.viewport().size(), self.grid
        for bar, needed, room in (
            (self.horizontalScrollBar(), grid.width, size.width()),
            (self.verticalScrollBar(), grid.height, size.height()),
        ):
            bar.setRange(0, max(needed - room, 0))
            bar.setPageStep(room)

    def _reveal(self, step: Step) -> None:
        at, grid, size = self.point_of(step), self.grid, self.viewport().size()
        right = size.width() - 1.5 * grid.pitch
        for bar, place, low, high in (
            (self.horizontalScrollBar(), at.x(), grid.gutter + grid.pitch, right),
            (self.verticalScrollBar(), at.y(), LANE, size.height() - LANE / 2),
        ):
            bar.setValue(bar.value() + round(place - max(low, min(place, high))))

    def _reveal_fold(self, fold: Fold) -> None:
        bar, below = self.verticalScrollBar(), self.grid.folds[fold].bottom()
        bar.setValue(bar.value() + max(round(below) - self.viewport().height(), 0))


def _stages(lanes: Lanes) -> list[bool]:
    """It changes when an experiment begins or ends."""
    return [fold.results.ended is None for fold in lanes.folds]


def _nearest(row: list[Strand], slot: int) -> Strand | None:
    strands = (strand for strand in row if strand.dots)
    return min(strands, key=lambda strand: strand.distance(slot), default=None)


def _about(dot: Dot) -> list[str]:
    step, tasks = dot.step, [dot.task] if dot.task else dot.step.tasks
    lines = [step_title(step), branch_name(step.branch)]
    lines += [graph_title(step)] if step.path else []
    lines += [task_title(task) for task in tasks if task.uses or task.item][:5]
    if step.saved.changes:
        lines.append(tr("Changed: {keys}", keys=name_list(step.saved.changes)))
    return [*lines, *map(translated, handled_errors(task.ended for task in tasks)[:5])]
