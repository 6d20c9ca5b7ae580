"""What a run needs beside its input: context, config, a limit, an interpreter and an entry."""

from __future__ import annotations

import asyncio
import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.core.secrets import holds_secret, names_secret
from studio.debugger.api_keys import ApiKey, environment, save_key
from studio.debugger.backends.abilities import Ability
from studio.debugger.breakpoints import condition_problem
from studio.debugger.program import find_python
from studio.debugger.session import Session
from studio.documents import Capability
from studio.protocol.loading import DemoCall
from studio.target import Target
from studio.ui.kit.dialogs.base import Dialog, answered, choose_path
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.page import Page
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import XS, M
from studio.ui.kit.widgets import button, column, frame, label, row, styled
from studio.ui.run.consent import set_interpreter, set_live_tokens
from studio.ui.values.fields import UNSET, JsonField, Schema, SecretField, as_object
from studio.ui.values.schema_form import SchemaForm
from studio.ui.workspace.project_settings import remember_values, remembered_values, with_remembered
from studio.ui.workspace.shell import Shell


class OptionsForm(QWidget):
    submitted = Signal()

    def __init__(
        self, session: Session, context_schema: Schema | None, demo: DemoCall | None = None
    ) -> None:
        """A `demo` fills in what the user has neither given nor had remembered."""
        super().__init__()
        self._session, options = session, with_remembered(session.target, session.options)
        self._ticks: dict[tuple[str, str], QCheckBox] = {}
        """By kind and name. The empty name stands for all the values in a JSON box."""
        unsaved = tr("not stored with the run")
        self._context: SchemaForm | JsonField
        self._config = JsonField(tr("Config values"), '{"user_id": "ada"}')
        self._limit = QSpinBox(minimum=1, maximum=10**9, value=options.max_steps)
        self._limit.setAccessibleName(tr("Step limit"))
        more = column(
            titled(tr("Config values"), self._config, unsaved, control=self._tick("config")),
            titled(tr("Step limit"), self._limit, tr("a run pauses after this many steps")),
            spacing=M,
        )
        self.more = frame(more)
        layout = column(self.more, spacing=M)
        if context_schema:
            self._context = SchemaForm(context_schema, tr("Context"), beside=self._context_tick)
            heading = label(f"{tr('Context').upper()}  ·  {unsaved}", "heading")
            whole = [] if self._context.fields else [self._tick("context")]
            layout.insertLayout(0, column(heading, *whole, self._context))
        else:
            self._context = JsonField(tr("Context"), '{"user_id": "ada"}')
            tick = self._tick("context")
            more.insertWidget(0, titled(tr("Context"), self._context, unsaved, control=tick))
        context = options.context or (demo and demo.context)
        config = options.config or (demo and demo.config)
        self.has_more = bool(config or (context and not context_schema))
        """It has values under `more`, which the user should see before they are used."""
        for form, values in ((self._context, context), (self._config, config)):
            form.set_value(values or UNSET)
            form.submitted.connect(self.submitted)
        self.setLayout(layout)

    def apply(self, asked_again: bool = False) -> None:
        """If a stored run has `asked_again` for its context, an empty form means the defaults."""
        context = _named(tr("Context"), self._context)
        config = _named(tr("Config values"), self._config)
        kept = {
            "context": self._ticked("context", context),
            "config": self._ticked("config", config),
        }
        for kind, values in kept.items():
            remember_values(self._session.target, kind, values)
        has_defaults = isinstance(self._context, SchemaForm) and self._context.defaults
        given = context if context or (asked_again and has_defaults) else None
        session, limit = self._session, self._limit.value()
        session.options = replace(
            session.options, context=given, config=config or None, max_steps=limit
        )

    def _tick(self, kind: str, name: str = "") -> QCheckBox:
        kept = remembered_values(self._session.target, kind)
        tick = self._ticks[kind, name] = QCheckBox(tr("Remember"))
        tick.setAccessibleName(tr("Remember {name}", name=name or kind))
        tick.setToolTip(tr("Keep it in your own settings, outside the project."))
        tick.setChecked(name in kept if name else bool(kept))
        return tick

    def _context_tick(self, name: str, schema: Schema) -> QCheckBox | None:
        is_number = schema.get("type") in ("integer", "number", "boolean")
        is_key = schema.get("format") == "password" or (names_secret(name) and not is_number)
        return None if is_key else self._tick("context", name)

    def _ticked(self, kind: str, values: dict[str, Any]) -> dict[str, Any]:
        on = {name for (of, name), tick in self._ticks.items() if of == kind and tick.isChecked()}
        chosen = {name: value for name, value in values.items() if on & {name, ""}}
        env = {**os.environ, **environment(self._session.target)} if chosen else {}
        for name, value in chosen.items():
            if holds_secret(name, value, env):
                raise StudioError(
                    ErrorCode.FORM,
                    "“{name}” looks like a key, and keys are not remembered. Untick Remember.",
                    name=name,
                )
        return chosen


