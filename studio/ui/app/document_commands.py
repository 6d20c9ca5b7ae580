"""Commands about the open document as a whole."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from studio.documents.document import Capability
from studio.ui.app.saving import Saving
from studio.ui.export import commands
from studio.ui.forms.code_dialog import review_changes
from studio.ui.inspector.model_dialog import choose_model
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import show_folder
from studio.ui.workspace.shell import Shell


def document_commands(shell: Shell, saving: Saving, add_key: Callable[[], object]) -> list[Command]:
    workspace = shell.workspace
    project, document = workspace.project, workspace.document
    folder = document.target.folder

    def undo_or_redo(step: Callable[[], None]) -> None:
        workspace.flush()
        if workspace.drafts.texts:  # They were typed last, and so are undone first.
            workspace.drafts.drop(*workspace.drafts.texts)
            workspace.changed.emit([])
            return
        step()

    def drawn() -> bool:
        return document.can(Capability.FORMS)

    def toggle(command_id: str, text: str, keys: str, part: QWidget) -> Command:
        def flip() -> None:
            part.setVisible(part.isHidden())

        return Command(
            command_id, text, flip, "window/regions", keys, checked=lambda: not part.isHidden()
        )

    return [
        Command("save", tr("Save"), saving.save, "file/save", "Ctrl+S", "floppy-disk"),
        Command(
            "save-as",
            tr("Save as…"),
            saving.save_as,
            "file/save",
            enabled=lambda: document.has_lost_folder,
        ),
        Command("recover", tr("Find unsaved edits"), saving.recovery.offer_again, "file/save"),
        Command(
            "diff",
            tr("Review changes…"),
            partial(_review, shell, saving),
            "file/save",
            "Ctrl+Shift+S",
            "git-diff",
        ),
        Command("folder", tr("Show the folder"), partial(show_folder, folder), "file/save"),
        Command(
            "export",
            tr("Export Python file…"),
            partial(commands.python, shell, False),
            "file/export",
            "Ctrl+E",
            "code",
            drawn,
        ),
        Command(
            "export-folder",
            tr("Export as a package…"),
            partial(commands.python, shell, True),
            "file/export",
            "",
            "package",
            drawn,
        ),
        Command(
            "export-server",
            tr("Export as a server…"),
            partial(commands.server, shell),
            "file/export",
            enabled=lambda: document.can(Capability.ENTRY),
        ),
        Command(
            "export-png",
            tr("Export PNG…"),
            partial(commands.picture, shell, "png"),
            "file/export",
            icon="image",
        ),
        Command(
            "export-svg",
            tr("Export SVG…"),
            partial(commands.picture, shell, "svg"),
            "file/export",
            icon="image",
        ),
        Command(
            "export-mermaid",
            tr("Export Mermaid…"),
            partial(commands.mermaid, shell),
            "file/export",
            icon="flow-arrow",
        ),
        Command(
            "undo",
            tr("Undo"),
            partial(undo_or_redo, project.undo),
            "edit/undo",
            "Ctrl+Z",
            "arrow-arc-left",
            lambda: bool(project.done or workspace.drafts.texts),
        ),
        Command(
            "redo",
            tr("Redo"),
            partial(undo_or_redo, project.redo),
            "edit/undo",
            "Ctrl+Shift+Z Ctrl+Y",
            "arrow-arc-right",
            lambda: bool(project.undone),
        ),
        Command(
            "model",
            tr("Choose a model…"),
            partial(choose_model, shell),
            "graph/project",
            "",
            "lightning",
            drawn,
        ),
        Command("add-key", tr("Add a state key"), add_key, "graph/project"),
        Command(
            "shared-code",
            tr("Edit the shared code"),
            lambda: workspace.go_to(workspace.graph.name, 0, "code"),
            "graph/project",
            enabled=drawn,
        ),
        toggle("left", tr("Node palette"), "Ctrl+B", shell.left),
        toggle("right", tr("Side panels"), "Ctrl+Shift+B", shell.right),
        toggle("bottom", tr("Bottom panels"), "Ctrl+J", shell.bottom),
        Command("reset-layout", tr("Reset the panels"), shell.reset_layout, "window/regions"),
        Command(
            "focus",
            tr("Go to the next region"),
            shell.focus_next_region,
            "window/regions",
            "Ctrl+F6",
        ),
    ]


async def _review(shell: Shell, saving: Saving) -> None:
    shell.workspace.flush()
    compare = asyncio.to_thread(shell.workspace.document.prepare_diff())
    if await review_changes(shell, await shell.working(tr("Comparing…"), compare)):
        await saving.save()
