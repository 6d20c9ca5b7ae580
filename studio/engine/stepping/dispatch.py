"""Runs sync nodes as `invoke()` would, although the graph is driven asynchronously."""

from __future__ import annotations

import asyncio
import contextvars
from collections.abc import Awaitable, Callable
from typing import Any

from ..host_process import MainThread
from ..tasks import Task


async def perform(
    task: Task,
    in_loop: Callable[[], Awaitable[Any]],
    in_thread: Callable[[], Any],
    main_thread: MainThread | None,
) -> Any:
    if not task.loop.is_sync(task.raw):
        return await in_loop()
    return await _in_thread(task, in_thread, main_thread)


async def _in_thread(task: Task, work: Callable[[], Any], main_thread: MainThread | None) -> Any:
    """Run the node and its routers in one trip to another thread."""
    context, line = contextvars.copy_context(), (task, *task.ancestors())
    began = cancelled = False

    def run() -> Any:
        nonlocal began
        began = True
        try:
            return None if cancelled else context.run(work)
        except StopIteration as error:  # A future cannot carry it.
            raise RuntimeError("the node raised StopIteration") from error

    # What a module made on import, such as a SQLite connection, may work on that thread alone.
    alone = main_thread and not main_thread.busy and all(each.loop.is_alone for each in line)
    future = asyncio.get_running_loop().run_in_executor(main_thread if alone else None, run)
    if alone:
        return await future
    while True:
        try:
            return await asyncio.shield(future)
        except asyncio.CancelledError:
            # If a parallel node failed, this thread would run on anyway, so its work is kept.
            cancelled = not began
            if future.done() and not cancelled:
                return future.result()
            if cancelled or not any(each.loop.failed for each in line):
                raise
