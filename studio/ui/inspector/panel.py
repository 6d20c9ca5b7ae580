"""Chooses the inspector's page, and builds it only when it can be seen."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from studio.model.agents import Role
from studio.model.records import SOURCE_KIND, Edge, Node, Note, Record, Resource, StateKey
from studio.ui.canvas.operations import Operations
from studio.ui.forms.form import Form
from studio.ui.forms.inputs import Choice
from studio.ui.inspector import pages
from studio.ui.inspector.flow import Flow
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import L, M
from studio.ui.kit.widgets import Part, clear, column, frame, scrolling
from studio.ui.workspace.shell import Shell

_AGENT_ROLES = (Role.MODEL, Role.TOOLS, Role.SUBAGENT)


class Inspector(QWidget):
    def __init__(self, shell: Shell, operations: Operations) -> None:
        super().__init__()
        self._shell, self._workspace, self._operations = shell, shell.workspace, operations
        self._resource = 0
        """The id of the model or tool that is open instead of the selection."""
        self._shown: object = None
        self.page: QWidget | None = None
        self._holder = column()
        self._area = scrolling(frame(self._holder))
        self.setLayout(column(self._area))
        self._update_soon = QTimer(self, singleShot=True, interval=0)
        self._update_soon.timeout.connect(self._update)
        shell.right.add_tab("inspector", tr("Inspector"), self, 10)
        self._workspace.selection_changed.connect(self._follow_selection)
        self._workspace.path_changed.connect(self._update_soon.start)
        self._workspace.changed.connect(lambda: self._update_soon.start())
        self._workspace.record_requested.connect(self._open)

    def showEvent(self, event: QShowEvent) -> None:
        self._shell.spawn(self._update_once_drawn())

    async def _update_once_drawn(self) -> None:
        await self._shell.drawn.wait()
        self._update()

    def _follow_selection(self) -> None:
        self._resource = 0
        # While a run is shown, a click on a node is more likely about the run.
        if (
            self._workspace.selection
            and not self._workspace.overlay.nodes
            and self._shell.right.isVisible()
        ):
            self._shell.right.show_tab("inspector")
        self._update_soon.start()

    def _open(self, record: Record | None, field: str, line: int) -> None:
        if isinstance(record, StateKey):
            return
        self._workspace.flush()
        self._resource = record.id if isinstance(record, Resource) else 0
        self._shell.right.show_tab("inspector")
        self._update()
        if not field or not (page := self.page):
            return
        forms = [
            form for form in page.findChildren(Form) if form.binding.record is not None
        ] or page.findChildren(Form)
        forms.sort(key=lambda form: record is None or form.binding.record != record.id)
        control = next(
            filter(None, (form.go_to(field, line) for form in forms)), page.findChild(Choice)
        )
        if control:
            control.setFocus()
            QTimer.singleShot(0, control, lambda: self._area.ensureWidgetVisible(control))

    def _subject(self) -> Record | None:
        workspace = self._workspace
        chosen = workspace.selected(Record) if len(workspace.selection) == 1 else []
        return workspace.project.root.get(self._resource) or next(iter(chosen), None)

    def _update(self) -> None:
        workspace, record = self._workspace, self._subject()
        shape: list[object] = [workspace.graph, workspace.selection]
        if record:
            kind = getattr(record, "kind", "")
            shape += [
                record.id,
                record.locked,
                kind,
                kind == SOURCE_KIND and "code" in record.settings,
            ]
        if isinstance(record, Edge):
            shape += [record.sources, record.target, record.router]
        if self.isVisible() and shape != self._shown:
            if self.isAncestorOf(QApplication.focusWidget() or self.window()):
                workspace.flush()
            self._shown = shape
            clear(self._holder)
            self.page = frame(column(*self._page(record), None, spacing=M, margin=L))
            self._holder.addWidget(self.page)
            self.page.show()
            self._area.verticalScrollBar().setValue(0)

    def _page(self, record: Record | None) -> Iterable[Part]:
        shell, operations, selection = self._shell, self._operations, self._workspace.selection
        match record:
            case Resource():
                return pages.resource_page(shell, record)
            case Node() if record.settings.get("role") in _AGENT_ROLES:
                from studio.ui.inspector.agent_page import agent_page

                return agent_page(shell, record)
            case Node():
                return pages.node_page(shell, operations, record)
            case Edge():
                return Flow(shell, operations).edge_page(record)
            case Note():
                return pages.note_page(shell, record)
        if len(selection) == 1:
            return pages.terminal_page(shell, operations, str(selection[0]))
        return pages.selection_page(shell) if selection else pages.project_page(shell)
