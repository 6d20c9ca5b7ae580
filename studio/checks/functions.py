"""Mistakes inside a node's function, drawn or hand-written."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import lru_cache

from studio.checks.subject import Subject, at_line, code_of
from studio.compiler.forms import new_key_fix, suggestion, type_of
from studio.model.kinds import Part, Problem, function_facts
from studio.model.kinds.bodies import Body
from studio.model.kinds.common import adds
from studio.model.kinds.trees import called, last_function, last_name, parameters, parse, text_of

_CATCH_INTERRUPT = {"Exception", "BaseException", "GraphInterrupt", "GraphBubbleUp"}


@lru_cache(maxsize=4096)
def body_of(code: str) -> Body | None:
    function = last_function(parse(code))
    is_plain = function and parameters(function) and not function.decorator_list
    return Body(function) if function and is_plain else None


def node_functions(subject: Subject) -> Iterator[tuple[Part, Body]]:
    """Each node that is a plain function."""
    return ((part, body) for part in subject.nodes.values() if (body := body_of(code_of(part))))


def unknown_keys(subject: Subject) -> Iterator[Problem]:
    for part, body in node_functions(subject) if subject.knows_state else ():
        for key, line in function_facts(code_of(part)).writes.items():
            if key not in subject.keys and not _is_routed_on(subject, part.name, key):
                message = (
                    f"“{part.name}” returns “{key}”, which is not a state key, so the value is "
                    f"dropped. Add the key, or correct it.{suggestion(key, subject.keys)}"
                )
                fix = new_key_fix(part, key, type_of(body.written[key]))
                yield at_line(part, "dropped-key", message, line, fix=fix)


def bad_returns(subject: Subject) -> Iterator[Problem]:
    for part, body in () if subject.is_hand_written else node_functions(subject):
        for line, update in body.updates:
            if isinstance(update, ast.JoinedStr) or (
                isinstance(update, ast.Constant) and update.value is not None
            ):
                message = (
                    f"“{part.name}” returns a bare value, and a node returns a dict of the keys "
                    "to change. To choose the next node, use a router."
                )
                yield at_line(part, "bad-return", message, line)


def mutations(subject: Subject) -> Iterator[Problem]:
    for part, body in node_functions(subject):
        for key, line, in_place in body.changes:
            plain = all(_is_spelt_out(update) for _, update in body.updates)
            doubles = in_place and key in subject.keys and adds(subject.keys[key])
            if doubles or (plain and not body.returns(key) and (in_place or key in subject.keys)):
                message = (
                    f"“{part.name}” changes “{key}” in place, which reducers and saved runs do not "
                    f"see. Return {{{key!r}: …}} instead."
                )
                yield at_line(part, "mutated-state", message, line)


def doubled_items(subject: Subject) -> Iterator[Problem]:
    adding = {name for name, key in subject.keys.items() if adds(key)}
    for part, body in node_functions(subject) if adding else ():
        for line, update in body.updates:
            for key in sorted(body.repeated(update, adding)):
                yield at_line(part, "doubled-items", doubling(part, key), line)


def doubling(part: Part, key: str) -> str:
    return (
        f"“{part.name}” returns what “{key}” already holds, and its reducer adds that again. "
        "Return only what is new."
    )


def swallowed_interrupts(subject: Subject) -> Iterator[Problem]:
    for part in subject.nodes.values():
        tree = parse(code) if "interrupt" in (code := code_of(part)) else None
        for block in ast.walk(tree) if tree else ():
            if isinstance(block, ast.Try | ast.With) and (line := _swallows(block)):
                message = (
                    f"This line of “{part.name}” also catches the pause of interrupt(), so "
                    "the question is never asked. Move the call out of the block."
                )
                yield at_line(part, "swallowed-interrupt", message, line)


def _is_routed_on(subject: Subject, name: str, key: str) -> bool:
    """A hand-written router is shown all that its node returned, state key or not."""
    routers = subject.graph.routers_from(name) if subject.is_hand_written else ()
    texts = (str(r.settings.get("code") or r.settings.get("action", "")) for r in routers)
    return any(f'"{key}"' in text or f"'{key}'" in text for text in texts)


def _is_spelt_out(result: ast.expr | None) -> bool:
    if isinstance(result, ast.Dict):
        return all(map(text_of, result.keys))
    return result is None or isinstance(result, ast.Constant)


def _swallows(block: ast.Try | ast.With) -> int:
    """The line that keeps the pause of an interrupt() in `block` from LangGraph, or 0."""
    if not any(called(node) == "interrupt" for s in block.body for node in ast.walk(s)):
        return 0
    if isinstance(block, ast.With):
        managers = (item.context_expr for item in block.items)
        return next((m.lineno for m in managers if called(m) == "suppress" and _is_wide(m)), 0)
    catcher = next((h for h in block.handlers if h.type is None or _is_wide(h.type)), None)
    return catcher.lineno if catcher and not any(map(_raises_again, ast.walk(catcher))) else 0


def _is_wide(caught: ast.expr) -> bool:
    return any(last_name(node) in _CATCH_INTERRUPT for node in ast.walk(caught))


def _raises_again(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) and (node.exc is None or isinstance(node.exc, ast.Name))
