"""Takes some context variables into the pools and threads that code uses, which get no context."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any

Stock = Callable[..., Any]
Values = Mapping[ContextVar[Any], Any]

_carried: ContextVar[tuple[ContextVar[Any], ...] | None] = ContextVar("carried", default=None)


@contextlib.contextmanager
def setting(values: Values) -> Iterator[None]:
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
    from multiprocessing.pool import ThreadPool  # Few runs need it, and it is slow to import.

    _wrap(_with_job, ThreadPoolExecutor, "submit")
    _wrap(_with_job, ThreadPool, "apply_async", "_map_async", "imap", "imap_unordered")
    _wrap(_with_job, Future, "add_done_callback")
    _wrap(_for_anyone, ThreadPool, "__init__")
    _wrap(_with_thread, threading.Thread, "start")


def _wrap(wrapper: Callable[..., Any], kind: type, *names: str) -> None:
    def wrapped(stock: Stock) -> Stock:
        @functools.wraps(stock)
        def method(*args: Any, **options: Any) -> Any:
            if values := _values():
                return wrapper(stock, values, *args, **options)
            return stock(*args, **options)

        return method

    for name in names:
        setattr(kind, name, wrapped(getattr(kind, name)))


def _with_job(stock: Stock, values: Values, pool: Any, /, *args: Any, **options: Any) -> Any:
    if args:
        args = setting(values)(args[0]), *args[1:]
    else:
        options |= {
            name: setting(values)(options[name]) for name in options.keys() & {"func", "fn"}
        }
    return _for_anyone(stock, values, pool, *args, **options)


def _for_anyone(stock: Stock, values: Values, /, *args: Any, **options: Any) -> Any:
    """A thread that a pool starts now serves others too."""
    with setting(dict.fromkeys(values)):
        return stock(*args, **options)


def _with_thread(stock: Stock, values: Values, thread: Any) -> None:
    thread.run = setting(values)(thread.run)
    stock(thread)
