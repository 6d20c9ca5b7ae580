"""Every private name of LangGraph that the runner relies on.

No public hook can hold a task without changing the result: a static interrupt resets the
recursion budget and loses untracked values, and a callback misses `@task` and runs inside a
node's timeout. So a few functions are wrapped. A wrapper acts only on runs whose config carries
an `Observer`. A name that has gone fails the import, and so the runner's start.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import threading
from collections.abc import Awaitable, Callable, Container, Iterator, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, Protocol

import ormsgpack
from langchain_core.runnables.config import run_in_executor
from langgraph._internal._config import merge_configs
from langgraph._internal._constants import CONF, CONFIG_KEY_RESUMING, ERROR, INTERRUPT, TASKS
from langgraph.channels import BaseChannel, UntrackedValue
from langgraph.checkpoint.serde import jsonplus
from langgraph.checkpoint.serde.jsonplus import _create_msgpack_ext_hook, _msgpack_default, _option
from langgraph.graph._branch import BranchSpec
from langgraph.pregel import _retry, _runner
from langgraph.pregel._algo import prepare_next_tasks
from langgraph.pregel._loop import PregelLoop, SyncPregelLoop
from langgraph.pregel._messages import StreamMessagesHandler
from langgraph.pregel._retry import _should_retry_on, arun_with_retry, run_with_retry
from langgraph.types import Interrupt, PregelExecutableTask, RetryPolicy, Send

__all__ = ["ERROR", "INTERRUPT", "TASKS", "StreamMessagesHandler", "merge_configs"]

OBSERVER = "__sgstudio"
RESUME = "__resume__"
BRANCH = "branch:to:"
JOIN = "join:"
HANDLER = "__error_handler__"
DEFAULT_HANDLER = "__default_error_handler__"
PACK_OPTIONS: int = _option
GENERATE = ("_generate_with_cache", "_agenerate_with_cache")
"""The methods of a chat model through which each whole reply passes."""


class Loop:
    """What the runner may know of one graph or subgraph while it runs."""

    def __init__(self, loop: PregelLoop) -> None:
        self._loop = loop
        self.namespace: str = loop.config[CONF].get("checkpoint_ns", "")
        self.saves = loop.checkpointer is not None and loop.durability != "exit"
        self.channels = loop.specs
        self.nodes = loop.nodes
        self.counts_steps = bool(loop.managed)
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

    def forget_answers(self, kept: Mapping[str, int]) -> None:
        """Keep only so many of the answers that some tasks were given."""
        writes = self._loop.checkpoint_pending_writes
        for at, (task, channel, value) in enumerate(writes):
            if channel == RESUME and task in kept:
                writes[at] = (task, channel, value[: kept[task]])

    async def wait(self, future: Future[Any]) -> None:
        """Wait without taking up one of the `max_concurrency` slots."""
        slots = getattr(getattr(self._loop.submit, "__self__", None), "semaphore", None)
        if slots:
            slots.release()
        await asyncio.wrap_future(future)
        if slots:
            await slots.acquire()


class Execution(Protocol):
    """One task on its way through the wrapper."""

    loop: Loop
    permit: Future[None] | None
    entered: bool
    result: Any


class Observer(Protocol):
    def checkpointing(self, loop: Loop, metadata: dict[str, Any]) -> None: ...
    def superstep(self, loop: Loop, more: bool) -> None: ...
    def arrive(self, task: PregelExecutableTask) -> contextlib.AbstractContextManager[Any]: ...
    def begin(self, execution: Any) -> None: ...
    def perform(self, execution: Any, in_loop: Any, in_thread: Any) -> Awaitable[Any]: ...
    def routed(self, task_id: str, label: str, target: str) -> None: ...
    def entering(self, loop: Loop) -> None: ...
    def leaving(self, loop: Loop, error: BaseException | None) -> None: ...


def _is_plain_function(runnable: Any) -> bool:
    return getattr(getattr(runnable, "afunc", None), "func", None) is run_in_executor


def scope(task: PregelExecutableTask) -> str:
    """The namespace under which a task's subgraphs run."""
    return str(task.config[CONF]["checkpoint_ns"])


