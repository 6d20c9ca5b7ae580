"""A card for each tool call that waits for approval."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.approvals import Approval, Decision, PendingCall
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import M
from studio.ui.kit.widgets import (
    ElidedLabel,
    add_gradually,
    button,
    column,
    frame,
    label,
    row,
    styled,
    tip,
)
from studio.ui.run.questions.arguments import ArgumentForm
from studio.ui.run.questions.parts import Wording, heading
from studio.ui.values.fields import UNSET, TextField
from studio.ui.values.shapes import opening

_LONGEST_DESCRIPTION = 3000


class ApprovalCards(QWidget):
    """The answer is sent when each call has its decision. Only a button decides, never Enter."""

    def __init__(
        self, approval: Approval, agent: str, task: str, answer: Callable[[Any], object]
    ) -> None:
        """`agent` and `task` tell a sub-agent from the others, and are empty for the top one."""
        super().__init__()
        self._approval, self._answer = approval, answer
        self.cards: list[CallCard] = []
        self.setLayout(column())
        add_gradually(self, self._parts(agent, task), first=2, then=1)

    def _parts(self, agent: str, task: str) -> Iterator[QWidget]:
        calls = self._approval.calls
        for call in calls:
            self.cards.append(card := CallCard(self._approval, call, agent, task))
            card.decided.connect(self._send)
            yield card
        if len(calls) > 1 and all("approve" in call.allowed for call in calls):
            yield frame(row(None, _button(tr("Approve the rest"), self._approve_rest, "link")))

    def _approve_rest(self) -> None:
        for card in [card for card in self.cards if card.decision is None]:
            card.decide("approve")

    def _send(self) -> None:
        decisions = [card.decision for card in self.cards if card.decision]
        if len(decisions) == len(self._approval.calls):
            self._answer(self._approval.answer(decisions))
            for card in self.cards:  # The run may not begin, or may ask the same again.
                card.reopen()


class CallCard(QFrame):
    decided = Signal()

    def __init__(self, approval: Approval, call: PendingCall, agent: str, task: str) -> None:
        super().__init__()
        self._approval, self._call = approval, call
        self.decision: Decision | None = None
        who = tr("{agent} wants to call", agent=agent) if agent else tr("The agent wants to call")
        self.setAccessibleName(f"{who} {call.tool}")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        title = heading("user-circle", ElidedLabel(who, "asking"), ElidedLabel(call.tool, "tool"))
        layout = column(title, margin=M)
        if task:
            layout.addWidget(ElidedLabel(task, "hint"))
        if call.description:
            layout.addWidget(Wording(opening(call.description, _LONGEST_DESCRIPTION)))
        self.form = ArgumentForm(call)
        self.form.changed.connect(self._name_approval)
        self._note = TextField(tr("Note for the model"), _note_hint(approval, call), (1, 4))
        note, self._error = row(self._note), label("", "bad", wrap=True)
        self._inputs = frame(column(self.form, note))
        self._note.setVisible(bool({"reject", "respond"} & set(call.allowed)))
        self._approve = _button("", partial(self.decide, "approve"), "primary")
        buttons = row(self._approve, None)
        if "reject" in call.allowed:
            buttons.insertWidget(1, _button(tr("Reject"), partial(self.decide, "reject")))
        if "respond" in call.allowed:
            respond = _button(tr("Respond"), partial(self.decide, "respond"))
            respond.setToolTip(tip(tr("The tool does not run, and the note is its result.")))
            note.addWidget(respond, alignment=Qt.AlignmentFlag.AlignTop)
        self._buttons, self._verdict = frame(buttons), label("", "strong")
        self._decided = frame(row(self._verdict, None, _button(tr("Change"), self.reopen)))
        for part in (self._inputs, self._error, self._buttons, self._decided):
            layout.addWidget(part)
        styled(self, "question").setLayout(layout)
        self._approve.setVisible(bool({"approve", "edit"} & set(call.allowed)))
        self._error.hide()
        self._name_approval()
        self._show_decision()

    def decide(self, kind: str) -> None:
        try:
            decision = self._decision(kind)
            self._approval.check(self._call, decision)
        except StudioError as error:
            self._error.setText(translated(error))
            self._error.show()
            return
        self._error.hide()
        self.decision = decision
        self._show_decision()
        self.decided.emit()

    def reopen(self) -> None:
        self.decision = None
        self._show_decision()

    def _decision(self, kind: str) -> Decision:
        note = "" if self._note.value() is UNSET else self._note.value().strip()
        if kind == "respond" and not note:
            raise StudioError(ErrorCode.FORM, "Write what the model gets as the tool’s result.")
        if kind == "approve" and note and not self._approval.notes_approvals:
            raise StudioError(
                ErrorCode.FORM, "The model gets no note with an approval. Clear it to approve."
            )
        edits = kind == "approve" and (self.form.is_changed or kind not in self._call.allowed)
        decision = self._call.edited(self.form.value()) if edits else {"type": kind}
        return {**decision, "message": note} if note else decision

    def _name_approval(self) -> None:
        text = tr("Approve with changes") if self.form.is_changed else tr("Approve")
        self._approve.setText(text)
        self._approve.setAccessibleName(text)

    def _show_decision(self) -> None:
        if self.isAncestorOf(self.window().focusWidget()):
            self.setFocus()  # Qt would pass it on to a button that decides the next call.
        verdicts = {
            "approve": tr("Approved"),
            "edit": tr("Approved with changes"),
            "reject": tr("Rejected"),
            "respond": tr("Responded"),
        }
        self._verdict.setText(verdicts[self.decision["type"]] if self.decision else "")
        self._inputs.setEnabled(self.decision is None)
        self._buttons.setVisible(self.decision is None)
        self._decided.setVisible(self.decision is not None)


class _SingleClicks(QObject):
    """The second half of a double click would decide whichever call has moved under the pointer."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.MouseButtonDblClick


def _button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = button(text, clicked, role)
    made.installEventFilter(_SingleClicks(made))
    return made


def _note_hint(approval: Approval, call: PendingCall) -> str:
    if "respond" not in call.allowed and not approval.notes_approvals:
        return tr("A note for the model, if you reject")
    return tr("A note for the model") if "reject" in call.allowed else tr("The tool’s result")
