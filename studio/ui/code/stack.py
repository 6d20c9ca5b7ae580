"""The Stack tab: the frames of a pause or a failure, and the variables of the chosen one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from studio.protocol.events import Frame
from studio.protocol.requests import Breakpoint
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import Level, banner
from studio.ui.kit.table import ROW, Cell, Column, Table
from studio.ui.kit.theme import XS, M, S, color, mono_font
from studio.ui.kit.widgets import button, clear, column, draw_text, label, row
from studio.ui.run.words import line_title

_FRAMES_SHOWN = 5


class Variable(NamedTuple):
    name: str
    text: str
    token: str = "text"


def variable_columns(title: str, width: int) -> list[Column]:
    """A name and its value, both as code."""
    names = partial(_code_column, title, lambda each: Cell(each.name, "muted"))
    return [names(width), _code_column(tr("Value"), lambda each: Cell(each.text, each.token), 0)]


def _code_column(title: str, cell: Callable[[Variable], Cell], width: int) -> Column:
    def paint(painter: QPainter, box: QRectF, item: Variable) -> None:
        text = " ".join(cell(item).text[:400].split())
        draw_text(painter, box, text, mono_font(), color(cell(item).token))

    return Column(title, cell, width, paint=paint)


class StackRow(NamedTuple):
    frame: Frame
    line: Breakpoint
    token: str
    """The colour of the innermost frame's arrow. The others have none."""


class StackPanel(QWidget):
    chosen = Signal()
    edit_requested = Signal(bool)
    """Carries whether the user's own editor is wanted."""
    variable_opened = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._notes = column()
        self._said: Sequence[tuple[str, Level]] = ()
        self.frames = Table(
            tr("Frames"),
            [
                Column(tr("Function"), _function_cell),
                Column(tr("Place"), lambda each: Cell(line_title(each.line), "muted"), right=True),
            ],
        )
        self.frames.horizontalHeader().hide()
        self.frames.chosen.connect(self._choose)
        self.frames.clicked.connect(lambda: self.chosen.emit())
        self.frames.opened.connect(partial(self.edit_requested.emit, False))
        self.variables = Table(tr("Variables"), variable_columns(tr("Variable"), 110))
        self.variables.chosen.connect(self._show_value)
        self.variables.opened.connect(self._open_variable)
        self.value = CodeEditor("python", (1, 8))
        self.value.setReadOnly(True)
        self.value.setAccessibleName(tr("Value"))
        self._no_variables = label(tr("No variables were kept for this frame."), "hint", wrap=True)
        self._no_variables.setContentsMargins(XS + 2, 0, 0, 0)
        self._before: dict[tuple[str, str, int], dict[str, str]] = {}
        self.edit = button(tr("Edit"), partial(self.edit_requested.emit, False), "small")
        self.outside = button(
            tr("Open in my editor"), partial(self.edit_requested.emit, True), "small"
        )
        heading = row(label(tr("Frames"), "field"), None, self.edit, self.outside, spacing=XS)
        heading.setContentsMargins(XS + 2, 0, 0, 0)
        parts = self._notes, heading, self.frames, self.variables, self._no_variables, self.value
        layout = column(*parts, spacing=S)
        layout.setContentsMargins(M, M, M, S)
        layout.setStretchFactor(self.variables, 1)
        self.setLayout(layout)

    @property
    def level(self) -> int:
        """The chosen frame, counted from the innermost."""
        return max(self.frames.currentIndex().row(), 0)

    @property
    def chosen_row(self) -> StackRow | None:
        return self.frames.rows[self.level] if self.frames.rows else None

    def show_frames(self, rows: Sequence[StackRow], compare: bool) -> None:
        """With `compare`, the values that differ from those of the last pause stand out."""
        earlier = enumerate(reversed(self.frames.rows if compare else ()))
        self._before = {
            _identity(each.frame, height): each.frame.locals for height, each in earlier
        }
        self.frames.blockSignals(True)
        self.frames.show_rows(rows)
        self.frames.selectRow(0)
        self.frames.blockSignals(False)
        self.frames.setFixedHeight(min(len(rows), _FRAMES_SHOWN) * ROW + 2)
        self.show_variables()

    def show_notes(self, notes: Sequence[tuple[str, Level]]) -> None:
        if notes != self._said:
            self._said = notes
            clear(self._notes)
            for text, level in notes:
                self._notes.addWidget(banner(text, level))

    def _choose(self) -> None:
        self.show_variables()
        self.chosen.emit()

    def show_variables(self) -> None:
        rows = []
        if chosen := self.chosen_row:
            frame, height = chosen.frame, len(self.frames.rows) - 1 - self.level
            before = self._before.get(_identity(frame, height), frame.locals)
            rows = [
                Variable(name, text, "text" if before.get(name) == text else "warning")
                for name, text in frame.locals.items()
            ]
        self.variables.show_rows(rows, key=lambda each: each.name)
        self._no_variables.setVisible(not rows)
        self._show_value()

    def _show_value(self) -> None:
        chosen = self.variables.current
        self.value.setVisible(chosen is not None)
        self.value.set_text(chosen.text if chosen else "")

    def _open_variable(self) -> None:
        if chosen := self.variables.current:
            self.variable_opened.emit(chosen.name)


def _function_cell(each: StackRow) -> Cell:
    if each.token:
        return Cell(each.frame.function, "text", "arrow-fat-right-fill", each.token)
    return Cell(each.frame.function, indent=20)


def _identity(frame: Frame, height: int) -> tuple[str, str, int]:
    return frame.file, frame.function, height
