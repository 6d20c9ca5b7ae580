"""Which tools a model gets together, so that no two of them have one name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from studio.model.kinds import NodeKind, Part


def tool_names(part: Part) -> list[str]:
    """The tools that a node uses. A Tools node with none listed runs those of the nodes before."""
    names = [reference.name for _, _, reference in part.references("tool")]
    if names or not isinstance(part.kind, NodeKind):
        return list(dict.fromkeys(names))
    sources = (name for edge in part.graph.edges_to(part.name) for name in edge.sources)
    for before in (part.other(node) for name in sources if (node := part.graph.node(name))):
        calls = before.kind.pending_calls(before) if isinstance(before.kind, NodeKind) else None
        if calls and calls.runner == part.kind.id:
            names += calls.tools
    return list(dict.fromkeys(names))


def tool_users(tool: Part) -> Iterator[tuple[Part, list[str]]]:
    """Each node or tool that uses a tool, with all the tools that it uses."""
    project = tool.project
    parts = [tool.other(record) for record in project.resources("tools").values()]
    for graph in project.graphs.values():
        parts += (Part(project, tool.kinds, graph, node) for node in graph.nodes)
    return ((part, names) for part in parts if tool.name in (names := tool_names(part)))


def handoff_names(part: Part) -> list[str]:
    """The name of the tool for each of an agent's goto edges."""
    taken, names = set(tool_names(part)), []
    for number, jump in enumerate(part.routes, 1):
        stem = re.sub(r"[^a-z0-9]+", "_", jump.label.lower()).strip("_")[:48]
        name = f"transfer_to_{stem}"
        while not stem or name in taken:
            name = f"transfer_to_{(stem := str(number))}"
            number += 1
        taken.add(name)
        names.append(name)
    return names
