"""Puts another function in the place of a task's own, and leaves its writers and routers."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

from langchain_core.messages import HumanMessage
from langgraph._internal._runnable import RunnableCallable, RunnableSeq
from langgraph.func import _TaskFunction
from langgraph.types import PregelExecutableTask

TaskFunction = _TaskFunction
"""What `@task` makes of a function."""


def function_of(task: PregelExecutableTask) -> Any:
    return task.proc.steps[0] if isinstance(task.proc, RunnableSeq) else task.proc


def runnable(run: Callable[[Any], Any], arun: Callable[[Any], Any] | None = None) -> Any:
    return RunnableCallable(run, arun, name="pin", trace=False, recurse=False)


def with_stand_in(task: PregelExecutableTask, stand_in: Any) -> PregelExecutableTask:
    if stand_in is None:
        return task
    rest = task.proc.steps[1:] if isinstance(task.proc, RunnableSeq) else []
    return dataclasses.replace(task, proc=RunnableSeq(stand_in, *rest) if rest else stand_in)


def ask_client(model: Any, text: str) -> None:
    """Have a chat model's client make a request, with no cache and no callbacks."""
    model._generate([HumanMessage(text)])
