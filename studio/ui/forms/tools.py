"""Choosing among the project's tools, and adding to them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QCheckBox, QWidget

from studio.documents.document import Capability
from studio.model.kinds import ResourceKind, editing
from studio.model.records import Resource
from studio.ui.forms.choices import ChoiceControl
from studio.ui.forms.controls import FieldControl
from studio.ui.forms.inputs import Option
from studio.ui.forms.servers_dialog import ServersDialog
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry
from studio.ui.kit.page import Page, page_of
from studio.ui.kit.widgets import ElidedLabel, button, check_box, clear, column, frame, label, row
from studio.ui.workspace import looks
from studio.ui.workspace.workspace import Workspace


def pick_resource(
    over: QWidget, workspace: Workspace, section: str, then: Callable[[Resource], object] = id
) -> None:
    """Ask which kind of model or tool to add, add one, and open it."""

    def add(kind: ResourceKind) -> None:
        added = None
        with workspace.editing("Add"):
            added = editing.add_resource(workspace.project, workspace.kinds, section, kind.id)
            then(added)
        if added and workspace.project.root.get(added.id):
            workspace.record_requested.emit(added, "", 0)

    kinds = list(workspace.kinds.resources[section].values())
    if not workspace.document.can(Capability.SUBGRAPHS):
        kinds = [kind for kind in kinds if all(field.key != "graph" for field in kind.fields)]
    entries = looks.kind_entries(kinds, add, headed=False)
    if section == "tools" and workspace.document.can(Capability.FORMS):
        entries.append(_servers_entry(page_of(over), workspace, then))
    title = tr("Add a tool") if section == "tools" else tr("Add a model")
    Picker(over, title, entries, QPoint(over.width() - 340, 24))


def _servers_entry(page: Page, workspace: Workspace, then: Callable[[Resource], object]) -> Entry:
    def ask() -> None:
        page.spawn(answered(ServersDialog(page, workspace, then)))

    about = tr("Paste the mcpServers JSON that other programs use, or choose its file.")
    return Entry(tr("MCP servers from JSON"), ask, "brackets-curly", "teal", "", about)


class ToolControl(ChoiceControl):
    editable = True

    def options(self) -> list[Option]:
        return [(name, name) for name in ("", *self.workspace.project.resources("tools"))]


class ToolsControl(FieldControl):
    def build(self) -> QWidget:
        self._list = column(spacing=2)
        self._boxes: dict[str, QCheckBox] = {}
        self._names: list[str] | None = None
        if not self.binding.locked:
            add = partial(
                pick_resource,
                self,
                self.workspace,
                "tools",
                lambda tool: self._set(tool.name, True),
            )
            self.heading.addWidget(button(tr("Add a tool"), add, "small"))
        self._if_none = label(tr(self.field.placeholder), "hint", wrap=True)
        return frame(column(self._list, self._if_none, spacing=2))

    def refresh(self) -> None:
        tools, chosen = self.workspace.project.resources("tools"), self._chosen()
        names = list(dict.fromkeys([*tools, *chosen]))
        if names != self._names:
            self._names, self._boxes = names, {}
            clear(self._list)
            for name in names:
                self._add_line(name, tools.get(name))
            if not names:
                self._list.addWidget(label(tr("The project has no tools yet."), "hint"))
        for name, box in self._boxes.items():
            box.setChecked(name in chosen)
        self._if_none.setVisible(bool(self.field.placeholder) and not chosen)

    def _chosen(self) -> list[str]:
        return [str(name) for name in self.value] if isinstance(self.value, list | tuple) else []

    def _add_line(self, name: str, tool: Resource | None) -> None:
        box = self._boxes[name] = check_box(name, partial(self._set, name), not self.binding.locked)
        line = row(box, None)
        if tool:
            line.addWidget(
                ElidedLabel(looks.record_kind_look(self.workspace.kinds, tool).title, "hint")
            )
            edit = partial(self.workspace.record_requested.emit, tool, "", 0)
            line.addWidget(button(tr("Edit {name}", name=name), edit, "icon", "pencil-simple"))
        self._list.addLayout(line)

    def _set(self, name: str, chosen: bool) -> None:
        self.choose([other for other in self._chosen() if other != name] + [name] * chosen)
