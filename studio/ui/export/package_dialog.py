"""Exports the project as a package, asking about each file that was edited by hand."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from studio.compiler.files import outside_documents
from studio.compiler.package import (
    Conflict,
    Export,
    Extras,
    Package,
    build_package,
    build_service,
    last_extras,
)
from studio.core.errors import ErrorCode, StudioError
from studio.core.text import lines
from studio.documents.outputs import refuse_own_file
from studio.evals.case_store import cases_to_ship
from studio.model.adopt import copy_of
from studio.ui.forms.code_dialog import diff_view
from studio.ui.kit.dialogs.base import Dialog, answered, choose_path
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import XS
from studio.ui.kit.widgets import button, column, frame, label, row, show_folder
from studio.ui.workspace.project_settings import setting_key
from studio.ui.workspace.shell import Shell


class _FolderDialog(FormDialog):
    """Asks for a folder, and prepares the export to it."""

    def __init__(self, shell: Shell, title: str, text: str) -> None:
        super().__init__(shell, title, text, 560)
        self._workspace, target = shell.workspace, shell.workspace.document.target
        self._preference = setting_key(target, "package")
        self.export: Export | None = None
        start = recall(self._preference, "") or f"{target.folder}-package"
        self._folder = QLineEdit(start)
        self._folder.setAccessibleName(tr("Folder"))
        browse = button(tr("Browse…"), lambda: shell.spawn(self._browse()))
        self.form.addWidget(titled(tr("Folder"), frame(row(self._folder, browse))))
        self.offer(tr("Export"), self._prepare).setFocus()

    def _builder(self) -> Callable[[], Package]:
        """What builds the package, on another thread."""
        raise NotImplementedError

    async def _browse(self) -> None:
        if chosen := await choose_path(self, tr("Folder"), self._chosen().parent):
            self._folder.setText(str(chosen))

    def _chosen(self) -> Path:
        beside = self._workspace.document.target.folder.parent
        return beside / Path(self._folder.text().strip()).expanduser()

    async def _prepare(self) -> bool:
        if not self._folder.text().strip():
            raise StudioError(ErrorCode.FORM, "Choose a folder.")
        build, destination = self._builder(), self._chosen()
        self.export = await asyncio.to_thread(lambda: Export(build(), destination))
        remember(self._preference, str(destination))
        return True


class ServerDialog(_FolderDialog):
    def __init__(self, shell: Shell) -> None:
        text = tr(
            "Your code as it is, with its dependencies and an HTTP server that keeps threads in "
            "SQLite, PostgreSQL, Redis or Valkey. Keys and runs stay here."
        )
        super().__init__(shell, tr("Export as a server"), text)

    def _builder(self) -> Callable[[], Package]:
        document = self._workspace.document
        if document.modified:
            raise StudioError(
                ErrorCode.FORM, "Save your changes first. The saved files are copied."
            )
        graph, program = document.project.root, document.program()
        return partial(build_service, document.target, graph, program.module, program.import_paths)


class PackageDialog(_FolderDialog):
    def __init__(self, shell: Shell) -> None:
        text = tr(
            "Plain LangGraph with its dependencies, your files, your cases as tests, and "
            "langgraph.json for LangGraph’s server. Keys and runs stay here."
        )
        super().__init__(shell, tr("Export as a package"), text)
        target = shell.workspace.document.target
        self._server = QCheckBox(tr("Add a small HTTP server"))
        self._server.setAccessibleName(self._server.text())
        about = tr("FastAPI, with streams and metrics, on SQLite, PostgreSQL, Redis or Valkey.")
        self.form.addLayout(column(self._server, label(about, "hint", wrap=True), spacing=XS))
        self._documents = QCheckBox(tr("Take the documents along"))
        self._documents.setAccessibleName(self._documents.text())
        if outside := outside_documents(
            shell.workspace.project, shell.workspace.kinds, target.folder
        ):
            about = tr("Copies {folders}, from outside the project.", folders=", ".join(outside))
            self.form.addLayout(
                column(self._documents, label(about, "hint", wrap=True), spacing=XS)
            )
        else:
            self._documents.setParent(self)
            self._documents.hide()
        self._recall()

    async def _browse(self) -> None:
        await super()._browse()
        self._recall()

    def _recall(self) -> None:
        last = last_extras(self._chosen())
        self._server.setChecked(self._server.isChecked() or last.server)
        self._documents.setChecked(self._documents.isChecked() or last.documents)

    def _builder(self) -> Callable[[], Package]:
        workspace = self._workspace
        extras = Extras(self._server.isChecked(), self._documents.isChecked())
        cases = cases_to_ship(workspace.document)
        copy, folder = copy_of(workspace.project), workspace.document.target.folder
        return lambda: build_package(copy(), workspace.kinds, folder, extras, cases)


async def export_package(shell: Shell) -> None:
    await _export(shell, PackageDialog(shell))


async def export_server(shell: Shell) -> None:
    shell.workspace.flush()
    await _export(shell, ServerDialog(shell))


async def _export(shell: Shell, dialog: _FolderDialog) -> None:
    if not (await answered(dialog) and (export := dialog.export)):
        return
    overwrite = []
    for conflict in export.conflicts:
        if (chosen := await _overwrites(shell, conflict)) is None:
            return
        overwrite += [conflict.path] * chosen
    for path in overwrite:
        refuse_own_file(export.destination / path, shell.workspace.document)
    kept = await asyncio.to_thread(export.write, overwrite)
    parts = [tr("Exported to {file}", file=export.destination), *export.package.notes]
    parts += [tr("Kept as you edited them: {files}", files=", ".join(kept))] * bool(kept)
    show = partial(show_folder, export.destination)
    notes = bool(export.package.notes)
    choices = [(tr("Show the folder"), show)]
    shell.notify(lines(parts), "warning" if notes else "success", choices, "export", not notes)


async def _overwrites(shell: Shell, conflict: Conflict) -> bool | None:
    """Whether the user wants the file overwritten. `None` cancels the whole export."""
    title = tr("{file} was edited by hand", file=conflict.path)
    dialog = Dialog(shell, title, tr("Overwriting it removes the red lines and adds the green."))
    dialog.body.addWidget(diff_view(dialog, shell, conflict.diff), 1)
    overwrite = False

    def choose() -> None:
        nonlocal overwrite
        overwrite = True
        dialog.accept()

    dialog.buttons.insertWidget(0, button(tr("Overwrite"), choose, "danger"))
    dialog.add_buttons(tr("Keep mine")).setFocus()
    return overwrite if await answered(dialog) else None
