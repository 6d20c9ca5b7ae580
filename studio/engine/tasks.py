"""A node's execution as the debugger follows it."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from langgraph.pregel import Pregel
from langgraph.types import Interrupt, PregelExecutableTask

from ..core.paths import END, START, NodePath
from ..protocol.events import ToolError, ToolUse
from .batches import Lines
from .compat import HANDLER, is_call
from .compat.loop import LoopView

_TERMINALS = {"__start__": START, "__end__": END}


class Unwind(BaseException):
    """Carries the end of a run up through the user's frames, past their `except Exception`."""


def shown(name: str) -> str:
    if name.startswith(HANDLER):
        return f"{name.removeprefix(HANDLER)} (on error)"
    return _TERMINALS.get(name, name)


@dataclass(eq=False, repr=False)
class Task:
    raw: PregelExecutableTask
    loop: LoopView
    path: NodePath
    parent: Task | None
    entered: bool = False
    """It began in an earlier run, and stopped at a question or inside a subgraph."""
    hidden: bool = False
    """It is plumbing, such as START, and never waits."""
    uses: list[ToolUse] = field(default_factory=list)
    """The calls that it makes as a `ToolNode`."""
    arguments: list[Any] = field(default_factory=list)
    """The arguments of each of those."""
    item: str = ""
    asked: list[Interrupt] = field(default_factory=list)
    permit: Future[None] | None = None
    started: float | None = None
    seconds: float = 0
    attempt: int = 1
    must_wait: bool = False
    """A breakpoint holds it before its next attempt."""
    result: Any = None
    error: BaseException | None = None
    routers: list[list[tuple[str, str]]] = field(default_factory=list)
    """The labels and targets that each of its routers chose. A Send has no label."""
    tool_errors: list[ToolError] = field(default_factory=list)
    failed_inside: list[Task] = field(default_factory=list)
    changed_by_user: set[str] = field(default_factory=set)
    """The keys of the state that an expression has changed while it was paused."""
    has_children: bool = False
    cut_short: bool = False
    """It, or a task inside it, was turned away, so what it returns is not its result."""
    handles: Task | None = None
    """The failed task whose error handler this is."""
    calls: int = 0
    """How many of its `@task` calls are under way."""

    held_inside: int = 0
    """How many tasks inside it wait at the gate."""
    output: Lines | None = None

    @property
    def id(self) -> str:
        return self.raw.id

    @property
    def place(self) -> NodePath:
        """Its `path`, with each sub-agent's name in place of the node whose tool runs it."""
        owner = next((task for task in self.ancestors() if task.loop is not self.loop), None)
        outer = owner.place if owner else ()
        outer = (*outer[:-1], self.loop.subagent) if self.loop.subagent else outer
        return (*outer, *self.path[len(outer) :])

    @property
    def nested(self) -> bool:
        return bool(self.raw.subgraphs) or self.is_graph

    @property
    def is_graph(self) -> bool:
        """It is a compiled graph added as a node, so it has no code of its own to run again."""
        node = None if is_call(self.raw) else self.loop.nodes.get(self.raw.name)
        return node is not None and isinstance(node.bound, Pregel)

    @property
    def is_under_way(self) -> bool:
        """To hold it would be to hold a node in the middle of its function."""
        callers = (each for each in self.ancestors() if not each.hidden)
        return self.started is not None or not all(each.is_graph for each in callers)

    @property
    def cached(self) -> bool:
        """LangGraph gave it its result without running it."""
        return self.started is None and bool(self.raw.writes)

    def ancestors(self) -> Iterator[Task]:
        task = self.parent
        while task:
            yield task
            task = task.parent


current: ContextVar[Task | None] = ContextVar("task", default=None)
