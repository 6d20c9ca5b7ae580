"""Edits that know about kinds. Each is one undo step, and leaves its part ready to work."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import replace

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model import edits
from studio.model.analysis.functions import function_facts
from studio.model.fields import Control, Field
from studio.model.graph import Graph, R
from studio.model.kinds.base import NodeKind, RouterKind
from studio.model.kinds.common import ON_ERROR
from studio.model.kinds.declarations import Route
from studio.model.kinds.key_types import MESSAGES, as_list
from studio.model.kinds.part import Part, is_error_route
from studio.model.kinds.registry import Kinds
from studio.model.kinds.renaming import rename_resource
from studio.model.kinds.routes import chooser, default_label, likeliest, set_outcome
from studio.model.names import unique_name
from studio.model.project import Project
from studio.model.records import (
    END,
    OUTCOME,
    START,
    Edge,
    EdgeKind,
    Node,
    Point,
    Resource,
    Router,
    Settings,
    StateKey,
)


def add_node_of_kind(
    project: Project,
    kinds: Kinds,
    graph: Graph,
    kind: str,
    at: Point | None = None,
    name: str = "",
    query: str = "",
) -> Node:
    """Add a node with the keys, model and subgraph that it needs. `query` is what found it."""
    name = unique_name(name or kinds.nodes[kind].title.lower(), graph.has)
    node = Node(name, kind, settings=dict(kinds.nodes[kind].searched_settings(query)))
    with project.edit("Add node"):
        return _start(project, kinds, graph, edits.add_node(project, graph, node, at))


def new_router(project: Project, kinds: Kinds, graph: Graph, source: str, kind: str) -> Router:
    """Add a router that has no routes yet."""
    with project.edit("Add router"):
        return _start(project, kinds, graph, edits.add_router(project, graph, Router(source, kind)))


def add_default_routes(part: Part) -> None:
    """Draw the routes that are still missing and have a usual target."""
    for route in list(part.kind.routes(part)) if part.kind else ():
        if route.target and not part.drawn(route):
            _draw(part, route, route.target)


def add_route(
    project: Project,
    kinds: Kinds,
    graph: Graph,
    router: Router,
    target: str,
    route: Route | None = None,
) -> Edge:
    """Draw `route`, or else the one that the target suggests, or a new one named after it."""
    part = Part(project, kinds, graph, router)
    taken = {each.label for each in part.routes}
    named = Route(unique_name(default_label(target), taken.__contains__))
    with project.edit("Add route"):
        return _draw(part, route or likeliest(part, target) or named, target)


def connect_nodes(
    project: Project,
    kinds: Kinds,
    graph: Graph,
    source: str,
    target: str,
    route: Route | None = None,
) -> Edge:
    """The edge that a drag between two nodes means: a route, a goto or a normal edge."""
    part = chooser(project, kinds, graph, source)
    with project.edit("Connect"):
        if part is None:
            return edits.connect(project, graph, Edge((source,), target))
        if not isinstance(router := part.record, Router):
            return _draw(part, route or likeliest(part, target) or Route(""), target)
        if not router.id:
            router = new_router(project, kinds, graph, source, router.kind)
        return add_route(project, kinds, graph, router, target, route)


def add_resource(
    project: Project,
    kinds: Kinds,
    section: str,
    kind: str,
    name: str = "",
    settings: Settings | None = None,
) -> Resource:
    """Add a model profile or a tool, with the given settings or its kind's first ones."""
    name = unique_name(name or kind, project.resources(section).__contains__, "_")
    with project.edit("Add model" if section == "models" else "Add tool"):
        resource = project.put(project.root, Resource(section, name, kind, settings=settings or {}))
        return resource if settings else _start(project, kinds, project.root, resource)


def add_key(project: Project, graph: Graph, name: str, annotation: str = "str") -> StateKey:
    """Add a state key. A list of messages gets its reducer."""
    if not name.strip() or name in graph.state:
        raise StudioError(
            ErrorCode.EDIT,
            Text("There is already a key called “{name}”.", name=name)
            if name
            else Text("Name the key."),
        )
    reducer = "add_messages" if annotation == MESSAGES else ""
    with project.edit("Add key"):
        return project.put(graph, StateKey(name, annotation, reducer))


def add_key_for(
    project: Project, graph: Graph, name: str, field: Field, user: Part | None
) -> StateKey:
    """Add a key of the type that its use in a part's field implies."""
    annotation, reducer = field.key_type or "str", ""
    calls = user and isinstance(user.kind, NodeKind) and user.kind.pending_calls(user)
    if annotation == MESSAGES and "str" in field.gives and name != field.default and not calls:
        annotation = "str"  # A reply is kept as a message only in a conversation.
    edges = graph.edges_to(user.name) if user and isinstance(user.record, Node) else ()
    is_mapped = any(edge.kind is EdgeKind.SEND for edge in edges)
    if is_mapped and field.collects and annotation != MESSAGES:
        annotation, reducer = as_list(annotation), "add"  # Each item's result is kept.
    with project.edit("Add key"):
        key = add_key(project, graph, name, annotation)
        return edits.update(project, graph, key, reducer=reducer or key.reducer)


