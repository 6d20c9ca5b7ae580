"""A part: a record seen through its kind, with its form and its values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model import edits
from studio.model.fields import Control, Field, Reference, Referent, Usage, function_usage, shown
from studio.model.graph import Graph
from studio.model.kinds.common import ERROR_ROUTE_FIELDS, KEY_FIELDS, NODE_OPTIONS, ON_ERROR
from studio.model.kinds.declarations import Route
from studio.model.kinds.key_types import KeysAndFields, annotation_base
from studio.model.kinds.kind import BaseKind
from studio.model.kinds.problems import Fix, Problem, Severity
from studio.model.project import Project
from studio.model.records import (
    OUTCOME,
    Edge,
    EdgeKind,
    Node,
    Record,
    Resource,
    Router,
    Settings,
    StateKey,
)

T = TypeVar("T")

SECTIONS: dict[Referent, str] = {"model": "models", "tool": "tools"}
"""The table of the project file for each sort of resource."""


class Kind(BaseKind["Part"]):
    """Subclass `NodeKind`, `RouterKind` or `ResourceKind`."""

    def routes_to(self, part: Part, target: str) -> Sequence[Route]:
        """Which of them an edge to `target` can be, likeliest first. Of several, the user picks."""
        free = [route for route in self.routes(part) if not part.drawn(route)]
        return [route for route in free if route.label == target] or free


class KindLookup(Protocol):
    def of(self, record: Record) -> Kind | None: ...


class _Form:
    """What follows from a tuple of fields alone."""

    def __init__(self, own: tuple[Field, ...], common: tuple[Field, ...]) -> None:
        self.sources, self.fields = (own, common), own + common
        self.by_key = {field.key: field for field in self.fields}
        self.is_fixed = not any(field.shown_if for field in self.fields)
        self.defaults = {
            field.key: field.control.empty if field.default is None else field.default
            for field in self.fields
        }


_FORMS: dict[tuple[int, int], _Form] = {}
"""Forms by the identity of their fields, which they keep alive, since hashing fields is slow."""


def _form(own: tuple[Field, ...], common: tuple[Field, ...] = ()) -> _Form:
    key = id(own), id(common)
    return _FORMS.get(key) or _FORMS.setdefault(key, _Form(own, common))


class Part:
    """A record with its form and values. They are read once, so call `live` after an edit."""

    def __init__(
        self,
        project: Project,
        kinds: KindLookup,
        graph: Graph,
        record: Record,
        row: tuple[Field, Settings] | None = None,
        parts: Parts | None = None,
    ) -> None:
        self.project, self.kinds, self.graph, self.record = project, kinds, graph, record
        self.row = row
        """For one row of a table, the table's field and the row's values."""
        self.kind: Kind | None = kinds.of(record)
        self.name: str = node_of(record) or getattr(record, "name", "")
        """For a router or an edge, the name of the node that it starts at."""
        self.settings: Settings = row[1] if row else record.settings
        self._parts, self._form = parts, self._find_form()
        self.fields, self.by_key = self._form.fields, self._form.by_key
        self._values = {
            key: str(value).lower() if field.unquoted and not isinstance(value, str) else value
            for key, value in self.settings.items()
            if (field := self.by_key.get(key)) and field.accepts(value)
        }
        self._rows: dict[str, list[Part]] = {}
        self._routes: list[Part] | None = None
        self._entries: list[tuple[Part, Field]] | None = None
        self._references: list[tuple[Part, Field, Reference]] | None = None

    @property
    def keys(self) -> Mapping[str, StateKey]:
        """Its graph's state and context keys, in which `key.field` can be looked up too."""
        return KeysAndFields(self.graph.state)

    def __getitem__(self, key: str) -> Any:
        """A setting, or its field's default if it is absent or of the wrong sort."""
        return self._values[key] if key in self._values else self._form.defaults[key]

    def rows(self, key: str) -> list[Part]:
        if key not in self._rows:
            whole, field = (self.project, self.kinds, self.graph, self.record), self.by_key[key]
            self._rows[key] = [Part(*whole, (field, row), self._parts) for row in self[key] or ()]
        return self._rows[key]

    @property
    def entries(self) -> list[tuple[Part, Field]]:
        """Every field that applies, with the part or row that holds its value."""
        if self._entries is None:
            entries: list[tuple[Part, Field]] = []
            for field in self.fields if self._form.is_fixed else shown(self.fields, self.settings):
                entries.append((self, field))
                if field.columns:
                    entries += (entry for row in self.rows(field.key) for entry in row.entries)
            self._entries = entries
        return self._entries

    def references(self, *to: Referent) -> list[tuple[Part, Field, Reference]]:
        """What it names of these sorts, each with the part or row and the field that name it."""
        if self._references is None:
            self._references = [
                (holder, field, self._whole_key(field, reference))
                for holder, field in self.entries
                if (value := holder[field.key])
                for reference in field.control.references(field, value)
            ]
        return [found for found in self._references if found[2].to in to]

    def _whole_key(self, field: Field, reference: Reference) -> Reference:
        if field.control is not Control.KEY_OR_FIELD or reference.name in self.graph.state:
            return reference
        return Reference("key", reference.name.partition(".")[0])

    def python_entries(self) -> list[tuple[Part, Field]]:
        """The entries that hold Python and are not empty."""
        return [(h, f) for h, f in self.entries if f.control.python and h[f.key]]

    def other(self, record: Record) -> Part:
        graph = self.project.root if isinstance(record, Resource) else self.graph
        if self._parts and graph.get(record.id) is record:
            return self._parts.of(graph, record)
        return Part(self.project, self.kinds, graph, record)

    def resource(self, section: str, name: str) -> Part | None:
        found = self.project.resources(section).get(name)
        return self.other(found) if found else None

    def resources(self) -> Iterator[Part]:
        """The models and tools that its fields name, and those that they name in turn."""
        users, seen = [self], set()
        for user in users:
            for _, _, (to, name) in user.references(*SECTIONS):
                if (to, name) not in seen and (found := self.resource(SECTIONS[to], name)):
                    seen.add((to, name))
                    users.append(found)
                    yield found

    @property
    def routes(self) -> list[Part]:
        """A router's routes, or a node's goto edges other than its error route."""
        if self._routes is None or not self._parts:
            if isinstance(self.record, Router):
                edges = self.graph.routes(self.record)
            else:
                leaving = self.graph.edges_from(self.name)
                edges = [e for e in leaving if e.kind is EdgeKind.GOTO and not is_error_route(e)]
            self._routes = list(map(self.other, edges))
        return self._routes

    def drawn(self, wanted: Route) -> Edge | None:
        """The edge that stands for a route that its kind expects, if there is one."""
        edges = (route.record for route in self.routes if isinstance(route.record, Edge))
        if outcome := wanted.settings.get(OUTCOME):
            return next((edge for edge in edges if edge.outcome == outcome), None)
        return next((e for e in edges if (e.label or e.target) == wanted.label), None)

    def once(self, name: str, find: Callable[[], T]) -> T:
        """A fact about its whole graph, which a check or a compile works out only once."""
        facts, key = self._parts.facts if self._parts else {}, (self.graph.name, name)
        fact: T = facts[key] if key in facts else facts.setdefault(key, find())
        return fact

    @property
    def target(self) -> str:
        return self.record.target if isinstance(self.record, Edge) else ""

    @property
    def label(self) -> str:
        """What a router returns to take this route."""
        return self.record.label or self.target if isinstance(self.record, Edge) else ""

    def summary(self) -> str:
        if self.kind:
            return self.kind.summary(self)
        writes = sorted(self.usage().writes)
        return Text("writes {keys}", keys=", ".join(writes)) if writes else ""

    def usage(self) -> Usage:
        """The state keys that it reads and writes. A router's include its routes'."""
        usage = self.kind.usage(self) if self.kind else Usage()
        if not self.kind and isinstance(code := self.settings.get("code"), str):
            usage = function_usage(code)
        for holder, field in self.entries:
            if (value := holder[field.key]) and (used := field.control.usage(field, value)):
                if field.control is Control.KEY_OR_FIELD:
                    used = Usage(frozenset([self._whole_key(field, Reference("key", value)).name]))
                usage |= used
        for route in self.routes if isinstance(self.record, Router | Node) else ():
            usage |= route.usage()
        return usage

    def has_effect(self) -> bool:
        """Whether running it again would change something outside, as a POST does."""
        return bool(self.kind and self.kind.has_effect(self))

    def problem(
        self,
        code: str,
        message: str,
        *,
        severity: Severity = "error",
        field: str = "",
        line: int = 0,
        fix: Fix | None = None,
    ) -> Problem:
        record, node = self.record, node_of(self.record)
        field = self.row[0].key if self.row else field
        return Problem(
            code, severity, message, self.graph.name, node, record.id, field, line, record.span, fix
        )

    def live(self, project: Project) -> Part:
        """This part as it now stands in `project`."""
        graph = project.graphs.get(self.graph.name)
        record = graph.get(self.record.id) if graph else None
        if graph is None or record is None:
            raise StudioError(ErrorCode.EDIT, "That part is no longer in the graph.")
        return Part(project, self.kinds, graph, record)

    def configure(self, **changed: Any) -> None:
        edits.configure(self.project, self.graph, self.record, changed)

    def fix(self, label: str, **changed: Any) -> Fix:
        """A fix that changes settings of this part."""
        return Fix(label, lambda project: self.live(project).configure(**changed))

    def route_fix(self, text: str, label: str, target: str, **settings: Any) -> Fix:
        """A fix that gives this router a route, or this node a goto."""
        router = self.record.id if isinstance(self.record, Router) else None
        sort = EdgeKind.CONDITIONAL if router else EdgeKind.GOTO
        edge = Edge((self.name,), target, sort, label, router, settings=settings)
        return Fix(text, lambda project: edits.connect(project, self.live(project).graph, edge))

    def _find_form(self) -> _Form:
        if self.row:
            return _form(self.row[0].columns)
        if isinstance(self.record, Edge):
            return _form(self._edge_fields(self.record))
        if self.kind:
            return _form(self.kind.fields, NODE_OPTIONS if isinstance(self.record, Node) else ())
        return _form(KEY_FIELDS if isinstance(self.record, StateKey) else ())

    def _edge_fields(self, edge: Edge) -> tuple[Field, ...]:
        if is_error_route(edge):
            return ERROR_ROUTE_FIELDS
        owner = self.graph.owner(edge)
        kind = self.kinds.of(owner) if owner else None
        return kind.edge_fields(edge) if kind else ()


class Parts:
    """One `Part` for each record of an unchanging project, so that each form is read once."""

    def __init__(self, project: Project, kinds: KindLookup) -> None:
        self.project, self.kinds = project, kinds
        self.facts: dict[tuple[str, str], Any] = {}
        self._made: dict[tuple[str, int], Part] = {}

    def of(self, graph: Graph, record: Record) -> Part:
        key = graph.name, record.id
        if key not in self._made:
            self._made[key] = Part(self.project, self.kinds, graph, record, parts=self)
        return self._made[key]


def node_of(record: Record) -> str | None:
    """The node that a record is, or starts at."""
    if isinstance(record, Edge):
        return record.sources[0]
    if isinstance(record, Router):
        return record.source
    return record.name if isinstance(record, Node) else None


def base_type(part: Part, key: str) -> str:
    """`list` for `list[str]`, `int` for `int | None` or `Literal[1, 2]`; empty for no such key."""
    return annotation_base(part.keys[key].type) if key in part.keys else ""


def is_error_route(edge: Edge) -> bool:
    return edge.kind is EdgeKind.GOTO and edge.settings.get(ON_ERROR) is True
