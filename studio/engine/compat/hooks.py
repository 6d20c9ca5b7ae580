"""Wraps the few functions through which LangGraph runs every step and task.

No public hook can hold a task without changing the result: a static interrupt resets the
recursion budget and loses untracked values, and a callback misses `@task` and runs inside a
node's timeout. A wrapper acts only on runs whose config carries an `Observer`.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, Protocol

from langgraph._internal._constants import CONF, CONFIG_KEY_RESUMING, CONFIG_KEY_SCRATCHPAD
from langgraph.graph._branch import BranchSpec
from langgraph.pregel import _retry, _runner
from langgraph.pregel._loop import AsyncPregelLoop, PregelLoop, SyncPregelLoop
from langgraph.pregel._retry import _should_retry_on, arun_with_retry, run_with_retry
from langgraph.types import PregelExecutableTask, RetryPolicy, Send

from . import OBSERVER
from .loop import LoopView, SubgraphCall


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
    def perform(self, execution: Any, in_loop: Any, in_thread: Any) -> Awaitable[Any]: ...
    def attempting(self, execution: Any) -> Future[None] | None: ...
    def routed(self, task_id: str, label: str, target: str) -> None: ...
    def leaving(self, loop: LoopView, error: BaseException | None) -> None: ...


def install(retrying: Callable[[RetryPolicy, Exception], None]) -> None:
    def should_retry_on(policy: RetryPolicy, error: Exception) -> bool:
        if retries := _should_retry_on(policy, error):
            retrying(policy, error)
        return retries

    patches: list[tuple[Any, str, Any]] = [
        (_runner, "arun_with_retry", _arun),
        (_runner, "run_with_retry", _run),
        (_retry, "_should_retry_on", should_retry_on),
        (SyncPregelLoop, "__init__", functools.partialmethod(_open, SyncPregelLoop.__init__)),
        (AsyncPregelLoop, "__init__", functools.partialmethod(_open, AsyncPregelLoop.__init__)),
        (PregelLoop, "tick", _tick),
        (PregelLoop, "_put_checkpoint", _put_checkpoint),
        (PregelLoop, "_suppress_interrupt", _leave),
        (BranchSpec, "_finish", _finish),
    ]
    for owner, name, wrapper in patches:
        setattr(owner, name, wrapper)


def _observer(config: Mapping[str, Any]) -> Observer | None:
    observer: Observer | None = config.get(CONF, {}).get(OBSERVER)
    return observer


def _open(loop: PregelLoop, stock: Callable[..., None], *args: Any, **options: Any) -> None:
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
    if loop.is_nested and not loop.config[CONF].get("checkpoint_id"):
        loop.is_replaying = False  # else 1.2 runs a subgraph's finished tasks again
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


def _with_held_attempts(
    task: PregelExecutableTask, policies: Sequence[Any], observer: Observer, execution: Execution
) -> PregelExecutableTask:
    if not (task.retry_policy or any(policies)):
        return task
    permit = functools.partial(observer.attempting, execution)
    attempts: Any = _Attempts(task.proc, execution.loop, permit)
    return dataclasses.replace(task, proc=attempts)


def _fresh(execution: Execution, options: dict[str, Any]) -> dict[str, Any]:
    # A resumed run tells every first task to resume, so a subgraph that keeps its own history
    # would ignore its input although it never began.
    if execution.entered:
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
        task = _with_held_attempts(task, args, observer, execution)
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
        task = _with_held_attempts(task, args, observer, execution)
        execution.result = run_with_retry(task, *args, **options)  # type: ignore[func-returns-value]
        return execution.result


def _tick(loop: PregelLoop, stock: Callable[[PregelLoop], bool] = PregelLoop.tick) -> bool:
    if (observer := _observer(loop.config)) is None:
        return stock(loop)
    view = _view(loop)
    view.keep_counting()
    more = stock(loop)
    observer.superstep(view, more)
    return more


def _put_checkpoint(
    loop: PregelLoop, metadata: Any, stock: Callable[..., None] = PregelLoop._put_checkpoint
) -> None:
    if observer := _observer(loop.config):
        view = _view(loop)
        view.counts_from = None  # it took new input, if it has not ticked yet
        view.drop_spent_versions()
        observer.checkpointing(view, metadata)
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
        observer.leaving(_view(loop), error)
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
