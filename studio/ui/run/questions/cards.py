"""A card for each question that a run asks, and for `input()`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.debugger.session import Session
from studio.protocol.events import InputAsked, Question
from studio.protocol.packing import to_json
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import M
from studio.ui.kit.widgets import ElidedLabel, button, column, frame, label, row, styled
from studio.ui.run.questions.parts import Wording, heading
from studio.ui.run.words import place
from studio.ui.values.fields import UNSET, SecretField, TextField, choice_text, choices_of, resolved
from studio.ui.values.schema_form import SchemaForm
from studio.ui.values.shapes import clipped, opening

_BUTTONS = 3
"""Up to this many choices are offered as buttons."""
_LONGEST = 3000


class QuestionCard(QFrame):
    def __init__(
        self, question: Question, asker: NodePath, answer: Callable[[Any], object]
    ) -> None:
        super().__init__()
        self.question, self._answer = question, answer
        title = tr("{node} asks", node=place(asker))
        self.setAccessibleName(title)
        self._error = label("", "bad", wrap=True)
        layout = column(_heading(title), *_wording(question.value), margin=M)
        root = question.schema or {}
        schema = resolved(root, root)
        self._is_text = schema.get("type") == "string"
        deciding, choices = _decision(schema, root)
        if deciding:
            rest = {key: part for key, part in schema["properties"].items() if key != deciding}
            root = {**root, **schema, "properties": rest}
            root.pop("$ref", None)
        self._deciding = deciding
        # A class, whose schema has a title, applies its own defaults. Nothing applies those of a
        # schema that was written by hand, so they are drafts of the answer.
        drafts = "title" not in schema
        needs_form = deciding or not choices
        self._form = SchemaForm(root, tr("Answer"), drafts=drafts) if needs_form else None
        buttons = row(None)
        if self._form:
            layout.addWidget(self._form)
        for choice in choices:
            role = "primary" if choice is choices[0] else ""
            buttons.addWidget(button(_choice_title(choice), partial(self._send, choice), role))
        if self._form and not choices:
            buttons.addWidget(button(tr("Answer"), self._send, "primary"))
            self._form.submitted.connect(self._send)
            self.setFocusProxy(self._form)
        layout.addWidget(self._error)
        layout.addLayout(buttons)
        self._error.hide()
        styled(self, "question").setLayout(layout)

    def _send(self, choice: Any = UNSET) -> None:
        try:
            value = self._form.value() if self._form else choice
            if value is UNSET and not self._is_text:
                raise StudioError(ErrorCode.FORM, "Give an answer.")
        except StudioError as error:
            self._error.setText(translated(error))
            self._error.show()
            return
        self._error.hide()
        value = {self._deciding: choice, **value} if self._deciding else value
        self._answer("" if value is UNSET else value)


def prompt_card(session: Session, prompt: InputAsked) -> QWidget:
    task = session.thread.tasks.get(prompt.task)
    title = tr("{node} calls input()", node=place(task.place)) if task else "input()"
    field = SecretField(tr("Typed input")) if prompt.secret else TextField(tr("Typed input"))

    def send() -> None:
        session.type("" if field.value() is UNSET else field.value())

    field.submitted.connect(send)
    end = button(tr("End of input"), partial(session.type, None), "flat")
    buttons = row(None, end, button(tr("Send"), send, "primary"))
    layout = column(_heading(title), *_wording(prompt.prompt), field, buttons, margin=M)
    card = frame(layout, "question")
    card.setFocusProxy(field)
    return card


def _decision(schema: Any, root: Any) -> tuple[str, list[Any]]:
    """The few choices that settle a question, and the field of the answer that holds them."""
    parts = schema.get("properties") or {"": schema}
    key = next(iter(parts))
    choices = choices_of(resolved(parts[key], root))
    settles = 1 < len(choices) <= _BUTTONS and set(schema.get("required", [key])) <= {key}
    return (key, choices) if settles else ("", [])


def _choice_title(choice: Any) -> str:
    if isinstance(choice, bool):
        return tr("Yes") if choice else tr("No")
    text = clipped(choice_text(choice), 24)
    return text[:1].upper() + text[1:]


def _wording(value: Any) -> list[Wording]:
    """The question itself, and any data that came with it."""
    said, rest = "", value
    if isinstance(value, str):
        said, rest = value, None
    elif isinstance(value, dict):
        key = next((k for k in ("question", "message") if isinstance(value.get(k), str)), None)
        said, rest = value[key] if key else "", {k: v for k, v in value.items() if k != key}
    if isinstance(rest, dict):
        details = "\n".join(f"{key}: {choice_text(item)}" for key, item in rest.items())
    else:
        details = "" if rest is None else to_json(rest)
    texts = ((said.strip(), "text"), (details.strip(), "json"))
    return [Wording(opening(text, _LONGEST), language) for text, language in texts if text]


def _heading(title: str) -> QLayout:
    return heading("chat-circle-dots-fill", ElidedLabel(title, "field"))
