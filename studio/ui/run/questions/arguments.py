"""A tool call's arguments as a form, in which a changed value shows what it was."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from studio.core.errors import ErrorCode, suppressed
from studio.debugger.approvals import PendingCall
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.form import Collapsible
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import S, mono_font
from studio.ui.kit.widgets import ElidedLabel, column, label, row, styled, tip
from studio.ui.run.questions.parts import Wording
from studio.ui.values.fields import (
    UNSET,
    AnyField,
    JsonField,
    Schema,
    TextField,
    ValueField,
    as_json,
    choice_text,
    field_for,
    naming,
    resolved,
)
from studio.ui.values.shapes import clipped, opening

_LONGEST = 200_000
"""A longer value is shown by its start, and cannot be changed here."""
_BESIDE = 12
"""The longest old value that stands beside its field."""
_AT_ONCE = 8
_FIELD, _LINE = 30, 18
"""The height of a name beside a field, and beside plain text."""


class ArgumentForm(Collapsible):
    changed = Signal()

    def __init__(self, call: PendingCall) -> None:
        self._call, self._rows = call, dict[str, _Argument]()
        offered = call.schema.get("properties", {}) if "edit" in call.allowed else {}
        names = list({**call.args, **offered})
        letters = min(max(map(len, names), default=0), 14)
        self._name_width = round(max(letters, 6) * mono_font().pixelSize() * 0.62) + S
        # Every argument that the model gave is shown, since all of them are being approved.
        at_once = max(len(call.args), _AT_ONCE)
        super().__init__([partial(self._row, name) for name in names], S, at_once)

    @property
    def is_changed(self) -> bool:
        return any(each.is_changed for each in self._rows.values())

    def value(self) -> dict[str, Any]:
        """Raises `StudioError`. What was not changed is as the model gave it."""
        values = dict(self._call.args)
        for name, each in self._rows.items():
            with naming(name, each):
                values[name] = each.value()
        return {name: value for name, value in values.items() if value is not UNSET}

    def _row(self, name: str) -> QWidget:
        call, root = self._call, self._call.schema
        given, schema = (
            call.args.get(name, UNSET),
            resolved(root.get("properties", {}).get(name), root),
        )
        title = ElidedLabel(name, "argument")
        title.setToolTip(tip("\n".join(filter(None, [name, str(schema.get("description", ""))]))))
        text = given if isinstance(given, str) else as_json(given)
        control: QWidget
        if "edit" in call.allowed and len(text) <= _LONGEST:
            control = self._rows[name] = _Argument(name, given, schema, root)
            control.changed.connect(lambda: self.changed.emit())
        else:
            control = Wording(opening(text, _LONGEST), "text" if isinstance(given, str) else "json")
            control.setAccessibleName(name)
        title.setFixedSize(self._name_width, _FIELD if name in self._rows else _LINE)
        line = QWidget()
        line.setLayout(layout := row(title, control, spacing=0))
        layout.setAlignment(title, Qt.AlignmentFlag.AlignTop)
        return line


class _Argument(QWidget):
    changed = Signal()

    def __init__(self, name: str, given: Any, schema: Schema, root: Schema) -> None:
        super().__init__()
        self._given, self._field = given, _field(name, given, schema, root)
        self._first = self._typed()
        self._keeps_empty = isinstance(given, str) and "default" not in schema
        old = tr("not set") if given is UNSET else " ".join(choice_text(given).split()) or '""'
        was, is_short = tr("was {value}", value=clipped(old, 200)), len(old) <= _BESIDE
        self._was = label(was, "was") if is_short else ElidedLabel(was, "was")
        self._was.setToolTip(tip(clipped(old, 2000)))
        self._was.hide()
        self.setLayout((row if is_short else column)(self._field, self._was))
        self.setFocusProxy(self._field)
        for editor in self._field.findChildren(CodeEditor):
            editor.hides_secrets = True
            editor.textChanged.connect(self._mark)
        for line in self._field.findChildren(QLineEdit):
            line.textChanged.connect(self._mark)
        for box in self._field.findChildren(QComboBox):
            box.currentIndexChanged.connect(self._mark)

    @property
    def is_changed(self) -> bool:
        return self._typed() != self._first

    def value(self) -> Any:
        if not self.is_changed:
            return self._given
        value = self._field.value()
        return "" if value is UNSET and self._keeps_empty else value

    def _typed(self) -> str | None:
        """The field's value as JSON, in which 1 differs from true, or `None` if it is wrong."""
        with suppressed(ErrorCode.FORM):
            return as_json(self._field.value())
        return None

    def _mark(self) -> None:
        changed = self.is_changed
        self._was.setVisible(changed)
        for control in self._field.findChildren(QWidget):
            styled(control, changed, "changed")
        for editor in self._field.findChildren(CodeEditor):
            editor.hides_secrets = not changed
        self.changed.emit()


def _field(name: str, given: Any, schema: Schema, root: Schema) -> ValueField:
    """The schema's control if that can hold what the model gave, or else one that can."""
    if given is UNSET:
        field = field_for(name, schema, root) if schema.get("type") else JsonField(name)
        if schema.get("default") is not None:
            field.show_default(schema["default"])
        return field
    for kind in filter(lambda kind: "type" in kind, (schema, {"type": "string"})):
        field = field_for(name, kind, root)
        field.set_value(given)
        with suppressed(ErrorCode.FORM):
            if field.value() == given or (given == "" and isinstance(field, TextField)):
                return field
    field = AnyField(name) if isinstance(given, str) else JsonField(name)
    field.set_value(given)
    return field
