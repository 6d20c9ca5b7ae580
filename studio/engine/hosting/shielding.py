"""Keeps a fork from writing to the program's store and checkpointer, by whatever name."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any, NoReturn

from langgraph.store.base import BaseStore, Op, Result

from ...core.errors import ErrorCode, StudioError
from ..compat.patches import Patches
from ..storage.stores import ScratchStore

_OF_A_STORE = ("batch", "get", "put", "delete")
"""A store may queue the last three for a task of its own, which is no part of the fork."""
_OF_A_CHECKPOINTER = ("put", "put_writes", "delete_thread")

shield: ContextVar[Shield | None] = ContextVar("shield", default=None)


class _Unshielded(BaseStore):
    """The real store, as the fork's own reads it."""

    def __init__(self, real: BaseStore) -> None:
        self._real = real

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        token = shield.set(None)
        try:
            return self._real.batch(_without_refresh(ops))
        finally:
            shield.reset(token)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        token = shield.set(None)
        try:
            return await self._real.abatch(_without_refresh(ops))
        finally:
            shield.reset(token)


def _without_refresh(ops: Iterable[Any]) -> list[Op]:
    """To renew an item's time to live is a write too."""
    return [op._replace(refresh_ttl=False) if hasattr(op, "refresh_ttl") else op for op in ops]


class Shield:
    """The forks of one thread share it, and so remember what the earlier ones stored."""

    def __init__(self, store: BaseStore | None, checkpointer: Any) -> None:
        self._store, self._checkpointer = store, checkpointer
        self.scratch = None if store is None else ScratchStore(store, _Unshielded(store))
        self.installed = Patches(self._install)

    def _install(self, patches: Patches) -> None:
        for name in _with_async(_OF_A_STORE) if self.scratch else ():
            self._divert(patches, self._store, name, getattr(self.scratch, name))
        for name in _with_async(_OF_A_CHECKPOINTER) if self._checkpointer is not None else ():
            self._divert(patches, self._checkpointer, name, _refuse)

    def _divert(self, patches: Patches, real: Any, name: str, instead: Any) -> None:
        """The class is patched, as a store may have slots. Only the fork notices it."""
        stock = getattr(type(real), name)

        @functools.wraps(stock)
        def method(target: Any, /, *args: Any, **options: Any) -> Any:
            if target is real and shield.get() is self:
                return instead(*args, **options)
            return stock(target, *args, **options)

        patches.replace(type(real), name, method)


def _with_async(names: tuple[str, ...]) -> list[str]:
    return [prefix + name for name in names for prefix in ("", "a")]


def _refuse(*args: Any, **options: Any) -> NoReturn:
    raise StudioError(
        ErrorCode.UNSUPPORTED, "This writes to the program’s checkpointer, which a fork must not."
    )
