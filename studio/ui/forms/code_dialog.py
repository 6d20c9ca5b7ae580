"""Dialogs that show code at full size."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from studio.model.fields import Field
from studio.ui.forms.binding import Binding
from studio.ui.forms.form import Form
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr


class CodeDialog(Dialog):
    """A code field with room. It edits the document as the inspector does."""

    def __init__(self, parent: QWidget, binding: Binding, field: Field) -> None:
        record = binding.graph.get(binding.record or 0)
        super().__init__(parent, getattr(record, "name", "") or tr(field.label))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        form = Form(replace(binding, fields=lambda: [field], roomy=True))
        self.body.addWidget(form, 1)
        self.add_buttons(tr("Done"), cancel=False)
        self.resize(min(900, parent.width() - 80), parent.height() - 100)
        self.finished.connect(binding.workspace.flush)
        form.go_to(field.key, 0)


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
