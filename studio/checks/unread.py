"""Values that are fetched or handed out, and that nothing then reads."""

from __future__ import annotations

from collections.abc import Iterator

from studio.checks.subject import Subject
from studio.core.text import Text
from studio.model.kinds import END, Control, EdgeKind, Fix, NodeKind, Part, Problem, RouterKind
from studio.model.kinds.key_usage import graph_parts, keys_needed
from studio.model.kinds.part import is_error_route


def unread_results(subject: Subject) -> Iterator[Problem]:
    """A model gets what a search finds only through its prompt."""
    searches = [
        (part, field, key)
        for part in subject.nodes.values()
        for holder, field, (_, key) in part.references("key")
        if holder is part and field.collects and field.gives[:1] == ("list",) and key in part.keys
    ]
    unread = _unread(
        subject, {key for *_, key in searches if not subject.keys[key].settings.get("output")}
    )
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


def unread_decisions(subject: Subject) -> Iterator[Problem]:
    """An approval stops nothing by itself: a route has to follow its decision."""
    for part in subject.nodes.values():
        if not (isinstance(part.kind, NodeKind) and part.kind.asks and part.kind.router):
            continue
        keys = {key for _, field, (_, key) in part.references("key") if field.gives == ("bool",)}
        edges = [edge for edge in subject.graph.edges_from(part.name) if not is_error_route(edge)]
        target = next((edge.target for edge in edges if edge.target != END), None)
        for key in _unread(subject, keys) if target else ():
            message = Text(
                "Nothing reads “{key}”, so “{target}” runs even if the person refuses. "
                "Remove the edges that leave “{name}”, and draw them again.",
                key=key,
                target=target,
                name=part.name,
            )
            yield part.problem("unread-key", message, severity="warning")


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


def _unread(subject: Subject, keys: set[str]) -> set[str]:
    """Those of these keys that no form reads and no code may read, in any graph."""
    for graph in subject.project.graphs.values():
        for part in graph_parts(subject.project, subject.kinds, graph) if keys else ():
            usage = part.usage()
            only_written = set() if part.python_entries() else usage.writes - usage.reads
            keys = keys - (keys_needed(part, keys) - only_written)
    return keys


def _append(node: Part, setting: str, key: str) -> Fix | None:
    """A fix that ends one of a node's texts with a key's value."""
    if not any(f.key == setting and f.control is Control.PROMPT for _, f in node.entries):
        return None
    label = Text("Send “{key}” to “{name}”", key=key, name=node.name)
    return node.fix(label, **{setting: f"{node[setting]}\n\n{{{key}}}".lstrip()})
