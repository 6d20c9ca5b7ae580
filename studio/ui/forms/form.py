"""A form that follows the model. Its controls live on through edits, and so does their focus."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from studio.model.fields import Control, Field, FieldType, shown
from studio.model.records import SOURCE_KIND, Record, Settings
from studio.ui.forms import choices, typed
from studio.ui.forms.binding import Binding, bind_record
from studio.ui.forms.controls import FieldControl
from studio.ui.forms.schemas import KeyFieldsControl, ParametersControl
from studio.ui.forms.tools import ToolControl, ToolsControl
from studio.ui.kit.dialogs.base import Dialog
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XS, M, S, icon
from studio.ui.kit.widgets import button, column, discard, frame, label, row
from studio.ui.workspace.workspace import Workspace


class Form(QWidget):
    def __init__(self, binding: Binding, spacing: int = M, expanded: bool = True) -> None:
        """If `expanded`, it starts with the advanced fields shown when one of them is set."""
        super().__init__()
        self.binding = binding
        self.controls: dict[str, FieldControl] = {}
        self._usual, self._advanced = column(spacing=spacing), column(spacing=spacing)
        self._more = button(tr("More settings"), self.refresh, "disclosure")
        self._more.setCheckable(True)
        self.setLayout(column(self._usual, self._more, self._advanced, spacing=spacing))
        values = binding.read()
        self._more.setChecked(
            expanded and any(f.advanced and f.key in values for f in binding.fields())
        )
        binding.workspace.changed.connect(self.refresh)
        binding.workspace.problems_changed.connect(self._show_problems)
        self.refresh()

    def refresh(self) -> None:
        listed = shown(tuple(self.binding.fields()), self.binding.read())
        fields = self._fields = [choices.with_key_choices(self.binding, f) for f in listed]
        expanded = self._more.isChecked()
        self._more.setVisible(any(field.advanced for field in fields))
        self._more.setIcon(icon("caret-down" if expanded else "caret-right", "muted"))
        wanted = {field.key: field for field in fields if expanded or not field.advanced}
        for key, control in list(self.controls.items()):
            if key not in wanted or wanted[key].control is not control.field.control:
                discard(self.controls.pop(key))
        for advanced, layout in ((False, self._usual), (True, self._advanced)):
            for place, field in enumerate(f for f in wanted.values() if f.advanced == advanced):
                if field.key not in self.controls:
                    self.controls[field.key] = self._control(field)
                    layout.insertWidget(place, self.controls[field.key])
                self.controls[field.key].field = field
                self.controls[field.key].refresh()
        if not fields or self.parent():
            self.setVisible(bool(fields))
        self._show_problems()

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab follows the layout. Qt would put a control that was made later at the very end."""
        for first, second in pairwise(_tab_stops(self)):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(next)

    def go_to(self, key: str, line: int) -> FieldControl | None:
        """Focus a field; for `*`, the first."""
        if any(field.key == key and field.advanced for field in self._fields):
            self._more.setChecked(True)
            self.refresh()
        control = next(iter(self.controls.values()), None) if key == "*" else self.controls.get(key)
        if control:
            control.go_to(line)
        return control

    def _control(self, field: Field) -> FieldControl:
        control = _make_control(self.binding, field)
        control.expand_requested.connect(self._expand)
        return control

    def _expand(self) -> None:
        if isinstance(control := self.sender(), FieldControl):
            CodeDialog(self.window(), self.binding, control.field).open()

    def _show_problems(self) -> None:
        own = [p for p in self.binding.workspace.problems if p.record == self.binding.record]
        hidden = {field.key for field in self._fields if field.advanced} - self.controls.keys()
        if not self._more.isChecked() and any(problem.field in hidden for problem in own):
            self._more.setChecked(True)
            self.refresh()
        for key, control in self.controls.items():
            control.show_problems([problem for problem in own if problem.field == key])


def _tab_stops(holder: QWidget | QLayout) -> Iterator[QWidget]:
    if isinstance(holder, QLayout):
        for item in filter(None, map(holder.itemAt, range(holder.count()))):
            if inner := item.widget() or item.layout():
                yield from _tab_stops(inner)
    elif holder.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield holder
    elif layout := holder.layout():
        yield from _tab_stops(layout)


class CodeDialog(Dialog):
    """Code or a prompt at full size. It edits the document as the inspector does."""

    def __init__(self, parent: QWidget, binding: Binding, field: Field) -> None:
        record = binding.graph.get(binding.record or 0)
        super().__init__(parent, getattr(record, "name", "") or tr(field.label))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        form = Form(replace(binding, fields=lambda: [field], roomy=True))
        self.body.addWidget(form, 1)
        self.add_buttons(tr("Done"), cancel=False)
        self.resize(
            min(1100 if field.control is Control.PROMPT else 900, parent.width() - 80),
            parent.height() - 100,
        )
        self.finished.connect(binding.workspace.flush)
        form.go_to(field.key, 0)


