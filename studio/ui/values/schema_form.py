"""Forms made from a JSON Schema."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.ui.kit.dialogs.form import titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import M
from studio.ui.kit.widgets import column
from studio.ui.values.fields import (
    UNSET,
    AnyField,
    MessageField,
    Schema,
    ValueField,
    field_for,
    resolved,
)

_MOST_FIELDS = 32
"""An object with more properties than this is typed as JSON."""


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
    ) -> None:
        """`beside` may give a control for the right end of a property's title.

        A default is only a hint: sent as a value, it would go through a reducer, or overwrite
        what a thread holds. With `drafts`, the defaults are filled in for the user to edit.
        """
        super().__init__()
        root, schema = schema, resolved(schema, schema)
        self._required = set(schema.get("required", ()))
        self.defaults: dict[str, Any] = {}
        as_one = "properties" not in schema or len(schema["properties"]) > _MOST_FIELDS
        self._single = field_for(name, schema, root) if as_one else None
        self.fields: dict[str, ValueField] = {}
        layout = column(*filter(None, [self._single]), spacing=M)
        for key, part in () if as_one else schema["properties"].items():
            part = resolved(part, root)
            field = self.fields[key] = field_for(key, part, root)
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
            layout.addWidget(titled(title, field, ", ".join(filter(None, note)), about, control))
            if part.get("default") is not None:
                self.defaults[key] = part["default"]
                (field.set_value if drafts else field.show_default)(part["default"])
        fields = [self._single] if self._single else list(self.fields.values())
        for field in fields:
            field.submitted.connect(self.submitted)
        if fields:
            self.setFocusProxy(fields[0])
        self.setLayout(layout)

    def value(self, complete: bool = True) -> Any:
        """Fields that are empty are left out. Raises `StudioError`."""
        if self._single:
            return self._single.value()
        values = {}
        for key, field in self.fields.items():
            try:
                value = field.value()
                if isinstance(field, AnyField) and value == "" and key not in self._required:
                    continue
                if value is UNSET and key in self._required and complete:
                    raise StudioError(ErrorCode.FORM, "It needs a value.")
            except StudioError as error:
                field.setFocus()
                raise StudioError(ErrorCode.FORM, "{key}: {error}", key=key, error=error) from None
            if value is not UNSET:
                values[key] = value
        return values

    def can_hold(self, value: Any) -> bool:
        """Whether the controls keep a value as it is.

        They lose empty texts, older messages, and a `None` that stands in for a default.
        """
        parts = value.items() if isinstance(value, dict) and not self._single else ()
        return not any(
            part == ""
            or (part is None and key in self.defaults)
            or (
                isinstance(self.fields.get(key), MessageField)
                and isinstance(part, list)
                and len(part) > 1
            )
            for key, part in parts
        )

    def set_value(self, value: Any) -> None:
        if self._single:
            self._single.set_value(value)
        elif isinstance(value, dict):
            for key, field in self.fields.items():
                field.set_value(value.get(key, UNSET))
