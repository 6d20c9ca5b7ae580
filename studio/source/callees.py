"""Tells the general checks which function gets each part's state, and what surrounds it."""

from __future__ import annotations

import ast
import re
from functools import lru_cache

from studio.checks.names import needs_defining
from studio.checks.subject import Callee, CalleeKey
from studio.model.analysis.idioms import parameters
from studio.model.analysis.trees import nodes_in
from studio.model.records import Node, Router
from studio.source.code import function_text
from studio.source.reader.graph_code import GraphCode, NodeCode, RouterCode, name_in
from studio.source.reader.reading import Reading
from studio.source.reader.scope import Class, Function, lineage_of
from studio.source.reader.state import input_class
from studio.source.reader.values import UNKNOWN, StaticValue, is_external
from studio.source.text import SourceFile

_DICTS = ("TypedDict", "MessagesState")
_OBJECTS = ("BaseModel", "object")
_LIKE_A_DICT = {"get", "__getitem__", "__getattr__"}


def callees(reading: Reading) -> dict[CalleeKey, Callee]:
    outcomes = [x.outcomes for each in reading.graph_codes.values() for x in each.parts]
    sent = {name_in(to.name) for each in outcomes for to in each.returned if to.send}
    found = {}
    for graph_code in reading.graph_codes.values():
        graph = graph_code.graph
        # What cannot be followed may be a Send, which gives a node any input.
        may_send = bool(graph_code.gaps) or any(x.outcomes.unknown_sends for x in graph_code.parts)
        may_send |= any(_may_send(x) for x in graph_code.parts)
        records: list[Node | Router] = [*graph.nodes, *graph.routers]
        for record in records:
            is_node = isinstance(record, Node)
            name = record.name if isinstance(record, Node) else record.source
            code = graph_code.nodes.get(name) if is_node else graph_code.routers.get(record.id)
            if code and (callee := _callee(graph_code, code, not may_send and name not in sent)):
                found[graph.name, name, is_node, str(record.settings.get("action"))] = callee
    return found


def _may_send(code: NodeCode | RouterCode) -> bool:
    function = code.outcomes.function
    return code.outcomes.unknown and (function is None or "Send" in function.scope.file.text)


def _callee(graph_code: GraphCode, code: NodeCode | RouterCode, gets_state: bool) -> Callee | None:
    outer = code.outcomes.function
    function = outer and (outer.decorates or outer)
    if outer is None or function is None or outer.is_altered:
        return None
    left = parameters(function.node, len(outer.given))
    if left != parameters(function.node) or (left and left[0].arg in outer.given_by_name):
        return None  # A `partial` has filled the first parameter, so another one takes the state.
    is_wrapped = function is not outer or outer.wrapper is not None
    state = graph_code.builder.state_class
    hint = input_class(code.call.arguments, outer)
    is_plain = (hint is UNKNOWN and not (left and left[0].annotation)) or is_external(hint, "dict")
    classes = [state] if is_plain else [state, hint]
    styles = set(map(_is_object, classes)) if gets_state and not is_wrapped else {None}
    return Callee(
        _code(function),
        function.place.span,
        is_wrapped,
        frozenset(outer.given_by_name),
        styles.pop() if len(styles) == 1 else None,
        frozenset(name for each in classes for name in _members(each)),
        _bound_names(function.scope.file),
    )


def _code(function: Function) -> str:
    if not isinstance(node := function.node, ast.Lambda):
        return function_text(function.place)
    return f"def _({ast.unparse(node.args)}): return {ast.unparse(node.body)}"


def _members(state: StaticValue) -> set[str]:
    return {name for x in lineage_of(state) if isinstance(x, Class) for name in x.scope.names}


def _is_object(state: StaticValue) -> bool | None:
    """Whether its keys are read as attributes, or `None` if the class cannot be read in full."""
    bases = [base for base in lineage_of(state) if not isinstance(base, Class)]
    if bases and all(is_external(base, *_DICTS) for base in bases):
        return False
    if not isinstance(state, Class) or _members(state) & {*_LIKE_A_DICT, "model_config", "Config"}:
        return None
    return True if all(is_external(base, *_OBJECTS) for base in bases) else None


@lru_cache(maxsize=16)
def _bound_names(file: SourceFile) -> frozenset[str] | None:
    """Every name that the file binds, in any scope, if it surely lacks one that it reads."""
    if re.search(r"import \*|\b(globals|exec|vars)\(|\b(builtins|NameError)\b", file.text):
        return None
    names, read = set(), set()
    for node in nodes_in(file.tree):
        match node:
            case ast.Name(name, ast.Load() | ast.Del()):
                read.add(name)
            case ast.Name(name) | ast.arg(name):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case _ if isinstance(bound := getattr(node, "name", getattr(node, "rest", None)), str):
                names.add(bound)
    return frozenset(names) if any(map(needs_defining, read - names)) else None
