"""Form fields as data, and the field types that give them their behaviour."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from studio.core.text import Text
from studio.model.analysis.functions import expression_reads, function_facts
from studio.model.prompts import prompt_keys, rename_variable
from studio.model.python_text import rename_in_expression
from studio.model.records import Settings
from studio.model.schemas.types import renamed_path

Referent = Literal["key", "field", "subgraph_key", "model", "tool", "graph", "path"]
"""What a name in a field can stand for. A `subgraph_key` is a key of the graph in a node.

A `field` lies inside a key, as `key.field`. It is only ever renamed, and the new name is its own.
"""


class Reference(NamedTuple):
    to: Referent
    name: str


class FieldProblem(NamedTuple):
    """A mistake in one value. The checks add where it stands."""

    code: str
    message: str
    severity: Literal["error", "warning"] = "error"


@dataclass(frozen=True)
class Usage:
    """The state keys that a part is known to read and write."""

    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()

    def __or__(self, other: Usage) -> Usage:
        return Usage(self.reads | other.reads, self.writes | other.writes)


class FieldType:
    """A sort of value in a form. This one is plain text, and a new sort overrides what differs.

    `accepts` is given whatever the file holds. The other methods get only values that it accepted
    and that are not empty.
    """

    empty: Any = ""
    """The value of an absent setting whose field has no default."""
    refers_to: Referent | None = None
    """For a value that is one name, what it names."""
    python: Literal["", "function", "expression"] = ""
    """For a value that is Python, its form. Its syntax and its names are then checked."""
    widget: FieldType | str | None = None
    """The member of `Control` whose widget edits it, or a `FieldControl` as `module:Class`.

    That module is imported only when a form shows the field, so it alone may import Qt.
    """

    def accepts(self, field: Field, value: Any) -> bool:
        return isinstance(value, str) or (field.unquoted and isinstance(value, int | float))

    def expected(self, field: Field) -> str:
        """What it accepts, as a phrase that can follow "must be"."""
        return Text("text")

    def problems(self, field: Field, value: Any, owner: str) -> Iterable[FieldProblem]:
        """Mistakes other than unknown references. `owner` is the part's name for a message."""
        return ()

    def references(self, field: Field, value: Any) -> Iterable[Reference]:
        """What must exist for the value to work. Exports and copies take it along."""
        return (Reference(self.refers_to, value),) if self.refers_to else ()

    def renamed(self, value: Any, old: Reference, new: str) -> Any:
        """The value once `old` is called `new`."""
        return new if (self.refers_to, value) == old else value

    def usage(self, field: Field, value: Any) -> Usage | None:
        """The state keys that the value reads and writes; `None` if it names none."""
        keys = frozenset(name for to, name in self.references(field, value) if to == "key")
        if not keys:
            return None
        reads = keys if field.access != "write" else frozenset()
        return Usage(reads, keys if field.access != "read" else frozenset())

    def unknown_key_remedy(self, name: str) -> str:
        return Text("Add the key, or choose another.")


class _Name(FieldType):
    def __init__(self, refers_to: Referent) -> None:
        self.refers_to = refers_to


class _KeyOrField(FieldType):
    refers_to = "key"

    def renamed(self, value: Any, old: Reference, new: str) -> Any:
        if old == ("key", value):
            return new
        return renamed_path(value, old.name, new) if old.to in ("key", "field") else value


class _AnyTool(FieldType):
    """A server may offer a tool that the project does not list, so the name need not exist."""

    def renamed(self, value: Any, old: Reference, new: str) -> Any:
        return new if old == ("tool", value) else value


class _Prompt(FieldType):
    def references(self, field: Field, value: Any) -> Iterable[Reference]:
        return [Reference("key", name) for name in prompt_keys(value)]

    def renamed(self, value: Any, old: Reference, new: str) -> Any:
        is_affected = old.to in ("key", "field") and isinstance(value, str)
        return rename_variable(value, old.name, new) if is_affected else value

    def unknown_key_remedy(self, name: str) -> str:
        escaped = "{{" + name + "}}"
        return Text("Add the key, or write {escaped} for the braces themselves.", escaped=escaped)


class _Function(FieldType):
    """A function is the user's own, so renaming leaves it alone."""

    python = "function"

    def usage(self, field: Field, value: Any) -> Usage:
        return function_usage(value)


class _Expression(FieldType):
    python = "expression"

    def usage(self, field: Field, value: Any) -> Usage:
        return Usage(frozenset(expression_reads(value)))

    def renamed(self, value: Any, old: Reference, new: str) -> Any:
        return rename_in_expression(value, old.name, new) if old.to == "key" else value


class _Number(FieldType):
    empty = None

    def __init__(self, whole: bool) -> None:
        self._types = (int,) if whole else (int, float)
        self._phrase = Text("a whole number") if whole else Text("a number")

    def accepts(self, field: Field, value: Any) -> bool:
        return type(value) in self._types and (field.minimum is None or value >= field.minimum)

    def expected(self, field: Field) -> str:
        if field.minimum is None:
            return self._phrase
        return Text("{number} of {least} or more", number=self._phrase, least=f"{field.minimum:g}")


