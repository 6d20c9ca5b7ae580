"""Controls for text, numbers, code and prompts."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.model.fields import Field
from studio.model.kinds import Problem, render_prompt
from studio.ui.forms.binding import Binding
from studio.ui.forms.controls import FieldControl
from studio.ui.forms.inputs import SharedUndo
from studio.ui.kit.code.completion import CodeContext
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import choose_path
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import page_of
from studio.ui.kit.widgets import button, label, tip
from studio.ui.workspace.sources import CodeField

_TYPING_MS = 250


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
            lambda: binding.graph.state, shared, self.workspace.document.target.folder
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


class ExpressionControl(TextControl):
    language = "python"
    lines = (1, 6)


class CodeControl(TextControl):
    language = "python"
    lines = (6, 22)

    def build(self) -> QWidget:
        if not self.binding.roomy:
            self.heading.addWidget(button(tr("Expand"), self._expand, "small"))
        editor, binding = super().build(), self.binding
        if binding.record is not None:
            source = CodeField(binding.graph.name, binding.record, self.field.key)
            self.workspace.code_shown.emit(editor, source)
        return editor

    def _expand(self) -> None:
        self.flush()
        self.expand_requested.emit()


class PromptControl(TextControl):
    language = "prompt"

    def build(self) -> QWidget:
        self.lines = (1 if self.binding.record is None else 2, 12)
        self._preview = label("", "preview", wrap=True)
        self._preview.hide()
        self._toggle = button(tr("Preview"), self._show_preview, "small")
        self._toggle.setCheckable(True)
        self._toggle.setToolTip(tip(tr("The text with the values of the last run filled in.")))
        self.heading.addWidget(self._toggle)
        self.workspace.sample_changed.connect(self._show_preview)
        return super().build()

    def refresh(self) -> None:
        super().refresh()
        self._show_preview()

    def _show_preview(self) -> None:
        if self._preview.parent() is None and (layout := self.layout()):
            layout.addWidget(self._preview)
        sample, text = self.workspace.sample, str(self.value or "")
        self._toggle.setVisible("{" in text)
        self._preview.setVisible("{" in text and self._toggle.isChecked())
        if self._toggle.isChecked():
            empty = tr("Run the graph once to see this filled in with real values.")
            self._preview.setText(render_prompt(text, sample)[:2000] if sample else empty)
