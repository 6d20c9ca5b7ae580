"""The dialogs for a run's settings, the port for an IDE, and a missing key."""

from __future__ import annotations

import asyncio
import os
import shutil
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.api_keys import ApiKey, save_key
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.local.process import find_python
from studio.debugger.breakpoints import condition_problem
from studio.debugger.session import Session
from studio.documents.document import Capability
from studio.target import Target
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.dialogs.form import FormDialog, titled, with_browse
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import column, label, styled
from studio.ui.run.consent import set_interpreter, set_live_tokens
from studio.ui.run.options_form import OptionsForm
from studio.ui.values.fields import UNSET, SecretField
from studio.ui.workspace.shell import Shell


async def edit_settings(shell: Shell, session: Session) -> None:
    workspace, target = shell.workspace, shell.workspace.document.target
    dialog = FormDialog(shell, tr("Run settings"))
    options = OptionsForm(session, session.info.context_schema if session.info else None)
    python = _line(tr("Python interpreter"), session.runners.python or "", find_python(target))
    entry = _line(tr("Entry"), target.entry, 'make_graph(model="small")')
    live_tokens = QCheckBox(tr("Live tokens"))
    live_tokens.setChecked(session.options.live_tokens)
    chosen_entry = target.entry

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
    picker = with_browse(shell, python, lambda: target.folder, "*")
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
