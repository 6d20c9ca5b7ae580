"""A person's say before a tool runs."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.messages import ToolMessage

from .approval import ask_approval


class ToolApproval:
    """Has a person approve, edit or refuse each call to some tools."""

    def __init__(self, tools: Sequence[Any], calls: Sequence[Any] = ()) -> None:
        self.names = {tool.name for tool in tools}
        # A node starts again after each answer, so its calls are all decided before any is run.
        self.decided = [(call, self.decide(call)) for call in calls]

    def decide(self, call: Any) -> Any:
        """The call as it is to be made, or the message that says why it is not."""
        if call["name"] not in self.names:
            return call
        answer = ask_approval(
            f"Call {call['name']} with {json.dumps(call['args'], ensure_ascii=False)}?",
            arguments={"type": "object", "default": call["args"]},
            comment={"type": "string", "default": ""},
        )
        if answer["approved"]:
            return {**call, "args": answer["arguments"]}
        refusal = f"A person refused this call. {answer['comment']}".strip()
        return ToolMessage(refusal, name=call["name"], tool_call_id=call["id"], status="error")

    def run(self, request: Any, execute: Callable[[Any], Any]) -> Any:
        known = (
            result
            for call, result in self.decided
            if call["id"] == request.tool_call["id"] and call["args"] == request.tool_call["args"]
        )
        result = next(known, None) or self.decide(request.tool_call)
        return (
            result
            if isinstance(result, ToolMessage)
            else execute(request.override(tool_call=result))
        )

    async def arun(self, request: Any, execute: Callable[[Any], Any]) -> Any:
        result = self.run(request, execute)
        return result if isinstance(result, ToolMessage) else await result
