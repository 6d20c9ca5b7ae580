"""Turns finished tasks and checkpoints into events, saved in one transaction with them."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, cast

from langgraph.checkpoint.base import ChannelVersions, Checkpoint
from langgraph.errors import GraphBubbleUp, GraphInterrupt, ParentCommand
from langgraph.types import Interrupt

from ...core.paths import NodePath, path_of
from ...core.text import Text
from ...protocol import packing
from ...protocol.events import Notice, Question, StepSaved, TaskEnded, TaskStatus
from ...protocol.requests import Head
from .. import compat
from ..compat.channels import CALL_COUNTS, is_incremental
from ..compat.loop import LoopView
from ..failures import failure
from ..seeds import SeedKeeper
from ..storage import restoring
from ..storage.saver import Saver, Writes
from ..storage.serde import Packed
from ..tasks import Task, Unwind, shown
from . import losses, mistakes
from .approvals import tool_schemas

UNTRACKED = Text("an untracked value is not stored")


@dataclass
class StepNote:
    """What only the running loop knows about a checkpoint."""

    loop: LoopView
    owner: str
    source: str
    values: dict[str, Any]
    ran: list[str]
    next: list[str]
    writers: dict[str, list[str]]
    metadata: dict[str, Any]


class StepWriter:
    def __init__(
        self,
        saver: Saver,
        heads: list[Head],
        ended: Callable[[Task], None],
        saved: Callable[[StepNote, list[str]], None],
    ) -> None:
        self.journal = saver.journal
        self.serde = saver.serde
        self.questions: dict[str, Question] = {}
        self._steps = {head.namespace: head.step for head in heads}
        self._states = {head.namespace: head.state for head in heads}
        self._ended, self._saved = ended, saved
        self._unsaved: dict[str, Task] = {}
        self._deferred: dict[LoopView, list[Callable[[], None]]] = {}
        self._noticed: set[tuple[str, NodePath, str]] = set()
        self._seeds = SeedKeeper(self.journal.add)
        self._changed = saver.changed
        self._altered: set[tuple[str, str]] = set()
        """The namespaces and keys that LangGraph's round trip or the user has changed."""
        saver.writer = self

    def notice(self, notice: Notice) -> None:
        key = (notice.code, notice.path, notice.message)
        if key not in self._noticed:
            self._noticed.add(key)
            self.journal.add(notice)

    def edited(self, head: Head, dropped: Collection[str]) -> None:
        """A subgraph's step was edited after the run began, and these tasks start afresh."""
        for namespace in list(self._steps):
            if any(task in namespace for task in dropped):
                del self._steps[namespace], self._states[namespace]
        self._steps[head.namespace], self._states[head.namespace] = head.step, head.state

    def changed_by_user(self, task: Task, key: str) -> None:
        """An expression has changed a key of the state while the task was paused."""
        self._altered.add((task.loop.namespace, key))
        task.changed_by_user.add(key)
        self.notice(Notice("expression", (), Text("Your expression changed “{key}”.", key=key)))

    def resumed(self, loop: LoopView) -> None:
        """Compare later states with this one as it was read, which may be encoded differently."""
        altered = self._report_round_trip(loop)
        self._altered |= {(loop.namespace, key) for key in altered}
        if known := self._states.get(loop.namespace):
            values = {key: value for key, value in loop.values().items() if key not in altered}
            with self.serde.concealing(loop.stateless):
                read = {key: self.serde.pack(values[key]) for key in known.keys() & values.keys()}
            self._states[loop.namespace] = {**known, **read}

    def _report_round_trip(self, loop: LoopView) -> set[str]:
        channels = self._changed.pop(loop.namespace, set())
        if channels and (notice := losses.changed(path_of(loop.namespace), loop.keys, channels)):
            self.notice(notice)
        return channels

    def finish(self, task: Task) -> None:
        """Report a task once its result is on disk, which LangGraph sees to in a moment."""
        asks = isinstance(task.error, GraphInterrupt) and bool(task.error.args[0])
        if not task.cached and (asks or not isinstance(task.error, GraphBubbleUp)):
            self._unsaved[task.id] = task
        else:
            with self._ending([task]), self._reporting([task]):
                pass

    def expect_step(self, loop: LoopView) -> None:
        """A checkpoint is queued, so writes that are still to come can share its commit."""
        self._deferred.setdefault(loop, [])

    async def settle(self) -> None:
        """Give LangGraph its turn to save a task that outlived a failed sibling."""
        for _ in range(10):
            if self._unsaved:
                await asyncio.sleep(0)

    def flush(self) -> None:
        with self._saving(None):
            pass

    def save_writes(self, task_id: str, writes: Writes, save: Callable[[Writes], None]) -> None:
        tasks: list[Task] = []
        # The lock is held to the end, or the step could be saved before its task is reported.
        with self._ending(tasks), self.journal.lock:
            task = self._unsaved.get(task_id)
            if task and (untracked := task.loop.untracked) and not task.error:
                # LangGraph has taken the untracked values out, and a pause must not lose them.
                whole = task.raw.writes or writes
                writes = [(key, restoring.as_stored(key, v, untracked)) for key, v in whole]
            write = functools.partial(save, writes)
            if task and task.loop in self._deferred:
                self._deferred[task.loop].append(write)
                return
            tasks += [self._unsaved.pop(task_id)] if task else []
            with self._reporting(tasks):
                write()

    @contextlib.contextmanager
    def saving_step(
        self, note: StepNote | None, checkpoint: Checkpoint, new_versions: ChannelVersions
    ) -> Iterator[Checkpoint]:
        if note is None:  # User code called `update_state` with our saver.
            with self.journal.transaction():
                yield checkpoint
            return
        with self._saving(note.loop), self.serde.concealing(note.loop.stateless):
            state, lossy = self._pack_state(note)
            event = self._step_saved(note, checkpoint, state, lossy)
            yield _as_stored(checkpoint, note, state, event)
            self._seeds.keep()
            self.journal.add(event)
            # A chain has no reducers, so its steps may change what they are given.
            is_chain = note.loop.is_chain
            for key, packed in event.changes.items():
                is_unwritten = note.source == "loop" and key not in new_versions
                if (event.namespace, key) in self._altered:
                    self._altered.remove((event.namespace, key))
                elif is_unwritten and packed and key in self._known(note) and not is_chain:
                    self.notice(mistakes.mutated(path_of(event.namespace), note.ran, key))
            if note.source == "input":
                self._report_round_trip(note.loop)
            self._steps[event.namespace], self._states[event.namespace] = event.id, state
        self._saved(note, list(event.changes))

    def _known(self, note: StepNote) -> dict[str, bytes]:
        return self._states.get(note.loop.namespace, {})

    def _pack_state(self, note: StepNote) -> tuple[dict[str, bytes], dict[str, str]]:
        state: dict[str, bytes] = {}
        lossy: dict[str, str] = {}
        for key, value in note.values.items():
            if key in note.loop.untracked:
                if key not in CALL_COUNTS:
                    lossy[key] = UNTRACKED
                continue
            state[key] = self.serde.pack(value)
            if held := self.serde.left_out:
                lossy[key] = Text("a {type} is kept only while the runner lives", type=held)
        return state, lossy

    def _step_saved(
        self, note: StepNote, checkpoint: Checkpoint, state: dict[str, bytes], lossy: dict[str, str]
    ) -> StepSaved:
        before, namespace = self._known(note), note.loop.namespace
        changes: dict[str, bytes | None] = {k: v for k, v in state.items() if before.get(k) != v}
        changes.update(dict.fromkeys(before.keys() - state.keys()))
        given = checkpoint["channel_values"].get("__start__")
        return StepSaved(
            id=checkpoint["id"],
            checkpoint=checkpoint["id"],
            parent=self._steps.get(namespace, ""),
            namespace=namespace,
            owner=note.owner,
            number=note.metadata["step"],
            source="input" if note.source == "input" else "loop",
            time=time.time(),
            ran=note.ran,
            next=note.next,
            changes=changes,
            writers=note.writers,
            lossy=lossy,
            input=self.serde.pack(given) if note.source == "input" else None,
            subagent=note.loop.subagent,
            tool_call=note.loop.tool_call,
        )

    @contextlib.contextmanager
    def _saving(self, loop: LoopView | None) -> Iterator[None]:
        """A transaction that begins with all that one loop, or every loop, has left to save."""
        tasks: list[Task] = []
        with self._ending(tasks), self.journal.lock:
            # A sync subgraph saves writes and checkpoints on several threads, in any order.
            late = [t.id for t in list(self._unsaved.values()) if loop in (None, t.loop)]
            tasks += [self._unsaved.pop(task_id) for task_id in late]
            loops = [loop] if loop else list(self._deferred)
            writes = [write for each in loops for write in self._deferred.pop(each, ())]
            with self._reporting(tasks):
                for write in writes:
                    write()
                yield

    @contextlib.contextmanager
    def _reporting(self, tasks: list[Task]) -> Iterator[None]:
        with self.journal.transaction():
            for task in tasks:
                if not task.cut_short:  # It will draw the same numbers again.
                    self._seeds.keep()
                with self.serde.concealing(task.loop.stateless):
                    self.journal.add(self._task_ended(task))
            yield

    @contextlib.contextmanager
    def _ending(self, tasks: list[Task]) -> Iterator[None]:
        try:
            yield
        finally:
            for task in tasks:
                self._ended(task)

    def _task_ended(self, task: Task) -> TaskEnded:
        status, interrupts = _status(task)
        writes, routes = {}, [route for chosen in task.routers for route in chosen if route[0]]
        if status in ("done", "cached"):
            routed = {target for _, target in routes}
            for channel, value in task.raw.writes:
                if channel == "__return__" or channel in task.loop.keys:
                    if channel not in task.loop.untracked:
                        writes[channel] = self.serde.pack(value)
                elif (target := compat.target_of(channel, value)) and target not in routed:
                    routed.add(target)
                    routes.append(("", shown(target)))
            routes += mistakes.jumps_to_end(task.result)
        rejected = status == "waiting" and not isinstance(task.error, GraphInterrupt)
        error = (
            failure(task.error, task.path, task)
            if task.error and (rejected or status == "failed")
            else None
        )
        # A question bubbles up through the subgraphs; it belongs to the first task to report it.
        asked = [self._question(item, task) for item in interrupts if item.id not in self.questions]
        inside, repeats = task.cut_short, task.cut_short and not task.is_graph
        handled = task.tool_errors if status == "done" else []
        ended = TaskEnded(
            task.id, status, task.seconds, writes, routes, error, asked, inside, repeats, handled
        )
        if status == "done":
            ended.routers = task.routers
            if task.routers and isinstance(task.result, dict) and not task.hidden:
                beside = task.result.keys() - task.loop.channels.keys()
                with self.serde.concealing(True):  # LangGraph itself never stores these.
                    ended.passed = {str(key): self.serde.pack(task.result[key]) for key in beside}
        return ended

    def _question(self, interrupt: Interrupt, task: Task) -> Question:
        packed = self.serde.pack(interrupt.value)
        value = packing.assemble(packed, self.journal.fetch, packing.plain_object)
        schema = getattr(interrupt, "response_schema", None)
        earlier = len(compat.answers_taken(task.raw))
        tools = tool_schemas(value, schema, task.loop)
        question = Question(interrupt.id, task.path, value, schema, earlier, tools)
        self.questions[interrupt.id] = question
        return question


