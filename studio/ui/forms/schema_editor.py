"""The one editor for descriptions of data: a type, and the fields of an object."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.model.names import unique_name
from studio.model.schemas.examples import MOST_DEPTH, schema_of_example
from studio.model.schemas.types import Renamed, Schema, SchemaField, parse_schema
from studio.ui.forms import pieces
from studio.ui.forms.inputs import Choice, NameEdit, Option
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import page_of
from studio.ui.kit.theme import XS, S
from studio.ui.kit.widgets import button, check_box, column, discard, row, styled, tip
from studio.ui.workspace.workspace import Workspace

Fields = tuple[SchemaField, ...]
_FIRST_CHOICES = ("first", "second")


@dataclass(frozen=True)
class Scope:
    """What an editor may offer where it stands."""

    workspace: Workspace
    locked: bool = False
    has_fields: bool = True
    """Whether an object can be given fields."""
    is_key: bool = False
    """Whether the type is that of a state key, which may also hold messages or anything."""
    depth: int = 0

    @property
    def inner(self) -> Scope:
        return replace(self, is_key=False, depth=self.depth + 1)


class TypeEditor(QWidget):
    """The choices or the fields of a type. Its owner lays out `choice` and `optional`."""

    def __init__(
        self,
        scope: Scope,
        read: Callable[[], Schema],
        write: Callable[[Schema, Renamed], object],
        takes_python: bool = False,
    ) -> None:
        super().__init__()
        self._scope, self._read, self._write = scope, read, write
        self.choice = Choice(tr("Type"), self._options, editable=takes_python)
        self.choice.chosen.connect(self._choose)
        scope.workspace.flush_requested.connect(self.choice.finish_typing)
        self.optional = check_box(tr("Optional"), lambda on: self._change(is_optional=on))
        self.optional.setToolTip(tip(tr("It may have no value.")))
        self._choices = pieces.name_edit(
            scope.workspace, tr("Choices"), lambda: _joined(read().choices), self._set_choices
        )
        self._choices.setToolTip(tip(tr("The choices, with commas between them.")))
        self._fields: FieldsEditor | None = None
        self._column = column(self._choices, spacing=XS)
        self.setLayout(self._column)
        for widget in (self.choice, self._choices):
            widget.setEnabled(not scope.locked)
        scope.workspace.changed.connect(self.refresh)

    def refresh(self) -> None:
        """The owner calls it first, once it has laid out the parts."""
        schema, scope = self._read(), self._scope
        self.choice.set_value(_option_of(schema))
        self.optional.setChecked(schema.is_optional)
        self.optional.setEnabled(not scope.locked and not schema.python)
        self._choices.setVisible(schema.sort == "choice")
        has_fields = schema.sort == "dict" and scope.has_fields and scope.depth <= MOST_DEPTH
        if has_fields and not self._fields:
            self._fields = FieldsEditor(scope.inner, lambda: self._read().fields, self._set_fields)
            self._column.addWidget(self._fields)
        elif self._fields and not has_fields:
            discard(self._fields)
            self._fields = None
        self.setVisible(has_fields or schema.sort == "choice")

    def _options(self) -> list[Option]:
        options = [
            ("str", tr("Text")),
            ("int", tr("Whole number")),
            ("float", tr("Number")),
            ("bool", tr("True or false")),
            ("choice", tr("Choice")),
            ("dict", tr("Object")),
            ("list[str]", tr("List of texts")),
            ("list[int]", tr("List of whole numbers")),
            ("list[float]", tr("List of numbers")),
            ("list[choice]", tr("List of choices")),
            ("list[dict]", tr("List of objects")),
        ]
        of_keys = [("list[AnyMessage]", tr("Messages")), ("Any", tr("Anything"))]
        return options + of_keys if self._scope.is_key else options

    def _choose(self, text: str) -> None:
        """`text` is an option, or else what was typed: an option's name or a Python type."""
        options, old = self._options(), self._read()
        text = next((value for value, name in options if name.casefold() == text.casefold()), text)
        if text in dict(options):
            sort = text.removeprefix("list[").removesuffix("]")
            choices = old.choices or _FIRST_CHOICES if sort == "choice" else ()
            fields = old.fields if sort == "dict" else ()
            self._write(Schema(sort, sort != text, old.is_optional, choices, fields), {})
        elif parse_schema(text).fields and not self._scope.has_fields:
            self._scope.workspace.refused.emit(tr("Write a class for it, and give its name here."))
        elif text:
            self._write(parse_schema(text), {})
        self.refresh()
        if self._read().choices == _FIRST_CHOICES:
            self._choices.setFocus()
            self._choices.selectAll()

    def _change(self, is_optional: bool) -> None:
        self._scope.workspace.flush()
        self._write(replace(self._read(), is_optional=is_optional), {})
        self.refresh()

    def _set_choices(self, text: str) -> None:
        self._write(replace(self._read(), choices=_split(text)), {})

    def _set_fields(self, fields: Fields, renamed: Renamed) -> None:
        self._write(replace(self._read(), fields=fields), renamed)


