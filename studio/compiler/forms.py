"""Mistakes that follow from a form's fields, whatever its kind."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from studio.compiler.scan import expression_error, syntax_error
from studio.core.hints import did_you_mean
from studio.core.secret_rules import is_typed_secret
from studio.core.text import Text, sentences
from studio.model.fields import Referent
from studio.model.kinds import (
    Control,
    Field,
    Fix,
    Part,
    Problem,
    Variable,
    base_type,
    function_facts,
    holds_messages,
    prompt_pieces,
)
from studio.model.kinds.editing import add_key, add_key_for
from studio.model.kinds.key_types import adds, is_context
from studio.model.kinds.part import SECTIONS
from studio.model.kinds.problems import Severity
from studio.model.project import Project
from studio.model.prompts import near_misses
from studio.model.records import Edge, Node, Resource, Router
from studio.model.schemas.types import JSON_TYPES, brief_type, parse_schema, schema_at

_GIVEN = {
    "str": Text("text"),
    "int": Text("a whole number"),
    "float": Text("a number"),
    "bool": Text("true or false"),
    "list": Text("a list"),
    "dict": Text("a dict"),
}


def part_title(part: Part) -> str:
    """How a message refers to a part."""
    record = part.record
    if isinstance(record, Edge):
        return Text("the route “{route}” of “{node}”", route=part.label, node=part.name)
    if isinstance(record, Resource) and record.section == "models":
        return Text("the model “{model}”", model=part.name)
    if isinstance(record, Resource):
        return Text("the tool “{tool}”", tool=part.name)
    if isinstance(record, Router):
        return Text("the router of “{node}”", node=part.name)
    return f"“{part.name}”" if isinstance(record, Node) else Text("the key “{key}”", key=part.name)


def closest(name: str, known: Iterable[str]) -> str:
    """Stricter than `did_you_mean`, since the known names may be all of Python's built-ins."""
    return next(iter(difflib.get_close_matches(name, list(known), 1, 0.75)), "")


def with_hint(message: str, name: str, known: Iterable[str]) -> str:
    """The message, followed by the known name that was probably meant."""
    return sentences(message, did_you_mean(name, [closest(name, known)]) if name else "")


def new_key_fix(part: Part, name: str, annotation: str = "") -> Fix:
    """A fix that adds a key. With no annotation, it gets the type that a node's code writes."""

    def add(project: Project) -> None:
        graph = part.live(project).graph
        codes = (str(node.settings.get("code", "")) for node in graph.nodes)
        found = filter(None, (function_facts(code).effects for code in codes))
        written = (effects.types[name] for effects in found if name in effects.types)
        # A rule would compare a `str` as text, and fail on a number.
        otherwise = "Any" if isinstance(part.record, Edge) else "str"
        add_key(project, graph, name, annotation or next(written, otherwise))

    return Fix(Text("Add the key “{name}”", name=name), add)


def _field_key_fix(part: Part, field: Field, name: str) -> Fix:
    def add(project: Project) -> None:
        user = part.live(project)
        add_key_for(project, user.graph, name, field, user)

    return Fix(Text("Add the key “{name}”", name=name), add)


def form_problems(part: Part) -> Iterator[Problem]:
    for name in sorted(part.settings.keys() - part.by_key.keys()):
        if is_typed_secret(name, str(part.settings[name])):
            message = Text(
                "“{name}” in {part} is saved with the project, and nothing reads it. "
                "Put the secret in .env, and name its variable in key_env.",
                name=name,
                part=part_title(part),
            )
            fix = part.fix(Text("Remove “{name}”", name=name), **{name: None})
            yield part.problem("secret-in-project", message, fix=fix)
    for holder, field in part.entries:
        given = holder.settings.get(field.key)
        if given is None and not field.default and not field.required:
            continue
        if given is not None and not field.accepts(given):
            yield _wrong_sort(holder, field)
        elif _is_filled(field, holder[field.key]):
            yield from _value_problems(holder, field)
        elif field.required:
            message = Text(
                "“{field}” is empty in {part}. Fill it in.",
                field=Text(field.label),
                part=part_title(part),
            )
            yield holder.problem("missing-setting", message, field=field.key)


def _is_filled(field: Field, value: object) -> bool:
    """Spaces are no text, but in place of a name they would be looked up as one."""
    is_text = isinstance(value, str) and not field.control.refers_to
    return bool(str(value).strip() if is_text else value)


def _wrong_sort(part: Part, field: Field) -> Problem:
    fix = None if part.row else part.fix(Text("Use the default"), **{field.key: None})
    wanted = field.control.expected(field)
    message = Text(
        "“{setting}” in {part} must be {wanted}.",
        setting=field.key,
        part=part_title(part),
        wanted=wanted,
    )
    return part.problem("bad-setting", message, field=field.key, fix=fix)


def _value_problems(part: Part, field: Field) -> Iterator[Problem]:
    value, control = part[field.key], field.control
    if control.python:
        yield from _python_problems(part, field)
    for to, name in control.references(field, value):
        if to == "key":
            yield from _key_problems(part, field, name)
        elif message := _unknown(part, to, name):
            yield part.problem(f"unknown-{to}", message, field=field.key)
    if control is Control.PROMPT:
        for piece in prompt_pieces(value):
            if isinstance(piece, Variable) and piece.key in part.graph.state:
                yield from _field_problems(part, field, piece.key, piece.path)
        for text, key in near_misses(value, part.graph.state):
            message = Text(
                "{text} in {part} is not filled in, and stays as it is. "
                "Write {variable}, with a dot before each field or position.",
                text=text,
                part=part_title(part),
                variable=str(Variable(key)),
            )
            yield part.problem("unfilled-braces", message, severity="warning", field=field.key)
    for own in control.problems(field, value, part_title(part)):
        yield part.problem(own.code, own.message, severity=own.severity, field=field.key)


