"""Keeps a fork, a case, a rerun, a try or a replay from writing to the program's stores.

Classes are patched, as a store may have slots. The patches stay, since a thread or a task that a
node has started may outlast its run, and only code under a shield notices them.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any
from weakref import WeakValueDictionary

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore, Op, Result
from langgraph.store.memory import InMemoryStore

from ...core.errors import ErrorCode, StudioError
from ..compat.threads import Claim, SoleClaim, carrying, claimed, setting
from ..tasks import current
from .scratch_store import ScratchStore

_ENGINE = __name__.rsplit(".", 2)[0]
_OF_A_STORE = ("batch", "get", "put", "delete", "search", "list_namespaces")
"""A store may queue all but the first for a task of its own, which is under no shield."""
_OF_A_CHECKPOINTER = ("put", "put_writes", "delete_thread")

shield: ContextVar[Shield | None] = ContextVar("shield", default=None)


class Shield:
    """Under it each store has a stand-in. What is made under it is its own, and needs none."""

    def __init__(
        self, store: BaseStore | None, checkpointers: bool = False, in_memory: bool = True
    ) -> None:
        """Of the engine's stores it covers only `store`. It refuses writes to `checkpointers`."""
        self._store, self._checkpointers, self._in_memory = store, checkpointers, in_memory
        self._claim: Claim | None = None
        self.on_late: Callable[[], None] = lambda: None
        """It is called when the shield holds for a thread or task that has outlived its node."""
        self._stand_ins: dict[int, tuple[BaseStore, BaseStore]] = {}
        self._own: WeakValueDictionary[int, Any] = WeakValueDictionary()

    def own(self, made: Any) -> None:
        self._own[id(made)] = made

    def replace(self, real: BaseStore, stand_in: BaseStore) -> None:
        self.own(stand_in)
        self._stand_ins[id(real)] = real, stand_in

    def stand_in(self, real: BaseStore) -> BaseStore:
        """By default it reads the real store, and keeps its writes in memory."""
        if id(real) not in self._stand_ins:
            with self._entered():
                scratch = _StandIn(real, self)
            self._stand_ins.setdefault(id(real), (real, scratch))
        return self._stand_ins[id(real)][1]

    @contextlib.contextmanager
    def up(self, is_working: Callable[[], bool] | None = None) -> Iterator[None]:
        """If the program goes on beside the run, `is_working` says when the run's nodes do."""
        sole = SoleClaim()
        self._claim = Claim(is_working) if is_working else sole
        try:
            with self._entered():
                yield
        finally:
            sole.is_running = False

    def holds(self) -> bool:
        """Ask it of code that is under this shield."""
        if claimed(shield) is None:
            return False
        if not self._is_at_work():
            self.on_late()
        return True

    def may_be_calling(self) -> bool:
        """A worker that was there before has no shield, but may have been handed a stand-in."""
        if cover := shield.get():
            return cover.holds()
        return current.get() is None and self._is_at_work()

    def _is_at_work(self) -> bool:
        return self._claim is not None and self._claim.is_at_work()

    def _entered(self) -> contextlib.AbstractContextManager[None]:
        for kind in _classes(BaseStore):
            _divert(kind, _OF_A_STORE)
        for kind in _classes(BaseCheckpointSaver) if self._checkpointers else ():
            _divert(kind, _OF_A_CHECKPOINTER)
        return carrying(shield, self, self._claim)

    def covers(self, target: Any) -> bool:
        is_ours = type(target).__module__.startswith(_ENGINE) and target is not self._store
        if is_ours or id(target) in self._own:
            return False
        if isinstance(target, BaseCheckpointSaver):
            return self._checkpointers
        if isinstance(target, InMemoryStore) and not self._in_memory:
            return False
        return isinstance(target, BaseStore)


class _StandIn(ScratchStore):
    """A program may keep the store that a node was given. For its own work, this passes on."""

    def __init__(self, real: BaseStore, owner: Shield) -> None:
        super().__init__(real, _Unshielded(real))
        self._owner = owner

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return super().batch(ops) if self._owner.may_be_calling() else self.real.batch(ops)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await (
            super().abatch(ops) if self._owner.may_be_calling() else self.real.abatch(ops)
        )


class _Unshielded(BaseStore):
    """The real store, as its stand-in reads it."""

    def __init__(self, real: BaseStore) -> None:
        self._real = real

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with setting({shield: None}):
            return self._real.batch(_without_refresh(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        with setting({shield: None}):
            return await self._real.abatch(_without_refresh(ops))


def _without_refresh(ops: Iterable[Any]) -> list[Op]:
    """To renew an item's time to live is a write too."""
    return [op._replace(refresh_ttl=False) if hasattr(op, "refresh_ttl") else op for op in ops]


def _classes(base: type) -> set[type]:
    """Its subclasses, and all that they inherit from."""
    kinds = [base]
    for kind in kinds:
        kinds += type.__subclasses__(kind)
    return {each for kind in kinds for each in kind.__mro__}


@functools.cache
def _divert(kind: type, names: tuple[str, ...]) -> None:
    """Only its own methods are wrapped, so that subclasses find theirs in the same order."""
    for name, stock in list(vars(kind).items()):
        if inspect.isfunction(stock) and name.removeprefix("a") in names:
            setattr(kind, name, _diverted(name, stock))
        elif name == "__init__" and issubclass(kind, BaseStore | BaseCheckpointSaver):
            setattr(kind, name, _owning(stock))


def _owning(stock: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(stock)
    def init(made: Any, /, *args: Any, **options: Any) -> None:
        if cover := shield.get():
            cover.own(made)
        stock(made, *args, **options)

    return init


def _diverted(name: str, stock: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(stock)
    def method(target: Any, /, *args: Any, **options: Any) -> Any:
        if not ((cover := shield.get()) and cover.covers(target) and cover.holds()):
            return stock(target, *args, **options)
        if isinstance(target, BaseCheckpointSaver):
            raise StudioError(
                ErrorCode.UNSUPPORTED,
                "This writes to the program’s checkpointer, which a fork must not.",
            )
        return getattr(cover.stand_in(target), name)(*args, **options)

    return method
