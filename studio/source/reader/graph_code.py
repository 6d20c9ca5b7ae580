"""One builder as a graph of the model, with the code behind each part."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from studio.model.graph import Graph
from studio.model.records import END, START, TERMINALS
from studio.source.reader.outcomes import Outcomes
from studio.source.reader.state import Schema
from studio.source.reader.values import (
    Builder,
    BuilderCall,
    Const,
    PlacedValue,
    StaticValue,
    resolved,
)

PATH_MAP = ("path_map", "conditional_edge_mapping")

_TERMINALS = {"__start__": START, "__end__": END}


def model_name(name: str) -> str:
    """A node that the program really calls END gets quotes, to tell it from the terminal."""
    return f"“{name}”" if name in TERMINALS else _TERMINALS.get(name, name)


def name_in(value: StaticValue | PlacedValue | None) -> str | None:
    value = resolved(value.value if isinstance(value, PlacedValue) else value) if value else None
    is_text = isinstance(value, Const) and isinstance(value.value, str)
    return model_name(value.value) if isinstance(value, Const) and is_text else None


@dataclass
class NodeCode:
    call: BuilderCall
    name: PlacedValue | None
    """The name that was given, or `None` when the node is named after its function."""
    action: PlacedValue
    outcomes: Outcomes
    destinations: PlacedValue | None = None
    on_error: Outcomes = field(default_factory=Outcomes)


@dataclass
class RouterCode:
    call: BuilderCall
    path: PlacedValue
    path_map: PlacedValue | None
    outcomes: Outcomes


@dataclass
class EdgeCode:
    call: BuilderCall
    """The call that adds the edge or, for a goto, its source."""
    sources: list[PlacedValue] = field(default_factory=list)
    target: PlacedValue | None = None
    """An argument, an entry of a path map or a hint, or `None` if only the function names it."""


@dataclass
class GraphCode:
    """A graph of the model, with the builder calls and functions that it was read from."""

    graph: Graph
    builder: Builder
    calls: list[BuilderCall]
    schema: Schema = field(default_factory=Schema)
    nodes: dict[str, NodeCode] = field(default_factory=dict)
    routers: dict[int, RouterCode] = field(default_factory=dict)
    edges: dict[int, EdgeCode] = field(default_factory=dict)
    mentions: dict[str, list[Const]] = field(default_factory=lambda: defaultdict(list))
    """The strings in builder calls that name each node."""
    pauses: list[PlacedValue] = field(default_factory=list)
    """The names in `interrupt_before` and `interrupt_after`."""
    gaps: dict[BuilderCall, str] = field(default_factory=dict)
    """The calls whose effect on the graph only a run can tell, each with the reason."""
    naming_any_node: list[BuilderCall] = field(default_factory=list)
    """The calls that may name any node."""
    inner: dict[str, GraphCode] = field(default_factory=dict)

    @cached_property
    def call_counts(self) -> Counter[object]:
        """How often each call in the text was made."""
        return Counter(call.place.node for call in self.calls)

    @property
    def parts(self) -> list[NodeCode | RouterCode]:
        return [*self.nodes.values(), *self.routers.values()]
