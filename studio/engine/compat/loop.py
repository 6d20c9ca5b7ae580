"""A view of LangGraph's loop."""

from __future__ import annotations

import asyncio
from concurrent.futures import Future
from typing import Any, NamedTuple

from langchain_core.runnables.config import run_in_executor
from langgraph._internal._constants import CONF
from langgraph.channels import EphemeralValue, UntrackedValue
from langgraph.pregel._algo import prepare_next_tasks
from langgraph.pregel._loop import PregelLoop
from langgraph.types import Interrupt, PregelExecutableTask

from . import BRANCH, ERROR, INTERRUPT, is_call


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
    """What the runner may know of one graph or subgraph while it runs."""

    def __init__(self, loop: PregelLoop, stateless: bool) -> None:
        self._loop = loop
        self.namespace: str = loop.config[CONF].get("checkpoint_ns", "")
        self.stateless = stateless
        """It was compiled to keep no checkpoints, and has them only to be paused."""
        self.channels = loop.specs
        self.nodes = loop.nodes
        self.counts_from: int | None = None
        """If it resumes, the step from which its recursion limit was being counted."""
        self.was_left = False
        """It resumes, though the node that called it had gone on to another call."""
        self.sync_nodes: dict[str, bool] = {}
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

    def values(self) -> dict[str, Any]:
        channels = self._loop.channels
        return {key: channels[key].get() for key in self.keys if channels[key].is_available()}

    def asked(self) -> dict[str, list[Interrupt]]:
        """By task, the questions that it had put when the run last stopped."""
        writes = self._loop.checkpoint_pending_writes
        return {task: list(value) for task, channel, value in writes if channel == INTERRUPT}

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
        """The node and its routers are all plain functions."""
        if task.timeout or is_call(task):
            return False
        if task.name not in self.sync_nodes:
            writers = [getattr(writer, "func", None) for writer in task.writers]
            routers = [getattr(getattr(write, "__self__", None), "path", None) for write in writers]
            parts = [self.nodes[task.name].bound, *filter(None, routers)]
            self.sync_nodes[task.name] = all(map(_is_plain_function, parts))
        return self.sync_nodes[task.name]

    def keep_counting(self) -> None:
        """Undo the fresh recursion limit that LangGraph grants to every resume."""
        loop, first, self.counts_from = self._loop, self.counts_from, None
        if first is not None:
            stop = first + loop.config["recursion_limit"] + 1
            if stop >= loop.step or self.was_left:
                loop.stop = stop

    def drop_spent_versions(self) -> None:
        """LangGraph keeps versions for every node that ever ran, and copies them at each step.

        An empty trigger starts nothing, and gets a higher version than any when it is written.
        """
        checkpoint, channels = self._loop.checkpoint, self._loop.channels
        versions, seen = checkpoint["channel_versions"], checkpoint["versions_seen"]
        newest = max(versions.values(), default=None)
        for name in [name for name in versions if name.startswith(BRANCH)]:
            trigger, node = channels.get(name), name.removeprefix(BRANCH)
            is_empty = isinstance(trigger, EphemeralValue) and not trigger.is_available()
            if is_empty and versions[name] != newest and seen.get(node, {}).keys() <= {name}:
                del versions[name]
                seen.pop(node, None)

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
