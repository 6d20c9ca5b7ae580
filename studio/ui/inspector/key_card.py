"""One state key in the Keys tab: a line that opens into its form."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent, QFocusEvent
from PySide6.QtWidgets import QFrame, QPushButton

from studio.documents.document import Capability
from studio.documents.opening import is_written
from studio.model import edits
from studio.model.fields import Control, Field
from studio.model.kinds import renaming, schema_edits
from studio.model.records import Settings, StateKey
from studio.model.schemas.types import Renamed, Schema, brief_type, parse_schema
from studio.ui.forms import pieces
from studio.ui.forms.binding import bind_record
from studio.ui.forms.form import Form
from studio.ui.forms.inputs import Choice
from studio.ui.forms.pieces import labelled
from studio.ui.forms.schema_editor import Scope, TypeEditor
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import S
from studio.ui.kit.widgets import ElidedLabel, Part, button, clear, column, frame, row, styled
from studio.ui.workspace.shell import Shell

DESCRIPTION = Field("description", "Description", Control.TEXT, "")
_MENTIONS_LISTED = 6


class _KeyButton(QPushButton):
    def __init__(self, card: KeyCard) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._card = card

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._card.highlight(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._card.highlight(False)


class KeyCard(QFrame):
    def __init__(self, shell: Shell, key: StateKey) -> None:
        super().__init__()
        self._shell, self._workspace, self.key = shell, shell.workspace, key
        self._project, self._graph = shell.workspace.project, shell.workspace.graph
        self._name, self._type = ElidedLabel(role="mono"), ElidedLabel(role="hint")
        self._summary = styled(_KeyButton(self), "item")
        line = row(self._name, None, self._type)
        line.setContentsMargins(10, 0, 10, 0)
        self._summary.setLayout(line)
        self._summary.clicked.connect(self.expand)
        self._details = column()
        self._reducer: Choice | None = None
        problems = pieces.problem_list(
            self._workspace, lambda: [p for p in self._workspace.problems if p.record == key.id]
        )
        styled(self, "card").setLayout(column(self._summary, self._details, problems, spacing=0))
        self._workspace.changed.connect(self._refresh)
        self._refresh()

    def expand(self, shown: bool) -> None:
        self._workspace.flush()
        self._summary.setChecked(shown)
        self._reducer = None
        clear(self._details)
        if shown:
            self._details.addWidget(frame(column(*self._editors(), spacing=S, margin=10)))
            self._refresh()

    def focus_name(self) -> None:
        self._name_edit.setFocus()
        self._name_edit.selectAll()

    def highlight(self, on: bool) -> None:
        self._workspace.highlight_requested.emit(self.key.name if on else "")

    def enterEvent(self, event: QEnterEvent) -> None:
        self.highlight(True)

    def leaveEvent(self, event: QEvent) -> None:
        self.highlight(False)

    def _now(self) -> StateKey:
        if isinstance(current := self._graph.get(self.key.id), StateKey):
            self.key = current
        return self.key

    def _refresh(self) -> None:
        key = self._now()
        self._name.setText(key.name)
        self._type.setText(", ".join(filter(None, (brief_type(key.type), key.reducer))))
        self._summary.setAccessibleName(key.name)
        if self._reducer:
            self._reducer.set_value(key.reducer)

    def _editors(self) -> Iterator[Part]:
        key = self.key
        yield from pieces.origin(key)
        name = self._name_edit = pieces.name_edit(
            self._workspace, tr("Key name"), lambda: self._now().name, self._rename
        )
        name.setReadOnly(bool(key.locked))
        is_drawn = self._workspace.document.can(Capability.FORMS)
        scope = Scope(self._workspace, bool(key.locked), has_fields=is_drawn, is_key=True)
        types = TypeEditor(
            scope, lambda: parse_schema(self._now().type), self._retype, takes_python=True
        )
        self._reducer = Choice(tr("A new value"), self._reducers)
        self._reducer.setEnabled(not key.locked)
        self._reducer.chosen.connect(self._set_reducer)
        line = row(labelled(tr("Name"), name), labelled(tr("Type"), types.choice))
        line.setStretch(0, 1)
        line.setStretch(1, 1)
        yield frame(column(line, types, types.optional, spacing=S))
        types.refresh()
        yield labelled(tr("A new value"), self._reducer)
        if is_drawn:
            yield self._form()
        yield row(None, button(tr("Delete the key"), self._remove, "small", "trash"))

    def _reducers(self) -> list[tuple[str, str]]:
        functions = [
            (name, tr("is merged by {function}", function=name))
            for name in _functions(self._project.code)
        ]
        return [
            ("", tr("replaces the old one")),
            ("add", tr("is added to the old one (add)")),
            ("add_messages", tr("is appended as messages (add_messages)")),
            *functions,
        ]

    def _form(self) -> Form:
        binding = bind_record(self._workspace, self.key)

        def write(changed: Settings, merge: Hashable) -> None:
            if DESCRIPTION.key in changed:
                text = changed[DESCRIPTION.key] or ""
                edits.update(self._project, self._graph, self.key, merge, description=text)
            else:
                binding.write(changed, merge)

        fields = (DESCRIPTION, *(replace(field, advanced=True) for field in binding.fields()))
        return Form(
            replace(
                binding,
                fields=lambda: fields,
                read=lambda: {**binding.read(), DESCRIPTION.key: self._now().description},
                write=write,
            ),
            S,
        )

    def _retype(self, schema: Schema, renamed: Renamed) -> None:
        key = self._now()
        with self._workspace.editing():
            part = self._workspace.part(key, self._graph)
            schema_edits.set_key_type(part, key.name, schema.annotation, renamed)

    def _set_reducer(self, reducer: str) -> None:
        with self._workspace.editing():
            edits.update(self._project, self._graph, self.key, None, reducer=reducer)
        self._refresh()

    def _rename(self, name: str) -> None:
        workspace, old = self._workspace, self._now().name
        if is_written(workspace.document):
            from studio.ui.inspector.key_renaming import rename_in_code

            rename_in_code(self._shell, workspace.document, self._graph, old, name, {})
            return
        mentions: list[renaming.Mention] = []
        with workspace.editing("Rename key"):
            mentions = renaming.rename_key(self._project, workspace.kinds, self._graph, old, name)
        if mentions and self._now().name == name:
            first = mentions[0]
            lines = [
                f"{m.node or tr('Shared code')}:{m.line}  {m.text[:70]}"
                for m in mentions[:_MENTIONS_LISTED]
            ]
            heading = tr(
                "Lines of your code that still name “{key}”: {count}", key=old, count=len(mentions)
            )
            show = partial(workspace.go_to, first.graph, first.record, first.field, first.line)
            self._shell.notify(
                "\n".join([heading, *lines]), "warning", [(tr("Show"), show)], "rename"
            )

    def _remove(self) -> None:
        self.highlight(False)
        with self._workspace.editing("Delete"):
            edits.remove(self._project, self._graph, [self.key])


def _functions(code: str) -> list[str]:
    """The functions of two arguments in the shared code, which could be reducers."""
    return re.findall(r"^def (\w+)\([^,)]+(?:\[.*\])?,[^)]+\)", code, re.MULTILINE)
