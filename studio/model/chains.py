"""The cards of an LCEL chain."""

from __future__ import annotations

from studio.core.text import Text
from studio.model.graph import Graph
from studio.model.records import SOURCE_KIND, Node, SourceSpan

IN_CHAIN = Text("A chain is edited in its code. The picture follows each time you save the file.")


def is_chain(graph: Graph) -> bool:
    return any(node.kind == SOURCE_KIND and "step" in node.settings for node in graph.nodes)


def step_node(name: str, form: str, text: str, span: SourceSpan | None) -> Node:
    settings = {"step": str(form), "action": text}
    return Node(name, SOURCE_KIND, settings=settings, span=span, locked=IN_CHAIN)
