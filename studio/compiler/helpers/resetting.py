"""Copied into generated code, for a node that leads into a loop and whose code is not ours."""

import functools
import inspect
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.types import Command


def resetting(node: Any, *counters: str) -> Any:
    """The node, with 0 for these counts added to its update, so a loop gets all its rounds."""
    zeros = dict.fromkeys(counters, 0)

    def with_zeros(result: Any) -> Any:
        if result is None or isinstance(result, dict):
            return {**(result or {}), **zeros}
        return [*(result if isinstance(result, list) else [result]), Command(update=zeros)]

    if isinstance(node, Runnable):
        return node | with_zeros

    def run(*args: Any, **kwargs: Any) -> Any:
        return with_zeros(node(*args, **kwargs))

    async def arun(*args: Any, **kwargs: Any) -> Any:
        return with_zeros(await node(*args, **kwargs))

    return functools.wraps(node)(arun if inspect.iscoroutinefunction(node) else run)
