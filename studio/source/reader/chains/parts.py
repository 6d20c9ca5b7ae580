"""What a chain is made of, as far as its source tells."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from studio.core.chains import Form, Part, form_of, route_labels
from studio.source.reader.budget import spend
from studio.source.reader.externals import WRAPPING_METHODS
from studio.source.reader.naming import name_of
from studio.source.reader.scope import Class, Function, Instance
from studio.source.reader.values import (
    Arguments,
    Collection,
    External,
    ExternalResult,
    PlacedValue,
    constant_of,
    exact_items,
    made_by,
    options,
    resolved,
)

Read = Part[PlacedValue]

_MADE_BY = {
    "pull": Form.PROMPT,
    "pull_prompt": Form.PROMPT,
    "load_prompt": Form.PROMPT,
    "init_chat_model": Form.MODEL,
    "as_retriever": Form.RETRIEVER,
    "RunnableWithMessageHistory": Form.CHAIN,
}
_LABELS = {"run_name", "tags", "metadata", "configurable"}
_MAKES_CHAIN = re.compile(r"langchain.*\.create_\w+_(chain|retriever)")


def part_of(item: PlacedValue) -> Read:
    spend(5)
    match value := resolved(item.value):
        case ExternalResult():
            part = _made(item, value)
        case Collection() if value.kind is dict:
            part = _keyed(Form.PARALLEL, item, Arguments([item]))
        case Function():
            is_lambda = isinstance(value.node, ast.Lambda)
            part = Part(Form.FUNCTION, item, name="" if is_lambda else name_of(value) or value.name)
        case Instance():
            bases = (x for x in value.of.lineage() if isinstance(x, Class | External))
            names = [x.node.name if isinstance(x, Class) else x.name for x in bases]
            form = form_of(names)
            part = Part(form, item) if form else Part(Form.FUNCTION, item, name=names[0])
        case External() if "." not in value.path:
            part = Part(Form.FUNCTION, item, name=value.path)
        case _:
            part = _alike(item)
    return part or _unknown(item)


def is_chain(part: Read) -> bool:
    """Whether it is surely a chain of several steps. A union of types or a dict is none."""
    value = resolved(part.origin.value)
    if not isinstance(value, ExternalResult):
        return False
    if value.by.name == "pipe":
        return any(map(_is_runnable, walk(part)))
    return bool(part.parts or part.form is Form.CHAIN or _MAKES_CHAIN.fullmatch(value.by.path))


def walk(part: Read) -> Iterator[Read]:
    yield part
    for _, each in part.parts:
        yield from walk(each)


def _is_runnable(part: Read) -> bool:
    is_type = isinstance(resolved(part.origin.value), External)
    return not is_type and part.form not in (Form.SEQUENCE, Form.PARALLEL, Form.UNKNOWN)


def _made(item: PlacedValue, call: ExternalResult) -> Read | None:
    name, given = call.by.name, call.arguments
    if call.by.path.startswith(".") and name not in _MADE_BY:
        return _method(item, name, given)
    match call.by.path.split(".")[-2:]:
        case ["RunnablePassthrough", "assign"]:
            return _keyed(Form.ASSIGN, item, given)
        case [_, "RunnableParallel" | "RunnableMap"]:
            return _keyed(Form.PARALLEL, item, given)
        case [_, "RunnableSequence"] if not given.open:
            steps = given.listed or _steps_by_keyword(given.named)
            return _sequence(item, list(map(part_of, steps))) if steps else Part(Form.CHAIN, item)
        case [_, "RunnableBranch"] if given.listed and not given.open:
            pairs = [exact_items(each.value) or [] for each in given.listed[:-1]]
            if any(len(pair) != 2 for pair in pairs):
                return None
            ways = map(part_of, [*(way for _, way in pairs), given.listed[-1]])
            return Part(Form.BRANCH, item, list(zip(route_labels(len(pairs)), ways, strict=True)))
        case [_, "RunnableLambda" | "RunnableGenerator" | "chain"] if held := given.get(0, "func"):
            is_own = isinstance(resolved(held.value), Function)
            return part_of(held) if is_own else replace(part_of(held), origin=item)
    form = _MADE_BY.get(name) or form_of(call.by.path.split(".")[-2:])
    return Part(form, item) if form else None


def _method(item: PlacedValue, name: str, given: Arguments) -> Read | None:
    owner, rest = part_of(given.listed[0]), replace(given, listed=given.listed[1:])
    match name:
        case "pipe" if not given.open:
            return _sequence(item, [owner, *map(part_of, rest.listed)])
        case "assign" if assigned := _keyed(Form.ASSIGN, item, rest):
            is_static = made_by(owner.origin.value, "RunnablePassthrough")  # A class method.
            return assigned if is_static else _sequence(item, [owner, assigned])
        case "pick":
            return _sequence(item, [owner, Part(Form.PICK, item)])
        case "with_structured_output" if "include_raw" not in given.named:
            return _sequence(item, [Part(Form.MODEL, item), Part(Form.PARSER, item)])
        case "with_config" | "with_types" if owner.parts and _only_labels(name, rest):
            return owner
        case _ if name in WRAPPING_METHODS and owner.form is not Form.UNKNOWN:
            return Part(Form.CHAIN, item) if owner.parts else replace(owner, origin=item)
    return None


def _steps_by_keyword(named: dict[str, PlacedValue]) -> list[PlacedValue]:
    middle = exact_items(named["middle"].value) if "middle" in named else []
    if middle is None or not named.keys() >= {"first", "last"}:
        return []
    return [named["first"], *middle, named["last"]]


def _only_labels(method: str, given: Arguments) -> bool:
    keys = _entries(given)
    return method == "with_types" or (keys is not None and keys.keys() <= _LABELS)


def _entries(given: Arguments) -> dict[str, PlacedValue] | None:
    """What a call is given as a dict and by keyword, if all of that is known."""
    table = given.value(0) if given.listed else Collection(dict, [])
    if given.open or not isinstance(table, Collection) or table.maybe:
        return None
    return {str(constant_of(x.key.value)): x for x in table.items if x.key} | given.named


def _keyed(form: Form, item: PlacedValue, given: Arguments) -> Read | None:
    if (entries := _entries(given)) is None:
        return None
    return Part(form, item, [(key, part_of(each)) for key, each in entries.items()])


def _sequence(item: PlacedValue, parts: list[Read]) -> Read:
    return Part(Form.SEQUENCE, item, [("", each) for each in parts])


def _alike(item: PlacedValue) -> Read | None:
    """A step that is one of several, such as two models, keeps the name that they share."""
    if len(possible := options(item.value)) < 2:
        return None
    first, *others = (part_of(replace(item, value=each)) for each in possible)
    shape = (first.form, first.name)
    is_same = all((x.form, x.name) == shape and not x.parts for x in (first, *others))
    return replace(first, origin=item) if is_same else None


def _unknown(item: PlacedValue) -> Read:
    node = item.place.node if item.place else None
    return Part(Form.UNKNOWN, item, name=getattr(node, "id", getattr(node, "attr", "")))
