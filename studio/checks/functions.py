"""Mistakes inside a node's function, drawn or hand-written."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import lru_cache

from studio.checks.subject import Subject, at_line, code_of
from studio.compiler.forms import new_key_fix, suggestion
from studio.model.kinds import Part, Problem, function_facts
from studio.model.kinds.functions import (
    Function,
    called,
    key_named,
    last_function,
    own_nodes,
    parameters,
    parse,
    returned,
    text_of,
    update_of,
)

_MUTATORS = {"append", "extend", "insert", "pop", "remove", "clear", "update", "sort", "add"}
_TYPES = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.JoinedStr: "str"}


@lru_cache(maxsize=4096)
def _function(code: str) -> Function | None:
    return last_function(parse(code))


def node_functions(subject: Subject) -> Iterator[tuple[Part, Function, str]]:
    """Each node that is a plain function, with the name that it gives the state."""
    for part in subject.nodes.values():
        function = _function(code_of(part))
        if function and parameters(function) and not function.decorator_list:
            yield part, function, parameters(function)[0]


def updates(function: Function) -> dict[str, ast.expr]:
    """The keys that a function returns in so many words, with their values."""
    return {
        name: value
        for update in map(update_of, returned(function))
        if isinstance(update, ast.Dict)
        for key, value in zip(update.keys, update.values, strict=True)
        if (name := text_of(key))
    }


def unknown_keys(subject: Subject) -> Iterator[Problem]:
    for part, function, _ in node_functions(subject) if subject.knows_state else ():
        for key, line in function_facts(code_of(part)).writes.items():
            if key not in subject.keys and not _is_routed_on(subject, part.name, key):
                message = (
                    f"“{part.name}” returns “{key}”, which is not a state key, so the value is "
                    f"dropped. Add the key, or correct it.{suggestion(key, subject.keys)}"
                )
                fix = new_key_fix(part, key, _type_of(updates(function)[key]))
                yield at_line(part, "dropped-key", message, line, fix=fix)


def mutations(subject: Subject) -> Iterator[Problem]:
    for part, function, state in node_functions(subject):
        changes = list(_changes(function, state))
        if not changes or _rebinds(function, state):
            continue
        results = [update_of(value) for value in returned(function)]
        plain = all(_is_spelt_out(result) for result in results)
        for key, line, in_place in changes:
            doubles = in_place and key in subject.keys and subject.keys[key].reducer == "add"
            if doubles or (
                plain and key not in updates(function) and (in_place or key in subject.keys)
            ):
                message = (
                    f"“{part.name}” changes “{key}” in place, which reducers and saved runs do not "
                    f"see. Return {{{key!r}: …}} instead."
                )
                yield at_line(part, "mutated-state", message, line)


def doubled_items(subject: Subject) -> Iterator[Problem]:
    adding = {name for name, key in subject.keys.items() if key.reducer == "add"}
    for part, function, state in node_functions(subject) if adding else ():
        replaced = {key for key, _, in_place in _changes(function, state) if not in_place}
        for value in () if _rebinds(function, state) else returned(function):
            for key in sorted(_repeated(update_of(value), state, adding) - replaced):
                message = (
                    f"“{part.name}” returns what “{key}” already holds, and its reducer adds that "
                    "again. Return only what is new."
                )
                yield at_line(part, "doubled-items", message, value.lineno)


def swallowed_interrupts(subject: Subject) -> Iterator[Problem]:
    for part in subject.nodes.values():
        tree = parse(code) if "interrupt" in (code := code_of(part)) else None
        for block in (n for n in ast.walk(tree) if isinstance(n, ast.Try)) if tree else ():
            asks = any(called(node) == "interrupt" for s in block.body for node in ast.walk(s))
            catcher = next(filter(_catches_interrupt, block.handlers), None)
            if asks and catcher and not any(map(_raises_again, ast.walk(catcher))):
                message = (
                    f"This `except` in “{part.name}” also catches the pause of interrupt(), so "
                    "the question is never asked. Move the call out of the `try`."
                )
                yield at_line(part, "swallowed-interrupt", message, catcher.lineno)


def _is_routed_on(subject: Subject, name: str, key: str) -> bool:
    """A hand-written router is shown all that its node returned, state key or not."""
    routers = subject.graph.routers_from(name) if subject.is_hand_written else ()
    texts = (str(r.settings.get("code") or r.settings.get("action", "")) for r in routers)
    return any(f'"{key}"' in text or f"'{key}'" in text for text in texts)


def _type_of(value: ast.expr) -> str:
    if isinstance(value, ast.Constant) and value.value is not None:
        return type(value.value).__name__
    return next((name for sort, name in _TYPES.items() if isinstance(value, sort)), "Any")


def _is_spelt_out(result: ast.expr | None) -> bool:
    if isinstance(result, ast.Dict):
        return all(map(text_of, result.keys))
    return result is None or isinstance(result, ast.Constant)


def _rebinds(function: Function, state: str) -> bool:
    names = (node for node in own_nodes(function) if isinstance(node, ast.Name))
    return any(name.id == state and isinstance(name.ctx, ast.Store) for name in names)


def _changes(function: Function, state: str) -> Iterator[tuple[str, int, bool]]:
    """Each key that is changed, the line, and whether its value is altered rather than replaced."""
    for node in own_nodes(function):
        key, in_place = None, True
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            key = key_named(node.func.value, state) if node.func.attr in _MUTATORS else None
        elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            key, in_place = key_named(node, state), False
            if key is None and isinstance(node, ast.Subscript):
                key, in_place = key_named(node.value, state), True
        if key and isinstance(node, ast.expr):
            yield key, node.lineno, in_place


def _repeated(update: ast.expr | None, state: str, adding: set[str]) -> set[str]:
    """The adding keys whose old items are in an update."""
    if isinstance(update, ast.Name):
        return adding if update.id == state else set()
    if not isinstance(update, ast.Dict):
        return set()
    found: set[str] = set()
    for key, value in zip(update.keys, update.values, strict=True):
        if key is None:
            found = found | adding if _repeated(value, state, adding) else set()
        elif (name := text_of(key)) in adding:
            starred = [
                item.value for item in getattr(value, "elts", ()) if isinstance(item, ast.Starred)
            ]
            is_sum = isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add)
            pieces = [value, *starred, *([getattr(value, "left", value)] if is_sum else [])]
            found = found - {name} | {name for p in pieces if name and key_named(p, state) == name}
    return found


def _catches_interrupt(handler: ast.ExceptHandler) -> bool:
    names = {getattr(n, "id", getattr(n, "attr", "")) for n in ast.walk(handler.type or handler)}
    wide = {"Exception", "BaseException", "GraphInterrupt", "GraphBubbleUp"}
    return handler.type is None or bool(names & wide)


def _raises_again(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) and (node.exc is None or isinstance(node.exc, ast.Name))
