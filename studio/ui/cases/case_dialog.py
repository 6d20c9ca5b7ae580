"""Edits one case: its inputs, its answers and what is expected of it."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.attachments import StandIns
from studio.debugger.replay.script import Answer
from studio.evals.cases import Case, Expectation
from studio.ui.cases.answer_form import AnswerForm
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import Collapsible, FormDialog, titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XL, M, S
from studio.ui.kit.widgets import button, column, frame, row
from studio.ui.values.expectation_form import ExpectationForm, KeptField
from studio.ui.values.fields import UNSET, as_object, naming, parse_json
from studio.ui.workspace.shell import Shell

T = TypeVar("T")


class _Forms(QWidget, Generic[T]):
    """A form for each item of a list. Those of a long list are made as they are asked for."""

    def __init__(
        self,
        items: Sequence[T],
        adding: str,
        make: Callable[[T | None, QWidget], QWidget],
        read: Callable[[Any], T],
    ) -> None:
        super().__init__()
        self._items, self._make, self._read = items, make, read
        self._forms: dict[int, QWidget] = {}
        """By their index. An item that was never shown has none."""
        self._count = len(items)
        self._cards = column()
        if makers := [partial(self._card, *each) for each in enumerate(items)]:
            self._cards.addWidget(Collapsible(makers, S, at_once=6, folded="…"))
        add = button(adding, lambda: self.add().setFocus(), "small", "plus")
        self.setLayout(column(self._cards, row(add, None)))

    def add(self) -> QWidget:
        self._cards.addWidget(self._card(self._count, None))
        self._count += 1
        return self._forms[self._count - 1]

    def values(self) -> list[T]:
        forms = self._forms
        return [
            self._read(forms[at]) if at in forms else self._items[at]
            for at in range(self._count)
            if not (at in forms and forms[at].isHidden())
        ]

    def _card(self, at: int, item: T | None) -> QWidget:
        remove = button(tr("Remove"), None, "icon", "x")
        form = self._forms[at] = self._make(item, remove)
        card = frame(column(form, margin=S), "box")
        remove.clicked.connect(form.hide)
        remove.clicked.connect(card.hide)
        return card


class _CaseDialog(FormDialog):
    def __init__(self, shell: Shell, title: str, case: Case) -> None:
        super().__init__(shell, title, width=min(1080, shell.width() - 80))
        project = shell.workspace.document.project
        self._case, self._files = case, StandIns()
        self._parts: dict[str, tuple[KeptField, Callable[[str], Any]]] = {}
        """For each field of the case, its editor and the function that reads its text."""
        self._name = QLineEdit(case.name)
        self._name.setAccessibleName(tr("Name"))
        given = KeptField(tr("Input"), _text(self._files.hide(case.input)), lines=2)
        answer_form = partial(AnswerForm, [node.name for node in project.root.nodes])
        self._answers = _Forms[Answer](
            case.answers, tr("Add an answer"), answer_form, AnswerForm.answer
        )
        self._expect = _Forms[Expectation](
            case.expect,
            tr("Add an expectation"),
            partial(ExpectationForm, project),
            ExpectationForm.expectation,
        )
        if not case.name:
            self._expect.add()
        left = column(
            titled(tr("Name"), self._name),
            self._part("input", given, self._read_input, tr("a message, or a JSON object")),
            titled(tr("Answers"), self._answers, tr("to its questions, in order")),
            more := self._rarer_parts(),
            None,
            spacing=M,
        )
        sides = row(left, column(titled(tr("Expectations"), self._expect), None), spacing=XL)
        sides.setStretch(0, 4)
        sides.setStretch(1, 5)
        self.form.addLayout(sides)
        more.setVisible(bool(case.then or case.context or case.config or case.notes))
        self.buttons.insertWidget(0, button(tr("Options"), partial(self.toggle, more), "link"))
        self._name.setFocus()

    def case(self) -> Case:
        """The case as it was typed. Raises `StudioError` if a part cannot be read."""
        changes: dict[str, Any] = {}
        for name, (editor, read) in self._parts.items():
            with naming(editor.accessibleName(), editor):
                if editor.is_changed:
                    changes[name] = self._files.restore(read(editor.text()))
        if changes.get("input", self._case.input) == "":
            raise StudioError(ErrorCode.FORM, "Give the case an input.")
        name = " ".join(self._name.text().split())
        answers, expect = self._answers.values(), self._expect.values()
        return replace(self._case, name=name, answers=answers, expect=expect, **changes)

    def _part(
        self, name: str, editor: KeptField, read: Callable[[str], Any], note: str = ""
    ) -> QWidget:
        self._parts[name] = editor, read
        return titled(editor.accessibleName(), editor, note)

    def _rarer_parts(self) -> QWidget:
        case, example, kept = self._case, '{"user_id": "ada"}', tr("saved with the case")
        further = _json(self._files.hide(list(case.then)))
        then = KeptField(tr("Further inputs"), further, '["Thanks", {"limit": 3}]')
        context = KeptField(tr("Context"), _json(case.context), example)
        config = KeptField(tr("Config values"), _json(case.config), example)
        options = row(
            self._part("context", context, _read_object, kept),
            self._part("config", config, _read_object, kept),
            spacing=M,
        )
        layout = column(
            self._part("then", then, _read_list, tr("on the same thread, in order, as JSON")),
            options,
            self._part("notes", KeptField(tr("Notes"), case.notes), str.strip),
            spacing=M,
        )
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

    for cards in dialog.findChildren(Collapsible):
        await cards.unfold()
    dialog.offer(tr("Save"), submit)
    return await answered(dialog)