def is_call(task: PregelExecutableTask) -> bool:
    """It is a `@task` function, not a node."""
    return task.path[-1] is True


def is_rejected_answer(error: BaseException) -> bool:
    check = getattr(_runner, "is_invalid_resume", None)  # answers have schemas since 1.3
    return bool(check and check(error))


def target_of(channel: str, value: Any) -> str | None:
    """The node that a write schedules by a plain edge, a goto or a Send."""
    if channel == TASKS and isinstance(value, Send):
        return value.node
    return channel.removeprefix(BRANCH) if channel.startswith(BRANCH) else None


def trigger(graph: Any, node: str) -> Any:
    """The value in a node's branch channel that makes it run next."""
    return (None, True) if node and graph.builder.nodes[node].defer else None


def tool_arguments(tool: Any, given: Any) -> Any:
    """A tool's input without the state, store and runtime that LangGraph injects."""
    return tool._filter_injected_args(given) if isinstance(given, dict) else given


def with_body(tool: Any, body: Callable[[], Any]) -> Any:
    """A copy of a tool that calls `body` in place of its own function."""

    def run(*args: Any, **kwargs: Any) -> Any:
        return body()

    async def arun(*args: Any, **kwargs: Any) -> Any:
        return body()

    copy = tool.model_copy(update={"response_format": "content"})
    vars(copy).update(_run=run, _arun=arun)
    return copy


def join_ends(channel: BaseChannel[Any, Any, Any]) -> set[str]:
    return set(getattr(channel, "names", ()))


def install(retrying: Callable[[RetryPolicy, Exception], None]) -> None:
    def should_retry_on(policy: RetryPolicy, error: Exception) -> bool:
        if retries := _should_retry_on(policy, error):
            retrying(policy, error)
        return retries

    patches: list[tuple[Any, str, Any]] = [
        (_runner, "arun_with_retry", _arun),
        (_runner, "run_with_retry", _run),
        (_retry, "_should_retry_on", should_retry_on),
        (PregelLoop, "tick", _tick),
        (PregelLoop, "_put_checkpoint", _put_checkpoint),
        (PregelLoop, "_suppress_interrupt", _leave),
        (BranchSpec, "_finish", _finish),
        (jsonplus, "_msgpack_default", _default),
    ]
    for owner, name, wrapper in patches:
        setattr(owner, name, wrapper)


def _observer(config: Mapping[str, Any]) -> Observer | None:
    observer: Observer | None = config.get(CONF, {}).get(OBSERVER)
    return observer


def _view(loop: Any, observer: Observer) -> Loop:
    if not hasattr(loop, OBSERVER):
        setattr(loop, OBSERVER, Loop(loop))
        if loop.is_nested and not loop.config[CONF].get("checkpoint_id"):
            loop.is_replaying = False  # else 1.2 runs a subgraph's finished tasks again
        if loop.checkpointer is None:
            # Under the durability that we ask for, LangGraph waits for a save that never began.
            sync = isinstance(loop, SyncPregelLoop)
            loop._put_checkpoint_fut = Future() if sync else asyncio.Future()
            loop._put_checkpoint_fut.set_result(None)
        observer.entering(getattr(loop, OBSERVER))
    view: Loop = getattr(loop, OBSERVER)
    return view


def _fresh(execution: Execution, options: dict[str, Any]) -> dict[str, Any]:
    # A resumed run tells every first task to resume, so a subgraph that keeps its own history
    # would ignore its input although it never began.
    if execution.entered or not execution.loop.saves:
        return options
    configurable = {**(options.get("configurable") or {}), CONFIG_KEY_RESUMING: False}
    return {**options, "configurable": configurable}


