"""Which nodes and tools of a document may change something outside the graph."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Iterator

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.documents.document import Document
from studio.model.agents import agent_of
from studio.model.analysis.trees import nodes_in, parse
from studio.model.kinds import Part, holds_parts
from studio.model.records import Node
from studio.protocol.requests import Consent

LIBRARY_TOOLS = ("task", "write_todos")
"""The tools of these names are harmless if they are LangChain's own."""
_PLAIN = {"state", "context", *vars(builtins)} - {"open", "exec", "eval", "__import__"}


def known_effects(document: Document) -> dict[str, str]:
    """The library's nodes and tools that have an effect, each with a few words on what it does."""
    return {part.name: part.summary() for part in _parts(document) if _has_known_effect(part)}


def guarded_tools(document: Document) -> list[str]:
    """The tools that need the user's word, as far as the document shows them."""
    if (tools := consent_for(document, ()).tools) is not None:
        return tools
    agents = filter(None, map(agent_of, document.project.graphs.values()))
    found = (tool for agent in agents for tool in agent.tools)
    return [tool.name for tool in found if not (tool.is_added and tool.name in LIBRARY_TOOLS)]


def consent_for(document: Document, allowed: Iterable[str], own_nodes: bool = True) -> Consent:
    """Without `own_nodes`, hand-written nodes need no word, as it is they that are tested."""
    if not document.target.is_project:
        return Consent(list(allowed), None if own_nodes else [])
    nodes, tools = list[str](), list[str]()
    for part in _parts(document):
        is_node = isinstance(part.record, Node)
        if _has_known_effect(part) or ((own_nodes or not is_node) and _is_hand_written(part)):
            (nodes if is_node else tools).append(part.name)
    return Consent(list(allowed), nodes, tools)


def names_in(document: Document) -> set[str]:
    """The nodes and tools of a drawn project."""
    return {part.name for part in _parts(document)}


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


def _is_hand_written(part: Part) -> bool:
    """An expression counts only if it names something of the user's, such as a middleware."""
    sources = (holder[field.key] for holder, field in part.python_entries())
    return bool(part.kind and part.kind.is_function) or any(map(_names_own_code, sources))


def _names_own_code(source: str) -> bool:
    tree = parse(source.strip())
    names = [each for each in (nodes_in(tree) if tree else ()) if isinstance(each, ast.Name)]
    bound = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    return bool({each.id for each in names} - bound - _PLAIN)


def _has_known_effect(part: Part) -> bool:
    """A part that holds others has only their effects. Reruns and cases have their own store."""
    if part.kind is None or part.kind.changes_only_store or holds_parts(part):
        return False
    return part.has_effect()
