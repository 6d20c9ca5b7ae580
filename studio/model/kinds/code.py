"""How a kind writes Python."""

from __future__ import annotations

import keyword
import math
import re
import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from studio.model.kinds.base import Action
    from studio.model.kinds.part import Part


class Code(Protocol):
    """The module being written. Returned names are stand-ins, settled when all code is known."""

    @property
    def state(self) -> str:
        """The class of this graph's state."""

    def name(self, wanted: str) -> str:
        """A new module-level name, as close to `wanted` as the user's names allow."""

    def add(self, source: str) -> None:
        """Add top-level statements. Imports that lead them move to the top of the module."""

    def helper(self, source: str, name: str) -> str:
        """Add `source` once to the module, and return the `name` that it defines."""

    def function(self, part: Part, field: str) -> Action:
        """Add the user's code from a field, and return its last top-level function."""

    def expression(self, part: Part, field: str) -> str:
        """The user's expression from a field. It sees `state`, so keep other locals away."""

    def shared(self, name: str) -> str:
        """A name that the project's shared code defines."""

    def read(self, key: str, default: str = "None") -> str:
        """An expression for a state or context value, where `state` is in scope."""

    def annotation(self, key: str) -> str:
        """The type of a state key."""

    def prompt(self, text: str, through: str = "") -> str:
        """An expression for text with `{key}` in it. `through` formats each value, as `f({})`."""

    def resource(self, section: str, name: str) -> Action:
        """A model or a tool of the project's."""

    def subgraph(self, name: str) -> Action:
        """One of the project's graphs, compiled."""

    def without_keys(self) -> str:
        """A function that takes keys out of text, for whatever a server or an error says."""

    def target(self, name: str) -> str:
        """A node's name as a literal, or `END`."""

    def path(self, relative: str) -> str:
        """An expression for a `Path` in the project's folder, whatever the working directory."""


def literal(value: Any) -> str:
    """Python source for a value that TOML or JSON can hold."""
    if isinstance(value, str):
        text = repr(value)
        return f'"{text[1:-1]}"' if '"' not in value else text
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value) if value is None or isinstance(value, int | float) else literal(str(value))


def docstring(text: str) -> str:
    """`text` as a docstring on one line of source."""
    plain = text.isprintable() and not re.search(r'["\\]', text)
    return f'"""{text}"""' if plain else literal(text)


def identifier(text: str, fallback: str = "node") -> str:
    """A Python name that resembles `text`."""
    letters = unicodedata.normalize("NFKC", text.lower())
    name = re.sub(r"_+", "_", "".join(c if f"a{c}".isidentifier() else "_" for c in letters))
    name = name.strip("_") or fallback
    if not name.isidentifier():
        return f"{fallback}_{name}"
    return f"{name}_{fallback}" if keyword.iskeyword(name) else name
