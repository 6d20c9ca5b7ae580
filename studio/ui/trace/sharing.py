"""Saves a run as one file, and shows such a file with nothing that could run."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from PySide6.QtWidgets import QLayout

from studio.core.errors import StudioError
from studio.debugger.run_rules import RunRules
from studio.target import RUN_SUFFIX
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import label
from studio.ui.workspace.outputs import choose_output
from studio.ui.workspace.shell import Shell


def add_share_command(shell: Shell, rules: RunRules) -> None:
    async def save() -> None:
        from studio.evals.case_store import save_run

        session, branch, title = rules.session, rules.branch, tr("Save the run as a file")
        document = shell.workspace.document
        name, filters = f"run{RUN_SUFFIX}", f"{tr('Runs')} (*{RUN_SUFFIX})"
        try:
            output = await choose_output(shell, document, title, name, filters, RUN_SUFFIX)
            if output and branch:
                shell.notify(tr("Writing {file}…", file=output.file.name), key="share")
                run = session.history, session.thread, branch
                with output.writing() as file:
                    await asyncio.to_thread(save_run, document, *run, file)
                said = tr("Saved {file}. It opens without the code or keys.", file=file.name)
                shell.notify(said, "success", key="share")
        except StudioError as error:
            shell.notify(str(error), "error", key="share")

    def can_save() -> bool:
        return rules.can_use_branch

    text = tr("Save the run as a file…")
    shell.commands.add(Command("run.share", text, save, "thread/share", "", "share", can_save))


def make_read_only(shell: Shell) -> None:
    """Hide what a shared run has no code for. Its session already refuses to run it."""
    commands = shell.commands
    for name, command in commands.table.items():
        if command.menu == "file/export":
            commands.table[name] = replace(command, enabled=lambda: False)
    commands.refresh()
    _hide(shell.top_middle)
    shell.hide_palette()
    shell.top_middle.addWidget(label(tr("A saved run, without its code"), "muted"))
    for region, tabs in (
        (shell.middle, ["python"]),
        (shell.right, ["inspector", "keys", "memory"]),
        (shell.bottom, ["breakpoints", "problems"]),
    ):
        region.hide_tabs(tabs)
    shell.right.show_tab("state")


def _hide(layout: QLayout) -> None:
    for index in range(layout.count()):
        if (item := layout.itemAt(index)) and (widget := item.widget()):
            widget.hide()
