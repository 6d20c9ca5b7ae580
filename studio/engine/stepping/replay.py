"""A run on recorded replies, which stops where it differs."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.errors import GraphInterrupt
from langgraph.types import PregelExecutableTask

from ...protocol.calls import likeness
from ...protocol.requests import Start
from ..compat.loop import LoopView
from ..recording.recorder import Halted
from ..secrets import known
from ..tasks import Task, current
from .run import Run

_RANDOM = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class ReplayRun(Run):
    def __init__(self, start: Start, *rest: Any) -> None:
        assert start.replay
        start.options.max_steps = max(start.options.max_steps, start.replay.tasks)
        super().__init__(start, *rest)
        self._halted: set[Task | None] = set()
        self._ids: defaultdict[str, list[str]] = defaultdict(list)
        self._settled: set[str | None] = {old for _, old in start.replay.message_ids}
        for like, message_id in start.replay.message_ids:
            self._ids[like].append(message_id)

    def halt(self) -> None:
        task = current.get()
        self._halted.update([task, *task.ancestors()] if task else [None])
        self.gate.reason, self.gate.drained = "diverged", True
        self.gate.drain()

    @contextlib.contextmanager
    def arrive(self, raw: PregelExecutableTask) -> Iterator[Task]:
        with super().arrive(raw) as task:
            try:
                yield task
            except BaseException as error:
                if not isinstance(error, Halted) and not self._halted & {task, None}:
                    raise
                self._halted.add(task)
            # Even if the node caught everything, what it wrote rests on a call that never was.
            if self._halted & {task, None}:
                raise GraphInterrupt

    def checkpointing(self, loop: LoopView, metadata: dict[str, Any]) -> None:
        values = list(loop.values().values())
        for value in filter(_is_conversation, values):
            self._restore_ids(value, values)
        super().checkpointing(loop, metadata)

    def _restore_ids(self, items: list[Any], state: list[Any]) -> None:
        """Give messages the ids that they had, in place of the random ones that they just got."""
        ids = list(map(getattr, items, repeat("id"), repeat(None)))
        if self._settled.issuperset(ids):
            return
        by_id, taken = dict(zip(ids, items, strict=True)), set(ids)
        for message in [item for key, item in by_id.items() if key not in self._settled]:
            if not (isinstance(message, BaseMessage) and _RANDOM.search(message.id or "")):
                self._settled.add(getattr(message, "id", None))
                continue
            recorded = self._ids.get(likeness(vars(message), known), [])
            free = next((old for old in recorded if old not in taken), None)
            rest = (repr(value) for value in state if not _is_conversation(value))
            if free and not any(str(message.id) in text for text in rest):
                taken.add(free)
                message.id = free
            self._settled.add(message.id)


def _is_conversation(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[-1], BaseMessage)
