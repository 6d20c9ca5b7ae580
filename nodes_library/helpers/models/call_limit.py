"""A guard for agents. It counts in the conversation, so it holds across a pause or a restart."""

from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware


class CallLimit(AgentMiddleware):
    """Fails an agent that keeps calling tools and never answers."""

    def __init__(self, most: int) -> None:
        self.most = most

    def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        calls = 0
        for message in request.messages:
            if message.type != "tool":
                calls = calls + 1 if getattr(message, "tool_calls", None) else 0
        if calls >= self.most:
            raise RuntimeError(f"The agent has no answer at its limit of {self.most} model calls.")
        return handler(request)

    async def awrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return await self.wrap_model_call(request, handler)
