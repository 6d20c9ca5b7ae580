"""The graph that a rule looks at, and what several rules need to know of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import networkx as nx

from studio.checks.reachability import Reachability
from studio.model.analysis.decorators import PLAIN_DECORATORS
from studio.model.graph import Graph
from studio.model.kinds import START, Fix, Kinds, Part, Problem, Secret, function_facts
from studio.model.kinds.part import Parts
from studio.model.kinds.problems import Severity
from studio.model.project import ROOT, Project
from studio.model.records import SOURCE_KIND, EdgeKind, Node, Record, SourceSpan, StateKey


@dataclass(frozen=True)
class Surroundings:
    folder: Path
    has_key: Callable[[Secret], bool] = lambda secret: True


@dataclass(frozen=True)
class Callee:
    """The function that gets a node's or a router's state, and whose result LangGraph gets."""

    code: str
    span: SourceSpan | None = None
    is_wrapped: bool = False
    """Whether a decorator stands between, which may add arguments and state keys."""
    filled: frozenset[str] = frozenset()
    """The parameters that a `partial` fills by name."""
    reads_attributes: bool | None = None
    """Whether its state is an object and not a dict; `None` if it may be given anything."""
    members: frozenset[str] = frozenset()
    """What the state's class has beside its keys, such as methods."""
    file_names: frozenset[str] | None = None
    """The names that its file binds, if it is hand-written and surely lacks one that it reads."""


CalleeKey = tuple[str, str, bool, str]
"""A graph's name, a node's name, whether the node is meant and not its router, and the action."""


def is_hand_written(project: Project) -> bool:
    root = project.root
    records: list[Record] = [*root.nodes, *root.routers, *root.edges, *root.all(StateKey)]
    return any(record.span or getattr(record, "kind", "") == SOURCE_KIND for record in records)


def code_of(part: Part) -> str:
    """The function that a node or router is, if it is one."""
    code = part.settings.get("code")
    return code if isinstance(code, str) and (part.kind is None or "code" in part.by_key) else ""


def subgraph_of(part: Part) -> str | None:
    return part.record.subgraph if isinstance(part.record, Node) else None


def at_line(
    part: Part,
    code: str,
    message: str,
    line: int,
    severity: Severity = "warning",
    fix: Fix | None = None,
    field: str = "code",
) -> Problem:
    """A problem on a line of a part's code."""
    problem = part.problem(code, message, severity=severity, field=field, line=line, fix=fix)
    if span := problem.span:
        line = min(span.line + line - 1, span.end_line)
        return replace(problem, span=SourceSpan(span.file, line, line))
    return problem


@dataclass
class Subject:
    project: Project
    kinds: Kinds
    graph: Graph
    is_hand_written: bool
    surroundings: Surroundings | None
    parts: Parts
    written_callees: Mapping[CalleeKey, Callee]
    together: set[frozenset[str]] | None = None
    """The sets of nodes that run in one superstep, once a rule has worked them out."""

    def part(self, record: Record) -> Part:
        return self.parts.of(self.graph, record)

    def parts_at(self, name: str) -> list[Part]:
        """A node, if there is one of that name, and its routers."""
        records = (self.graph.node(name), *self.graph.routers_from(name))
        return [self.part(record) for record in records if record]

    @cached_property
    def keys(self) -> Mapping[str, StateKey]:
        return self.graph.state

    @cached_property
    def knows_state(self) -> bool:
        """Whether `keys` is all that the state has."""
        partial = self.graph.options.get("partial_state") or not self.keys
        return not (self.is_hand_written and partial)

    @cached_property
    def nodes(self) -> dict[str, Part]:
        return {node.name: self.part(node) for node in self.graph.nodes}

    @cached_property
    def routers(self) -> list[Part]:
        return [self.part(router) for router in self.graph.routers]

    @cached_property
    def callees(self) -> list[tuple[Part, Callee]]:
        """The nodes and routers whose function is certain, each with that function as its code."""
        found = []
        for part in (*self.nodes.values(), *self.routers):
            record, code = part.record, code_of(part)
            if not self.is_hand_written:
                decorators = function_facts(code).decorators
                if code and all(name in PLAIN_DECORATORS for name in decorators):
                    found.append((part, Callee(code, is_wrapped=bool(decorators))))
                continue
            action = str(record.settings.get("action"))
            key = self.graph.name, part.name, isinstance(record, Node), action
            if callee := self.written_callees.get(key):
                record = replace(record, settings={"code": callee.code}, span=callee.span)
                found.append((Part(self.project, self.kinds, self.graph, record), callee))
        return found

    @cached_property
    def drawn(self) -> list[Part]:
        """Every part that has a form: nodes, routers, routes, and the models and tools in use."""
        if self.is_hand_written:
            return []
        parts = [*self.nodes.values(), *self.routers]
        used = {each.record.id: each for part in parts for each in part.resources()}
        edges = [self.part(edge) for edge in self.graph.edges if edge.settings]
        return [*parts, *edges, *used.values()]

    @property
    def has_shared_code(self) -> bool:
        """Whether the shared code is this subject's to check."""
        return self.graph.name == ROOT and not self.is_hand_written

    @cached_property
    def undrawn(self) -> list[tuple[Part, str, int]]:
        """Jumps in drawn code that no edge shows: the part, its target and the line."""
        found = []
        for part in () if self.is_hand_written else (*self.nodes.values(), *self.routers):
            if jumps := function_facts(code_of(part)).jumps:
                drawn = {route.target for route in part.routes}
                found += [(part, name, line) for name, line in jumps.items() if name not in drawn]
        return found

    @cached_property
    def open_ended(self) -> set[str]:
        """The nodes after which a run may go where no edge shows."""
        names = set()
        for part in (*self.nodes.values(), *self.routers):
            computes = not self.is_hand_written and function_facts(code_of(part)).computes_jumps
            unknown = getattr(part.record, "unknown_targets", False) or self._escapes(part)
            if unknown or (computes and not part.routes) or (part.record.locked and not part.kind):
                names.add(part.name)
        return names | {part.name for part, _, _ in self.undrawn}

    @cached_property
    def always(self) -> nx.DiGraph[str]:
        """The normal edges."""
        edges = (edge for edge in self.graph.edges if edge.kind is EdgeKind.NORMAL)
        return nx.DiGraph((edge.sources[0], edge.target) for edge in edges)

    @cached_property
    def paths(self) -> Reachability:
        return Reachability(self.graph.nx, self.nodes)

    @cached_property
    def reachable(self) -> set[str]:
        return {START, *nx.descendants(self.graph.nx, START)}

    def _escapes(self, part: Part) -> bool:
        """Whether something inside a subgraph node jumps to this graph, with no edge drawn."""
        name = subgraph_of(part)
        if name is None or (inner := self.project.graphs.get(name)) is None:
            return False
        drawn = {route.target for route in part.routes}
        named = {node.parent_target for node in inner.nodes if node.parent_target}
        coded = any("PARENT" in str(node.settings.get("code", "")) for node in inner.nodes)
        return bool(named - drawn) or (coded and not drawn)
