"""A view of LangGraph's loop."""

from __future__ import annotations

import asyncio
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from langchain_core.runnables.config import run_in_executor
from langgraph._internal._constants import CONF
from langgraph.channels import UntrackedValue
from langgraph.checkpoint.base import WRITES_IDX_MAP, BaseCheckpointSaver
from langgraph.pregel import Pregel
from langgraph.pregel._algo import prepare_next_tasks
from langgraph.pregel._loop import PregelLoop
from langgraph.types import Interrupt, PregelExecutableTask

from . import ERROR, INTERRUPT, TASKS, Graph, has_timeout, is_call, lacks_async

_KEEPING = {"skip_done_tasks": True, "is_replaying": False}
"""The flag, under each name that it has had, with which a loop keeps its finished tasks."""


class SubgraphCall(NamedTuple):
    """A task's call of a subgraph."""

    scope: str
    turn: int
    """How many calls the task has made before."""
    input: Any
    stateless: bool
    answers: int
    """How many answers the task has been given."""


class LoopView:
    """What the engine may know of one graph or subgraph while it runs."""

    def __init__(self, loop: PregelLoop, stateless: bool) -> None:
        self._loop = loop
        self._stock_flags: dict[str, bool] = {}
        self.namespace: str = loop.config[CONF].get("checkpoint_ns", "")
        self.stateless = stateless
        """It was compiled to keep no checkpoints, and has them only to be paused."""
        self.is_agent = self.is_chain = False
        self.middleware: list[Any] = []
        self.subagent = self.tool_call = ""
        """If a tool runs it, its name as a sub-agent and the id of that call."""
        self.private_keys: set[str] = set()
        """The keys that an agent's middleware keeps out of the output."""
        self.hook_keys: set[str] = set()
        """The keys that only middleware without tools declares."""
        self.channels = loop.specs
        self.nodes = loop.nodes
        self.counts_from: int | None = None
        """If it resumes, the step from which its recursion limit was being counted."""
        self.was_left = False
        """It resumes, though the node that called it had gone on to another call."""
        self._sync_nodes: dict[str, bool] = {}
        self.accounted: set[str] = set()
        """The tasks that have come to the gate, or that had results from an earlier run."""
        self.failed = False
        """One of its tasks raised, so LangGraph cancels the others."""
        keys = loop.stream_keys
        self.keys = [keys] if isinstance(keys, str) else list(keys)
        self.untracked = [k for k in self.keys if isinstance(loop.specs[k], UntrackedValue)]

    @property
    def done(self) -> bool:
        return self._loop.status == "done"

    @property
    def tasks(self) -> list[PregelExecutableTask]:
        return list(getattr(self._loop, "tasks", {}).values())

    def graph(self) -> Graph:
        """Ask while the loop is being made. It keeps no reference to the graph that makes it."""
        callers = (frame.f_locals.get("self") for frame, _ in traceback.walk_stack(sys._getframe()))
        return next(caller for caller in callers if isinstance(caller, Pregel))

    def values(self) -> dict[str, Any]:
        channels = self._loop.channels
        return {key: channels[key].get() for key in self.keys if channels[key].is_available()}

    def sends(self) -> list[Any]:
        """The pending Sends, with the untracked values that a checkpoint leaves out of them."""
        channel = self._loop.channels[TASKS]
        return list(channel.get()) if channel.is_available() else []

    def asked(self) -> dict[str, list[Interrupt]]:
        """By task, the questions that it had put when the run last stopped."""
        writes = self._loop.checkpoint_pending_writes
        return {task: list(value) for task, channel, value in writes if channel == INTERRUPT}

    def restored(self) -> set[str]:
        """The tasks that had written something when the run last stopped."""
        return {task for task, *_ in self._loop.checkpoint_pending_writes}

    def caught(self) -> set[str]:
        """The tasks whose error the calling node had caught, or was retried for."""
        writes = self._loop.checkpoint_pending_writes if self.was_left else ()
        return {task for task, channel, _ in writes if channel == ERROR}

    def upcoming(self) -> list[str]:
        """The nodes that run after the checkpoint that is being made."""
        loop = self._loop
        tasks = prepare_next_tasks(
            *(loop.checkpoint, [], loop.nodes, loop.channels, loop.managed, loop.config),
            *(loop.step, loop.stop),
            for_execution=False,
            trigger_to_nodes=loop.trigger_to_nodes,
            updated_channels=loop.updated_channels,
        )
        return [task.name for task in tasks.values()]

    @property
    def saving(self) -> Any:
        """The future of a checkpoint that is not on disk yet. LangGraph does not wait for the
        one that holds the input, so its tasks could be reported, or change it, before it is."""
        future = getattr(self._loop, "_put_checkpoint_fut", None)
        return None if future is None or future.done() else future

    @property
    def is_alone(self) -> bool:
        """Its superstep has a single task."""
        return len(self._loop.tasks) == 1

    def is_sync(self, task: PregelExecutableTask) -> bool:
        """Whether the node and its routers are all plain functions, or can only run as such."""
        if has_timeout(task) or is_call(task):
            return False
        if task.name not in self._sync_nodes:
            writers = [getattr(writer, "func", None) for writer in task.writers]
            routers = [getattr(getattr(write, "__self__", None), "path", None) for write in writers]
            parts = [self.nodes[task.name].bound, *filter(None, routers)]
            self._sync_nodes[task.name] = all(map(_is_plain_function, parts)) or lacks_async(
                parts[0]
            )
        return self._sync_nodes[task.name]

    def keep_finished_tasks(self, unless_asked: bool) -> None:
        """Before 1.3, a subgraph that is resumed runs the finished tasks of its superstep again.

        Our own pauses must not do that. After an answer it is what the program would do by itself.
        """
        loop = self._loop
        if loop.is_nested and not loop.config[CONF].get("checkpoint_id"):
            flags = {name: value for name, value in _KEEPING.items() if hasattr(loop, name)}
            self._stock_flags = {name: getattr(loop, name) for name in flags if unless_asked}
            vars(loop).update(flags)

    def repeated(self) -> list[str]:
        """The tasks that had finished, and that LangGraph has chosen to run again."""
        writes = self._loop.checkpoint_pending_writes
        finished = {task for task, channel, _ in writes if channel not in WRITES_IDX_MAP}
        return [task.id for task in self.tasks if task.id in finished and not task.writes]

    def draw_like(self, saver: BaseCheckpointSaver[Any], matters: Callable[[], bool]) -> None:
        """LangGraph's savers draw a random number for each version, and ours draws none."""
        ours = self._loop.checkpointer_get_next_version

        def next_version(current: Any, channel: None) -> Any:
            if matters():
                saver.get_next_version(None, None)
            return ours(current, channel)

        self._loop.checkpointer_get_next_version = next_version

    def before_tick(self) -> None:
        if self._stock_flags and self.asked():
            vars(self._loop).update(self._stock_flags)
        self._stock_flags = {}
        # LangGraph grants a fresh recursion limit to every resume, and our pauses must not.
        loop, first, self.counts_from = self._loop, self.counts_from, None
        if first is not None:
            stop = first + loop.config["recursion_limit"] + 1
            if stop >= loop.step or self.was_left:
                loop.stop = stop

    async def wait(self, future: Future[Any]) -> None:
        """Wait without taking up one of the `max_concurrency` slots."""
        slots = getattr(getattr(self._loop.submit, "__self__", None), "semaphore", None)
        if slots:
            slots.release()
        await asyncio.wrap_future(future)
        if slots:
            await slots.acquire()


def _is_plain_function(runnable: Any) -> bool:
    return getattr(getattr(runnable, "afunc", None), "func", None) is run_in_executor