class _Flag(FieldType):
    empty = None

    def accepts(self, field: Field, value: Any) -> bool:
        return isinstance(value, bool)

    def expected(self, field: Field) -> str:
        return Text("true or false")


class _Choice(FieldType):
    empty = None

    def accepts(self, field: Field, value: Any) -> bool:
        return any(value == choice for choice, _ in field.choices)

    def expected(self, field: Field) -> str:
        return Text("one of {choices}", choices=", ".join(f"“{c}”" for c, _ in field.choices))


class _Tools(FieldType):
    empty = None

    def accepts(self, field: Field, value: Any) -> bool:
        return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)

    def expected(self, field: Field) -> str:
        return Text("a list of names")

    def references(self, field: Field, value: Any) -> Iterable[Reference]:
        return [Reference("tool", name) for name in value]

    def renamed(self, value: Any, old: Reference, new: str) -> Any:
        if old.to != "tool":
            return value
        return [new if name == old.name else name for name in value]


class _Rows(FieldType):
    empty = None

    def accepts(self, field: Field, value: Any) -> bool:
        return isinstance(value, list | tuple) and all(isinstance(row, Mapping) for row in value)

    def expected(self, field: Field) -> str:
        return Text("a list of tables")


class _BuiltInTypes(NamedTuple):
    TEXT: FieldType = FieldType()
    LONG_TEXT: FieldType = FieldType()
    SUGGESTED: FieldType = FieldType()
    """Text, with a drop-down of the kind's `suggestions`."""
    PROMPT: FieldType = _Prompt()
    """Text in which `{key}` stands for a state value."""
    CODE: FieldType = _Function()
    EXPRESSION: FieldType = _Expression()
    """One Python expression over `state`."""
    INTEGER: FieldType = _Number(whole=True)
    NUMBER: FieldType = _Number(whole=False)
    FLAG: FieldType = _Flag()
    CHOICE: FieldType = _Choice()
    PATH: FieldType = _Name("path")
    """A file or folder, relative to the project."""
    STATE_KEY: FieldType = _Name("key")
    KEY_OR_FIELD: FieldType = _KeyOrField()
    """A state key to read, or `key.field` for a field that its type describes."""
    MODEL: FieldType = _Name("model")
    """The name of a model profile."""
    TOOL: FieldType = _AnyTool()
    """The name of one tool: the project's, or any that a server offers."""
    TOOLS: FieldType = _Tools()
    """A list of tool names."""
    GRAPH: FieldType = _Name("graph")
    """The name of one of the project's subgraphs."""
    ROWS: FieldType = _Rows()
    """A list of tables, each with the fields in `columns`."""
    KEY_FIELDS: FieldType = _Rows()
    """Rows with a `key`, a `description` and `choices`, which the schema editor shows."""
    PARAMETERS: FieldType = _Rows()
    """Rows with a `name`, a `type` and a `description`, which the schema editor shows."""


Control = _BuiltInTypes()
"""The field types that come with the editor. Each has a widget in the inspector."""


@dataclass(frozen=True)
class Field:
    """One setting in a form."""

    key: str
    label: str
    control: FieldType = Control.TEXT
    default: Any = None
    """What an absent setting means."""
    help: str = ""
    placeholder: str = ""
    required: bool = False
    choices: tuple[tuple[str, str], ...] = ()
    """Pairs of stored value and shown text."""
    columns: tuple[Field, ...] = ()
    shown_if: tuple[str, tuple[Any, ...]] | None = None
    """Another field's key, and the values of it for which this field applies."""
    advanced: bool = False
    minimum: float | None = None
    access: Literal["read", "write", "both"] = "read"
    """What the part does with the state keys that the field names."""
    key_type: str = ""
    """The annotation that such a key gets when it is added to the state for this field."""
    gives: tuple[str, ...] = ()
    """The base types, and `messages`, that such a key may have; empty for any."""
    collects: bool = False
    """Whether such a key may be a list that adds, and then keeps what each copy of a map gives."""
    unquoted: bool = False
    """Whether the file may give a text field's value as a bare number, true or false."""
    value_of: str = ""
    """For a value of a state key, the field that names the key. Its choices are then offered."""

    def value(self, settings: Settings) -> Any:
        return settings.get(self.key, self.default)

    def accepts(self, value: Any) -> bool:
        return self.control.accepts(self, value)


def shown(fields: tuple[Field, ...], settings: Settings) -> list[Field]:
    """The fields that apply, given the other settings. A hidden field hides those that it rules."""
    by_key = {field.key: field for field in fields}

    def applies(field: Field) -> bool:
        if not field.shown_if:
            return True
        other = by_key.get(field.shown_if[0])
        return other is not None and other.value(settings) in field.shown_if[1] and applies(other)

    return list(filter(applies, fields))


def function_usage(code: str) -> Usage:
    facts = function_facts(code)
    return Usage(frozenset(facts.reads), frozenset(facts.writes))
