"""A person's say before a tool runs.

LangChain's `HumanInTheLoopMiddleware` takes no plain yes or no, and no comment with an approval.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import ToolMessage
from langgraph.types import Command

from .approval import ask_approval


class ToolApproval:
    """Has a person approve, edit or refuse each call to some tools, and tells the model."""

    def __init__(self, tools: Sequence[Any], calls: Sequence[Any] = ()) -> None:
        self.names = {tool.name for tool in tools}
        # A node starts again after each answer, so its calls are all decided before any is run.
        self.answers = [(call, self.ask(call)) for call in calls]

    def ask(self, call: Any) -> dict[str, Any]:
        if call["name"] not in self.names:
            return {"approved": True, "arguments": call["args"], "comment": ""}
        return ask_approval(
            f"Call {call['name']} with {json.dumps(call['args'], ensure_ascii=False)}?",
            arguments={"type": "object", "default": call["args"]},
            comment={"type": "string", "default": ""},
        )

    def decide(self, request: Any) -> tuple[Any, str]:
        """The request as it is to be made, or None if it is not, and what the model is told."""
        call = request.tool_call
        given = (
            answer
            for asked, answer in self.answers
            if (asked["id"], asked["args"]) == (call["id"], call["args"])
        )
        answer = next(given, None) or self.ask(call)
        if not answer["approved"]:
            return None, f"A person refused this call. {answer['comment']}".strip()
        notes = []
        if answer["arguments"] != call["args"]:
            edited = json.dumps(answer["arguments"], ensure_ascii=False)
            notes.append(f"A person changed this call before it ran. Its arguments were {edited}.")
        if answer["comment"]:
            notes.append(f"The person who approved this call said: {answer['comment']}")
        return request.override(tool_call={**call, "args": answer["arguments"]}), "\n".join(notes)

    def run(self, request: Any, execute: Callable[[Any], Any]) -> Any:
        approved, note = self.decide(request)
        return with_note(execute(approved), note) if approved else refusal(request, note)

    async def arun(self, request: Any, execute: Callable[[Any], Any]) -> Any:
        approved, note = self.decide(request)
        return with_note(await execute(approved), note) if approved else refusal(request, note)


def refusal(request: Any, note: str) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(note, name=call["name"], tool_call_id=call["id"], status="error")


def with_note(result: Any, note: str) -> Any:
    """A tool's result with the note before it, also where the tool gave it in a `Command`."""
    if not note:
        return result
    if isinstance(result, list):
        return [with_note(item, note) for item in result]
    if isinstance(result, Command) and isinstance(result.update, dict):
        update = {key: with_note(value, note) for key, value in result.update.items()}
        return replace(result, update=update)
    if not isinstance(result, ToolMessage):
        return result
    if isinstance(result.content, str):
        return result.model_copy(update={"content": f"{note}\n\n{result.content}"})
    return result.model_copy(update={"content": [{"type": "text", "text": note}, *result.content]})
