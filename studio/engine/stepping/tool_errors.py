"""Finds the errors of tools that a node has handled, and so hidden."""

from __future__ import annotations

from typing import Any

from langchain_core.messages import ToolMessage

from ...core.paths import path_text
from ...core.text import Text
from ...protocol.approvals import refusals_in
from ...protocol.events import Failure, ToolError
from ..compat import answers_taken, message_text
from ..recording.masking import masked
from ..recording.tool_calls import messages_in
from ..tasks import Task

_LONGEST = 4000


def note_error_messages(task: Task) -> None:
    """Add the errors that no tool raised, such as the call of a tool that does not exist."""
    if task.hidden or task.is_graph:
        return
    written = (_tail(value) for _, value in task.raw.writes)
    failed = [m for value in written for m in messages_in(value) if m.status == "error"]
    if not failed:
        return
    known = {error.call for error in task.tool_errors}
    known.update(m.tool_call_id for value in _values(task.raw.input) for m in messages_in(value))
    if task.has_children or task.nested:
        known.update(_calls_written(task))
    for message in _unrefused(task, [m for m in failed if m.tool_call_id not in known]):
        failure = Failure(masked(message_text(message))[:_LONGEST], task.path)
        task.tool_errors.append(ToolError(message.name or "", message.tool_call_id, failure))


def _calls_written(task: Task) -> set[str]:
    """A node hands on the messages of an agent that it ran, whose own tasks have reported."""
    lists = (value for _, value in task.raw.writes if isinstance(value, list))
    return {call["id"] for items in lists for m in items for call in getattr(m, "tool_calls", ())}


def _unrefused(task: Task, failed: list[ToolMessage]) -> list[ToolMessage]:
    """A person's refusal also reaches the model as an error, and is none.

    An answer does not name its call, so the tools that the last question names are taken first.
    """
    asked = str([question.value for question in task.asked])
    ordered = sorted(failed, key=lambda message: str(message.name) not in asked)
    return ordered[sum(map(refusals_in, answers_taken(task.raw))) :]


def headline(error: ToolError) -> Text:
    return Text(
        "The tool {tool} failed in {node}: {error}",
        tool=error.tool,
        node=path_text(error.failure.path),
        error=error.failure.message.partition("\n")[0][:120],
    )


def _tail(value: Any) -> Any:
    """A node may write a list of any length at each step, and new messages stand at its end."""
    return value[-64:] if isinstance(value, list) else value


def _values(state: Any) -> list[Any]:
    return list((state if isinstance(state, dict) else getattr(state, "__dict__", {})).values())
