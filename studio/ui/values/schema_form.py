"""Forms made from a JSON Schema."""

from __future__ import annotations

from collections.abc import Callable, Set
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.ui.kit.dialogs.form import titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XS, M, S, icon
from studio.ui.kit.widgets import button, clear, column, discard, frame, row
from studio.ui.values.fields import (
    UNSET,
    AnyField,
    MessageField,
    Schema,
    ValueField,
    field_for,
    naming,
    resolved,
)

_MOST_FIELDS = 32
"""An object with more properties than this is typed as JSON."""
_MOST_ITEMS = 20
"""So is a longer list of objects."""


class SchemaForm(QWidget):
    """A control for each property of an object, or a single one for any other schema."""

    submitted = Signal()

    def __init__(
        self,
        schema: Schema,
        name: str,
        notes: dict[str, str] | None = None,
        beside: Callable[[str, Schema], QWidget | None] | None = None,
        drafts: bool = False,
        folded: Set[str] = frozenset(),
        nesting: int = 0,
    ) -> None:
        """`beside` may give a control for the right end of a property's title.

        A default is only a hint: sent as a value, it would go through a reducer, or overwrite
        what a thread holds. With `drafts`, the defaults are filled in for the user to edit.
        The `folded` properties are out of sight until they are asked for or given a value.
        Objects get forms of their own to the depth of `nesting`, and below that are typed as JSON.
        """
        super().__init__()
        root, schema = schema, resolved(schema, schema)
        self._required = set(schema.get("required", ()))
        self.defaults: dict[str, Any] = {}
        as_one = "properties" not in schema or len(schema["properties"]) > _MOST_FIELDS
        self._single = field_for(name, schema, root) if as_one else None
        self.fields: dict[str, ValueField] = {}
        layout = column(*filter(None, [self._single]), spacing=M)
        others = column(spacing=M)
        for key, part in () if as_one else schema["properties"].items():
            part = resolved(part, root)
            field = self.fields[key] = _nested_field(key, part, root, nesting)
            note = [(notes or {}).get(key, ""), tr("required") if key in self._required else ""]
            about = str(part.get("description", ""))
            title = str(part.get("title", key))
            if (
                title.casefold() == key.replace("_", " ").casefold()
                or "enum" in part
                or "properties" in part
            ):
                title = key  # Pydantic made the title up, or it is the name of a class.
            control = beside(key, part) if beside else None
            whole = titled(title, field, ", ".join(filter(None, note)), about, control)
            (others if key in folded else layout).addWidget(whole)
            if part.get("default") is not None:
                self.defaults[key] = part["default"]
                (field.set_value if drafts else field.show_default)(part["default"])
        self._folded = [key for key in self.fields if key in folded]
        self._others = frame(others)
        self._unfold = button(
            tr("Other keys ({n})", n=len(self._folded)), self._show_others, "disclosure"
        )
        self._unfold.setCheckable(True)
        layout.addWidget(self._unfold)
        layout.addWidget(self._others)
        fields = [self._single] if self._single else list(self.fields.values())
        for field in fields:
            field.submitted.connect(self.submitted)
        if in_sight := [field for key, field in self.fields.items() if key not in folded]:
            self.setFocusProxy(in_sight[0])
        elif self._single:
            self.setFocusProxy(self._single)
        self.setLayout(layout)
        self._unfold.setVisible(bool(self._folded))
        self._show_others()

    def _show_others(self) -> None:
        is_open = self._unfold.isChecked()
        self._unfold.setIcon(icon("caret-down" if is_open else "caret-right", "muted"))
        self._others.setVisible(is_open)

    def _reveal(self, key: str) -> None:
        if key in self._folded:
            self._unfold.setChecked(True)
            self._show_others()

    def value(self, complete: bool = True) -> Any:
        """Fields that are empty are left out. Raises `StudioError`."""
        if self._single:
            return self._single.value()
        values = {}
        for key, field in self.fields.items():
            try:
                if isinstance(field, _Nested):
                    value = field.value(complete, complete and key in self._required)
                else:
                    value = field.value()
                if isinstance(field, AnyField) and value == "" and key not in self._required:
                    continue
                if value is UNSET and key in self._required and complete:
                    raise StudioError(ErrorCode.FORM, "It needs a value.")
            except StudioError:
                self._reveal(key)
                with naming(key, field):
                    raise
            if value is not UNSET:
                values[key] = value
        return values

    def can_hold(self, value: Any) -> bool:
        """Whether the controls keep a value as it is.

        They lose empty texts, older messages, and a `None` that stands in for a default.
        """
        parts = value.items() if isinstance(value, dict) and not self._single else ()
        return self.can_nest(value) and not any(
            part == ""
            or (part is None and key in self.defaults)
            or (
                isinstance(self.fields.get(key), MessageField)
                and isinstance(part, list)
                and len(part) > 1
            )
            for key, part in parts
        )

    def can_nest(self, value: Any) -> bool:
        """Whether the forms of the objects inside a value keep them as they are."""
        parts = value.items() if isinstance(value, dict) else ()
        nested = ((self.fields.get(key), part) for key, part in parts)
        return all(field.can_hold(part) for field, part in nested if isinstance(field, _Nested))

    def set_value(self, value: Any) -> None:
        if self._single:
            self._single.set_value(value)
        elif isinstance(value, dict):
            for key, field in self.fields.items():
                field.set_value(value.get(key, UNSET))
                if key in value:
                    self._reveal(key)


