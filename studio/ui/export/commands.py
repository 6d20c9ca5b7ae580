"""The commands that export Python, pictures and Mermaid."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from studio.compiler.export import export_project
from studio.documents.files import write_atomically
from studio.documents.pictures import as_mermaid
from studio.model.adopt import copy_of
from studio.model.kinds import identifier
from studio.ui.export.package_dialog import export_package
from studio.ui.export.picture import picture_of
from studio.ui.kit.dialogs.base import choose_path
from studio.ui.kit.i18n import tr
from studio.ui.workspace.shell import Shell


async def python(shell: Shell, as_folder: bool) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    workspace.flush()
    # A project that does not compile is reported before a file is asked for.
    await shell.working(tr("Compiling…"), asyncio.to_thread(document.prepare_python()))
    if as_folder:
        await export_package(shell)
    elif path := await _ask(shell, "py", "Python"):
        copy, folder = copy_of(workspace.project), document.target.folder
        with _writing(shell, path):
            await asyncio.to_thread(lambda: export_project(copy(), workspace.kinds, folder, path))


async def picture(shell: Shell, suffix: str) -> None:
    workspace = shell.workspace
    if path := await _ask(shell, suffix, suffix.upper()):
        make_copy, name = copy_of(workspace.project, workspace.graph), workspace.graph.name

        def draw() -> bytes:
            project = make_copy()
            return picture_of(project, workspace.kinds, project.named(name), suffix)

        data = await shell.working(tr("Exporting…"), asyncio.to_thread(draw))
        with _writing(shell, path):
            write_atomically(path, data)


async def mermaid(shell: Shell) -> None:
    if path := await _ask(shell, "mmd", "Mermaid"):
        with _writing(shell, path):
            write_atomically(path, as_mermaid(shell.workspace.graph).encode())


def _stem(shell: Shell) -> str:
    return identifier(shell.workspace.document.title, "graph")


async def _ask(shell: Shell, suffix: str, sort: str) -> Path | None:
    start = shell.workspace.document.target.folder / f"{_stem(shell)}.{suffix}"
    return await choose_path(shell, tr("Export"), start, f"{sort} (*.{suffix})", save=True)


@contextmanager
def _writing(shell: Shell, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        shell.notify(tr("{file} cannot be written: {error}", file=path, error=reason), "error")
    else:
        folder = QUrl.fromLocalFile(path.parent)
        show = (tr("Show the folder"), lambda: QDesktopServices.openUrl(folder))
        shell.notify(
            tr("Exported to {file}", file=path), "success", [show], "export", fleeting=True
        )
