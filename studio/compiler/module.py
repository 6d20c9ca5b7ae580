"""Generated Python, with the way back from its lines to the drawing."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import lines
from studio.model.kinds import Problem, Secret

MODULE_NAME = "drawn_graph"
"""Stored runs find the user's classes by it, so it never changes."""

_DEFINITION = re.compile(r"(?:async def|def|class) (\w+)")


class Section(IntEnum):
    """What a piece of the source is for. A package has a module for each."""

    SUPPORT = 0
    SHARED = 1
    STATE = 2
    MODELS = 3
    TOOLS = 4
    NODES = 5
    GRAPH = 6


def compile_error(problems: list[Problem]) -> StudioError:
    message = lines(problem.message for problem in problems)
    return StudioError(ErrorCode.COMPILE, message, problems=problems)


@dataclass(frozen=True)
class Origin:
    graph: str
    node: str | None = None
    """The node's name; `None` in the shared code, the state, a model or a tool."""
    field: str = ""
    """The field that holds the line, if the line is the user's own text."""
    line: int = 0
    """The line within that field, from 1."""
    record: int = 0
    """The id of the node, router, route, key, model or tool that the line comes from."""
    owner: tuple[str, str] = ("", "")
    """The sort and the name of that record, as its id is not saved."""


@dataclass(frozen=True)
class Module:
    source: str
    name: str = MODULE_NAME
    secrets: tuple[Secret, ...] = ()
    imports: tuple[str, ...] = ()
    """The libraries' modules that generated code imports; never one that only user code names."""
    packages: tuple[str, ...] = ()
    """What to install beside LangGraph."""
    reaches: tuple[str, ...] = ()
    """The hosts that a run contacts and the commands that it starts, as far as forms say."""
    origins: tuple[Origin | None, ...] = field(default=(), repr=False)
    """The origin of each line."""
    pieces: tuple[tuple[Section, range], ...] = field(default=(), repr=False)
    """All that follows the imports, by lines counted from 0."""
    helpers: str = field(default="", repr=False)
    """The source of the module of ready-made parts, from which `source` imports."""

    def locate(self, line: int) -> Origin | None:
        """Where a line of `source`, counted from 1, comes from."""
        return self.origins[line - 1] if 0 < line <= len(self.origins) else None

    @cached_property
    def anchors(self) -> list[tuple[tuple[str, ...], int]]:
        """For each line, a name and a number that stay the same when other parts are edited.

        The name is the graph, the record's sort and name, its place among its namesakes, and
        the field. A helper goes by the name of its function or class.
        """
        namesakes: defaultdict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
        counts: Counter[tuple[str, ...]] = Counter()
        found: list[tuple[tuple[str, ...], int]] = []
        helper = ""
        for text, origin in zip(self.source.split("\n"), self.origins, strict=False):
            if defined := _DEFINITION.match(text):
                helper = defined[1]
            origin = origin or Origin("", owner=("helper", helper))
            records = namesakes[origin.graph, *origin.owner, origin.field]
            place = records.setdefault(origin.record, len(records))
            name = (origin.graph, *origin.owner, str(place), origin.field)
            counts[name] += not text.startswith(("import ", "from "))
            found.append((name, origin.line or counts[name]))
        return found

    def lines_of(self, graph: str, node: str) -> list[int]:
        """The lines of a node and its routers, rising, without their imports."""
        lines = self.source.split("\n")
        return [
            number
            for number, origin in enumerate(self.origins, 1)
            if origin and (origin.graph, origin.node) == (graph, node)
            if not lines[number - 1].startswith(("import ", "from "))
        ]
