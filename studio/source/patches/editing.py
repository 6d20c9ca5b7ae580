"""Carries one edit of the model into the code.

Each round patches what differs and reads the program again, so the graph always comes from
the code, and a patch with any other effect than the wanted one is refused.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, sentences
from studio.model.kinds import Kinds
from studio.model.project import Change, Project
from studio.model.records import Edge, Node, Note, Record, Resource, Router, StateKey
from studio.source.lint import wrong_names
from studio.source.patches import state_keys
from studio.source.patches.applying import OTHER_EFFECT, followed, new_code, patched
from studio.source.patches.key_uses import added_key
from studio.source.patches.new_parts import add_parts, give_routes
from studio.source.patches.removal import check_unnamed, node_removals
from studio.source.patches.renaming import rename
from studio.source.patches.splices import Patch, refusal
from studio.source.patches.wiring import DesiredGraph, edge_patches, match_routers, router_patches
from studio.source.reader.graph_code import GraphCode
from studio.source.reader.reading import Reading
from studio.source.text import Place

_MAX_ROUNDS = 200

Pair = tuple[Record | None, Record | None]


def patch_program(
    reading: Reading,
    project: Project,
    kinds: Kinds,
    changes: Sequence[Change],
    answers: state_keys.Answers,
) -> Reading:
    """Patches the program to match the edited `project`, or raises `StudioError`."""
    give_routes(project, kinds, list(changes))
    edited = _net_changes(changes)
    if not edited:
        return reading
    with followed():
        return _carry_out(_Patcher(reading, project, kinds, answers), changes, edited)


def _carry_out(
    patcher: _Patcher, changes: Sequence[Change], edited: dict[str, list[Pair]]
) -> Reading:
    created = {change.graph for change in changes if change.part == "graph"}
    pairs = [pair for graph in edited.values() for pair in graph]
    adds_code = any(isinstance(new, Node | Router) and old is None for old, new in pairs)
    if not adds_code and any(isinstance(old or new, Resource) for old, new in pairs):
        raise StudioError(
            ErrorCode.EDIT, "A hand-written program sets up its models and tools in its own code."
        )
    for name in edited.keys() - created:
        if name not in patcher.reading.graph_codes:
            raise StudioError(
                ErrorCode.EDIT, "This graph has no builder in the code that could be edited."
            )
        patcher.rewire(name, edited[name])
    patcher.check_nodes()
    if not adds_code:
        patcher.check_names()
    for name in edited.keys() - created:
        for old, new in edited[name]:
            if isinstance(old, Node | Router) and new and old.settings != new.settings:
                patcher.change_code(name, old, new)
    return patcher.reading


def _net_changes(changes: Sequence[Change]) -> dict[str, list[Pair]]:
    ends: dict[tuple[str, int], Pair] = {}
    for change in changes:
        if change.part == "option":
            raise StudioError(
                ErrorCode.EDIT, "A hand-written graph keeps its name and shared code in its files."
            )
        if change.part == "record" and not isinstance(change.old or change.new, Note):
            key = change.graph, change.key
            ends[key] = (ends[key][0] if key in ends else change.old, change.new)
    edited = defaultdict(list)
    for (graph, _), (old, new) in ends.items():
        if old != new:
            edited[graph].append((old, new))
    return edited


class _Patcher:
    def __init__(
        self, reading: Reading, project: Project, kinds: Kinds, answers: state_keys.Answers
    ) -> None:
        self.reading = replace(reading)  # The copy looks at the related files afresh.
        self._before = reading
        self._project = project
        self._kinds = kinds
        self._answers = answers
        self._touched: list[Place] = []

    def rewire(self, name: str, pairs: list[Pair]) -> None:
        graph = self._project.graphs[name]
        nodes = [(old, new) for old, new in pairs if isinstance(old or new, Node)]
        names = {
            old.name: new.name
            for old, new in nodes
            if isinstance(old, Node) and isinstance(new, Node) and old.name != new.name
        }
        for old_name, new_name in names.items():
            self._rename(name, old_name, new_name)
        for old, new in pairs:
            if isinstance(old or new, StateKey):
                self._change_key(name, old, new)
        desired = DesiredGraph.of(graph, [(_renamed(old, names), new) for old, new in pairs])
        if desired.deleted:
            check_unnamed(self.reading, self.reading.graph_codes[name], desired.deleted)
        self._settle(name, partial(router_patches, desired=desired))
        for old, new in pairs:
            if isinstance(old, Node | Router) and old.kind != getattr(new, "kind", old.kind):
                raise StudioError(
                    ErrorCode.EDIT, "A hand-written part cannot change its kind. Add a new one."
                )
        added = [new for old, new in pairs if old is None and isinstance(new, Node | Router)]
        for sort in (Node, Router):
            if parts := [part for part in added if isinstance(part, sort)]:
                self._add(name, parts)
        self._settle(name, partial(node_removals, deleted=desired.deleted))
        self._settle(name, partial(edge_patches, desired=desired))

    def check_nodes(self) -> None:
        before, now = self._before.graph_codes, self.reading.graph_codes
        for name in self._project.graphs.keys() & now.keys() & before.keys():
            wanted, found = self._project.graphs[name], now[name].graph
            for one, other in ((wanted, found), (found, wanted)):
                if any(not node.locked and not other.has(node.name) for node in one.nodes):
                    raise refusal(OTHER_EFFECT, self._touched)
            if _invariants(before[name], now[name]) != _invariants(now[name], before[name]):
                raise refusal(OTHER_EFFECT, self._touched)
        if self._project.root.name not in now:
            raise refusal(OTHER_EFFECT, self._touched)

    def check_names(self) -> None:
        known = Counter((x.graph, x.code) for x in wrong_names(self._before))
        for problem in wrong_names(self.reading):
            known[problem.graph, problem.code] -= 1
            if known[problem.graph, problem.code] < 0:
                message = sentences(Text("That would break the program."), problem.message)
                raise refusal(message, self._touched)

    def change_code(self, name: str, old: Node | Router, new: Record) -> None:
        graph_code, code = self.reading.graph_codes[name], new.settings.get("code")
        if {**old.settings, "code": code} != new.settings or not isinstance(code, str):
            raise StudioError(
                ErrorCode.EDIT,
                "Only this part's function can be edited here. The rest is in the code.",
            )
        if isinstance(new, Node):
            function = graph_code.nodes[new.name].outcomes.function
        else:
            assert isinstance(new, Router)
            function = graph_code.routers[
                match_routers(graph_code, [new])[new.id].id
            ].outcomes.function
        patch = new_code(function.place if function and "code" in old.settings else None, code)
        self._apply([patch])
        if (name, getattr(new, "name", "")) not in self.reading.added:
            self.reading.added = frozenset()
        if name not in self.reading.graph_codes:
            raise refusal(OTHER_EFFECT, [patch[0].about])

    def _rename(self, name: str, old: str, new: str) -> None:
        def patches(reading: Reading, graph_code: GraphCode) -> Iterator[Patch]:
            if old in graph_code.nodes:
                yield rename(reading, graph_code, old, new)

        self._settle(name, patches)
        if new not in self.reading.graph_codes[name].nodes:
            raise refusal(OTHER_EFFECT, self._touched)
        self._keep_new(name, old, new)

    def _keep_new(self, name: str, old: str, new: str) -> None:
        if (name, old) in self.reading.added:
            self.reading.added = self.reading.added - {(name, old)} | {(name, new)}

    def _change_key(self, name: str, old: Record | None, new: Record | None) -> None:
        reading, graph_code = self.reading, self.reading.graph_codes[name]
        if isinstance(old, StateKey) and isinstance(new, StateKey):
            for step in (replace(new, name=old.name), new):
                if step != old:
                    reading, graph_code = self.reading, self.reading.graph_codes[name]
                    self._apply(
                        [state_keys.change_key(reading, graph_code, old, step, self._answers)]
                    )
                    self._keep_new(name, added_key(old.name), added_key(step.name))
                    old = step
        elif isinstance(old, StateKey):
            self._settle(name, partial(state_keys.remove_key, name=old.name))
        elif isinstance(new, StateKey) and new.name not in graph_code.schema.keys:
            self._apply([state_keys.add_key(reading, graph_code, new)])
            self.reading.added |= {(name, added_key(new.name))}

    def _add(self, name: str, parts: Sequence[Node | Router]) -> None:
        graph_code = self.reading.graph_codes[name]
        names = [part.name for part in parts if isinstance(part, Node)]
        if taken := next((each for each in names if each in graph_code.nodes), None):
            raise StudioError(
                ErrorCode.EDIT, "Delete “{node}” first, then add the new node.", node=taken
            )
        self._apply([add_parts(self.reading, graph_code, self._project, self._kinds, parts)])
        self.reading.added |= {(name, each) for each in names}

    def _settle(self, name: str, patches: Callable[[Reading, GraphCode], Iterable[Patch]]) -> None:
        seen = []
        for _ in range(_MAX_ROUNDS):
            if name not in self.reading.graph_codes or self.reading.texts in seen:
                break
            seen.append(self.reading.texts)
            if not (found := list(patches(self.reading, self.reading.graph_codes[name]))):
                return
            self._apply(found)
        raise refusal(OTHER_EFFECT, self._touched)

    def _apply(self, patches: list[Patch]) -> None:
        places = [splice.about for patch in patches for splice in patch]
        self._touched += places
        if outside := [place for place in places if place.file.path not in self.reading.texts]:
            raise refusal(Text("That name is spelled where it cannot be patched."), outside)
        self.reading = patched(self.reading, patches)


def _invariants(graph_code: GraphCode, other: GraphCode) -> object:
    """The locked statements and the nodes' functions, which no edit may change."""
    kept = (code for name, code in graph_code.nodes.items() if name in other.nodes)
    functions = [code.outcomes.function and code.outcomes.function.name for code in kept]
    return len(graph_code.gaps), Counter(functions)


def _renamed(record: Record | None, names: dict[str, str]) -> Record | None:
    if not isinstance(record, Edge):
        return record
    sources = tuple(names.get(source, source) for source in record.sources)
    return replace(record, sources=sources, target=names.get(record.target, record.target))
