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
        dialog.body.addWidget(diff_view(dialog, parent, diff), 1)
    dialog.add_buttons(tr("Save") if diff else tr("Done"), cancel=bool(diff)).setFocus()
    return await answered(dialog) and bool(diff)


def diff_view(dialog: Dialog, parent: QWidget, diff: str) -> CodeEditor:
    """A view of `diff`, for which the dialog is made large enough."""
    view = CodeEditor("diff")
    view.setAccessibleName(tr("Difference"))
    view.setReadOnly(True)
    view.set_text(diff)
    dialog.resize(min(900, parent.width() - 80), min(560, parent.height() - 60))
    return view
