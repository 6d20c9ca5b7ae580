"""Values that are fetched or handed out, and that nothing then reads."""

from __future__ import annotations

from collections.abc import Iterator

from studio.checks.subject import Subject
from studio.core.text import Text
from studio.model.kinds import Control, EdgeKind, Fix, Part, Problem, RouterKind
from studio.model.kinds.key_usage import graph_parts, keys_needed


def unread_results(subject: Subject) -> Iterator[Problem]:
    """A model gets what a search finds only through its prompt."""
    searches = [
        (part, field, key)
        for part in subject.nodes.values()
        for holder, field, (_, key) in part.references("key")
        if holder is part and field.collects and field.gives[:1] == ("list",) and key in part.keys
    ]
    unread = {key for _, _, key in searches if not subject.keys[key].settings.get("output")}
    for graph in subject.project.graphs.values() if unread else ():
        for part in graph_parts(subject.project, subject.kinds, graph):
            own = {key for search, _, key in searches if search.record is part.record}
            unread -= keys_needed(part, unread) - (own - part.usage().reads)
    for part, field, key in searches:
        later = set(subject.paths.names(subject.paths.after(part.name))) if key in unread else ()
        nodes = (node for name, node in subject.nodes.items() if name in later)
        if model := next((node for node in nodes if node.references("model")), None):
            message = Text(
                "Nothing reads “{key}”, so “{model}” never sees what “{name}” finds. "
                "Put {variable} in its instructions or its prompt.",
                key=key,
                model=model.name,
                name=part.name,
                variable=f"{{{key}}}",
            )
            fix = _append(model, "system", key)
            yield part.problem("unread-key", message, severity="warning", field=field.key, fix=fix)


def unread_items(subject: Subject) -> Iterator[Problem]:
    for router in subject.routers:
        item = router.kind.item_key(router) if isinstance(router.kind, RouterKind) else ""
        edges = subject.graph.edges_from(router.name) if item in subject.keys else ()
        for edge in (edge for edge in edges if edge.router == router.record.id):
            node = subject.nodes.get(edge.target) if edge.kind is EdgeKind.SEND else None
            if node and not node.python_entries() and not keys_needed(node, [item]):
                message = Text(
                    "“{name}” runs once for each item but never reads “{key}”, so each copy "
                    "does the same. Use {variable} in it.",
                    name=node.name,
                    key=item,
                    variable=f"{{{item}}}",
                )
                fix = _append(node, "prompt", item)
                yield node.problem("unread-key", message, severity="warning", fix=fix)


def _append(node: Part, setting: str, key: str) -> Fix | None:
    """A fix that ends one of a node's texts with a key's value."""
    if not any(f.key == setting and f.control is Control.PROMPT for _, f in node.entries):
        return None
    label = Text("Send “{key}” to “{name}”", key=key, name=node.name)
    return node.fix(label, **{setting: f"{node[setting]}\n\n{{{key}}}".lstrip()})
