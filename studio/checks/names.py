"""Names, keys and parameters that stand for nothing."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Set

from studio.checks.subject import Callee, Subject, at_line, code_of
from studio.compiler.forms import closest, new_key_fix, part_title, with_hint
from studio.compiler.imports import KNOWN
from studio.compiler.scan import declared_global, expression_error, scan, syntax_error
from studio.compiler.state_keys import key_setting
from studio.core.text import Text
from studio.model.analysis.functions import expression_reads
from studio.model.analysis.idioms import key_named
from studio.model.analysis.trees import parse, unquoted
from studio.model.kinds import Part, Problem, function_facts
from studio.model.kinds.key_types import is_context, is_pydantic
from studio.model.kinds.problems import Severity
from studio.model.records import Node, StateKey
from studio.model.syntax import parse_module

_GIVEN = {*dir(builtins), *KNOWN, "State", "Context", "__file__", "__annotations__"}
_OF_A_MODEL = ("dict", "json", "schema")


def state_access(subject: Subject) -> Iterator[Problem]:
    """Code that reads a key which is not there, or reads it in the other state class's way."""
    is_object = is_pydantic(subject.graph)
    for part in subject.drawn:
        for holder, field in part.python_entries():
            if field.control.python != "expression":
                continue
            text = holder[field.key]
            for key, line in expression_reads(text).items():
                yield from _read_problems(subject, holder, field.key, key, line)
            code = f"({text}\n)"
            yield from _style_problems(subject, holder, field.key, code, "state", is_object)
    for part, callee in _given_the_state(subject):
        facts = function_facts(callee.code)
        attributes = bool(callee.reads_attributes) if subject.is_hand_written else is_object
        for key, line in facts.reads.items():
            if key not in callee.members and not (attributes and key in _OF_A_MODEL):
                yield from _read_problems(subject, part, "code", key, line)
        if facts.reads:
            state = facts.parameters[0]
            yield from _style_problems(subject, part, "code", callee.code, state, attributes)


def _given_the_state(subject: Subject) -> Iterator[tuple[Part, Callee]]:
    """The functions that find the state's keys in their first parameter, and no others."""
    sends = [p for p in (*subject.nodes.values(), *subject.routers) if "Send" in code_of(p)]
    sent = {route.target for part in sends for route in part.routes}
    sent |= {name for _, name, _ in subject.undrawn}
    for part, callee in subject.callees if subject.knows_state else ():
        facts = function_facts(callee.code)
        if subject.is_hand_written:
            is_sure = callee.reads_attributes is not None and facts.owns_state
            is_sure &= isinstance(part.record, Node) or _returns_only_keys(subject, part.name)
        else:
            has_own_input = facts.effects and facts.effects.input_type not in ("", "State", "dict")
            is_sure = not (callee.is_wrapped or has_own_input or part.name in sent)
        if is_sure:
            yield part, callee


def _returns_only_keys(subject: Subject, name: str) -> bool:
    """A hand-written router is also shown whatever else its node returned, or the input had."""
    facts = function_facts(code_of(subject.nodes[name]) if name in subject.nodes else "")
    is_known = facts.effects and facts.effects.is_spelt_out and not facts.decorators
    return bool(is_known) and facts.writes.keys() <= subject.keys.keys()


def signatures(subject: Subject) -> Iterator[Problem]:
    for part, callee in subject.callees:
        facts = function_facts(callee.code)
        if not facts.name or callee.is_wrapped:
            continue
        if not facts.takes_state:
            message = Text(
                "The function of {part} is given the state. Add a parameter.", part=part_title(part)
            )
            yield part.problem("no-parameter", message, field="code")
        for name in (x for x in facts.unfilled if x not in callee.filled):
            message = Text(
                "Nothing gives the function of {part} its `{name}`. Remove the parameter, or give "
                "it a default.",
                part=part_title(part),
                name=name,
            )
            yield part.problem("extra-parameter", message, field="code")


def helpers_last(subject: Subject) -> Iterator[Problem]:
    for part in () if subject.is_hand_written else (*subject.nodes.values(), *subject.routers):
        facts = function_facts(code := code_of(part))
        if not facts.name or facts.parameters[:1] == ("state",):
            continue
        is_called = len(re.findall(rf"\b{facts.name}\(", code)) > 1
        if is_called and re.search(r"(?m)^(async )?def \w+\(state\b", code):
            message = Text(
                "`{function}` is the last function in {part}, so it is the one that "
                "gets the state. Move it above the function that calls it.",
                function=facts.name,
                part=part_title(part),
            )
            yield part.problem("helper-last", message, severity="warning", field="code")


def needs_defining(name: str) -> bool:
    return not hasattr(builtins, name) and not name.startswith("__")


