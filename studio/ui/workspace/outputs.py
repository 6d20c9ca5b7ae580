"""Asks where an export should go."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from studio.documents.document import Document
from studio.documents.outputs import Output
from studio.ui.kit.dialogs.base import ask, choose_path
from studio.ui.kit.i18n import tr


async def choose_output(
    parent: QWidget, document: Document, title: str, name: str, filters: str, suffix: str = ""
) -> Output | None:
    """The file must end in `suffix`, if one is given. One of the project's own is refused."""
    file = await choose_path(parent, title, document.target.folder / name, filters, save=True)
    if file and suffix and file.suffix != suffix:
        file = file.with_name(file.name + suffix)
        # The file dialog asks before a file is replaced, but it was given another name.
        question = tr("Replace {file}?", file=file.name)
        if file.exists() and not await ask(parent, question, "", {"replace": tr("Replace")}):
            return None
    return Output(file, document, overwrite=True) if file else None
