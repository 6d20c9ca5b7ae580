"""Mistakes inside a node's function, drawn or hand-written."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import lru_cache

from studio.checks.subject import Subject, at_line, code_of
from studio.compiler.forms import new_key_fix, suggestion
from studio.model.kinds import Part, Problem, function_facts
from studio.model.kinds.bodies import Effects
from studio.model.kinds.common import adds
from studio.model.kinds.functions import REMEMBERED
from studio.model.kinds.trees import called, last_name, nodes_in, parse

_CATCH_INTERRUPT = {"Exception", "BaseException", "GraphInterrupt", "GraphBubbleUp"}


def node_functions(subject: Subject) -> Iterator[tuple[Part, Effects]]:
    """Each node that is a plain function."""
    found = ((part, function_facts(code_of(part)).effects) for part in subject.nodes.values())
    return ((part, effects) for part, effects in found if effects)


def unknown_keys(subject: Subject) -> Iterator[Problem]:
    for part, effects in node_functions(subject) if subject.knows_state else ():
        for key, line in function_facts(code_of(part)).writes.items():
            if key not in subject.keys and not _is_routed_on(subject, part.name, key):
                message = (
                    f"“{part.name}” returns “{key}”, which is not a state key, so the value is "
                    f"dropped. Add the key, or correct it.{suggestion(key, subject.keys)}"
                )
                fix = new_key_fix(part, key, effects.types[key])
                yield at_line(part, "dropped-key", message, line, fix=fix)


def bad_returns(subject: Subject) -> Iterator[Problem]:
    for part, effects in () if subject.is_hand_written else node_functions(subject):
        for line in effects.bare_returns:
            message = (
                f"“{part.name}” returns a bare value, and a node returns a dict of the keys "
                "to change. To choose the next node, use a router."
            )
            yield at_line(part, "bad-return", message, line)


def mutations(subject: Subject) -> Iterator[Problem]:
    for part, effects in node_functions(subject):
        for key, line, in_place in effects.changes:
            doubles = in_place and key in subject.keys and adds(subject.keys[key])
            is_lost = effects.is_spelt_out and key not in effects.returned
            if doubles or (is_lost and (in_place or key in subject.keys)):
                message = (
                    f"“{part.name}” changes “{key}” in place, which reducers and saved runs do not "
                    f"see. Return {{{key!r}: …}} instead."
                )
                yield at_line(part, "mutated-state", message, line)


def doubled_items(subject: Subject) -> Iterator[Problem]:
    adding = {name for name, key in subject.keys.items() if adds(key)}
    for part, effects in node_functions(subject) if adding else ():
        for repeat in effects.repeats:
            for key in repeat.among(adding):
                yield at_line(part, "doubled-items", doubling(part, key), repeat.line)


def doubling(part: Part, key: str) -> str:
    return (
        f"“{part.name}” returns what “{key}” already holds, and its reducer adds that again. "
        "Return only what is new."
    )


def swallowed_interrupts(subject: Subject) -> Iterator[Problem]:
    for part in subject.nodes.values():
        for line in _swallowing_lines(code_of(part)):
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


@lru_cache(maxsize=REMEMBERED)
def _swallowing_lines(code: str) -> list[int]:
    tree = parse(code) if "interrupt" in code else None
    blocks = (n for n in (nodes_in(tree) if tree else ()) if isinstance(n, ast.Try | ast.With))
    return list(filter(None, map(_swallows, blocks)))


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
