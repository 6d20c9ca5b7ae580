"""Reports each chain that a program runs while it is being imported."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from langchain_core import runnables
from langchain_core.runnables.base import RunnableBindingBase, RunnableEachBase
from langchain_core.runnables.configurable import DynamicRunnable
from langchain_core.runnables.retry import RunnableRetry

from ...engine.compat.patches import Patches

Running = Callable[[Any, Any, Any], None]
"""It is given the chain, its input and its config."""

_CHAINS = (
    *(runnables.RunnableSequence, runnables.RunnableParallel, runnables.RunnableAssign),
    *(runnables.RunnableBranch, runnables.RunnableLambda, runnables.RunnableGenerator),
    *(runnables.RunnableWithFallbacks, RunnableBindingBase, RunnableEachBase, DynamicRunnable),
    RunnableRetry,
)
_METHODS = ("invoke", "ainvoke", "stream", "astream", "batch", "abatch")


def watch(patches: Patches, running: Running) -> None:
    for kind in _CHAINS:
        for name in _METHODS:
            if name in vars(kind):
                patches.replace(kind, name, _reporting(vars(kind)[name], running))


def _reporting(stock: Any, running: Running) -> Any:
    """The wrapper is the same kind of function as its method, which LangChain inspects."""

    def report(chain: Any, *args: Any, **options: Any) -> None:
        given = dict(zip(("input", "config"), args, strict=False)) | options
        first: Any = given.get("input", given.get("inputs"))
        for each in first[:1] if stock.__name__.endswith("batch") else [first]:
            running(chain, each, given.get("config"))

    def called(*args: Any, **options: Any) -> Any:
        report(*args, **options)
        return stock(*args, **options)

    async def awaited(*args: Any, **options: Any) -> Any:
        return await called(*args, **options)

    def streamed(*args: Any, **options: Any) -> Iterator[Any]:
        yield from called(*args, **options)

    async def astreamed(*args: Any, **options: Any) -> AsyncIterator[Any]:
        async with contextlib.aclosing(called(*args, **options)) as chunks:
            async for chunk in chunks:
                yield chunk

    kinds: list[tuple[Callable[[Any], bool], Any]] = [
        (inspect.iscoroutinefunction, awaited),
        (inspect.isgeneratorfunction, streamed),
        (inspect.isasyncgenfunction, astreamed),
    ]
    return functools.wraps(stock)(next((x for is_kind, x in kinds if is_kind(stock)), called))
