"""A call of a tool, while it runs."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.messages import BaseMessage, ToolMessage
from langgraph.types import Command

from ..tasks import Task

Write = tuple[str, Any]

_claimed: WeakKeyDictionary[Task, dict[int, Write]] = WeakKeyDictionary()
"""Tools that run at once write to one task. Each write is claimed by only one of them."""
_lock = threading.RLock()


class ToolCall:
    def __init__(
        self, tool: Any, call_id: str | None, task: Task | None, outer: ToolCall | None
    ) -> None:
        self.tool, self.id, self.task, self.outer = tool, call_id, task, outer
        self.name: str = tool.name
        self.handled: Exception | None = None
        """The error that the tool itself turned into its result."""
        self.inner_error: BaseException | None = None
        """The latest error of a tool that it called."""
        self.asked_inside = False
        """Whether one of its graphs stopped at a question."""
        self.graphs = 0
        """How many graphs it has begun. A tool that it calls and that runs some counts as one."""
        self.graphs_left = 0
        """In a replay, how many of them have yet to end."""
        self.held: list[Callable[[], None]] | None = None
        """These record the calls that it made, which a replay needs only if it runs a graph."""
        self.is_pinned = False
        self.runs_whole = False
        """A replay lets it run to its end, as pins may change what its graphs give."""
        self._earlier = {id(write): write for write in self._writes()}

    @property
    def caller(self) -> ToolCall | None:
        """The tool that called this one with no graph between them."""
        return self.outer if self.outer and self.outer.task is self.task else None

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        token = running_tool.set(self)
        try:
            yield
        finally:
            running_tool.reset(token)

    def graph_began(self) -> None:
        with _lock:
            self.graphs += 1
            if self.graphs == 1 and self.caller:
                self.caller.graph_began()
            held, self.held = self.held, None
        for keep in held or ():
            keep()

    def claim_writes(self) -> list[Write]:
        """What it has written straight to the state, as the files of a deep agent are."""
        if self.task is None or self.caller:  # The outer tool claims them.
            return []
        with _lock:
            claimed = _claimed.setdefault(self.task, {})
            known = claimed.keys() | self._earlier.keys()
            own = [write for write in self._writes() if id(write) not in known]
            claimed.update((id(write), write) for write in own)
        return own

    def replace_writes(self, recorded: Iterable[Iterable[Any]]) -> None:
        """Put the recorded writes in place of those that it made as far as it ran."""
        if self.task is None:
            return
        with _lock:
            writes = self.task.raw.writes
            for write in self.claim_writes():
                del writes[next(at for at, each in enumerate(list(writes)) if each is write)]
            writes.extend((key, value) for key, value in recorded)
            self.claim_writes()

    def _writes(self) -> list[Write]:
        if (task := self.task) is None:
            return []
        return [write for write in list(task.raw.writes) if write[0] in task.loop.keys]


running_tool: ContextVar[ToolCall | None] = ContextVar("tool", default=None)
replayed_bodies: set[ToolCall] = set()
"""The tools whose own function a replay is running, for a thread that has no context to ask."""


def messages_in(result: Any) -> Iterator[ToolMessage]:
    """The tool messages in what a tool or a node gave."""
    for item in result if isinstance(result, list) else [result]:
        if isinstance(item, Command) and isinstance(item.update, dict):
            for value in item.update.values():
                yield from messages_in(value)
        elif ToolMessage in type(item).__mro__:  # Pydantic makes `isinstance` slow.
            yield item


def without_ids(value: Any) -> Any:
    """The ids of messages are random."""
    if isinstance(value, BaseMessage):
        kept = ("type", "content", "name", "tool_calls", "tool_call_id")
        return {key: getattr(value, key) for key in kept if getattr(value, key, None)}
    if isinstance(value, dict):
        return {key: without_ids(item) for key, item in value.items()}
    return list(map(without_ids, value)) if isinstance(value, list) else value
