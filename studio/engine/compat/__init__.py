"""Every private name of LangGraph and LangChain that the runner relies on is in this package.

A name that has gone fails the import, and so the runner's start.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from langgraph._internal._config import merge_configs
from langgraph._internal._constants import CONF, ERROR, INTERRUPT, RESUME, TASKS
from langgraph.channels import BaseChannel
from langgraph.pregel import _runner
from langgraph.pregel._messages import StreamMessagesHandler
from langgraph.types import PregelExecutableTask, Send

__all__ = ["ERROR", "INTERRUPT", "RESUME", "TASKS", "StreamMessagesHandler", "merge_configs"]

OBSERVER = "__sgstudio"
BRANCH = "branch:to:"
JOIN = "join:"
HANDLER = "__error_handler__"
DEFAULT_HANDLER = "__default_error_handler__"
GENERATE = ("_generate_with_cache", "_agenerate_with_cache")
"""The methods of a chat model through which each whole reply passes."""


def scope(task: PregelExecutableTask) -> str:
    """The namespace under which a task's subgraphs run."""
    return str(task.config[CONF]["checkpoint_ns"])


def is_call(task: PregelExecutableTask) -> bool:
    """It is a `@task` function, not a node."""
    return task.path[-1] is True


def answers_taken(task: PregelExecutableTask) -> list[Any]:
    """What its `interrupt()` calls have returned so far."""
    return list(next((v for channel, v in reversed(task.writes) if channel == RESUME), ()))


def is_rejected_answer(error: BaseException) -> bool:
    check = getattr(_runner, "is_invalid_resume", None)  # answers have schemas since 1.3
    return bool(check and check(error))


def target_of(channel: str, value: Any) -> str | None:
    """The node that a write schedules by a plain edge, a goto or a Send."""
    if channel == TASKS and isinstance(value, Send):
        return value.node
    return channel.removeprefix(BRANCH) if channel.startswith(BRANCH) else None


def trigger(graph: Any, node: str) -> Any:
    """The value in a node's branch channel that makes it run next."""
    return (None, True) if node and graph.builder.nodes[node].defer else None


def tool_arguments(tool: Any, given: Any) -> Any:
    """A tool's input without the state, store and runtime that LangGraph injects."""
    return tool._filter_injected_args(given) if isinstance(given, dict) else given


def with_body(tool: Any, body: Callable[[], Any]) -> Any:
    """A copy of a tool that calls `body` in place of its own function."""

    def run(*args: Any, **kwargs: Any) -> Any:
        return body()

    async def arun(*args: Any, **kwargs: Any) -> Any:
        return body()

    copy = tool.model_copy(update={"response_format": "content"})
    vars(copy).update(_run=run, _arun=arun)
    return copy


def join_ends(channel: BaseChannel[Any, Any, Any]) -> set[str]:
    return set(getattr(channel, "names", ()))