def _as_stored(
    checkpoint: Checkpoint, note: StepNote, state: dict[str, bytes], event: StepSaved
) -> Checkpoint:
    """The checkpoint with the state packed already, and with what LangGraph leaves out of it."""
    loop, values = note.loop, dict(checkpoint["channel_values"])
    for key, value in note.values.items():
        if key in loop.untracked:
            values[key] = value
        elif key in values and values[key] is value:
            values[key] = Packed(state[key])
        elif is_incremental(loop.channels[key]) and key in checkpoint["channel_versions"]:
            values[key] = Packed(state[key])  # Its parts are stored once, so this costs nothing.
    if event.input and values.get("__start__") is not None and "__start__" not in loop.untracked:
        values["__start__"] = Packed(event.input)
    if loop.untracked and values.get(compat.TASKS):
        values[compat.TASKS] = loop.sends()
    stored: Any = {**checkpoint, "channel_values": values}
    if (notes := restoring.notes_for(note.values, loop.untracked)) or event.lossy:
        stored[restoring.NOTES] = notes
    return cast(Checkpoint, stored)


def _status(task: Task) -> tuple[TaskStatus, list[Interrupt]]:
    error = task.error
    if error is None or isinstance(error, ParentCommand):
        return "cached" if task.cached else "done", []
    if isinstance(error, GraphInterrupt) and error.args[0]:
        return "waiting", list(error.args[0])
    if isinstance(error, GraphBubbleUp | asyncio.CancelledError | Unwind):
        return "stopped", []
    return ("waiting", task.asked) if compat.is_rejected_answer(error) else ("failed", [])
