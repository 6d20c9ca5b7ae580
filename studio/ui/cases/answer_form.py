"""The form of one answer of a case."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.replay.script import Answer
from studio.protocol.packing import to_json
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import button, clear, column, label, row, tip
from studio.ui.values.expectation_form import LONGEST, name_box
from studio.ui.values.fields import UNSET, AnyField
from studio.ui.values.shapes import clipped

_MOST_FIELDS = 12


class _Part(QWidget):
    """The whole answer, or one of its fields."""

    def __init__(self, name: str, value: Any, draft: str) -> None:
        super().__init__()
        self._value, self._draft = value, draft
        self._field = AnyField(name or tr("Answer"), tr("A text, or JSON such as true"))
        if value is UNSET or len(to_json(value)) <= LONGEST:
            self._field.set_value(value)
        else:
            self._field.editor.setPlaceholderText(
                tr("Too large to show. Type a value to replace it.")
            )
        self._shown = self._field.typed()
        self._follows = QCheckBox(tr("Give back the draft of the run that asks"))
        self._follows.setChecked(bool(draft))
        # What is typed would count for nothing beside the draft.
        self._field.editor.edited.connect(lambda: self._follows.setChecked(False))
        title = [label(name, "muted", wrap=True)] if name else []
        self.setLayout(column(*title, self._field, self._follows, spacing=XS))
        self._follows.setVisible(bool(draft))
        self.setFocusProxy(self._field)

    @property
    def draft(self) -> str:
        return self._draft if self._follows.isChecked() else ""

    def value(self) -> Any:
        try:
            is_kept = self._field.typed() == self._shown
            if (value := self._value if is_kept else self._field.value()) is UNSET:
                raise StudioError(ErrorCode.FORM, "An answer is empty. Fill it in, or remove it.")
        except StudioError:
            self.setFocus()
            raise
        return value


class AnswerForm(QFrame):
    def __init__(self, nodes: Sequence[str], answer: Answer | None, *controls: QWidget) -> None:
        super().__init__()
        self._old = old = answer or Answer(UNSET)
        self._node = name_box(tr("Asked by"), nodes, old.node, tr("any node"))
        self._parts: dict[str, _Part] = {}
        """By the name of a field. The name "" is the whole answer."""
        self._fields = column(spacing=XS + 2)
        self._as_json = button(tr("Edit as JSON"), self._join, "link")
        head = row(label(tr("To"), "muted"), self._node, None, self._as_json, *controls)
        self.setLayout(layout := column(head, spacing=XS + 2))
        if old.question is not None:
            asked = old.question if isinstance(old.question, str) else to_json(old.question)
            question = label(clipped(asked, 160), "hint", wrap=True)
            question.setToolTip(tip(clipped(asked, 2000)))
            layout.addWidget(question)
        layout.addLayout(self._fields)
        value = old.value
        has_fields = isinstance(value, dict) and 0 < len(value) <= _MOST_FIELDS
        self._show(value if has_fields and "" not in {*value, *old.unedited} else {"": value})

    def answer(self) -> Answer:
        """Raises `StudioError` if what was typed cannot be read."""
        old, node, value = self._old, self._node.currentText().strip(), self._value()
        drafts = {name: part.draft for name, part in self._parts.items() if part.draft}
        if isinstance(value, dict) and isinstance(old.value, dict):
            drafts |= {
                name: draft
                for name, draft in old.unedited.items()
                if name not in self._parts and name in value and value[name] == old.value.get(name)
            }
        if node != old.node:  # Another node asks another question.
            return Answer(value, node)
        return Answer(value, node, old.question, drafts)

    def _value(self) -> Any:
        values = {name: part.value() for name, part in self._parts.items()}
        return values.get("", values)

    def _join(self) -> None:
        try:
            self._old = self.answer()
        except StudioError:
            return  # The field at fault has been given the focus.
        self._show({"": self._old.value})

    def _show(self, values: dict[str, Any]) -> None:
        clear(self._fields)
        drafts = self._old.unedited
        self._parts = {name: _Part(name, v, drafts.get(name, "")) for name, v in values.items()}
        for part in self._parts.values():
            self._fields.addWidget(part)
        self._as_json.setVisible("" not in values)
        self.setFocusProxy(next(iter(self._parts.values())))
