"""Shows what goes on inside a tool: the graphs that it runs, and the errors that it handles."""

from __future__ import annotations

import functools
from collections.abc import Callable
from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any

from langgraph.pregel._loop import AsyncPregelLoop, SyncPregelLoop

from .patches import Patches

Ended = Callable[[Any, BaseException | None], None]
"""It is given a graph's output and its error."""

_ENDED = "__sgstudio_ended"


def watch_graphs(patches: Patches, began: Callable[[], Ended | None]) -> None:
    """Tell of every graph that begins, also one that was given a config of its own."""
    enter, leave = SyncPregelLoop.__enter__, SyncPregelLoop.__exit__
    aenter, aleave = AsyncPregelLoop.__aenter__, AsyncPregelLoop.__aexit__

    def report(loop: Any, error: BaseException | None) -> None:
        if ended := getattr(loop, _ENDED, None):
            ended(loop.output, error)

    def entered(loop: Any) -> Any:
        setattr(loop, _ENDED, began())
        return enter(loop)

    async def aentered(loop: Any) -> Any:
        setattr(loop, _ENDED, began())
        return await aenter(loop)

    def left(loop: Any, kind: Any, error: Any, traceback: Any) -> Any:
        suppressed = leave(loop, kind, error, traceback)
        report(loop, None if suppressed else error)
        return suppressed

    async def aleft(loop: Any, kind: Any, error: Any, traceback: Any) -> Any:
        suppressed = await aleave(loop, kind, error, traceback)
        report(loop, None if suppressed else error)
        return suppressed

    patches.replace(SyncPregelLoop, "__enter__", entered)
    patches.replace(SyncPregelLoop, "__exit__", left)
    patches.replace(AsyncPregelLoop, "__aenter__", aentered)
    patches.replace(AsyncPregelLoop, "__aexit__", aleft)


def watch_handled_errors(
    tools: ModuleType, patches: Patches, handled: Callable[[Exception], None]
) -> None:
    """A tool with `handle_tool_error` turns its error into text, and tells no callback."""

    def watch(name: str) -> None:
        stock = getattr(tools, name)

        def handle(error: Exception, **options: Any) -> Any:
            handled(error)
            return stock(error, **options)

        patches.replace(tools, name, handle)

    watch("_handle_tool_error")
    watch("_handle_validation_error")


def with_stand_in(
    tool: Any, around: Callable[[], AbstractContextManager[bool]], result: Callable[[], Any]
) -> Any:
    """A copy of a tool that gives `result`. Its own function runs only if `around` says so."""

    @functools.wraps(tool._run)  # LangChain reads from the signature what to pass.
    def run(*args: Any, **options: Any) -> Any:
        with around() as runs:
            if runs:
                tool._run(*args, **options)
        return result()

    @functools.wraps(tool._arun)
    async def arun(*args: Any, **options: Any) -> Any:
        with around() as runs:
            if runs:
                await tool._arun(*args, **options)
        return result()

    copy = tool.model_copy(update={"response_format": "content"})
    vars(copy).update(_run=run, _arun=arun)
    return copy
