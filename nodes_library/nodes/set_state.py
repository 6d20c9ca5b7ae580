"""Gives keys new values, without code."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from nodes_library._writing import function, imported, typed, update
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Settings,
    Text,
    base_type,
    holds_messages,
    literal,
)

_COLUMNS = (
    Field("key", "Key", Control.STATE_KEY, required=True, access="write", key_type="str"),
    Field("value", "Value", Control.PROMPT, unquoted=True),
    Field("expression", "Or in Python", Control.EXPRESSION, placeholder='state["count"] + 1'),
)
VALUES = Field(
    "values",
    "Values",
    Control.ROWS,
    (),
    help="A value goes through its key's reducer. Text for a conversation is the AI's message.",
    columns=_COLUMNS,
)
_EMPTY = {"list": "[]", "dict": "{}", "int": "0", "float": "0.0"}
"""What an unset key is copied as, since a reducer cannot add `None`."""


class SetState(NodeKind):
    id = "set_state"
    title = "Set state"
    color = "success"
    icon = "pencil-simple"
    description = "Sets keys to text, numbers or expressions."
    keywords = "assign variable constant update 赋值 变量 设置"
    fields: ClassVar[tuple[Field, ...]] = (VALUES,)
    may_be_empty = True

    def starter(self, part: Part) -> Settings:
        return {"values": [{"key": "status", "value": "ready"}]}

    def summary(self, part: Part) -> str:
        keys = ", ".join(row["key"] for row in part.rows("values"))
        return Text("sets {keys}", keys=keys) if keys else Text("sets nothing")

    def problems(self, part: Part) -> Iterable[Problem]:
        for row in part.rows("values"):
            sort = base_type(part, row["key"])
            value = typed(row["value"], sort)
            is_fraction = sort == "int" and isinstance(value, float) and not value.is_integer()
            fits = sort not in ("dict", "set") and value is not None and not is_fraction
            if not (fits or row["expression"].strip() or _copied(row)):
                message = Text(
                    "“{value}” is not a value for “{key}”, whose type is {type}. "
                    "Correct it in “{name}”, or write it in Python.",
                    value=row["value"],
                    key=row["key"],
                    type=sort,
                    name=part.name,
                )
                yield row.problem("bad-value", message)

    def assignments(self, part: Part) -> Iterable[tuple[Part, str, str]]:
        return [(row, row["key"], row["expression"]) for row in part.rows("values")]

    def write(self, part: Part, code: Code) -> Action:
        return function(part, code, [f"return {values(part, code)}"])


def values(part: Part, code: Code) -> str:
    return update({row["key"]: _value(row, code) for row in part.rows("values")})


def _copied(row: Part) -> str:
    """The key whose value is taken whole, when the text is only `{key}` and the types agree."""
    text = row["value"].strip()
    name = text[1:-1] if text[:1] + text[-1:] == "{}" else ""
    sort = base_type(row, row["key"])
    return (
        name if name in row.keys and sort != "str" and sort in ("any", base_type(row, name)) else ""
    )


def _value(row: Part, code: Code) -> str:
    if row["expression"].strip():
        return code.expression(row, "expression")
    sort = base_type(row, row["key"])
    if name := _copied(row):
        return code.read(name, _EMPTY.get(sort, "None"))
    if sort in ("int", "float", "bool"):
        return literal(typed(row["value"], sort))
    text = code.prompt(row["value"])
    if holds_messages(row.keys[row["key"]]):
        text = f"{imported(code, 'langchain_core.messages', 'AIMessage')}({text})"
    elif sort != "list":
        return text
    return f"[{text}]" if row["value"].strip() not in ("", "[]") else "[]"
