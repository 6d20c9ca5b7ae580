"""Draws a chain that was read from its source."""

from __future__ import annotations

import ast

from studio.core.chains import Form, Layout, Step
from studio.model.chains import IN_CHAIN, step_node
from studio.model.project import Project
from studio.model.records import SOURCE_KIND, Edge, EdgeKind, Node, Router, StateKey
from studio.source.reader.chains.parts import Read
from studio.source.reader.scope import Function
from studio.source.reader.values import ExternalResult, PlacedValue, resolved

_LONGEST = 200


def draw_chain(project: Project, chain: Read) -> None:
    graph, layout, routers = project.root, Layout(chain), {}
    graph.options["partial_state"] = True
    for key in layout.keys:
        project.put(graph, StateKey(key, "Any", locked=IN_CHAIN))
    for step in layout.steps:
        project.put(graph, _node(step))
        if step.part.form is Form.BRANCH:
            router = Router(step.name, SOURCE_KIND, locked=IN_CHAIN)
            routers[step.name] = project.put(graph, router).id
    for link in layout.links:
        kind = EdgeKind.JOIN if len(link.sources) > 1 else EdgeKind.NORMAL
        kind, by = (EdgeKind.CONDITIONAL, routers[link.sources[0]]) if link.label else (kind, None)
        project.put(graph, Edge(link.sources, link.target, kind, link.label, by, locked=IN_CHAIN))


def _node(step: Step[PlacedValue]) -> Node:
    item = step.part.origin
    value = resolved(item.value)
    made = value.place if isinstance(value, Function | ExternalResult) else item.place
    is_named = isinstance(value, Function) and not isinstance(value.node, ast.Lambda)
    written = (item.place or made) if is_named else made
    text = ", ".join(step.gathers) or (" ".join(written.text.split()) if written else "")
    return step_node(step.name, step.part.form, text[:_LONGEST], made.span if made else None)
