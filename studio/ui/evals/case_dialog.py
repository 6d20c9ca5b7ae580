"""Edits one case: its input, its answers and what is expected of it."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QLineEdit

from studio.evals.cases import Case, CaseError, Expectation, answer_data, answer_of
from studio.ui.code.editor import CodeEditor
from studio.ui.debug.fields import FormError, parse_json
from studio.ui.debug.forms import FormDialog, titled
from studio.ui.debug.view import RunView
from studio.ui.dialogs.base import answered
from studio.ui.i18n import tr
from studio.ui.theme import XS
from studio.ui.widgets import button, column, frame, row

_ARROW = " → "
_WITH_KEY = ("exact", "contains", "pattern", "judge")


def _kinds() -> dict[str, tuple[str, str]]:
    """The title of each, and a hint for its value."""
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


class _ExpectationRow(QFrame):
    def __init__(self, expected: Expectation | None, keys: list[str]) -> None:
        super().__init__()
        self._old = expected
        self.negated = QCheckBox(tr("not"))
        self.negated.setChecked(bool(expected and expected.negated))
        self.kind, self.key = QComboBox(), QComboBox(editable=True)
        self.key.setFixedWidth(130)
        self.value = CodeEditor(language="text", lines=(1, 8))
        for kind, (title, _) in _kinds().items():
            self.kind.addItem(title, kind)
        self.key.addItems(["", *keys])
        for control, name in (
            (self.kind, tr("Kind")),
            (self.key, tr("Key")),
            (self.value, tr("Expected")),
        ):
            control.setAccessibleName(name)
        if line := self.key.lineEdit():
            line.setPlaceholderText(tr("the output"))
        if expected:
            self.kind.setCurrentIndex(self.kind.findData(expected.kind))
            self.key.setCurrentText(expected.key)
            self.value.set_text(_value_text(expected))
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
        value = old.value if text == _value_text(old) else value
        return replace(old, value=value, key=key, negated=self.negated.isChecked())

    def _kind_changed(self) -> None:
        self.value.setPlaceholderText(_kinds()[self.kind.currentData()][1])
        self.key.setVisible(self.kind.currentData() in _WITH_KEY)


def _value_text(expected: Expectation) -> str:
    return _ARROW.join(expected.value) if expected.kind == "path" else _text(expected.value)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


async def edit_case(
    view: RunView, title: str, case: Case, save: Callable[[Case, bool], object], recorded: bool
) -> bool:
    """`save` is also told whether the case is to keep a recording."""
    dialog, keys = FormDialog(view.shell, title, width=720), list(view.document.project.root.state)
    name = QLineEdit(case.name)
    given, answers = (
        CodeEditor(language="text", lines=(2, 8)),
        CodeEditor(language="text", lines=(1, 6)),
    )
    given.set_text(_text(case.input))
    answers.set_text(_text(list(map(answer_data, case.answers))) if case.answers else "")
    answers.setPlaceholderText('[true, "Ada"]')
    keeps = QCheckBox(tr("Run on the recorded replies, with no real calls"))
    keeps.setChecked(recorded)
    listed, rows = column(spacing=XS), list[_ExpectationRow]()

    def add(expected: Expectation | None = None) -> None:
        rows.append(_ExpectationRow(expected, keys))
        listed.addWidget(rows[-1])

    async def submit() -> bool:
        text, said = given.text().strip(), parse_json(answers.text().strip() or "[]")
        if not text:
            raise FormError(tr("Give the case an input."))
        value = parse_json(text) if text.startswith("{") else text
        try:
            expect = [each.expectation() for each in rows if not each.isHidden()]
        except CaseError as error:
            raise FormError(f"{str(error)[:1].upper()}{str(error)[1:]}.") from None
        edited = replace(
            case,
            name=" ".join(name.text().split()),
            input=case.input if given.text() == _text(case.input) else value,
            answers=list(map(answer_of, said if isinstance(said, list) else [said])),
            expect=expect,
        )
        save(edited, recorded and keeps.isChecked())
        return True

    for heading, control, note in (
        (tr("Name"), name, ""),
        (tr("Input"), given, tr("a message, or a JSON object")),
        (tr("Answers"), answers, tr("to its questions, in order, as JSON")),
    ):
        control.setAccessibleName(heading)
        dialog.form.addWidget(titled(heading, control, note))
    for expected in case.expect:
        add(expected)
    if not case.name:
        add()
    more = row(button(tr("Add an expectation"), add, "small", "plus"), None)
    dialog.form.addWidget(titled(tr("Expectations"), frame(column(listed, more))))
    if recorded:
        dialog.form.addWidget(keeps)
    dialog.offer(tr("Save"), submit)
    name.setFocus()
    return await answered(dialog)
