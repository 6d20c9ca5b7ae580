"""Renaming a state key, a model or a tool, and everything in forms that names it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model import edits
from studio.model.fields import Reference
from studio.model.graph import Graph
from studio.model.kinds.key_upkeep import Nesting
from studio.model.kinds.key_usage import graph_parts
from studio.model.kinds.part import SECTIONS, KindLookup, Part
from studio.model.project import ROOT, Project
from studio.model.records import Resource, Settings
from studio.model.schemas.types import Renamed


@dataclass(frozen=True)
class Mention:
    """A line of the user's code that still names a renamed key."""

    graph: str
    node: str | None
    """The node's name; `None` in the shared code or a tool."""
    record: int
    field: str
    line: int
    text: str


def rename_key(
    project: Project, kinds: KindLookup, graph: Graph, old: str, new: str
) -> list[Mention]:
    """Rename a key in forms, prompts and rules, and in the graphs that share it by name.

    Code is the user's own, so it is left alone and its lines that name the key are returned.
    """
    if new == old:
        return []
    if not new.isidentifier():
        raise StudioError(
            ErrorCode.EDIT,
            "A key's name is made of letters, digits and _, and starts with a letter.",
        )
    graphs = Nesting(project, kinds).sharing(graph, old)
    if any(new in each.state for each in graphs):
        raise StudioError(ErrorCode.EDIT, "There is already a key called “{name}”.", name=new)

    with project.edit("Rename key"):
        for each in graphs:
            edits.update(project, each, each.state[old], name=new)
            for part in graph_parts(project, kinds, each):
                _rename_in(part, Reference("key", old), new)
        _rename_in_mappings(project, kinds, graphs, old, new)
        follow_key(project, kinds, graph, new, {(old,): new})
    return list(_mentions(project, kinds, graphs, old))


def follow_key(
    project: Project, kinds: KindLookup, graph: Graph, key: str, renamed: Renamed
) -> None:
    """Bring the parts that name a key in step with its new name, fields or type."""
    for each in Nesting(project, kinds).sharing(graph, key):
        for path, name in renamed.items():
            for part in graph_parts(project, kinds, each) if path[1:] else ():
                _rename_in(part, Reference("field", ".".join(path)), name)
        for part in graph_parts(project, kinds, each):
            if part.kind and any(name == key for _, _, (_, name) in part.references("key")):
                part.kind.follow_keys(part, renamed)


def rename_resource(project: Project, kinds: KindLookup, resource: Resource, name: str) -> None:
    old = resource.name
    if name != old and (not name.strip() or name in project.resources(resource.section)):
        raise StudioError(
            ErrorCode.EDIT,
            Text("The name “{name}” is taken.", name=name)
            if name.strip()
            else Text("It needs a name."),
        )

    named = next(
        Reference(to, old) for to, section in SECTIONS.items() if section == resource.section
    )
    with project.edit("Rename"):
        edits.update(project, project.root, resource, name=name)
        for graph in project.graphs.values():
            for part in graph_parts(project, kinds, graph):
                _rename_in(part, named, name)


def _rename_in(part: Part, old: Reference, new: str) -> None:
    if changed := _renamed_settings(part, old, new):
        part.configure(**changed)


def _renamed_settings(part: Part, old: Reference, new: str) -> Settings:
    changed = {}
    for field in part.fields:
        value = field.value(part.settings)
        if value and field.accepts(value):
            if field.columns:
                value, rows = list(value), part.rows(field.key)
                renamed = [{**row.settings, **_renamed_settings(row, old, new)} for row in rows]
            else:
                renamed = field.control.renamed(value, old, new)
            if renamed != value:
                changed[field.key] = renamed
    return changed


def _rename_in_mappings(
    project: Project, kinds: KindLookup, graphs: list[Graph], old: str, new: str
) -> None:
    names = {graph.name for graph in graphs}
    for outer in project.graphs.values():
        for node in outer.nodes:
            if node.subgraph in names:
                _rename_in(Part(project, kinds, outer, node), Reference("subgraph_key", old), new)


def _mentions(
    project: Project, kinds: KindLookup, graphs: list[Graph], old: str
) -> Iterator[Mention]:
    pattern = re.compile(rf"""(["']){re.escape(old)}\1|\bstate\.{re.escape(old)}\b""")
    tools = [Part(project, kinds, project.root, t) for t in project.resources("tools").values()]
    texts: list[tuple[str, str | None, int, str, str]] = [(ROOT, None, 0, "code", project.code)]
    parts = (part for graph in graphs for part in graph_parts(project, kinds, graph))
    for part in (*parts, *(() if project.root in graphs else tools)):
        node = None if isinstance(part.record, Resource) else part.name
        texts += [
            (part.graph.name, node, part.record.id, field.key, holder[field.key])
            for holder, field in part.python_entries()
        ]
    for graph_name, node, record, key, text in texts:
        for number, line in enumerate(text.splitlines(), 1):
            if pattern.search(line):
                yield Mention(graph_name, node, record, key, number, line.strip())
