"""How long the replies and tool calls of a branch took, found by the ids in its messages."""

from __future__ import annotations

import bisect
import time

from studio.debugger.approvals import approval_of
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Lineage
from studio.protocol.calls import CallEnded, CallStarted, RequestChanged


class Timings:
    def __init__(self, thread: Thread, branch: Branch) -> None:
        self._thread = thread
        self._events = Lineage(thread, branch)
        self._open: dict[str, CallStarted] = {}
        self._replies: dict[str, tuple[int, CallEnded]] = {}
        self._tools: dict[str, list[tuple[int, CallEnded]]] = {}
        self._began: dict[str, float] = {}
        """When each task last asked a model."""
        self._thought: dict[str, float] = {}
        self._changing: set[str] = set()
        """The tasks in which a middleware has changed a request."""
        self._made: dict[str, CallStarted] = {}

    def update(self) -> None:
        for index, event in self._events:
            if isinstance(event, CallStarted):
                self._open[event.id] = event
                if event.kind == "model":
                    self._began[event.task] = event.time
                    self._thought.pop(event.task, None)
            elif isinstance(event, RequestChanged):
                self._changing.add(event.task)
            elif isinstance(event, CallEnded) and (call := self._open.pop(event.id, None)):
                if call.kind == "model":
                    self._replies[event.subject] = index, event
                elif event.output or event.error:  # A tool that asked a question runs again.
                    self._tools.setdefault(event.subject, []).append((index, event))
                    if call.task in self._changing or self._was_approved(call.task):
                        self._made[event.id] = call

    def made(self, ended: CallEnded) -> CallStarted | None:
        """The call that a tool got, if a middleware or a person may have changed the model's."""
        return self._made.get(ended.id)

    def _was_approved(self, task: str) -> bool:
        found = self._thread.tasks.get(task)
        return bool(found and any(map(approval_of, found.answered)))

    def thought(self, reply: str) -> float | None:
        """The seconds until a reply's text began, or until its end if that cannot be told."""
        _, ended = self._replies.get(reply, (0, None)) if reply else (0, None)
        return None if ended is None or ended.replayed else ended.first_word or ended.seconds

    def thought_so_far(self, task: str) -> float | None:
        """For a reply that is streaming: the seconds until this was first asked."""
        if task not in self._began:
            return None
        return self._thought.setdefault(task, time.time() - self._began[task])

    def tool(self, reply: str, call: str) -> CallEnded | None:
        """The end of one of a reply's tool calls. Some servers give many calls the same id."""
        ends = self._tools.get(call, []) if call else []
        if not (reply and reply in self._replies):
            return ends[0][1] if len(ends) == 1 else None
        after = bisect.bisect(ends, self._replies[reply][0], key=lambda each: each[0])
        return ends[after][1] if after < len(ends) else None
