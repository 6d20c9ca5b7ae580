"""Every private name of LangGraph and LangChain that the engine relies on, and every difference
between their releases. A name that has gone fails the import, and so the start of a runner.
"""

from __future__ import annotations

import contextlib
import inspect
import sys
from collections.abc import Mapping
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph import errors
from langgraph._internal._config import merge_configs
from langgraph._internal._constants import (
    CONF,
    CONFIG_KEY_CACHE,
    CONFIG_KEY_RUNTIME,
    ERROR,
    INTERRUPT,
    PUSH,
    RESUME,
    TASKS,
)
from langgraph._internal._runnable import RunnableCallable
from langgraph.channels import BaseChannel
from langgraph.constants import START
from langgraph.pregel import Pregel, _runner
from langgraph.types import PregelExecutableTask, Send

__all__ = ["CONF", "ERROR", "INTERRUPT", "RESUME", "TASKS", "merge_configs"]

Graph = Pregel[Any, Any, Any, Any]

DRAINED: tuple[type[Exception], ...] = tuple(filter(None, [getattr(errors, "GraphDrained", None)]))
"""What a graph raises when it is asked to stop early. LangGraph has it since 1.2."""


RUNTIME = CONFIG_KEY_RUNTIME
OBSERVER = "__sgstudio"
BRANCH = "branch:to:"
JOIN = "join:"
HANDLER = "__error_handler__"
DEFAULT_HANDLER = "__default_error_handler__"
TASK_RUNNERS = ("run_with_retry", "arun_with_retry")
"""The functions at the bottom of a task's stack."""
NO_CACHE = {CONFIG_KEY_CACHE: None}
"""Among the `configurable` values, it keeps subgraphs from their own caches too."""
GENERATE = ("_generate_with_cache", "_agenerate_with_cache")
"""The methods of a chat model through which each whole reply passes."""


def scope(task: PregelExecutableTask) -> str:
    """The namespace under which a task's subgraphs run."""
    return str(task.config[CONF]["checkpoint_ns"])


def given_values(task: PregelExecutableTask) -> tuple[Any, list[Any]]:
    """The context of a task's run, and the config values that its caller gave."""
    settings = task.config[CONF]
    return getattr(settings.get(RUNTIME), "context", None), list(callers_own(settings).values())


def callers_own(configurable: Mapping[str, Any]) -> dict[str, Any]:
    """The config values that are not LangGraph's, nor the thread's id."""
    theirs = ("__", "checkpoint_")
    items = configurable.items()
    return {k: value for k, value in items if k != "thread_id" and not str(k).startswith(theirs)}


def is_call(task: PregelExecutableTask) -> bool:
    """It is a `@task` function, not a node."""
    return task.path[-1] is True


def is_sent(task: PregelExecutableTask) -> bool:
    """A Send made it."""
    return task.path[0] == PUSH and not is_call(task)


def answers_taken(task: PregelExecutableTask) -> list[Any]:
    """What its `interrupt()` calls have returned so far."""
    return list(next((v for channel, v in reversed(task.writes) if channel == RESUME), ()))


def is_rejected_answer(error: BaseException) -> bool:
    check = getattr(_runner, "is_invalid_resume", None)  # Answers have schemas since 1.3.
    return bool(check and check(error))


def target_of(channel: str, value: Any) -> str | None:
    """The node that a write schedules by a plain edge, a goto or a Send."""
    if channel == TASKS and isinstance(value, Send):
        return value.node
    return channel.removeprefix(BRANCH) if channel.startswith(BRANCH) else None


def trigger(graph: Any, node: str) -> Any:
    """The value in a node's branch channel that makes it run next."""
    return (None, True) if node and graph.builder.nodes[node].defer else None


def take_input_as(graph: Graph, key: str) -> None:
    """Make a compiled graph take any one value as its input, and put it in that key."""
    wrap = RunnableCallable(lambda given: {key: given}, trace=False, recurse=False)
    graph.nodes[START] = graph.nodes[START].copy({"bound": wrap})


def has_timeout(task: PregelExecutableTask) -> bool:
    return bool(getattr(task, "timeout", None))  # Nodes have timeouts since 1.2.


def is_error_handler(node: Any) -> bool:
    return bool(getattr(node, "is_error_handler", False))  # Nodes have handlers since 1.2.


def error_handler_of(node: Any) -> str | None:
    return getattr(node, "error_handler_node", None)


def lacks_async(node: Any) -> bool:
    """Whether it is an agent's model or tools, under a middleware that has only the sync half."""
    module = sys.modules.get("langchain.agents.middleware.types")
    base = vars(module.AgentMiddleware) if module else {}
    stubs = [base[name] for name in ("awrap_model_call", "awrap_tool_call") if name in base]
    # `create_agent` chains the middleware's methods in closures, and keeps no list of them.
    parts = [getattr(node, name, None) for name in ("afunc", "_awrap_tool_call") if stubs]
    seen: set[int] = set()
    for part in parts:
        if inspect.ismethod(part) and part.__func__ in stubs:
            return True
        if inspect.isfunction(part) and id(part) not in seen:
            seen.add(id(part))
            for cell in part.__closure__ or ():
                with contextlib.suppress(ValueError):  # The variable has no value yet.
                    parts.append(cell.cell_contents)
    return False


def message_text(message: BaseMessage) -> str:
    text: Any = message.text  # It is a method in langchain-core 0.3, which LangGraph 1.0 allows.
    return str(text if isinstance(text, str) else text())


def tool_arguments(tool: Any, given: Any) -> Any:
    """A tool's input without the state, store and runtime that LangGraph injects."""
    if not isinstance(given, dict):
        return given
    if hasattr(tool, "_filter_injected_args"):  # The first langchain-core 1.0 lacks it.
        return tool._filter_injected_args(given)
    fields = getattr(tool.tool_call_schema, "model_fields", given)
    return {name: value for name, value in given.items() if name in fields}


def join_ends(channel: BaseChannel[Any, Any, Any]) -> set[str]:
    return set(getattr(channel, "names", ()))
