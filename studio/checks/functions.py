"""Mistakes inside a node's function, drawn or hand-written."""

from __future__ import annotations

from collections.abc import Iterator

from studio.checks.subject import Subject, at_line, code_of
from studio.compiler.forms import new_key_fix
from studio.core.hints import did_you_mean
from studio.core.text import Text, sentences
from studio.model.analysis.effects import Effects
from studio.model.analysis.functions import function_facts
from studio.model.kinds import Part, Problem
from studio.model.kinds.key_types import adds
from studio.model.records import Node


def node_functions(subject: Subject) -> Iterator[tuple[Part, Effects]]:
    """Each node that is a plain function."""
    nodes = (part for part, _ in subject.callees if isinstance(part.record, Node))
    found = ((part, function_facts(code_of(part)).effects) for part in nodes)
    return ((part, effects) for part, effects in found if effects)


def unknown_keys(subject: Subject) -> Iterator[Problem]:
    for part, effects in node_functions(subject) if subject.knows_state else ():
        for key, line in function_facts(code_of(part)).writes.items():
            if key not in subject.keys and not _is_routed_on(subject, part.name, key):
                dropped = Text(
                    "“{node}” returns “{key}”, which is not a state key, so the value is "
                    "dropped. Add the key, or correct it.",
                    node=part.name,
                    key=key,
                )
                message = sentences(dropped, did_you_mean(key, subject.keys))
                fix = new_key_fix(part, key, effects.types[key])
                yield at_line(part, "dropped-key", message, line, fix=fix)


def bad_returns(subject: Subject) -> Iterator[Problem]:
    # A state that is not known to have keys may be a single value, which a node does return bare.
    for part, effects in node_functions(subject) if subject.knows_state or subject.keys else ():
        for line in effects.bare_returns:
            message = Text(
                "“{node}” returns a bare value, and a node returns a dict of the keys "
                "to change. To choose the next node, use a router.",
                node=part.name,
            )
            yield at_line(part, "bad-return", message, line, "error")


def mutations(subject: Subject) -> Iterator[Problem]:
    for part, effects in node_functions(subject):
        for key, line, in_place in effects.changes:
            doubles = in_place and key in subject.keys and adds(subject.keys[key])
            is_lost = effects.is_spelt_out and key not in effects.returned
            if doubles or (is_lost and (in_place or key in subject.keys)):
                message = Text(
                    "“{node}” changes “{key}” in place, which reducers and saved runs do not "
                    "see. Return {update} instead.",
                    node=part.name,
                    key=key,
                    update=f"{{{key!r}: …}}",
                )
                yield at_line(part, "mutated-state", message, line)


def doubled_items(subject: Subject) -> Iterator[Problem]:
    adding = {name for name, key in subject.keys.items() if adds(key)}
    for part, effects in node_functions(subject) if adding else ():
        for repeat in effects.repeats:
            for key in repeat.among(adding):
                yield at_line(part, "doubled-items", doubling(part, key), repeat.line)


def doubling(part: Part, key: str) -> str:
    return Text(
        "“{node}” returns what “{key}” already holds, and its reducer adds that again. "
        "Return only what is new.",
        node=part.name,
        key=key,
    )


def swallowed_interrupts(subject: Subject) -> Iterator[Problem]:
    for part in subject.nodes.values():
        for line in function_facts(code_of(part)).swallowed_interrupts:
            message = Text(
                "This line of “{node}” also catches the pause of interrupt(), so "
                "the question is never asked. Move the call out of the block.",
                node=part.name,
            )
            yield at_line(part, "swallowed-interrupt", message, line)


def _is_routed_on(subject: Subject, name: str, key: str) -> bool:
    """A hand-written router is shown all that its node returned, state key or not."""
    routers = subject.graph.routers_from(name) if subject.is_hand_written else ()
    texts = (str(r.settings.get("code") or r.settings.get("action", "")) for r in routers)
    return any(f'"{key}"' in text or f"'{key}'" in text for text in texts)
