"""The editor's share of the top bar and the status bar."""

from __future__ import annotations

from PySide6.QtWidgets import QPushButton

from studio.ui.app.graph_switch import GraphSwitch
from studio.ui.app.saving import Saving
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import S
from studio.ui.kit.widgets import ElidedLabel, Glyph, Menu, button, caption, label, row, styled, tip
from studio.ui.workspace import looks
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.workspace import Workspace


def fill(shell: Shell, saving: Saving) -> None:
    workspace, commands = shell.workspace, shell.commands
    title, saved = ElidedLabel(role="title"), label(role="muted")
    title.setMaximumWidth(260)
    title.setToolTip(tip(str(workspace.document.target.file)))
    model = commands.button("model")
    model.setIconSize(model.iconSize() * 0.8)
    shell.top_left.addWidget(Glyph("tree-structure", "accent", 20))
    shell.top_left.addWidget(title)
    shell.top_left.addWidget(GraphSwitch(shell, title))
    shell.top_left.addSpacing(S)
    tools = (commands.button(name, "icon") for name in ("undo", "redo", "layout", "fit"))
    shell.top_left.addLayout(row(*tools, spacing=2))
    shell.top_right.addWidget(_export_button(shell))
    shell.status_right.addWidget(model)
    shell.status_right.addWidget(saved)

    def refresh() -> None:
        title.setText(workspace.document.title)
        saved.setText(tr("Unsaved changes") if saving.unsaved else tr("Saved"))
        _show_models(workspace, model)

    saving.status_changed.connect(refresh)
    refresh()


def _export_button(shell: Shell) -> QPushButton:
    export = button(tr("Export"), glyph="export")
    menu = Menu(export)
    table = shell.commands.table
    menu.addActions([shell.commands[name] for name in table if table[name].menu == "file/export"])
    export.setMenu(menu)
    return export


def _show_models(workspace: Workspace, status: QPushButton) -> None:
    parts = looks.models_in_use(workspace)
    scripted = list(filter(looks.is_scripted, parts))
    names = [tr("Scripted model")] * bool(scripted)
    names += dict.fromkeys(part.summary() or part.name for part in parts if part not in scripted)
    status.setText(f" {caption(', '.join(names)[:60])}")
    status.setVisible(bool(names))
    styled(status, "caution" if scripted else "flat")
    help_text = tr("Its replies are written in advance. Click to switch to a real model.")
    status.setToolTip(tip(help_text if scripted else tr("Choose a model…")))
