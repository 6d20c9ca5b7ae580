"""Commands about the open document as a whole."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from studio.documents import Capability
from studio.ui.export import commands
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr

if TYPE_CHECKING:
    from studio.ui.app.editor import Editor


def document_commands(editor: Editor) -> list[Command]:
    workspace = editor.workspace
    project, document = workspace.project, workspace.document
    folder = QUrl.fromLocalFile(document.target.folder)

    def travel(step: Callable[[], None]) -> None:
        workspace.flush()
        if workspace.drafts.texts:  # the latest thing typed, and so the first to be undone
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
        Command("save", tr("Save"), editor.keeper.save, "file/save", "Ctrl+S", "floppy-disk"),
        Command(
            "diff",
            tr("Review changes…"),
            partial(_review, editor),
            "file/save",
            "Ctrl+Shift+S",
            "git-diff",
        ),
        Command(
            "folder", tr("Show the folder"), partial(QDesktopServices.openUrl, folder), "file/save"
        ),
        Command(
            "export",
            tr("Export Python file…"),
            partial(commands.python, editor, False),
            "file/export",
            "Ctrl+E",
            "code",
            drawn,
        ),
        Command(
            "export-folder",
            tr("Export as a package…"),
            partial(commands.python, editor, True),
            "file/export",
            "",
            "package",
            drawn,
        ),
        Command(
            "export-png",
            tr("Export PNG…"),
            partial(commands.picture, editor, "png"),
            "file/export",
            icon="image",
        ),
        Command(
            "export-svg",
            tr("Export SVG…"),
            partial(commands.picture, editor, "svg"),
            "file/export",
            icon="image",
        ),
        Command(
            "export-mermaid",
            tr("Export Mermaid…"),
            partial(commands.mermaid, editor),
            "file/export",
            icon="flow-arrow",
        ),
        Command(
            "undo",
            tr("Undo"),
            partial(travel, project.undo),
            "edit/undo",
            "Ctrl+Z",
            "arrow-arc-left",
            lambda: bool(project.done or workspace.drafts.texts),
        ),
        Command(
            "redo",
            tr("Redo"),
            partial(travel, project.redo),
            "edit/undo",
            "Ctrl+Shift+Z Ctrl+Y",
            "arrow-arc-right",
            lambda: bool(project.undone),
        ),
        Command(
            "model",
            tr("Choose a model…"),
            partial(_choose_model, editor),
            "graph/project",
            "",
            "lightning",
            drawn,
        ),
        Command("add-key", tr("Add a state key"), lambda: editor.keys.add_key(), "graph/project"),
        Command(
            "shared-code",
            tr("Edit the shared code"),
            lambda: workspace.go_to(workspace.graph.name, 0, "code"),
            "graph/project",
            enabled=drawn,
        ),
        toggle("left", tr("Node palette"), "Ctrl+B", editor.left),
        toggle("right", tr("Side panels"), "Ctrl+Shift+B", editor.right),
        toggle("bottom", tr("Bottom panels"), "Ctrl+J", editor.bottom),
        Command("reset-layout", tr("Reset the panels"), editor.reset_layout, "window/regions"),
        Command(
            "focus",
            tr("Go to the next region"),
            editor.focus_next_region,
            "window/regions",
            "Ctrl+F6",
        ),
    ]


async def _review(editor: Editor) -> None:
    from studio.ui.forms.code_dialog import review_changes

    editor.workspace.flush()
    compare = asyncio.to_thread(editor.workspace.document.prepare_diff())
    if await review_changes(editor, await editor.working(tr("Comparing…"), compare)):
        await editor.keeper.save()


async def _choose_model(editor: Editor) -> None:
    from studio.ui.inspector.model_dialog import choose_model

    await choose_model(editor)
