"""What every kind declares, and the questions that it answers about a part."""

from __future__ import annotations

from abc import ABC
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Generic, TypeVar

from studio.core.paths import NodePath
from studio.model.fields import Field, Usage
from studio.model.kinds.declarations import Route, Secret
from studio.model.kinds.problems import Problem
from studio.model.records import (
    Edge,
    Settings,
)
from studio.model.schemas.types import Renamed
from studio.protocol.graphs import AgentInfo

P = TypeVar("P")


class BaseKind(ABC, Generic[P]):
    """`P` is `Part`, which is defined in terms of this class."""

    id: ClassVar[str]
    """The value of `kind` in the project file."""
    title: ClassVar[str]
    category: ClassVar[str] = "Logic"
    color: str = ""
    """`accent`, `purple`, `success`, `warning` or `teal`; empty for that of its category."""
    suffixes: ClassVar[tuple[str, ...]] = ()
    """The endings of the files under its paths that an export takes; empty for all."""
    has_index: ClassVar[bool] = False
    """Whether it searches an index that can be built and tried before a run."""
    icon: ClassVar[str] = "cube"
    """A Phosphor icon's name."""
    description: ClassVar[str] = ""
    keywords: ClassVar[str] = ""
    """Everyday words that find it in a search, in any language, with spaces between them."""
    keyword_settings: ClassVar[Mapping[str, Settings]] = {}
    """What a new node starts with if one of these words found it, as POST for "post"."""
    reads_labels: ClassVar[bool] = True
    """Whether its routes' labels have a part in its choice. If not, they follow their target."""
    changes_only_store: ClassVar[bool] = False
    """Whether its effect is on the store, of which each case and each rerun has its own."""
    fields: ClassVar[tuple[Field, ...]] = ()

    @property
    def is_function(self) -> bool:
        """Whether a part of this kind is a function of the user's, kept in `code`."""
        return any(field.control.python == "function" for field in self.fields)

    def searched_settings(self, query: str) -> Settings:
        """The settings that a search asks for. Three letters of a word are enough."""
        typed = query.casefold().split()
        asked = (
            settings
            for word, settings in self.keyword_settings.items()
            if any(each == word or (len(each) > 2 and word.startswith(each)) for each in typed)
        )
        return next(asked, {})

    def edge_fields(self, edge: Edge) -> tuple[Field, ...]:
        """The form of one of its routes or goto edges."""
        return ()

    def starter(self, part: P) -> Settings:
        """The settings of a new part. Its state keys and a model are added afterwards."""
        return {}

    def summary(self, part: P) -> str:
        """A few words for the card."""
        return self.title.lower()

    def problems(self, part: P) -> Iterable[Problem]:
        """Mistakes beyond those that follow from the fields. An error stops compiling."""
        return ()

    def suggestions(self, part: P, field: str) -> Iterable[str]:
        """The values that a `SUGGESTED` field offers. Any other may be typed."""
        return ()

    def usage(self, part: P) -> Usage:
        """State keys beyond those that the fields name."""
        return Usage()

    def routes(self, part: P) -> Iterable[Route]:
        """The routes that it expects."""
        return ()

    def route_text(self, part: P, route: P) -> str:
        """What the canvas writes on one of its routes, if that is more than the label."""
        return ""

    def choices(self, part: P) -> Mapping[str, Sequence[str]]:
        """The keys to which it gives only one of a few values, each with those."""
        return {}

    def follow_keys(self, part: P, renamed: Renamed) -> None:
        """Edit what depends on the names and types of its keys, after those have changed."""
        return

    def take_example(self, part: P, example: Mapping[str, object]) -> None:
        """Use the values, by key, of the JSON example from which its fields have been made."""
        return

    def secrets(self, part: P) -> Iterable[Secret]:
        return ()

    def packages(self, part: P) -> Mapping[str, str]:
        """Modules that the code needs beyond LangGraph 1.2, with the requirement of each."""
        return {}

    def reaches(self, part: P) -> Iterable[str]:
        """The hosts that it contacts and the commands that it starts."""
        return ()

    def files(self, part: P) -> Iterable[str]:
        """Paths in the project that an export may need, beyond those in `PATH` fields."""
        return ()

    def has_effect(self, part: P) -> bool:
        """Whether running it again would change something outside, as a POST does."""
        return False

    def waits_for_person(self, part: P) -> bool:
        return False

    def tools_run(self, part: P) -> Iterable[tuple[NodePath, str]]:
        """The tools that it runs itself, each with the path below it at which that happens."""
        return ()

    def agent(self, part: P) -> AgentInfo | None:
        """The agent that it runs, for the picture inside it. Sub-agents follow from its tools."""
        return None
