"""The form that starts a run."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.debugger.session import Session
from studio.debugger.threads.thread import Thread
from studio.model.kinds.key_roles import lesser_inputs, own_keys
from studio.model.kinds.part import Parts
from studio.model.project import Project
from studio.protocol.graphs import GraphInfo
from studio.protocol.loading import DemoCall
from studio.protocol.requests import Pace
from studio.ui.kit.dialogs.form import FormDialog
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import banner
from studio.ui.kit.widgets import button, label
from studio.ui.run.options_form import OptionsForm
from studio.ui.values.composing import Composer
from studio.ui.values.fields import UNSET, JsonField, parse_json
from studio.ui.values.schema_form import SchemaForm
from studio.ui.values.shapes import whole
from studio.ui.workspace.shell import Shell

Submit = Callable[[Any, Pace, bool], Awaitable[bool]]
"""Starts a run from an input and a pace, on a new thread or not. `True` closes the dialog."""
_NESTING = 3


class InputDialog(FormDialog):
    def __init__(
        self,
        shell: Shell,
        session: Session,
        info: GraphInfo,
        last_input: Sequence[Any],
        paces: Sequence[Pace],
        submit: Submit,
    ) -> None:
        """`last_input` holds one input or none. Each of `paces` gets a button."""
        workspace = shell.workspace
        super().__init__(shell, tr("Run {title}", title=workspace.document.title))
        self._submit_input = submit
        types = {key.name: key.type for key in info.keys}
        project = workspace.project
        parts = Parts(project, workspace.kinds)
        own = own_keys(parts, project.root)
        folded = own - set(info.input_schema.get("required", ()))
        schema = _described(info.input_schema, project, lesser_inputs(parts, project.root))
        self.inputs = SchemaForm(schema, tr("Input"), types, folded=folded, nesting=_NESTING)
        report = session.backend.report
        demo = report.demo if report and not last_input else None
        given = last_input[0] if last_input else _first_input(session.thread, project, demo)
        for note in report.notes if report else ():
            self.form.addWidget(banner(note, "info"))
        self.inputs.set_value(given)
        self._json = JsonField(tr("Input as JSON"), lines=(6, 18))
        self._options = OptionsForm(session, info.context_schema, demo)
        self._same_thread = QCheckBox(tr("Stay on this thread and keep its state"))
        for widget in (self.inputs, self._json, self._options, self._same_thread):
            self.form.addWidget(widget)
        if info.input_schema.get("properties") == {}:
            self.form.insertWidget(0, label(tr("This graph takes no input."), "muted"))
        self._json.hide()
        self._options.more.setVisible(self._options.has_more)
        self._same_thread.setVisible(bool(session.thread.events))
        self._switch = button(tr("As JSON"), self._switch_form, "link")
        self.buttons.insertWidget(0, self._switch)
        options = button(tr("Options"), lambda: self.toggle(self._options.more), "link")
        self.buttons.insertWidget(1, options)
        for pace in paces:
            text = tr("Run") if pace == "continue" else tr("Step through")
            primary = self.offer(text, partial(self._start, pace))
        for form in (self.inputs, self._json, self._options):
            form.submitted.connect(primary.click)
        self.inputs.setFocus()
        if not self.inputs.can_hold(given):
            self._switch_form()
            self._json.set_value(given)
        elif isinstance(first := self.focusWidget(), Composer):
            first.selectAll()  # What is typed replaces the last input.

    async def _start(self, pace: Pace) -> bool:
        given = (self._json if self.inputs.isHidden() else self.inputs).value()
        given = None if given is UNSET else given
        self._options.apply()
        return await self._submit_input(given, pace, not self._same_thread.isChecked())

    def _switch_form(self) -> None:
        to_json = self._json.isHidden()
        try:
            if to_json:
                self._json.set_value(self.inputs.value(complete=False))
            else:
                if not self.inputs.can_nest(given := self._json.value()):
                    raise StudioError(ErrorCode.FORM, "The form would lose a part of this input.")
                self.inputs.set_value(given)
        except StudioError as error:
            self.complain(str(error))
            return
        self.complain("")
        self.inputs.setHidden(to_json)
        self._json.setVisible(to_json)
        self._switch.setText(tr("As a form") if to_json else tr("As JSON"))
        (self._json if to_json else self.inputs).setFocus()


def _described(schema: dict[str, Any], project: Project, last: set[str]) -> dict[str, Any]:
    """The schema with `last` at its end, and with the descriptions that a `TypedDict` lacks."""
    said = {name: key.description for name, key in project.root.state.items() if key.description}
    properties = {
        name: {"description": said[name], **part} if name in said else part
        for name, part in sorted(schema.get("properties", {}).items(), key=lambda x: x[0] in last)
    }
    return {**schema, "properties": properties} if properties else schema


def _first_input(thread: Thread, project: Project, demo: DemoCall | None) -> Any:
    """What the form holds before any input was given: the open thread's, or else an example."""
    for step in reversed(thread.steps.values()):
        if step.saved.input and not step.saved.namespace:
            with suppressed(ErrorCode.TOO_LARGE):
                return whole(thread.value(step.saved.input))
            break
    if demo:
        return demo.input
    with suppressed(ErrorCode.FORM):
        return parse_json(str(project.root.options.get("example_input", "")))
    return UNSET