async def _arun(task: PregelExecutableTask, *args: Any, **options: Any) -> Any:
    if (observer := _observer(task.config)) is None:
        return await arun_with_retry(task, *args, **options)
    with observer.arrive(task) as execution:
        for future in filter(None, (execution.loop.saving, execution.permit)):
            await execution.loop.wait(future)
        observer.begin(execution)
        if task.config[CONF].get(CONFIG_KEY_RESUMING):
            options = _fresh(execution, options)
        in_loop = functools.partial(arun_with_retry, task, *args, **options)
        options.pop("stream", None)
        in_thread = functools.partial(run_with_retry, task, *args, **options)
        execution.result = await observer.perform(execution, in_loop, in_thread)
        return execution.result


def _run(task: PregelExecutableTask, *args: Any, **options: Any) -> Any:
    if (observer := _observer(task.config)) is None:
        return run_with_retry(task, *args, **options)
    with observer.arrive(task) as execution:
        for future in filter(None, (execution.loop.saving, execution.permit)):
            future.result()
        observer.begin(execution)
        if task.config[CONF].get(CONFIG_KEY_RESUMING):
            options = _fresh(execution, options)
        execution.result = run_with_retry(task, *args, **options)  # type: ignore[func-returns-value]
        return execution.result


def _tick(loop: PregelLoop, stock: Callable[[PregelLoop], bool] = PregelLoop.tick) -> bool:
    if (observer := _observer(loop.config)) is None:
        return stock(loop)
    view = _view(loop, observer)
    more = stock(loop)
    observer.superstep(view, more)
    return more


def _put_checkpoint(
    loop: PregelLoop, metadata: Any, stock: Callable[..., None] = PregelLoop._put_checkpoint
) -> None:
    if observer := _observer(loop.config):
        observer.checkpointing(_view(loop, observer), metadata)
    stock(loop, metadata)


def _leave(
    loop: PregelLoop,
    kind: Any,
    error: BaseException | None,
    traceback: Any,
    stock: Callable[..., Any] = PregelLoop._suppress_interrupt,
) -> Any:
    suppressed = stock(loop, kind, error, traceback)
    if observer := _observer(loop.config):
        observer.leaving(_view(loop, observer), error)
    return suppressed


def _finish(
    branch: BranchSpec,
    writer: Any,
    input: Any,
    result: Any,
    config: Any,
    stock: Callable[..., Any] = BranchSpec._finish,
) -> Any:
    if observer := _observer(config):
        chosen: Sequence[Any] = result if isinstance(result, list | tuple) else [result]
        for label in chosen:
            if isinstance(label, Send):
                continue
            if branch.ends and label not in branch.ends:
                routes = ", ".join(map(repr, branch.ends))
                error = KeyError(label)
                error.add_note(f"The router returned {label!r}, but its routes are {routes}.")
                raise error
            target = branch.ends[label] if branch.ends else label
            observer.routed(config[CONF].get("__pregel_task_id", ""), str(label), str(target))
    return stock(branch, writer, input, result, config)


class _Packing(threading.local):
    convert: Callable[[Any], Any] | None = None


_packing = _Packing()
stock_object = _msgpack_default


def _default(value: Any) -> Any:
    return (_packing.convert or _msgpack_default)(value)


@contextlib.contextmanager
def converting(convert: Callable[[Any], Any]) -> Iterator[Callable[[Any], bytes]]:
    """LangGraph's serializer, with `convert` called for objects at every depth."""
    _packing.convert = convert
    try:
        options = PACK_OPTIONS | ormsgpack.OPT_PASSTHROUGH_TUPLE
        options |= ormsgpack.OPT_PASSTHROUGH_SUBCLASS | ormsgpack.OPT_PASSTHROUGH_BIG_INT
        yield functools.partial(ormsgpack.packb, default=convert, option=options)
    finally:
        _packing.convert = None


def object_reader(allowed: Container[tuple[str, ...]]) -> Callable[[int, bytes], Any]:
    """LangGraph's reader of objects, which builds only its safe types and the `allowed` ones."""
    return _create_msgpack_ext_hook(allowed)  # type: ignore[arg-type]
