"""The form that starts a run."""

from __future__ import annotations

import contextlib
from typing import Any

from PySide6.QtWidgets import QCheckBox

from studio.core.errors import StudioError
from studio.core.paths import NodePath
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import Pace
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import button, label
from studio.ui.run.commands import RunCommands
from studio.ui.run.settings import OptionsForm
from studio.ui.values.fields import UNSET, Composer, JsonField, parse_json
from studio.ui.values.schema_form import SchemaForm
from studio.ui.values.shapes import TooLargeError, whole


async def ask_input(runs: RunCommands, info: GraphInfo, pace: Pace, until: NodePath | None) -> None:
    await answered(InputDialog(runs, info, pace, until))


class InputDialog(FormDialog):
    def __init__(
        self, runs: RunCommands, info: GraphInfo, pace: Pace, until: NodePath | None
    ) -> None:
        view = runs.view
        super().__init__(view.shell, tr("Run {title}", title=view.document.title))
        self._runs, self._until = runs, until
        types = {key.name: key.type for key in info.keys}
        self.inputs = SchemaForm(info.input_schema, tr("Input"), types)
        given = _last_input(runs)
        self.inputs.set_value(given)
        self._json = JsonField(tr("Input as JSON"), lines=(6, 18))
        self._options = OptionsForm(view.session, info.context_schema)
        self._same_thread = QCheckBox(tr("Stay on this thread and keep its state"))
        for widget in (self.inputs, self._json, self._options, self._same_thread):
            self.form.addWidget(widget)
        if info.input_schema.get("properties") == {}:
            self.form.insertWidget(0, label(tr("This graph takes no input."), "muted"))
        self._json.hide()
        self._options.more.hide()
        self._same_thread.setVisible(bool(view.session.thread.events))
        self._switch = button(tr("As JSON"), self._switch_form, "link")
        self.buttons.insertWidget(0, self._switch)
        options = button(tr("Options"), lambda: self.toggle(self._options.more), "link")
        self.buttons.insertWidget(1, options)
        if until is None:
            primary = self.offer(tr("Step through"), lambda: self._start("pause"))
        if pace == "continue":
            primary = self.offer(tr("Run"), lambda: self._start("continue"))
        for form in (self.inputs, self._json, self._options):
            form.submitted.connect(primary.click)
        self.inputs.setFocus()
        if not self.inputs.can_hold(given):
            self._switch_form()
            self._json.set_value(given)
        elif isinstance(first := self.focusWidget(), Composer):
            first.selectAll()  # what is typed replaces the last input

    async def _start(self, pace: Pace) -> bool:
        given = (self._json if self.inputs.isHidden() else self.inputs).value()
        given = None if given is UNSET else given
        self._options.apply()
        runs = self._runs
        runs.last_input = [given]
        began = await runs.run(given, pace, self._until, fresh=not self._same_thread.isChecked())
        runs.view.come_forward()
        return began or runs.view.obstacle is not None

    def _switch_form(self) -> None:
        to_json = self._json.isHidden()
        try:
            if to_json:
                self._json.set_value(self.inputs.value(complete=False))
            else:
                self.inputs.set_value(self._json.value())
        except StudioError as error:
            self.complain(str(error))
            return
        self.complain("")
        self.inputs.setHidden(to_json)
        self._json.setVisible(to_json)
        self._switch.setText(tr("As a form") if to_json else tr("As JSON"))
        (self._json if to_json else self.inputs).setFocus()


def _last_input(runs: RunCommands) -> Any:
    """No copy is kept on disk: after a restart it is the open thread's, else the example."""
    if runs.last_input:
        return runs.last_input[0]
    thread = runs.session.thread
    for step in reversed(thread.steps.values()):
        if step.saved.input and not step.saved.namespace:
            try:
                return whole(thread.value(step.saved.input))
            except TooLargeError:
                break
    with contextlib.suppress(StudioError):
        return parse_json(str(runs.view.workspace.project.root.options.get("example_input", "")))
    return UNSET
