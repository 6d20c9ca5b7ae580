"""An open document, with what is shown and selected in it. Panels meet here, not in each other."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from PySide6.QtCore import QObject, Signal

from studio.core.errors import StudioError
from studio.core.paths import NodePath
from studio.documents.document import Capability, Document
from studio.model.graph import Graph, R
from studio.model.kinds import Control, NodeKind, Part, Problem, RouterKind
from studio.model.kinds.nesting import place_graph
from studio.model.project import Change, Project
from studio.model.records import TERMINALS, Edge, Node, Record, Resource, Router
from studio.ui.workspace.drafts import Drafts
from studio.ui.workspace.overlay import RunOverlay

Key = int | str
"""A part of the graph: a record's id, or `START` or `END`."""


class Workspace(QObject):
    changed = Signal(object)
    """Carries the list of `Change`s of an edit, undo, redo or reload."""
    node_renamed = Signal(str, str, str)
    """Carries the graph's name, and the node's old and new names. An undo emits it too."""
    path_changed = Signal()
    selection_changed = Signal()
    problems_changed = Signal()
    saved = Signal()
    refused = Signal(object)
    """Carries why an edit was not made. As a `Signal(str)` it would lose the translation."""
    reveal_requested = Signal()
    """The selection should be scrolled into view."""
    record_requested = Signal(object, str, int)
    """A record, or `None`, should be opened for editing, at this field and line if given."""
    line_requested = Signal(int)
    """The Python tab should show this line."""
    file_requested = Signal(object, int)
    """This line of the file at this path should be shown."""
    code_shown = Signal(object, object)
    """A `CodeEditor` now shows this `Source`, so its margin can take breakpoints."""
    listed = Signal(object, object)
    """The Python tab's editor now shows this `Module`."""
    highlight_requested = Signal(str)
    """The canvas should show who reads and writes this state key; nobody if it is empty."""
    sample_changed = Signal()
    keys_changed = Signal()
    """An API key was saved, which the checks should know."""
    flush_requested = Signal()
    open_requested = Signal(object)
    """The window should open this document, target or path in place of the current one."""

    def __init__(
        self, document: Document, parent: QObject | None = None, draft: Project | None = None
    ) -> None:
        """If a `draft` is given, it is edited in place of the document's project."""
        super().__init__(parent)
        self.document = document
        self.kinds = document.kinds
        self.project = draft or document.project
        self.overlay = RunOverlay(self)
        self.path: NodePath = ()
        """The subgraph nodes that lead to the graph on the canvas."""
        self.graph: Graph = self.project.root
        self.selection: tuple[Key, ...] = ()
        self.problems: list[Problem] = []
        self.sample: dict[str, Any] = {}
        """A real state, as plain values, on which prompts are previewed."""
        self.drafts = Drafts(self.project, self)
        self.project.listeners.append(self._follow)

    def close(self) -> None:
        self.project.listeners.remove(self._follow)

    def flush(self) -> None:
        """Put text that is still being typed into the model, before saving or running it."""
        self.flush_requested.emit()

    @contextmanager
    def editing(self, label: str = "Edit", merge: Hashable = None) -> Iterator[None]:
        """Make one undo step. If it is refused, the user is told why and nothing changes."""
        try:
            with self.project.edit(label, merge):
                yield
        except StudioError as error:
            self.refused.emit(str(error))

    def open_path(self, path: Sequence[str]) -> None:
        """Show the graph at `path`, or the nearest one above it that exists."""
        path = tuple(path)
        while (graph := self.project.graph_at(path)) is None:
            path = path[:-1]
        if path != self.path or graph is not self.graph:
            self.select([])
            self.path, self.graph = path, graph
            self.path_changed.emit()

    def select(self, keys: Iterable[Key], again: bool = False) -> None:
        """Select these parts. With `again`, panels are told even if nothing has changed."""
        selection = tuple(key for key in dict.fromkeys(keys) if self._exists(key))
        if again or selection != self.selection:
            self.flush()
            self.project.seal()
            self.selection = selection
            self.selection_changed.emit()

    def selected(self, table: type[R]) -> list[R]:
        records = (self.graph.get(key) for key in self.selection if isinstance(key, int))
        return [record for record in records if isinstance(record, table)]

    def has_selected(self, *tables: type[Record]) -> bool:
        records = (self.graph.get(key) for key in self.selection if isinstance(key, int))
        return any(isinstance(record, tables) for record in records)

    def selected_names(self, most: int | None = None) -> list[str]:
        """The selected nodes and terminals, in the order of their selection."""
        return list(islice(filter(None, map(self.name_of, self.selection)), most))

    def selected_paths(self) -> list[NodePath]:
        return [(*self.path, node.name) for node in self.selected(Node)]

    def has_one_node(self) -> bool:
        """Whether a node is selected, and nothing else."""
        return len(self.selection) == 1 and self.has_selected(Node)

    def key_of(self, name: str) -> Key:
        node = self.graph.node(name)
        return node.id if node else name

    def name_of(self, key: Key) -> str | None:
        if isinstance(key, str):
            return key
        record = self.graph.get(key)
        return record.name if isinstance(record, Node) else None

    def reveal(self, path: NodePath, field: str = "", line: int = 0) -> None:
        """Select a node and bring it into view; with `field`, open that in the inspector."""
        self.open_path(path[:-1])
        self.select([self.key_of(path[-1])])
        self.reveal_requested.emit()
        if field:
            self.record_requested.emit(self.graph.node(path[-1]), field, line)

    def path_to(self, graph_name: str) -> NodePath | None:
        """A path to one of the project's graphs; the current one if it leads there."""
        if graph_name == self.graph.name:
            return self.path
        queue: list[tuple[NodePath, Graph]] = [((), self.project.root)]
        seen = {self.project.root.name}
        for path, graph in queue:
            if graph.name == graph_name:
                return path
            for node in graph.nodes:
                if (inner := self.project.inner(graph, node.name)) and inner.name not in seen:
                    seen.add(inner.name)
                    queue.append(((*path, node.name), inner))
        return None

    def open_graph(self, name: str) -> None:
        path = self.path_to(name)
        if path is None and name in self.project.graphs:
            path = place_graph(self.project, self.kinds, name)
        self.open_path(path or ())

    def go_to(self, graph_name: str, record_id: int, field: str = "", line: int = 0) -> None:
        """Show any record where it is edited. The id 0 shows the project's own settings."""
        self.open_graph(graph_name)
        record = self.graph.get(record_id) or self.project.root.get(record_id)
        if isinstance(record, Router):
            self.select([self.key_of(record.source)])
        else:
            self.select([record_id] if isinstance(record, Node | Edge) else [])
        self.reveal_requested.emit()
        self.record_requested.emit(record, field, line)

    def part(self, record: Record, graph: Graph | None = None) -> Part:
        graph = self.project.root if isinstance(record, Resource) else graph or self.graph
        return Part(self.project, self.kinds, graph, record)

    def node_kinds(self) -> list[NodeKind]:
        """The kinds on offer. Hand-written Python takes none that is more than one node."""
        takes_any = self.document.can(Capability.SUBGRAPHS)
        return [kind for kind in self.kinds.nodes.values() if takes_any or kind.stands_alone]

    def router_kinds(self) -> list[RouterKind]:
        """The routers that can follow any node, without those that belong to a node kind."""
        owned = {kind.router for kind in self.kinds.nodes.values()}
        free = [kind for kind in self.kinds.routers.values() if kind.id not in owned]
        # In hand-written Python a router is code from the start, and has no form to fill in later.
        return [kind for kind in free if self.document.can(Capability.FORMS) or _is_code(kind)]

    def problems_at(self, name: str) -> list[Problem]:
        """The problems of a node of the graph shown, and of what leaves it."""
        return [p for p in self.problems if (p.graph, p.node) == (self.graph.name, name)]

    def set_sample(self, values: dict[str, Any]) -> None:
        self.sample = values
        self.sample_changed.emit()

    def _exists(self, key: Key) -> bool:
        return key in TERMINALS if isinstance(key, str) else self.graph.get(key) is not None

    def _follow(self, changes: Sequence[Change]) -> None:
        self.open_path(self.path)
        # Panels hear of the edit before they hear that what it removed has left the selection.
        selection = self.selection
        self.selection = tuple(filter(self._exists, selection))
        for change in changes:
            old, new = change.old, change.new
            if isinstance(old, Node) and isinstance(new, Node) and old.name != new.name:
                self.node_renamed.emit(change.graph, old.name, new.name)
        self.changed.emit(changes)
        if self.selection != selection:
            self.selection_changed.emit()


def _is_code(kind: RouterKind) -> bool:
    return any(field.control is Control.CODE for field in kind.fields)
