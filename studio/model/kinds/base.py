"""What a kind is. A new one subclasses `NodeKind`, `RouterKind` or `ResourceKind`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from studio.model.fields import Field
from studio.model.kinds.problems import Problem
from studio.model.records import EdgeKind, Settings

if TYPE_CHECKING:
    from studio.model.kinds.code import Code
    from studio.model.kinds.part import Part


@dataclass(frozen=True)
class Secret:
    name: str
    """The environment variable."""
    host: str
    """Where its value is sent."""
    required: bool = True


@dataclass(frozen=True)
class Usage:
    """The state keys that a part is known to read and write."""

    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()

    def __or__(self, other: Usage) -> Usage:
        return Usage(self.reads | other.reads, self.writes | other.writes)


@dataclass(frozen=True)
class Action:
    """What `add_node` is given: an expression, and how it must be called."""

    expression: str
    is_async: bool = False
    is_function: bool = True
    """False for a Runnable or a compiled graph."""


@dataclass(frozen=True)
class Route:
    """A route that a router offers before the user has described any."""

    label: str
    settings: Settings = field(default_factory=dict)
    target: str = ""
    """Where it leads at first; empty to wait until the user draws it."""
    kind: EdgeKind | None = None
    """If it differs from the router's other routes."""


@dataclass(frozen=True)
class Rounds:
    """How a node counts the rounds of a loop."""

    counter: str
    """The state key."""
    again: str
    """The node that begins another round."""


class Kind(ABC):
    id: ClassVar[str]
    """The value of `kind` in the project file."""
    title: ClassVar[str]
    category: ClassVar[str] = "Logic"
    suffixes: ClassVar[tuple[str, ...]] = ()
    """Of the files under its `PATH` fields, an export takes only these. Empty for all."""
    icon: ClassVar[str] = "cube"
    """A Phosphor icon's name."""
    description: ClassVar[str] = ""
    fields: ClassVar[tuple[Field, ...]] = ()

    def starter(self, part: Part) -> Settings:
        """The settings of a new part. Its state keys and a model are added afterwards."""
        return {}

    def summary(self, part: Part) -> str:
        """A few words for the card."""
        return self.title.lower()

    def problems(self, part: Part) -> Iterable[Problem]:
        """Mistakes beyond those that follow from the fields. An error stops compiling."""
        return ()

    def usage(self, part: Part) -> Usage:
        """State keys beyond those that the fields name."""
        return Usage()

    def routes(self, part: Part) -> Iterable[Route]:
        """The routes that it expects. Each edge that the user draws becomes the next one."""
        return ()

    def secrets(self, part: Part) -> Iterable[Secret]:
        return ()

    def packages(self, part: Part) -> Mapping[str, str]:
        """Modules that the code needs beyond LangGraph 1.2, with the requirement of each."""
        return {}

    def reaches(self, part: Part) -> Iterable[str]:
        """The hosts that it contacts and the commands that it starts."""
        return ()

    def files(self, part: Part) -> Iterable[str]:
        """Paths in the project that an export may need, beyond those in `PATH` fields."""
        return ()

    def has_effect(self, part: Part) -> bool:
        """Whether running it again would change something outside, as a POST does."""
        return False


class NodeKind(Kind):
    router: ClassVar[str] = ""
    """The kind of router that edges drawn from this node belong to, if any."""
    jump_fields: ClassVar[tuple[Field, ...] | None] = None
    """The fields of its goto edges; `None` if it cannot have any."""
    always_jumps: ClassVar[bool] = False
    """Whether an edge drawn from it is a goto."""
    asks: ClassVar[bool] = False
    """Whether it waits for a person."""

    def rounds(self, part: Part) -> Rounds | None:
        """For a node that ends the rounds of a loop. The compiler resets its count on entry."""
        return None

    @abstractmethod
    def write(self, part: Part, code: Code) -> Action | str:
        """Write the node. A plain string names a synchronous function."""


class RouterKind(Kind):
    category = "Routers"
    icon = "git-branch"
    route_fields: ClassVar[tuple[Field, ...]] = ()
    route_kind: ClassVar[EdgeKind] = EdgeKind.CONDITIONAL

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
    presets: ClassVar[Mapping[str, Settings]] = {}
    """Ready settings by title."""

    @abstractmethod
    def write(self, part: Part, code: Code) -> Action | str:
        """Define the model or tool, and return its name."""
