"""Finds the errors of tools that a node has handled, and so hidden."""

from __future__ import annotations

from typing import Any

from ...core.paths import path_text
from ...core.text import Text
from ...protocol.events import Failure, ToolError
from ..compat import message_text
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
    for message in failed:
        if message.tool_call_id not in known:
            failure = Failure(masked(message_text(message))[:_LONGEST], task.path)
            task.tool_errors.append(ToolError(message.name or "", message.tool_call_id, failure))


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
