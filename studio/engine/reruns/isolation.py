"""Gives a rerun a store of its own, and keeps it from the caches of models."""

from __future__ import annotations

import contextlib
import copy
import functools
import inspect
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from langchain_core.language_models import BaseChatModel, BaseLLM
from langgraph.store.base import BaseStore, PutOp
from langgraph.store.memory import InMemoryStore

from ...core.text import Text
from ...protocol.events import Notice
from ...protocol.requests import Rerun
from ..compat.patches import Patches
from ..storage.saver import Saver
from ..storage.store_copy import StoreCopy
from ..storage.stores import FileStore, ScratchStore

_OPERATIONS = ("batch", "get", "put", "delete", "search", "list_namespaces")
_CONTENTS = ("_data", "_vectors")
"""LangGraph keeps these two names of `InMemoryStore` for its own server."""
_stores: ContextVar[tuple[BaseStore, BaseStore] | None] = ContextVar("stores", default=None)
"""The graph's store, and the copy that stands for it in this run."""


def copy_of(store: BaseStore, rerun: Rerun, saver: Saver) -> tuple[BaseStore, Notice | None]:
    """The store as it was at the step, or else with a notice that says how it may differ."""
    if isinstance(store, InMemoryStore):  # It is as the import left it, and gets the writes next.
        made = copy.copy(store)
        for name in _CONTENTS:
            setattr(made, name, copy.deepcopy(getattr(store, name)))
        return made, None
    if not isinstance(store, FileStore):
        why = Text(
            "What the store ({type}) held at that step is not known. Reruns read it as it is "
            "now, and their writes stay their own.",
            type=type(store).__name__,
        )
        return ScratchStore(store), Notice("store", (), why)
    earlier = [
        (PutOp(e.namespace, e.key, saver.serde.unpack(e.value)), e.updated) for e in rerun.replaced
    ]
    copied = StoreCopy(store)
    copied.put_back(reversed(earlier))
    if not (changed := copied.written_since(rerun.time)):
        return copied, None
    why = Text(
        "Since that step, something else has written memories ({count}). Reruns see those as "
        "they are now.",
        count=changed,
    )
    return copied, Notice("store", (), why)


@contextlib.contextmanager
def isolated(store: BaseStore, own: BaseStore) -> Iterator[None]:
    """The class is patched, since nodes may use the store by its own name."""
    kind: Any = type(store)
    token = _stores.set((store, own))
    try:
        with _redirects(kind), _uncached:
            yield
    finally:
        _stores.reset(token)


@functools.cache
def _redirects(kind: type) -> Patches:
    def install(patches: Patches) -> None:
        for name in (*_OPERATIONS, *(f"a{name}" for name in _OPERATIONS)):
            patches.replace(kind, name, _redirected(name, getattr(kind, name)))

    return Patches(install)


def _redirected(name: str, stock: Callable[..., Any]) -> Callable[..., Any]:
    @contextlib.contextmanager
    def chosen(store: BaseStore) -> Iterator[Callable[..., Any]]:
        if not (stores := _stores.get()) or store is not stores[0]:
            yield functools.partial(stock, store)
            return
        token = _stores.set(None)  # The copy may read the store itself.
        try:
            yield getattr(stores[1], name)
        finally:
            _stores.reset(token)

    def method(store: BaseStore, *args: Any, **options: Any) -> Any:
        with chosen(store) as call:
            return call(*args, **options)

    async def amethod(store: BaseStore, *args: Any, **options: Any) -> Any:
        with chosen(store) as call:
            return await call(*args, **options)

    return amethod if inspect.iscoroutinefunction(stock) else method


def _without_caches(patches: Patches) -> None:
    """The models stay so, which is harmless, as the runner of an experiment has no other runs."""
    for kind in (BaseChatModel, BaseLLM):
        for name in ("generate", "agenerate"):
            patches.replace(kind, name, _uncaching(getattr(kind, name)))


def _uncaching(stock: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(stock)
    def method(model: Any, *args: Any, **options: Any) -> Any:
        vars(model)["cache"] = False
        return stock(model, *args, **options)

    return method


_uncached = Patches(_without_caches)
