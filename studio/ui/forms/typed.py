"""Controls for text, numbers, code and prompts."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.documents.hub.client import Hub
from studio.model.fields import Field
from studio.model.graph import Graph
from studio.model.kinds import Problem, holds_messages, render_prompt
from studio.model.kinds.key_types import key_paths
from studio.model.prompts import prompt_keys
from studio.model.schemas.examples import example
from studio.model.schemas.types import Schema, parse_schema
from studio.ui.forms.binding import Binding
from studio.ui.forms.controls import FieldControl
from studio.ui.forms.hub_dialog import PullDialog, PushDialog
from studio.ui.forms.inputs import SharedUndo
from studio.ui.kit.code.completion import CodeContext
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import answered, choose_path
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page, page_of
from studio.ui.kit.theme import XS, M
from studio.ui.kit.widgets import button, column, frame, label, row, tip
from studio.ui.workspace.sources import CodeField

_TYPING_MS = 250
_SHOWN_INLINE, _SHOWN_BESIDE = 2000, 200_000
"""How many characters of the preview are shown."""


class _Typed(FieldControl):
    """A control whose text is saved after a pause in typing, and before anything else happens."""

    def __init__(self, binding: Binding, field: Field) -> None:
        self._pause = QTimer(singleShot=True, interval=_TYPING_MS)
        super().__init__(binding, field)
        self._pause.setParent(self)
        self._sending = False
        self._kept: list[Any] = []
        """What the model made of the text that was last sent."""
        self._pause.timeout.connect(self._send)
        self.workspace.flush_requested.connect(self.flush)
        self._draft = binding.record, field.key
        self._drafts = self.workspace.drafts
        self._drafts.changed.connect(self._show_draft)
        if self._draft in self._drafts.texts:
            self._show_draft()
            self._pause.start()

    def text(self) -> str:
        raise NotImplementedError

    def set_text(self, text: str) -> None:
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        return text

    def typed(self) -> None:
        self._pause.start()

    def flush(self) -> None:
        if self._pause.isActive():
            self._send()

    def refresh(self) -> None:
        if self._pause.isActive() or self._sending or self._draft in self._drafts.texts:
            return
        # The document may tidy what it is given, which must not happen under the cursor.
        if self.hasFocus() and self._kept == [self.value]:
            return
        self._kept = []
        text = "" if self.value is None else str(self.value)
        if text != self.text() and not self._means(self.value):
            self.set_text(text)
            self.refuse("")

    def _show_draft(self) -> None:
        text = self._drafts.texts.get(self._draft)
        if text is not None and text != self.text() and not self._pause.isActive():
            self.set_text(text)

    def _means(self, value: Any) -> bool:
        try:
            parsed = self.parse(self.text())
        except StudioError:
            return False
        return bool(
            parsed == value or (parsed is None and self.hasFocus() and value == self.field.default)
        )

    def _send(self) -> None:
        self._pause.stop()
        self._drafts.drop(self._draft)
        try:
            value = self.parse(self.text())
        except StudioError as error:
            self.refuse(str(error))
            return
        self._sending = True
        kept = self.commit(value, typing=True)
        self._sending = False
        if kept:
            self._kept = [self.value]
        elif self.binding.record is not None:
            self._drafts.put(self._draft, self.text())
            self._kept = []


class LineControl(_Typed):
    def build(self) -> QWidget:
        self.line = QLineEdit(
            placeholderText=tr(self.field.placeholder), readOnly=self.binding.locked
        )
        self.line.setMaxLength(2**30)
        self.line.textEdited.connect(self.typed)
        self.line.editingFinished.connect(self.flush)
        SharedUndo(self.line)
        return self.line

    def text(self) -> str:
        return self.line.text()

    def set_text(self, text: str) -> None:
        self.line.setText(text)
        self.line.setCursorPosition(0)


class NumberControl(LineControl):
    whole = False

    def parse(self, text: str) -> Any:
        if not text.strip():
            return None
        try:
            number = int(text) if self.whole or text.strip().isdecimal() else float(text)
        except ValueError:
            number = math.nan
        if isinstance(number, float) and not math.isfinite(number):
            if self.whole:
                raise StudioError(ErrorCode.FORM, "Type a whole number.")
            raise StudioError(ErrorCode.FORM, "Type a number, such as 0.5.")
        if self.field.minimum is not None and number < self.field.minimum:
            raise StudioError(ErrorCode.FORM, "The least is {number}.", number=self.field.minimum)
        return number


class IntegerControl(NumberControl):
    whole = True


class PathControl(LineControl):
    def build(self) -> QWidget:
        for text, filters in ((tr("File…"), "*"), (tr("Folder…"), "")):
            pick = button(text, lambda f=filters: page_of(self).spawn(self._browse(f)), "small")  # type: ignore[misc]
            self.heading.addWidget(pick)
        return super().build()

    async def _browse(self, filters: str) -> None:
        folder = self.workspace.document.target.folder
        if path := await choose_path(self.window(), self.name, folder, filters):
            inside = path.is_relative_to(folder)
            self.choose(Path(path.relative_to(folder) if inside else path).as_posix())


class TextControl(_Typed):
    language = "text"
    lines = (2, 10)
    """The least and the most lines that the editor shows."""

    def build(self) -> QWidget:
        binding, language = self.binding, self.language
        project = self.workspace.project
        shared = (lambda: project.code) if binding.record != 0 else str
        around = CodeContext(
            lambda: key_paths(binding.graph) if language == "prompt" else binding.graph.state,
            shared,
            self.workspace.document.target.folder,
        )
        self.editor = CodeEditor(
            language, None if binding.roomy else self.lines, None if language == "text" else around
        )
        self.editor.setPlaceholderText(tr(self.field.placeholder or self.field.help))
        self.editor.setReadOnly(binding.locked)
        self.editor.edited.connect(self.typed)
        self.editor.left.connect(self.flush)
        SharedUndo(self.editor)
        return self.editor

    def text(self) -> str:
        return self.editor.text()

    def set_text(self, text: str) -> None:
        self.editor.set_text(text)

    def go_to(self, line: int) -> None:
        super().go_to(line)
        if line:
            self.editor.go_to(line)

    def show_problems(self, problems: list[Problem]) -> None:
        super().show_problems(problems)
        self.editor.mark_error(next((p.line for p in problems if p.severity == "error"), 0))

    def add_expand_button(self) -> None:
        self.heading.addWidget(button(tr("Expand"), self._expand, "small"))

    def _expand(self) -> None:
        self.flush()
        self.expand_requested.emit()


class ExpressionControl(TextControl):
    language = "python"
    lines = (1, 6)


class CodeControl(TextControl):
    language = "python"
    lines = (6, 22)

    def build(self) -> QWidget:
        if not self.binding.roomy:
            self.add_expand_button()
        editor, binding = super().build(), self.binding
        if binding.record is not None:
            source = CodeField(binding.graph.name, binding.record, self.field.key)
            self.workspace.code_shown.emit(editor, source)
        return editor


class PromptControl(TextControl):
    language = "prompt"

    def build(self) -> QWidget:
        self.lines = (1 if self.binding.record is None else 2, 12)
        self._source = label("", "hint", wrap=True)
        parts = self._beside() if self.binding.roomy else self._beneath()
        self.editor.setAccessibleName(self.name)
        self.editor.edited.connect(self._show_preview)
        self.workspace.sample_changed.connect(self._show_preview)
        parts.setFocusProxy(self.editor)
        return parts

    def refresh(self) -> None:
        super().refresh()
        self._show_preview()

    def _beside(self) -> QWidget:
        self.has_heading = False
        self._large = QPlainTextEdit(readOnly=True)
        self._large.setAccessibleName(tr("Preview"))
        hint = label(tr("Type { to put in a key of the state."), "hint", wrap=True)
        pull = button(tr("Pull from LangSmith…"), self._pull, "small")
        pull.setEnabled(not self.binding.locked)
        foot = row(hint, pull, button(tr("Push…"), self._push, "small"))
        foot.setStretch(0, 1)
        halves = row(
            column(self.heading, super().build(), foot, spacing=XS),
            column(label(tr("Preview"), "field"), self._large, self._source, spacing=XS),
            spacing=M,
        )
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        return frame(halves)

    def _pull(self) -> None:
        self._open_hub(lambda page, hub: PullDialog(page, hub, self.choose))

    def _push(self) -> None:
        self._open_hub(lambda page, hub: PushDialog(page, hub, self.text()))

    def _open_hub(self, make: Callable[[Page, Hub], QDialog]) -> None:
        async def shown() -> None:
            dialog = make(page, Hub(self.workspace.document.target))
            dialog.setParent(self.window(), dialog.windowFlags())  # It stands over the editor.
            await answered(dialog)

        page = page_of(self)
        page.spawn(shown())

    def _beneath(self) -> QWidget:
        self._small = label("", "preview", wrap=True)
        self._preview = frame(column(self._small, self._source, spacing=XS))
        self._toggle = button(tr("Preview"), self._show_preview, "small")
        self._toggle.setCheckable(True)
        self._toggle.setToolTip(tip(tr("The text with its values filled in.")))
        self.heading.addWidget(self._toggle)
        self.add_expand_button()
        return frame(column(super().build(), self._preview, spacing=XS))

    def _show_preview(self) -> None:
        text = self.text()
        if self.binding.roomy:
            place = self._large.verticalScrollBar().value()
            self._large.setPlainText(self._filled(text)[:_SHOWN_BESIDE])
            self._large.verticalScrollBar().setValue(place)
            return
        self._toggle.setVisible("{" in text)
        self._preview.setVisible("{" in text and self._toggle.isChecked())
        if self._toggle.isChecked():
            self._small.setText(self._filled(text)[:_SHOWN_INLINE])

    def _filled(self, text: str) -> str:
        """The text with its values. It also says where they are from."""
        keys, sample = prompt_keys(text), self.workspace.sample
        missing = [key for key in keys if key not in sample]
        if not missing:
            self._source.setText(tr("The values are those of the shown step.") if keys else "")
        elif missing == keys:
            self._source.setText(tr("The values are examples."))
        else:
            said = tr("The shown step lacks {keys}, so examples stand in.", keys=", ".join(missing))
            self._source.setText(said)
        return render_prompt(text, {**_examples(self.binding.graph, missing), **sample})


def _examples(graph: Graph, keys: list[str]) -> dict[str, Any]:
    """A value for each key: the one in the graph's example input, or else one of its type."""
    given: dict[str, Any] = {}
    with suppress(ValueError, TypeError, RecursionError):
        given = dict(json.loads(str(graph.options.get("example_input", ""))))
    values: dict[str, Any] = {}
    for name in keys:
        if (key := graph.state.get(name)) is None:
            values[name] = f"{{{name}}}"
        elif holds_messages(key):
            values[name] = example(Schema("AnyMessage", is_list=True), name, "‹{}›")
        else:
            values[name] = given.get(name, example(parse_schema(key.type), name, "‹{}›"))
    return values
