"""Mistakes that follow from a form's fields, whatever its kind."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator

from studio.compiler.scan import expression_error, syntax_error
from studio.model.kinds import (
    Control,
    Field,
    Fix,
    Part,
    Problem,
    base_type,
    function_facts,
    holds_messages,
    names_secret,
)
from studio.model.kinds.common import adds, is_context
from studio.model.kinds.editing import add_key
from studio.model.kinds.part import fits
from studio.model.kinds.prompts import prompt_keys
from studio.model.project import Project
from studio.model.records import Edge, Node, Resource, Router

_SORTS = {
    Control.INTEGER: "a whole number",
    Control.NUMBER: "a number",
    Control.FLAG: "true or false",
    Control.TOOLS: "a list of names",
    Control.ROWS: "a list of tables",
}
_GIVEN = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "list": "a list",
    "dict": "a dict",
}


def called(part: Part) -> str:
    """How a message refers to a part."""
    record = part.record
    if isinstance(record, Edge):
        return f"the route “{part.label}” of “{part.name}”"
    if isinstance(record, Resource):
        return f"the {record.section[:-1]} “{part.name}”"
    if isinstance(record, Router):
        return f"the router of “{part.name}”"
    return f"“{part.name}”" if isinstance(record, Node) else f"the key “{part.name}”"


def closest(name: str, known: Iterable[str]) -> str:
    return next(iter(difflib.get_close_matches(name, list(known), 1, 0.75)), "")


def suggestion(name: str, known: Iterable[str]) -> str:
    return f" Did you mean “{close}”?" if (close := closest(name, known)) else ""


def new_key_fix(part: Part, name: str, annotation: str = "") -> Fix:
    """With no annotation, the key gets the type of what a node's code writes to it."""

    def add(project: Project) -> None:
        graph = part.live(project).graph
        codes = (str(node.settings.get("code", "")) for node in graph.nodes)
        found = filter(None, (function_facts(code).effects for code in codes))
        written = (effects.types[name] for effects in found if name in effects.types)
        # A rule would compare a `str` as text, and fail on a number.
        otherwise = "Any" if isinstance(part.record, Edge) else "str"
        add_key(project, graph, name, annotation or next(written, otherwise))

    return Fix(f"Add the key “{name}”", add)


def form_problems(part: Part) -> Iterator[Problem]:
    for name in sorted(part.settings.keys() - part.by_key.keys()):
        if names_secret(name, str(part.settings[name])):
            message = (
                f"“{name}” in {called(part)} is saved with the project, and nothing reads it. "
                "Put the secret in .env, and name its variable in key_env."
            )
            fix = part.fix(f"Remove “{name}”", **{name: None})
            yield part.problem("secret-in-project", message, fix=fix)
    for holder, field in part.entries:
        given = holder.settings.get(field.key)
        if given is None and not field.default and not field.required:
            continue
        if given is not None and not fits(field, given):
            yield _wrong_sort(holder, field)
        elif (value := holder[field.key]) and (not isinstance(value, str) or value.strip()):
            yield from _value_problems(holder, field)
        elif field.required:
            message = f"“{field.label}” is empty in {called(part)}. Fill it in."
            yield holder.problem("missing-setting", message, field=field.key)


def _wrong_sort(part: Part, field: Field) -> Problem:
    wanted = _SORTS.get(field.control, "text")
    if field.control is Control.CHOICE:
        wanted = "one of " + ", ".join(f"“{choice}”" for choice, _ in field.choices)
    if field.minimum is not None:
        wanted += f" of {field.minimum:g} or more"
    fix = None if part.row else part.fix("Use the default", **{field.key: None})
    message = f"“{field.key}” in {called(part)} must be {wanted}."
    return part.problem("bad-setting", message, field=field.key, fix=fix)


def _value_problems(part: Part, field: Field) -> Iterator[Problem]:
    value, control = part[field.key], field.control
    if control in (Control.CODE, Control.EXPRESSION):
        yield from _python_problems(part, field)
    elif control in (Control.STATE_KEY, Control.PROMPT):
        for name in [value] if control is Control.STATE_KEY else prompt_keys(value):
            yield from _key_problems(part, field, name)
    elif control in (Control.MODEL, Control.TOOLS):
        section, names = ("models", [value]) if control is Control.MODEL else ("tools", value)
        known = part.project.resources(section)
        for name in (name for name in names if name not in known):
            message = (
                f"The project has no {section[:-1]} called “{name}”, which {called(part)} uses. "
                f"Add it, or choose another.{suggestion(name, known)}"
            )
            yield part.problem(f"unknown-{section[:-1]}", message, field=field.key)
    elif control is Control.GRAPH and value not in part.project.graphs:
        message = f"The project has no graph called “{value}”. Choose another for {called(part)}."
        yield part.problem("unknown-graph", message, field=field.key)


def _python_problems(part: Part, field: Field) -> Iterator[Problem]:
    text, is_code = part[field.key], field.control is Control.CODE
    if error := syntax_error(text) if is_code else expression_error(text):
        line = min(error.lineno or 1, text.rstrip().count("\n") + 1)
        where = f"Line {line} of the code" if is_code else f"“{field.label}”"
        message = f"{where} in {called(part)} has a syntax error: {error.msg}."
        yield part.problem("syntax-error", message, field=field.key, line=line)
    elif is_code and not function_facts(text).name:
        message = f"The code in {called(part)} defines no function. End it with a `def`."
        yield part.problem("no-function", message, field=field.key)


def _key_problems(part: Part, field: Field, name: str) -> Iterator[Problem]:
    state = part.keys
    if name not in state:
        is_prompt = field.control is Control.PROMPT
        remedy = f"Add the key, or write {{{{{name}}}}} for the braces themselves."
        message = (
            f"“{field.label}” in {called(part)} names “{name}”, which is not a state key. "
            f"{remedy if is_prompt else 'Add the key, or choose another.'}{suggestion(name, state)}"
        )
        fix = new_key_fix(part, name, field.key_type)
        yield part.problem("unknown-key", message, field=field.key, fix=fix)
    elif field.access != "read" and is_context(state[name]):
        message = f"“{name}” is context, which {called(part)} cannot change. Choose a state key."
        yield part.problem("context-written", message, field=field.key)
    elif field.gives and not _can_hold(part, name, field.gives):
        message = (
            f"“{field.label}” in {called(part)} names “{name}”, whose type {state[name].type} "
            f"cannot hold {_GIVEN[field.gives[0]]}. Change the type, or choose another key."
        )
        yield part.problem("wrong-key-type", message, field=field.key)


def _can_hold(part: Part, name: str, sorts: tuple[str, ...]) -> bool:
    """A type of the user's own, or a reducer of theirs, may take anything."""
    key, sort = part.keys[name], base_type(part, name)
    if holds_messages(key):
        return "messages" in sorts
    return sort in sorts or sort not in _GIVEN or bool(key.reducer and not adds(key))
