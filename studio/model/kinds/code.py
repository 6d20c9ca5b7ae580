"""How a kind writes Python."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from studio.model.kinds.part import Part
from studio.model.prompts import Variable


@dataclass(frozen=True)
class Action:
    """What `add_node` is given: an expression, and how it must be called."""

    expression: str
    is_async: bool = False
    is_function: bool = True
    """Whether it is a plain function, and not a Runnable or a compiled graph."""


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
        """An expression for a state or context value, or `key.field`, where `state` is in scope."""

    def value(self, variable: Variable) -> str:
        """An expression for `{key.field}` as the value itself, where `prompt` gives its text."""

    def annotation(self, key: str, graph: str | None = None) -> str:
        """The type of a state key of this graph, or of the one that is named."""

    def type(self, annotation: str, name: str) -> str:
        """A type from the schema editor. Its objects become classes, named after `name`."""

    def prompt(self, text: str, through: str = "", then: str = "") -> str:
        """An expression for text with `{key}` in it. `through` formats each value, as `f({})`.

        `then` is plain text to follow it.
        """

    def text(self, text: str) -> str:
        """An expression for plain text, on several lines if it is long."""

    def resource(self, section: str, name: str) -> Action:
        """A model or a tool of the project's."""

    def subgraph(self, name: str) -> Action:
        """One of the project's graphs, compiled."""

    def take_resets(self) -> list[str]:
        """The counts of the loops that this node leads into. Whoever asks must set them to 0.

        A node that does not ask is wrapped in a function that does it.
        """

    def fresh_counts(self, target: str) -> set[str]:
        """The counts that must be 0 when a loop ends and goes on to this node."""

    def callback(self, handler: str) -> None:
        """Give every run of the whole graph this LangChain callback handler."""

    def without_keys(self) -> str:
        """A function that takes keys out of text, for whatever a server or an error says."""

    def target(self, name: str) -> str:
        """A node's name as a literal, or `END`."""

    def path(self, relative: str) -> str:
        """An expression for a `Path` in the project's folder, whatever the working directory."""
