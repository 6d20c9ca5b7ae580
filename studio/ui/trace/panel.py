"""The Trace tab: a waterfall of runs, nodes and calls, beside what the chosen one did."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QSplitter

from studio.debugger.backends.abilities import Ability
from studio.debugger.pins import has_result
from studio.debugger.session import Session
from studio.debugger.step_names import task_title
from studio.debugger.summaries import request_changes
from studio.debugger.threads.trace import Span, Totals, Trace
from studio.notebooks.cells import line_name
from studio.protocol.events import Frame
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Block, Caption, CardRow, KeyRow, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.table import Cell, Column, Table
from studio.ui.kit.theme import XS, M, S, color, font, tint
from studio.ui.kit.widgets import (
    ElidedLabel,
    EmptyState,
    Menu,
    button,
    column,
    draw_text,
    frame,
    row,
    split,
)
from studio.ui.run.view import Panel, RunView
from studio.ui.run.words import place, time_text, usage_text
from studio.ui.trace.call_rows import change_rows, stored_rows
from studio.ui.trace.pins import Pins
from studio.ui.trace.playground import show_playground
from studio.ui.trace.totals import TraceTotals, heat_titles
from studio.ui.values.messages import LONG
from studio.ui.values.outline import Outline
from studio.ui.workspace.shell import Shell

_LOOKS = {
    "run": ("caret-down-fill", "muted"),
    "node": ("square", "success"),
    "middleware": ("pencil-simple", "warning"),
    "model": ("sparkle", "accent"),
    "tool": ("wrench", "teal"),
    "retrieval": ("books", "purple"),
    "http": ("globe", "teal"),
}
_STATUS_TOKENS = {"failed": "danger", "waiting": "purple", "stopped": "warning"}
_LIVE_MS = 250
_HEIGHT = 290


class _Line(NamedTuple):
    span: Span
    run: Span
    depth: int


class TracePanel(Panel):
    run_from_requested = Signal(object)
    """The user wants to run again from this `TaskRun`."""

    def __init__(
        self, shell: Shell, session: Session, view: RunView, totals: TraceTotals, pins: Pins | None
    ) -> None:
        super().__init__(shell, view)
        self._session, self._totals, self._pins = session, totals, pins
        self._has_code = session.can(Ability.LOCAL_CODE)
        self._folded: dict[Span, bool] = {}
        self._outline = self._new_outline()
        self._run: Span | None = None
        """The run that holds the shown step."""
        self._listed: object = None
        """What the rows were made from."""
        self._heights: tuple[int, int] | None = None
        """The bottom region's height, before and after it grew for this tab."""
        self._live = QTimer(self, singleShot=True, interval=_LIVE_MS)
        self._live.timeout.connect(self._tick)
        self.table = Table(tr("Waterfall"), self._columns())
        self.table.chosen.connect(self._choose)
        self.table.opened.connect(self._open)
        self.table.clicked.connect(self._clicked)
        self.feed, self._title = Feed(tr("Details of the trace"), S), ElidedLabel(role="strong")
        self._try = button(tr("Playground"), self._open, "small", "flask")
        self._again = button(
            tr("Run again from this node"), self._run_from, "icon", "arrow-clockwise"
        )
        self._pin = button(tr("Pin this result"), self._toggle_pin, "icon", "push-pin")
        self._unpin = button(tr("Unpin"), self._toggle_pin, "icon", "push-pin-slash")
        if pins:
            pins.changed.connect(self._show_details)
        heading = row(self._title, self._pin, self._unpin, self._again, self._try)
        heading.setStretch(0, 1)
        heading.setContentsMargins(M, XS, S, 0)
        self._split = split(
            self.table, frame(column(heading, self.feed, spacing=0)), sizes=[600, 300]
        )
        self._empty = EmptyState(
            "chart-bar-horizontal",
            tr("Run the graph to see its model and tool calls, with time, tokens and cost."),
        )
        self.setLayout(column(self._split, self._empty, spacing=0))
        self.setFocusProxy(self.table)
        self.view.thread_opened.connect(self._folded.clear)
        commands = self.shell.commands
        heat = button(tr("Heat map"), role="flat", glyph="fire")
        heat.setMenu(menu := Menu(heat))
        menu.addActions([commands[f"heat.{kind or 'off'}"] for kind in heat_titles()])
        tools = row(heat, spacing=XS)
        if self._has_code:
            tools.addWidget(commands.button("run.replay", text=tr("Replay")))
            tools.addWidget(commands.button("run.save_test", "icon"))
        self.tools = frame(tools)

    def refresh(self) -> None:
        if self.view.busy:  # Laying out a long run takes more than a frame.
            if self._live.isActive():
                return
            self._live.start()
        trace = self._totals.trace
        self._split.setVisible(bool(trace and trace.runs))
        self._empty.setVisible(not (trace and trace.runs))
        moment = self.view.moment
        self._run = trace.run_at(moment.index) if trace and moment else None
        events, shown = len(self._session.thread.events), self._session.options.shows_middleware
        listed = trace, self._run, events, self._totals.priced, shown
        # The rows stay as they are while the user scrubs through one run.
        if listed != self._listed or self.view.busy:
            self._listed = listed
            self._list(trace)

    def _list(self, trace: Trace | None) -> None:
        bar = self.table.verticalScrollBar()
        follows = self.view.busy and bar.value() == bar.maximum()
        self.table.show_rows(list(self._lines(trace)) if trace else [], lambda line: line.span)
        if follows:
            self.table.scrollToBottom()
        self._show_details()

    def _tick(self) -> None:
        if self.isVisible() and self.view.busy:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        region = self.shell.bottom
        before = region.height()
        self._resize_region(max(before, min(_HEIGHT, self.shell.height() * 2 // 5)))
        self._heights = before, region.height()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._heights and self._heights[1] == self.shell.bottom.height():
            self._resize_region(self._heights[0])

    def _resize_region(self, height: int) -> None:
        if isinstance(rows := self.shell.bottom.parentWidget(), QSplitter):
            rows.setSizes([sum(rows.sizes()) - height, height])

    def _columns(self) -> list[Column]:
        def totals(line: _Line) -> Totals:
            return self._totals.of(list(line.span.walk()))

        unknown = tr("unknown")
        return [
            Column(tr("Name"), self._name, 196),
            Column("", lambda line: Cell(line.span.status), paint=_paint_bar),
            Column(tr("Time"), lambda line: _time(line.span), 60, True),
            Column(tr("Tokens"), lambda x: Cell(totals(x).tokens_text(unknown), "muted"), 80, True),
            Column(tr("Cost"), lambda x: Cell(totals(x).cost_text(unknown), "muted"), 80, True),
        ]

    def _name(self, line: _Line) -> Cell:
        span = line.span
        glyph, token = _LOOKS[span.kind]
        if span.kind == "run" and self._is_folded(span):
            glyph = "caret-right-fill"
        elif span.status == "failed":
            glyph = "x-circle"
        elif span.handled:
            glyph, token = "warning", "warning"
        if span.is_pinned and span.status != "failed":
            glyph, token = "push-pin-fill", "warning"
        ink = "danger" if span.status == "failed" else "text"
        return Cell(
            _title(span), ink, glyph, _STATUS_TOKENS.get(span.status, token), line.depth * 14
        )

    def _is_folded(self, run: Span) -> bool:
        return self._folded.get(run, run is not self._run)

    def _lines(self, trace: Trace) -> Iterator[_Line]:
        def inside(span: Span, run: Span, depth: int) -> Iterator[_Line]:
            yield _Line(span, run, depth)
            for child in () if span is run and self._is_folded(run) else span.children:
                if not child.is_idle or self._session.options.shows_middleware:
                    yield from inside(child, run, depth + 1)

        for run in trace.runs:
            trace.lay_out(run, time.time())
            yield from inside(run, run, 0)

    def _clicked(self, index: QModelIndex) -> None:
        span = self.table.rows[index.row()].span
        if span.kind == "run" and index.column() == 0:
            self._fold(span)

    def _fold(self, run: Span) -> None:
        self._folded[run] = not self._is_folded(run)
        self._list(self._totals.trace)

    def _choose(self) -> None:
        self._outline = self._new_outline()
        self._show_details()
        self.feed.verticalScrollBar().setValue(0)

    def _new_outline(self) -> Outline:
        return Outline(self, self._show_details, text_limit=LONG // 3, thought=self.view.thought)

    def _open(self) -> None:
        line, trace = self.table.current, self._totals.trace
        if not (line and trace):
            return
        if line.span.kind == "model" and self._has_code:
            self.shell.spawn(show_playground(self.shell, self._session, trace, line.span))
        elif (task := trace.task_of(line.span)) and task.step:
            self.view.select(task.step)
        elif line.span.kind == "run":
            self._fold(line.span)

    def _run_from(self) -> None:
        line, trace = self.table.current, self._totals.trace
        if line and trace and (task := trace.task_of(line.span)):
            self.run_from_requested.emit(task)

    def _toggle_pin(self) -> None:
        if self._pins and (line := self.table.current):
            self.shell.spawn(self._pins.toggle_result(line.span))

    def _show_details(self) -> None:
        trace, line = self._totals.trace, self.table.current
        span = line.span if line else self._run
        self._try.setVisible(bool(span and span.kind == "model" and self._has_code))
        self._again.setVisible(bool(span and span.path and self._session.can(Ability.RUN)))
        can_pin = bool(self._pins and span and span.kind in ("node", "tool"))
        pin = self._pins.on(span) if self._pins and span and can_pin else None
        self._unpin.setVisible(has_pin := bool(pin and pin.replaces))
        self._pin.setVisible(bool(can_pin and span and has_result(span) and not has_pin))
        self._again.setEnabled(not self.view.busy)
        if trace and span:
            self._title.setText(_title(span))
            self.feed.show_rows(list(self._details(trace, span)))

    def _details(self, trace: Trace, span: Span) -> Iterator[Row]:
        def stored(title: str, packed: bytes) -> list[Row]:
            return stored_rows(self.shell, title, trace.thread.value(packed), self._outline)

        if span.changed:
            yield from change_rows(trace.thread, span.changed)
            return
        ended = span.ended
        about = [time_text(span.seconds), usage_text(self._totals.of(list(span.walk())))]
        if span.is_pinned:
            about.append(tr("pinned"))
        elif ended and ended.replayed:
            about.append(tr("replayed"))
        elif ended and ended.first_token is not None:
            about.append(tr("first token {time}", time=time_text(ended.first_token)))
        yield Caption(summary := " · ".join(filter(None, about)), hint=summary)
        if span.error:
            yield _error_card(tr("Error"), "danger", span.error, span.frames)
        for error in span.handled[:50]:
            title, failure = tr("Handled error of {tool}", tool=error.tool), error.failure
            yield _error_card(title, "warning", failure.message, failure.frames)
        if started := span.started:
            parts = [(tr("Received"), ended.output if ended else None), (tr("Sent"), started.input)]
            for title, packed in (*parts, (tr("Settings"), started.settings)):
                if packed:
                    yield from stored(title, packed)
        elif span.kind == "run":
            nodes = sorted(trace.by_node([span]).items(), key=lambda item: -item[1].seconds)
            for path, node in nodes[:200]:
                totals = self._totals.of(node.calls)
                counted = [totals.tokens_text(""), totals.cost_text("")]
                amounts = "  ".join(filter(None, [time_text(node.seconds), *counted]))
                times = f" ×{node.count}" if node.count > 1 else ""
                yield KeyRow(place(path) + times, amounts, depth=0)
        elif (task := trace.task_of(span)) and task.ended:
            for key, packed in task.ended.writes.items():
                yield from stored(tr("Wrote {key}", key=key), packed)


def _title(span: Span) -> str:
    if span.task:
        return task_title(span.task)
    return tr("Run {n}", n=span.name) if span.kind == "run" else span.name


def _time(span: Span) -> Cell:
    if span.is_pinned:
        return Cell(tr("pinned"), "warning")
    return Cell("" if span.changed else time_text(span.seconds), "muted")


def _error_card(title: str, token: str, message: str, frames: list[Frame]) -> CardRow:
    """The error, over the user's own lines that it came through, innermost first."""
    lines = (
        f"{Path(f.file).name}:{line_name(f.file, f.line)} {f.function}\n  {f.text}"
        for f in reversed(frames)
    )
    blocks = [Block(translated(message)), *(Block(line, True, "muted") for line in lines)]
    return CardRow(title, token, blocks)


def _paint_bar(painter: QPainter, box: QRectF, line: _Line) -> None:
    if line.span.changed:
        said = translated(request_changes.summary(line.span.changed))
        draw_text(painter, box, said, font(12), color("warning"))
        return
    span, scale = line.span, box.width() / (line.run.seconds or 1)
    token = _STATUS_TOKENS.get(span.status) or _LOOKS[span.kind][1]
    left = min(box.left() + span.start * scale, box.right() - 3)
    height = 4 if span.kind == "run" else 10
    bar = QRectF(left, box.center().y() - height / 2, max(span.seconds * scale, 3), height)
    painter.setPen(Qt.PenStyle.NoPen)
    waited = span.ended.first_token if span.ended else None
    painter.setBrush(tint(token, 0.45) if waited or not span.started else color(token))
    painter.drawRoundedRect(bar.intersected(box), 2, 2)
    if waited:
        painter.setBrush(color(token))
        bar.setLeft(min(bar.left() + waited * scale, bar.right() - 3))
        painter.drawRoundedRect(bar.intersected(box), 2, 2)
