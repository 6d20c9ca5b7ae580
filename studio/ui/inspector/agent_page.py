"""The inspector's page for a card of an agent: its model, its tools or a sub-agent."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLabel, QWidget

from studio.documents.written import WrittenDocument
from studio.model.agents import TOOLS, Role, agent_of, form_of
from studio.model.fields import Control, Field
from studio.model.graph import Graph
from studio.model.records import Node, Settings
from studio.protocol.graphs import AgentInfo
from studio.source.patches.agents.outline import TextOutline
from studio.ui.forms import pieces
from studio.ui.forms.form import Form
from studio.ui.forms.pieces import Live, header, labelled, section
from studio.ui.inspector.agent_edits import AgentEdits
from studio.ui.inspector.agent_lists import MiddlewareList, ToolList
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS, S
from studio.ui.kit.widgets import ElidedLabel, Part, button, column, frame, label, row, selectable
from studio.ui.workspace.looks import Look
from studio.ui.workspace.shell import Shell

_FIELDS = {
    "model": Field("model", "Model", placeholder="The library's default"),
    "prompt": Field("prompt", "System prompt", Control.LONG_TEXT, placeholder="None yet"),
}
_SHARERS_SHOWN = 4


def agent_page(shell: Shell, card: Node) -> Iterator[Part]:
    workspace, role = shell.workspace, card.settings["role"]
    graph: Graph | None = workspace.graph
    looks = {
        Role.MODEL: Look(tr("The agent's model"), "", "sparkle", "accent"),
        Role.TOOLS: Look(tr("The agent's tools"), "", "wrench", "teal"),
        Role.SUBAGENT: Look(tr("Sub-agent"), "", "robot", "accent"),
    }
    yield header(looks[role], ElidedLabel(card.name))
    yield pieces.problem_list(workspace, partial(workspace.problems_at, card.name))
    if role == Role.SUBAGENT and (graph := workspace.project.inner(workspace.graph, card.name)):
        open_it = partial(workspace.open_path, (*workspace.path, card.name))
        yield button(tr("Open the graph inside"), open_it, "", "arrow-square-in")
    document, info = workspace.document, agent_of(graph) if graph else None
    if graph is None or info is None:
        yield from pieces.origin(card)
    elif document.why_no_edits:
        yield label(translated(document.why_no_edits), "hint", wrap=True)
        yield from _read_only(info, role)
    elif isinstance(document, WrittenDocument) and graph.name in document.reading.prebuilt.agents:
        edits = AgentEdits(shell, document, graph.name, card.id)
        yield Live(workspace, lambda: edits.outline.calls, partial(_other_ways, edits), XS)
        if role != Role.TOOLS:
            yield from (_TextField(edits, field) for field in _FIELDS)
        if role != Role.MODEL or not graph.has(TOOLS):
            yield ToolList(edits)
        if role != Role.TOOLS and "middleware" in edits.outline.lists:
            yield MiddlewareList(edits)
    elif form := form_of(graph):
        edit = partial(workspace.go_to, graph.name.rpartition("/")[0], form)
        yield button(tr("Edit this agent"), edit, "", "pencil-simple")
        yield from _read_only(info, role)
    else:
        yield label(tr("Only a run shows this graph, so it cannot be edited."), "hint", wrap=True)
        yield from _read_only(info, role)


def _other_ways(edits: AgentEdits) -> Iterator[Part]:
    edited, *others = edits.outline.calls
    if others:
        yield label(tr("This page edits the call at:"), "caution", wrap=True)
        yield row(edits.link(edited), None)
        yield label(tr("A run may make the agent with another:"), "caution", wrap=True)
        yield from (row(edits.link(place), None) for place in others)


def _read_only(info: AgentInfo, role: Role) -> Iterator[Part]:
    if role != Role.TOOLS:
        yield labelled(tr("Model"), _preview(info.model))
        yield labelled(tr("System prompt"), _preview(info.prompt))
    for title, parts, hidden_on in (
        (tr("Tools"), info.tools, Role.MODEL),
        (tr("Middleware"), info.middleware, Role.TOOLS),
    ):
        if parts and role != hidden_on:
            yield section(title)
            yield from (ElidedLabel(part.name) for part in parts)


def _preview(text: str) -> QLabel:
    return selectable(text[:2000], "preview")


class _TextField(QWidget):
    """The model's name or the prompt. One that is shared is locked until the user chooses."""

    def __init__(self, edits: AgentEdits, field: str) -> None:
        super().__init__()
        self._edits, self._field = edits, field
        self._placeholders: dict[int, set[str]] = {}
        """Those that each piece has had, so that one can be cut and pasted."""
        self._parts = (
            Live(edits.workspace, lambda: (self._is_locked, self._is_unknown), self._form),
            Live(edits.workspace, lambda: (self._is_locked, self._now), self._notes, XS),
        )
        self.setLayout(column(*self._parts, spacing=XS))

    @property
    def _now(self) -> TextOutline:
        return self._edits.outline.texts[self._field]

    @property
    def _is_locked(self) -> bool:
        return bool(self._now.sharers) and self._field not in self._edits.everywhere

    @property
    def _is_unknown(self) -> bool:
        return bool(self._now.argument and not self._now.pieces)

    def _fields(self) -> list[Field]:
        first, pieces = _FIELDS[self._field], self._now.pieces
        if len(pieces) < 2:
            return [first]
        return [
            replace(first, key=f"{first.key}{index or ''}", label=piece.name or first.label)
            for index, piece in enumerate(pieces)
        ]

    def _read(self) -> Settings:
        pairs = zip(self._fields(), self._now.pieces, strict=False)
        return {field.key: piece.literal.text for field, piece in pairs}

    def _write(self, changed: Settings, merge: Hashable) -> None:
        for index, piece in enumerate(self._now.pieces):
            self._placeholders.setdefault(index, set()).update(piece.literal.placeholders)
        ((key, text),) = changed.items()
        index = int(key.removeprefix(self._field) or 0)
        known = self._placeholders.get(index, ())
        self._edits.patch(
            self._field, lambda x: x.set_text(self._field, text or "", index, known), merge
        )

    def _form(self) -> Iterator[Part]:
        if not self._is_unknown:
            binding = self._edits.binding(self._fields, self._read, self._write)
            yield Form(replace(binding, locked=self._is_locked))

    def _notes(self) -> Iterator[Part]:
        now, link = self._now, self._edits.link
        if now.argument and not now.pieces:
            yield labelled(tr(_FIELDS[self._field].label), _preview(now.argument.text))
            yield row(label(tr("Only a run can tell this text."), "hint"), None)
            yield row(link(now.argument), None)
        for piece in now.pieces:
            if piece.variable:
                text = tr("It is used when {variable} is not set.", variable=piece.variable)
                yield label(text, "hint", wrap=True)
            if filled := sorted(piece.literal.placeholders):
                text = tr("The code fills in {names}.", names=", ".join(filled))
                yield label(text, "hint", wrap=True)
            yield row(link(piece.literal.place), None)
        if heirs := self._edits.outline.heirs.get(self._field):
            text = tr("These sub-agents use it too: {names}.", names=", ".join(heirs))
            yield label(text, "hint", wrap=True)
        if now.sharers:
            yield frame(column(*self._sharing(), spacing=XS, margin=S), "card")

    def _sharing(self) -> Iterator[Part]:
        yield label(tr("Other code uses this too:"), "caution", wrap=True)
        yield from (row(self._edits.link(x), None) for x in self._now.sharers[:_SHARERS_SHOWN])
        if self._is_locked:
            for_all = button(tr("Change it for all"), self._unlock)
            yield row(for_all, button(tr("Only this agent"), self._copy), None)

    def _unlock(self) -> None:
        self._edits.everywhere.add(self._field)
        for part in self._parts:
            part.refresh()

    def _copy(self) -> None:
        self._edits.attempt(self._field, lambda editor: editor.own_text(self._field))