def record_form(workspace: Workspace, record: Record) -> Form:
    """The form of a node or a router. A hand-written one shows only its function."""
    if getattr(record, "kind", "") != SOURCE_KIND:
        return Form(bind_record(workspace, record))
    fields = [Field("code", "Code", Control.CODE)] if "code" in record.settings else []
    return Form(bind_record(workspace, record, fields))


class RowsControl(FieldControl):
    """A list of small forms."""

    def build(self) -> QWidget:
        self._list = column(spacing=S)
        self._cards: list[QWidget] = []
        add = button(tr("Add"), self._add, "link", "plus")
        add.setAccessibleName(tr("Add to {name}", name=self.name))
        add.setEnabled(not self.binding.locked)
        return frame(column(self._list, row(add, None), spacing=XS))

    def refresh(self) -> None:
        while len(self._cards) > len(self._rows()):
            discard(self._cards.pop())
        for index in range(len(self._cards), len(self._rows())):
            self._cards.append(self._card(index))
            self._list.addWidget(self._cards[-1])

    def _rows(self) -> list[Settings]:
        rows = self.value if isinstance(self.value, list | tuple) else ()
        return [values for values in rows if isinstance(values, Mapping)]

    def _card(self, index: int) -> QWidget:
        binding = replace(
            self.binding,
            fields=lambda: self.field.columns,
            read=lambda: next(iter(self._rows()[index:]), {}),
            write=partial(self._write, index),
            record=None,
        )
        heading: QBoxLayout = row(label(str(index + 1), "heading"), None, spacing=0)
        if index:
            heading.addWidget(
                button(tr("Move up"), partial(self._raise, index), "icon", "arrow-up")
            )
        heading.addWidget(button(tr("Remove"), partial(self._remove, index), "icon", "x"))
        layout = column(heading, Form(binding, S), spacing=0)
        layout.setContentsMargins(10, 2, 10, 10)
        return frame(layout, "box")

    def _write(self, index: int, changed: Settings, merge: Hashable) -> None:
        rows = self._rows()
        if index < len(rows):
            rows[index] = {k: v for k, v in {**rows[index], **changed}.items() if v is not None}
            self.binding.write({self.field.key: rows}, merge)

    def _add(self) -> None:
        self.workspace.flush()
        self.choose([*self._rows(), {}])
        if self._cards and (form := self._cards[-1].findChild(Form)):
            form.go_to("*", 0)

    def _remove(self, index: int) -> None:
        self.workspace.flush()
        self.choose([values for place, values in enumerate(self._rows()) if place != index])

    def _raise(self, index: int) -> None:
        self.workspace.flush()
        rows: list[Any] = self._rows()
        rows.insert(index - 1, rows.pop(index))
        self.choose(rows)


class _BrokenControl(FieldControl):
    """Takes the place of a plug-in's widget that could not be made, and says why."""

    def __init__(self, binding: Binding, field: Field, error: Exception) -> None:
        self._reason = tr("This field cannot be shown: {error}", error=error)
        super().__init__(binding, field)

    def build(self) -> QWidget:
        return label(self._reason, "bad", wrap=True)

    def refresh(self) -> None:
        pass


def _make_control(binding: Binding, field: Field) -> FieldControl:
    widget = field.control.widget or field.control
    if not isinstance(widget, str):
        return _CONTROLS.get(widget, typed.LineControl)(binding, field)
    try:
        control: FieldControl = resolve_name(widget)(binding, field)
    except Exception as error:  # Someone else's widget must not take the rest of the form with it.
        return _BrokenControl(binding, field, error)
    return control


_CONTROLS: dict[FieldType, type[FieldControl]] = {
    Control.TEXT: typed.LineControl,
    Control.LONG_TEXT: typed.TextControl,
    Control.SUGGESTED: choices.SuggestedControl,
    Control.PROMPT: typed.PromptControl,
    Control.CODE: typed.CodeControl,
    Control.EXPRESSION: typed.ExpressionControl,
    Control.INTEGER: typed.IntegerControl,
    Control.NUMBER: typed.NumberControl,
    Control.FLAG: choices.FlagControl,
    Control.CHOICE: choices.ChoiceControl,
    Control.PATH: typed.PathControl,
    Control.STATE_KEY: choices.KeyControl,
    Control.MODEL: choices.ModelControl,
    Control.TOOL: ToolControl,
    Control.TOOLS: ToolsControl,
    Control.GRAPH: choices.GraphControl,
    Control.ROWS: RowsControl,
    Control.KEY_OR_FIELD: choices.KeyOrFieldControl,
    Control.KEY_FIELDS: KeyFieldsControl,
    Control.PARAMETERS: ParametersControl,
}
