"""A project's graphs, and the transactions that change them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

from studio.core.errors import ErrorCode, StudioError
from studio.model.graph import Graph, R
from studio.model.records import Node, Point, Record, Resource, StateKey

ROOT = ""
"""The name of the top-level graph."""


@dataclass(frozen=True, slots=True)
class Change:
    """One value replaced. `None` on either side means that it does not exist."""

    graph: str
    part: Literal["record", "position", "option", "graph"]
    key: Any
    """A record's id, a node's name, an option's name, or `None` for a whole graph."""
    old: Any
    new: Any

    def inverse(self) -> Change:
        return Change(self.graph, self.part, self.key, self.new, self.old)


@dataclass(slots=True)
class Edit:
    """One undo step."""

    label: str
    changes: list[Change]
    merge: Hashable = None


Listener = Callable[[Sequence[Change]], None]


def revealed_name(graph: Graph, node: Node | Resource) -> str:
    return f"{graph.name}/{node.id}"


class Project:
    def __init__(self, first_id: int = 1) -> None:
        self.graphs: dict[str, Graph] = {ROOT: Graph(ROOT)}
        self.revealed: dict[str, Graph] = {}
        """Read-only graphs inside nodes, which follow from a run or a form. They are not saved."""
        self.tool_graphs: dict[tuple[str, ...], str | None] = {}
        """The graph of a tool that is shown at a path, where several tools may run theirs."""
        self.starter_keys: dict[int, StateKey] = {}
        """The keys that the editor added by itself, as it added them."""
        self.listeners: list[Listener] = []
        """Functions that are called after each edit, undo and redo."""
        self.guards: list[Listener] = []
        """Functions that are asked before an edit is kept. One may add to it, or refuse it."""
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self._ids = itertools.count(first_id)
        self._open: list[Change] | None = None

    @property
    def root(self) -> Graph:
        return self.graphs[ROOT]

    @property
    def name(self) -> str:
        return str(self.root.options.get("name", ""))

    @property
    def code(self) -> str:
        """The Python that all nodes share."""
        return str(self.root.options.get("code", ""))

    def resources(self, section: str) -> Mapping[str, Resource]:
        return self.root.resources(section)

    def is_starter(self, key: StateKey) -> bool:
        """Whether the editor added the key, and the user has not changed it."""
        return self.starter_keys.get(key.id) == key

    def graph_at(self, path: Sequence[str]) -> Graph | None:
        """The graph inside the subgraph nodes of `path`; the root for an empty path."""
        graph: Graph | None = self.root
        for depth, name in enumerate(path, 1):
            graph = self.inner(graph, name) if graph else None
            if graph is None and (shown := self.tool_graphs.get(tuple(path[:depth]))):
                graph = self.graphs.get(shown)
        return graph

    def graphs_run_by(self, node: Node) -> list[str]:
        """The names of its subgraph and of those of its tools, and of their tools in turn."""
        names, settings, seen = [], [node.settings], set()
        for each in settings:
            if isinstance(name := each.get("graph"), str) and name:
                names.append(name)
            listed = each.get("tools")
            for tool in map(str, listed) if isinstance(listed, list | tuple) else ():
                if tool not in seen and (found := self.resources("tools").get(tool)):
                    seen.add(tool)
                    settings.append(found.settings)
        return names

    def inner(self, graph: Graph, name: str) -> Graph | None:
        """The graph inside a node, whether it was drawn, read from code or revealed by a run."""
        node = graph.node(name)
        if node and node.inside:
            return self.graphs.get(node.inside) or self.revealed.get(node.inside)
        shown = self.revealed.get(revealed_name(graph, node)) if node else None
        return shown if shown and shown.nodes else None

    def named(self, name: str) -> Graph:
        """The graph that a `Change` names."""
        return self.revealed.get(name) or self.graphs[name]

    @contextmanager
    def edit(self, label: str, merge: Hashable = None) -> Iterator[None]:
        """Make the changes inside one undo step, or none of them on an error.

        Edits nest. Consecutive edits with the same `merge` key become one step.
        """
        outermost = self._open is None
        changes = self._open = [] if self._open is None else self._open
        start = len(changes)
        try:
            yield
            if outermost and changes:
                self._refuse_locked(changes)
                for guard in self.guards:
                    guard(changes)
        except BaseException:
            while len(changes) > start:
                self._apply(changes.pop().inverse())
            raise
        finally:
            if outermost:
                self._open = None
        if outermost and changes:
            self._remember(Edit(label, list(changes), merge))
            self._tell(changes)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Make changes that are not the user's: listeners are told, and nothing can be undone."""
        changes: list[Change] = []
        outer, self._open = self._open, changes
        try:
            yield
        finally:
            self._open = outer
        if changes:
            self._tell(changes)

    def put(self, graph: Graph, record: R) -> R:
        """Add a record that has no id yet, or replace the one with its id."""
        if not record.id:
            record = replace(record, id=next(self._ids))
        self._change(Change(graph.name, "record", record.id, graph.get(record.id), record))
        return record

    def drop(self, graph: Graph, record: Record) -> None:
        self._change(Change(graph.name, "record", record.id, graph.get(record.id), None))

    def place(self, graph: Graph, name: str, point: Point | None) -> None:
        self._change(Change(graph.name, "position", name, graph.positions.get(name), point))

    def set_option(self, graph: Graph, key: str, value: Any) -> None:
        self._change(Change(graph.name, "option", key, graph.options.get(key), value))

    def set_graph(self, name: str, graph: Graph | None) -> None:
        self._change(Change(name, "graph", None, self.graphs.get(name), graph))

    def undo(self) -> None:
        if self.done:
            self.undone.append(self.done.pop())
            self._replay([change.inverse() for change in reversed(self.undone[-1].changes)])

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.undone.pop())
            self._replay(self.done[-1].changes)

    def seal(self) -> None:
        """Keep the next edit from merging into the last one."""
        if self.done:
            self.done[-1].merge = None

    def _refuse_locked(self, changes: Sequence[Change]) -> None:
        for change in changes:
            if change.part != "position" and change.graph in self.revealed:
                raise StudioError(
                    ErrorCode.EDIT, "Only a run shows this graph, so it cannot be edited."
                )

    def _change(self, change: Change) -> None:
        # Outside an edit, a reader is building the project: there is nothing to undo or tell.
        if change.old != change.new:
            self._apply(change)
            if self._open is not None:
                self._open.append(change)

    def _apply(self, change: Change) -> None:
        if change.part == "record":
            self.named(change.graph).store(change.key, change.new)
        elif change.part == "graph":
            _assign(self.graphs, change.graph, change.new)
        else:
            graph = self.named(change.graph)
            table = graph.positions if change.part == "position" else graph.options
            _assign(table, change.key, change.new)

    def _remember(self, edit: Edit) -> None:
        last = self.done[-1] if self.done and not self.undone else None
        if last and edit.merge is not None and last.merge == edit.merge:
            last.changes += edit.changes
        else:
            self.done.append(edit)
        self.undone.clear()

    def _replay(self, changes: Sequence[Change]) -> None:
        for change in changes:
            self._apply(change)
        self.seal()
        self._tell(changes)

    def _tell(self, changes: Sequence[Change]) -> None:
        for listener in list(self.listeners):
            listener(changes)


def _assign(table: dict[str, Any], key: str, value: Any) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value
