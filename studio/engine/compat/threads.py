"""Takes some context variables into the pools and threads that code uses, which get no context."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any

from .patches import Patches, Stock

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
    Patches(_install).__enter__()


def _install(patches: Patches) -> None:
    from multiprocessing.pool import ThreadPool  # Few runs need it, and it is slow to import.

    patches.wrap(ThreadPoolExecutor, "submit", _with_job)
    for name in ("apply_async", "_map_async", "imap", "imap_unordered"):
        patches.wrap(ThreadPool, name, _with_job)
    patches.wrap(Future, "add_done_callback", _with_job)
    patches.wrap(ThreadPool, "__init__", _for_anyone)
    patches.wrap(threading.Thread, "start", _with_thread)


def _with_job(stock: Stock, pool: Any, /, *args: Any, **options: Any) -> Any:
    if not (values := _values()):
        return stock(pool, *args, **options)
    if args:
        args = setting(values)(args[0]), *args[1:]
    else:
        options |= {
            name: setting(values)(options[name]) for name in options.keys() & {"func", "fn"}
        }
    return _for_anyone(stock, pool, *args, **options)


def _for_anyone(stock: Stock, /, *args: Any, **options: Any) -> Any:
    """A thread that a pool starts now serves others too."""
    with setting(dict.fromkeys(_values())):
        return stock(*args, **options)


def _with_thread(stock: Stock, thread: Any) -> None:
    if values := _values():
        thread.run = setting(values)(thread.run)
    stock(thread)
