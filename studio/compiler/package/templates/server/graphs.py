"""Makes the package's `graph` ready to run: a compiled graph, a builder, or a factory of either."""

import asyncio
import contextlib
import importlib
import inspect
import logging
from collections.abc import AsyncIterator
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore

from .settings import NAME, SettingsError
from .storage.base import Storage

Graph = Pregel[Any, Any, Any, Any]
log = logging.getLogger("uvicorn.error")


class Graphs:
    """A factory that takes a config is called for each request. Any other is called once."""

    def __init__(self, source: Any, storage: Storage) -> None:
        self._source, self._storage = source, storage

    @contextlib.asynccontextmanager
    async def open(self, config: RunnableConfig) -> AsyncIterator[Graph]:
        async with contextlib.AsyncExitStack() as exits:
            graph = await built(self._source, config, self._storage, exits)
            store = graph.store if keeps_its_store(graph) else self._storage.store
            yield graph.copy({"checkpointer": self._storage.saver, "store": store})


@contextlib.asynccontextmanager
async def load_graphs(storage: Storage) -> AsyncIterator[Graphs]:
    # In a thread, the module is free to call `asyncio.run` as it loads.
    source = (await asyncio.to_thread(importlib.import_module, f"{NAME}.graph")).graph
    async with contextlib.AsyncExitStack() as exits:
        if not any(map(is_config, parameters_of(source))):
            source = await built(source, {}, storage, exits)
            if keeps_its_store(source) and isinstance(source.store, InMemoryStore):
                log.warning(
                    "The graph's own indexed store is in memory, and ends with the process."
                )
        yield Graphs(source, storage)


async def built(
    source: Any, config: RunnableConfig, storage: Storage, exits: contextlib.AsyncExitStack
) -> Graph:
    if is_factory(source):
        source = await asyncio.to_thread(source, **arguments_for(source, config, storage))
    if inspect.isawaitable(source):
        source = await source
    if isinstance(source, contextlib.AbstractAsyncContextManager):
        source = await exits.enter_async_context(source)
    elif isinstance(source, contextlib.AbstractContextManager):
        source = exits.enter_context(source)
    if isinstance(source, StateGraph):
        source = source.compile()
    if not isinstance(source, Pregel):
        raise SettingsError(f"{NAME}.graph gives a {type(source).__name__}, not a graph.")
    return source


def arguments_for(factory: Any, config: RunnableConfig, storage: Storage) -> dict[str, Any]:
    offered = {"checkpointer": storage.saver, "store": storage.store}
    arguments: dict[str, Any] = {}
    for parameter in parameters_of(factory):
        if is_config(parameter):
            arguments[parameter.name] = config
        elif parameter.name in offered:
            arguments[parameter.name] = offered[parameter.name]
        elif parameter.default is parameter.empty:
            raise SettingsError(f"The factory needs {parameter.name!r}. Pass it in graph.py.")
    return arguments


def is_factory(source: Any) -> bool:
    return callable(source) and not isinstance(
        source, Pregel | contextlib.AbstractAsyncContextManager | contextlib.AbstractContextManager
    )


def parameters_of(source: Any) -> list[inspect.Parameter]:
    found = inspect.signature(source).parameters.values() if is_factory(source) else ()
    return [each for each in found if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def is_config(parameter: inspect.Parameter) -> bool:
    if parameter.annotation is parameter.empty:
        return parameter.name == "config" and parameter.default is parameter.empty
    return "RunnableConfig" in str(parameter.annotation)


def keeps_its_store(graph: Graph) -> bool:
    """Only a plain store in memory gives way, since the server's does all that it does."""
    if isinstance(graph.store, InMemoryStore):
        return bool(graph.store.index_config)
    return graph.store is not None
