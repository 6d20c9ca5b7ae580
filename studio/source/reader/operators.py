"""Operators, and the methods of strings and collections, on values that are known."""

from __future__ import annotations

import ast
import operator
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from studio.source.reader.budget import spend, spend_on
from studio.source.reader.scope import MAX_ITEMS, MAX_KEYS, MAX_TEXT, Reader
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Const,
    Either,
    External,
    ExternalResult,
    Lazy,
    Method,
    PlacedValue,
    ServerTools,
    StaticValue,
    Template,
    constant_of,
    either,
    exact_items,
    options,
    printed,
    resolved,
)
from studio.source.text import Place

_OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_STRING_METHODS = {
    *("lower", "upper", "title", "capitalize", "strip", "lstrip", "rstrip", "replace"),
    *("removeprefix", "removesuffix", "startswith", "endswith"),
}
_SPLITS = ("split", "rsplit", "partition", "rpartition", "splitlines")
_HARMLESS = {"index", "count", "union", "difference", "intersection"}
_LONGEST_TEMPLATE = 20_000
_UNKNOWN_ITEM = PlacedValue(UNKNOWN)


def computed(function: Callable[..., Any], values: list[StaticValue], place: Place) -> StaticValue:
    operands = [constant_of(value) for value in values]
    if any(x is UNKNOWN or (isinstance(x, str) and len(x) > MAX_TEXT) for x in operands):
        return UNKNOWN
    try:
        result = function(*operands)
    except (TypeError, ValueError, OverflowError):
        return UNKNOWN
    spend(1 + sys.getsizeof(result) // 1000)
    return Const(result, place)


def combine(
    reader: Reader, op: ast.AST, left: StaticValue, right: StaticValue, place: Place
) -> StaticValue:
    left, right = resolved(left), resolved(right)
    if isinstance(op, ast.In | ast.NotIn) and isinstance(constant_of(right), str):
        return computed(lambda x, y: (x in y) == isinstance(op, ast.In), [left, right], place)
    if isinstance(op, ast.In | ast.NotIn):
        members = _or_unknown(exact_items(right, any_order=True))
        spend(len(members) / 2)
        matches = {_equal(left, resolved(member.value)) for member in members}
        return UNKNOWN if None in matches else Const((True in matches) == isinstance(op, ast.In))
    if isinstance(op, ast.Is | ast.IsNot | ast.Eq | ast.NotEq):
        holds = (_equal if isinstance(op, ast.Eq | ast.NotEq) else _identical)(left, right)
        return UNKNOWN if holds is None else Const(holds == isinstance(op, ast.Is | ast.Eq))
    collections = [x for side in (left, right) for x in options(side) if isinstance(x, Collection)]
    is_merge = all(isinstance(side, Collection) for side in (left, right))
    if reader.reads_chains and isinstance(op, ast.BitOr) and not is_merge:
        return _piped(left, right, place)
    if collections and isinstance(op, ast.Add | ast.BitOr):
        joined = Collection(collections[0].kind, [], created_under=reader.context.uncertainties)
        for side in (left, right):
            extend(joined, side)
        return joined
    if isinstance(op, ast.BitOr):
        return ExternalResult(
            External("Union"), Arguments([PlacedValue(left), PlacedValue(right)]), place
        )
    is_path = isinstance(op, ast.Div) and isinstance(constant_of(left), Path)
    function = operator.truediv if is_path else _OPERATORS.get(type(op))
    result = computed(function, [left, right], place) if function else UNKNOWN
    if result is UNKNOWN and isinstance(op, ast.Add) and (known_text(left) or known_text(right)):
        return template([(left, "…"), (right, "…")])
    return result


def _piped(left: StaticValue, right: StaticValue, place: Place) -> ExternalResult:
    node = place.node
    at = (
        (place.at(node.left), place.at(node.right)) if isinstance(node, ast.BinOp) else (place,) * 2
    )
    sides = Arguments(list(map(PlacedValue, (left, right), at)))
    return ExternalResult(External(".pipe"), sides, place)


def known_text(value: StaticValue) -> str | None:
    """What is known of a string. Of several, it is the longest, which has the optional parts."""
    possible = options(value)
    texts = [x.text if isinstance(x, Template) else constant_of(x) for x in possible]
    return max((x for x in texts if isinstance(x, str)), key=len, default=None)


def template(parts: list[tuple[StaticValue, str]]) -> Template:
    """Joins values, each with the code to show for it if it is not known."""
    texts = ((known_text(value), code) for value, code in parts)
    joined = "".join(f"{{{code}}}" if text is None else text for text, code in texts)
    return Template(joined[:_LONGEST_TEMPLATE])


def joined(place: Place, parts: list[StaticValue]) -> StaticValue:
    """The f-string at that place, given the values of its parts."""
    texts, nodes = list(map(printed, parts)), place.node.values
    result = computed(lambda *x: "".join(map(str, x)), texts, place)
    codes = (ast.unparse(x.value) if isinstance(x, ast.FormattedValue) else "" for x in nodes)
    return template(list(zip(texts, codes, strict=True))) if result is UNKNOWN else result


def sliced(owner: StaticValue, ends: list[StaticValue]) -> StaticValue:
    bounds = list(map(constant_of, ends))
    if bounds[2] == 0 or not all(isinstance(x, int | None) for x in bounds):
        return UNKNOWN
    items = exact_items(owner)
    return UNKNOWN if items is None else Collection(list, items[slice(*bounds)])


def picked(reader: Reader, owner: StaticValue, key: PlacedValue, place: Place) -> StaticValue:
    """The value of `owner[key]`."""
    match value := resolved(owner):
        case Collection():
            return item_of(value, reader.key_taken(key))
        case External():
            several = isinstance(key.value, Collection) and key.value.kind is tuple
            given = Arguments(exact_items(key.value) or [] if several else [key])
            return ExternalResult(value, given, place)
    return UNKNOWN


def _equal(left: StaticValue, right: StaticValue) -> bool | None:
    if not isinstance(left, Const) or not isinstance(right, Const):
        return None
    if left.value != right.value:
        return False
    # Whether a member equals its value, or another enum's member, depends on the enum's bases.
    by_member = left.is_member or right.is_member
    return None if by_member and left is not right else True


def _identical(left: StaticValue, right: StaticValue) -> bool | None:
    if not isinstance(left, Const):
        vague = left is UNKNOWN or isinstance(left, Either | Lazy | Method)
        vague |= isinstance(left, External | ExternalResult) and not left.truth()
        return False if constant_of(right) is None and not vague else None
    if not isinstance(right, Const):
        return None
    if type(left.value) is not type(right.value) or left.value != right.value:
        return False
    return True if left is right or isinstance(left.value, bool | None) else None


def add(collection: Collection, item: PlacedValue, sure: bool = True) -> None:
    spend(0.5)
    if collection.kind is set and (value := constant_of(item.value)) is not UNKNOWN:
        spend_on(collection.items)
        if any(constant_of(other.value) == value for other in collection.items):
            return
    collection.shuffled |= collection.kind is set and bool(collection.items)
    key = constant_of(item.key.value) if item.key else None
    if item.key and (old := collection.find(key)) and key is not UNKNOWN:
        index = collection.items.index(old)
        value = item.value if sure else either([old.value, item.value])
        collection.items[index] = replace(item, value=value)
    elif len(collection.items) + len(collection.maybe) >= (MAX_KEYS if item.key else MAX_ITEMS):
        collection.maybe = [_UNKNOWN_ITEM]
    elif sure and key is not UNKNOWN:
        collection.items.append(item)
    else:
        collection.maybe.append(replace(item, after=len(collection.items)))


def extend(collection: Collection, more: StaticValue, doubt: str = "") -> None:
    """`doubt` says why this may not happen, and is empty if it surely does."""
    possible = options(more)
    shared = _shared_start(possible)
    for each in possible:
        if not isinstance(each, Collection) or (collection.kind is dict and each.kind is not dict):
            add(collection, _UNKNOWN_ITEM, sure=False)
            continue
        collection.shuffled |= each.shuffled
        collection.holders |= each.holders
        for index, (item, is_there) in enumerate(each.in_order()):
            if index < shared and each is not possible[0]:
                continue
            certain = not doubt and is_there and (len(possible) == 1 or index < shared)
            new = item if collection.kind is dict else item.key or item
            why = "" if certain else doubt or doubt_of(each, item)
            add(collection, replace(new, doubt=why) if why else new, certain)


def _shared_start(possible: list[StaticValue]) -> int:
    """How many items several lists surely begin with alike."""
    lists = [x.in_order() for x in possible if isinstance(x, Collection) and x.kind is list]
    if len(possible) == 1 or len(lists) != len(possible):
        return 0
    rows = ({(x.value, is_sure) for x, is_sure in row} for row in zip(*lists, strict=False))
    return len(list(takewhile(lambda row: len(row) == 1 and row.pop()[1], rows)))


def doubt_of(collection: Collection, item: PlacedValue) -> str:
    """Why a run may lack the item: it is added under a condition, or the list is made under one."""
    return item.doubt or next((x.reason for x in reversed(collection.created_under)), "")


def forget(collection: Collection) -> None:
    """Marks a collection as uncertain, after a change that the reader does not follow."""
    spend_on(collection.maybe)
    held = (replace(item, after=0) for item, _ in collection.in_order())
    collection.items, collection.maybe = [], [*held, _UNKNOWN_ITEM]


def keywords(table: Collection) -> dict[str, PlacedValue]:
    """The sure entries of a dict. One whose key is not known may have replaced earlier ones."""
    unknown = [x for x in table.maybe if not x.key or constant_of(x.key.value) is UNKNOWN]
    spend(len(table.items) * len(unknown) / 8)
    return {
        str(constant_of(item.key.value)): replace(
            item, value=either([item.value, *(x.value for x in unknown if x.after > index)])
        )
        for index, item in enumerate(table.items)
        if item.key
    }


def passes(source: StaticValue) -> list[tuple[PlacedValue, bool]]:
    """What a loop gives over a list that is known in part, each with whether it surely does."""
    if not isinstance(source, Collection) or source.kind not in (list, tuple):
        return [(_UNKNOWN_ITEM, False)]
    return [x for x in source.in_order() if not isinstance(x[0].value, ServerTools)]


def item_of(owner: Collection, key: StaticValue, default: StaticValue | None = None) -> StaticValue:
    index = constant_of(key)
    defaults = [default] if default else []
    if index is UNKNOWN or owner.maybe or (owner.shuffled and owner.kind is not dict):
        spend((len(owner.items) + len(owner.maybe)) / 8)
        return either([*(item.value for item in (*owner.items, *owner.maybe)), *defaults])
    if owner.kind is dict:
        return found.value if (found := owner.find(index)) else default or UNKNOWN
    inside = isinstance(index, int) and -len(owner.items) <= index < len(owner.items)
    return owner.items[index].value if inside else UNKNOWN


def string_method(owner: StaticValue, name: str, arguments: Arguments, place: Place) -> StaticValue:
    if (text := known_text(owner)) is None:
        return UNKNOWN
    if isinstance(owner, Const) and name in _SPLITS and not (arguments.named or arguments.open):
        values = [item.value for item in arguments.listed]
        if (pieces := constant_of(computed(getattr(text, name), values, place))) is not UNKNOWN:
            spend(len(pieces) / 8)
            return Collection(type(pieces), [PlacedValue(Const(piece)) for piece in pieces])
    if isinstance(owner, Const) and name in _STRING_METHODS and not arguments.named:
        result = computed(getattr(text, name), [item.value for item in arguments.listed], place)
        if result is not UNKNOWN:
            return result
    return Template(text) if name in ("format", "replace", "strip", "lstrip", "rstrip") else UNKNOWN


def collection_method(
    reader: Reader, owner: Collection, name: str, given: Arguments
) -> StaticValue:
    doubt = reader.uncertainty_since(owner.created_under)
    sure, first = not doubt, given.get(0) or _UNKNOWN_ITEM
    match name:
        case "append" | "add":
            add(owner, replace(first, doubt=doubt), sure)
        case "pop" if sure and owner.kind is dict and not owner.maybe and _is_text(first):
            found = owner.find(constant_of(first.value))
            owner.items = [item for item in owner.items if item is not found]
            return found.value if found else given.value(1)
        case "insert" if constant_of(first.value) == 0 and (new := given.get(1)):
            old = replace(owner)
            owner.items, owner.maybe = [], []
            add(owner, new, sure)
            extend(owner, old)
        case "insert" if sure and not owner.maybe and (new := given.get(1)) and _is_index(first):
            owner.items.insert(constant_of(first.value), new)
        case "remove" if sure and (index := _position(owner, first.value)) is not None:
            del owner.items[index]
        case "extend" | "update" if not given.open:
            for more in given.listed:
                extend(owner, more.value, doubt)
            for key, item in given.named.items():
                add(owner, replace(item, key=PlacedValue(Const(key))), sure)
        case "setdefault" if not owner.maybe and _is_text(first) and (new := given.get(1)):
            if not owner.find(constant_of(first.value)):
                add(owner, replace(new, key=first), sure)
            return item_of(owner, first.value)
        case "get":
            return item_of(
                owner, reader.key_taken(first), (given.get(1) or PlacedValue(Const(None))).value
            )
        case "copy":
            spend_on(owner.items)
            return replace(
                owner,
                items=[*owner.items],
                maybe=[*owner.maybe],
                created_under=reader.context.uncertainties,
            )
        case "keys" | "values" | "items":
            spend(len(owner.items) + len(owner.maybe))
            items, maybe = ([_view(x, name) for x in part] for part in (owner.items, owner.maybe))
            view = Collection(list, items, maybe, owner.place, shuffled=owner.shuffled)
            return replace(view, holders=owner.holders)
        case _ if name not in _HARMLESS:
            forget(owner)
    return UNKNOWN


def _position(owner: Collection, value: StaticValue) -> int | None:
    """Where an object first stands in a list that is known. A constant may equal another one."""
    spend_on(owner.items)
    held = [resolved(item.value) for item in owner.items]
    is_known = not (owner.maybe or UNKNOWN in held or isinstance(resolved(value), Const))
    return held.index(resolved(value)) if is_known and resolved(value) in held else None


def _is_text(item: PlacedValue) -> bool:
    return isinstance(constant_of(item.value), str)


def _is_index(item: PlacedValue) -> bool:
    return isinstance(index := constant_of(item.value), int) and abs(index) <= MAX_ITEMS


def _view(item: PlacedValue, name: str) -> PlacedValue:
    key, value = item.key or _UNKNOWN_ITEM, replace(item, key=None)
    if name == "items":
        return PlacedValue(Collection(tuple, [key, value]), item.place)
    return key if name == "keys" else value


def _or_unknown(items: list[PlacedValue] | None) -> list[PlacedValue]:
    return [_UNKNOWN_ITEM] if items is None else items