def _unknown(part: Part, to: Referent, name: str) -> str:
    """The message for a model, a tool or a graph that the project lacks; empty if it has it."""
    if to == "graph" and name not in part.project.graphs:
        return Text(
            "The project has no graph called “{graph}”. Choose another for {part}.",
            graph=name,
            part=part_title(part),
        )
    if to not in SECTIONS or name in (known := part.project.resources(SECTIONS[to])):
        return ""
    if to == "model":
        cause = Text(
            "The project has no model called “{model}”, which {part} uses.",
            model=name,
            part=part_title(part),
        )
    else:
        cause = Text(
            "The project has no tool called “{tool}”, which {part} uses.",
            tool=name,
            part=part_title(part),
        )
    return with_hint(sentences(cause, Text("Add it, or choose another.")), name, known)


def _python_problems(part: Part, field: Field) -> Iterator[Problem]:
    text, is_code = part[field.key], field.control.python == "function"
    if error := syntax_error(text) if is_code else expression_error(text):
        line = min(error.lineno or 1, text.rstrip().count("\n") + 1)
        if is_code:
            message = Text(
                "Line {line} of the code in {part} has a syntax error: {error}.",
                line=line,
                part=part_title(part),
                error=error.msg,
            )
        else:
            message = Text(
                "“{field}” in {part} has a syntax error: {error}.",
                field=Text(field.label),
                part=part_title(part),
                error=error.msg,
            )
        yield part.problem("syntax-error", message, field=field.key, line=line)
    elif is_code and not function_facts(text).name:
        message = Text(
            "The code in {part} defines no function. End it with a `def`.", part=part_title(part)
        )
        yield part.problem("no-function", message, field=field.key)


def _key_problems(part: Part, field: Field, name: str) -> Iterator[Problem]:
    state = part.keys if field.control is Control.KEY_OR_FIELD else part.graph.state
    root, *path = name.split(".")
    if name not in state and (wrong := [*_field_problems(part, field, root, path)]):
        yield from (replace(problem, severity="error") for problem in wrong)
    elif name not in state:
        message: str = Text(
            "“{field}” in {part} names “{key}”, which is not a state key.",
            field=Text(field.label),
            part=part_title(part),
            key=name,
        )
        message = with_hint(sentences(message, field.control.unknown_key_remedy(name)), name, state)
        fix = _field_key_fix(part, field, name) if field.key_type else new_key_fix(part, name)
        yield part.problem("unknown-key", message, field=field.key, fix=fix)
    elif field.access != "read" and is_context(state[name]):
        message = Text(
            "“{name}” is context, which {part} cannot change. Choose a state key.",
            name=name,
            part=part_title(part),
        )
        yield part.problem("context-written", message, field=field.key)
    elif field.gives and not _can_hold(part, name, field.gives):
        message = Text(
            "“{field}” in {part} names “{name}”, whose type {type} cannot hold {value}. "
            "Change the type, or choose another key.",
            field=Text(field.label),
            part=part_title(part),
            name=name,
            type=brief_type(state[name].type),
            value=_GIVEN[field.gives[0]],
        )
        yield part.problem("wrong-key-type", message, field=field.key)


def _field_problems(part: Part, field: Field, key: str, path: Sequence[str]) -> Iterator[Problem]:
    """A path that leaves what the key's type describes, and so could never have a value."""
    schema = parse_schema(part.keys[key].type) if key in part.keys else None
    for place, step in enumerate(path):
        is_plain = schema and (schema.choices or schema.sort in JSON_TYPES)
        if not (schema and (schema.fields or schema.is_list or is_plain)):
            return
        if (inner := schema_at(schema, [step])) is None:
            holder = ".".join([key, *path[:place]])
            cause = Text(
                "“{field}” in {part} names “{name}”, which is not a field of “{key}”.",
                field=Text(field.label),
                part=part_title(part),
                name=step,
                key=holder,
            )
            remedy: str = did_you_mean(step, [each.name for each in schema.fields])
            if schema.is_list:
                item = f"{holder}.0" if is_plain else f"{holder}.0.{step}"
                remedy = Text("That is a list, so name an item: {path}.", path=item)
            elif is_plain:
                remedy = Text("If it is to hold JSON, make its type Object.")
            # Nothing holds a key to its type, so code may have put an object there all the same.
            severity: Severity = "error" if schema.fields else "warning"
            message = sentences(cause, remedy)
            yield part.problem("unknown-field", message, severity=severity, field=field.key)
        schema = inner


def _can_hold(part: Part, name: str, sorts: tuple[str, ...]) -> bool:
    """Whether a key takes one of these sorts. The user's own type or reducer takes anything."""
    key, sort = part.keys[name], base_type(part, name)
    if holds_messages(key):
        return "messages" in sorts
    return sort in sorts or sort not in _GIVEN or bool(key.reducer and not adds(key))
