"""What else uses the strings of one model call in hand-written code."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.paths import NodePath
from studio.documents.written import WrittenDocument
from studio.evals.prompts import Literal, Slot
from studio.source.patches.agents.agent import Agent
from studio.source.patches.agents.editing import AgentEditor
from studio.source.patches.agents.origins import other_uses
from studio.source.patches.agents.texts import written_texts
from studio.source.patches.applying import followed
from studio.source.text import Place


class Sharing:
    def __init__(self, document: WrittenDocument, card: NodePath) -> None:
        """`card` is the node that made the call."""
        self._document, self._reading = document, document.reading
        graph = document.project.graph_at(card[:-1])
        node = graph.node(card[-1]) if graph and card else None
        self._span = node.span if node else None
        is_agent = graph and graph.name in self._reading.prebuilt.agents
        self._agent = Agent(self._reading, graph.name) if graph and is_agent else None

    def own_models(self, slots: list[Slot]) -> list[Slot]:
        """Of the strings that name the same model, the call's own, if the code tells."""
        with followed():
            own = [slot for slot in slots if self._index(slot) is not None]
        places = {slot: place for slot in slots if (place := self._place(slot))}
        return own or [slot for slot in places if self._is_in_node(places[slot])] or slots

    def others(self, slots: Iterable[Slot]) -> list[Place]:
        """The other code that a change to these would reach."""
        places = {slot: place for slot in slots if (place := self._place(slot))}
        models = [place for slot, place in places.items() if slot.is_model]
        others = models if len(models) > 1 else []
        with followed():
            for slot, place in places.items():
                if self._agent and self._index(slot) is not None:
                    others += self._agent.sharers(_field(slot), place)
                else:
                    others += other_uses(self._reading, place, self._is_in_node)
        return others

    def can_change_own(self, texts: Mapping[Slot, str]) -> bool:
        with suppressed(ErrorCode.EDIT), followed():
            indexes = self._indexes(texts)
            _change(AgentEditor(self._reading, self._graph), texts, indexes)
            return True
        return False

    def change_own(self, texts: Mapping[Slot, str]) -> None:
        """Give the agent copies of what it shares, with the new texts, as one undo step."""
        with followed():
            indexes = self._indexes(texts)
        with self._document.editing_agent(self._graph) as editor:
            _change(editor, texts, indexes)

    @property
    def _graph(self) -> str:
        assert self._agent
        return self._agent.graph

    def _indexes(self, slots: Iterable[Slot]) -> dict[Slot, int]:
        found = {}
        for slot in slots:
            if (index := self._index(slot)) is None:
                raise StudioError(
                    ErrorCode.EDIT,
                    "{prompt} cannot be copied for this call alone. Do that in the code.",
                    prompt=slot.name,
                )
            found[slot] = index
        return found

    def _index(self, slot: Slot) -> int | None:
        """Which piece of the agent's prompt or model it is."""
        pieces = written_texts(self._agent, _field(slot)) if self._agent else []
        places = [piece.literal.place for piece in pieces]
        return places.index(place) if (place := self._place(slot)) and place in places else None

    def _place(self, slot: Slot) -> Place | None:
        assert isinstance(slot, Literal)
        if (module := self._reading.reader.modules.get(slot.file)) is None:
            return None
        start = slot.place.lineno, slot.place.col_offset
        alike = (node for node in ast.walk(module.file.tree) if isinstance(node, type(slot.place)))
        found = (Place(module.file, x) for x in alike if (x.lineno, x.col_offset) == start)
        return next(found, None)

    def _is_in_node(self, place: Place) -> bool:
        own, span = self._span, place.span
        return bool(own and own.file == span.file and own.line <= span.line <= own.end_line)


def _field(slot: Slot) -> str:
    return "model" if slot.is_model else "prompt"


def _change(editor: AgentEditor, texts: Mapping[Slot, str], indexes: Mapping[Slot, int]) -> None:
    for slot, text in texts.items():
        field, index = _field(slot), indexes[slot]
        literal = written_texts(editor.agent, field)[index].literal
        if isinstance(literal.place.node, ast.JoinedStr) or literal.format_keys is not None:
            # The editor takes a brace that is only text as one character.
            text = text.replace("{{", "{").replace("}}", "}")
        if editor.agent.sharers(field, literal.place):
            editor.own_text(field)
        editor.set_text(field, text, index)
