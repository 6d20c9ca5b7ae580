"""Watches the runs that a program starts by itself, and replaces nothing in them.

Their config is the program's to see, so it carries no observer. A task is traced to its loop by
the channels that it reads.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, Protocol, cast

from langchain_core.runnables import RunnableConfig
from langgraph._internal._constants import CONF, CONFIG_KEY_READ, CONFIG_KEY_RUNTIME, NULL_TASK_ID
from langgraph._internal._typing import MISSING
from langgraph.checkpoint.base import Checkpoint
from langgraph.graph._branch import BranchSpec
from langgraph.pregel import _retry, _runner
from langgraph.pregel._algo import task_path_str
from langgraph.pregel._loop import AsyncPregelLoop, PregelLoop, SyncPregelLoop
from langgraph.types import Command, PregelExecutableTask, RetryPolicy

from . import ERROR, OBSERVER, RESUME, Graph
from .channels import is_incremental
from .hooks import routes_taken, with_held_attempts
from .loop import LoopView
from .patches import Patches, Stock

Write = tuple[str, Any]
_HANDLED = "__error_source_node__"
"""Beside a task's error, it says that a handler takes over."""
_GIVEN = ("tags", "metadata", "recursion_limit", "max_concurrency")
_ADDRESS = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")
_GRAPH = "__sgstudio_graph"


class Watcher(Protocol):
    """It is told of a run and all its subgraphs. None of its methods raises."""

    def opened(self, loop: WatchedLoop, caller: str) -> None: ...
    def stepped(self, loop: WatchedLoop) -> None: ...
    def ticked(self, loop: WatchedLoop, more: bool) -> None: ...
    def wrote(self, loop: WatchedLoop, task_id: str, writes: Sequence[Write]) -> None: ...
    def arrive(self, task: PregelExecutableTask) -> contextlib.AbstractContextManager[Any]: ...
    def wait(self, permit: Future[None]) -> None: ...
    def begin(self, execution: Any) -> None: ...
    def attempting(self, execution: Any) -> Future[None] | None: ...
    def retrying(self, policy: RetryPolicy, error: Exception) -> None: ...
    def routed(self, task_id: str, routes: list[tuple[str, str]]) -> None: ...
    def closed(self, loop: WatchedLoop, error: BaseException | None) -> None: ...


class Program(Protocol):
    """It is told of each run that begins. None of its methods raises."""

    def begin(self, loop: WatchedLoop) -> Watcher | None: ...
    def running(self) -> Watcher | None: ...


