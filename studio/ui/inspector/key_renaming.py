"""Renaming a key in hand-written code, where the user decides the lines that are in doubt."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QLayout, QPushButton, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.documents.written import WrittenDocument
from studio.model.graph import Graph
from studio.source.patches.key_doubts import Doubt
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import M, S
from studio.ui.kit.widgets import ElidedLabel, Part, button, column, frame, label, row, scrolling
from studio.ui.workspace.shell import Shell

_TALLEST = 420


def rename_in_code(
    shell: Shell,
    document: WrittenDocument,
    graph: Graph,
    old: str,
    new: str,
    answers: dict[Doubt, bool],
) -> None:
    async def ask(doubts: Sequence[Doubt]) -> None:
        dialog = DoubtsDialog(shell, old, new, doubts)
        if await answered(dialog) and old in graph.state:
            rename_in_code(shell, document, graph, old, new, dialog.answers)

    try:
        document.rename_key(graph, old, new, answers)
    except StudioError as error:
        if error.code is ErrorCode.DOUBTFUL:
            shell.spawn(ask(error.values["doubts"]))
        else:
            shell.workspace.refused.emit(str(error))


class DoubtsDialog(Dialog):
    """No line has an answer at first, since a wrong one would break the program unseen."""

    def __init__(self, parent: QWidget, old: str, new: str, doubts: Sequence[Doubt]) -> None:
        title = tr("Rename “{old}” to “{new}”", old=old, new=new)
        text = tr("Every sure use of the key is renamed. Decide each of these lines.")
        super().__init__(parent, title, text, width=820)
        self.answers: dict[Doubt, bool] = {}
        self._count = len(doubts)
        self._accept = self.add_buttons(tr("Rename the key"))
        self._accept.setEnabled(False)
        spelled = self._section(
            tr("Is this the state's key?"),
            [doubt for doubt in doubts if doubt.spelling],
            {True: (tr("Rename"), tr("Rename all")), False: (tr("Leave"), tr("Leave all"))},
        )
        unseen = self._section(
            tr("What happens here cannot be followed. If it needs the old name, cancel."),
            [doubt for doubt in doubts if not doubt.spelling],
            {False: (tr("Not affected"), tr("None is affected"))},
        )
        page = frame(column(*spelled, *unseen, None, spacing=M))
        area = scrolling(page)
        area.setMinimumHeight(min(page.sizeHint().height() + M, _TALLEST))
        self.body.addWidget(area, 1)

    def _section(
        self, title: str, doubts: list[Doubt], choices: dict[bool, tuple[str, str]]
    ) -> Iterator[Part]:
        """`choices` has the texts of each answer's buttons, for one line and for all."""
        if not doubts:
            return
        yield (heading := row(label(title, "field"), None))
        buttons = {answer: list[QPushButton]() for answer in choices}
        for doubt in doubts:
            line, group = _quoted(doubt), QButtonGroup(self)
            for answer, (text, _) in choices.items():
                each = button(text, partial(self._decide, doubt, answer), "small")
                each.setCheckable(True)
                group.addButton(each)
                line.addWidget(each)
                buttons[answer].append(each)
            yield line
        for answer, (_, text) in choices.items() if len(doubts) > 1 else ():
            heading.addWidget(button(text, partial(_click_all, buttons[answer]), "link"))

    def _decide(self, doubt: Doubt, answer: bool) -> None:
        self.answers[doubt] = answer
        self._accept.setEnabled(len(self.answers) == self._count)


def _quoted(doubt: Doubt) -> QLayout:
    place = ElidedLabel(doubt.where, "hint")
    if doubt.spelling and doubt.text.count(doubt.spelling) > 1:
        place.setText(tr("{place}, column {column}", place=doubt.where, column=doubt.column))
    line = row(column(place, ElidedLabel(doubt.text, "mono"), spacing=0), spacing=S)
    line.setStretch(0, 1)
    return line


def _click_all(buttons: list[QPushButton]) -> None:
    for each in buttons:
        each.click()