class _Nested(ValueField):
    """A form for an object, or one for each object of a list."""

    def __init__(self, name: str, schema: Schema, is_list: bool, nesting: int) -> None:
        self._make = partial(SchemaForm, schema, name, nesting=nesting)
        self._is_list, self._is_set_empty = is_list, False
        self._forms: list[SchemaForm] = []
        self._boxes = column(spacing=XS)
        layout = column(self._boxes, spacing=0)
        if is_list:
            add = button(tr("Add"), lambda: self._add().setFocus(), "link", "plus")
            add.setAccessibleName(tr("Add to {name}", name=name))
            layout.addLayout(row(add, None))
        super().__init__(name, frame(layout))
        self.setFocusProxy(add if is_list else self._add())

    def value(self, complete: bool = True, required: bool = False) -> Any:
        """With nothing filled in it is left out, unless it is required or was set to be empty."""
        is_wanted = required or self._is_set_empty
        if self._is_list:
            given = [form.value(complete) for form in self._forms]
            return given if given or is_wanted else UNSET
        (form,) = self._forms
        return form.value(complete) if is_wanted or form.value(complete=False) else UNSET

    def can_hold(self, value: Any) -> bool:
        self.set_value(value)
        try:
            return bool(self.value(complete=False) == value)
        except StudioError:
            return False

    def set_value(self, value: Any) -> None:
        self._is_set_empty = value in ([], {})
        if not self._is_list:
            self._forms[0].set_value(value if isinstance(value, dict) else {})
            return
        self._forms = []
        clear(self._boxes)
        for item in value[:_MOST_ITEMS] if isinstance(value, list) else ():
            self._add().set_value(item)

    def _add(self) -> SchemaForm:
        form = self._make()
        form.submitted.connect(self.submitted)
        box = frame(line := row(form, margin=S, spacing=XS), "box")
        if self._is_list:
            remove = button(tr("Remove"), lambda: self._remove(form, box), "icon", "x")
            line.addLayout(column(remove, None))
        self._forms.append(form)
        self._boxes.addWidget(box)
        box.show()
        return form

    def _remove(self, form: SchemaForm, box: QWidget) -> None:
        self._forms.remove(form)
        discard(box)


def _nested_field(name: str, schema: Schema, root: Schema, nesting: int) -> ValueField:
    is_list = schema.get("type") == "array"
    item = resolved(schema.get("items"), root) if is_list else schema
    if nesting and 0 < len(item.get("properties", ())) <= _MOST_FIELDS:
        return _Nested(name, {**item, "$defs": root.get("$defs", {})}, is_list, nesting - 1)
    return field_for(name, schema, root)
