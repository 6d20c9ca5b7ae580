"""Which nodes and tools of a document may change something outside the graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.documents import Document
from studio.model.kinds import Part, holds_parts
from studio.model.records import Node
from studio.protocol.requests import Consent


def known_effects(document: Document) -> dict[str, str]:
    """The library's nodes and tools that have an effect, each with a few words on what it does."""
    return {part.name: part.summary() for part in _parts(document) if _has_known_effect(part)}


def consent_for(document: Document, allowed: Iterable[str], only_known: bool = False) -> Consent:
    """Without `only_known`, whatever is hand-written needs the user's word too."""
    if not (document.target.is_project or only_known):
        return Consent(list(allowed))
    guarded = [
        part
        for part in _parts(document)
        if _has_known_effect(part) or (not only_known and part.kind and part.kind.is_function)
    ]
    nodes = [part.name for part in guarded if isinstance(part.record, Node)]
    tools = [part.name for part in guarded if not isinstance(part.record, Node)]
    return Consent(list(allowed), nodes, tools)


def refusal(names: list[str]) -> StudioError:
    message = Text(
        "These may have an effect outside the graph, and are repeated only if you allow it: "
        "{listed}.",
        listed=", ".join(names),
    )
    return StudioError(ErrorCode.EFFECTS, message, names=names)


def _parts(document: Document) -> Iterator[Part]:
    if document.target.is_project:
        project, kinds = document.project, document.kinds
        for graph in project.graphs.values():
            yield from (Part(project, kinds, graph, node) for node in graph.nodes)
        for tool in project.resources("tools").values():
            yield Part(project, kinds, project.root, tool)


def _has_known_effect(part: Part) -> bool:
    """A part that holds others has only their effects. Reruns and cases have their own store."""
    if part.kind is None or part.kind.changes_only_store or holds_parts(part):
        return False
    return part.has_effect()
