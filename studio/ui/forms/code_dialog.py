"""The dialog that shows what saving would change in the user's code."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr


async def review_changes(parent: QWidget, diff: str) -> bool:
    """Show what saving would change. Returns whether to save."""
    dialog = Dialog(parent, tr("Changes to be saved"), "" if diff else tr("There are none."))
    if diff:
        view = CodeEditor("diff")
        view.setAccessibleName(tr("Changes to be saved"))
        view.setReadOnly(True)
        view.set_text(diff)
        dialog.body.addWidget(view, 1)
        dialog.resize(min(900, parent.width() - 80), min(560, parent.height() - 60))
    dialog.add_buttons(tr("Save") if diff else tr("Done"), cancel=bool(diff)).setFocus()
    return await answered(dialog) and bool(diff)
