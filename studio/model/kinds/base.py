"""The three sorts of kind. A new kind subclasses one of them."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal

from studio.model.fields import Field
from studio.model.kinds.code import Action, Code
from studio.model.kinds.declarations import Imported, PendingCalls, Rounds
from studio.model.kinds.part import Kind, Part
from studio.model.records import Edge, EdgeKind, Settings

Side = Literal["input", "output"]


class NodeKind(Kind):
    router: ClassVar[str] = ""
    """The kind of router that edges drawn from this node belong to, if any."""
    jump_fields: ClassVar[tuple[Field, ...] | None] = None
    """The fields of its goto edges; `None` if it cannot have any."""
    always_jumps: ClassVar[bool] = False
    """Whether an edge drawn from it is a goto."""
    asks: ClassVar[bool] = False
    """Whether it waits for a person."""
    counts_rounds: ClassVar[bool] = False
    """Whether it implements `rounds`."""
    may_be_empty: ClassVar[bool] = False
    """Whether it does nothing when it has no settings, and so can be there just for its router."""
    runs_tools: ClassVar[bool] = False
    """Whether it runs the tools that a model has called, which begins no new round of a loop."""

    @property
    def runs_graph(self) -> bool:
        return any(field.control.refers_to == "graph" for field in self.fields)

    @property
    def stands_alone(self) -> bool:
        """Whether its code is one node and no more, so that a hand-written graph can take it."""
        return not self.runs_graph and not self.counts_rounds

    def edge_fields(self, edge: Edge) -> tuple[Field, ...]:
        return self.jump_fields or () if edge.kind is EdgeKind.GOTO else ()

    def waits_for_person(self, part: Part) -> bool:
        return self.asks

    def rounds(self, part: Part) -> Rounds | None:
        """How it counts the rounds of a loop, if it does. The compiler resets the count."""
        return None

    def pending_calls(self, part: Part) -> PendingCalls | None:
        """The tool calls that it may make and does not run, if any."""
        return None

    def assignments(self, part: Part) -> Iterable[tuple[Part, str, str]]:
        """The keys that it sets with Python expressions, each as its row, key and expression."""
        return ()

    def key_pairs(self, part: Part, side: Side) -> set[tuple[str, str]] | None:
        """The outer and inner names of the keys that it passes to or from its subgraph.

        `None` means that keys pass by name, as LangGraph passes them.
        """
        return None

    def write_middleware(self, part: Part, code: Code) -> list[str]:
        """An expression for each row of its field `middleware`, for a hand-written agent."""
        return []

    @abstractmethod
    def write(self, part: Part, code: Code) -> Action | str:
        """Write the node. A plain string names a synchronous function."""


class RouterKind(Kind):
    category = "Routers"
    color = "warning"
    icon = "git-branch"
    route_fields: ClassVar[tuple[Field, ...]] = ()
    route_kind: ClassVar[EdgeKind] = EdgeKind.CONDITIONAL
    is_ordered: ClassVar[bool] = False
    """Whether the order of its routes decides which is taken."""

    def edge_fields(self, edge: Edge) -> tuple[Field, ...]:
        return self.route_fields

    def item_key(self, part: Part) -> str:
        """The key in which each of its `Send`s carries an item, which no later node sees."""
        return ""

    def concurrency(self, part: Part) -> int | None:
        """The most tasks that may run at once in its graph, if it sets a limit."""
        return None

    def route_key(self, part: Part, route: Part, code: Code) -> str:
        """The expression that its function returns to take `route`."""
        return code.target(route.label)

    @abstractmethod
    def write(self, part: Part, code: Code) -> Action | str:
        """Write a function that returns a route's label, or `Send`s for routes of that kind."""


class ResourceKind(Kind):
    section: ClassVar[str]
    """`models` or `tools`."""
    scripted: ClassVar[bool] = False
    """Whether it is a model that gives set replies, and so needs no key."""
    is_server: ClassVar[bool] = False
    """Whether it stands for a server's tools, whose names only that server knows."""
    presets: ClassVar[Mapping[str, Settings]] = {}
    """Ready settings by title."""

    def read_config(self, config: Any, variables: Mapping[str, str]) -> Iterable[Imported]:
        """What it finds of its own kind in the JSON with which other programs are set up.

        `variables` are those that are already set, and so must not be given another value.
        """
        return ()

    @abstractmethod
    def write(self, part: Part, code: Code) -> Action | str:
        """Define the model or tool, and return its name."""

    def structured(
        self, part: Part, code: Code, model: str, schema: str, is_open: bool = False
    ) -> str:
        """For a model, an expression for a runnable that turns messages into a `schema`.

        `is_open` says that the schema may have an open dict or an untyped list.
        """
        return f"{model}.with_structured_output({schema})"

    def server_models(self, part: Part, model: str) -> str:
        """For a model, an expression for the names that its server lists; empty if it cannot."""
        return ""