class FieldsEditor(QWidget):
    """A card for each field of an object."""

    def __init__(
        self,
        scope: Scope,
        read: Callable[[], Fields],
        write: Callable[[Fields, Renamed], object],
        taken: Callable[[str], bool] = lambda name: False,
        pasted: Callable[[Any], object] = lambda example: None,
    ) -> None:
        """A new field is not given a name that is `taken`. `pasted` gets an example's values."""
        super().__init__()
        self._pasted = pasted
        self._scope, self._read, self._write, self._taken = scope, read, write, taken
        self._cards: list[_FieldCard] = []
        self._list = column(spacing=XS)
        add = button(tr("Add a field"), self._add, "link", "plus")
        paste = button(tr("From JSON…"), lambda: page_of(self).spawn(self._paste()), "link")
        paste.setToolTip(tip(tr("Paste an example, and get its fields.")))
        for each in (add, paste):
            each.setEnabled(not scope.locked)
        self.setLayout(column(self._list, row(add, paste, None, spacing=0), spacing=0))
        self.setFocusProxy(add)
        scope.workspace.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        count = len(self._read())
        while len(self._cards) > count:
            discard(self._cards.pop())
        for index in range(len(self._cards), count):
            card = _FieldCard(
                self._scope,
                partial(self._field, index),
                partial(self._put, index),
                partial(self._remove, index),
                partial(self._raise, index) if index else None,
            )
            self._cards.append(card)
            self._list.addWidget(card)
            card.show()

    def _field(self, index: int) -> SchemaField:
        return next(iter(self._read()[index:]), SchemaField(""))

    def _put(self, index: int, field: SchemaField, renamed: Renamed) -> None:
        fields = list(self._read())
        if index >= len(fields):
            return
        if field.name != fields[index].name and any(field.name == f.name for f in fields):
            said = tr("There is already a field called “{name}”.", name=field.name)
            self._scope.workspace.refused.emit(said)
            return
        fields[index] = field
        self._write(tuple(fields), renamed)

    def _flushed(self) -> list[SchemaField]:
        self._scope.workspace.flush()
        return list(self._read())

    def _add(self) -> None:
        fields = self._flushed()
        names = {field.name for field in fields}
        name = unique_name("field", lambda name: name in names or self._taken(name), "_")
        self._write((*fields, SchemaField(name)), {})
        self.refresh()
        if len(self._cards) > len(fields):
            self._cards[-1].name.setFocus()
            self._cards[-1].name.selectAll()

    def _remove(self, index: int) -> None:
        self._write(tuple(f for place, f in enumerate(self._flushed()) if place != index), {})

    def _raise(self, index: int) -> None:
        fields = self._flushed()
        fields.insert(index - 1, fields.pop(index))
        self._write(tuple(fields), {})

    async def _paste(self) -> None:
        self._scope.workspace.flush()
        about = tr("Its fields replace those that are here. A null makes a field optional.")
        dialog = FormDialog(page_of(self), tr("Fields from an example"), about)
        editor = CodeEditor("json", (12, 24))
        editor.setAccessibleName(tr("JSON example"))
        editor.setPlaceholderText('{"name": "Ada", "orders": [{"id": 7, "note": null}]}')
        dialog.form.addWidget(editor)

        async def take() -> bool:
            if not (fields := schema_of_example(editor.text()).fields):
                raise StudioError(ErrorCode.FORM, "Paste an object with fields, or a list of them.")
            with self._scope.workspace.editing():
                self._write(_keeping(fields, self._read()), {})
                self._pasted(json.loads(editor.text()))
            return True

        dialog.offer(tr("Use its fields"), take)
        editor.setFocus()
        await answered(dialog)


