"""What an edit of a drawn project means for its state keys, done in the same undo step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from studio.model.graph import Graph
from studio.model.kinds.key_types import as_list, is_context
from studio.model.kinds.key_usage import (
    graph_parts,
    keys_in_code,
    keys_named,
    keys_needed,
    passes_by_name,
)
from studio.model.kinds.part import KindLookup, Part
from studio.model.project import Change, Project
from studio.model.records import Edge, EdgeKind, Node, Record, Router, StateKey

_SIDES = ("input", "output")
_SHARED_SETTINGS = ("context", "default")


class Nesting:
    """Which graphs run which, where keys pass between them by name."""

    def __init__(self, project: Project, kinds: KindLookup) -> None:
        self._pairs = [
            (outer, project.graphs[node.subgraph])
            for outer in project.graphs.values()
            for node in outer.nodes
            if node.subgraph and passes_by_name(Part(project, kinds, outer, node))
        ]

    def parents(self, graph: Graph) -> list[Graph]:
        return [outer for outer, inner in self._pairs if inner is graph]

    def children(self, graph: Graph) -> list[Graph]:
        return [inner for outer, inner in self._pairs if outer is graph]

    def sharing(self, graph: Graph, key: str) -> list[Graph]:
        """`graph`, and the parents and subgraphs that pass this key to it and back."""
        found = [graph]
        for each in found:
            linked = dict.fromkeys((*self.parents(each), *self.children(each)))
            found += [other for other in linked if key in other.state and other not in found]
        return found

    def within_reach(self, graph: Graph, upwards: bool) -> dict[str, list[Graph]]:
        """The keys above or below a graph, each with the graphs on the way to the nearest one."""
        found: dict[str, list[Graph]] = {}
        ways, seen = [[graph]], [graph]
        for way in ways:
            for other in self.parents(way[-1]) if upwards else self.children(way[-1]):
                if other not in seen:
                    seen.append(other)
                    ways.append([*way, other])
                    found = dict.fromkeys(other.state, ways[-1]) | found
        return found

    def offered(self, graph: Graph) -> dict[str, list[Graph]]:
        """The keys that a graph can take by using them, each with the way to it."""
        return self.within_reach(graph, False) | self.within_reach(graph, True)


def shared_copy(key: StateKey) -> StateKey:
    """A key as another graph declares it."""
    settings = {name: key.settings[name] for name in _SHARED_SETTINGS if name in key.settings}
    return replace(key, id=0, span=None, locked="", settings=settings)


def keep_keys(project: Project, kinds: KindLookup, changes: Sequence[Change]) -> None:
    """Keep shared keys alike, share those that come into use, and drop unused starter keys."""
    edited = [
        (project.graphs[change.graph], change)
        for change in changes
        if change.part == "record" and change.graph in project.graphs
    ]
    parts = [(g, c) for g, c in edited if isinstance(c.old or c.new, Node | Router | Edge)]
    # A graph that arrives whole, as from the clipboard, has the keys that it was made with.
    if edited and len(project.graphs) > 1 and not any(c.part == "graph" for c in changes):
        sharer = _Sharer(project, kinds, {change.key for _, change in edited})
        for graph, change in edited:
            if isinstance(change.new, StateKey) and graph.get(change.key):
                sharer.follow(graph, change.old, change.new)
        for graph, change in parts:
            if record := graph.get(change.key):
                sharer.supply(graph, change.old, record)
    if project.starter_keys:
        for graph, change in parts:
            edge = graph.get(change.key)
            if isinstance(edge, Edge) and edge.kind is EdgeKind.SEND and graph.node(edge.target):
                _collect_results(project, kinds, graph, edge.target)
        names = {key.name for key in project.starter_keys.values()}
        before = (Part(project, kinds, g, change.old) for g, change in parts if change.old)
        _drop_starters(project, kinds, {key for part in before for key in keys_needed(part, names)})


class _Sharer:
    def __init__(self, project: Project, kinds: KindLookup, edited: set[int]) -> None:
        self._project, self._kinds, self._edited = project, kinds, edited
        self._nesting = Nesting(project, kinds)

    def follow(self, graph: Graph, old: StateKey | None, new: StateKey) -> None:
        """Carry a key's change to the graphs that share it. One that differed stays as it is."""
        if old and old.name == new.name:
            for other in self._nesting.sharing(graph, new.name)[1:]:
                if _meaning(other.state[new.name]) == _meaning(old) != _meaning(new):
                    self._declare(other, new, is_starter=False)
            return
        is_blank = old is None or _meaning(old) == _meaning(StateKey(old.name))
        way = self._nesting.offered(graph).get(new.name) if is_blank else None
        if way and way[-1].state[new.name].id not in self._edited:
            self._bring(new.name, way)
        for inner in self._nesting.children(graph):
            parts = graph_parts(self._project, self._kinds, inner)
            if new.name not in inner.state and any(keys_needed(p, [new.name]) for p in parts):
                self._bring(new.name, [inner, graph])

    def supply(self, graph: Graph, old: Record | None, new: Record) -> None:
        """Give a graph the keys of its parents and subgraphs that a part has begun to use."""
        for upwards, uses in ((True, keys_needed), (False, keys_named)):
            ways = self._nesting.within_reach(graph, upwards)
            if missing := ways.keys() - graph.state.keys():
                now = uses(self._part(graph, new), missing)
                before = uses(self._part(graph, old), missing) if old else set()
                for name in sorted(now - before):
                    self._bring(name, ways[name])

    def _part(self, graph: Graph, record: Record) -> Part:
        return Part(self._project, self._kinds, graph, record)

    def _bring(self, name: str, way: list[Graph]) -> None:
        """Declare the key of the last of these graphs in the others."""
        for graph in way[:-1]:
            own = graph.state.get(name)
            is_starter = own is None or self._project.is_starter(own)
            self._declare(graph, way[-1].state[name], is_starter)

    def _declare(self, graph: Graph, model: StateKey, is_starter: bool) -> None:
        key, own = shared_copy(model), graph.state.get(model.name)
        if own:
            marks = {side: own.settings[side] for side in _SIDES if side in own.settings}
            key = replace(key, id=own.id, description=own.description or key.description)
        else:
            marks = dict.fromkeys(self._marked_sides(graph, key), True)
        key = self._project.put(graph, replace(key, settings={**key.settings, **marks}))
        if is_starter:
            self._project.starter_keys[key.id] = key

    def _marked_sides(self, graph: Graph, key: StateKey) -> Iterable[str]:
        """Where a subgraph passes only its marked keys, a key that it shares needs the mark."""
        keys = graph.state.values() if self._nesting.parents(graph) and not is_context(key) else ()
        return (side for side in _SIDES if any(each.settings.get(side) is True for each in keys))


