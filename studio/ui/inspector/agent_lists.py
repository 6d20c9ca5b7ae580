"""A hand-written agent's tools and middleware, as lists that patch its code."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from studio.core.errors import StudioError
from studio.model.agents import agent_of
from studio.model.fields import Control, Field
from studio.model.records import Settings
from studio.protocol.graphs import AgentPart
from studio.source.patches.agents.editing import AgentEditor
from studio.source.patches.agents.middleware import form_fields
from studio.source.patches.agents.outline import ItemOutline
from studio.source.patches.agents.tools import program_tools
from studio.ui.forms.binding import Binding
from studio.ui.forms.form import Form
from studio.ui.forms.pieces import Live, section
from studio.ui.inspector.agent_edits import Act, AgentEdits
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.lists import Entry
from studio.ui.kit.theme import XS, S
from studio.ui.kit.widgets import (
    ElidedLabel,
    Glyph,
    Part,
    add_gradually,
    button,
    check_box,
    column,
    frame,
    label,
    row,
    selectable,
)

_NAME = Field("name", "Name", placeholder="look_up_order")
_TOOL = Field("python", "Tool", Control.EXPRESSION, placeholder="TavilySearch(max_results=3)")
_AT_ONCE = 12
_GONE = ItemOutline("", None, False, False, "")


class _List(QWidget):
    """Rows that can be moved and removed. One at a time is open, and shows its form."""

    field: str
    """It is also the name of the list in `AgentInfo`."""

    def __init__(self, edits: AgentEdits, title: str, add: str) -> None:
        super().__init__()
        self._edits = edits
        self._open = next((int(key.split()[1]) for key in edits.drafts(self.field)), -1)
        adder = button(add, lambda: self._pick(adder, add), "small")
        self._rows = Live(edits.workspace, self._shape, self._build, XS)
        rest = Live(edits.workspace, lambda: list(self._others()), self._notes, XS)
        self.setLayout(column(section(title, adder), self._rows, rest))

    def _entries(self) -> list[Entry]:
        raise NotImplementedError

    def _values(self, item: ItemOutline) -> list[tuple[Field, object]]:
        raise NotImplementedError

    def _set(self, index: int, key: str, value: Any, editor: AgentEditor) -> None:
        raise NotImplementedError

    def _switches(self, name: str) -> Iterator[Part]:
        yield from ()

    def _switch_row(self, name: str) -> Live:
        def shape() -> bool:
            return name in self._edits.outline.approved

        return Live(self._edits.workspace, shape, partial(self._switches, name))

    @property
    def _items(self) -> list[ItemOutline]:
        return self._edits.outline.lists[self.field]

    def _shape(self) -> object:
        return len(self._items), self._open, self._edits.choices_made

    def _item(self, index: int) -> ItemOutline:
        return next(iter(self._items[index:]), _GONE)

    def _pick(self, over: QWidget, title: str) -> None:
        Picker(over, title, self._entries(), QPoint(over.width() - 340, 24))

    def _build(self) -> Iterator[Part]:
        if count := len(self._items):
            # A list that is in sight would lose its scroll position if it came back short.
            at_once = count if self.isVisible() else max(_AT_ONCE, self._open + 1)
            rows = frame(column(spacing=XS))
            add_gradually(rows, map(self._row, range(count)), at_once, _AT_ONCE)
            yield rows

    def _row(self, index: int) -> QWidget:
        head = partial(self._head, index)
        layout = column(Live(self._edits.workspace, partial(self._item, index), head, 0))
        if index == self._open:
            layout.addWidget(self._form(index))
        layout.setContentsMargins(10, 2, 8, 8)
        return frame(layout, "box")

    def _head(self, index: int) -> Iterator[Part]:
        item, field = self._item(index), self.field
        line = row(ElidedLabel(item.name, "strong"), spacing=0)
        line.setStretch(0, 1)

        def add(text: str, glyph: str, act: Act) -> None:
            line.addWidget(button(text, partial(self._change, act), "icon", glyph))

        if item.can_move_up:
            add(tr("Move {name} up", name=item.name), "arrow-up", lambda x: x.move_up(field, index))
        if item.code:
            toggle = partial(self._show_form, -1 if index == self._open else index)
            line.addWidget(
                button(tr("Edit {name}", name=item.name), toggle, "icon", "pencil-simple")
            )
        if item.is_listed:
            add(tr("Remove {name}", name=item.name), "x", lambda x: x.remove(field, index))
        yield line
        if item.detail:
            yield ElidedLabel(item.detail, "hint")
        if item.is_named:
            yield self._switch_row(item.name)
        if item.place and (index == self._open or not (item.is_listed and item.code)):
            yield row(self._edits.link(item.place), None)

    def _change(self, act: Act) -> None:
        self._show_form(-1)  # The rows are about to shift.
        self._edits.attempt(self.field, act)

    def _show_form(self, index: int) -> None:
        workspace = self._edits.workspace
        workspace.flush()
        self._edits.drop_drafts(self.field)
        self._open = index
        self._rows.refresh()

    def _form(self, index: int) -> Form:
        prefix = f"{self.field} {index} "  # A refused text is kept by its key, for this row only.

        def fields() -> list[Field]:
            return [replace(x, key=prefix + x.key) for x, _ in self._values(self._item(index))]

        def read() -> Settings:
            return {prefix + x.key: value for x, value in self._values(self._item(index))}

        def write(changed: Settings, merge: Hashable) -> None:
            for key, value in changed.items():
                act = partial(self._set, index, key.removeprefix(prefix), value)
                self._edits.patch(self.field, act, merge)

        return Form(self._edits.binding(fields, read, write), S)

    def _others(self) -> Iterator[AgentPart | str]:
        """What a library brings or a run has shown, and what else should be said."""
        graph = self._edits.workspace.project.graphs.get(self._edits.graph)
        if info := graph and agent_of(graph):
            listed = {item.name for item in self._items}
            yield from (part for part in getattr(info, self.field) if part.name not in listed)
            if self.field in info.unknown:
                yield tr("Only a run can tell the whole list.")
            elif not getattr(info, self.field):
                yield tr("None yet.")

    def _notes(self) -> Iterator[Part]:
        for each in self._others():
            if isinstance(each, str):
                yield label(each, "hint", wrap=True)
            else:
                why = tr("from the library") if each.is_added else tr("seen in a run")
                line = row(Glyph("lock-simple", "faint", 13), ElidedLabel(each.name, "muted"))
                line.setStretch(1, 1)
                lines = column(
                    row(line, label(why, "hint")), self._switch_row(each.name), spacing=XS
                )
                lines.setContentsMargins(10, 6, 10, 6)
                yield frame(lines, "box")

    def _ask(
        self,
        title: str,
        fields: list[Field],
        act: Callable[[Settings, AgentEditor], None],
        start: Settings,
    ) -> None:
        """Adds an item once its form is filled. `act` takes the values and the editor."""
        values, count = dict(start), len(self._items)
        dialog = _AddDialog(self._edits, title, fields, values, self.field, partial(act, values))
        if act is _new_tool:
            dialog.accepted.connect(partial(self._show_form, count))
        self._edits.shell.spawn(answered(dialog))


class _AddDialog(Dialog):
    """A form that stays open, with the reason, for as long as its edit is refused."""

    def __init__(
        self,
        edits: AgentEdits,
        title: str,
        fields: list[Field],
        values: dict[str, Any],
        field: str,
        act: Act,
    ) -> None:
        super().__init__(edits.shell, title)
        self._edits, self._field, self._act = edits, field, act

        def write(changed: Settings, merge: Hashable) -> None:
            values.update(changed)
            for key in [key for key, value in values.items() if value is None]:
                del values[key]

        workspace = edits.workspace
        form = Form(Binding(workspace, workspace.graph, lambda: fields, lambda: values, write))
        self._reason = selectable("", "bad")
        self.body.addWidget(form)
        self.body.addWidget(self._reason)
        self.add_buttons(tr("Add"))
        form.go_to("*", 0)

    def accept(self) -> None:
        self._edits.workspace.flush()
        try:
            self._edits.patch(self._field, self._act)
        except StudioError as error:
            if "shared" in error.values:
                self.reject()  # A notice asks for whom to make the change.
            self._reason.setText(translated(error))
            self.fit_height()
        else:
            super().accept()


class ToolList(_List):
    field = "tools"

    def __init__(self, edits: AgentEdits) -> None:
        super().__init__(edits, tr("Tools"), tr("Add a tool"))

    def _entries(self) -> list[Entry]:
        new, python = tr("A new @tool function"), tr("One line of Python")
        entries = [
            Entry(new, partial(self._ask, new, [_NAME], _new_tool, {}), "plus", "teal"),
            Entry(python, partial(self._ask, python, [_TOOL], _python_tool, {}), "code", "teal"),
        ]
        present = {item.name for item in self._items}
        for name, place in program_tools(self._edits.document.reading).items():
            if name not in present:
                add = partial(self._change, partial(AgentEditor.add_tool, name=name))
                entries.append(Entry(name, add, "wrench", "teal", place.where))
        return entries

    def _values(self, item: ItemOutline) -> list[tuple[Field, object]]:
        return [(Field("code", "Code", Control.CODE), item.code)] if item.code else []

    def _set(self, index: int, key: str, value: Any, editor: AgentEditor) -> None:
        editor.set_tool_code(self._item(index).name, value or "")

    def _switches(self, name: str) -> Iterator[Part]:
        def approve(wanted: bool) -> None:
            self._edits.attempt(self.field, lambda editor: editor.set_approval(name, wanted))
            box.setChecked(name in self._edits.outline.approved)

        if "middleware" in self._edits.outline.lists:
            box = check_box(tr("Needs approval"), approve)
            box.setAccessibleName(tr("{name} needs approval", name=name))
            box.setChecked(name in self._edits.outline.approved)
            yield row(box, None)

    def _others(self) -> Iterator[AgentPart | str]:
        yield from super()._others()
        if names := ", ".join(self._edits.outline.heirs["tools"]):
            yield tr("These sub-agents have the same tools: {names}.", names=names)
        if names := ", ".join(self._edits.outline.heirs["interrupt_on"]):
            yield tr("These sub-agents need the same approvals: {names}.", names=names)


def _new_tool(values: Settings, editor: AgentEditor) -> None:
    editor.new_tool(values.get(_NAME.key, "").strip())


def _python_tool(values: Settings, editor: AgentEditor) -> None:
    editor.add("tools", values.get(_TOOL.key, ""))


class MiddlewareList(_List):
    field = "middleware"

    def __init__(self, edits: AgentEdits) -> None:
        super().__init__(edits, tr("Middleware"), tr("Add middleware"))

    def _entries(self) -> list[Entry]:
        sort, *fields = form_fields(self._edits.workspace.kinds)
        entries = []
        for name, title in sort.choices:
            own = [
                replace(x, shown_if=None) for x in fields if x.shown_if and name in x.shown_if[1]
            ]
            start = {sort.key: name}
            if own:
                choose = partial(self._ask, tr(title), own, self._add, start)
            else:
                choose = partial(self._change, partial(self._add, start))
            entries.append(Entry(tr(title), choose, "stack", "accent"))
        return entries

    def _add(self, values: Settings, editor: AgentEditor) -> None:
        editor.add_middleware(self._edits.workspace.kinds, values)

    def _values(self, item: ItemOutline) -> list[tuple[Field, object]]:
        return [*item.values, (Field("the call", "Python", Control.EXPRESSION), item.code)]

    def _set(self, index: int, key: str, value: Any, editor: AgentEditor) -> None:
        if key.isidentifier():
            editor.set_middleware_value(index, key, value)
        else:
            editor.set_middleware(index, value or "")
