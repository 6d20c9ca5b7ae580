"""Edits one case: its inputs, its answers and what is expected of it."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QLineEdit, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.attachments import StandIns
from studio.evals.cases import Case, Expectation, answer_data, answer_of
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import Collapsible, FormDialog, titled
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS, M
from studio.ui.kit.widgets import button, column, frame, row
from studio.ui.values.fields import UNSET, as_object, parse_json
from studio.ui.workspace.shell import Shell

_WITH_KEY = ("exact", "contains", "pattern", "judge")
_LONGEST = 20_000
"""The most characters that an editor is given."""


def _kinds() -> dict[str, tuple[str, str]]:
    """The title of each kind of expectation, and a hint for its value."""
    return {
        "contains": (tr("Contains"), tr("A text, in any letter case")),
        "exact": (tr("Is exactly"), tr("A text, or JSON")),
        "pattern": (tr("Matches"), tr("A regular expression")),
        "path": (tr("Takes the path"), "agent > ... > refund"),
        "tool": (tr("Calls the tool"), tr("Its name")),
        "python": (tr("Python"), 'lambda state: state["total"] < 100'),
        "judge": (tr("A model judges"), tr("What must be true of the output")),
        "status": (tr("Ends as"), "done, waiting, paused, error"),
    }


class _CaseField(CodeEditor):
    """Text cannot hold every value exactly, so only what was typed in is read back."""

    def __init__(self, name: str, text: str, hint: str = "", lines: int = 1) -> None:
        super().__init__("text", (lines, 8))
        self.setAccessibleName(name)
        self._too_long = len(text) > _LONGEST
        self.set_text("" if self._too_long else text)
        self._shown = self.text()
        self.set_hint(hint)

    @property
    def is_changed(self) -> bool:
        return self.text() != self._shown

    def set_hint(self, hint: str) -> None:
        too_long = tr("Too large to show. Type a value to replace it.")
        self.setPlaceholderText(too_long if self._too_long else hint)


class _ExpectationRow(QFrame):
    def __init__(self, expected: Expectation | None, keys: list[str]) -> None:
        super().__init__()
        self._old = expected
        self.negated = QCheckBox(tr("not"))
        self.negated.setChecked(bool(expected and expected.negated))
        self.kind, self.key = QComboBox(), QComboBox(editable=True)
        self.key.setFixedWidth(130)
        self.value = _CaseField(tr("Expected"), _value_text(expected) if expected else "")
        for kind, (title, _) in _kinds().items():
            self.kind.addItem(title, kind)
        self.key.addItems(["", *keys])
        self.kind.setAccessibleName(tr("Kind"))
        self.key.setAccessibleName(tr("Key"))
        if line := self.key.lineEdit():
            line.setPlaceholderText(tr("the output"))
        if expected:
            self.kind.setCurrentIndex(self.kind.findData(expected.kind))
            self.key.setCurrentText(expected.key)
        remove = button(tr("Remove"), self.hide, "icon", "x")
        layout = row(self.negated, self.kind, self.value, self.key, remove, spacing=XS + 2)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.kind.currentIndexChanged.connect(self._kind_changed)
        self._kind_changed()

    def expectation(self) -> Expectation:
        kind, text, old = self.kind.currentData(), self.value.text(), self._old
        key = self.key.currentText().strip() if kind in _WITH_KEY else ""
        value: Any = text if kind in ("exact", "python") else text.strip()
        if kind == "path":
            names = text.replace("->", ">").replace("→", ">").split(">")
            value = [name.strip() for name in names if name.strip()]
        if not (old and old.kind == kind):
            return Expectation(kind, value, key, self.negated.isChecked())
        value = value if self.value.is_changed else old.value
        return replace(old, value=value, key=key, negated=self.negated.isChecked())

    def _kind_changed(self) -> None:
        self.value.set_hint(_kinds()[self.kind.currentData()][1])
        self.key.setVisible(self.kind.currentData() in _WITH_KEY)


class _CaseDialog(FormDialog):
    def __init__(self, shell: Shell, title: str, case: Case) -> None:
        super().__init__(shell, title, width=720)
        self._case, self._keys = case, list(shell.workspace.document.project.root.state)
        self._parts: dict[str, tuple[_CaseField, Callable[[str], Any]]] = {}
        """For each field of the case, its editor and the function that reads its text."""
        self._rows: dict[int, _ExpectationRow] = {}
        """The rows by their index. An expectation that was never shown has none."""
        self._count, self._files = len(case.expect), StandIns()
        self._name = QLineEdit(case.name)
        self._name.setAccessibleName(tr("Name"))
        given = _CaseField(tr("Input"), _text(self._files.hide(case.input)), lines=2)
        said = list(map(answer_data, case.answers))
        answers = _CaseField(tr("Answers"), _json(said), '[true, "Ada"]')
        for part in (
            titled(tr("Name"), self._name),
            self._part("input", given, self._read_input, tr("a message, or a JSON object")),
            self._part(
                "answers", answers, _read_answers, tr("to its questions, in order, as JSON")
            ),
            titled(tr("Expectations"), self._expectations()),
            more := self._rarer_parts(),
        ):
            self.form.addWidget(part)
        more.setVisible(bool(case.then or case.context or case.config or case.notes))
        self.buttons.insertWidget(0, button(tr("Options"), partial(self.toggle, more), "link"))
        self._name.setFocus()

    def case(self) -> Case:
        """The case as it was typed. Raises `StudioError` if a part cannot be read."""
        changes: dict[str, Any] = {}
        for name, (editor, read) in self._parts.items():
            try:
                if editor.is_changed:
                    changes[name] = self._files.restore(read(editor.text()))
            except StudioError as error:
                editor.setFocus()
                raise StudioError(
                    ErrorCode.FORM,
                    "{title}: {error}",
                    title=editor.accessibleName(),
                    error=error,
                ) from None
        if changes.get("input", self._case.input) == "":
            raise StudioError(ErrorCode.FORM, "Give the case an input.")
        try:
            expect = [
                self._rows[at].expectation() if at in self._rows else self._case.expect[at]
                for at in range(self._count)
                if not (at in self._rows and self._rows[at].isHidden())
            ]
        except StudioError as error:
            # The reason is worded to follow a file's name, so it is made a sentence here.
            said = translated(error)
            raise StudioError(
                ErrorCode.FORM, "{reason}.", reason=said[:1].upper() + said[1:]
            ) from None
        name = " ".join(self._name.text().split())
        return replace(self._case, name=name, expect=expect, **changes)

    def _part(
        self, name: str, editor: _CaseField, read: Callable[[str], Any], note: str = ""
    ) -> QWidget:
        self._parts[name] = editor, read
        return titled(editor.accessibleName(), editor, note)

    def _rarer_parts(self) -> QWidget:
        case, example, kept = self._case, '{"user_id": "ada"}', tr("saved with the case")
        further = _json(self._files.hide(list(case.then)))
        then = _CaseField(tr("Further inputs"), further, '["Thanks", {"limit": 3}]')
        context = _CaseField(tr("Context"), _json(case.context), example)
        config = _CaseField(tr("Config values"), _json(case.config), example)
        options = row(
            self._part("context", context, _read_object, kept),
            self._part("config", config, _read_object, kept),
            spacing=M,
        )
        layout = column(
            self._part("then", then, _read_list, tr("on the same thread, in order, as JSON")),
            options,
            self._part("notes", _CaseField(tr("Notes"), case.notes), str.strip),
            spacing=M,
        )
        return frame(layout)

    def _expectations(self) -> QWidget:
        def make(at: int, expected: Expectation | None) -> QWidget:
            self._rows[at] = _ExpectationRow(expected, self._keys)
            return self._rows[at]

        def add() -> None:
            layout.insertWidget(layout.count() - 1, make(self._count, None))
            self._count += 1

        layout = column(row(button(tr("Add an expectation"), add, "small", "plus"), None))
        if makers := [partial(make, *each) for each in enumerate(self._case.expect)]:
            layout.insertWidget(0, Collapsible(makers, layout.spacing(), at_once=6))
        if not self._case.name:
            add()
        return frame(layout)

    def _read_input(self, text: str) -> Any:
        text, old = text.strip(), self._case.input
        is_json = text.startswith("{") or (text and not isinstance(old, str | dict))
        return parse_json(text) if is_json else text


def _read_list(text: str) -> list[Any]:
    value = parse_json(text)
    return [] if value is UNSET else value if isinstance(value, list) else [value]


def _read_object(text: str) -> dict[str, Any] | None:
    return as_object(parse_json(text)) or None


def _read_answers(text: str) -> list[Any]:
    return list(map(answer_of, _read_list(text)))


def _value_text(expected: Expectation) -> str:
    return " → ".join(expected.value) if expected.kind == "path" else _text(expected.value)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _json(value: list[Any] | dict[str, Any] | None) -> str:
    return _text(value) if value else ""


async def edit_case(
    shell: Shell,
    title: str,
    case: Case,
    save: Callable[[Case, bool], Awaitable[object]],
    recorded: bool,
) -> bool:
    """`save` is also told whether the case is to keep a recording."""
    dialog = _CaseDialog(shell, title, case)
    keeps = QCheckBox(tr("Run on the recorded replies, with no real calls"))
    keeps.setChecked(recorded)
    if recorded:
        dialog.form.addWidget(keeps)

    async def submit() -> bool:
        await save(dialog.case(), keeps.isChecked())
        return True

    dialog.offer(tr("Save"), submit)
    return await answered(dialog)
