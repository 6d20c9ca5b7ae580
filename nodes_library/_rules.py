"""A condition made of a key, an operator and a value, or written in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from nodes_library._writing import typed
from studio.model.kinds import (
    Code,
    Control,
    Field,
    Part,
    Problem,
    Text,
    base_type,
    holds_messages,
    literal,
)

_COMPARED = ("==", "!=", ">", ">=", "<", "<=")
_SEARCHED = ("contains", "lacks")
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

RULE_FIELDS = (
    Field("key", "Key", Control.STATE_KEY),
    Field("operator", "Operator", Control.CHOICE, "==", choices=_OPERATORS),
    Field(
        "value",
        "Value",
        help="Text is searched whatever its case. A list is compared by its length.",
        shown_if=("operator", (*_COMPARED, *_SEARCHED)),
        unquoted=True,
    ),
    Field(
        "when",
        "Python condition",
        Control.EXPRESSION,
        help="An expression over state. With a key above, both must hold.",
        placeholder='len(state["draft"]) < 100',
    ),
)


_NO_ROUTE = '''\
class NoRouteError(ValueError):
    """No rule holds, and there is no route without one."""
'''


def has_rule(part: Part) -> bool:
    return bool(part["key"] or part["when"].strip())


def condition(part: Part, code: Code) -> str:
    written = code.expression(part, "when") if part["when"].strip() else ""
    if not part["key"]:
        return written
    return f"{_built(part, code)} and ({written})" if written else _built(part, code)


def rule_problems(part: Part) -> Iterator[Problem]:
    if part["key"] in part.keys and part["operator"] in _COMPARED and _value(part) is None:
        is_flag = base_type(part, part["key"]) == "bool"
        wanted = Text("true or false") if is_flag else Text("a number")
        message = Text(
            "A rule of “{name}” compares “{key}” with “{value}”. Give {wanted}.",
            name=part.name,
            key=part["key"],
            value=part["value"],
            wanted=wanted,
        )
        yield part.problem("bad-rule", message, field="value")


def ordering_problems(part: Part, has_default: bool = False) -> Iterator[Problem]:
    for route in part.routes:
        yield from rule_problems(route)
    defaults = [route for route in part.routes if not has_rule(route)]
    if len(defaults) > 1 or (defaults and has_default):
        first, last = defaults[0].label, defaults[-1]
        other = Text("the parent's node") if len(defaults) == 1 else f"“{last.label}”"
        message = Text(
            "“{first}” and {other} both leave “{name}” with no rule, so only the first "
            "is ever taken. Give one of them a rule.",
            first=first,
            other=other,
            name=part.name,
        )
        yield last.problem("dead-route", message, severity="warning", field="key")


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


def _value(part: Part) -> str | float | bool | None:
    sort = base_type(part, part["key"])
    ordered = part["operator"] not in ("==", "!=")
    if sort in ("list", "dict") or (ordered and sort not in ("str", "bool")):
        sort = "float"
    if sort == "any":
        options = (typed(part["value"], each) for each in ("float", "bool", "str"))
        return next(option for option in options if option is not None)
    return typed(part["value"], sort)


def _built(part: Part, code: Code) -> str:
    key, operator = part["key"], part["operator"]
    sort, read = base_type(part, key), code.read(key)
    if operator in ("true", "false"):
        return read if operator == "true" else f"not {read}"
    if operator in _SEARCHED:
        inside = "in" if operator == "contains" else "not in"
        if sort in ("list", "dict", "set") and not holds_messages(part.keys[key]):
            return f"{literal(part['value'])} {inside} map(str, {read} or [])"
        text = f'str({read} or "")'
        if holds_messages(part.keys[key]):
            text = f'"".join(message.text for message in {code.read(key, "[]")}[-1:])'
        return f"{literal(part['value'].casefold())} {inside} {text}.casefold()"
    value = _value(part)
    if sort in ("list", "dict"):
        return f"len({read} or []) {operator} {literal(value)}"
    if isinstance(value, bool) and operator in ("==", "!="):
        return read if value == (operator == "==") else f"not {read}"
    if value and operator in ("==", "!="):  # An unset key differs from it, as an empty one does.
        return f"{read} {operator} {literal(value)}"
    empty = '""' if isinstance(value, str) else "0"
    return f"({read} or {empty}) {operator} {literal(value)}"
