"""Renaming a state key, a model or a tool, and everything in forms that names it."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.model import edits
from studio.model.fields import Control, Field
from studio.model.graph import Graph
from studio.model.kinds.code import literal
from studio.model.kinds.part import Part, fits
from studio.model.kinds.prompts import rename_variable
from studio.model.kinds.registry import Kinds
from studio.model.kinds.trees import key_named, parse
from studio.model.project import ROOT, Project
from studio.model.records import Resource, Settings

Rewrite = Callable[[Field, Any], Any]


@dataclass(frozen=True)
class Mention:
    """A line of the user's code that still names a renamed key."""

    graph: str
    node: str | None
    """`None` in the shared code or a tool."""
    record: int
    field: str
    line: int
    text: str


def rename_key(project: Project, kinds: Kinds, graph: Graph, old: str, new: str) -> list[Mention]:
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
    graphs = _sharing(project, graph, old)
    if any(new in each.state for each in graphs):
        raise StudioError(ErrorCode.EDIT, "There is already a key called “{new}”.", new=new)

    def rewrite(field: Field, value: Any) -> Any:
        if field.control is Control.PROMPT and isinstance(value, str):
            return rename_variable(value, old, new)
        if field.control is Control.EXPRESSION:
            return _rename_in_expression(value, old, new)
        return new if field.control is Control.STATE_KEY and value == old else value

    with project.edit("Rename key"):
        for each in graphs:
            edits.update(project, each, each.state[old], name=new)
            for part in _parts(project, kinds, each):
                _rewrite(part, rewrite)
        _rename_in_mappings(project, kinds, graphs, old, new)
    return list(_mentions(project, kinds, graphs, old))


def rename_resource(project: Project, kinds: Kinds, resource: Resource, name: str) -> None:
    old = resource.name
    if name != old and (not name.strip() or name in project.resources(resource.section)):
        raise StudioError(
            ErrorCode.EDIT,
            f"The name “{name}” is taken." if name.strip() else "It needs a name.",
        )

    def rewrite(field: Field, value: Any) -> Any:
        if resource.section == "models":
            return name if field.control is Control.MODEL and value == old else value
        if field.control is Control.TOOLS:
            return [name if item == old else item for item in value]
        return name if field.control is Control.TOOL and value == old else value

    with project.edit("Rename"):
        edits.update(project, project.root, resource, name=name)
        for graph in project.graphs.values():
            for part in _parts(project, kinds, graph):
                _rewrite(part, rewrite)
        for model in project.resources("models").values():
            _rewrite(Part(project, kinds, project.root, model), rewrite)


def _parts(project: Project, kinds: Kinds, graph: Graph) -> list[Part]:
    records = (*graph.nodes, *graph.routers, *graph.edges)
    return [Part(project, kinds, graph, record) for record in records]


def _rewrite(part: Part, rewrite: Rewrite) -> None:
    if changed := _rewritten(part, rewrite):
        part.configure(**changed)


def _rewritten(part: Part, rewrite: Rewrite) -> Settings:
    changed = {}
    for field in part.fields:
        value = field.value(part.settings)
        if value and fits(field, value):
            if field.control is Control.ROWS:
                value = list(value)
                new = [{**row.settings, **_rewritten(row, rewrite)} for row in part.rows(field.key)]
            else:
                new = rewrite(field, value)
            if new != value:
                changed[field.key] = new
    return changed


def _sharing(project: Project, graph: Graph, key: str) -> list[Graph]:
    """`graph`, and the parents and subgraphs that pass this key to it and back by name."""
    pairs = [
        (outer, project.graphs[node.subgraph])
        for outer in project.graphs.values()
        for node in outer.nodes
        if node.subgraph in project.graphs and node.subgraph
        if not (node.settings.get("inputs") or node.settings.get("outputs"))
    ]
    found = [graph]
    for each in found:
        linked = (other for pair in pairs if each in pair for other in pair)
        found += [
            other for other in dict.fromkeys(linked) if key in other.state and other not in found
        ]
    return found


def _rename_in_mappings(
    project: Project, kinds: Kinds, graphs: list[Graph], old: str, new: str
) -> None:
    names = {graph.name for graph in graphs}
    for outer in project.graphs.values():
        for node in outer.nodes:
            if node.subgraph in names:
                _rewrite(
                    Part(project, kinds, outer, node),
                    lambda field, value: new if field.key == "inner" and value == old else value,
                )


def _rename_in_expression(source: str, old: str, new: str) -> str:
    wrapped = f"({source}\n)"
    tree = parse(wrapped)
    lines = wrapped.encode().splitlines(keepends=True)
    spots = []
    for node in ast.walk(tree) if tree else ():
        if key_named(node, "state") != old:
            continue
        if isinstance(node, ast.Attribute):
            end = node.end_col_offset or 0
            spots.append((node.end_lineno or 1, end - len(old.encode()), end, new))
        elif isinstance(node, ast.Subscript | ast.Call):
            text = node.slice if isinstance(node, ast.Subscript) else node.args[0]
            spots.append((text.lineno, text.col_offset, text.end_col_offset or 0, literal(new)))
    for line, start, end, text_ in sorted(spots, reverse=True):
        was = lines[line - 1][start:end].decode(errors="replace")
        if was.strip("'\"") == old:
            quoted = was.replace(old, new) if was != old else text_
            lines[line - 1] = lines[line - 1][:start] + quoted.encode() + lines[line - 1][end:]
    return b"".join(lines).decode()[1:-2]


def _mentions(project: Project, kinds: Kinds, graphs: list[Graph], old: str) -> Iterator[Mention]:
    pattern = re.compile(rf"""(["']){re.escape(old)}\1|\bstate\.{re.escape(old)}\b""")
    tools = [Part(project, kinds, project.root, t) for t in project.resources("tools").values()]
    texts: list[tuple[str, str | None, int, str, str]] = [(ROOT, None, 0, "code", project.code)]
    for part in (*(p for graph in graphs for p in _parts(project, kinds, graph)), *tools):
        node = None if isinstance(part.record, Resource) else part.name
        texts += [
            (part.graph.name, node, part.record.id, field.key, holder[field.key])
            for holder, field in part.entries
            if field.control in (Control.CODE, Control.EXPRESSION)
        ]
    for graph_name, node, record, key, text in texts:
        for number, line in enumerate(text.splitlines(), 1):
            if pattern.search(line):
                yield Mention(graph_name, node, record, key, number, line.strip())
