"""Fills in a library node's form before it is written into hand-written Python as code."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from studio.core.errors import StudioError
from studio.model import edits
from studio.model.adopt import copy_of
from studio.model.kinds import Kind, editing
from studio.model.project import Project
from studio.model.records import Node, Point, Resource, Settings, StateKey
from studio.ui.forms import pieces
from studio.ui.forms.controls import unsaved_field
from studio.ui.forms.form import record_form
from studio.ui.forms.inputs import Choice
from studio.ui.kit.dialogs.form import FormDialog
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import Part
from studio.ui.workspace import looks
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.workspace import Workspace


class LibraryNodeDialog(FormDialog):
    """The form edits a copy of the project, so that nothing is written until it is whole."""

    def __init__(
        self, shell: Shell, kind: Kind, add: Callable[[LibraryNodeDialog], object], query: str = ""
    ) -> None:
        text = tr("It is written into your file as Python, which you then edit as code.")
        super().__init__(shell, tr(kind.title), text, width=520)
        real = shell.workspace
        self._add = add
        self._draft = draft = Workspace(real.document, self, copy_of(real.project)())
        draft.open_path(real.path)
        self._node = editing.add_node_of_kind(
            draft.project, draft.kinds, draft.graph, kind.id, query=query
        )
        draft.refused.connect(self.complain)
        name = pieces.name_edit(draft, tr("Node name"), lambda: self._now().name, self._rename)
        shared = pieces.Live(
            draft, lambda: [(r.id, r.kind) for r in self._resources()], self._resource_forms
        )
        self.form.addLayout(pieces.labelled(tr("Name"), name))
        self.form.addWidget(record_form(draft, self._node))
        self.form.addWidget(shared)
        draft.record_requested.connect(lambda: self.area.verticalScrollBar().setValue(shared.y()))
        self.add_buttons(tr("Add"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def write(self, project: Project, graph_name: str, at: Point) -> Node:
        """Put the node into the real project, with the keys, models and tools that it needs."""
        graph = project.graphs[graph_name]
        for key in self._draft.graph.all(StateKey):
            if key.name not in graph.state:
                project.put(graph, replace(key, id=0))
        for resource in self._resources():
            project.put(project.root, replace(resource, id=0))
        return edits.add_node(project, graph, replace(self._now(), id=0), at)

    def accept(self) -> None:
        self._draft.flush()
        if fault := unsaved_field(self):
            self.complain(fault)
            return
        try:
            self._add(self)
        except StudioError as error:
            self.complain(str(error))
        else:
            super().accept()

    def _now(self) -> Node:
        node = self._draft.graph.get(self._node.id)
        assert isinstance(node, Node)
        return node

    def _rename(self, name: str) -> None:
        with self._draft.editing():
            edits.rename_node(self._draft.project, self._draft.graph, self._now(), name)

    def _resources(self) -> list[Resource]:
        used = {part.record.id for part in self._draft.part(self._now()).resources()}
        return [found for found in self._draft.project.root.all(Resource) if found.id in used]

    def _resource_forms(self) -> Iterator[Part]:
        for resource in self._resources():
            yield pieces.section(looks.record_kind_look(self._draft.kinds, resource).title)
            if resource.section == "models":
                kinds = self._draft.kinds.resources["models"].values()
                presets = [
                    ((kind.id, values), title)
                    for kind in kinds
                    for title, values in kind.presets.items()
                ]
                choice = Choice(
                    tr("Provider"), partial(list, [(None, tr("Choose a provider…")), *presets])
                )
                choice.set_value(None)
                choice.chosen.connect(partial(self._use_preset, resource))
                yield choice
            yield record_form(self._draft, resource)

    def _use_preset(self, model: Resource, preset: tuple[str, Settings]) -> None:
        project = self._draft.project
        edits.update(project, project.root, model, kind=preset[0], settings=preset[1])