def _named(title: str, form: SchemaForm | JsonField) -> dict[str, Any]:
    try:
        return as_object(form.value())
    except StudioError as error:
        raise StudioError(ErrorCode.FORM, "{title}: {error}", title=title, error=error) from None


async def ask_options(page: Page, session: Session, reason: StudioError) -> bool:
    """Ask for the context or config that a stored run had."""
    dialog = FormDialog(page, tr("Before the run goes on"), translated(reason))
    options = OptionsForm(session, session.info.context_schema if session.info else None)

    async def apply() -> bool:
        options.apply(asked_again=True)
        return True

    dialog.form.addWidget(options)
    options.submitted.connect(dialog.offer(tr("Continue"), apply).click)
    return await answered(dialog)


async def edit_settings(shell: Shell, session: Session) -> None:
    workspace, target = shell.workspace, shell.workspace.document.target
    dialog = FormDialog(shell, tr("Run settings"))
    options = OptionsForm(session, session.info.context_schema if session.info else None)
    python = _line(tr("Python interpreter"), session.runners.python or "", find_python(target))
    entry = _line(tr("Entry"), target.entry, 'make_graph(model="small")')
    live_tokens = QCheckBox(tr("Live tokens"))
    live_tokens.setChecked(session.options.live_tokens)
    chosen_entry = target.entry

    async def browse() -> None:
        if path := await choose_path(dialog, tr("Python interpreter"), target.folder, "*"):
            python.setText(str(path))

    async def apply() -> bool:
        nonlocal chosen_entry
        chosen_entry, chosen_python = (
            entry.text().strip(),
            _interpreter(python.text(), target.folder),
        )
        if chosen_entry and (problem := condition_problem(chosen_entry)):
            raise StudioError(ErrorCode.FORM, problem)
        before = session.options, session.runners.python
        options.apply()
        set_interpreter(session, chosen_python)
        set_live_tokens(session, live_tokens.isChecked())
        if session.paused and before != (session.options, session.runners.python):
            await session.release()  # The next move then starts with these settings.
        return True

    if workspace.document.can(Capability.ENTRY):
        about = tr("A name in the file, or a Python expression that makes the graph.")
        dialog.form.addWidget(titled(tr("Entry"), entry, help_text=about))
    picker = frame(row(python, button(tr("Browse…"), lambda: shell.spawn(browse()))))
    dialog.form.addWidget(titled(tr("Python interpreter"), picker, tr("found by itself if empty")))
    dialog.form.addWidget(options)
    if not target.is_project and session.can(Ability.LOCAL_CODE):
        about = tr(
            "Makes model.invoke() stream, as it does behind a chat server. "
            "Off, each request is sent as your program wrote it."
        )
        dialog.form.addLayout(column(live_tokens, label(about, "hint", wrap=True), spacing=XS))
    options.submitted.connect(dialog.offer(tr("Apply"), apply).click)
    if await answered(dialog) and chosen_entry != target.entry:
        workspace.open_requested.emit(replace(target, entry=chosen_entry))


def _line(name: str, text: str, hint: str) -> QLineEdit:
    line = styled(QLineEdit(text, placeholderText=hint), "mono")
    line.setAccessibleName(name)
    return line


def _interpreter(text: str, folder: Path) -> str:
    if not (text := text.strip()):
        return ""
    # The path is not resolved, because a virtual environment's Python is a link to another.
    path = folder / Path(text).expanduser()
    found = str(path) if path.is_file() and os.access(path, os.X_OK) else shutil.which(text)
    if found is None:
        raise StudioError(ErrorCode.FORM, "There is no program at {path}.", path=text)
    return found


async def toggle_ide(page: Page, session: Session) -> None:
    runners = session.runners
    text = tr(
        "To step through a node’s own lines, attach your IDE’s Python debugger (debugpy) to this "
        "port on 127.0.0.1. Each run of changed code waits until it has."
    )
    if runners.ide_port:
        runners.ide_port = None
    else:
        dialog = Dialog(page, tr("Wait for an IDE"), text)
        port = QSpinBox(minimum=1, maximum=65535, value=recall("ide-port", 5678))
        port.setAccessibleName(tr("Port"))
        dialog.body.addWidget(titled(tr("Port"), port))
        dialog.add_buttons(tr("Turn on"))
        if await answered(dialog):
            runners.ide_port = port.value()
            remember("ide-port", runners.ide_port)
    page.commands.refresh()


async def add_key(page: Page, target: Target, secret: ApiKey) -> bool:
    """Ask for an API key, and return whether it was saved."""
    dialog = FormDialog(
        page,
        tr("Add the key {name}", name=secret.name),
        tr("It is kept in your keyring or, without one, in the project’s git-ignored .env file."),
    )
    field = SecretField(secret.name)

    async def save() -> bool:
        if (key := field.value()) is UNSET:
            raise StudioError(ErrorCode.FORM, "Paste the key.")
        await asyncio.to_thread(save_key, target, secret.name, secret.host, key.strip())
        return True

    dialog.form.addWidget(titled(secret.name, field, secret.host))
    dialog.offer(tr("Save"), save)
    field.setFocus()
    return await answered(dialog)
