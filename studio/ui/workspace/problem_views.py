"""Problems and their fixes, as the inspector and the Problems panel show them."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from studio.model.kinds import Fix, Problem
from studio.ui.kit.i18n import translated
from studio.ui.kit.theme import XS, S
from studio.ui.kit.widgets import button, column, frame, label, row
from studio.ui.workspace.workspace import Workspace


def apply_fix(workspace: Workspace, fix: Fix) -> None:
    workspace.flush()
    with workspace.editing(fix.label):
        fix.apply(workspace.project)


def fix_button(workspace: Workspace, fix: Fix) -> QPushButton:
    name = translated(fix.label)
    text = name if len(name) < 40 else f"{name[:38]}…"
    result = button(text, partial(apply_fix, workspace, fix), "small", "magic-wand")
    result.setAccessibleName(name)
    return result


def problem_card(workspace: Workspace, problem: Problem) -> QWidget:
    layout = column(label(translated(problem.message), wrap=True), spacing=XS, margin=S)
    if problem.fix:
        layout.addLayout(row(fix_button(workspace, problem.fix), None))
    return frame(layout, problem.severity)
