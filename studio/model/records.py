"""The immutable parts of a graph. An edit replaces a record and keeps its `id`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

START = "START"
END = "END"
TERMINALS = (START, END)

SOURCE_KIND = "source"
"""What stands in place of a kind in nodes and routers that were read from hand-written Python."""

OUTCOME = "outcome"
"""The setting of a route that stands for a fixed result, such as `approved`."""

Settings = Mapping[str, Any]
"""Values that TOML can hold. They are never changed in place."""

Point = tuple[float, float]
"""The centre of a node on the canvas."""


@dataclass(frozen=True, slots=True)
class SourceSpan:
    """Where a part stands in hand-written Python. Lines count from 1."""

    file: str
    line: int
    end_line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    id: int = 0
    """A number that is unique in the project and rises, so it gives the order. It is not saved."""
    settings: Settings = field(default_factory=dict)
    span: SourceSpan | None = None
    locked: str = ""
    """Why this part cannot be edited; empty when it can."""


@dataclass(frozen=True, slots=True)
class Node(Record):
    name: str
    kind: str
    unknown_targets: bool = False
    """Whether the node jumps to places that cannot be known without running it."""

    @property
    def subgraph(self) -> str | None:
        """The name of the project's graph that this node runs, if it runs one."""
        name = self.settings.get("graph")
        return name if isinstance(name, str) and name else None

    @property
    def inside(self) -> str | None:
        """The name of the graph that this node opens into, as a subgraph or an agent does."""
        return self.subgraph or self.settings.get("inside")

    @property
    def parent_target(self) -> str:
        """The node of the parent graph that this node may jump to; empty for none."""
        return str(self.settings.get("parent") or "")


class EdgeKind(StrEnum):
    NORMAL = "normal"
    JOIN = "join"
    CONDITIONAL = "conditional"
    GOTO = "goto"
    SEND = "send"


@dataclass(frozen=True, slots=True)
class Edge(Record):
    sources: tuple[str, ...]
    """One name, or several for a join."""
    target: str
    kind: EdgeKind = EdgeKind.NORMAL
    label: str = ""
    router: int | None = None
    """The id of the router that this edge is a route of."""

    @property
    def outcome(self) -> str:
        """Its setting `outcome`, or else the one that its label names."""
        return str(self.settings.get(OUTCOME) or outcome_named(self.label or self.target))


def outcome_named(label: str) -> str:
    return label.lower().replace(" ", "_")


def outcome_label(outcome: str) -> str:
    return outcome.replace("_", " ")


@dataclass(frozen=True, slots=True)
class Router(Record):
    """A choice among routes, made after `source` has run."""

    source: str
    kind: str
    unknown_targets: bool = False


@dataclass(frozen=True, slots=True)
class StateKey(Record):
    name: str
    type: str = "str"
    """A Python annotation."""
    reducer: str = ""
    """`add`, `add_messages` or a function in the shared code; empty to replace the value."""
    description: str = ""


@dataclass(frozen=True, slots=True)
class Note(Record):
    """Text on the canvas. As a group, it is a titled frame that carries the nodes on it."""

    text: str
    box: tuple[float, float, float, float]
    """Left, top, width and height."""
    group: bool = False


@dataclass(frozen=True, slots=True)
class Resource(Record):
    """Something that nodes share by name, such as a model profile or a tool."""

    section: str
    """Its table in the project file: `models` or `tools`."""
    name: str
    kind: str
