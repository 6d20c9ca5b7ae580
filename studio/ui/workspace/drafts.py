"""Typed text that the document has refused so far, kept until it is put right."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QObject, Signal

from studio.documents.recovery import Draft
from studio.model.project import Project
from studio.model.records import Node, Router

Place = tuple[int | None, str]
"""A record's id, and the key of one of its fields."""


class Drafts(QObject):
    changed = Signal()

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self.texts: dict[Place, str] = {}

    def put(self, place: Place, text: str) -> None:
        if self.texts.get(place) != text:
            self.texts[place] = text
            self.changed.emit()

    def drop(self, *places: Place) -> None:
        if [self.texts.pop(place) for place in places if place in self.texts]:
            self.changed.emit()

    def by_name(self) -> Iterator[Draft]:
        """The drafts by the names of their nodes, since ids do not outlive the window."""
        for (record_id, field), text in self.texts.items():
            for graph in self._project.graphs.values():
                match graph.get(record_id or 0):
                    case Node() as node:
                        yield Draft(graph.name, node.name, None, field, text)
                    case Router() as router:
                        index = graph.routers_from(router.source).index(router)
                        yield Draft(graph.name, router.source, index, field, text)

    def restore(self, drafts: Iterable[Draft]) -> list[tuple[str, int, str]]:
        """Put back the drafts that still have a place, and return their graph, record and field."""
        found = []
        for name, node, index, field, text in drafts:
            if graph := self._project.graphs.get(name):
                owners = [graph.node(node)] if index is None else graph.routers_from(node)[index:]
                if record := next(iter(owners), None):
                    self.put((record.id, field), text)
                    found.append((name, record.id, field))
        return found