def form_fields(part: Part) -> tuple[Field, ...]:
    """The inspector's form for a record. Save its changes with `set_fields`."""
    if not isinstance(part.record, Node) or not isinstance(part.kind, NodeKind):
        return part.fields
    route = error_route(part.graph, part.name)
    names = [node.name for node in part.graph.nodes if node.name != part.name]
    field = Field(
        ON_ERROR,
        "On error go to",
        Control.CHOICE,
        route.target if route else "",
        help="Where the run goes when the node has failed and has no retries left.",
        choices=(("", "Stop the run"), *((name, name) for name in (*names, END))),
        advanced=True,
    )
    return (*part.fields, field)


def set_fields(part: Part, changed: Settings, merge: Hashable = None) -> None:
    """Change settings from a form; `None` removes one. Adds keys that newly shown fields need."""
    project, graph, settings = part.project, part.graph, dict(changed)
    with project.edit("Edit", merge):
        if ON_ERROR in settings and isinstance(part.record, Node):
            set_error_route(project, graph, part.name, settings.pop(ON_ERROR) or "")
        if OUTCOME in settings and isinstance(part.record, Edge) and OUTCOME in part.by_key:
            set_outcome(part.live(project), settings.pop(OUTCOME) or "")
        before = {field for _, field in part.live(project).entries}
        after = part.other(edits.configure(project, graph, part.record, settings))
        _add_keys(after, skip=before)
        named = (after.by_key[key].control.refers_to for key in settings if key in after.by_key)
        if after.kind and {"key", "model"}.intersection(named):
            after.kind.follow_keys(after.live(project), {})
        if "code" in settings:
            _name_after_function(part, after)


def _name_after_function(before: Part, after: Part) -> None:
    """Rename a tool after its function, unless the user chose the tool's name."""
    tool, project = after.record, after.project
    if not isinstance(tool, Resource) or tool.section != "tools":
        return
    old, new = (function_facts(str(p.settings.get("code", ""))).name for p in (before, after))
    follows = tool.name == old or re.fullmatch(rf"{re.escape(tool.kind)}(_\d+)?", tool.name)
    if follows and new and new not in project.resources("tools"):
        rename_resource(project, after.kinds, tool, new)


def error_route(graph: Graph, name: str) -> Edge | None:
    return next(filter(is_error_route, graph.edges_from(name)), None)


def set_error_route(project: Project, graph: Graph, name: str, target: str) -> None:
    """Send a node's failures to `target`; with an empty one, let them stop the run."""
    route = error_route(graph, name)
    fresh = Edge((name,), target, EdgeKind.GOTO, "on error", settings={ON_ERROR: True})
    if target:
        edits.connect(project, graph, replace(route, target=target) if route else fresh)
    elif route:
        edits.remove(project, graph, [route])


def _start(project: Project, kinds: Kinds, graph: Graph, record: R) -> R:
    part = Part(project, kinds, graph, record)
    supplied = {
        field.key: _supply(part, kinds, field)
        for _, field in part.entries
        if field.required and field.control.refers_to in ("model", "graph")
    }
    record = edits.configure(project, graph, record, supplied)
    if part.kind:
        record = edits.configure(project, graph, record, part.kind.starter(part.other(record)))
    _add_keys(part.other(record), skip=set())
    if part.kind:
        part.kind.follow_keys(part.other(record), {})
    return record


def _supply(part: Part, kinds: Kinds, field: Field) -> str:
    """The name of a graph or a model for a new part, which is added if need be."""
    project = part.project
    if field.control.refers_to == "graph":
        inner = Graph(unique_name(part.name, project.graphs.__contains__))
        project.set_graph(inner.name, inner)
        project.place(inner, START, (0, 0))
        project.place(inner, END, (0, 300))
        project.put(inner, Edge((START,), END))
        if isinstance(part.record, Resource):
            add_key(project, inner, "messages", MESSAGES)  # A tool is asked, and answers, in it.
        return inner.name
    if models := project.resources("models"):
        return next(iter(models))
    scripted = next(kind for kind in kinds.resources["models"].values() if kind.scripted)
    return add_resource(project, kinds, "models", scripted.id, "main").name


def _add_keys(part: Part, skip: set[Field]) -> None:
    for _, field, (_, name) in part.references("key"):
        if field.key_type and field not in skip and name not in part.graph.state:
            key = add_key_for(part.project, part.graph, name, field, part)
            part.project.starter_keys[key.id] = key


def _draw(part: Part, route: Route, target: str) -> Edge:
    """Add a route of a router or of a jumping node. One that is there already is led elsewhere."""
    project, graph = part.project, part.graph
    if there := part.drawn(route):
        return edits.connect(project, graph, replace(there, target=target))
    edge = Edge((part.name,), target, EdgeKind.GOTO, route.label, settings=route.settings)
    if isinstance(part.record, Router):
        usual = part.kind.route_kind if isinstance(part.kind, RouterKind) else EdgeKind.CONDITIONAL
        edge = replace(edge, kind=route.kind or usual, router=part.record.id)
    edge = edits.connect(project, graph, edge)
    _add_keys(part.other(edge), skip=set())
    return edge
