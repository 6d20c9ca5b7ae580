"""A rule: conditions of a key, an operator and a value, joined by and and or, or in Python."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import eq, ge, gt, le, lt, ne
from typing import Any

from nodes_library._writing import typed
from studio.model.kinds import (
    Code,
    Control,
    Field,
    Part,
    Text,
    base_type,
    default_label,
    holds_messages,
    literal,
)

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": eq,
    "!=": ne,
    ">": gt,
    ">=": ge,
    "<": lt,
    "<=": le,
}
SEARCHES = ("contains", "lacks")
_OPERATORS = (
    ("==", "is"),
    ("!=", "is not"),
    (">", "is more than"),
    (">=", "is at least"),
    ("<", "is less than"),
    ("<=", "is at most"),
    ("contains", "contains"),
    ("lacks", "does not contain"),
    ("true", "is true or not empty"),
    ("false", "is false or empty"),
)

_CONDITION = (
    Field("key", "Key", Control.KEY_OR_FIELD),
    Field("operator", "Operator", Control.CHOICE, "==", choices=_OPERATORS),
    Field(
        "value",
        "Value",
        help="Text is searched whatever its case. A list is compared by its length.",
        shown_if=("operator", (*COMPARISONS, *SEARCHES)),
        unquoted=True,
        value_of="key",
    ),
)
_JOIN = Field(
    "join", "Join", Control.CHOICE, "and", choices=(("and", "and also"), ("or", "or else"))
)
RULE_FIELDS = (
    *_CONDITION,
    Field(
        "more",
        "More conditions",
        Control.ROWS,
        (),
        help="As in Python, “and” joins more tightly than “or”.",
        columns=(_JOIN, replace(_CONDITION[0], required=True), *_CONDITION[1:]),
    ),
    Field(
        "when",
        "Python condition",
        Control.EXPRESSION,
        help="An expression over state. It must hold as well as the conditions above.",
        placeholder='len(state["draft"]) < 100',
    ),
)

_LINKING = {
    *("if", "when", "is", "equals", "contains", "with", "than", "at"),
    *("more", "less", "least", "most", "above", "below", "over", "under"),
}
"""The words with which a label may spell out an operator."""

_NO_ROUTE = '''\
class NoRouteError(ValueError):
    """No rule holds, and there is no route without one."""
'''


def has_rule(part: Part) -> bool:
    return bool(part["key"] or part["more"] or part["when"].strip())


def alternatives(part: Part) -> list[list[Part]]:
    """The rule's conditions in groups. It holds if all those of any one group do."""
    groups = [[part]] if part["key"] else []
    for row in part.rows("more"):
        if row["join"] == "or" or not groups:
            groups.append([])
        groups[-1].append(row)
    return groups


def condition(part: Part, code: Code, in_and: bool = False) -> str:
    """The rule in Python. With `in_and`, it is bracketed so that it can stand beside an `and`."""
    written = code.expression(part, "when") if part["when"].strip() else ""
    if not (groups := alternatives(part)):
        return f"({written})" if in_and else written
    joined = [" and ".join(_built(test, code) for test in group) for group in groups]
    built = joined[0]
    if len(groups) > 1:
        built = " or ".join(f"({x})" if g[1:] else x for x, g in zip(joined, groups, strict=True))
        built = f"({built})" if written or in_and else built
    return f"{built} and ({written})" if written else built


def rule_text(part: Part) -> str:
    """The rule in a few words."""
    groups, written = alternatives(part), " ".join(part["when"].split())
    if not (groups and written):
        return words(groups) or written
    built = _bracketed(words(groups)) if groups[1:] else words(groups)
    return _and(built, f"({written})")


def rule_route_text(route: Part) -> str:
    """A route's rule, after its label if the user has chosen one."""
    if not has_rule(route):
        return ""
    label, rule = route.label, rule_text(route)
    if label in (route.target, default_label(route.target)) or repeats(label, rule):
        return rule
    return Text("{label}: {rule}", label=label, rule=rule)


