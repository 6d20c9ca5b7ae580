"""The form of one expectation."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFrame, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.evals.cases import SCORED, Expectation
from studio.model.project import Project
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import column, frame, label, row
from studio.ui.values.fields import as_json, as_object, parse_json

_WITH_KEY = ("exact", "contains", "pattern", "judge")
LONGEST = 20_000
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


class KeptField(CodeEditor):
    """Text cannot hold every value exactly, so only what was typed in is read back."""

    def __init__(self, name: str, text: str, hint: str = "", lines: int = 1) -> None:
        super().__init__("text", (lines, 8))
        self.setAccessibleName(name)
        self._too_long = len(text) > LONGEST
        self.set_text("" if self._too_long else text)
        self._shown = self.text()
        self.set_hint(hint)

    @property
    def is_changed(self) -> bool:
        return self.text() != self._shown

    def set_hint(self, hint: str) -> None:
        too_long = tr("Too large to show. Type a value to replace it.")
        self.setPlaceholderText(too_long if self._too_long else hint)


def name_box(name: str, names: Sequence[str], chosen: str, hint: str) -> QComboBox:
    """One of these names, another that is typed, or none."""
    box = QComboBox(editable=True, minimumContentsLength=12)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumWidth(90)
    box.setAccessibleName(name)
    box.addItems(["", *names])
    box.setCurrentText(chosen)
    if line := box.lineEdit():
        line.setPlaceholderText(hint)
    return box


class ExpectationForm(QFrame):
    def __init__(self, project: Project, expected: Expectation | None, *controls: QWidget) -> None:
        """`controls` stand at the end of its first line."""
        super().__init__()
        self._old = expected
        old = expected or Expectation("contains", "…")
        self.negated = QCheckBox(tr("not"))
        self.negated.setChecked(old.negated)
        self.kind = QComboBox()
        self.kind.setAccessibleName(tr("Kind"))
        for kind, (title, _) in _kinds().items():
            self.kind.addItem(title, kind)
        self.kind.setCurrentIndex(self.kind.findData(old.kind))
        self.key = name_box(tr("Key"), list(project.root.state), old.key, tr("the output"))
        self.value = KeptField(tr("Expected"), _value_text(expected) if expected else "")
        given = as_json(old.arguments) if old.arguments else ""
        self.arguments = KeptField(tr("Arguments"), given, tr("Any, or some of them as JSON"))
        models = list(project.resources("models"))
        self.model = name_box(tr("Judge"), models, old.model, tr("the usual judge"))
        self.scored = QCheckBox(tr("Gives a score from 0 to 1, and passes from"))
        self.scored.setAccessibleName(tr("Gives a score"))
        self.scored.setChecked(old.at_least is not None)
        self.at_least = QDoubleSpinBox(maximum=1, singleStep=0.1)
        self.at_least.setAccessibleName(tr("At least"))
        self.at_least.setValue(0.7 if old.at_least is None else old.at_least)
        self._first_threshold = self.at_least.value()
        self._key = frame(row(label(tr("in"), "muted"), self.key))
        self._judge = frame(row(label(tr("by"), "muted"), self.model))
        self._arguments = frame(row(label(tr("with"), "muted"), self.arguments))
        self._score = frame(row(self.scored, self.at_least, None))
        head = row(self.negated, self.kind, self._key, self._judge, None, *controls)
        self.setLayout(column(head, self.value, self._arguments, self._score, spacing=XS + 2))
        self.setFocusProxy(self.value)
        self.kind.currentIndexChanged.connect(self._show)
        self.scored.toggled.connect(self._show)
        self._show()

    def expectation(self) -> Expectation:
        """Raises `StudioError` if what was typed is no expectation."""
        try:
            return self._read()
        except StudioError as error:
            self.setFocus()
            # The reason is worded to follow a file's name, so it is made a sentence here.
            said = translated(error).removesuffix(".")
            raise StudioError(
                ErrorCode.FORM, "{reason}.", reason=said[:1].upper() + said[1:]
            ) from None

    def _read(self) -> Expectation:
        kind, text, old = self.kind.currentData(), self.value.text(), self._old
        value: Any = text if kind in ("exact", "python") else text.strip()
        if kind == "path":
            names = text.replace("->", ">").replace("→", ">").split(">")
            value = [name.strip() for name in names if name.strip()]
        if old and old.kind == kind and not self.value.is_changed:
            value = old.value
        arguments = old.arguments if old and kind == "tool" else None
        if kind == "tool" and self.arguments.is_changed:
            arguments = as_object(parse_json(self.arguments.text())) or None
        at_least = self.at_least.value()
        if old and old.at_least is not None and at_least == self._first_threshold:
            at_least = old.at_least
        return Expectation(
            kind,
            value,
            self.key.currentText().strip() if kind in _WITH_KEY else "",
            self.negated.isChecked(),
            arguments,
            self.model.currentText().strip() if kind == "judge" else "",
            at_least if kind in SCORED and self.scored.isChecked() else None,
        )

    def _show(self) -> None:
        kind = self.kind.currentData()
        self.value.set_hint(_kinds()[kind][1])
        self._key.setVisible(kind in _WITH_KEY)
        self._judge.setVisible(kind == "judge")
        self._arguments.setVisible(kind == "tool")
        self._score.setVisible(kind in SCORED)
        self.at_least.setEnabled(self.scored.isChecked())


def _value_text(expected: Expectation) -> str:
    value = expected.value
    if expected.kind == "path":
        return " → ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
