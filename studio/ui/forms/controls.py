"""What the controls of all fields share: a label, a value, and problems beneath."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from studio.core.errors import StudioError
from studio.model.fields import Field
from studio.model.kinds import Problem
from studio.ui.forms.binding import Binding
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import Glyph, clear, column, label, row, tip
from studio.ui.workspace.problem_views import fix_button


class FieldControl(QWidget):
    """A field's label, input and problems. A subclass implements `build` and `refresh`."""

    expand_requested = Signal()
    """Asks the form to show the field in a dialog of its own."""
    has_heading = True

    def __init__(self, binding: Binding, field: Field) -> None:
        super().__init__()
        self.binding, self.field, self.workspace = binding, field, binding.workspace
        self.name = tr(field.label)
        self.heading = row(label(self.name, "field"), None, spacing=XS)
        if field.help:
            self.heading.insertWidget(1, Glyph("question", "faint", 13))
        self._notes = column(spacing=XS)
        self._problems: list[Problem] = []
        self.refusal = ""
        """Why what is typed here was not saved."""
        self._shown: object = ("", [])
        self.input = self.build()
        self.input.setAccessibleName(self.input.accessibleName() or self.name)
        self.input.setAccessibleDescription(tr(field.help))
        self.setToolTip(tip(tr(field.help)))
        self.setFocusProxy(self.input)
        layout = column(self.input, self._notes, spacing=XS)
        if self.has_heading:
            layout.insertLayout(0, self.heading)
        self.setLayout(layout)

    @property
    def value(self) -> Any:
        return self.field.value(self.binding.read())

    def build(self) -> QWidget:
        """Make the input widget."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Show the value that the model has."""
        raise NotImplementedError

    def go_to(self, line: int) -> None:
        self.setFocus()

    def commit(self, value: Any, typing: bool = False) -> bool:
        """Save a value, and say whether it was taken. With `typing`, saves share an undo step."""
        usual = value == self.field.default or (value in ("", []) and not self.field.default)
        try:
            self.binding.write(
                {self.field.key: None if usual else value}, id(self) if typing else None
            )
        except StudioError as error:
            self.refuse(str(error))
            return False
        self.refuse("")
        return True

    def choose(self, value: Any) -> None:
        """Save a value that was picked, and show what the model then holds."""
        self.workspace.flush()
        self.commit(value)
        self.refresh()

    def refuse(self, reason: str) -> None:
        self.refusal = reason
        self.show_problems(self._problems)

    def show_problems(self, problems: list[Problem]) -> None:
        self._problems = problems
        if self._shown == (self.refusal, problems):
            return
        self._shown = self.refusal, problems
        clear(self._notes)
        if self.refusal:
            self._notes.addWidget(label(translated(self.refusal), "bad", wrap=True))
        for problem in problems:
            role = "bad" if problem.severity == "error" else "caution"
            self._notes.addWidget(label(translated(problem.message), role, wrap=True))
            if problem.fix:
                self._notes.addLayout(row(fix_button(self.workspace, problem.fix), None))


def unsaved_field(dialog: QWidget) -> str:
    """Names the first field whose text was refused, since it may be scrolled out of sight."""
    for control in dialog.findChildren(FieldControl):
        if control.refusal and control.isVisible():
            return tr("{field}: {fault}", field=control.name, fault=translated(control.refusal))
    return ""
