"""Wraps the few functions through which LangGraph runs every step and task.

No public hook can hold a task without changing the result: a static interrupt resets the
recursion budget and loses untracked values, and a callback misses `@task` and runs inside a
node's timeout. A wrapper acts only on runs whose config carries an `Observer`.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any, Protocol

from langgraph._internal._constants import CONF, CONFIG_KEY_RESUMING, CONFIG_KEY_SCRATCHPAD
from langgraph.graph._branch import BranchSpec
from langgraph.pregel import _retry, _runner
from langgraph.pregel._loop import AsyncPregelLoop, PregelLoop, SyncPregelLoop
from langgraph.types import PregelExecutableTask, RetryPolicy, Send

from . import OBSERVER
from .loop import LoopView, SubgraphCall
from .patches import Patches, Stock
from .stand_ins import with_stand_in


class Execution(Protocol):
    """One task on its way through the wrapper."""

    loop: LoopView
    permit: Future[None] | None
    entered: bool
    result: Any


class Observer(Protocol):
    saver: Any

    def number_call(self, call: SubgraphCall) -> int: ...
    def entering(self, loop: LoopView) -> None: ...
    def checkpointing(self, loop: LoopView, metadata: dict[str, Any]) -> None: ...
    def superstep(self, loop: LoopView, more: bool) -> None: ...
    def arrive(self, task: PregelExecutableTask) -> contextlib.AbstractContextManager[Any]: ...
    def begin(self, execution: Any) -> None: ...
    def stand_in(self, execution: Any) -> Any: ...
    def perform(self, execution: Any, in_loop: Any, in_thread: Any) -> Awaitable[Any]: ...
    def attempting(self, execution: Any) -> Future[None] | None: ...
    def retrying(self, policy: RetryPolicy, error: Exception) -> None: ...
    def routed(self, task_id: str, routes: list[tuple[str, str]]) -> None: ...
    def leaving(self, loop: LoopView, error: BaseException | None) -> None: ...


_executing: ContextVar[Observer | None] = ContextVar("observer", default=None)
"""The observer of the task that is running. LangGraph's retry check is given no config."""


def _install(patches: Patches) -> None:
    wrappers: list[tuple[Any, str, Callable[..., Any]]] = [
        (_runner, "arun_with_retry", _arun),
        (_runner, "run_with_retry", _run),
        (_retry, "_should_retry_on", _should_retry_on),
        (SyncPregelLoop, "__init__", _open),
        (AsyncPregelLoop, "__init__", _open),
        (PregelLoop, "tick", _tick),
        (PregelLoop, "_put_checkpoint", _put_checkpoint),
        (PregelLoop, "_suppress_interrupt", _leave),
        (BranchSpec, "_finish", _finish),
    ]
    for owner, name, wrapper in wrappers:
        patches.wrap(owner, name, wrapper)


installed = Patches(_install)


def _observer(config: Mapping[str, Any]) -> Observer | None:
    observer: Observer | None = config.get(CONF, {}).get(OBSERVER)
    return observer


def _open(stock: Stock, loop: PregelLoop, *args: Any, **options: Any) -> None:
    if (observer := _observer(options["config"])) is None:
        stock(loop, *args, **options)
        return
    # Every step is saved as it ends, so that a pause or a kill repeats none.
    stateless = options["checkpointer"] is None
    options |= {"checkpointer": options["checkpointer"] or observer.saver, "durability": "sync"}
    settings = options["config"][CONF]
    if pad := settings.get(CONFIG_KEY_SCRATCHPAD):
        scope, given = settings.get("checkpoint_ns", ""), args[0] if args else options["input"]
        call = SubgraphCall(scope, pad.subgraph_counter(), given, stateless, len(pad.resume))
        number = observer.number_call(call)
        pad = dataclasses.replace(pad, subgraph_counter=lambda: number)
        options["config"] = {**options["config"], CONF: {**settings, CONFIG_KEY_SCRATCHPAD: pad}}
    stock(loop, *args, **options)
    setattr(loop, OBSERVER, LoopView(loop, stateless))
    observer.entering(_view(loop))


def _view(loop: PregelLoop) -> LoopView:
    view: LoopView = getattr(loop, OBSERVER)
    return view


@dataclasses.dataclass
class _Attempts:
    """Stands in for a task's runnable, to let it wait before it is tried again."""

    runnable: Any
    loop: LoopView
    permit: Callable[[], Future[None] | None]

    def invoke(self, *args: Any) -> Any:
        if permit := self.permit():
            permit.result()
        return self.runnable.invoke(*args)

    async def ainvoke(self, *args: Any) -> Any:
        if permit := self.permit():
            await self.loop.wait(permit)
        return await self.runnable.ainvoke(*args)

    async def astream(self, *args: Any) -> AsyncIterator[Any]:
        if permit := self.permit():
            await self.loop.wait(permit)
        async for chunk in self.runnable.astream(*args):
            yield chunk


