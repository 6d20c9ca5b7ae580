"""Forms made from a JSON Schema, and dialogs that stay open while what they hold is refused."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget
from shiboken6 import isValid

from studio.protocol.requests import Refused
from studio.ui.debug.fields import (
    UNSET,
    AnyField,
    Field,
    FormError,
    MessageField,
    Schema,
    field_for,
    resolved,
)
from studio.ui.dialogs.base import Dialog
from studio.ui.i18n import tr
from studio.ui.notices import banner
from studio.ui.page import Page
from studio.ui.theme import XL, XS, M
from studio.ui.widgets import ElidedLabel, button, clear, column, label, row, styled


def titled(title: str, field: QWidget, note: str = "", help_text: str = "") -> QWidget:
    head = row(label(title, "strong"), ElidedLabel(note, "hint"))
    head.setStretch(1, 1)
    result = QWidget()
    layout = column(head, field, spacing=XS)
    if help_text:
        layout.addWidget(label(help_text, "hint", wrap=True))
    result.setLayout(layout)
    return result


class SchemaForm(QWidget):
    """A control for each property of an object, or a single one for any other schema."""

    submitted = Signal()

    def __init__(self, schema: Schema, name: str, notes: dict[str, str] | None = None) -> None:
        super().__init__()
        root, schema = schema, resolved(schema, schema)
        self._required = set(schema.get("required", ()))
        self.defaults: dict[str, Any] = {}
        self._single = None if "properties" in schema else field_for(name, schema, root)
        self.fields: dict[str, Field] = {}
        layout = column(*filter(None, [self._single]), spacing=M)
        for key, part in schema.get("properties", {}).items():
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
                title = key  # pydantic made that one up, or it is the name of a class
            layout.addWidget(titled(title, field, ", ".join(filter(None, note)), about))
            if part.get("default") is not None:
                self.defaults[key] = part["default"]
                field.set_value(part["default"])
        fields = [self._single] if self._single else list(self.fields.values())
        for field in fields:
            field.submitted.connect(self.submitted)
        if fields:
            self.setFocusProxy(fields[0])
        self.setLayout(layout)

    def value(self, complete: bool = True) -> Any:
        """Fields that are empty are left out. Raises `FormError`."""
        if self._single:
            return self._single.value()
        values = {}
        for key, field in self.fields.items():
            try:
                value = field.value()
                if isinstance(field, AnyField) and value == "" and key not in self._required:
                    continue
                if value is UNSET and key in self._required and complete:
                    raise FormError(tr("It needs a value."))
            except FormError as error:
                field.setFocus()
                raise FormError(f"{key}: {error}") from None
            if value is not UNSET:
                values[key] = value
        return values

    def can_hold(self, value: Any) -> bool:
        """False for an empty text or several messages, which its controls would change."""
        parts = value.items() if isinstance(value, dict) and not self._single else ()
        return not any(
            part == ""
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
                field.set_value(value.get(key, self.defaults.get(key, UNSET)))


class Fitting(QScrollArea):
    """As tall as its content, up to a limit from which it scrolls."""

    def __init__(self, content: QWidget, limit: Callable[[], int]) -> None:
        super().__init__(widgetResizable=True)
        self._content, self._limit = content, limit
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)

    def fit(self, width: int = 0) -> None:
        content = self._content
        height = content.heightForWidth(width or self.viewport().width())
        self.setFixedHeight(
            min(height if height > 0 else content.sizeHint().height(), self._limit())
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.isVisible() and event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.fit()
        return super().eventFilter(watched, event)


class FormDialog(Dialog):
    """Put controls in `form`. They scroll when the window is too low for them."""

    def __init__(self, page: Page, title: str, text: str = "", width: int = 520) -> None:
        super().__init__(page, title, text, width)
        self._page = page
        self._working: asyncio.Task[None] | None = None
        self.form = column(spacing=M)
        content = QWidget()
        content.setLayout(self.form)
        self.area = Fitting(content, lambda: max(page.height() - 280, 200))
        self.body.addWidget(self.area)
        self._error = column()
        self.body.addLayout(self._error)
        self.error = ""
        self.primary: QPushButton | None = None

    def offer(self, text: str, work: Callable[[], Awaitable[bool]]) -> QPushButton:
        """Add a button that submits: the first with Cancel before it, the last as the default."""
        if self.primary:
            styled(self.primary, "")
        else:
            self.buttons.addWidget(button(tr("Cancel"), self.reject))
        self.primary = button(text, lambda: self.submit(work), "primary")
        self.buttons.addWidget(self.primary)
        self.primary.setDefault(True)
        return self.primary

    def submit(self, work: Callable[[], Awaitable[bool]]) -> None:
        """Close if `work` succeeds. If it is refused, say why and keep what was typed."""
        if self._working is None or self._working.done():
            self._working = self._page.spawn(self._submit(work))

    def complain(self, text: str) -> None:
        self.error = text
        clear(self._error)
        if text:
            self._error.addWidget(banner(text, "error"))

    def fit_height(self) -> None:
        self.area.fit(self.width() - 2 * (XL - 4))
        super().fit_height()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.fit_height()
        return handled

    async def _submit(self, work: Callable[[], Awaitable[bool]]) -> None:
        try:
            done, problem = await work(), ""
        except (FormError, Refused) as error:
            done, problem = False, str(error)
        if isValid(self):  # it may have been cancelled meanwhile
            self.accept() if done else self.complain(problem)