def _meaning(key: StateKey) -> object:
    return key.type, key.reducer, [key.settings.get(name) for name in _SHARED_SETTINGS]


def _collect_results(project: Project, kinds: KindLookup, graph: Graph, name: str) -> None:
    """Make lists of the starter keys that only this node uses, now that a map leads to it."""
    parts = graph_parts(project, kinds, graph)
    node = next(part for part in parts if part.record is graph.node(name))
    for _, field, (_, named) in node.references("key"):
        key = graph.state.get(named)
        if not (field.collects and key and project.is_starter(key)) or key.reducer:
            continue
        if not any(keys_named(part, [named]) for part in parts if part is not node):
            listed = replace(key, type=as_list(key.type), reducer="add")
            project.starter_keys[key.id] = project.put(graph, listed)


def _drop_starters(project: Project, kinds: KindLookup, names: set[str]) -> None:
    """Drop the starter keys of these names that nothing uses, in subgraphs before parents."""
    names -= keys_in_code(project.code, names)
    while names:
        unused = [
            (g, key) for g in project.graphs.values() for key in _unused(project, kinds, g, names)
        ]
        for graph, key in unused:
            project.drop(graph, key)
        names = {key.name for _, key in unused}


def _unused(project: Project, kinds: KindLookup, graph: Graph, names: set[str]) -> list[StateKey]:
    keys = (graph.state[name] for name in names if name in graph.state)
    left = {key.name for key in keys if project.is_starter(key)}
    for part in graph_parts(project, kinds, graph) if left else ():
        left -= keys_needed(part, left)
        if not left:
            return []
    for outer in project.graphs.values() if left else ():
        for node in (node for node in outer.nodes if node.subgraph == graph.name):
            mapped = Part(project, kinds, outer, node).references("subgraph_key")
            left -= {name for *_, (_, name) in mapped}
    return [graph.state[name] for name in sorted(left)]