class WatchedLoop(LoopView):
    """A loop that has read its checkpoint from the program's own checkpointer, if it has one."""

    watcher: Watcher
    noted: str
    """The id of the last checkpoint that the watcher was told of."""

    def __init__(self, loop: PregelLoop, outer: WatchedLoop | None) -> None:
        self._graph: Graph = getattr(loop, _GRAPH)
        stateless = outer is not None and (outer.stateless or self._graph.checkpointer is False)
        super().__init__(loop, stateless and not self._graph.checkpointer)
        if outer is None:  # A task of a run that is not watched may have called it.
            self.namespace = ""
        self.checkpointer = loop.checkpointer
        self.store = loop.store
        self.input = loop.input
        self.loaded = loop.checkpoint["id"] if loop.checkpoint["channel_versions"] else ""
        """The id of the checkpoint that it read."""
        older = (loop.prev_checkpoint_config or {}).get(CONF, {})
        self.loaded_parent: str = older.get("checkpoint_id") or ""
        self.questions = [each.id for asked in self.asked().values() for each in asked]
        self.owner: Any = None
        """The task that runs this subgraph."""
        self.finished: list[PregelExecutableTask] | None = None
        """The tasks of the last superstep, for as long as that is not saved."""

    def graph(self) -> Graph:
        return self._graph

    def path_of(self, task_id: str) -> str:
        """The text by which a checkpointer puts the writes of tasks in order."""
        task = self._loop.tasks.get(task_id)
        return task_path_str(task.path) if task else ""

    @property
    def tasks(self) -> list[PregelExecutableTask]:
        return super().tasks if self.finished is None else self.finished

    def upcoming(self) -> list[str]:
        """To plan a superstep twice would repeat LangGraph's warnings, so `planned` tells later."""
        return []

    def planned(self) -> list[str]:
        """The nodes of the superstep that follows the last checkpoint."""
        tasks = super().tasks
        if tasks and self.finished and tasks[0] is self.finished[0]:  # It stopped before that.
            return super().upcoming()
        return [task.name for task in tasks] if tasks or self.done else super().upcoming()

    @property
    def status(self) -> str:
        return self._loop.status

    @property
    def checkpoint_id(self) -> str:
        return self._loop.checkpoint["id"]

    @property
    def metadata(self) -> dict[str, Any]:
        given: Any = self._loop.checkpoint_metadata
        return {key: given[key] for key in ("source", "step", "parents") if key in given}

    @property
    def updated(self) -> set[str]:
        return self._loop.updated_channels or set()

    @property
    def config(self) -> dict[str, Any]:
        """The `configurable` values that the program gave."""
        values = self._loop.config[CONF].items()
        return {key: v for key, v in values if key not in _ADDRESS and str(key)[:2] != "__"}

    @property
    def given_config(self) -> RunnableConfig:
        """The config with which a fork runs. The program's callbacks hear only of its own run."""
        config: Any = self._loop.config
        kept = {key: config[key] for key in _GIVEN if key in config}
        return cast(RunnableConfig, {**kept, CONF: self.config})

    @property
    def is_async(self) -> bool:
        return isinstance(self._loop, AsyncPregelLoop)

    @property
    def context(self) -> Any:
        return getattr(self._loop.config[CONF].get(CONFIG_KEY_RUNTIME), "context", None)

    @property
    def recursion_limit(self) -> int:
        return self._loop.config["recursion_limit"]

    @property
    def takes_input(self) -> bool:
        return self.checkpoint_id != self.loaded and self.metadata.get("source") == "input"

    @property
    def is_edited(self) -> bool:
        """Its input is a command that changes the state, or what runs next."""
        return isinstance(self.input, Command) and bool(self.input.update or self.input.goto)

    def answers(self) -> dict[str, Any]:
        """By question, what its input answers."""
        if not isinstance(self.input, Command) or (given := self.input.resume) is None:
            return {}
        if isinstance(given, dict) and (known := given.keys() & set(self.questions)):
            return {question: given[question] for question in known}
        return dict.fromkeys(self.questions[:1], given)

    def pending_writes(self) -> dict[str, list[Write]]:
        """By task, the writes that came with the checkpoint. A command's are applied already."""
        found: dict[str, list[Write]] = {}
        for task, channel, value in self._loop.checkpoint_pending_writes:
            if task != NULL_TASK_ID:
                found.setdefault(task, []).append((channel, value))
        return found

    def checkpoint(self) -> Checkpoint:
        """What our saver would have been given. LangGraph makes none where nothing is saved."""
        own, channels = self._loop.checkpoint, self._loop.channels
        versions, seen = own["channel_versions"], own["versions_seen"]
        values = {}
        for key in filter(channels.__contains__, versions):
            if not is_incremental(channel := channels[key]):
                if (value := channel.checkpoint()) is not MISSING:
                    values[key] = value
            elif channel.is_available():
                values[key] = channel.get()
        spelt = _spellings({*versions.values(), *(v for x in seen.values() for v in x.values())})
        return {
            **own,
            "channel_values": values,
            "channel_versions": {key: spelt[v] for key, v in versions.items()},
            "versions_seen": {
                node: {k: spelt[v] for k, v in x.items()} for node, x in seen.items()
            },
        }


def _spellings(versions: set[Any]) -> dict[Any, str]:
    """Each checkpointer has its own kind of version, and only their order counts."""
    return {version: str(rank).zfill(32) for rank, version in enumerate(sorted(versions), 1)}


def standing(writes: Sequence[Write]) -> Sequence[Write]:
    """A node's own writes would make it look finished although its router has failed."""
    channels = {channel for channel, _ in writes}
    if ERROR not in channels or _HANDLED in channels:
        return writes
    return [write for write in writes if write[0] in (ERROR, RESUME)]


_loops: dict[int, WatchedLoop] = {}
"""The open loops, by the identity of their channels."""


def _loop_of(config: Mapping[str, Any]) -> WatchedLoop | None:
    """The loop of the task that has this config."""
    given: Any = getattr(config.get(CONF, {}).get(CONFIG_KEY_READ), "args", ())
    return _loops.get(id(given[1])) if len(given) > 1 else None


def _unseen(error: BaseException) -> None:
    """Take the calling wrapper out of a traceback, which the program may print."""
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next


def watch(program: Program, patches: Patches) -> None:
    for install in (_watch_start, _watch_end, _watch_steps, _watch_tasks, _watch_choices):
        install(program, lambda owner, name: functools.partial(patches.wrap, owner, name))


Wrap = Callable[[Any, str], Callable[[Callable[..., Any]], None]]


def _watch_start(program: Program, wrap: Wrap) -> None:
    @wrap(PregelLoop, "__init__")
    def init(stock: Stock, loop: PregelLoop, *args: Any, **options: Any) -> None:
        stock(loop, *args, **options)
        if OBSERVER not in loop.config[CONF]:
            with contextlib.suppress(StopIteration):  # No graph has made it.
                setattr(loop, _GRAPH, LoopView.graph(loop))  # type: ignore[arg-type]

    @wrap(PregelLoop, "_first")
    def first(stock: Stock, loop: PregelLoop, *args: Any, **options: Any) -> Any:
        outer, view = _loop_of(loop.config) if loop.is_nested else None, None
        with contextlib.suppress(Exception):  # LangGraph says what is wrong with the checkpoint.
            view = WatchedLoop(loop, outer) if hasattr(loop, _GRAPH) else None
        try:
            updated = stock(loop, *args, **options)
        except BaseException as error:
            _unseen(error)
            raise
        if view and (watcher := outer.watcher if outer else program.begin(view)):
            view.noted = view.checkpoint_id
            view.watcher, _loops[id(loop.channels)] = watcher, view
            watcher.opened(view, loop.config[CONF].get("__pregel_task_id", "") if outer else "")
        return updated


