"""The Python tab: the code that runs, kept up to date."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from studio.compiler.module import Module
from studio.core.errors import ErrorCode, StudioError
from studio.model.records import Edge, Node
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.notices import banner
from studio.ui.kit.page import copy_text
from studio.ui.kit.theme import S
from studio.ui.kit.widgets import button, check_box, clear, column, frame, label, row, styled
from studio.ui.workspace.background import Refresher
from studio.ui.workspace.shell import Shell


class PythonPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._workspace = shell, shell.workspace
        self._module: Module | None = None
        self._line = 0
        self._banner = column()
        self.view = styled(CodeEditor(), "page")
        self.view.setReadOnly(True)
        self.view.setAccessibleName(tr("Python code"))
        self.view.double_clicked.connect(self._edit_line)
        self.helpers = styled(CodeEditor(), "page")
        self.helpers.setReadOnly(True)
        self.helpers.setAccessibleName(tr("Helpers’ code"))
        self._switch = check_box(tr("Show the helpers"), self._show_helpers)
        self._switch.setToolTip(tr("The second file, with the ready-made parts that this imports"))
        self.setLayout(column(self._banner, self.view, self.helpers, spacing=0))
        copy = button(
            tr("Copy all"),
            lambda: copy_text(
                shell, (self.helpers if self._switch.isChecked() else self.view).text()
            ),
            "flat",
            "copy",
        )
        is_editable = not self._workspace.document.why_no_edits
        hint = tr("Double-click a line to edit it") if is_editable else ""
        self._hint = label(hint, "hint")
        self.tools = frame(row(self._hint, self._switch, copy))
        self._switch.hide()
        self._show_helpers(False)
        shell.middle.add_tab("python", tr("Python"), self, 20)
        self.compiler = Refresher(shell, self._prepare, self._show, self.isVisible)
        self.compiler.request()
        self._workspace.selection_changed.connect(self._mark_selection)
        self._workspace.line_requested.connect(self._show_line)

    def showEvent(self, event: QShowEvent) -> None:
        self.compiler.catch_up()
        self._mark_selection()

    def _prepare(self) -> Callable[[], Module | StudioError]:
        work = self._workspace.document.prepare_python()

        def attempt() -> Module | StudioError:
            try:
                return work()
            except StudioError as error:
                if error.code != ErrorCode.COMPILE:
                    raise
                return error

        return attempt

    def _show(self, result: Module | StudioError) -> None:
        clear(self._banner)
        failed = isinstance(result, StudioError)
        self._banner.setContentsMargins(*[S if failed else 0] * 4)
        if isinstance(result, StudioError):
            text = tr(
                "The code is brought up to date once this is put right: {problem}",
                problem=translated(result.values["problems"][0].message),
            )
            show = button(tr("Problems"), lambda: self._shell.bottom.show_tab("problems"))
            self._banner.addWidget(banner(text, "warning", show))
            return
        first, self._module = self._module is None, result
        self.view.set_text(result.source)
        self._workspace.listed.emit(self.view, result)
        self._switch.setVisible(bool(result.helpers))
        self._show_helpers(self._switch.isChecked() and bool(result.helpers))
        self._mark_selection(scroll=first)
        if self._line:
            self._show_line(self._line)

    def _show_helpers(self, shown: bool) -> None:
        if shown and self._module:
            self.helpers.set_text(self._module.helpers)
        self._switch.setChecked(shown)
        self.helpers.setVisible(shown)
        self.view.setVisible(not shown)
        self._hint.setVisible(not shown)
        self.setFocusProxy(self.helpers if shown else self.view)

    def _mark_selection(self, scroll: bool = True) -> None:
        if self._module is None or not self.isVisible():
            return
        workspace = self._workspace
        names = [node.name for node in workspace.selected(Node)] or [
            e.sources[0] for e in workspace.selected(Edge)
        ]
        lines = self._module.lines_of(workspace.graph.name, names[0]) if names else []
        self.view.mark_lines(lines)
        if lines and scroll:
            self.view.go_to(lines[0])
            self.view.verticalScrollBar().setValue(lines[0] - 3)

    def _show_line(self, line: int) -> None:
        self._shell.middle.show_tab("python")
        self._show_helpers(False)
        self._line = 0 if self.compiler.is_current else line
        self.view.mark_lines([] if line == self.view.margin.arrow[0] else [line])
        self.view.reveal(line)

    def _edit_line(self, line: int) -> None:
        if origin := self._module and self._module.locate(line):
            self._workspace.go_to(origin.graph, origin.record, origin.field or "*", origin.line)
            self._shell.middle.show_tab("python")