def repeats(label: str, rule: str) -> bool:
    """Whether a label says part of the rule, as `billing` for `topic is billing`, or all of it."""
    said, known = (
        set(re.findall(r"[^\W_]+", text.casefold())) - _LINKING for text in (label, rule)
    )
    return bool(said and known) and (said <= known or known <= said)


def words(groups: list[list[Part]]) -> str:
    joined = [reduce(_and, map(_test_words, group)) for group in groups]
    if len(groups) < 2:
        return next(iter(joined), "")
    return reduce(_or, (_bracketed(x) if g[1:] else x for x, g in zip(joined, groups, strict=True)))


def choose(part: Part, code: Code, result: Callable[[Part], str], otherwise: str = "") -> list[str]:
    """Lines that return the result of the first route that applies."""
    lines, routes = [], part.routes
    for route in filter(has_rule, routes):
        lines += [f"if {condition(route, code)}:", f"    return {result(route)}"]
    default = next((result(route) for route in routes if not has_rule(route)), otherwise)
    if default:
        return [*lines, f"return {default}"]
    message = f"No route of “{part.name}” applies. Add one with no rule, as the default."
    return [*lines, f"raise {code.helper(_NO_ROUTE, 'NoRouteError')}({literal(message)})"]


def sort_of(test: Part) -> str:
    """The base type of a condition's key."""
    return base_type(test, test["key"])


def is_collection(test: Part) -> bool:
    return sort_of(test) in ("list", "dict", "set")


def compared_value(part: Part) -> str | float | bool | None:
    """What a condition compares its key with; `None` if the text cannot be such a value."""
    sort = sort_of(part)
    ordered = part["operator"] not in ("==", "!=")
    if sort in ("list", "dict") or (ordered and sort not in ("str", "bool")):
        sort = "float"
    if sort == "any":
        options = (typed(part["value"], each) for each in ("float", "bool", "str"))
        return next(option for option in options if option is not None)
    return typed(part["value"], sort)


def _and(first: str, second: str) -> str:
    return Text("{first} and {second}", first=first, second=second)


def _or(first: str, second: str) -> str:
    return Text("{first} or {second}", first=first, second=second)


def _bracketed(text: str) -> str:
    return Text("({text})", text=text)


def _test_words(test: Part) -> str:
    key, operator, value = test["key"] or "?", test["operator"], test["value"] or "“”"
    if operator in COMPARISONS and sort_of(test) in ("list", "dict"):
        key = Text("length of {key}", key=key)
    worded = {
        "==": Text("{key} is {value}", key=key, value=value),
        "!=": Text("{key} is not {value}", key=key, value=value),
        "contains": Text("{key} contains {value}", key=key, value=value),
        "lacks": Text("{key} lacks {value}", key=key, value=value),
        "true": key if sort_of(test) == "bool" else Text("{key} is not empty", key=key),
        "false": Text("not {key}", key=key)
        if sort_of(test) == "bool"
        else Text("{key} is empty", key=key),
    }
    return worded.get(operator) or Text("{key} {sign} {value}", key=key, sign=operator, value=value)


def _built(part: Part, code: Code) -> str:
    key, operator = part["key"], part["operator"]
    sort, read = sort_of(part), code.read(key)
    if operator in ("true", "false"):
        return read if operator == "true" else f"not {read}"
    if operator in SEARCHES:
        inside = "in" if operator == "contains" else "not in"
        if is_collection(part) and not holds_messages(part.keys[key]):
            return f"{literal(part['value'])} {inside} map(str, {read} or [])"
        text = f'str({read} or "")'
        if holds_messages(part.keys[key]):
            text = f'"".join(message.text for message in {code.read(key, "[]")}[-1:])'
        return f"{literal(part['value'].casefold())} {inside} {text}.casefold()"
    value = compared_value(part)
    if sort in ("list", "dict"):
        return f"len({read} or []) {operator} {literal(value)}"
    if isinstance(value, bool) and operator in ("==", "!="):
        return read if value == (operator == "==") else f"not {read}"
    if value and operator in ("==", "!="):  # An unset key differs from it, as an empty one does.
        return f"{read} {operator} {literal(value)}"
    empty = '""' if isinstance(value, str) else "0"
    return f"({read} or {empty}) {operator} {literal(value)}"