class _FieldCard(QFrame):
    def __init__(
        self,
        scope: Scope,
        read: Callable[[], SchemaField],
        write: Callable[[SchemaField, Renamed], object],
        remove: Callable[[], object],
        move_up: Callable[[], object] | None,
    ) -> None:
        super().__init__()
        self._read, self._write = read, write
        workspace = scope.workspace
        self.name: NameEdit = pieces.name_edit(
            workspace, tr("Field name"), lambda: read().name, self._rename
        )
        about = pieces.name_edit(
            workspace,
            tr("What it holds"),
            lambda: read().description,
            lambda text: write(replace(read(), description=text), {}),
        )
        about.setPlaceholderText(tr("What it holds"))
        types = TypeEditor(scope, lambda: read().schema, self._retype)
        tools = [button(tr("Remove the field"), remove, "icon", "x")]
        tools += [button(tr("Move up"), move_up, "icon", "arrow-up")] if move_up else []
        for widget in (self.name, about, *tools):
            widget.setEnabled(not scope.locked)
        first = row(self.name, types.choice, tools[0], spacing=XS)
        first.setStretch(0, 4)
        first.setStretch(1, 5)
        second = row(about, types.optional, *tools[1:], spacing=XS)
        layout = column(first, second, types, spacing=XS)
        # Only the left edge steps in, or deep fields would have no room.
        layout.setContentsMargins(*((S, XS, 0, XS) if scope.depth else (S, S, S, S)))
        styled(self, "nested" if scope.depth else "box").setLayout(layout)
        types.refresh()

    def _rename(self, name: str) -> None:
        if name and name != (old := self._read()).name:
            self._write(replace(old, name=name), {(old.name,): name})

    def _retype(self, schema: Schema, renamed: Renamed) -> None:
        field = self._read()
        inside = {(field.name, *path): name for path, name in renamed.items()}
        self._write(replace(field, schema=schema), inside)


def _option_of(schema: Schema) -> str:
    return schema.python or (f"list[{schema.sort}]" if schema.is_list else schema.sort)


def _keeping(fields: Fields, old: Fields) -> Fields:
    """An example shows no descriptions and no choices, so fields that had them keep them."""
    before = {field.name: field for field in old}
    kept = []
    for field in fields:
        if known := before.get(field.name):
            schema = replace(
                field.schema, fields=_keeping(field.schema.fields, known.schema.fields)
            )
            if schema.sort == "str" and known.schema.choices:
                schema = replace(schema, sort="choice", choices=known.schema.choices)
            field = SchemaField(field.name, schema, known.description)
        kept.append(field)
    return tuple(kept)


def _joined(choices: Iterable[str]) -> str:
    quoted = ('"' + x.replace('"', '""') + '"' if re.search('[,，"]', x) else x for x in choices)
    return ", ".join(quoted)


def _split(text: str) -> tuple[str, ...]:
    """The choices as people type them. One that holds a comma goes in quotes."""
    plain = re.sub(r'("[^"]*")|[，\r\n]', lambda found: found[1] or ",", text)
    items = (item.strip() for item in next(csv.reader([plain], skipinitialspace=True)))
    return tuple(dict.fromkeys(filter(None, items)))
