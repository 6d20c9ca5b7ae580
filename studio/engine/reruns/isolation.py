"""Gives a rerun stores of its own, and keeps it from the caches of models."""

from __future__ import annotations

import asyncio
import contextlib
import copy
import functools
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any

from langchain_core.language_models import BaseChatModel, BaseLLM
from langgraph.store.base import BaseStore, PutOp
from langgraph.store.memory import InMemoryStore

from ...core.text import Text
from ...protocol.events import Notice
from ...protocol.requests import Rerun, Start
from ..compat.patches import Patches
from ..engine import Engine, LoadedGraph
from ..storage import shielding
from ..storage.saver import Saver
from ..storage.shielding import Shield
from ..storage.store_copy import StoreCopy
from ..storage.stores import FileStore

_CONTENTS = ("_data", "_vectors")
"""LangGraph keeps these two names of `InMemoryStore` for its own server."""


@contextlib.asynccontextmanager
async def isolated(
    loaded: LoadedGraph, engine: Engine, start: Start, saver: Saver
) -> AsyncIterator[LoadedGraph]:
    """The graph to run. Neither a rerun nor a replay writes to a store that lasts."""
    graph = loaded.graph
    if start.rerun is None and start.replay is None:
        if shielding.shield.get() is None:  # A try and a fork in a program bring their own.
            Shield.real_work += 1
        yield loaded
        return
    if start.rerun is None:
        with Shield(graph.store, in_memory=False).up():
            yield loaded
        return
    shield = Shield(real := graph.store or engine.store)
    own, notice = await asyncio.to_thread(_copy_of, real, start.rerun, saver)
    if notice:
        engine.process.send(notice)
    if own:
        shield.replace(real, own)
    with shield.up(), _uncached:
        yield replace(loaded, graph=graph.copy({"store": shield.stand_in(real), "cache": None}))


def _copy_of(
    store: BaseStore, rerun: Rerun, saver: Saver
) -> tuple[BaseStore | None, Notice | None]:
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
        return None, Notice("store", (), why)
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
