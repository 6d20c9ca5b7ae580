"""Keeps a fork from writing to the program's stores and checkpointers, by whatever name."""

from __future__ import annotations

import contextlib
import functools
import gc
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, NoReturn

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore, Op, Result

from ...core.errors import ErrorCode, StudioError
from ..compat.patches import Patches
from ..storage.stores import ScratchStore

_ENGINE = __name__.rsplit(".", 2)[0]
_OF_A_STORE = ("batch", "get", "put", "delete")
"""A store may queue the last three for a task of its own, which is no part of the fork."""
_OF_A_CHECKPOINTER = ("put", "put_writes", "delete_thread")

shield: ContextVar[Shield | None] = ContextVar("shield", default=None)


class _Unshielded(BaseStore):
    """The real store, as the fork's own reads it."""

    def __init__(self, real: BaseStore) -> None:
        self._real = real

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with _as(None):
            return self._real.batch(_without_refresh(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        with _as(None):
            return await self._real.abatch(_without_refresh(ops))


def _without_refresh(ops: Iterable[Any]) -> list[Op]:
    """To renew an item's time to live is a write too."""
    return [op._replace(refresh_ttl=False) if hasattr(op, "refresh_ttl") else op for op in ops]


class Shield:
    """The forks of one thread share it, and so remember what the earlier ones stored."""

    def __init__(self, store: BaseStore | None, checkpointer: Any) -> None:
        stores = _living(BaseStore, store)
        self._checkpointers = _living(BaseCheckpointSaver, checkpointer)
        self._scratches = {key: ScratchStore(x, _Unshielded(x)) for key, x in stores.items()}
        self.scratch = self._scratches.get(id(store))
        self.installed = Patches(self._install)

    def _install(self, patches: Patches) -> None:
        for kind in {type(scratch.real) for scratch in self._scratches.values()}:
            for name in _with_async(_OF_A_STORE):
                self._divert(patches, kind, name)
        for kind in set(map(type, self._checkpointers.values())):
            for name in _with_async(_OF_A_CHECKPOINTER):
                self._divert(patches, kind, name)
        self._follow_into_pools(patches)

    def _divert(self, patches: Patches, kind: type, name: str) -> None:
        """The class is patched, as a store may have slots. Only the fork notices it."""
        stock = getattr(kind, name)

        @functools.wraps(stock)
        def method(target: Any, /, *args: Any, **options: Any) -> Any:
            if shield.get() is self:
                if scratch := self._scratches.get(id(target)):
                    return getattr(scratch, name)(*args, **options)
                if id(target) in self._checkpointers:
                    _refuse()
            return stock(target, *args, **options)

        patches.replace(kind, name, method)

    def _follow_into_pools(self, patches: Patches) -> None:
        """A pool passes no context on, and its job may outlast the fork."""
        stock: Any = ThreadPoolExecutor.submit

        @functools.wraps(stock)
        def submit(pool: Any, job: Any, /, *args: Any, **options: Any) -> Any:
            if shield.get() is not self:
                return stock(pool, job, *args, **options)
            with _as(None):  # A thread that the pool starts now will serve the program too.
                future = stock(pool, _as(self)(job), *args, **options)
            self.installed.__enter__()
            future.add_done_callback(self.installed.__exit__)
            return future

        patches.replace(ThreadPoolExecutor, "submit", submit)


@contextlib.contextmanager
def _as(fork: Shield | None) -> Iterator[None]:
    token = shield.set(fork)
    try:
        yield
    finally:
        shield.reset(token)


def _living(base: type, known: Any) -> dict[int, Any]:
    """The program's objects of a class, by their ids. Those that a fork makes later are its own."""
    kinds = [base]
    for kind in kinds:
        kinds += type.__subclasses__(kind)
    theirs = [kind for kind in kinds if not kind.__module__.startswith(_ENGINE)]
    ids = set(map(id, theirs))
    found = (each for each in gc.get_referrers(*theirs) if id(type(each)) in ids)
    return {id(each): each for each in (*found, known) if each is not None}


def _with_async(names: tuple[str, ...]) -> list[str]:
    return [prefix + name for name in names for prefix in ("", "a")]


def _refuse() -> NoReturn:
    raise StudioError(
        ErrorCode.UNSUPPORTED, "This writes to the program’s checkpointer, which a fork must not."
    )
