"""Controls that show a table's rows in the schema editor."""

from __future__ import annotations

from typing import Any

from PySide6.QtWidgets import QWidget

from studio.model.kinds import schema_edits
from studio.model.prompts import rename_variable
from studio.model.schemas.parameters import parameter_fields, parameter_rows
from studio.model.schemas.types import Renamed
from studio.ui.forms.controls import FieldControl
from studio.ui.forms.schema_editor import Fields, FieldsEditor, Scope


class ParametersControl(FieldControl):
    def build(self) -> QWidget:
        self._editor = FieldsEditor(
            Scope(self.workspace, self.binding.locked),
            lambda: parameter_fields(self.value if self.field.accepts(self.value) else ()),
            self._write,
        )
        return self._editor

    def refresh(self) -> None:
        self._editor.refresh()

    def _write(self, fields: Fields, renamed: Renamed) -> None:
        """The form's texts name a parameter as `{name}`, so they follow a new name."""
        changed: dict[str, Any] = {self.field.key: parameter_rows(fields) or None}
        for key, text in self.binding.read().items():
            for path, name in renamed.items() if isinstance(text, str) else ():
                if len(path) == 1 and (new := rename_variable(text, path[0], name)) != text:
                    changed[key] = new
        with self.workspace.editing():
            self.binding.write(changed, None)


class KeyFieldsControl(FieldControl):
    """Fields that are state keys, so that editing one edits its key."""

    def build(self) -> QWidget:
        scope = Scope(self.workspace, self.binding.locked)
        self._editor = FieldsEditor(
            scope, self._read, self._write, lambda x: x in self.binding.graph.state, self._pasted
        )
        return self._editor

    def refresh(self) -> None:
        self._editor.refresh()

    def _read(self) -> Fields:
        rows = self.value if self.field.accepts(self.value) else ()
        return schema_edits.key_fields(self.binding.graph, rows)

    def _write(self, fields: Fields, renamed: Renamed) -> None:
        graph = self.binding.graph
        if record := graph.get(self.binding.record or 0):
            with self.workspace.editing():
                part = self.workspace.part(record, graph)
                schema_edits.set_key_fields(part, self.field.key, fields, renamed)

    def _pasted(self, example: Any) -> None:
        graph = self.binding.graph
        if record := graph.get(self.binding.record or 0):
            schema_edits.give_example(self.workspace.part(record, graph), example)
