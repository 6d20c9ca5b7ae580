"""A loaded graph, as its real builder describes it."""

from __future__ import annotations

from typing import Any

from ..core.paths import NodePath
from .wire import Message


class KeyInfo(Message, tag="KeyInfo", fields="name type reducer"):
    name: str
    type: str
    reducer: str


class EdgeInfo(Message, tag="EdgeInfo", fields="sources target kind label router"):
    sources: tuple[str, ...]
    target: str
    kind: str
    """`normal`, `join`, `conditional` or `goto`."""
    label: str = ""
    router: str = ""
    """For a conditional edge, the name of its routing function."""


class NodeInfo(Message, tag="NodeInfo", fields="name file line unknown_targets graph"):
    name: str
    file: str
    """Where its function stands; empty when that is not the user's code."""
    line: int
    unknown_targets: bool
    """It has a router that declares no targets."""
    graph: GraphInfo | None


class GraphInfo(
    Message,
    tag="GraphInfo",
    fields="name nodes edges keys input_schema output_keys context_schema functional unknown_entry",
):
    """Edges name the terminals `START` and `END`."""

    name: str
    nodes: list[NodeInfo]
    edges: list[EdgeInfo]
    keys: list[KeyInfo]
    input_schema: dict[str, Any]
    """JSON Schema. A list of chat messages has `"format": "messages"`."""
    output_keys: list[str]
    context_schema: dict[str, Any] | None
    functional: bool = False
    """An `@entrypoint`: one node, whose tasks show only as they run."""
    unknown_entry: bool = False
    """The router at START declares no targets."""

    def graph_at(self, path: NodePath) -> GraphInfo | None:
        if not path:
            return self
        inner = next((node.graph for node in self.nodes if node.name == path[0]), None)
        return inner and inner.graph_at(path[1:])
