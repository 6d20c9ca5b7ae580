"""Controls for choosing: a flag, one of a list, a state key, a subgraph or a model."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from studio.documents.document import Capability
from studio.model.kinds import Control, Field, editing
from studio.model.kinds.choices import declared_choices, offered_choices
from studio.model.kinds.key_types import KeysAndFields, key_paths
from studio.model.kinds.key_upkeep import Nesting
from studio.ui.forms.binding import Binding
from studio.ui.forms.controls import FieldControl
from studio.ui.forms.inputs import Choice, Option
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.widgets import button, check_box


def with_key_choices(binding: Binding, field: Field) -> Field:
    """A field for a value of a state key, as a drop-down if that key has choices."""
    key = (
        KeysAndFields(binding.graph.state).get(str(binding.read().get(field.value_of)))
        if field.value_of
        else None
    )
    if key is None:
        return field
    values = offered_choices(binding.workspace.part(key, binding.graph), key.name)
    # A key whose type is wider than what its nodes write may be given anything as input.
    control = Control.CHOICE if declared_choices(key.type) else Control.SUGGESTED
    options = tuple((str(value), str(value)) for value in values)
    return replace(field, control=control, choices=options) if options else field


class FlagControl(FieldControl):
    has_heading = False

    def build(self) -> QWidget:
        self._box = check_box(self.name, self.choose, not self.binding.locked)
        return self._box

    def refresh(self) -> None:
        self._box.setChecked(self.value is True)


class ChoiceControl(FieldControl):
    editable = False

    def options(self) -> list[Option]:
        # Where the text is the value itself it is a name, such as a node's, and is not translated.
        return [(value, text if text == value else tr(text)) for value, text in self.field.choices]

    def build(self) -> QWidget:
        self.choice = Choice(self.name, self.options, self.editable)
        self.choice.setEnabled(not self.binding.locked)
        self.choice.chosen.connect(self.choose)
        self.workspace.flush_requested.connect(self.choice.finish_typing)
        return self.choice

    def refresh(self) -> None:
        self.choice.set_value("" if self.value is None else self.value)


class SuggestedControl(ChoiceControl):
    editable = True

    def options(self) -> list[Option]:
        return [*self.field.choices, *((x, x) for x in self.binding.suggest(self.field.key))]


class KeyControl(ChoiceControl):
    """A state key. Typing a new name adds that key, as does choosing a parent's or a subgraph's."""

    editable = True

    def options(self) -> list[Option]:
        workspace, graph = self.workspace, self.binding.graph
        is_drawn = workspace.document.can(Capability.FORMS)
        shared = Nesting(workspace.project, workspace.kinds).offered(graph) if is_drawn else {}
        return [(name, name) for name in {**graph.state, **shared}]

    def build(self) -> QWidget:
        widget = super().build()
        if line := self.choice.lineEdit():
            line.setPlaceholderText(tr(self.field.placeholder) or tr("Choose or type a key"))
        return widget

    def choose(self, value: Any) -> None:
        graph = self.binding.graph
        with self.workspace.editing():
            if value.isidentifier() and value not in graph.state and self.field.access != "read":
                record = graph.get(self.binding.record or 0)
                user = self.workspace.part(record, graph) if record else None
                editing.add_key_for(self.workspace.project, graph, value, self.field, user)
            self.commit(value)
        self.refresh()


class KeyOrFieldControl(KeyControl):
    def options(self) -> list[Option]:
        own = [(path, path) for path in key_paths(self.binding.graph)]
        return list(dict.fromkeys([*own, *super().options()]))


class GraphControl(ChoiceControl):
    def options(self) -> list[Option]:
        names = self.workspace.project.graphs.keys() - {"", self.binding.graph.name}
        return [(name, name) for name in sorted(names)]


class ModelControl(ChoiceControl):
    def options(self) -> list[Option]:
        models = self.workspace.project.resources("models")
        listed = [
            (name, f"{name}: {translated(self.workspace.part(m).summary())}")
            for name, m in models.items()
        ]
        return listed if self.field.required else [("", tr("None")), *listed]

    def build(self) -> QWidget:
        self._edit = button(tr("Edit"), self._open, "small")
        self.heading.addWidget(self._edit)
        return super().build()

    def refresh(self) -> None:
        super().refresh()
        self._edit.setVisible(bool(self.value))

    def _open(self) -> None:
        model = self.workspace.project.resources("models").get(str(self.value))
        self.workspace.record_requested.emit(model, "", 0)
