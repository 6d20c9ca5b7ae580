"""The values that a state key can have, where they are few and known."""

from __future__ import annotations

import ast
from collections import defaultdict
from functools import lru_cache, partial

from studio.model.analysis.functions import function_facts
from studio.model.analysis.trees import unquoted
from studio.model.kinds.key_types import annotation_base
from studio.model.kinds.part import Part, is_error_route
from studio.model.records import START, Node
from studio.model.syntax import parse_expression

Choices = tuple[str | int, ...]


@lru_cache(maxsize=1024)
def declared_choices(annotation: str) -> Choices:
    """The values of a `Literal` type, or of the items of a list of one."""
    try:
        return tuple(dict.fromkeys(_literals(parse_expression(unquoted(annotation)))))
    except (SyntaxError, ValueError, RecursionError):
        return ()


def offered_choices(part: Part, key: str) -> Choices:
    """The values that a form offers for a key: those of its type, or those that nodes give it."""
    if key not in part.keys:
        return ()
    annotation = part.keys[key].type
    if annotation_base(annotation) == "bool":
        return "true", "false"
    given = (value for values in _writers(part).get(key, {}).values() for value in values)
    return declared_choices(annotation) or tuple(dict.fromkeys(given))


def only_choices(part: Part, key: str) -> Choices:
    """All that a key can hold once the part's node has run; empty if it may hold anything."""
    record, writers = part.keys[key], _writers(part).get(key, {})
    if declared := declared_choices(record.type):
        return declared
    is_known = writers and all(writers.values()) and not record.reducer
    return offered_choices(part, key) if is_known and _is_set_by(part, set(writers)) else ()


def is_always_set(part: Part, key: str) -> bool:
    """Whether a node sets a key on every way to the part."""
    writers = _writers(part).get(key if key in part.graph.state else key.partition(".")[0])
    return bool(writers and _is_set_by(part, set(writers)))


def _literals(tree: ast.expr) -> list[str | int]:
    """Raises `ValueError` for a type that allows other values too."""
    match tree:
        case ast.Constant(None):
            return []
        case ast.BinOp(left, ast.BitOr(), right):
            return _literals(left) + _literals(right)
        case ast.Subscript(ast.Name(name) | ast.Attribute(attr=name), inside):
            items = inside.elts if isinstance(inside, ast.Tuple) else [inside]
            if name in ("Optional", "NotRequired", "Required", "Annotated", "list") and items:
                return _literals(items[0])
            if name == "Literal":
                values = [value for value in map(ast.literal_eval, items) if value is not None]
                if {*map(type, values)} in ({str}, {int}):
                    return values
    raise ValueError(tree)


def _writers(part: Part) -> dict[str, dict[str, Choices]]:
    """For each key, the nodes that write it, with their choices if they have any."""
    return part.once("writers", partial(_find_writers, part))


def _find_writers(part: Part) -> dict[str, dict[str, Choices]]:
    found: dict[str, dict[str, Choices]] = defaultdict(dict)
    for node in map(part.other, part.graph.nodes):
        choices = node.kind.choices(node) if node.kind else {}
        for key in node.usage().writes:
            found[key][node.name] = tuple(choices.get(key, ()))
    return found


def _is_set_by(part: Part, writers: set[str]) -> bool:
    """Whether every way to the part passes one of these nodes, and then nothing unknown."""
    graph, queue, seen = part.graph, [(part.name, False)], set()
    for name, has_failed in queue:
        if (name in writers and not has_failed) or name in seen:
            continue
        seen.add(name)
        node, edges = graph.node(name), graph.edges_to(name)
        if name == START or not node or not edges or _may_write_anything(part, node):
            return False
        queue += ((source, is_error_route(edge)) for edge in edges for source in edge.sources)
    return True


def _may_write_anything(part: Part, node: Node) -> bool:
    if code := node.settings.get("code"):
        effects = function_facts(str(code)).effects
        return not (effects and effects.is_spelt_out)
    return bool(node.subgraph or node.settings.get("tools") or not part.kinds.of(node))
