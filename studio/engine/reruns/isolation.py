"""Decides which stores a run is kept from. A rerun is kept from the caches of models too."""

from __future__ import annotations

import asyncio
import contextlib
import copy
import functools
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any

from langgraph.store.base import BaseStore, PutOp
from langgraph.store.memory import InMemoryStore

from ...core.text import Text
from ...protocol.events import Notice
from ...protocol.requests import Rerun, Start
from ..compat.patches import Patches
from ..compat.threads import SoleClaim
from ..engine import Engine, LoadedGraph
from ..storage import shielding
from ..storage.held import deep_copy
from ..storage.saver import Saver
from ..storage.shielding import Shield
from ..storage.store_copy import StoreCopy
from ..storage.stores import FileStore

_KEPT_OUT = Text(
    "This thread came from a program or a database, so it reads the graph’s store and keeps its "
    "own writes out of it."
)
_CONTENTS = ("_data", "_vectors")
"""LangGraph keeps these two names of `InMemoryStore` for its own server."""


@contextlib.asynccontextmanager
async def isolated(
    loaded: LoadedGraph, engine: Engine, start: Start, saver: Saver
) -> AsyncIterator[LoadedGraph]:
    """The graph to run. Only the target's own threads write to a database of the program."""
    graph = loaded.graph
    if start.rerun is None and start.replay is None:
        if shielding.shield.get():  # A try and a fork in a program bring their own.
            yield loaded
            return
        with contextlib.ExitStack() as exits:
            if not start.unattended:
                exits.enter_context(SoleClaim.real_run())
            if start.unattended or start.position.is_from_outside:
                shield = _shield_of(start.fork.branch if start.fork else start.position.lineage[0])
                exits.enter_context(shield.up())
                if graph.store and shield.covers(graph.store):
                    graph = graph.copy({"store": shield.stand_in(graph.store)})
                    if not start.unattended:
                        engine.process.send(Notice("store", (), _KEPT_OUT))
            yield replace(loaded, graph=graph)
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


@functools.lru_cache(maxsize=1024)
def _shield_of(branch: str) -> Shield:
    """Each turn and answer is a run of its own, and reads what those before it have written."""
    return Shield(None, in_memory=False)


def _copy_of(
    store: BaseStore, rerun: Rerun, saver: Saver
) -> tuple[BaseStore | None, Notice | None]:
    """The store as it was at the step, or else with a notice that says how it may differ."""
    if isinstance(store, InMemoryStore):  # It is as the import left it, and gets the writes next.
        made = copy.copy(store)
        for name in _CONTENTS:
            setattr(made, name, deep_copy(getattr(store, name)))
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
    from langchain_core.language_models import BaseChatModel, BaseLLM  # They would slow each run.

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
