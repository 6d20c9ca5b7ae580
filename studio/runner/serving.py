"""Gives each run its graph and its config values, as `langgraph dev` does."""

from __future__ import annotations

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.store.base import BaseStore

from ..engine import secrets
from ..engine.compat import Graph, callers_own, serving
from ..protocol.requests import Options
from . import entries

_ASSISTANTS = uuid.UUID("6ba7b821-9dad-11d1-80b4-00c04fd430c8")
"""The server makes an assistant's id from this and the name of its graph."""
_IN_METADATA = ("graph_id", "assistant_id", "run_id", "user_id")


def given_values(options: Options) -> dict[str, Any]:
    """The context and the config values as one."""
    values = (options.context or {}) | (options.config or {})
    secrets.remember(values)
    return callers_own(values)


def with_values(graph: Graph, options: Options) -> Graph:
    """For a graph with a `config_schema`, what was given as context is config too."""
    if not (options.context and serving.shares_values(graph)):
        return graph
    return graph.with_config({"configurable": given_values(options)})


@dataclass
class Served:
    """A graph that a `langgraph.json` lists, or whose factory is written for the server."""

    entry: Any
    """A graph, or a factory that is called to describe the graph and then for each run."""
    graph_id: str
    custom_store: BaseStore | None
    replaced_store: bool = False
    """The factory compiled its graph with a store, and the server would use its own instead."""

    async def describe(self, options: Options, store: BaseStore) -> Graph:
        try:
            async with self.graph(options, store) as graph:
                return graph
        except KeyError as error:
            if error.args not in (("thread_id",), ("run_id",)):
                raise
        async with self.graph(options, store, str(uuid.UUID(int=0))) as graph:
            return graph

    @contextlib.asynccontextmanager
    async def graph(
        self, options: Options, store: BaseStore, thread: str = "", for_run: bool = False
    ) -> AsyncIterator[Graph]:
        config, made = self._config(options, thread), self.entry
        given = self.custom_store or store
        async with contextlib.AsyncExitStack() as exits:
            if entries.is_factory(made):
                with serving.in_factory(config, given, for_run) as whole:
                    context = given_values(options)
                    arguments = entries.server_arguments(made, whole, given, for_run, context)
                    made = await entries.resolve(await asyncio.to_thread(made, **arguments), exits)
                self.replaced_store = made.store not in (None, given)
                made = made.copy({"store": None})
            own = self.custom_store or made.store
            marked: RunnableConfig = {"configurable": {serving.SERVED: True}}
            yield made.copy({"store": own}).with_config(config).with_config(marked)

    def _config(self, options: Options, thread: str) -> RunnableConfig:
        values = {
            "langgraph_auth_user": None,
            "langgraph_auth_user_id": "",
            "langgraph_auth_permissions": [],
            "user_id": "",
            **given_values(options),
            "graph_id": self.graph_id,
            "assistant_id": str(uuid.uuid5(_ASSISTANTS, self.graph_id)),
        }
        if thread:
            run = str(uuid.uuid4())
            values |= {"thread_id": thread, "run_id": run, "langgraph_request_id": run}
        metadata = {name: values[name] for name in (*_IN_METADATA, "thread_id") if name in values}
        return {"configurable": values, "metadata": metadata}
