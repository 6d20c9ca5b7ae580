"""Mistakes in the state's keys."""

from __future__ import annotations

from collections.abc import Iterator

from studio.checks.flow import set_reducer
from studio.checks.functions import doubling, node_functions
from studio.checks.subject import Subject, code_of
from studio.core.text import Text
from studio.model.graph import Graph
from studio.model.kinds import (
    EdgeKind,
    NodeKind,
    Problem,
    function_facts,
    holds_messages,
    round_trips,
)
from studio.model.kinds.key_types import (
    adds,
    adds_up,
    annotation_base,
    is_context,
    is_pydantic,
    merges_messages,
)
from studio.model.records import StateKey


def messages_without_reducer(subject: Subject) -> Iterator[Problem]:
    for key in subject.keys.values():
        is_chat = holds_messages(key) or (key.name == "messages" and key.type == "list")
        if key.reducer or not is_chat or not _replaces(subject, key.name):
            continue
        message = Text(
            "“{key}” has no reducer, so each new message replaces the whole "
            "conversation. Give it add_messages.",
            key=key.name,
        )
        part = subject.part(key)
        fix = set_reducer(part, "add_messages")
        yield part.problem("no-reducer", message, severity="warning", field="reducer", fix=fix)


def unused_defaults(subject: Subject) -> Iterator[Problem]:
    for key in () if subject.is_hand_written else subject.keys.values():
        part, default = subject.part(key), key.settings.get("default")
        is_used = is_context(key) or (is_pydantic(subject.graph) and not key.reducer)
        if not is_used and default not in (None, "", "[]", "{}", "0", '""', "None"):
            reason = (
                Text("a key with a reducer starts empty")
                if key.reducer
                else Text("a TypedDict has none")
            )
            message = Text(
                "The default of “{key}” is never used: {reason}. Set it in a first node.",
                key=key.name,
                reason=reason,
            )
            fix = part.fix(Text("Remove the default"), default=None)
            yield part.problem(
                "unused-default", message, severity="warning", field="default", fix=fix
            )


def doubled_by_subgraph(subject: Subject) -> Iterator[Problem]:
    def may_add(key: StateKey) -> bool:
        is_list = annotation_base(key.type) == "list" and not subject.is_hand_written
        return adds(key) or (is_list and bool(key.reducer) and not merges_messages(key))

    adding = {name for name, key in subject.keys.items() if may_add(key)}
    for node in subject.graph.nodes if adding else ():
        inner = subject.project.graphs.get(node.subgraph) if node.subgraph else None
        if inner is None or _gets_own_input(subject, node.name):
            continue
        part = subject.nodes[node.name]
        for key, name in round_trips(part, inner):
            if key not in adding or name not in inner.state:
                continue
            is_written = name in _written(subject, inner)
            outer, own = subject.keys[key], inner.state[name]
            if not may_add(own) and is_written:
                continue  # It is replaced inside, so only what is new comes back.
            is_cut = not is_written or (adds_up(outer) and adds_up(own))
            if is_cut and not subject.is_hand_written:
                continue  # The generated node hands back only what is new.
            message = Text(
                "“{node}” is given “{key}” and returns it whole, so the items that were "
                "already there are added again. Leave it out of the subgraph's inputs.",
                node=node.name,
                key=key,
            )
            if not adds(outer):
                message = Text(
                    "“{node}” is given “{key}” and returns it whole, so {reducer} gets the old "
                    "items again. If that appends, use the reducer add, or leave the key out of "
                    "the subgraph's inputs.",
                    node=node.name,
                    key=key,
                    reducer=outer.reducer,
                )
            yield part.problem("doubled-items", message, severity="warning")


def doubled_by_expression(subject: Subject) -> Iterator[Problem]:
    adding = {name for name, key in subject.keys.items() if adds(key)}
    for part in subject.nodes.values() if adding else ():
        kind = part.kind
        for row, key, expression in kind.assignments(part) if isinstance(kind, NodeKind) else ():
            code = f"def f(state): return {{{key!r}: ({expression}\n)}}"
            effects = function_facts(code).effects if key in adding else None
            if effects and effects.repeats:
                yield row.problem("doubled-items", doubling(part, key), severity="warning")


def _replaces(subject: Subject, key: str) -> bool:
    """Whether a node writes only new messages. Code may well keep the old ones by itself."""
    if not subject.is_hand_written:
        return True
    writers = [effects for _, effects in node_functions(subject) if key in effects.types]
    return bool(writers) and all(key in effects.new_lists for effects in writers)


def _gets_own_input(subject: Subject, name: str) -> bool:
    """Whether the user's code may Send to a node, with an input other than the state."""
    edges = subject.graph.edges_to(name)
    sources = {edge.sources[0] for edge in edges if edge.kind is not EdgeKind.NORMAL}
    senders = (part for source in sources for part in subject.parts_at(source))
    is_sent = subject.is_hand_written and any(edge.kind is EdgeKind.SEND for edge in edges)
    return is_sent or not edges or any("Send(" in code_of(part) for part in senders)


def _written(subject: Subject, graph: Graph) -> set[str]:
    parts = (subject.parts.of(graph, r) for r in (*graph.nodes, *graph.routers))
    return {key for part in parts for key in part.usage().writes}
