"""Takes some context variables along with the jobs that a run hands to pools, threads and tasks.

Any of those may be a worker that goes on to serve others, so the values count only while the run's
`Claim` holds.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import itertools
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, ClassVar, TypeVar

from langchain_core.runnables.config import var_child_runnable_config

from .patches import Patches, Stock

T = TypeVar("T")
Values = Mapping[ContextVar[Any], Any]

_FED = "_sgstudio_fed"
"""Of a queue, the moment at which the program itself last put something in."""
_HANDED = "_sgstudio_handed"
"""Of a queue, the items that a runner's runs have put in, each with the values of its run."""
_QUEUES = 8
"""How many of the queues that a worker has taken from are remembered."""
_moments = itertools.count(1)

_carried: ContextVar[Values | None] = ContextVar("carried", default=None)
_claim: ContextVar[Claim | None] = ContextVar("claim", default=None)
_queues: ContextVar[tuple[Any, ...]] = ContextVar("queues", default=())
"""Those from which the calling code has taken."""


class Claim:
    """That of a run beside which the program goes on."""

    real_tasks: ClassVar[int] = 0
    """How many tasks the program itself has started."""

    def __init__(self, is_working: Callable[[], bool]) -> None:
        self.is_working = is_working
        self._began, self._real_tasks = next(_moments), Claim.real_tasks
        self.in_jobs: list[int] = []
        """The threads that are doing a pool's job for the run. Such a job may outlast it."""

    def holds(self) -> bool:
        """What outlives its node may be a worker, which real runs then go on to use."""
        is_alone = Claim.real_tasks == self._real_tasks
        return self.is_at_work() or (is_alone and not self._is_serving())

    def is_at_work(self) -> bool:
        is_working = threading.get_ident() in self.in_jobs or self.is_working()
        return is_working and not self._is_serving()

    def _is_serving(self) -> bool:
        """Whether the calling code takes from a queue that the program has fed meanwhile."""
        return any(getattr(each, _FED, 0) > self._began for each in _queues.get())


class SoleClaim(Claim):
    """That of a run in a runner, where no real run moves while another kind is under way."""

    _begun: ClassVar[int] = 0
    _ended: ClassVar[int] = 0
    """These two count real runs."""

    def __init__(self) -> None:
        super().__init__(lambda: self.is_running)
        self.is_running, self._ended_before = True, SoleClaim._ended

    @staticmethod
    @contextlib.contextmanager
    def real_run() -> Iterator[None]:
        SoleClaim._begun += 1
        try:
            yield
        finally:
            SoleClaim._ended += 1

    def holds(self) -> bool:
        return self.is_at_work()

    def is_at_work(self) -> bool:
        return self.is_running or SoleClaim._begun == self._ended_before or super().is_at_work()


@contextlib.contextmanager
def setting(values: Values) -> Iterator[None]:
    tokens = [variable.set(value) for variable, value in values.items()]
    try:
        yield
    finally:
        for token in tokens:
            token.var.reset(token)


def carrying(
    variable: ContextVar[Any], value: Any, claim: Claim | None = None
) -> contextlib.AbstractContextManager[None]:
    """Set a variable, also for each job and each new thread. It must default to `None`."""
    _follow()
    carried = {**(_carried.get() or {}), variable: value}
    return setting({variable: value, _carried: carried, _claim: claim or _claim.get()})


def claimed(variable: ContextVar[T | None]) -> T | None:
    """Its value, unless that was carried here by a run whose claim does not hold."""
    value = variable.get()
    if value is not None and (claim := _claim.get()):
        is_carried = (_carried.get() or {}).get(variable) is value
        return None if is_carried and not claim.holds() else value
    return value


def as_job(work: Callable[..., T]) -> Callable[..., T]:
    """The work keeps the caller's values to its end, on whichever thread it is done."""
    if not (values := _values()):
        return work
    threads = claim.in_jobs if (claim := _claim.get()) else []

    def job(*args: Any, **options: Any) -> T:
        threads.append(threading.get_ident())
        try:
            with setting(values):
                return work(*args, **options)
        finally:
            threads.remove(threading.get_ident())

    return functools.wraps(work)(job)


def _values() -> dict[ContextVar[Any], Any]:
    if not (carried := _carried.get()) or ((claim := _claim.get()) and not claim.holds()):
        return {}
    return {variable: variable.get() for variable in (*carried, _carried, _claim, _queues)}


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
    for kind, put in ((queue.Queue, "put"), (asyncio.Queue, "put_nowait")):
        patches.wrap(kind, put, _feeding)
        patches.wrap(kind, "get", _taking)
    # A worker that is waiting already has come past `get`.
    patches.wrap(queue.Queue, "_put", _handing)
    patches.wrap(queue.Queue, "_get", _taking_over)


def _with_job(stock: Stock, pool: Any, /, *args: Any, **options: Any) -> Any:
    if not _carried.get():
        return stock(pool, *args, **options)
    if args:
        args = as_job(args[0]), *args[1:]
    else:
        options |= {name: as_job(options[name]) for name in options.keys() & {"func", "fn"}}
    return _for_anyone(stock, pool, *args, **options)


def _for_anyone(stock: Stock, /, *args: Any, **options: Any) -> Any:
    """A thread that a pool starts now serves others too."""
    with setting({_carried: None}):
        return stock(*args, **options)


def _with_thread(stock: Stock, thread: Any) -> None:
    if values := _values():
        thread.run = setting(values)(thread.run)
    stock(thread)


def _feeding(stock: Stock, jobs: Any, /, *args: Any, **options: Any) -> Any:
    if not _claim.get():
        setattr(jobs, _FED, next(_moments))
    return stock(jobs, *args, **options)


def _taking(stock: Stock, jobs: Any, /, *args: Any, **options: Any) -> Any:
    """A stack is a pool of connections, and what a sync node itself takes is a reply."""
    if (claim := _claim.get()) and not isinstance(jobs, queue.LifoQueue | asyncio.LifoQueue):
        is_sync_node = isinstance(jobs, queue.Queue) and var_child_runnable_config.get()
        if not (is_sync_node and claim.is_working()):
            _queues.set((*(each for each in _queues.get()[-_QUEUES:] if each is not jobs), jobs))
    return stock(jobs, *args, **options)


def _handing(stock: Stock, jobs: Any, item: Any) -> None:
    stock(jobs, item)
    if isinstance(_claim.get(), SoleClaim) and (values := _values()):
        vars(jobs).setdefault(_HANDED, deque()).append((item, values))


def _taking_over(stock: Stock, jobs: Any) -> Any:
    """In a runner, a worker is the run's whose job it has taken, whoever has started it."""
    item, handed = stock(jobs), vars(jobs).get(_HANDED)
    if handed and handed[0][0] is item:
        values = handed.popleft()[1]
        if not var_child_runnable_config.get():  # What a node itself takes is a reply.
            for variable, value in {**values, _queues: (jobs,)}.items():
                variable.set(value)
    return item
