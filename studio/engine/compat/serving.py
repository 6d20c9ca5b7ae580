"""What LangGraph's server gives a graph's factory, and which schemas describe config values."""

from __future__ import annotations

import contextlib
import functools
import importlib
import sys
from collections.abc import Iterator
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph._internal._constants import CONF, CONFIG_KEY_RUNTIME
from langgraph.func import entrypoint
from langgraph.graph import StateGraph
from langgraph.runtime import Runtime
from langgraph.store.base import BaseStore

from ...core.errors import ErrorCode, StudioError
from . import Graph
from .patches import Patches

SERVED = "__sgstudio_served"
"""In a graph's own config, it says that a `langgraph.json` lists the graph."""

_config_schemas: list[Any] = []


def shares_values(graph: Graph) -> bool:
    """Whether its context and its `configurable` values are one and the same to its user."""
    served = SERVED in (graph.config or {}).get(CONF, {})
    return served or any(graph.context_schema is schema for schema in _config_schemas)


def _install(patches: Patches) -> None:
    """LangGraph takes a `config_schema` for a `context_schema`, and forgets which it was given."""

    def noting(stock: Any) -> Any:
        @functools.wraps(stock)
        def init(builder: Any, *args: Any, **options: Any) -> None:
            schema, caller = options.get("config_schema"), sys._getframe(1)
            if caller.f_code.co_name == "create_react_agent":
                schema = caller.f_locals.get("config_schema")
            if isinstance(schema, type) and schema not in _config_schemas:
                _config_schemas.append(schema)
            stock(builder, *args, **options)

        return init

    for owner in (StateGraph, entrypoint):
        patches.replace(owner, "__init__", noting(owner.__init__))


installed = Patches(_install)


def server_runtime(store: BaseStore, for_run: bool, context: Any) -> Any:
    try:
        module = importlib.import_module("langgraph_sdk.runtime")
    except ImportError:
        raise StudioError(
            ErrorCode.ENTRY, "The factory takes a ServerRuntime, which needs a newer langgraph-sdk."
        ) from None
    if for_run:
        return module._ExecutionRuntime(
            access_context="threads.create_run", user=None, store=store, context=context
        )
    return module._ReadRuntime(access_context="assistants.read", user=None, store=store)


@contextlib.contextmanager
def in_factory(config: RunnableConfig, store: BaseStore, for_run: bool) -> Iterator[RunnableConfig]:
    """Gives the factory's config. Inside, `get_config()` and `get_store()` work as on a server."""
    added = {CONFIG_KEY_RUNTIME: Runtime(store=store), "__is_for_execution__": for_run}
    config = {**config, "configurable": config["configurable"] | added}
    token = var_child_runnable_config.set(config)
    try:
        yield config
    finally:
        var_child_runnable_config.reset(token)
