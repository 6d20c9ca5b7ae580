"""Exact edits of a step's state. Each makes a new branch."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import END
from studio.debugger.attachments import attachment_in, split_files
from studio.debugger.backends.abilities import Ability
from studio.debugger.sends import pending_sends
from studio.debugger.session import Session
from studio.debugger.step_names import folded, names_after
from studio.debugger.threads.steps import Step
from studio.debugger.threads.values import Value
from studio.model.places import graph_of
from studio.protocol.packing import to_json
from studio.protocol.requests import SENDS, Pace, StateEdit
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import Collapsible, FormDialog, titled
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.page import Page
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import column, label
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.run.words import name_list, step_title
from studio.ui.values.fields import UNSET, AnyField, ChoiceField, naming
from studio.ui.values.outline import Path, path_title
from studio.ui.values.shapes import holds_messages, whole
from studio.ui.workspace.shell import Shell


class EditDialog(FormDialog):
    def __init__(
        self, page: Page, session: Session, view: RunView, runs: RunCommands, step: Step, title: str
    ) -> None:
        named = step_title(view.as_drawn(step))
        text = tr("{step}. The change starts a new branch; this one stays.", step=named)
        super().__init__(page, title, text)
        self.keep_routes = QCheckBox(tr("Keep the routes"))
        if step.made.tasks:
            upcoming = step.saved.next
            if not session.options.shows_middleware:
                with contextlib.suppress(StudioError):  # The State tab reports a lost value.
                    upcoming = names_after(session.thread, step)
                upcoming = folded(upcoming)
            about = tr(
                "Unticked, this step’s routers decide again on the new values. "
                "Ticked, the run goes on to {nodes}.",
                nodes=name_list(upcoming) or END,
            )
            choice = column(self.keep_routes, label(about, "hint", wrap=True), spacing=XS)
            self.body.addLayout(choice)
        self._payloads: dict[Path, Any] = {}
        self._view, self._runs, self._step = view, runs, step
        self.edits: list[Callable[[], StateEdit | None]] = []
        self._first: QWidget | None = None
        pause = self.offer(tr("Fork and pause"), lambda: self._fork("pause"))
        if reason := session.why_not(Ability.EDIT_AND_PAUSE):
            pause.setEnabled(False)
            pause.setToolTip(translated(reason))
        self._run = self.offer(tr("Fork and run"), lambda: self._fork("continue"))
        self._run.setFocus()

    def field(self, path: Path, value: Value | None, title: str = "", note: str = "") -> QWidget:
        """Make a control for the form. A change in it becomes one of the edits."""
        title, hint = title or path_title(path), tr("not set")
        try:
            old = UNSET if value is None else whole(value)
        except StudioError as error:
            if error.code != ErrorCode.TOO_LARGE:
                raise
            old, hint = UNSET, tr("Too large to show. Type a value to replace it.")
        if path[0] == SENDS:
            self._payloads[path] = old
        choices = _choices(note)
        if choices and (value is None or any(_same(old, choice) for choice in choices)):
            choice = ChoiceField(title, choices)
            choice.set_value(old)
            self._watch(choice, lambda: _change(path, old, choice.value()))
            return titled(title, choice, note)
        field = AnyField(title, hint if old is UNSET else "", text=note in ("str", "str | None"))
        field.set_value(old)
        shown = field.typed()
        field.submitted.connect(self._run.click)

        def edit() -> StateEdit | None:
            if field.typed() == shown:
                return None
            with naming(title, field):
                return _change(path, old, field.value())

        if not self.edits:
            field.editor.selectAll()
        self._watch(field, edit)
        return titled(title, field, note)

    def add(self, widget: QWidget) -> None:
        self.form.addWidget(widget)
        if self._first:
            self._first.setFocus()

    def _watch(self, field: QWidget, edit: Callable[[], StateEdit | None]) -> None:
        self._first = self._first or field
        self.edits.append(edit)

    async def _fork(self, pace: Pace) -> bool:
        made = (edit for make in self.edits if (edit := make()))
        edits = [part for edit in made for part in _narrowed(edit, self._payloads.get(edit.path))]
        began = await self._runs.fork(self._step, edits, pace, self.keep_routes.isChecked())
        return began or self._view.obstacle is not None


class StateEditor:
    """Opens the dialogs that change a whole state, one value or one message."""

    def __init__(self, shell: Shell, session: Session, view: RunView, runs: RunCommands) -> None:
        self._shell, self._session, self._view, self._runs = shell, session, view, runs

    async def edit_state(self, step: Step) -> None:
        dialog, types = self._dialog(step, tr("Edit the state")), self._types(step)
        chats: list[str] = []
        fields: list[Callable[[], QWidget]] = []
        private: list[Callable[[], QWidget]] = []
        for key in {**types, **step.state}:
            value = self._view.value_at(step, key)
            field = partial(dialog.field, (key,), value, note=types.get(key, ""))
            if value is not None and holds_messages(value):
                chats.append(key)
            else:
                (private if self._view.is_private(step, key) else fields).append(field)
        if fields:
            dialog.add(Collapsible(fields))
        if payloads := self._payload_fields(dialog, step):
            dialog.add(Collapsible(payloads))
        if chats:
            text = tr("To change a message, point at it in the State panel and press its pencil.")
            dialog.add(titled(", ".join(chats), label(text, "hint", wrap=True)))
        if private:
            dialog.add(Collapsible(private, folded=tr("Private keys ({n})", n=len(private))))
        await answered(dialog)

    async def edit_value(self, step: Step, path: Path, value: Value | None) -> None:
        dialog = self._dialog(step, tr("Edit {name}", name=path_title(path)))
        note = self._types(step).get(str(path[0]), "") if len(path) == 1 else ""
        dialog.add(dialog.field(path, value, note=note))
        await answered(dialog)

    async def edit_message(self, step: Step, path: Path, value: Value | None) -> None:
        dialog = self._dialog(step, tr("Edit {name}", name=path_title(path)))
        parts = dict(value.items()) if value else {}
        for inner, text in _editable(parts["content"]):
            dialog.add(dialog.field((*path, "content", *inner), text, tr("Content")))
        for index, call in parts["tool_calls"].items() if "tool_calls" in parts else ():
            given = dict(call.items())
            if "args" in given and "name" in given:
                title = tr("Arguments of {tool}", tool=given["name"].preview())
                dialog.add(dialog.field((*path, "tool_calls", index, "args"), given["args"], title))
        await answered(dialog)

    async def delete_part(self, step: Step, path: Path) -> None:
        dialog = self._dialog(step, tr("Delete {name}?", name=path_title(path)))
        dialog.edits.append(lambda: StateEdit(path, delete=True))
        await answered(dialog)

    def _payload_fields(self, dialog: EditDialog, step: Step) -> list[Callable[[], QWidget]]:
        fields: list[Callable[[], QWidget]] = []
        sends = pending_sends(self._session.history, self._session.thread, step)
        for number, send in enumerate(sends):
            title = tr("Send {n} to {node}", n=number, node=send.node)
            fields.append(partial(dialog.field, (SENDS, number), send.payload, title))
        return fields

    def _types(self, step: Step) -> dict[str, str]:
        graph = graph_of(self._shell.workspace.project, step.path, step.place)
        return {name: key.type for name, key in graph.state.items()} if graph else {}

    def _dialog(self, step: Step, title: str) -> EditDialog:
        return EditDialog(self._shell, self._session, self._view, self._runs, step, title)


def _editable(content: Value) -> list[tuple[Path, Value]]:
    """All of a message's content, or only its texts if it has files."""
    if not split_files(content)[1]:
        return [((), content)]
    blocks = ((at, block) for at, block in content.items() if not attachment_in(block))
    texts = ((at, dict(block.items()).get("text"), block) for at, block in blocks)
    return [((at, "text"), text) if text else ((at,), block) for at, text, block in texts]


def _choices(annotation: str) -> list[Any]:
    """Every value of a `bool` or a `Literal`, optional or not. Other types give none."""
    plain = annotation.removesuffix(" | None")
    choices: list[Any] = [True, False] if plain == "bool" else []
    if plain.startswith("Literal["):
        with contextlib.suppress(ValueError, SyntaxError):  # It may name constants.
            choices = list(ast.literal_eval(plain.removeprefix("Literal")))
    return [*choices, None] if choices and plain != annotation else choices


def _change(path: Path, old: Any, new: Any) -> StateEdit | None:
    if new is UNSET:
        return None if old is UNSET else StateEdit(path, delete=True)
    return None if _same(old, new) else StateEdit(path, new)


def _narrowed(edit: StateEdit, old: Any) -> Iterator[StateEdit]:
    """Edits of only the parts that differ, so that a payload's other objects keep their classes."""
    new = edit.value
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if not (isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys()):
        yield edit
        return
    for key in old:
        if not _same(old[key], new[key]):
            yield from _narrowed(StateEdit((*edit.path, key), new[key]), old[key])


def _same(old: Any, new: Any) -> bool:
    return old is not UNSET and to_json(old) == to_json(new)  # In JSON, 1 differs from true.
