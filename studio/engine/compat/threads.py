"""Takes some context variables into the pools and threads that code uses, which get no context."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any

_carried: ContextVar[tuple[ContextVar[Any], ...] | None] = ContextVar("carried", default=None)


@contextlib.contextmanager
def setting(values: Mapping[ContextVar[Any], Any]) -> Iterator[None]:
    tokens = [variable.set(value) for variable, value in values.items()]
    try:
        yield
    finally:
        for token in tokens:
            token.var.reset(token)


def carrying(variable: ContextVar[Any], value: Any) -> contextlib.AbstractContextManager[None]:
    """Set a variable, also for each job and each new thread. It must default to `None`."""
    _follow()
    return setting({variable: value, _carried: (*(_carried.get() or [_carried]), variable)})


def _values() -> dict[ContextVar[Any], Any]:
    return {variable: variable.get() for variable in _carried.get() or ()}


@functools.cache
def _follow() -> None:
    """The patches stay, since a thread may outlast the run that started it, and start others."""
    pools: Any = ThreadPoolExecutor
    threads: Any = threading.Thread
    stock_submit, stock_start = pools.submit, threads.start

    @functools.wraps(stock_submit)
    def submit(pool: Any, job: Any, /, *args: Any, **options: Any) -> Any:
        if not (values := _values()):
            return stock_submit(pool, job, *args, **options)
        with setting(dict.fromkeys(values)):  # A thread that the pool starts now serves others too.
            return stock_submit(pool, setting(values)(job), *args, **options)

    @functools.wraps(stock_start)
    def start(thread: Any) -> None:
        if values := _values():
            thread.run = setting(values)(thread.run)
        stock_start(thread)

    pools.submit, threads.start = submit, start
