"""Controls that each hold one JSON value."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.attachments import StandIns
from studio.debugger.threads.values import message_text
from studio.documents.attaching import files_and_rest
from studio.protocol.packing import to_json
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import row
from studio.ui.values.composing import Composer, LinesEditor, MessageBox
from studio.ui.values.shapes import clipped

Schema = Mapping[str, Any]
UNSET: Any = object()
"""The value of a control that was left empty."""


def parse_json(text: str) -> Any:
    try:
        return json.loads(text) if text.strip() else UNSET
    except (ValueError, RecursionError) as error:
        example = '12, true, "text", [1, 2], {"key": "value"}'
        raise StudioError(
            ErrorCode.FORM,
            "This is not JSON ({error}). Examples: {example}",
            error=error,
            example=example,
        ) from None


def as_object(value: Any) -> dict[str, Any]:
    if value is UNSET:
        return {}
    if not isinstance(value, dict):
        raise StudioError(
            ErrorCode.FORM,
            "Give a JSON object, as in {example}.",
            example='{"name": "value"}',
        )
    return value


@contextmanager
def naming(title: str, field: QWidget) -> Iterator[None]:
    """An error in reading a field names it, and puts the cursor there."""
    try:
        yield
    except StudioError as error:
        field.setFocus()
        raise StudioError(ErrorCode.FORM, "{title}: {error}", title=title, error=error) from None


def as_json(value: Any) -> str:
    if value is UNSET:
        return ""
    return text if len(text := to_json(value)) < 60 else to_json(value, 2)


class ValueField(QWidget):
    submitted = Signal()

    def __init__(self, name: str, control: QWidget, *others: QWidget) -> None:
        super().__init__()
        self._control = control
        (control.focusProxy() or control).setAccessibleName(name)
        self.setFocusProxy(control)
        layout = row(control, *others)
        layout.setStretch(0, 1)
        for other in others:
            layout.setAlignment(other, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        if isinstance(control, Composer):
            control.submitted.connect(self.submitted)

    def value(self) -> Any:
        """The value, or `UNSET` if the control is empty. Raises `StudioError` if it is wrong."""
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def show_default(self, default: Any) -> None:
        """Name the default while the control is empty, without making it the value."""
        hint = tr("default: {value}", value=clipped(to_json(default), 60))
        if isinstance(self._control, QComboBox):
            self._control.setItemText(0, hint)
        elif isinstance(editor := self._control.focusProxy() or self._control, Composer):
            editor.setPlaceholderText(hint)  # A secret's default stays unseen.


class TextField(ValueField):
    def __init__(self, name: str, hint: str = "", lines: tuple[int, int] = (1, 8)) -> None:
        self.editor = Composer("text", lines)
        self.editor.setPlaceholderText(hint)
        super().__init__(name, self.editor)

    def value(self) -> Any:
        return self.editor.text() or UNSET

    def set_value(self, value: Any) -> None:
        self.editor.set_text("" if value is UNSET or value is None else str(value))


class MessageField(ValueField):
    """A box for text and files, whose value is a list of one message from the user."""

    def __init__(self, name: str, hint: str, lines: tuple[int, int]) -> None:
        self.box = MessageBox(hint, lines)
        super().__init__(name, self.box)
        self.box.editor.submitted.connect(self.submitted)

    def value(self) -> Any:
        return self.box.messages() or UNSET

    def set_value(self, value: Any) -> None:
        last = value[-1] if isinstance(value, list) and value else value
        content = last.get("content", "") if isinstance(last, dict) else last
        files, rest = files_and_rest(content if isinstance(content, list | str) else "")
        self.box.editor.set_text(message_text({"content": rest}))
        self.box.tray.set_blocks(files)


class SecretField(ValueField):
    def __init__(self, name: str) -> None:
        self.editor = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        super().__init__(name, self.editor)
        self.editor.returnPressed.connect(self.submitted)

    def value(self) -> Any:
        return self.editor.text() or UNSET

    def set_value(self, value: Any) -> None:
        self.editor.setText("" if value is UNSET else str(value))


class JsonField(ValueField):
    def __init__(
        self,
        name: str,
        hint: str = "JSON",
        lines: tuple[int, int] = (1, 10),
        editor: Composer | None = None,
    ) -> None:
        self.editor = editor or Composer("json", lines)
        self.editor.setPlaceholderText(hint)
        self._files = StandIns()
        super().__init__(name, self.editor)

    def value(self) -> Any:
        return self._files.restore(parse_json(self.editor.text()))

    def set_value(self, value: Any) -> None:
        self.editor.set_text(as_json(self._files.hide(value)))


class TextsField(JsonField):
    def __init__(self, name: str) -> None:
        self._lines = LinesEditor("text", (1, 10))
        super().__init__(name, tr("One on each line, or a JSON list"), editor=self._lines)

    def value(self) -> Any:
        if self._lines.holds_json:
            return super().value()
        return [item for line in self.editor.text().split("\n") if (item := line.strip())] or UNSET


class NumberField(JsonField):
    def __init__(self, name: str, whole: bool) -> None:
        super().__init__(name, "")
        self._whole = whole

    def value(self) -> Any:
        text = self.editor.text().strip()
        try:
            return (int if self._whole else float)(text) if text else UNSET
        except ValueError:
            if self._whole:
                raise StudioError(
                    ErrorCode.FORM, "“{text}” is not a whole number.", text=text
                ) from None
            raise StudioError(
                ErrorCode.FORM, "“{text}” is not a number such as 2.5.", text=text
            ) from None


class ChoiceField(ValueField):
    def __init__(self, name: str, choices: Sequence[Any]) -> None:
        self._choices = [UNSET, *choices]
        self.box = QComboBox()
        self.box.addItems([tr("not set"), *map(choice_text, choices)])
        super().__init__(name, self.box)

    def value(self) -> Any:
        return self._choices[self.box.currentIndex()]

    def set_value(self, value: Any) -> None:
        found = (i for i, c in enumerate(self._choices) if type(c) is type(value) and c == value)
        self.box.setCurrentIndex(next(found, 0))


class AnyField(ValueField):
    """A control for a value of any type, with a choice of reading it as text or as JSON."""

    def __init__(self, name: str, hint: str = "", text: bool = True) -> None:
        self.editor = Composer("text", (1, 12))
        self.editor.setPlaceholderText(hint)
        self.mode = QComboBox()
        self.mode.addItems([tr("Text"), "JSON"])
        self.mode.setAccessibleName(tr("Type of {name}", name=name))
        self.mode.setFixedWidth(76)
        self.mode.setCurrentIndex(0 if text else 1)
        super().__init__(name, self.editor, self.mode)

    def typed(self) -> tuple[str, int]:
        """What it shows, by which a change is noticed."""
        return self.editor.text(), self.mode.currentIndex()

    def value(self) -> Any:
        text = self.editor.text()
        return parse_json(text) if self.mode.currentIndex() else text

    def set_value(self, value: Any) -> None:
        is_text = isinstance(value, str)
        self.editor.set_text(value if is_text else as_json(value))
        if value is not UNSET and self.editor.text() != (value if is_text else as_json(value)):
            # An editor turns other line ends into its own, but leaves their escapes alone.
            self.editor.set_text(json.dumps(value))
            is_text = False
        if value is not UNSET:
            self.mode.setCurrentIndex(0 if is_text else 1)


def choice_text(choice: Any) -> str:
    return choice if isinstance(choice, str) else to_json(choice)


def resolved(schema: Any, root: Schema) -> Schema:
    """A schema with its reference followed, and without the `null` that makes it optional."""
    for _ in range(8):
        if not isinstance(schema, dict):
            return {}
        options = [one for one in schema.get("anyOf", ()) if one != {"type": "null"}]
        if "$ref" in schema:
            inner = root.get("$defs", {}).get(str(schema["$ref"]).rpartition("/")[2], {})
        elif len(options) == 1:
            inner = options[0]
        else:
            break
        schema = {**inner, **{k: v for k, v in schema.items() if k not in ("$ref", "anyOf")}}
    return dict(schema)


def choices_of(schema: Schema) -> list[Any]:
    if schema.get("type") == "boolean":
        return [True, False]
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def field_for(name: str, schema: Schema, root: Schema) -> ValueField:
    kind = schema.get("type")
    if schema.get("format") == "messages":
        return MessageField(name, tr("What the person says"), (3, 10))
    if choices := choices_of(schema):
        return ChoiceField(name, choices)
    if kind == "string":
        return SecretField(name) if schema.get("format") == "password" else TextField(name)
    if kind in ("integer", "number"):
        return NumberField(name, kind == "integer")
    if kind == "array" and schema.get("items") == {"type": "string"}:
        return TextsField(name)
    if kind in ("array", "object"):
        return JsonField(name, to_json(_example(schema, root)))
    return AnyField(name)


def _example(schema: Schema, root: Schema, depth: int = 3) -> Any:
    kind = schema.get("type")
    if choices := choices_of(schema):
        return choices[0]
    if kind == "array" and depth:
        return [_example(resolved(schema.get("items"), root), root, depth - 1)]
    if kind == "object" and depth:
        parts = schema.get("properties") or {"key": {}}
        return {key: _example(resolved(one, root), root, depth - 1) for key, one in parts.items()}
    return 0 if kind in ("integer", "number") else "…"
