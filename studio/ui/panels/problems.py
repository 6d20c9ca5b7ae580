"""The Problems tab, and the checking behind it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget

from studio.model.kinds import Problem
from studio.notebooks.cells import line_name
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.keyboard import ENTER
from studio.ui.kit.notices import LEVELS
from studio.ui.kit.theme import M, S, icon
from studio.ui.kit.widgets import (
    ElidedLabel,
    EmptyState,
    Glyph,
    button,
    caption,
    column,
    frame,
    label,
    row,
    scrolling,
    styled,
)
from studio.ui.workspace.background import Refresher
from studio.ui.workspace.problem_views import fix_button
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.workspace import Workspace

_LISTED = 30


class ProblemsPanel(QStackedWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._workspace = shell, shell.workspace
        self._shown: Sequence[Problem] = []
        self._area = scrolling()
        self.addWidget(
            EmptyState("check-circle", tr("No problems. The graph is checked as you edit."))
        )
        self.addWidget(self._area)
        shell.bottom.add_tab("problems", tr("Problems"), self, 90)
        self._count = button("", partial(shell.bottom.show_tab, "problems"), "flat")
        self._count.setAccessibleName(tr("Problems"))
        self._count.hide()
        shell.status_right.addWidget(self._count)
        shell.commands.add(
            Command(
                "next-problem",
                tr("Go to the next problem"),
                self._next,
                "edit/select",
                "F4",
                enabled=lambda: bool(self._workspace.problems),
            )
        )
        self._visited = -1
        self.checker = Refresher(shell, self._workspace.document.prepare_problems, self._found)
        self._workspace.keys_changed.connect(self.checker.request)
        self.checker.request()

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def _found(self, problems: list[Problem]) -> None:
        self._workspace.problems = sorted(problems, key=lambda problem: problem.severity != "error")
        self._workspace.problems_changed.emit()
        errors = sum(problem.severity == "error" for problem in problems)
        self._shell.bottom.set_count("problems", len(problems))
        self._count.setVisible(bool(problems))
        self._count.setIcon(icon(*LEVELS["error" if errors else "warning"]))
        text = (
            tr("1 problem") if len(problems) == 1 else tr("{count} problems", count=len(problems))
        )
        self._count.setText(f" {caption(text)}")
        self._shell.commands.refresh()
        if self.isVisible():
            self._list()

    def _list(self) -> None:
        problems = self._workspace.problems
        self.setCurrentIndex(bool(problems))
        if problems[: _LISTED + 1] != self._shown:
            self._shown = problems[: _LISTED + 1]
            layout = column(
                *(_ProblemLine(self._workspace, p) for p in problems[:_LISTED]), spacing=0, margin=S
            )
            if len(problems) > _LISTED:
                layout.addWidget(label(tr("There are more. F4 goes through all of them."), "hint"))
            layout.addStretch(1)
            self._area.setWidget(frame(layout))

    def _next(self) -> None:
        self._visited = (self._visited + 1) % len(self._workspace.problems)
        _go_to(self._workspace, self._workspace.problems[self._visited])


class _ProblemLine(QFrame):
    def __init__(self, workspace: Workspace, problem: Problem) -> None:
        super().__init__()
        self._open = partial(_go_to, workspace, problem)
        where = " / ".join(filter(None, (problem.graph, problem.node)))
        if problem.span and not where:
            where = (
                f"{Path(problem.span.file).name}:{line_name(problem.span.file, problem.span.line)}"
            )
        place = ElidedLabel(where or tr("Project"), "strong")
        place.setFixedWidth(120)
        message = translated(problem.message)
        layout = row(Glyph(*LEVELS[problem.severity]), place, label(message, wrap=True))
        layout.setStretch(2, 1)
        if problem.fix:
            layout.addWidget(fix_button(workspace, problem.fix))
        layout.addWidget(label(problem.code, "hint"))
        layout.setContentsMargins(S, 5, M, 5)
        styled(self, "line").setLayout(layout)
        self.setAccessibleName(message)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Space):
            self._open()
        else:
            super().keyPressEvent(event)


def _go_to(workspace: Workspace, problem: Problem) -> None:
    workspace.go_to(problem.graph, problem.record, problem.field, problem.line)