def _watch_end(program: Program, wrap: Wrap) -> None:
    def close(loop: PregelLoop, error: BaseException | None) -> None:
        if view := _loops.pop(id(loop.channels), None):
            view.watcher.closed(view, error)

    @wrap(SyncPregelLoop, "__exit__")
    def leave(stock: Stock, loop: PregelLoop, kind: Any, error: Any, traceback: Any) -> Any:
        try:
            return stock(loop, kind, error, traceback)
        except BaseException as raised:
            _unseen(error := raised)
            raise
        finally:
            close(loop, error)
            del error  # The frame would keep the error alive, and the error the frame.

    @wrap(AsyncPregelLoop, "__aexit__")
    async def aleave(stock: Stock, loop: PregelLoop, kind: Any, error: Any, traceback: Any) -> Any:
        try:
            return await stock(loop, kind, error, traceback)
        except BaseException as raised:
            _unseen(error := raised)
            raise
        finally:
            close(loop, error)
            del error


def _watch_steps(program: Program, wrap: Wrap) -> None:
    @wrap(PregelLoop, "tick")
    def tick(stock: Stock, loop: PregelLoop, *args: Any, **options: Any) -> Any:
        try:
            more = stock(loop, *args, **options)
        except BaseException as error:
            _unseen(error)
            raise
        if view := _loops.get(id(loop.channels)):
            view.watcher.ticked(view, more)
        return more

    @wrap(PregelLoop, "_put_checkpoint")
    def put_checkpoint(stock: Stock, loop: PregelLoop, *args: Any, **options: Any) -> Any:
        result = stock(loop, *args, **options)
        # With the durability `exit`, the last one is put again.
        if (view := _loops.get(id(loop.channels))) and view.checkpoint_id != view.noted:
            view.watcher.stepped(view)
            view.noted = view.checkpoint_id
        return result

    @wrap(PregelLoop, "put_writes")
    def put_writes(stock: Stock, loop: PregelLoop, task_id: str, writes: Any, **more: Any) -> None:
        stock(loop, task_id, writes, **more)
        if writes and (view := _loops.get(id(loop.channels))):
            view.watcher.wrote(view, task_id, writes)


def _watch_tasks(program: Program, wrap: Wrap) -> None:
    @wrap(_runner, "run_with_retry")
    def run(stock: Stock, task: PregelExecutableTask, *args: Any, **options: Any) -> Any:
        try:
            if (view := _loop_of(task.config)) is None:
                return stock(task, *args, **options)
            with view.watcher.arrive(task) as execution:
                if execution is None:
                    return stock(task, *args, **options)
                if execution.permit:
                    view.watcher.wait(execution.permit)
                view.watcher.begin(execution)
                task = with_held_attempts(task, args, view.watcher, execution)
                execution.result = stock(task, *args, **options)
                return execution.result
        except BaseException as error:
            _unseen(error)
            raise

    @wrap(_runner, "arun_with_retry")
    async def arun(stock: Stock, task: PregelExecutableTask, *args: Any, **options: Any) -> Any:
        try:
            if (view := _loop_of(task.config)) is None:
                return await stock(task, *args, **options)
            with view.watcher.arrive(task) as execution:
                if execution is None:
                    return await stock(task, *args, **options)
                if execution.permit:
                    await view.wait(execution.permit)
                view.watcher.begin(execution)
                task = with_held_attempts(task, args, view.watcher, execution)
                execution.result = await stock(task, *args, **options)
                return execution.result
        except BaseException as error:
            _unseen(error)
            raise


def _watch_choices(program: Program, wrap: Wrap) -> None:
    @wrap(_retry, "_should_retry_on")
    def should_retry_on(stock: Stock, *args: Any, **options: Any) -> Any:
        if (retries := stock(*args, **options)) and (watcher := program.running()):
            watcher.retrying(*args)
        return retries

    @wrap(BranchSpec, "_finish")
    def finish(stock: Stock, *args: Any, **options: Any) -> Any:
        try:
            finished = stock(*args, **options)
        except BaseException as error:
            _unseen(error)
            raise
        with contextlib.suppress(Exception):  # A label may refuse to become text.
            branch, _, _, result, config = args
            if view := _loop_of(config):
                taken = routes_taken(branch, result)
                view.watcher.routed(config[CONF].get("__pregel_task_id", ""), taken)
        return finished
