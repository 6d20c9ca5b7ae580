"""Knows which plain functions of a run are still at work.

When a node fails, LangGraph cancels those beside it. A plain function cannot be cancelled, so it
goes on in its thread, and a retry at that moment would have it running twice.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any

MAX_THREADS = 256

_jobs: ContextVar[set[Future[Any]]] = ContextVar("jobs")


class TrackingExecutor(ThreadPoolExecutor):
    """To be the event loop's default executor, in which LangGraph calls plain functions."""

    def __init__(self) -> None:
        super().__init__(MAX_THREADS)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        job = super().submit(fn, *args, **kwargs)
        if (jobs := _jobs.get(None)) is not None:
            jobs.add(job)
            job.add_done_callback(jobs.discard)
        return job


@contextlib.asynccontextmanager
async def outlasting_its_functions() -> AsyncIterator[None]:
    """A block that ends only when every function that it handed to the executor has."""
    jobs: set[Future[Any]] = set()
    token = _jobs.set(jobs)
    try:
        yield
    finally:
        _jobs.reset(token)
        await asyncio.gather(*map(asyncio.wrap_future, jobs.copy()), return_exceptions=True)
