"""Form fields as data. The inspector has one control for each `Control`."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from studio.model.records import Settings


class Control(StrEnum):
    TEXT = "text"
    LONG_TEXT = "long_text"
    PROMPT = "prompt"
    """Text in which `{key}` stands for a state value."""
    CODE = "code"
    EXPRESSION = "expression"
    """One Python expression over `state`."""
    INTEGER = "integer"
    NUMBER = "number"
    FLAG = "flag"
    CHOICE = "choice"
    PATH = "path"
    """A file or folder, relative to the project."""
    STATE_KEY = "state_key"
    MODEL = "model"
    """The name of a model profile."""
    TOOL = "tool"
    """The name of one tool: the project's, or any that a server offers."""
    TOOLS = "tools"
    """A list of tool names."""
    GRAPH = "graph"
    """The name of one of the project's subgraphs."""
    ROWS = "rows"
    """A list of tables, each with the fields in `columns`."""


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    control: Control = Control.TEXT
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
    """What the part does with the key that a `STATE_KEY` field names."""
    key_type: str = ""
    """The annotation that such a key gets when it is added to the state for this field."""
    gives: tuple[str, ...] = ()
    """The base types, and `messages`, that such a key may have; empty for any."""

    def value(self, settings: Settings) -> Any:
        return settings.get(self.key, self.default)


def shown(fields: tuple[Field, ...], settings: Settings) -> list[Field]:
    """The fields that apply, given the other settings."""
    values = {field.key: field.value(settings) for field in fields}
    return [f for f in fields if not f.shown_if or values.get(f.shown_if[0]) in f.shown_if[1]]
