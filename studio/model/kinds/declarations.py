"""The values with which a kind describes a part to the editor."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from studio.model.records import EdgeKind, Settings


@dataclass(frozen=True)
class Secret:
    """A key or a password that a part needs."""

    name: str
    """The environment variable."""
    host: str
    """Where its value is sent."""
    required: bool = True
    moved_by: str = ""
    """A variable that, if it is set, sends the value to another address."""


@dataclass(frozen=True)
class Imported:
    """A model or a tool that was read from another program's settings."""

    name: str
    settings: Settings
    keys: Mapping[str, str]
    """The keys that were taken out of its settings, by the variable that now stands for each."""


@dataclass(frozen=True)
class Route:
    """A route that a router offers before the user has described any."""

    label: str
    settings: Settings = field(default_factory=dict)
    target: str = ""
    """Where it leads at first; empty to wait until the user draws it."""
    kind: EdgeKind | None = None
    """Its kind of edge, if that differs from the router's other routes."""
    title: str = ""
    """When it is taken, for the question that a drawn edge may raise."""


@dataclass(frozen=True)
class Rounds:
    """How a node counts the rounds of a loop."""

    counter: str
    """The state key."""
    again: str
    """The node that begins another round."""


@dataclass(frozen=True)
class PendingCalls:
    """The tools that a node may call and leaves for a later node to run."""

    tools: Sequence[str]
    runner: str
    """The kind of node that runs them. It lists its tools in a `TOOLS` field."""
    router: str
    """The kind of router whose first route is for calls, and whose second is for answers."""
    settings: Settings
    """What a new runner and a new router need to find the calls."""