def with_held_attempts(
    task: PregelExecutableTask, policies: Sequence[Any], observer: Any, execution: Execution
) -> PregelExecutableTask:
    if not (task.retry_policy or any(policies)):
        return task
    permit = functools.partial(observer.attempting, execution)
    attempts: Any = _Attempts(task.proc, execution.loop, permit)
    return dataclasses.replace(task, proc=attempts)


def _fresh(
    task: PregelExecutableTask, execution: Execution, options: dict[str, Any]
) -> dict[str, Any]:
    # A resumed run tells every first task to resume, so a subgraph that keeps its own history
    # would ignore its input although it never began.
    if execution.entered or not task.config[CONF].get(CONFIG_KEY_RESUMING):
        return options
    configurable = {**(options.get("configurable") or {}), CONFIG_KEY_RESUMING: False}
    return {**options, "configurable": configurable}


@contextlib.contextmanager
def _arriving(observer: Observer, task: PregelExecutableTask) -> Iterator[Execution]:
    token = _executing.set(observer)
    try:
        with observer.arrive(task) as execution:
            yield execution
    finally:
        _executing.reset(token)


async def _arun(stock: Stock, task: PregelExecutableTask, *args: Any, **options: Any) -> Any:
    if (observer := _observer(task.config)) is None:
        return await stock(task, *args, **options)
    with _arriving(observer, task) as execution:
        for future in filter(None, (execution.loop.saving, execution.permit)):
            await execution.loop.wait(future)
        observer.begin(execution)
        options = _fresh(task, execution, options)
        task = with_stand_in(task, observer.stand_in(execution))
        task = with_held_attempts(task, args, observer, execution)
        in_loop = functools.partial(stock, task, *args, **options)
        shared = {"configurable": options.get("configurable")}  # The sync twin takes no other.
        in_thread = functools.partial(_retry.run_with_retry, task, *args, **shared)
        execution.result = await observer.perform(execution, in_loop, in_thread)
        return execution.result


def _run(stock: Stock, task: PregelExecutableTask, *args: Any, **options: Any) -> Any:
    if (observer := _observer(task.config)) is None:
        return stock(task, *args, **options)
    with _arriving(observer, task) as execution:
        for future in filter(None, (execution.loop.saving, execution.permit)):
            future.result()
        observer.begin(execution)
        options = _fresh(task, execution, options)
        task = with_stand_in(task, observer.stand_in(execution))
        task = with_held_attempts(task, args, observer, execution)
        execution.result = stock(task, *args, **options)
        return execution.result


def _should_retry_on(stock: Stock, policy: RetryPolicy, error: Exception) -> Any:
    if (retries := stock(policy, error)) and (observer := _executing.get()):
        observer.retrying(policy, error)
    return retries


def _tick(stock: Stock, loop: PregelLoop) -> Any:
    if (observer := _observer(loop.config)) is None:
        return stock(loop)
    view = _view(loop)
    view.before_tick()
    more = stock(loop)
    observer.superstep(view, more)
    return more


def _put_checkpoint(stock: Stock, loop: PregelLoop, metadata: Any) -> Any:
    if observer := _observer(loop.config):
        view = _view(loop)
        view.counts_from = None  # A loop that saves before its first tick has taken new input.
        observer.checkpointing(view, metadata)
    return stock(loop, metadata)


def _leave(
    stock: Stock, loop: PregelLoop, kind: Any, error: BaseException | None, traceback: Any
) -> Any:
    suppressed = stock(loop, kind, error, traceback)
    if observer := _observer(loop.config):
        observer.leaving(_view(loop), error)
    return suppressed


def _finish(
    stock: Stock, branch: BranchSpec, writer: Any, input: Any, result: Any, config: Any
) -> Any:
    if observer := _observer(config):
        observer.routed(config[CONF].get("__pregel_task_id", ""), routes_taken(branch, result))
    return stock(branch, writer, input, result, config)


def routes_taken(branch: BranchSpec, result: Any) -> list[tuple[str, str]]:
    """The labels and targets that a router chose. A Send has no label."""
    taken = []
    for label in result if isinstance(result, list | tuple) else [result]:
        if isinstance(label, Send):
            taken.append(("", label.node))
        elif branch.ends and label not in branch.ends:
            routes = ", ".join(map(repr, branch.ends))
            error = KeyError(label)
            error.add_note(f"The router returned {label!r}, but its routes are {routes}.")
            raise error
        else:
            taken.append((str(label), str(branch.ends[label] if branch.ends else label)))
    return taken
