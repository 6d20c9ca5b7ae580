"""The commands that export Python, pictures and Mermaid."""

from __future__ import annotations

import asyncio
from functools import partial
from pathlib import Path

from studio.compiler.export import export_project, helpers_file
from studio.core.errors import StudioError
from studio.documents.outputs import Output, refuse_own_file
from studio.documents.pictures import as_mermaid
from studio.model.adopt import copy_of
from studio.model.kinds import identifier
from studio.model.kinds.routes import route_text
from studio.ui.export.picture import picture_of
from studio.ui.kit.dialogs.base import ask
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import show_folder
from studio.ui.workspace.outputs import choose_output
from studio.ui.workspace.shell import Shell


async def python(shell: Shell, as_folder: bool) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    workspace.flush()
    # A project that does not compile is reported before a file is asked for.
    await shell.working(tr("Compiling…"), asyncio.to_thread(document.prepare_python()))
    if as_folder:
        from studio.ui.export.package_dialog import export_package

        await export_package(shell)
    elif output := await _ask(shell, "py", "Python"):
        copy, folder = copy_of(workspace.project), document.target.folder
        if not (helpers := await _beside(shell, helpers_file(output.file))):
            return
        with helpers.writing(), output.writing() as path:
            await asyncio.to_thread(lambda: export_project(copy(), workspace.kinds, folder, path))
        _announce(shell, output, helpers)


async def server(shell: Shell) -> None:
    from studio.ui.export.package_dialog import export_server

    await export_server(shell)


async def picture(shell: Shell, suffix: str) -> None:
    workspace = shell.workspace
    if output := await _ask(shell, suffix, suffix.upper()):
        make_copy, name = copy_of(workspace.project, workspace.graph), workspace.graph.name

        def draw() -> bytes:
            project = make_copy()
            return picture_of(project, workspace.kinds, project.named(name), suffix)

        data = await shell.working(tr("Exporting…"), asyncio.to_thread(draw))
        output.write(data)
        _announce(shell, output)


async def mermaid(shell: Shell) -> None:
    if output := await _ask(shell, "mmd", "Mermaid"):
        document, graph = shell.workspace.document, shell.workspace.graph
        words = partial(route_text, document.project, document.kinds, graph)
        output.write(as_mermaid(graph, words).encode())
        _announce(shell, output)


async def _ask(shell: Shell, suffix: str, sort: str) -> Output | None:
    document = shell.workspace.document
    name = f"{identifier(document.title, 'graph')}.{suffix}"
    return await choose_output(shell, document, tr("Export"), name, f"{sort} (*.{suffix})")


async def _beside(shell: Shell, file: Path) -> Output | None:
    """The file dialog has asked about the main file only."""
    document = shell.workspace.document
    refuse_own_file(file, document)
    try:
        return Output(file, document)
    except StudioError:
        question = tr("Replace {file}?", file=file.name)
        why = tr("It was not written by an export, or has been edited since.")
        agreed = await ask(shell, question, why, {"replace": tr("Replace")})
        return Output(file, document, overwrite=True) if agreed else None


def _announce(shell: Shell, output: Output, helpers: Output | None = None) -> None:
    show = (tr("Show the folder"), partial(show_folder, output.file.parent))
    text = tr("Exported to {file}", file=output.file)
    if helpers:
        text = tr("Exported to {file}, with {helpers}", file=output.file, helpers=helpers.file.name)
    shell.notify(text, "success", [show], "export", fleeting=True)
