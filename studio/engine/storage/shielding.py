"""Keeps a fork, a rerun, a try or a replay from writing to the program's stores, by whatever name.

Classes are patched, as a store may have slots. The patches stay, since a thread or a task that a
node has started may outlast its run, and only code under a shield notices them.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore, Op, Result
from langgraph.store.memory import InMemoryStore

from ...core.errors import ErrorCode, StudioError
from ..compat.threads import carrying, setting
from .scratch_store import ScratchStore

_ENGINE = __name__.rsplit(".", 2)[0]
_OF_A_STORE = ("batch", "get", "put", "delete", "search", "list_namespaces")
"""A store may queue all but the first for a task of its own, which is under no shield."""
_OF_A_CHECKPOINTER = ("put", "put_writes", "delete_thread")

shield: ContextVar[Shield | None] = ContextVar("shield", default=None)


class Shield:
    """Under it each store has a stand-in. What is made under it is its own, and needs none."""

    real_work: ClassVar[int] = 0
    """It changes whenever the process starts a run or a task that no shield covers."""

    def __init__(
        self, store: BaseStore | None, checkpointers: bool = False, in_memory: bool = True
    ) -> None:
        """Of the engine's stores it covers only `store`. It refuses writes to `checkpointers`."""
        self._store, self._checkpointers, self._in_memory = store, checkpointers, in_memory
        self.is_working: Callable[[], bool] = lambda: self._is_up
        """Whether the run that put it up may be the one that is writing."""
        self.on_late: Callable[[], None] = lambda: None
        """It is called when the shield holds for a thread or task that has outlived that work."""
        self._is_up, self._real_work = False, Shield.real_work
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
                scratch = ScratchStore(real, _Unshielded(real))
            self._stand_ins.setdefault(id(real), (real, scratch))
        return self._stand_ins[id(real)][1]

    @contextlib.contextmanager
    def up(self) -> Iterator[None]:
        self._is_up, self._real_work = True, Shield.real_work
        try:
            with self._entered():
                yield
        finally:
            self._is_up = False

    def holds(self) -> bool:
        """What outlives the run may be a worker, which real runs then go on to use."""
        if self.is_working():
            return True
        if Shield.real_work != self._real_work:
            return False
        self.on_late()
        return True

    def _entered(self) -> contextlib.AbstractContextManager[None]:
        for kind in _classes(BaseStore):
            _divert(kind, _OF_A_STORE)
        for kind in _classes(BaseCheckpointSaver) if self._checkpointers else ():
            _divert(kind, _OF_A_CHECKPOINTER)
        return carrying(shield, self)

    def covers(self, target: Any) -> bool:
        is_ours = type(target).__module__.startswith(_ENGINE) and target is not self._store
        if is_ours or id(target) in self._own:
            return False
        if isinstance(target, BaseCheckpointSaver):
            return self._checkpointers and self.holds()
        if isinstance(target, InMemoryStore) and not self._in_memory:
            return False
        return isinstance(target, BaseStore) and self.holds()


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
        if not ((cover := shield.get()) and cover.covers(target)):
            return stock(target, *args, **options)
        if isinstance(target, BaseCheckpointSaver):
            raise StudioError(
                ErrorCode.UNSUPPORTED,
                "This writes to the program’s checkpointer, which a fork must not.",
            )
        return getattr(cover.stand_in(target), name)(*args, **options)

    return method
