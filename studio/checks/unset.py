"""Forms that read a key before anything can have set it."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import networkx as nx

from studio.checks.steps import takes_one
from studio.checks.subject import Subject, code_of
from studio.compiler.forms import part_title
from studio.core.text import Text, listed, sentences
from studio.model import edits
from studio.model.fields import Field
from studio.model.graph import Graph
from studio.model.kinds import START, Fix, NodeKind, Part, Problem, RouterKind
from studio.model.kinds.key_types import holds_messages, is_context, is_pydantic, passed_keys
from studio.model.kinds.key_usage import keys_written
from studio.model.kinds.part import is_error_route
from studio.model.project import ROOT, Project
from studio.model.records import EdgeKind, Node, Resource


def unset_keys(subject: Subject) -> Iterator[Problem]:
    setting = _Setting(subject, {})
    for part in subject.drawn:
        if isinstance(part.record, Resource) or part.name not in subject.reachable:
            continue
        for holder, field, (_, key) in part.references("key"):
            if not _needs_value(part, field, key):
                continue
            if not setting.may_be_set(key, part.name, isinstance(part.record, Node)):
                message = Text(
                    "“{field}” in {part} reads “{key}”, which nothing can have set by then.",
                    field=Text(field.label),
                    part=part_title(part),
                    key=key,
                )
                yield holder.problem(
                    "unset-key",
                    sentences(message, setting.remedy(key, part.name)),
                    severity="warning",
                    field=field.key,
                    fix=setting.input_fix(key),
                )


def _needs_value(part: Part, field: Field, name: str) -> bool:
    key = part.keys.get(name)
    if key is None or field.access != "read" or is_context(key):
        return False
    if is_pydantic(part.graph) and key.settings.get("default"):
        return False
    if isinstance(part.kind, RouterKind) and name == part.kind.item_key(part):
        return False
    # A node may begin a list of its own, such as a conversation, with nothing in it.
    return not (key.reducer and name in part.usage().writes)


class _Setting:
    """What can have set each key of one graph."""

    def __init__(self, subject: Subject, others: dict[str, _Setting]) -> None:
        self._subject, self._graph, self._others = subject, subject.graph, others
        others[subject.graph.name] = self
        self._given: dict[str, bool] = {}
        self._before: dict[str, int] = {}

    def may_be_set(self, key: str, node: str, at_start: bool) -> bool:
        """Whether a key may have a value when a node starts, or else when it has ended."""
        subject, writers = self._subject, self._writers[key]
        if node in writers and not at_start:
            return True
        # A router at START goes by what the thread's earlier runs have left.
        if writers and (node == START or subject.open_ended):
            return True
        here = subject.paths.group([node])
        if any(subject.paths.after(writer) & here for writer in writers) or self._is_given(key):
            return True
        return bool(writers and self._beside(node) & subject.paths.group(writers))

    def remedy(self, key: str, node: str) -> str:
        if others := sorted(self._writers[key] - {node}):
            return Text(
                "It is set only in {nodes}. Lead through there first, or choose another key.",
                nodes=listed([f"“{name}”" for name in others[:3]]),
            )
        return Text("Set it in an earlier node, or choose another key.")

    def input_fix(self, key: str) -> Fix | None:
        if self._graph.name != ROOT:
            return None

        def mark(project: Project) -> None:
            # Once one key is marked, a run takes no other.
            for name, record in list(project.root.state.items()):
                if name == key or (name in self._graph.state and self._is_given(name)):
                    edits.configure(project, project.root, record, {"input": True})

        return Fix(Text("Make “{key}” an input", key=key), mark)

    @cached_property
    def _writers(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for part in (*self._subject.nodes.values(), *self._subject.routers):
            for key in keys_written(part, self._graph.state):
                found[key].add(part.name)
        return found

    @cached_property
    def _inputs(self) -> set[str]:
        return passed_keys(self._graph, "input")

    def _is_given(self, key: str) -> bool:
        if key not in self._given:
            self._given[key] = True  # A graph that holds itself is another check's to report.
            is_root = self._graph.name == ROOT
            self._given[key] = self._comes_with_run(key) if is_root else self._is_passed_in(key)
        return self._given[key]

    def _comes_with_run(self, key: str) -> bool:
        """Whether a key is an input, or is kept from an earlier turn of a conversation."""
        state, nodes = self._graph.state, self._subject.nodes
        writers = [nodes[name] for name in self._writers[key] if name in nodes]
        reads = {read for writer in writers for read in writer.usage().reads}
        chats = (name for name in reads if holds_messages(state.get(name)))
        if any(name in self._inputs and self._writers[name] for name in chats):
            return True
        if key not in self._inputs:
            return False
        if state[key].settings.get("input") or key in _example_keys(self._graph):
            return True
        # With no key marked, any is an input unless a form makes it from other keys.
        is_made = self._writers[key] and key not in reads and not any(map(code_of, writers))
        return not is_made or bool(state[key].reducer)

    def _is_passed_in(self, key: str) -> bool:
        if key not in self._inputs:
            return False
        project = self._subject.project
        tools = project.resources("tools").values()
        if any(tool.settings.get("graph") == self._graph.name for tool in tools):
            return True
        return any(
            self._of(outer)._passes(node, key)
            for outer in project.graphs.values()
            for node in outer.nodes
            if node.subgraph == self._graph.name
        )

    def _passes(self, node: Node, inner_key: str) -> bool:
        part, state = self._subject.nodes[node.name], self._graph.state
        pairs = part.kind.key_pairs(part, "input") if isinstance(part.kind, NodeKind) else None
        if pairs is not None:
            # The row that passes a key is checked where it stands.
            return any(inner == inner_key for _, inner in pairs)
        if inner_key not in state:
            senders = self._graph.edges_to(node.name)
            parts = (part for edge in senders for part in self._subject.parts_at(edge.sources[0]))
            return any("Send(" in code_of(part) for part in parts)
        has_default = is_pydantic(self._graph) and state[inner_key].settings.get("default")
        return bool(has_default) or self.may_be_set(inner_key, node.name, at_start=True)

    def _of(self, graph: Graph) -> _Setting:
        known = self._others.get(graph.name)
        return known or _Setting(replace(self._subject, graph=graph), self._others)

    def _beside(self, node: str) -> int:
        """The nodes that may run earlier than a node on a branch beside its own."""
        if node not in self._before:
            paths, found = self._subject.paths, 0
            here = paths.group([node])
            record = self._graph.node(node)
            waits = record is not None and record.settings.get("defer")
            for branches in self._forks:
                for branch in branches:
                    if paths.after(branch) & here or (waits and branch == node):
                        for other in branches - {branch}:
                            found |= paths.group([other]) | paths.after(other)
            without = nx.restricted_view(self._graph.nx, {node} - {START}, [])
            self._before[node] = found and found & paths.group(nx.descendants(without, START))
        return self._before[node]

    @cached_property
    def _forks(self) -> list[set[str]]:
        """The targets of each node that may start several at once."""
        forks = []
        for name in (START, *self._subject.nodes):
            edges = [edge for edge in self._graph.edges_from(name) if not is_error_route(edge)]
            choosers = [part for part in self._subject.parts_at(name) if part.routes]
            plain = [edge for edge in edges if edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN)]
            sends = any(edge.kind is EdgeKind.SEND for edge in edges)
            if len(plain) + len(choosers) > 1 or sends or not all(map(takes_one, choosers)):
                forks.append({edge.target for edge in edges})
        return forks


def _example_keys(graph: Graph) -> set[str]:
    with suppress(ValueError, TypeError, RecursionError):
        return set(json.loads(str(graph.options.get("example_input", ""))))
    return set()