def undefined_names(subject: Subject) -> Iterator[Problem]:
    for part, callee in subject.callees:
        if callee.file_names is not None:
            for name, line in _undefined(callee.code, callee.file_names):
                if needs_defining(name):
                    message: str = Text("“{name}” is not defined. Define or import it.", name=name)
                    message = with_hint(message, name, callee.file_names)
                    yield at_line(part, "undefined-name", message, line)
    shared = subject.project.code
    if subject.is_hand_written or syntax_error(shared) or "import *" in shared:
        return
    known = {*_GIVEN, *scan(shared).bound, *declared_global(shared)}
    for name, line in _undefined(shared, known) if subject.has_shared_code else ():
        message = Text(
            "The shared code uses “{name}”, which is not defined. Define or import it.", name=name
        )
        yield Problem("undefined-name", "warning", message, field="code", line=line)
    for key in subject.keys.values():
        yield from _key_names(subject.part(key), key, known)
    for part in subject.drawn:
        for holder, field in part.python_entries():
            text = holder[field.key]
            is_code = field.control.python == "function"
            for name, line in _undefined(text if is_code else f"({text}\n)", known):
                if is_code or name != "state":
                    message = with_hint(
                        Text(
                            "“{name}” is not defined in {part} or in the shared code. "
                            "Define or import it.",
                            name=name,
                            part=part_title(part),
                        ),
                        name,
                        scan(shared).bound,
                    )
                    yield holder.problem(
                        "undefined-name", message, severity="warning", field=field.key, line=line
                    )


def misspelt_settings(subject: Subject) -> Iterator[Problem]:
    """A setting that nothing reads is kept, since another tool may have put it there."""
    for part in subject.drawn:
        known = part.by_key
        for name in part.settings:
            if name not in known and (meant := closest(name, set(known) - set(part.settings))):
                message = Text(
                    "“{name}” is not a setting of {part}. Did you mean “{meant}”?",
                    name=name,
                    part=part_title(part),
                    meant=meant,
                )
                changed = {name: None, meant: part.settings[name]}
                fix = part.fix(Text("Change it to “{meant}”", meant=meant), **changed)
                yield part.problem("unknown-setting", message, severity="warning", fix=fix)


def _read_problems(
    subject: Subject, part: Part, field: str, key: str, line: int
) -> Iterator[Problem]:
    record = subject.keys.get(key)
    if record is None:
        message = with_hint(
            Text(
                "“{key}” is read in {part}, and is not a state key. Add the key, or correct it.",
                key=key,
                part=part_title(part),
            ),
            key,
            subject.keys,
        )
        fix = new_key_fix(part, key)
        severity: Severity = "warning" if field == "code" else "error"
        yield at_line(part, "unknown-key", message, line, severity, fix, field)
    elif is_context(record):
        message = Text(
            "“{key}” is context, so {part} will not find it in the state. "
            "In a function that takes `runtime`, read runtime.context.{key}.",
            key=key,
            part=part_title(part),
        )
        yield part.problem("state-access", message, severity="warning", field=field, line=line)


def _style_problems(
    subject: Subject, part: Part, field: str, text: str, state: str, wants_attribute: bool
) -> Iterator[Problem]:
    if not re.search(rf"{state}(\[|\.get\()" if wants_attribute else rf"{state}\.(?!get\()", text):
        return
    for node in ast.walk(parse(text) or ast.Pass()):
        key = key_named(node, state)
        if key in subject.keys and isinstance(node, ast.Attribute) != wants_attribute:
            right = f"{state}.{key}" if wants_attribute else f'{state}["{key}"]'
            model = Text("class") if subject.is_hand_written else Text("pydantic model")
            sort = model if wants_attribute else "TypedDict"
            message = Text(
                "The state is a {type}, so in {part} write {code}.",
                type=sort,
                part=part_title(part),
                code=right,
            )
            yield at_line(part, "state-access", message, getattr(node, "lineno", 0), field=field)


def _key_names(part: Part, key: StateKey, known: set[str]) -> Iterator[Problem]:
    reducer = "" if key.reducer == "add" else key.reducer
    texts = {"type": unquoted(key.type), "reducer": reducer, "default": part["default"]}
    for field, text in texts.items():
        for name, _ in () if expression_error(text) else _undefined(f"({text}\n)", known):
            message = with_hint(
                Text(
                    "The {setting} of the key “{key}” names “{name}”, which is not defined. "
                    "Define or import it in the shared code.",
                    setting=key_setting(field),
                    key=key.name,
                    name=name,
                ),
                name,
                known,
            )
            yield part.problem("undefined-name", message, field=field)


def _undefined(text: str, known: Set[str]) -> list[tuple[str, int]]:
    if syntax_error(text) or "import *" in text or not (names := scan(text).free - known):
        return []
    names -= declared_global(text)
    uses = (node for node in ast.walk(parse_module(text)) if isinstance(node, ast.Name))
    return sorted({use.id: use.lineno for use in uses if use.id in names}.items())
